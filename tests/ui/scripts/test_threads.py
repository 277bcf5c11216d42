"""Scripts are compiled off the window's thread, before any panel needs them."""

from threading import Event, current_thread, main_thread

import pytest

from physics.car.scripted import program_of
from tests.ui.scripted_project import BUGGY, write_project
from tests.ui.scripts.buggy import GRIP, TORQUE, opened, rear_torque, settle
from ui.tune import starters
from workbench import load
from workbench.common import priority
from workbench.preset_file import preset_text
from workbench.scripting import decision
from workbench.scripting.compiler import Compiler
from workbench.scripting.overrides import overrides_of


@pytest.fixture
def compiles(window, monkeypatch):
    """For each, whether its car was on show already, so that the panels had to wait for it."""
    were_late, walk = [], Compiler._compile

    def noted(compiler, overrides, *rest):
        shown = window.document.vehicle
        is_its_code = bool(shown.code) and shown.code.compiler is compiler
        were_late.append(is_its_code and overrides == overrides_of(shown))
        return walk(compiler, overrides, *rest)

    monkeypatch.setattr(Compiler, "_compile", noted)
    return were_late


def test_undo_and_redo_across_a_reload_are_compiled_first(window, user, prefab, compiles):
    document = window.document
    for value in (False, None):
        window.inspected.edit({"scripts.start.Buggy.raceStarted": value}, "Start")
        settle(user)
    for command, speed, steps in (("undo", 40, 1), ("undo", 50, 0), ("redo", 60, 1)):
        old = document.vehicle.code
        prefab.with_name("Buggy.cs").write_text(BUGGY.replace("speed / 30", f"speed / {speed}"))
        user.wait_until(lambda old=old: document.vehicle.code != old)
        window.commands[command].trigger()
        settle(user)
        assert len(document.undo_steps) == steps
    assert compiles and not any(compiles)


def test_a_changed_preset_and_restored_edits_are_compiled_first(window, user, prefab, compiles):
    document, preset = window.document, prefab.parents[2] / "mine.toml"
    document.save(preset)
    window.files["A"].watch.timer.setInterval(10)
    changed = document.car.with_values({"scripts.start.Buggy.raceStarted": True})
    preset.write_text(preset_text(changed, preset))
    user.wait_until(lambda: document.vehicle == changed.vehicle)

    dying = window.new_recovery()
    document.edit({TORQUE: 700}, "Torque")
    dying.finish(keep=True)
    document.open(load("sedan"), None)
    user.will_answer("Restore")
    (recovery := window.new_recovery()).offer()
    recovery.finish(keep=False)
    assert document.car.value(TORQUE) == 700
    assert compiles and not any(compiles)


BOOSTED = BUGGY.replace(
    "if (brake > 0)",
    "for (int i = 0; i < torque / 500; i++) push += i * speed;\n"
    "for (int i = 0; i < (int)(torque / 1000) * locks.y / 10; i++) push += i * speed;\n"
    "if (brake > 0)",
)


@pytest.fixture
def held_walks(window, user, tmp_path, monkeypatch):
    """On a car whose torque says how often a loop runs. Each walk waits for the event."""
    opened(user, write_project(tmp_path / "Game", Buggy=BOOSTED))
    may_go, began, walk = Event(), Event(), Compiler._compile

    def held(*arguments):
        assert current_thread() is not main_thread()
        began.set()
        while not may_go.wait(0.01):
            priority.give_way()
        return walk(*arguments)

    monkeypatch.setattr("workbench.scripting.compiler.SLOW_WALK_SECONDS", 0.0)
    monkeypatch.setattr(Compiler, "_compile", held)
    yield began, may_go
    may_go.set()


@pytest.mark.parametrize("final", [True, False], ids=["typed", "dragged"])
def test_a_number_that_opens_a_branch_is_compiled_first(window, user, held_walks, final):
    began, may_go = held_walks
    window.inspected.edit({TORQUE: 1900}, "Torque", final=final)
    user.wait_until(began.is_set)
    assert window.document.car.value(TORQUE) == 600
    may_go.set()
    settle(user)
    assert window.document.car.value(TORQUE) == 1900


def test_an_edit_that_waits_for_a_walk_holds_up_and_undoes_no_later_one(window, user, held_walks):
    began, may_go = held_walks
    window.inspected.edit({TORQUE: 1900}, "Torque", final=False)
    user.wait_until(began.is_set)
    window.inspected.edit({TORQUE: 700}, "Torque")
    assert window.document.car.value(TORQUE) == 700
    may_go.set()
    window.inspected.edit({"scripts.start.Buggy.raceStarted": True}, "Start")  # After the walk.
    settle(user)
    assert window.document.car.value(TORQUE) == 700


def test_two_edits_that_open_a_branch_only_together_are_compiled_first(window, user, held_walks):
    began, may_go = held_walks
    car, other = window.document, "scripts.Buggy.locks.y"
    window.inspected.edit({TORQUE: 1900}, "Torque")
    user.wait_until(began.is_set)
    window.inspected.edit({other: 30}, "Locks")
    assert (car.car.value(TORQUE), car.car.value(other)) == (600, 30)
    may_go.set()
    settle(user)
    assert (car.car.value(TORQUE), car.car.value(other)) == (1900, 30)


def test_an_edit_during_a_reload_is_compiled_with_the_new_code_first(
    window, user, held_walks, tmp_path
):
    began, may_go = held_walks
    document, old = window.document, window.document.vehicle.code
    may_go.set()
    for torque in (1900, 600):
        window.inspected.edit({TORQUE: torque}, "Torque")
        settle(user)
    may_go.clear()
    began.clear()
    (tmp_path / "Game/Assets/Buggy.cs").write_text(BOOSTED.replace("speed / 30", "speed / 40"))
    user.wait_until(began.is_set)
    window.inspected.edit({TORQUE: 1900}, "Torque")
    assert document.car.value(TORQUE) == 1900
    may_go.set()
    user.wait_until(lambda: document.vehicle.code != old)
    settle(user)
    assert document.car.value(TORQUE) == 1900


def test_a_drag_that_opens_a_branch_is_one_undo_step(window, user, held_walks):
    document = window.document
    held_walks[1].set()
    for torque in (700, 1900, 1950):
        window.inspected.edit({TORQUE: torque}, "Torque", final=False)
        user.wait_until(lambda torque=torque: document.car.value(TORQUE) == torque)
    document.finish()
    assert len(document.undo_steps) == 1


def test_undo_to_a_branch_that_is_no_longer_kept_is_compiled_first(window, user, held_walks):
    began, may_go = held_walks
    code = window.document.vehicle.code
    first_walks = list(code.compiler._kept)
    may_go.set()
    for torque in (1900, 700):
        window.inspected.edit({TORQUE: torque}, "Torque")
        settle(user)
    code.compiler._kept = first_walks  # As many other edits would leave it.
    code._recent._kept.clear()
    may_go.clear()
    began.clear()
    window.commands["undo"].trigger()
    user.wait_until(began.is_set)
    assert window.document.car.value(TORQUE) == 700
    may_go.set()
    user.wait_until(lambda: window.document.car.value(TORQUE) == 1900)


def test_closing_the_window_stops_a_walk(window, user, held_walks):
    began, _ = held_walks
    window.inspected.edit({TORQUE: 1900}, "Torque")
    user.wait_until(began.is_set)
    window.asks_before_closing = False
    assert window.close()
    assert window.document.car.value(TORQUE) == 600 and not priority.closing.is_set()


def test_the_tuner_finds_a_script_s_fields_off_the_window_s_thread(
    window, user, prefab, monkeypatch
):
    threads, find = [], starters.tuner_fields
    monkeypatch.setattr(
        starters, "tuner_fields", lambda vehicle: threads.append(current_thread()) or find(vehicle)
    )
    user.show_dock("Tune")
    user.wait_until(lambda: window.tune.panel)
    page = window.tune.panel.tuner
    user.click(window.tune.panel.tabs[page])
    user.wait_until(lambda: threads and page.can_measure)
    assert any(path.startswith("scripts.Tyre.") for path in page.fields.rows)
    assert main_thread() not in threads


def test_a_reload_before_apply_is_compiled_first(window, user, prefab, compiles):
    window.inspected.edit({GRIP: 1.0}, "Grip")
    prefab.write_text(prefab.read_text().replace("torque: 600", "torque: 650"))
    user.will_answer("Reload and Keep Edits")
    user.will_answer("Cancel")
    user.choose(window.commands["apply"])
    user.wait_until(lambda: not user.answers)
    assert window.document.car.value(TORQUE) == 650
    assert compiles and not any(compiles)


def test_the_window_goes_on_while_it_is_decided_who_drives(window, user, tmp_path, monkeypatch):
    may_go, threads, decide = Event(), [], decision.decide

    def held(*arguments):
        threads.append(current_thread())
        assert current_thread() is main_thread() or may_go.wait(120)
        return decide(*arguments)

    monkeypatch.setattr(decision, "decide", held)
    try:
        window.document.open(load(write_project(tmp_path / "Game")), None)
        user.wait_until(lambda: threads)
        user.enter(TORQUE, "900")
        assert (
            window.session.driving.is_waiting and "Compiling" in window.script_badge.button.text()
        )
    finally:
        may_go.set()
    settle(user)
    assert main_thread() not in threads and rear_torque(user) == pytest.approx(900, rel=0.01)


def test_idle_scripts_are_tried_with_a_new_number_off_the_window_s_thread(
    window, user, tmp_path, monkeypatch
):
    opened(
        user, write_project(tmp_path / "Game", Buggy=BUGGY.replace("* torque", "* (torque - 600)"))
    )
    assert not program_of(window.document.vehicle)
    threads, decide = [], decision.decide
    monkeypatch.setattr(
        decision, "decide", lambda *given: threads.append(current_thread()) or decide(*given)
    )
    window.inspected.edit({TORQUE: 1200}, "Torque")
    settle(user)
    assert program_of(window.document.vehicle) and threads and main_thread() not in threads
