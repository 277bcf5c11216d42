from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF

from physics.tyres.curves import grip_at
from ui import theme


@pytest.fixture
def plot(window, user):
    user.show_dock("Friction Curves")
    plot = window.curves.sideways
    window.grab()
    return plot


def drag(user, plot, point, by):
    user.drag(plot.plot.viewport(), plot.handle_position("rear", point), by)
    return user.window.document.vehicle.wheels[2].sideways_friction


@pytest.mark.parametrize("point", ["extremum", "asymptote"])
def test_a_handle_follows_the_pointer_and_its_drag_is_one_undo_step(window, user, plot, point):
    before = window.document.vehicle.wheels
    target = plot.plot.mapToScene(plot.handle_position("rear", point) + QPoint(24, 40))
    target = plot.plot.getViewBox().mapSceneToView(target)

    curve = drag(user, plot, point, (24, 40))

    assert getattr(curve, f"{point}_slip") == pytest.approx(target.x(), abs=0.005)
    assert getattr(curve, f"{point}_value") == pytest.approx(target.y(), abs=0.015)  # A pixel.
    rear = [replace(wheel, sideways_friction=curve) for wheel in before[2:]]
    assert window.live.drive.vehicle.wheels == (*before[:2], *rear)
    assert len(window.document.undo_steps) == 1
    user.press("Ctrl+Z")
    assert window.live.drive.vehicle.wheels == before


@pytest.mark.parametrize(("point", "side"), [("extremum", 1), ("asymptote", -1)])
def test_handles_cannot_cross(user, plot, point, side):
    curve = drag(user, plot, point, (side * plot.width(), 0))
    assert 0 < curve.asymptote_slip - curve.extremum_slip < 0.01


def test_an_axle_can_be_parted_from_a_curve_that_all_wheels_share(window, user, plot):
    assert list(window.curves.forward.handles) == [("all", "extremum"), ("all", "asymptote")]
    user.click(window.curves.picker.buttons["rear"])
    window.curves.tabs[window.curves.forward].click()
    window.curves.forward.drawing.catch_up()
    user.wait_until(window.curves.forward.isVisible)
    window.grab()  # Lays the plot out, which has just come into view.
    drag(user, window.curves.forward, "extremum", (0, 40))
    peaks = [wheel.forward_friction.extremum_value for wheel in window.document.vehicle.wheels]
    assert peaks[0] == peaks[1] == 1.0 > peaks[2] == peaks[3]


def test_each_tyre_has_a_dot_where_it_works(window, user, plot):
    user.drive(3, "W")
    run = user.drive(1, "D")

    for i, tag in enumerate(("fl", "fr", "rl", "rr")):
        slip = abs(run[f"{tag}_lat_slip"][-1])
        assert slip > 0.01
        grip = grip_at(window.document.vehicle.wheels[i].sideways_friction, slip)
        spot = plot.plot.mapFromScene(plot.plot.getViewBox().mapViewToScene(QPointF(slip, grip)))
        pixels = user.pixels_of(plot.plot, theme.SERIES[i])
        assert len(pixels) > 5
        assert abs(pixels - spot.toTuple()).max() < 11


def test_the_ellipse_follows_the_car_even_before_the_plots_have(window):
    curves = window.curves
    for plot in (curves.forward, curves.sideways):
        plot.graphs = plot.graphs[:2]  # As they are just after a car with more wheels has opened.
    curves._follow_tyres()
    assert len(curves.ellipse._tyres) == 4
