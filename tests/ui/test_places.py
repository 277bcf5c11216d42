from threading import Event, current_thread, main_thread

import pytest
from PySide6.QtWidgets import QLabel

from ui.driving import practice
from workbench.driving.lap_practice import UNPRACTISED_EFFORT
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


def test_auto_drive_goes_with_care_until_a_long_practice_has_ended(window, user, monkeypatch):
    may_end, practise, driving = Event(), practice.practise, window.session.driving

    def held(*arguments):
        assert current_thread() is not main_thread() and may_end.wait(60)
        return practise(*arguments)

    def hardest_cornering(seconds):
        for _ in range(seconds):
            driving.advance(1.0)
        return abs(window.live.drive.run()["lat_accel"]).max() / 9.81

    monkeypatch.setattr(practice, "practise", held)
    user.press("G")
    window.live.set_paused(True)
    careful = hardest_cornering(30)
    may_end.set()
    assert careful == pytest.approx(UNPRACTISED_EFFORT, rel=0.3)
    drive = window.live.drive
    user.wait_until(lambda: driving.practise(drive.vehicle, drive.engine.terrain, driving.lap))
    assert hardest_cornering(20) > 1.3 * careful
    assert drive.resets == 1 + 1  # Its start, and to the grid.


def test_a_command_that_no_longer_applies_does_nothing(window, user):
    before = window.live.drive.moment().position
    window.commands["scene_place_1"].trigger()  # The proving ground has places too.
    assert window.live.drive.moment().position == before
