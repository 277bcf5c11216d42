from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from physics.core.vectors import Vec3
from tests.solids import block, floor, scene_of
from tests.ui.viewport.looking import changed, middle, picture, pixels, slide
from tests.ui.viewport.pieces import BALL, GREEN, MAGENTA, RED, hills, hue, piece, track_of
from ui.viewport.camera import Camera
from ui.viewport.models import scenery
from ui.viewport.scene import SceneCar
from workbench.meshes.looks import Paint
from workbench.tracks.track import FLAT_GROUND

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
FAR = np.array([-6000.0, 900.0, 4000.0])


def enter(viewport, track):
    viewport.set_terrain(track.terrain)
    viewport.set_track(track)
    viewport.models.wait()
    viewport.snap_camera()


def yard(at=(0.0, 0.0, 0.0)):
    ground = piece(np.add(at, (0, -0.5, 0)), (30, 1, 60), GREEN)
    return track_of(ground, piece(np.add(at, (5, 2, 15)), 4.0, MAGENTA), start=Vec3(*at))


def test_a_scene_takes_the_planes_place_and_looks_the_same_far_away(viewport, moment):
    plain = picture(viewport, moment())
    enter(viewport, yard())
    home = picture(viewport, moment())
    assert hue(home, GREEN).mean() > 0.3 and middle(hue(home, MAGENTA))[0] > 0.05
    assert (home[: round(0.32 * len(home)), :100, 2] > 200).all()  # Only sky lies beyond.
    enter(viewport, yard(FAR))
    assert changed(home, picture(viewport, moment(FAR))).mean() < 0.002
    enter(viewport, FLAT_GROUND)
    assert np.array_equal(picture(viewport, moment()), plain)


def test_the_viewport_says_that_it_is_preparing_the_scenery(viewport):
    viewport.set_message("Paused")
    viewport.set_track(yard())
    banner = viewport.findChild(QLabel, "banner")
    assert "scenery" in banner.text()
    viewport.models.wait()
    assert banner.text() == "Paused"


def test_copies_look_like_merged_pieces_even_when_mirrored(viewport, moment, monkeypatch, tmp_path):
    sizes = {-4: (3, 1, 2), 0: (-1, 4, 2), 4: (2, -2, -3)}
    balls = [piece((x, 2.5, 9), size, RED, BALL) for x, size in sizes.items()]
    glass = piece((3, 2, 5), 2.0, Paint((0, 0, 0), 0.4))
    seen = []
    for most in (1e9, 0):
        monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / str(most)))  # With an empty cache.
        monkeypatch.setattr(scenery, "MOST_MERGED_COPIES", most)
        enter(viewport, track_of(yard().scenery[0], *balls, glass))
        assert len(viewport.models.scenery.placements) == (1 if most else 4)
        seen.append(picture(viewport, moment()))
    assert hue(seen[0], RED).mean() > 0.01 and changed(*seen).mean() < 0.001


def test_the_shadow_and_marks_lie_on_a_scene_at_any_height(viewport, moment):
    track = yard((0.0, -300.0, 0.0))
    enter(viewport, track)
    clean = picture(viewport, moment((0, -300, 0)))
    ground = clean[..., 1][hue(clean, GREEN)]
    assert ground.min() < 0.5 * np.median(ground)
    slide(viewport, moment, np.arange(-4.0, 0.0, 0.4), 1.0, wait=5.0, height=-300.0)
    assert changed(clean, picture(viewport, moment((0, -300, 0)))).sum() > 200


def test_the_minimap_shows_the_scene_from_above_with_the_car_on_it(viewport, moment):
    enter(viewport, yard(FAR))
    viewport.show_moment(moment(FAR + np.array([0, 0, -15])), 0.0)
    minimap = viewport.panes["A"].hud.minimap
    seen = pixels(minimap.grab().toImage())
    assert minimap.isVisible() and minimap.dots[0][:2] == pytest.approx((52, 78), abs=1)
    assert middle(hue(seen, MAGENTA)) == pytest.approx((5 / 60, 15 / 60), abs=0.015)
    assert hue(seen, GREEN).mean() == pytest.approx(0.5, abs=0.05)


def eye_on(terrain, car):
    camera = Camera()
    camera.follow(car, 0.0, terrain)
    return camera.view(car, terrain).eye


def test_the_camera_rises_over_a_hill_stops_before_a_wall_and_ignores_a_post(sedan, moment):
    car, level = SceneCar(sedan, moment()), floor(40, 2)
    usual = eye_on(scene_of(level), car)
    hill = hills(20, 2.0, lambda x, z: 0.7 * np.maximum(17 - z, 0), (-20, 0, -20))
    _, y, z = eye_on(track_of(hill).terrain, car)
    assert usual[1] < 0.7 * (-3 - usual[2]) and y > 0.7 * (-3 - z) > 0
    assert -4.5 < eye_on(scene_of(level, block((0, 10, -5), (30, 20, 1))), car)[2] < -3
    assert np.array_equal(eye_on(scene_of(level, block((0, 3, -5), (0.2, 6, 0.2))), car), usual)


def test_a_new_lap_on_the_same_scene_prepares_nothing_again(viewport):
    enter(viewport, track := yard())
    model = viewport.models.scenery
    viewport.set_track(replace(track, places=FLAT_GROUND.places))
    assert viewport.models.scenery is model
