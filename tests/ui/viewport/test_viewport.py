from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QOpenGLContext, QWheelEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDockWidget, QLabel, QMainWindow

from physics.chassis import Collider
from physics.components.aerodynamics import Aerodynamics, DownforcePoint
from physics.components.drivetrain import Drivetrain
from physics.engine import Samples
from physics.ground import ASPHALT, FLAT, Form, Surface, Terrain, plane, shape
from physics.models.adapting import as_simulated
from physics.vectors import Vec3
from physics.vehicle import Vehicle
from physics.wheel import Transform, Wheel
from ui.viewport import create_viewport, gpu
from ui.viewport.proportions import COUPE, PICKUP, SALOON, TRUCK, VAN, proportions_of
from ui.viewport.scene import SceneCar
from ui.viewport.widget import ORBIT_PER_PIXEL
from workbench.loading import load

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


class Window(QMainWindow):
    def __init__(self):
        super().__init__()
        self.keys = []
        self.viewport = create_viewport()
        self.dock = QDockWidget()
        self.dock.setWidget(self.viewport)
        self.addDockWidget(Qt.LeftDockWidgetArea, self.dock)
        self.resize(640, 420)

    def keyPressEvent(self, event):
        self.keys.append(event.key())


def open_window(qtbot):
    window = Window()
    qtbot.addWidget(window)
    with qtbot.waitExposed(window):
        window.show()
    return window


@pytest.fixture
def window(qtbot, sedan):
    window = open_window(qtbot)
    window.viewport.set_vehicle(sedan)
    return window


@pytest.fixture
def viewport(window):
    return window.viewport


def pixels(image):
    image = image.convertToFormat(QImage.Format_RGBX8888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return rows[..., :3].astype(int)


def picture(viewport, moment):
    viewport.show_moment(moment, 0.0)
    return pixels(viewport.image())


def paint(picture):
    red, green, blue = np.moveaxis(picture, -1, 0)
    return (blue > 3 * red) & (blue > green + 40)


def changed(before, after):
    return np.abs(before - after).max(axis=-1) > 30


def middle(mask):
    """Right and up from the picture's centre, as shares of its size."""
    rows, columns = np.nonzero(mask)
    return columns.mean() / mask.shape[1] - 0.5, 0.5 - rows.mean() / mask.shape[0]


def orbit(viewport, right, down=0.0):
    start = QPoint(20, 20)
    end = start + QPoint(*(round(np.radians(a) / ORBIT_PER_PIXEL) for a in (right, down)))
    drag(viewport, start, end, keys=Qt.AltModifier)


def drag(viewport, start, end, button=Qt.LeftButton, keys=Qt.NoModifier, meanwhile=lambda: None):
    QTest.mousePress(viewport, button, keys, start)
    spot = QPointF(end)  # QTest's own moves carry no modifier keys.
    QApplication.sendEvent(
        viewport, QMouseEvent(QEvent.MouseMove, spot, spot, Qt.NoButton, button, keys)
    )
    meanwhile()
    QTest.mouseRelease(viewport, button, keys, end)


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
    viewport.set_speed_unit("mph")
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


def slide(viewport, moment, places, skid, wait=0.0):
    """Drags the tyres through these places along z, and then waits with none skidding."""
    steps = [moment((0.0, 0.0, z), skid=skid, grounded=1.0) for z in places] + [moment()]
    body = np.array([step.body for step in steps])
    body["t"], body["pz"][:-1], body["qw"] = 0.02 * np.arange(len(steps)), places, 1.0
    body["t"][-1] += wait
    samples = Samples(body, np.array([step.wheels for step in steps]))
    viewport.show_steps(samples if wait else Samples(*(rows[:-1] for rows in samples)))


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
    plain = picture(viewport, moment())
    air = Aerodynamics(downforce_points=(DownforcePoint(Vec3(0.5 * side, 0.4, 1.0)),))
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
