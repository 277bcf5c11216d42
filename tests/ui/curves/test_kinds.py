"""The curve editor on its own, with each kind of curve."""

from math import degrees

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from physics.car.adapting import ARCADE_CURVE
from physics.tyres.curves import CurveType, grip_at, grip_limit
from physics.tyres.magic_formula import lateral_curve, magic
from workbench.driving.drive import Drive
from workbench.tyres.curve_shapes import example_curve


@pytest.fixture
def size():
    return 900, 400


def choose(plot, kind):
    plot.window().types[plot].actions()[kind].trigger()


def slip_label(plot):
    return plot.plot.slip_label.text


def test_choosing_a_type_loads_its_example_in_one_undo_step(window, document):
    before = document.vehicle
    choose(window.sideways, CurveType.WHEEL_COLLIDER)
    assert document.vehicle == before

    choose(window.sideways, CurveType.LEGACY)
    example = example_curve(CurveType.LEGACY, True)
    assert {wheel.sideways_friction for wheel in document.vehicle.wheels} == {example}
    assert slip_label(window.sideways) == "slip speed, m/s"
    assert slip_label(window.forward) == "slip ratio"
    document.undo()
    assert document.vehicle == before
    assert slip_label(window.sideways) == "slip angle, rad"


def test_going_back_to_a_type_gives_each_wheel_its_own_curve_again(window, document):
    def tune(**values):
        path = "wheels.{}.sideways_friction.extremum_value"
        document.edit({path.format(wheels): v for wheels, v in values.items()}, "Tune")
        return document.vehicle

    mine = tune(front=1.11, left=1.23)
    choose(window.sideways, CurveType.LEGACY)
    legacy = tune(rear=1.4)
    choose(window.sideways, CurveType.CORRECTED)
    choose(window.forward, CurveType.FOUR_PIECE)
    choose(window.sideways, CurveType.WHEEL_COLLIDER)
    choose(window.forward, CurveType.WHEEL_COLLIDER)
    assert document.vehicle == mine
    choose(window.sideways, CurveType.LEGACY)
    assert document.vehicle == legacy


def test_axles_with_different_units_are_both_named(window, user):
    user.click(window.picker.buttons["rear"])
    choose(window.sideways, CurveType.CORRECTED)
    assert slip_label(window.sideways) == "Front: slip angle, rad · Rear: slip speed, m/s"


@pytest.mark.parametrize(
    ("kind", "point"),
    [
        (CurveType.LEGACY, "extremum"),
        (CurveType.LEGACY, "asymptote"),
        (CurveType.CORRECTED, "static"),
        (CurveType.FOUR_PIECE, "extremum"),
    ],
)
def test_a_drag_takes_the_curve_through_the_pointer(window, user, document, kind, point):
    plot = window.sideways
    choose(plot, kind)
    QTest.qWait(30)
    start, by = plot.handle_position("all", point), (0 if point == "static" else 15, -20)
    target = plot.plot.getViewBox().mapSceneToView(plot.plot.mapToScene(start + QPoint(*by)))

    user.drag(plot.plot.viewport(), start, by)

    curve = document.vehicle.wheels[0].sideways_friction
    slip = 0.0 if point == "static" else getattr(curve, f"{point}_slip")
    assert (slip, grip_at(curve, slip)) == pytest.approx((target.x(), target.y()), abs=0.02)
    assert len(document.undo_steps) == 2


def test_the_legacy_curve_is_drawn_beside_the_manuals_with_both_guides(window):
    plot = window.sideways
    choose(plot, CurveType.LEGACY)

    def at(line, *slips):
        return list(np.interp(slips, *line.getData()))

    assert at(plot.lines["all"], 0.6, 2, 3) == pytest.approx([0.72, 0.4, 0.6])
    assert at(plot.guides["all", "Manual's promise"], 0.6, 2, 3) == pytest.approx([1.2, 0.2, 0.2])
    assert at(plot.guides["all", "Extremum guide"], 0.3, 0.6) == pytest.approx([0.36, 0.72])
    assert at(plot.guides["all", "Asymptote guide"], 1, 3) == pytest.approx([0.2, 0.6])
    assert "promise" in window.notes.text()


def test_the_rig_plots_reports_and_saves_until_its_curve_changes(window, user, document, tmp_path):
    choose(window.sideways, CurveType.LEGACY)
    user.choose(window.rig.run_action)
    slips, grips = window.sideways.measured.getData()
    assert "Reference stiffness 776" in window.reports.text()
    assert grips[-10:] == pytest.approx(0.2 * slips[-11:-1])  # Each lags its slip by a step.

    readings = window.rig.measurement.readings
    user.will_answer("Save", tmp_path / "rig.csv")
    user.choose(window.rig.save_action)
    assert len((tmp_path / "rig.csv").read_text().splitlines()) == 1 + len(readings)

    document.undo()
    assert len(window.sideways.measured.data) == 0
    assert not window.rig.save_action.isEnabled()


def test_each_model_shows_its_own_curve(window, document):
    plot = window.sideways
    document.edit({"model": "arcade"}, "Model")
    slips, grips = plot.lines["all"].getData()
    assert grips == pytest.approx([grip_at(ARCADE_CURVE, slip) for slip in slips])
    assert not (plot.handles or window.types[plot].menuAction().isVisible())
    assert "fixed" in window.notes.text()

    document.edit({"model": "pacejka"}, "Model")
    tyre, weight = document.vehicle.wheels[0].pacejka, 1400 * 9.81 * (1.35 + 0.14) / 2.7 / 2
    slips, grips = plot.lines["front"].getData()
    forces = np.array([magic(lateral_curve(tyre.lateral, weight), degrees(s)) for s in slips])
    assert grips == pytest.approx(tyre.grip * forces / weight, rel=1e-3)
    assert not window.rig.run_action.isEnabled()
    assert "Magic Formula" in window.notes.text()

    document.edit({"model": "wheel_collider"}, "Model")
    assert len(plot.handles) == 4
    assert "Magic Formula" not in window.notes.text()


def test_dots_on_an_older_curve_go_by_slip_speed(window, document, compiled):
    choose(window.sideways, CurveType.CORRECTED)
    drive = Drive(document.vehicle)
    drive.engine.state.body.velocity.x = 3.0
    drive.step()
    window.show_drive(drive)

    slips, grips, *_ = zip(*window.sideways.traces.dots, strict=True)
    assert list(slips) == pytest.approx([3.0] * 4, abs=0.2)
    assert list(grips) == [grip_limit(example_curve(CurveType.CORRECTED, True), 3.0)] * 4
