import pytest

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
