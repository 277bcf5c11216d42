import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from ui import theme
from ui.telemetry.chart import ticks
from ui.telemetry.panel import TelemetryPanel


def strip(window, title):
    return next(each for each in window.telemetry.strips if each.title.text() == title)


@pytest.fixture
def panel(window, qtbot):
    panel = TelemetryPanel(window.editing)
    qtbot.addWidget(panel)
    panel.show()
    return panel


def titles(panel):
    return [(each.title.text(), each.unit.text()) for each in panel.strips if each.isVisible()]


def test_four_plots_show_in_a_small_dock_and_more_in_a_large_one(panel):
    four = [("Speed", "km/h"), ("Acceleration", "g"), ("Load", "kN"), ("Body slip angle", "°")]
    for size, count in {(490, 215): 4, (760, 330): 4, (900, 250): 6, (600, 620): 8}.items():
        panel.resize(*size)
        assert (titles(panel)[:4], len(titles(panel))) == (four, count)


def test_a_new_component_takes_no_plot_away(window, panel):
    panel.resize(1200, 300)
    before = titles(panel)
    window.document.edit({"drivetrain": {}, "aerodynamics": {}}, "Add")
    assert titles(panel) == before


def test_every_plot_gives_its_values_now_or_under_the_pointer(window, user):
    user.press("Ctrl+B")
    run = user.drive(5, "W")
    speed, load = (strip(window, title).plot for title in ("Speed", "Load"))

    def read(plot):
        return [[float(text) for text in row] for row in plot.readings]

    assert read(speed) == [pytest.approx([3.6 * run["speed"][-1]] * 2, abs=0.05)]  # A's and B's.
    x = round(speed.to_pixels.map(QPointF(-3.0, 0.0)).x())
    QTest.mouseMove(window.windowHandle(), speed.mapTo(window, QPoint(x, 20)))
    assert load.cursor_age == pytest.approx(-3.0, abs=0.1)
    step = round(load.cursor_age / 0.02) - 1
    loads = [run[f"{tag}_mean_load"][step] / 1000 for tag in ("fl", "fr", "rl", "rr")]
    assert [row[0] for row in read(load)] == pytest.approx(loads, abs=0.005)
    QTest.mouseMove(window.windowHandle(), QPoint(5, 5))
    assert load.cursor_age is None


def test_the_speed_trace_ends_at_the_cars_speed_in_km_h(window, user):
    speed = user.drive(5, "W")["speed"][-1]

    plot = strip(window, "Speed").plot
    pixels = user.pixels_of(plot, theme.PLAIN_SERIES[0])
    pixels = pixels[pixels[:, 0] <= plot.to_pixels.dx()]
    top = plot.to_pixels.inverted()[0].map(QPointF(*pixels[pixels[:, 1].argmin()]))
    assert top.y() == pytest.approx(3.6 * speed, rel=0.05)
    assert top.x() == pytest.approx(0.0, abs=0.3)


def test_the_load_plot_of_a_parked_car_adds_up_to_its_weight(window, user):
    user.drive(1)
    newest = [line.values[0] for line in strip(window, "Load").lines.values()]
    weight = 9.81 * window.document.vehicle.rigidbody.mass / 1000
    assert sum(newest) == pytest.approx(weight, rel=1e-3)


def test_a_right_turn_is_drawn_with_more_load_on_the_left_wheels(window, user):
    user.drive(4, "W")
    user.drive(3, "D")

    def newest_height(colour):
        pixels = user.pixels_of(strip(window, "Load").plot, colour)
        pixels = pixels[pixels[:, 0] <= strip(window, "Load").plot.to_pixels.dx()]
        return -pixels[pixels[:, 0].argmax(), 1]

    front_left, front_right, rear_left, rear_right = map(newest_height, theme.SERIES[:4])
    assert front_left > front_right + 5
    assert rear_left > rear_right + 5
    for each in window.telemetry.shown:
        last = list(each.lines.values())[-1]
        assert len(user.pixels_of(each.plot, last.colour)) > 50


def test_a_channel_with_no_steps_yet_is_an_empty_plot(window, panel):
    panel.follow_drive(window.live.drive)
    window.document.edit({"drivetrain": {}}, "Add")
    panel.resize(1200, 300)
    panel.show_drive(window.live.drive)
    engine = next(each for each in panel.shown if each.title.text() == "Engine")
    assert not len(engine.lines["rpm"].values)
    assert engine.plot.readings == [["—"], ["—"]]


@pytest.mark.parametrize(
    ("low", "high", "pixels", "expected"),
    [
        (0.0, 40.0, 100, [0, 10, 20, 30, 40]),
        (-0.3, 0.3, 400, [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]),
        (-100.0, 100.0, 35, [-100, 0, 100]),
    ],
)
def test_ticks_are_round_and_thin_out_on_a_short_plot(low, high, pixels, expected):
    assert ticks(low, high, pixels) == pytest.approx(expected)
