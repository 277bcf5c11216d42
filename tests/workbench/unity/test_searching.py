"""Searching a project, and reading a very large scene."""

import tracemalloc
from collections import Counter
from itertools import pairwise

import pytest

from workbench.common.files import MEGABYTE
from workbench.unity import document, find_cars, read_cars


def test_a_project_lists_its_cars_and_the_bad_files_that_may_hold_one(
    prefab, ids, scene, tmp_path, monkeypatch
):
    for each in (scene, prefab.beside("Variant.prefab")):
        each.place(prefab)
        each.save()
    prefab.beside("Empty.prefab").save()
    bad = {
        "Assets/Binary.prefab": b"\0\0WheelCollider\0",
        "Assets/Tree.prefab": b"\0\0MeshRenderer\0",
        "Assets/Conflict.unity": scene.path.read_bytes() + b"<<<<<<< HEAD\n",
        "Assets/Menu.unity": b"%YAML 1.1\n<<<<<<< HEAD\n",
        "Library/Cached.prefab": prefab.path.read_bytes(),
    }
    (tmp_path / "Library").mkdir()
    for name, data in bad.items():
        (tmp_path / name).write_bytes(data)
    reads, read_bytes, fractions = Counter(), document.read_bytes, []
    monkeypatch.setattr(document, "read_bytes", lambda p: reads.update([p.name]) or read_bytes(p))

    found = find_cars(tmp_path, fractions.append)

    assert [(each.file.stem, len(each.cars), bool(each.problem)) for each in found] == [
        ("Binary", 0, True),
        ("Car", 1, False),
        ("Conflict", 0, True),
        ("Track", 1, False),
        ("Variant", 1, False),
    ]
    assert reads["Car.prefab"] == 1 and "Cached.prefab" not in reads
    assert fractions == sorted(fractions) and (fractions[0], fractions[-1]) == (0, 1)


def test_a_folder_finds_sources_elsewhere_in_its_project(prefab, ids):
    scene = prefab.beside("Scenes/Track.unity")
    scene.place(prefab)
    (found,) = find_cars(scene.save().parent)
    assert (found.file, len(found.cars)) == (scene.path, 1)


@pytest.mark.parametrize("read", [read_cars, lambda path, stop: find_cars(path.parent, stop)])
def test_an_exception_from_the_progress_callback_cancels(prefab, ids, read):
    def stop(fraction):
        if fraction > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        read(prefab.path, stop)


def large_scene(car, megabytes):
    """Scenery of plain objects and of instances, and then one car."""
    scene, tree = car.beside(f"Large{megabytes}.unity"), car.beside("Tree.prefab")
    trunk = tree.object("Trunk")
    tree.save()
    moved = [(trunk, f"m_LocalPosition.{axis}", 1) for axis in "xyz"] * 3
    size = 0
    while size < megabytes * MEGABYTE:
        start, rock = len(scene.lines), scene.object("Rock")
        scene.add("BoxCollider", rock)
        scene.stub(scene.place(tree, moved, parent=rock), trunk)
        size += sum(map(len, scene.lines[start:]))
    scene.place(car)
    return scene.save()


@pytest.mark.long
def test_a_50_mb_scene_reports_progress_all_the_way(prefab, ids):
    fractions = []
    (car,) = read_cars(large_scene(prefab, 50), fractions.append)
    steps = [after - before for before, after in pairwise(fractions)]
    assert car.name == "Car" and (fractions[0], fractions[-1]) == (0, 1)
    assert len(steps) > 1000 and 0 <= min(steps) <= max(steps) < 0.11


def test_work_and_memory_grow_linearly(prefab, ids, monkeypatch):
    calls, link = Counter(), document.UnityObject.link
    monkeypatch.setattr(
        document.UnityObject, "link", lambda o, path: calls.update([size]) or link(o, path)
    )
    peaks = {}
    for size in (1, 4):
        path = large_scene(prefab, size)
        tracemalloc.start()
        read_cars(path)
        peaks[size] = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert calls[4] < 4.2 * calls[1] and peaks[4] < 4.6 * peaks[1]
