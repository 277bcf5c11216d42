"""The real window, on a car with no wheels and with fields of its own."""

import numpy as np
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from physics.car.paths import edited
from physics.core.groups import OwnGroup, own_field
from tests.rigs import bare_body_with_own_fields
from ui.inspector.rows import FieldRow
from ui.sound.tone import tone_of
from ui.tune.picker import field_options
from workbench import Car, load

SLED = Car("Sled", bare_body_with_own_fields())
FORCE = "scripts.Thruster.maxForce"


def script_rows(window):
    QApplication.processEvents()
    rows = window.inspector.scripts.findChildren(FieldRow)
    return {row.binding.path: row for row in rows if row.isVisible()}


def test_own_fields_are_rows_that_can_be_edited_undone_and_searched(window, user):
    assert not window.inspector.scripts.isVisible()
    window.document.open(SLED, None)
    row = script_rows(window)[FORCE]
    assert (row.label.text(), row.binding.unit) == ("Max Force", "N") and "Push." in row.toolTip()
    assert "scripts.Thruster.nozzles.1.offset" in script_rows(window)
    assert not window.inspector.components["wheels"].isVisible()

    window.inspector.search.setText("max force thruster")
    assert list(script_rows(window)) == [FORCE]
    user.wait_until(lambda: not row.visibleRegion().isEmpty())
    user.enter(FORCE, "7000")
    assert window.document.car.value(FORCE) == 7000 and row.differs
    window.document.undo()
    assert window.document.vehicle == SLED.vehicle
    assert FORCE in [option.key for option in field_options(window.editing)]


def test_the_rows_follow_a_car_with_other_fields(window):
    window.document.open(SLED, None)
    assert FORCE in script_rows(window)
    hover = OwnGroup.of(own_field("Hover", OwnGroup.of(own_field("rideHeight", 1.0))))
    window.document.edit({"scripts": hover}, "Other Scripts")
    assert list(script_rows(window)) == ["scripts.Hover.rideHeight"]
    window.document.undo()
    assert FORCE in script_rows(window)
    window.document.open(load("sedan"), None)
    assert not script_rows(window)


def test_every_dock_takes_it_as_either_car(window, user):
    """An exception in any slot or paint event fails the test."""
    for dock in window.docks.values():
        dock.setFloating(True)
        dock.show()
    docks = window.analysis, window.metrics, window.tune, window.doctor
    user.wait_until(lambda: all(dock.panel for dock in docks))
    window.analysis.panel._choose(diagram="Damper speed")
    sedan, arcade = load("sedan"), SLED.with_values({"model": "arcade", "aerodynamics": {}})
    for a, b in ((SLED, sedan), (sedan, SLED), (arcade, SLED), (SLED, arcade)):
        window.document.open(a, None)
        window.session.b.document.open(b, None)
        user.wait_until(lambda a=a: window.live.drive.vehicle == a.vehicle)
        window.live.drive.engine.set_speed(10.0)
        for _ in range(30):
            window.live.drive.step()
        window.live.redraw()
        assert np.isfinite(tone_of(a.vehicle, window.live.drive.moment()).skid)
        user.wait_until(lambda: window.doctor.findings.is_current)
        window.commands["x_ray"].trigger()
        for widget in (window, *window.docks.values()):
            QWidget.grab(widget)
        assert window.curves.no_wheels.isVisible() == (not a.vehicle.wheels)
    texts = [label.text() for label in window.doctor.panel.findChildren(QLabel)]
    assert any("no WheelColliders" in text for text in texts)


def test_the_body_is_drawn(window, user):
    for vehicle in (SLED.vehicle, edited(SLED.vehicle, {"colliders": []})):
        window.document.open(Car("Sled", vehicle), None)
        window.live.redraw()
        image = window.viewport.grab().toImage()
        middle = [image.pixelColor(image.width() // 2, y).getRgb() for y in range(image.height())]
        red, _, blue, _ = np.array(middle).T
        assert (
            (blue > 2 * red + 60).sum()
        ) > 5  # The paint, which the sky is too pale to pass for.
