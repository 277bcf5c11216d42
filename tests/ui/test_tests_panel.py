"""The Tests dock."""

import pytest
from PySide6.QtWidgets import QApplication

from ui.edit_context import EditContext
from ui.tests_panel import panel as table
from workbench.analysis.manoeuvres import TESTS, run_test
from workbench.session.document import Document
from workbench.session.session import Session
from workbench.session.slot import Result
from workbench.storage.loading import load


@pytest.fixture(autouse=True)
def ran(monkeypatch):
    """Narrows the dock to two quick tests, and lists those that the worker runs."""
    ran = []
    monkeypatch.setattr(table, "TESTS", {name: TESTS[name] for name in ("braking", "ride")})
    monkeypatch.setattr(table, "run_test", lambda *job: ran.append(job) or run_test(*job))
    return ran


def test_the_table_follows_edits_only_while_it_is_on_show(qtbot, themed, compiled, ran):
    editing = EditContext(Session(Document(load("sedan"))))
    editing.session.pin()
    panel = table.MetricsPanel(editing)
    qtbot.addWidget(panel)
    editing.cars_changed.connect(panel.follow_cars)
    row = panel.items["braking_100_m"]

    def settle():
        qtbot.waitUntil(lambda: panel.status.text() == "Up to date", timeout=60_000)

    panel.follow_cars()
    assert not panel.runner.due
    with qtbot.waitExposed(panel):
        panel.show()
    panel.follow_cars()
    settle()
    distance = run_test(load("sedan").vehicle, "braking").metrics["braking_100_m"]
    assert row.text(table.A) == row.text(table.B) == f"{distance:.1f}"
    assert (row.text(table.DIFFERENCE), row.text(table.TYPICAL)) == ("0.0", "34–48")

    ran.clear()
    for mass in (1500, 2500):
        editing.edit({"rigidbody.mass": mass}, "Mass")
    assert row.foreground(table.A).color() == table.STALE != row.foreground(table.B).color()
    settle()
    assert [vehicle.rigidbody.mass for vehicle, _ in ran] == [2500, 2500]
    a, b, difference = (
        float(row.text(place).replace("−", "-")) for place in (table.A, table.B, table.DIFFERENCE)
    )
    assert a != b
    assert difference == pytest.approx(b - a, abs=0.15)

    editing.edit({"car_controller.top_speed": 10}, "Top speed")
    settle()
    assert (row.text(table.A), row.text(table.DIFFERENCE)) == ("—", "")
    first, last = (panel.reasons[name] for name in ("braking_100_m", "braking_mean_g"))
    assert first.isHidden() and not last.isHidden() and last.isFirstColumnSpanned()
    assert last.text(0) == "A: cannot reach 100 km/h"
    assert not panel.watch_buttons[0, "braking"].isEnabled()


def test_only_a_drag_makes_the_tests_wait(qtbot, themed, compiled, ran, monkeypatch):
    editing = EditContext(Session(Document(load("sedan"))))
    monkeypatch.setattr(table, "CALM_MILLISECONDS", 3_600_000)
    panel = table.MetricsPanel(editing)
    qtbot.addWidget(panel)
    with qtbot.waitExposed(panel):
        panel.show()
    panel.follow_cars()
    editing.session.a.results |= dict.fromkeys(table.TESTS, Result(None, None))
    editing.cars_changed.connect(panel.follow_cars)
    for mass in (1500, 1600):
        editing.edit({"rigidbody.mass": mass}, "Mass", final=False)
        QApplication.processEvents()
    editing.document.finish()
    qtbot.waitUntil(lambda: panel.status.text() == "Up to date", timeout=60_000)
    assert [vehicle.rigidbody.mass for vehicle, _ in ran] == [1600, 1600]


def test_watching_pauses_the_drive_until_esc_a_driving_key_or_the_button(window, user):
    assert window.metrics.panel is window.analysis.panel is None
    user.show_dock("Tests")
    user.wait_until(
        lambda: window.metrics.panel and window.metrics.panel.status.text() == "Up to date"
    )
    user.drive(0.2, "W")
    user.press("P")
    for key in ("Esc", "W", None):
        user.click(window.metrics.panel.watch_buttons[0, "braking"])
        player = window.playback.player
        assert window.live.paused
        assert player.screen.isVisible()
        assert player.screen.size() == window.viewport.size()
        if key:
            user.press(key)
        else:
            player.advance(99)
            assert player.is_playing and player.paused
            user.click(window.timeline.back)
        QApplication.processEvents()
        assert not window.live.paused
        assert not player.screen.isVisible()

    user.click(window.metrics.panel.watch_buttons[0, "braking"])
    window.live.drive.seek(0.1)
    window.live.redraw()
    assert window.live.paused
    assert not player.is_playing
