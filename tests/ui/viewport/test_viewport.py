from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QOpenGLContext
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QApplication, QLabel

from physics.car.adapting import as_simulated
from physics.car.vehicle import Vehicle
from physics.core.vectors import Vec3
from physics.parts.chassis import Collider
from physics.parts.wheel import Transform, Wheel
from physics.world.ground import ASPHALT, FLAT, Form, Surface, Terrain, plane, shape
from tests.ui.viewport.looking import (
    changed,
    middle,
    open_window,
    orbit,
    paint,
    picture,
    pixels,
    text,
)
from ui.viewport import gpu
from ui.viewport.proportions import COUPE, PICKUP, SALOON, TRUCK, VAN, proportions_of
from ui.viewport.scene import SceneCar
from workbench.storage.loading import load
from workbench.tracks.scenery import Sign, Tree

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def built(radius, half_track, axles, size=None):
    wheels = tuple(
        Wheel(radius=radius, suspension_distance=0.0, transform=Transform(Vec3(x, radius, z)))
        for z in axles
        for x in {-half_track, half_track}
    )
    body = [Collider(center=Vec3(0.0, size[1] / 2, 0.0), size=Vec3(*size))] if size else []
    return Vehicle(wheels=wheels, colliders=tuple(body))


CARS = {
    "model": built(0.035, 0.08, (0.1, -0.1), (0.18, 0.1, 0.33)),
    "van": built(0.35, 0.85, (1.6, -1.5), (1.95, 2.1, 5.0)),
    "truck": built(0.5, 1.05, (4.2, -2.4, -3.8), (2.5, 3.6, 12.0)),
    "sixteen wheels": built(0.5, 1.05, np.linspace(-4.5, 4.5, 8)),
    "two in line": built(0.3, 0.0, (0.7, -0.7)),
    "one axle": built(0.3, 0.4, (0.0,)),
    "vast collider": built(0.3, 0.8, (1.3, -1.3), (500.0, 500.0, 500.0)),
}


def test_a_grab_of_the_window_shows_the_car_before_any_moment(window):
    car = paint(pixels(window.grab().toImage()))
    assert car.mean() > 0.015
    assert abs(middle(car)[0]) < 0.02


def test_cars_of_every_size_and_layout_are_seen_whole(viewport):
    for name, vehicle in CARS.items():
        viewport.set_vehicle(vehicle)
        car = paint(picture(viewport, None))
        assert car.sum() == car[5:-5, 5:-5].sum() > 300, name


def test_the_body_style_follows_the_proportions(sedan):
    cars = sedan, CARS["model"], CARS["van"], CARS["truck"]
    assert [proportions_of(car).style for car in cars] == [SALOON, COUPE, VAN, TRUCK]


def test_only_an_edit_of_the_shape_rebuilds_the_body(sedan):
    heavier = replace(sedan, rigidbody=replace(sedan.rigidbody, mass=2000.0))
    assert SceneCar(heavier).body is SceneCar(sedan).body
    assert SceneCar(replace(sedan, colliders=())).body is not SceneCar(sedan).body


def test_a_car_that_turns_right_swings_its_tail_lamps_left(viewport, moment):
    picture(viewport, moment())
    turned = picture(viewport, moment(turn=(0, 30, 0), brake=1))
    lamps = (turned[..., 0] > 200) & (turned[..., 1] < 90)
    assert middle(lamps)[0] < -0.05


def test_brake_lights_brighten_on_the_brake(viewport, moment):
    off, on = picture(viewport, moment()), picture(viewport, moment(brake=1))
    lamps = changed(off, on)
    assert lamps.sum() > 100
    assert on[lamps][:, 0].mean() > off[lamps][:, 0].mean() + 80


def test_wheels_steered_right_lead_with_their_right_edge(viewport, moment):
    orbit(viewport, right=0, down=90)
    straight = picture(viewport, moment())
    tips = changed(straight, picture(viewport, moment(steer_deg=[40, 40, 0, 0])))
    left, right = np.hsplit(tips, 2)
    assert middle(right)[1] > middle(left)[1] + 0.02


def test_wheels_spin_and_rise_with_jounce(viewport, moment):
    orbit(viewport, right=90, down=-10)
    rest, raised = picture(viewport, moment()), picture(viewport, moment(jounce=0.08))
    spokes = changed(rest, picture(viewport, moment(angle=0.6)))
    raised_spokes = changed(raised, picture(viewport, moment(angle=0.6, jounce=0.08)))
    assert spokes.sum() > 200
    assert middle(raised_spokes)[1] > middle(spokes)[1] + 0.005


def test_a_moment_of_a_car_with_other_wheels_is_still_drawn(viewport, moment):
    assert paint(picture(viewport, moment(wheel_count=6))).any()


def test_the_ground_moves_past_and_is_as_sharp_far_from_the_origin(viewport, moment):
    home = picture(viewport, moment())
    assert changed(home, picture(viewport, moment((0, 0, 2)))).sum() > 200
    assert not changed(home, picture(viewport, moment((4e7, 0, -8e7)))).any()


def test_patches_and_blocks_are_drawn_where_the_terrain_has_them(viewport, moment):
    bare = picture(viewport, moment())

    def added(form, x):
        one = shape(form, Vec3(x, 1.0, 5.0), Vec3(3.0, 2.0, 8.0), surface=1)
        viewport.set_terrain(Terrain((plane(), one), (ASPHALT, Surface("Grass"))))
        seen = picture(viewport, moment())
        return seen[..., 1] > seen[..., 2] + 25

    patch, block = added(Form.PATCH, 4.0), added(Form.BLOCK, -4.0)
    assert middle(patch)[0] > 0.1 > -0.1 > middle(block)[0]
    assert middle(block)[1] > middle(patch)[1]
    viewport.set_terrain(FLAT)
    assert not changed(bare, picture(viewport, moment())).any()


def test_a_click_takes_the_focus_and_keys_reach_the_window(qtbot, window, viewport):
    viewport.clearFocus()
    spot = viewport.mapTo(window, viewport.rect().center())
    qtbot.mouseClick(window.childAt(spot), Qt.LeftButton)
    assert window.focusWidget() is viewport
    qtbot.keyPress(viewport, Qt.Key_Up)
    assert window.keys == [Qt.Key_Up]


def test_the_scene_survives_floating_and_docking(window, viewport):
    for floating in (True, False):
        window.dock.setFloating(floating)
        QApplication.processEvents()
        assert paint(picture(viewport, None)).mean() > 0.01


def test_without_opengl_a_label_gives_the_remedy(qtbot, monkeypatch, sedan, moment):
    monkeypatch.setattr(QOpenGLContext, "create", lambda self: False)
    window = open_window(qtbot)
    viewport = window.viewport
    viewport.set_vehicle(sedan)
    viewport.set_terrain(FLAT)
    viewport.snap_camera()
    assert not paint(picture(viewport, moment())).any()
    assert viewport.findChild(QOpenGLWidget) is None
    assert "OpenGL 3.3" in text(viewport, "problem")
    assert "graphics driver" in text(viewport, "problem")


def test_a_shader_that_the_driver_rejects_is_named(qtbot, monkeypatch):
    monkeypatch.setattr(gpu, "_source", lambda name: "not GLSL")
    window = open_window(qtbot)
    viewport = window.viewport
    qtbot.waitUntil(lambda: viewport.findChild(QLabel, "problem") is not None)
    assert ".vert" in text(viewport, "problem")


def test_a_long_car_that_stands_high_is_a_pickup():
    assert proportions_of(as_simulated(load("pickup").vehicle)).style is PICKUP


def test_only_a_car_with_strong_downforce_wears_a_wing():
    cars = [load(name).vehicle for name in ("winged-gt", "muscle-car", "sedan")]
    assert [proportions_of(car).has_wing for car in cars] == [True, False, False]


def test_a_sign_is_lettered_and_a_tree_casts_a_shadow(viewport, moment):
    bare = picture(viewport, moment())
    sign = Sign(Vec3(0.0, 0.0, 12.0), text="L    ", paper="#FF0000", ink="#00FF00")
    viewport.set_terrain(Terrain(props=(sign,)))
    seen = picture(viewport, moment())
    paper, ink = (seen[..., i] > seen[..., 1 - i] + 150 for i in (0, 1))
    assert middle(ink)[0] < middle(paper)[0] - 0.01  # Not mirrored.
    assert middle(ink)[1] < middle(paper)[1]  # Nor upside down.
    viewport.set_terrain(Terrain(props=(Tree(Vec3(7.0, 0.0, -3.0)),)))  # Out of the picture.
    assert ((bare - picture(viewport, moment())).min(axis=-1) > 15).mean() > 0.01
