import os

import numpy as np
import pytest

from tests.scenes import Scene
from tests.terrains import terrain_asset
from workbench.common import cache
from workbench.unity.track import loading
from workbench.unity.track.loading import load_track


@pytest.fixture
def reads(monkeypatch):
    found, read = [], loading.read_contents
    monkeypatch.setattr(loading, "read_contents", lambda *a: found.append(a[0]) or read(*a))
    return found


@pytest.fixture
def tile(tmp_path):
    tile = Scene(tmp_path, "Tile.prefab")
    tile.drawn(tile.floor())
    tile.save()
    return tile


@pytest.fixture
def scene(tmp_path, tile):
    scene = Scene(tmp_path)
    scene.place(tile)
    scene.car()
    scene.add("SphereCollider", scene.object("Ball", at=(9, 0, 0)))
    scene.terrain(terrain_asset(np.arange(9), (5, 9, 5), holes=[0, 1, 1, 1]), at=(50, 0, 0))
    scene.save()
    return scene


def facts(track):
    drawn = [(each.name, each.paints, each.points.tolist()) for each in track.scenery]
    return vars(track.scene), track.places, track.terrain.surfaces, drawn


def test_the_second_load_reads_nothing_and_gives_the_same(scene, reads):
    assert facts(load_track(scene.path)) == facts(load_track(scene.path))
    assert len(reads) == 1


def test_a_change_to_any_file_is_seen_though_its_size_and_time_stay(scene, tile):
    load_track(scene.path)
    before = tile.path.stat()
    tile.path.write_text(tile.path.read_text().replace("y: -0.5", "y: -0.7"))
    os.utime(tile.path, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert load_track(scene.path).places[0].spot.y == pytest.approx(-0.2)


def test_a_file_that_was_missing_is_found_once_it_is_there(scene, tmp_path):
    late = Scene(tmp_path, "Late.prefab")
    late.box()
    scene.place(late)
    before = len(scene.track().terrain.solids.triangles)
    late.save()

    assert len(load_track(scene.path).terrain.solids.triangles) == before + 12


def test_a_damaged_or_unwritable_cache_only_costs_time(scene, reads, user_folder):
    expected = facts(load_track(scene.path))
    (file,) = user_folder.glob("cache/tracks/*")
    whole = file.read_bytes()
    for data in (b"", whole[:50], whole[:-1], whole[:-40] + b"\xff" * 40):
        file.write_bytes(data)
        assert facts(load_track(scene.path)) == expected
        assert file.read_bytes() == whole
    file.unlink()
    file.mkdir()

    assert facts(load_track(scene.path)) == expected
    assert len(reads) == 6


def test_the_scene_used_longest_ago_makes_room(scene, tile, user_folder, monkeypatch, reads):
    load_track(scene.path)
    (old,) = user_folder.glob("cache/tracks/*")
    os.utime(old, (1, 1))
    monkeypatch.setattr(cache, "MOST_BYTES", old.stat().st_size + 100)

    load_track(tile.path), load_track(tile.path)

    assert not old.exists() and len(reads) == 2


def test_progress_rises_to_one_and_cancelling_stores_nothing(scene, user_folder):
    def cancel(done):
        if done > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load_track(scene.path, cancel)
    assert not list(user_folder.glob("cache/tracks/*"))
    load_track(scene.path, (seen := []).append)
    assert seen == sorted(seen) and seen[-1] == 1
