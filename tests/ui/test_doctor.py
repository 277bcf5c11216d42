from dataclasses import replace
from threading import Event

import pytest
from PySide6.QtCore import QObject

from physics.sim.engine import controls_of
from ui.doctor.task import DoctorTask
from ui.tasks import Tasks
from workbench import load
from workbench.cars.intent import Intent
from workbench.session.document import Document
from workbench.session.session import Session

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


def test_the_findings_of_one_car_are_not_shown_for_the_next(window, user, panel):
    width = panel.minimumSizeHint().width()
    window.document.open(replace(load("rally"), name="A very long name for a rally car"), None)
    assert window.doctor.badge.text() == "Doctor"
    user.wait_until(lambda: "Up to date" in panel.status.text())
    assert panel.minimumSizeHint().width() == width


def test_every_complaint_fits_its_box(panel):
    box = panel.asking.complaint
    widths = [box.fontMetrics().horizontalAdvance(box.itemText(n)) for n in range(box.count())]
    assert max(widths) + box.height() < box.width()  # Its arrow is about square.


def test_show_me_plays_the_fault_beside_the_fixed_car(window, user, panel):
    card = after_edit(window, user, TIPPY)["rollover"]
    broken = window.document.car
    user.click(card.show_me)
    assert window.playback.player.is_playing and window.document.car == broken
    assert window.session.b.car.vehicle == broken.with_values(card.finding.fix).vehicle
    upright = [
        abs(card.finding.shown_on(car.vehicle).samples.body["qz"]).max() < 0.2
        for car in (window.session.a.car, window.session.b.car)
    ]
    assert upright == [False, True]
    user.press("Escape")
    assert not window.playback.player.is_playing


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
    assert user.find("wheels.*.sideways_friction.stiffness") and not window.inspected.search


def test_the_timestep_check_runs_when_it_is_asked_for(window, user, panel):
    assert window.doctor.rates.result is None
    user.click(panel.timesteps)
    user.wait_until(lambda: window.doctor.rates.is_current)
    assert panel.table.isVisible()
    assert float(panel.table.topLevelItem(1).text(4)) == pytest.approx(3.6 * 56, rel=0.01)  # Cap.


def test_a_car_that_comes_back_after_its_work_was_stopped_is_examined_again(qtbot):
    """As after two quick swaps of A and B."""
    began, swapped, ended = Event(), Event(), Event()

    def work(car, progress):
        began.set()
        swapped.wait(60)
        try:
            progress(0.5)
        finally:
            ended.set()
        return car.name

    session, parent = Session(Document(load("sedan"))), QObject()
    session.b.document.open(load("supercar"), None)
    task = DoctorTask(parent, session.a, "name", work)
    task.follow_car()
    qtbot.waitUntil(began.is_set, timeout=60_000)
    session.swap()
    task.follow_car()
    swapped.set()
    assert ended.wait(60)
    session.swap()
    task.follow_car()
    qtbot.waitUntil(lambda: task.is_current, timeout=60_000)
    parent.findChild(Tasks).stop()
    assert (task.result, task.failure) == ("Sedan", "")


def test_show_me_leaves_a_pinned_car_alone(window, user, panel):
    user.press("Ctrl+B")
    pinned = window.session.b.car
    user.click(after_edit(window, user, TIPPY)["rollover"].show_me)
    assert window.session.b.car is pinned


def test_the_badge_leads_to_the_findings(window, user, panel):
    user.click(panel.timesteps)
    user.click(window.doctor.badge)
    assert panel.nothing.isVisible()


def answers(window, user):
    user.wait_until(lambda: window.doctor.answer.is_current and window.doctor.findings.is_current)
    return [card for card in window.doctor.panel.cards if card.is_answer]


def test_a_complaint_is_explained_shown_and_fixed(window, user, panel):
    choice = panel.asking.complaint
    choice.setCurrentIndex(choice.findData("slow"))
    choice.activated.emit(choice.currentIndex())
    card, cap = answers(window, user)[0], window.document.vehicle.car_controller.top_speed
    assert "Top Speed cap" in card.finding.explanation and not card.mute.isVisible()
    user.click(card.show_me)
    assert window.playback.player.is_playing
    user.click(card.fix)
    assert window.document.vehicle.car_controller.top_speed > cap and not card.isEnabled()


def test_a_key_examines_the_drive_and_another_car_forgets_it(window, user, panel):
    window.editing.edit(TIPPY, "Test")
    window.live.set_paused(True)
    drive = window.session.a.drive
    for steps, controls in ((450, {"throttle": 1}), (50, {"steer": 1}), (150, {"steer": -1})):
        for _ in range(steps):
            drive.step_with(controls_of(**controls), are_keys=True)
    user.press("J")
    (card,) = answers(window, user)
    assert card.finding.symptom == "It rolled over" and card is panel.cards[0]
    user.click(card.show_me)
    assert window.playback.watched and window.session.b.car
    window.document.open(load("van"), None)
    assert not answers(window, user) and panel.asking.complaint.currentIndex() == 0
