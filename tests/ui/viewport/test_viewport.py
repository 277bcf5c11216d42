from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QOpenGLContext, QWheelEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QApplication, QLabel

from physics.car.adapting import as_simulated
from physics.car.vehicle import Vehicle
from physics.components.aerodynamics import Aerodynamics, DownforcePoint
from physics.components.drivetrain import Drivetrain
from physics.core.vectors import Vec3
from physics.parts.chassis import Collider, Shape
from physics.parts.wheel import Transform, Wheel
from physics.world.ground import ASPHALT, FLAT, Form, Surface, Terrain, plane, shape
from physics.world.materials import PhysicsMaterial
from tests.ui.viewport.looking import (
    changed,
    drag,
    middle,
    open_window,
    orbit,
    paint,
    picture,
    pixels,
    slide,
)
from ui import theme
from ui.units import SPEED_UNITS
from ui.viewport import gpu
from ui.viewport.camera import Mode
from ui.viewport.dashboard import BRAKE_COLOUR, THROTTLE_COLOUR, Dashboard
from ui.viewport.handles import AXIS_COLOURS
from ui.viewport.proportions import COUPE, PICKUP, SALOON, TRUCK, VAN, proportions_of
from ui.viewport.scene import DOWNFORCE_COLOUR, SceneCar
from ui.viewport.x_ray import x_ray_strokes
from workbench.storage.loading import load
from workbench.tracks.scenery import Sign, Tree

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def text(viewport, name):
    return viewport.findChild(QLabel, name).text()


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


def test_the_mouse_wheel_zooms(viewport, moment):
    before = paint(picture(viewport, moment())).sum()
    spot, back = QPointF(50, 50), QPoint(0, -600)
    roll = QWheelEvent(
        spot, spot, QPoint(), back, Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
    )
    QApplication.sendEvent(viewport, roll)
    assert 0 < paint(picture(viewport, moment())).sum() < before / 2


def test_snapping_puts_the_camera_behind_the_car_at_once(viewport, moment):
    behind = paint(picture(viewport, moment()))
    viewport.snap_camera()
    assert (paint(picture(viewport, moment(turn=(0, 90, 0)))) ^ behind).sum() < 0.2 * behind.sum()


def test_the_readout_gives_speed_in_either_unit_and_marks_reverse(viewport, moment):
    viewport.show_moment(moment(velocity=(0, 0, 20)), 0.0)
    assert (text(viewport, "speed"), text(viewport, "gear")) == ("72", "")
    viewport.set_speed_unit(SPEED_UNITS[1])
    viewport.show_moment(moment(velocity=(0, 0, -5), reverse=1), 0.0)
    assert [text(viewport, name) for name in ("gear", "speed", "unit")] == ["R", "11", "mph"]


def test_a_message_covers_the_scene_until_it_is_cleared(viewport):
    clear = picture(viewport, None)
    viewport.set_message("Compiling…")
    assert changed(clear, picture(viewport, None)).sum() > 1000
    viewport.set_message("")
    assert not changed(clear, picture(viewport, None)).any()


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


def test_marks_darken_with_skid_and_fresh_ground_has_none(viewport, moment):
    clean, darkening = picture(viewport, moment()), []
    for skid in (0.0, 0.2, 1.0):
        viewport.set_terrain(FLAT)
        slide(viewport, moment, np.arange(-4.0, 0.0, 0.4), skid, wait=5.0)
        darkening.append((clean - picture(viewport, moment())).max())
    assert 0 == darkening[0] < 10 < darkening[1] < 0.6 * darkening[2]
    viewport.set_terrain(FLAT)
    assert np.array_equal(picture(viewport, moment()), clean)


def test_no_mark_follows_a_car_that_jumps(viewport, moment):
    clean = picture(viewport, moment())
    slide(viewport, moment, [-31.0, -30.0], 0.15)
    viewport.break_skid_marks()
    slide(viewport, moment, [0.0], 0.15)
    assert np.array_equal(picture(viewport, moment()), clean)


def test_spinning_tyres_smoke(viewport, moment):
    clean = picture(viewport, moment())
    slide(viewport, moment, np.zeros(30), 1.0)
    assert ((picture(viewport, moment()) - clean).min(axis=-1) > 40).mean() > 0.01


@pytest.mark.parametrize("side", [-1.0, 1.0])
def test_a_downforce_point_shows_red_through_the_body(viewport, sedan, moment, side):
    air = Aerodynamics(simulate_downforce=True)
    viewport.set_vehicle(replace(sedan, aerodynamics=air))
    plain = picture(viewport, moment())
    air = replace(air, downforce_points=(DownforcePoint(Vec3(0.5 * side, 0.4, 1.0)),))
    viewport.set_vehicle(replace(sedan, aerodynamics=air))
    marked = picture(viewport, moment())
    ball = changed(plain, marked)
    red, green, blue = np.median(marked[ball], axis=0)
    assert red > 2 * max(green, blue)
    assert side * middle(ball)[0] > 0.02


def test_gear_and_rpm_show_only_on_a_car_that_has_them(viewport, sedan, moment):
    now = moment()
    now.body.systems.gear, now.body.systems.rpm = 3.0, 4321.0
    for drivetrain, shown in ((Drivetrain(), ["3", "4320 rpm"]), (None, ["", ""])):
        viewport.set_vehicle(replace(sedan, drivetrain=drivetrain))
        viewport.show_moment(now, 0.0)
        assert [text(viewport, name) for name in ("gear", "rpm")] == shown
        assert viewport.findChild(QLabel, "rpm").isVisible() == bool(drivetrain)


def coloured(picture, colour):
    return np.abs(picture - QColor(colour).getRgb()[:3]).max(axis=-1) < 12


def test_the_mouse_pans_zooms_and_looks_as_in_unity_and_framing_undoes_it(viewport):
    start, rest = QPoint(100, 100), paint(picture(viewport, None))

    def after(button, keys=Qt.NoModifier):
        drag(viewport, start, start + QPoint(60, 0), button, keys)
        moved = paint(picture(viewport, None))
        viewport.frame_car()
        assert np.array_equal(paint(picture(viewport, None)), rest)
        return (middle(moved)[0] - middle(rest)[0]) * viewport.width(), moved.sum() / rest.sum()

    for pan in (after(Qt.MiddleButton), after(Qt.LeftButton, Qt.AltModifier | Qt.ControlModifier)):
        assert 55 < pan[0] < 90  # The tail is nearer than the middle, which follows the pointer.
    assert after(Qt.RightButton)[0] < -40
    assert after(Qt.RightButton, Qt.AltModifier)[1] > 1.5
    assert after(Qt.LeftButton) == (0, 1)


def test_each_camera_sees_the_car_from_its_own_place(viewport, moment):
    def seen(mode, point, turn=(0, 0, 0)):
        viewport.show_moment(moment(), 0.0)
        viewport.set_camera(mode)
        viewport.show_moment(moment(turn=turn), 60.0 if mode is Mode.ORBIT else 0.0)
        return viewport.lens().pixel(point)

    ahead, tail, right = (0, 0.7, 2), (0, 0.7, -2), (2, 0.7, 0)
    length = seen(Mode.TOP, tail) - seen(Mode.TOP, ahead)
    width = seen(Mode.TOP, right) - seen(Mode.TOP, (-2, 0.7, 0))
    assert length == pytest.approx(width[::-1], abs=1)  # From above, nothing is foreshortened.
    assert np.isnan(seen(Mode.BONNET, tail)).all()
    assert seen(Mode.BONNET, (1, 1, 9), (10, 40, 20)) == pytest.approx(seen(Mode.BONNET, (1, 1, 9)))
    centre = np.array(viewport.lens().car.proportions.centre)
    turned = seen(Mode.ORBIT, centre + ahead, (0, 90, 0))
    assert turned == pytest.approx(seen(Mode.ORBIT, centre + right))


def test_the_x_ray_shows_each_tyres_force_in_its_colour_and_direction(viewport, moment):
    viewport.set_camera(Mode.TOP)
    viewport.set_x_ray(True)
    free = picture(viewport, moment(grounded=1))
    for wheel, colour in enumerate(theme.SERIES[:4]):
        force = 6000.0 * (np.arange(4) == wheel)
        pushed = picture(viewport, moment(grounded=1, lat_force=force))
        pulled = picture(viewport, moment(grounded=1, long_force=force))
        sideways, forward = (
            middle(coloured(p, colour) & changed(free, p)) for p in (pushed, pulled)
        )
        assert sideways[0] > forward[0] + 0.02
        assert forward[1] > sideways[1] + 0.02
    viewport.set_x_ray(False)
    assert not coloured(picture(viewport, moment(grounded=1)), theme.SERIES[1]).any()


def test_the_x_rays_load_arrow_is_the_mean_over_the_step(sedan, moment):
    share = 9.81 * sedan.rigidbody.mass / 4
    car = SceneCar(sedan, moment(grounded=1, mean_load=share, load=0.8 * share))
    *_, shaft, head = x_ray_strokes(car)
    assert head.points[-1] - shaft.points[0] == pytest.approx((0, 0.6 * car.proportions.size.x, 0))


@pytest.mark.parametrize(
    ("form", "half"),
    [(Shape.BOX, (0.5, 1, 1.5)), (Shape.SPHERE, (0.4, 0.4, 0.4)), (Shape.CAPSULE, (0.4, 1.5, 0.4))],
)
def test_a_colliders_outline_has_its_size_and_place(sedan, form, half):
    centre = Vec3(1.0, 2.0, 3.0)
    solid = Collider(shape=form, center=centre, size=Vec3(1.0, 2.0, 3.0), radius=0.4, height=3.0)
    strokes = x_ray_strokes(SceneCar(replace(sedan, colliders=(solid,))))
    points = np.concatenate([s.points for s in strokes if s.colour not in theme.SERIES]) - centre
    assert points.max(axis=0) == pytest.approx(half)
    assert -points.min(axis=0) == pytest.approx(half)


def test_a_handle_follows_the_pointer_along_its_own_axis_alone(viewport, sedan):
    point, moves = Vec3(0.0, 0.4, 1.0), []
    air = Aerodynamics(downforce_points=(DownforcePoint(point),))
    viewport.set_vehicle(replace(sedan, aerodynamics=air))
    viewport.set_camera(Mode.ORBIT)
    viewport.marker_moved.connect(lambda changes, label: moves.append(changes))

    def at(offset):
        return QPointF(*viewport.lens().pixel(point + offset)).toPoint()

    drag(viewport, at(np.zeros(3)), at(np.zeros(3)) + QPoint(1, 1))
    assert not moves
    for step, colour in zip(np.eye(3), AXIS_COLOURS, strict=True):
        assert coloured(picture(viewport, None), colour).sum() > 30
        drag(viewport, at(0.7 * step), at(1.2 * step))
        moved = np.subtract(moves[-1]["aerodynamics.downforce_points.0.position"], point)
        assert moved @ step == pytest.approx(0.5, abs=0.03)  # Two pixels.
        assert np.count_nonzero(moved) == 1
    drag(viewport, QPoint(5, 100), QPoint(5, 100))
    assert not coloured(picture(viewport, None), AXIS_COLOURS[1]).any()


def test_the_instruments_show_the_pedals_and_the_acceleration(viewport, moment):
    def shown(colour, right_g=0.0, forward_g=0.0, **controls):
        now = moment(**controls)
        now.body.lat_accel, now.body.long_accel = 9.81 * right_g, 9.81 * forward_g
        viewport.show_moment(now, 0.0)
        return coloured(pixels(viewport.findChild(Dashboard).grab().toImage()), colour)

    full = shown(THROTTLE_COLOUR, throttle=1).sum()
    assert shown(THROTTLE_COLOUR, throttle=0.5).sum() == pytest.approx(full / 2, rel=0.05)
    assert shown(BRAKE_COLOUR, throttle=1).sum() == 0 < shown(BRAKE_COLOUR, brake=1).sum() == full
    rest, loaded = middle(shown(theme.WARNING)), middle(shown(theme.WARNING, 1.0, -1.0))
    assert loaded[0] > rest[0] + 0.05
    assert loaded[1] < rest[1] - 0.2


def test_nothing_overlaps_in_a_small_view(viewport):
    viewport.setFixedSize(500, 280)
    viewport.set_vehicle(load("winged-gt").vehicle)
    viewport.set_x_ray(True)
    viewport.set_lap_text("Lap 1:02.34\nBest 1:01.00")
    viewport.set_message("Slow motion, 1/4 speed")
    QApplication.processEvents()
    boxes = [viewport.findChild(QLabel, name) for name in ("hint", "lap", "legend", "banner")]
    boxes.append(viewport.findChild(Dashboard))
    assert all(box.isVisible() and viewport.rect().contains(box.geometry()) for box in boxes)
    assert not any(a.geometry().intersects(b.geometry()) for a, b in combinations(boxes, 2))
    viewport.set_lap_text("")
    assert boxes[1].isHidden()


def test_only_a_car_with_strong_downforce_wears_a_wing():
    cars = [load(name).vehicle for name in ("winged-gt", "muscle-car", "sedan")]
    assert [proportions_of(car).has_wing for car in cars] == [True, False, False]


def test_a_slippery_surface_takes_no_rubber_or_smoke_whatever_its_name(viewport, moment):
    viewport.set_terrain(Terrain(surfaces=(Surface("Asphalt", PhysicsMaterial(0.1, 0.1)),)))
    clean = picture(viewport, moment())
    slide(viewport, moment, np.arange(-4.0, 0.0, 0.2), 1.0)
    assert np.array_equal(picture(viewport, moment()), clean)


def test_downforce_shows_as_an_arrow_at_speed_and_is_grey_while_off(viewport, sedan, moment):
    def red(speed, is_on):
        points = (DownforcePoint(Vec3(0.0, 0.4, -1.0), 8000.0),)
        air = Aerodynamics(simulate_downforce=is_on, downforce_points=points)
        viewport.set_vehicle(replace(sedan, aerodynamics=air))
        return coloured(picture(viewport, moment(velocity=(0, 0, speed))), DOWNFORCE_COLOUR).sum()

    assert red(0.0, True) + 50 < red(20.0, True) < red(40.0, True)
    assert "2,000" in text(viewport, "air")  # A quarter of the force, at half the speed.
    assert viewport.lens().car.markers[0].label == "Downforce Point 0"
    assert red(40.0, False) == 0
    assert "off" in text(viewport, "air")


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
