"""Unsaved edits outlive the process."""

import json
import shutil
import signal
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QLockFile

from tests.places import STORED
from tests.ui.app_process import xdotool
from workbench import load
from workbench.cars.intent import Intent
from workbench.preset_file import write_preset
from workbench.session.recovery import read_recovery, recovery_files, recovery_folder

MASS = "rigidbody.mass"
SAMPLE = STORED / "recovery-1.json"


@pytest.fixture
def recovery(window):
    recovery = window.new_recovery()
    yield recovery
    recovery.finish(keep=False)


@pytest.fixture
def left():
    """What a dead window left."""
    recovery_folder().mkdir(exist_ok=True)
    return Path(shutil.copy(SAMPLE, recovery_folder()))


def masses_kept():
    return [car.edited.value(MASS) for file in recovery_files() for car in read_recovery(file)]


def type_a_mass(app, mass):
    place = app.until(lambda state: state["time"] and MASS in state["places"])["places"][MASS]
    xdotool("windowfocus", app.settled()["front"]["id"])
    app.until(lambda state: state["front"]["active"])
    xdotool("mousemove", *place, "click", 1)
    app.settled()
    xdotool("type", f"{mass}\r")
    app.until(lambda state: masses_kept() == [mass])


@pytest.mark.skipif(sys.platform != "linux", reason="types with xdotool")
def test_edits_outlive_a_kill_an_unattended_start_and_a_request_to_end(
    watch_app, start_app, tmp_path
):
    app = watch_app("sedan")
    type_a_mass(app, 1777)
    app.process.kill()
    app.process.wait()
    (tmp_path / "report.json").unlink()

    assert start_app("--set", f"{MASS}=900", "--quit-after", 0.7).wait(120) == 0
    assert masses_kept() == [1777]

    app = watch_app()
    asking = app.until(lambda state: state["front"]["title"] == "Restore unsaved edits")
    xdotool("windowfocus", asking["front"]["id"])
    app.until(lambda state: state["front"]["active"])
    xdotool("key", "Return")
    app.until(lambda state: state["title"].startswith("Sedan* ") and state["mass"] == 1777)
    app.process.send_signal(signal.SIGTERM)
    assert app.process.wait(120) == 0
    assert masses_kept() == [1777]


def test_both_cars_come_back_with_their_files_links_and_doctors_notes(window, user, kart, tmp_path):
    preset, a, b = tmp_path / "mine.toml", window.document, window.session.b.document
    write_preset(load("supercar"), preset)
    dying = window.new_recovery()
    a.open(load(kart), kart)
    a.edit({MASS: 333}, "Mass")
    b.open(load(preset), preset)
    b.instruct_doctor(Intent.DRIFT, ("wheelspin",))
    before = [(each.car, each.saved, each.path) for each in (a, b)]
    dying.finish(keep=True)
    a.open(load("sedan"), None)
    window.session.clear_b()

    user.will_answer("Restore")
    recovery = window.new_recovery()
    recovery.offer()

    assert "Kart (A)" in user.messages[0]
    assert [(each.car, each.saved, each.path) for each in (a, b)] == before
    assert window.session.b.car.intent is Intent.DRIFT
    assert a.car.source.baseline == load(kart).vehicle
    assert a.car.source.digest == load(kart).source.digest
    assert recovery_files() == [recovery.file]
    a.undo()
    assert not a.modified
    recovery.finish(keep=False)
    assert not list(recovery_folder().iterdir())


def test_a_b_that_a_proposal_put_aside_comes_back_too(window, user):
    dying, b = window.new_recovery(), window.session.b.document
    window.session.pin()
    b.edit({MASS: 1111}, "Mass")
    window.proposal.offer(load("sedan"))
    b.edit({MASS: 2222}, "Mass")
    dying.finish(keep=True)
    window.proposal.unsaved()[0].undo()
    window.session.clear_b()

    user.will_answer("Restore")
    (recovery := window.new_recovery()).offer()
    assert [car.value(MASS) for car in (b.car, window.proposal.waiting)] == [2222, 1111]
    recovery.finish(keep=False)


def test_the_copy_follows_a_drag_and_goes_on_save_and_on_discard(window, user, recovery, kart):
    window.document.edit({MASS: 1500}, "Mass", final=False)
    user.wait_until(lambda: masses_kept() == [1500])
    user.will_answer("OK")
    user.press("Ctrl+S")
    user.wait_until(lambda: not recovery_files())

    user.enter(MASS, "1600")
    user.wait_until(lambda: masses_kept() == [1600])
    user.will_answer("Discard")
    window.files["A"].open(kart)
    user.wait_until(lambda: not recovery_files())


def test_a_running_window_keeps_its_own_copy(window, user, recovery):
    user.enter(MASS, "1500")
    user.wait_until(recovery_files)
    second = window.new_recovery()
    second.offer()  # A question would fail the test.
    second.finish(keep=False)
    assert masses_kept() == [1500]


@pytest.mark.parametrize(("answer", "stays"), [("Not Now", True), ("Discard", False)])
def test_only_discard_removes_what_is_not_restored(window, user, recovery, left, answer, stays):
    user.will_answer(answer)
    recovery.offer()
    assert left.exists() == stays
    assert not window.document.modified
    assert QLockFile(str(left.with_suffix(".lock"))).tryLock(0)


def test_a_newer_or_damaged_file_is_named_and_left_alone(window, user, recovery, left):
    for text, cause in ((json.dumps({"format": 2}), "format 2"), ('{"format": 1, "ca', "damaged")):
        left.write_text(text)
        recovery.offer()
        assert cause in window.statusBar().currentMessage()
        assert left.read_text() == text


def test_a_user_folder_that_cannot_be_written_stops_nothing(
    request, user_folder, monkeypatch, tmp_path
):
    (user_folder / "file").touch()
    monkeypatch.setenv("WORKBENCH_HOME", str(user_folder / "file" / "home"))
    window, user, _ = map(request.getfixturevalue, ("window", "user", "recovery"))
    user.enter(MASS, "1500")
    user.wait_until(lambda: "would not survive a crash" in window.statusBar().currentMessage())
    user.will_answer("OK")
    user.will_answer("OK")
    user.press("Ctrl+S")
    assert "cannot make it" in user.messages[-1]
    assert window.document.modified

    user.will_answer("Save", tmp_path / "safe.toml")
    user.press("Ctrl+Shift+S")
    assert load(tmp_path / "safe.toml").value(MASS) == 1500
    assert window.close()


def test_the_stored_sample_opens_whole():
    kart, mine = read_recovery(SAMPLE)

    assert (kart.letter, kart.path) == ("A", Path("/game/Assets/Kart.prefab"))
    assert kart.edited.vehicle == kart.saved.with_values({MASS: 333}).vehicle != kart.saved.vehicle
    assert kart.edited.source.file == kart.path
    assert kart.edited.source.baseline == kart.saved.vehicle
    assert kart.edited.report.read
    assert (mine.letter, mine.path.name, mine.edited.name) == ("B", "mine.toml", "Mine")
    assert (mine.saved.value(MASS), mine.edited.value(MASS)) == (1200, 1250)
    assert (mine.edited.intent, mine.edited.muted) == (Intent.DRIFT, ("wheelspin",))
    assert "# Keep it light." in mine.edited.preset_text
