import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QLabel

from ui import theme
from ui.telemetry.chart import ticks


def strip(window, title):
    return next(each for each in window.telemetry.strips if each.title.text() == title)


def test_every_plot_has_its_unit_and_every_wheel_its_legend(window):
    units = {"Speed": "km/h", "Inputs": "%", "Acceleration": "g", "Yaw rate": "°/s"}
    units |= {"Load": "kN", "Travel": "mm", "Forward slip": "ratio", "Sideways slip": "rad"}
    for title, unit in units.items():
        assert f">{unit}<" in strip(window, title).key.text()
    text = " ".join(label.text() for label in window.telemetry.findChildren(QLabel))
    for name in ("throttle", "steer", "lateral", "Front&nbsp;left", "Rear&nbsp;right"):
        assert name in text


def test_the_speed_trace_ends_at_the_cars_speed_in_km_h(window, user):
    speed = user.drive(5, "W")["speed"][-1]

    plot = strip(window, "Speed").plot
    pixels = user.pixels_of(plot, theme.PLAIN_SERIES[0])
    top = plot.to_pixels.inverted()[0].map(QPointF(*pixels[pixels[:, 1].argmin()]))
    assert top.y() == pytest.approx(3.6 * speed, rel=0.05)
    assert top.x() == pytest.approx(0.0, abs=0.3)


def test_a_right_turn_is_drawn_with_more_load_on_the_left_wheels(window, user):
    user.drive(4, "W")
    user.drive(3, "D")

    def newest_height(colour):
        pixels = user.pixels_of(strip(window, "Load").plot, colour)
        return -pixels[pixels[:, 0].argmax(), 1]

    front_left, front_right, rear_left, rear_right = map(newest_height, theme.SERIES[:4])
    assert front_left > front_right + 5
    assert rear_left > rear_right + 5
    for each in window.telemetry.strips:
        last = list(each.lines.values())[-1]
        assert len(user.pixels_of(each.plot, last.colour)) > 50


def test_a_channel_with_no_steps_yet_is_an_empty_plot(window, user):
    window.document.edit({"drivetrain": {}}, "Add")
    window.live.redraw()
    engine = strip(window, "Engine")
    assert not len(engine.lines["rpm"].values)
    assert not len(user.pixels_of(engine.plot, engine.lines["rpm"].colour))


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
