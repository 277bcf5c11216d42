import pytest
from PySide6.QtWidgets import QLabel

from workbench.tracks.proving_ground import PROVING_GROUND


def test_go_to_jumps_and_a_reset_returns_there(window, user):
    ice = next(place for place in PROVING_GROUND.places if place.name == "Ice")
    user.choose(window.commands["go_to_ice"])
    user.drive(1.0, "W")
    user.press("R")
    assert window.live.drive.moment().position[::2] == pytest.approx(ice.spot[::2], abs=0.01)


def test_the_lap_clock_starts_at_the_circuits_line_and_shows_nowhere_else(window, user):
    def shown():
        return [each.text() for each in window.viewport.findChildren(QLabel) if each.isVisible()]

    user.choose(window.commands["go_to_circuit"])
    assert "Lap  cross the line" in shown()
    user.drive(4.0, "W")
    assert any(text.startswith("Lap  0:01.") for text in shown())
    user.choose(window.commands["go_to_skidpad"])
    assert not any(text.startswith("Lap") for text in shown())


def test_g_laps_the_car_with_a_map_and_a_ghost_until_a_key_takes_over(window, user):
    pane, driving = window.viewport.panes["A"], window.session.driving
    assert pane.hud.minimap.isHidden()
    user.press("G")
    assert window.commands["auto_drive"].isChecked() and not window.live.paused
    window.live.set_paused(True)
    for _ in range(70):
        driving.advance(1.0)
        driving.take_steps()
    window.live.redraw()
    assert pane.hud.minimap.isVisible()
    assert "Best" in pane.hud.findChild(QLabel, "lap").text()
    assert [car.is_ghost for car in pane.scene.cars] == [False, True]
    assert user.drive(0.5, "S")["throttle"][-1] == 0.0
    assert not window.commands["auto_drive"].isChecked()


def test_a_command_that_no_longer_applies_does_nothing(window, user):
    before = window.live.drive.moment().position
    window.commands["scene_place_1"].trigger()  # The proving ground has places too.
    assert window.live.drive.moment().position == before
