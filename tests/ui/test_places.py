import pytest
from PySide6.QtWidgets import QLabel

from physics.components.surface_grip import SurfaceGrip
from workbench.proving_ground import PLACES


def test_go_to_jumps_and_says_when_the_tyres_will_not_notice(window, user):
    ice = next(place for place in PLACES if place.name == "Ice")
    user.choose(window.menus.actions["Ice"])
    assert "Surface Grip" in window.statusBar().currentMessage()
    user.drive(1.0, "W")
    user.press("R")
    assert window.live.drive.moment().position[::2] == pytest.approx(ice.spot[::2], abs=0.01)

    window.document.edit({"surface_grip": SurfaceGrip()}, "Add Surface Grip")
    user.choose(window.menus.actions["Ice"])
    assert not window.statusBar().currentMessage()


def test_the_lap_clock_starts_at_the_circuits_line_and_shows_nowhere_else(window, user):
    def shown():
        return [each.text() for each in window.viewport.findChildren(QLabel) if each.isVisible()]

    user.choose(window.menus.actions["Circuit"])
    assert "Lap  cross the line" in shown()
    user.drive(4.0, "W")
    assert any(text.startswith("Lap  0:01.") for text in shown())
    user.choose(window.menus.actions["Skidpad"])
    assert not any(text.startswith("Lap") for text in shown())
