from threading import Event

import pytest

from ui.doctor.visits import Visits
from workbench import load
from workbench.intent import Intent

TIPPY = {"wheels.all.sideways_friction.stiffness": 2}


@pytest.fixture
def panel(window, user):
    user.click(window.doctor.badge)
    user.wait_until(lambda: window.doctor.panel and window.doctor.findings.is_current)
    return window.doctor.panel


def after_edit(window, user, changes):
    window.editing.edit(changes, "Test")
    user.wait_until(lambda: window.doctor.findings.is_current)
    return {card.finding.rule: card for card in window.doctor.panel.cards}


def test_a_finding_follows_an_edit_and_its_fix_is_one_undo_step(window, user, panel):
    assert panel.nothing.isVisible() and "no faults" in window.doctor.badge.text()
    card = after_edit(window, user, TIPPY)["rollover"]
    assert "It flips" in window.doctor.badge.text()
    broken = window.document.vehicle
    user.click(card.fix)
    assert not card.isEnabled()  # Stale, until the car has been run again.
    user.wait_until(lambda: window.doctor.findings.is_current)
    assert "rollover" not in [card.finding.rule for card in panel.cards]
    user.press("Ctrl+Z")
    assert window.document.vehicle == broken


def test_show_me_plays_the_fault_beside_the_fixed_car(window, user, panel):
    card = after_edit(window, user, TIPPY)["rollover"]
    broken = window.document.car
    user.click(card.show_me)
    assert window.watching.player.is_playing and window.document.car == broken
    assert window.comparison.b.vehicle == broken.with_values(card.finding.fix).vehicle
    upright = [
        abs(card.finding.shown_on(car.vehicle).samples.body["qz"]).max() < 0.2
        for car in (window.comparison.a, window.comparison.b)
    ]
    assert upright == [False, True]
    user.press("Escape")
    assert not window.watching.player.is_playing


def test_muting_and_the_intent_belong_to_the_preset(window, user, panel):
    user.click(after_edit(window, user, TIPPY)["rollover"].mute)
    user.wait_until(lambda: window.doctor.findings.is_current)
    assert window.document.car.muted == ("rollover",)
    assert "rollover" not in [card.finding.rule for card in panel.cards]
    panel.unmute.actions()[0].trigger()
    user.wait_until(lambda: "rollover" in [card.finding.rule for card in panel.cards])
    panel.intent.activated.emit(Intent.RACE)
    assert window.document.car.intent is Intent.RACE and window.document.modified


def test_the_blamed_field_opens_in_the_inspector(window, user, panel):
    card = after_edit(window, user, {"wheels.rear.sideways_friction.stiffness": 0.5})["oversteer"]
    card.field.linkActivated.emit("field")
    assert window.inspected.wheels == "rear"
    assert window.inspected.search == ("sideways_friction", "stiffness")


def test_the_timestep_check_runs_when_it_is_asked_for(window, user, panel):
    assert window.doctor.rates.examined is None
    user.click(panel.timesteps)
    user.wait_until(lambda: window.doctor.rates.is_current)
    assert panel.table.isVisible()
    assert float(panel.table.topLevelItem(1).text(4)) == pytest.approx(56, rel=0.01)  # Its cap.


def test_a_car_that_comes_back_after_its_visit_was_stopped_is_examined_again(qtbot):
    """As after two quick swaps of A and B."""
    began, swapped, ended = Event(), Event(), Event()

    def work(car, go_on):
        began.set()
        swapped.wait(60)
        try:
            go_on()
        finally:
            ended.set()
        return car.name

    visits, sedan = Visits(None, work), load("sedan")
    visits.follow(sedan)
    qtbot.waitUntil(began.is_set, timeout=60_000)
    visits.follow(load("supercar"))
    swapped.set()
    assert ended.wait(60)
    visits.follow(sedan)
    qtbot.waitUntil(lambda: visits.is_current, timeout=60_000)
    visits.stop()
    assert (visits.result, visits.failure) == ("Sedan", "")


def test_show_me_leaves_a_pinned_car_alone(window, user, panel):
    user.press("Ctrl+B")
    pinned = window.comparison.b
    user.click(after_edit(window, user, TIPPY)["rollover"].show_me)
    assert window.comparison.b is pinned


def test_the_badge_leads_to_the_findings(window, user, panel):
    user.click(panel.timesteps)
    user.click(window.doctor.badge)
    assert panel.nothing.isVisible()
