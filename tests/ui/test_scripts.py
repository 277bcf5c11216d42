"""The real window, on a car that its own scripts drive."""

from dataclasses import replace
from threading import Event, current_thread, main_thread

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from physics.car.scripted import program_of
from tests.ui.scripted_project import BUGGY, write_project
from tests.ui.test_export import by_route, export, go, texts, write
from ui.export.routes import Route
from ui.inspector.curve_keys import OUT, Key, key_on, values_at, with_key
from ui.inspector.rows import FieldRow
from ui.search import entries
from ui.tasks import Tasks
from ui.tune import starters
from workbench import load
from workbench.cars.notes import ImportReport, Note, NoteKind
from workbench.common import priority
from workbench.preset_file import preset_text
from workbench.scripting import decision
from workbench.scripting.compiler import Compiler
from workbench.scripting.overrides import overrides_of

TORQUE, PULL, GRIP = "scripts.Buggy.torque", "scripts.Buggy.pull", "scripts.Tyre.*.grip"
PIN = "scripts.pin.Buggy.raceStarted"
GATED = BUGGY.replace("bool raceStarted = true;", "bool raceStarted;")


def settle(user):
    """Until each drive has its car as it is, and the verdict on that is in."""
    window = user.window

    def is_settled(slot):
        return slot.drive.vehicle == slot.scripts.judged == slot.document.vehicle

    user.wait_until(
        lambda: not window.inspected.is_compiling and all(map(is_settled, window.session.slots))
    )


def opened(user, path):
    for tasks in user.window.doctor.findChildren(Tasks):  # They would only slow the test.
        tasks.stop()
    before = user.window.document.opened
    user.window.files["A"].open(path)
    user.wait_until(lambda: user.window.document.opened != before)
    settle(user)
    return path


@pytest.fixture
def prefab(user, tmp_path):
    return opened(user, write_project(tmp_path / "Game"))


def rear_torque(user):
    """With the throttle fully down, and at a speed where the curve is still 1 within 0.1 %."""
    user.window.live.reset()
    return user.drive(0.4, "W")["rl_motor_torque"][-1]


def follow_link(user, text):
    report = user.window.report.text
    user.show_dock("Import Report")
    user.wait_until(lambda: text.replace(" ", "\xa0") in report.document().toRawText())
    cursor = report.document().find(text)
    cursor.setPosition(cursor.selectionStart() + 2)
    report.setTextCursor(cursor)
    report.ensureCursorVisible()
    user.click(report.viewport(), report.cursorRect().center())


def test_the_inspector_shows_the_fields_that_reach_physics(window, user, prefab):
    inspector = window.inspector
    titles = [each.header.title.text() for each in inspector.scripts.components.values()]
    assert titles == ["Buggy (Script)", "Tyre (Script)"]
    rows = {r.binding.pattern: r for r in inspector.scripts.findChildren(FieldRow) if r.isVisible()}
    names = ("torque", "pull", "drive", "balance", "locks", "axles.0.steers", "axles.1.steers")
    assert set(rows) == {GRIP, *(f"scripts.Buggy.{name}" for name in names)}
    headings = inspector.findChildren(QLabel, "scriptHeading")
    assert [each.text() for each in headings if each.isVisible()] == ["Engine <b>", "Chassis"]
    assert rows[TORQUE].binding.slider == (0, 2000) and "How hard" in rows[TORQUE].toolTip()
    found = [entry.title for entry in entries.fields(window.inspected, print)]
    assert any("Torque" in title and "Buggy" in title for title in found)
    assert not any(word in " ".join(found) for word in ("Volume", "Car Controller", "Tangent"))

    user.enter(TORQUE, "800")
    settle(user)
    assert rear_torque(user) == pytest.approx(800, rel=0.01)

    assert not inspector.components["car_controller"].isVisible()
    inspector.scroll_area.verticalScrollBar().setValue(0)
    user.click(inspector.driver.switch)
    settle(user)
    assert inspector.components["car_controller"].isVisible()
    assert "do not drive" in window.script_badge.button.text()
    user.click(inspector.driver.switch)
    settle(user)
    assert window.document.car.value("scripts.enabled") is None
    assert window.script_badge.button.text() == "Your scripts drive"


def test_a_value_that_a_script_sets_is_locked_and_leads_to_its_field(window, user, prefab):
    stiffness = "wheels.*.sideways_friction.stiffness"
    assert user.find(stiffness).text() == "1.5" and not user.find(stiffness).isEnabled()
    user.drag(user.find(f"{stiffness} label"), QPoint(5, 5), (60, 0))
    assert not window.document.modified
    assert user.find("rigidbody.angular_drag").isEnabled()
    assert user.find("origin rigidbody.angular_drag").text() == "Set at times by Buggy.cs:43"

    window.inspected.select_wheels("0")  # The front left, whose Tyre is the file's second.
    origin = user.find(f"origin {stiffness}")
    assert origin.text().startswith("Set by Tyre.cs:12 from <a")
    before = origin.fontMetrics().horizontalAdvance("Set by Tyre.cs:12 from Gr")
    user.click(origin, QPoint(before, origin.height() // 2))
    user.wait_until(user.find(GRIP).hasFocus)
    user.type("0.5")
    user.press("Return")
    assert [row["grip"] for row in window.document.car.value("scripts.Tyre")] == [
        0.75,
        0.5,
        0.75,
        0.75,
    ]
    assert user.find(stiffness).text() == "1"


def test_a_curve_is_edited_with_the_mouse(window, user, prefab):
    def keys():
        return [Key(**row) for row in window.document.car.value(f"{PULL}.keys")]

    user.click(user.find(PULL))
    user.wait_until(lambda: user.find(f"{PULL}.keys editor").visibleRegion().rectCount())
    canvas = user.find(f"{PULL}.keys editor")
    middle = canvas.place_of(Key(20, 0.75)).toPoint()
    QTest.mouseDClick(canvas, Qt.MouseButton.LeftButton, pos=middle)
    assert [key[:2] for key in keys()][1] == pytest.approx((20, 0.75), rel=0.02)

    user.drag(canvas, canvas.place_of(keys()[1]).toPoint(), (0, -40))
    assert keys()[1].value > 0.85 and len(window.document.undo_steps) == 2
    user.drag(canvas, canvas.tangent_handles()[OUT].toPoint(), (0, -60))
    assert keys()[1].in_tangent == keys()[1].out_tangent > 0
    user.press("Delete")
    assert len(keys()) == 2 and not window.document.modified

    user.drag(canvas, canvas.place_of(keys()[0]).toPoint(), (0, 30), lambda: user.press("Esc"))
    assert not window.document.modified
    user.enter(f"{PULL}.keys.value", "2")
    settle(user)
    assert rear_torque(user) == pytest.approx(1200, rel=0.01)


def test_a_key_added_on_a_curve_leaves_its_shape():
    cubic = (Key(0, 0, 0, 0), Key(2, 8, 12, 12))  # t³
    assert key_on(cubic, 0.5)[:4] == pytest.approx((0.5, 0.125, 0.75, 0.75))
    keys, place = with_key(cubic, key_on(cubic, 0.5))
    assert place == 1 and values_at(keys, [0.25, 1.5]) == pytest.approx([0.25**3, 1.5**3])
    assert with_key(cubic, Key(2, 1)) is None


def test_saving_a_script_reloads_both_cars_and_an_error_keeps_the_last(window, user, prefab):
    script, (a, b) = prefab.with_name("Buggy.cs"), (window.session.a, window.session.b)
    window.session.pin()
    user.enter(TORQUE, "700")
    settle(user)
    drive, old = a.drive, a.document.vehicle.code
    doubled = BUGGY.replace("* torque *", "* torque * boost *")
    doubled = doubled.replace("public Drive drive;", "public Drive drive; public float boost = 2;")
    script.write_text(doubled)
    user.wait_until(lambda: old not in (a.document.vehicle.code, b.document.vehicle.code))
    settle(user)
    assert a.drive is drive and not b.document.modified
    assert old in [
        cue.vehicle.code for cue, _ in drive.tape.clips(drive.tape.first, drive.tape.end)
    ]
    assert user.find("scripts.Buggy.boost").text() == "2"
    assert rear_torque(user) == pytest.approx(1400, rel=0.01)

    script.write_text(doubled.replace("float speed =", "float speed = ="))
    user.wait_until(lambda: "Error in Buggy.cs:39" in window.script_badge.button.text())
    user.will_answer("OK")
    export(user, "Ctrl+U")
    assert "Buggy.cs:39" in user.messages[-1] and "mend it first" in user.messages[-1]
    user.press("Ctrl+Z")
    settle(user)
    assert not a.document.modified
    assert rear_torque(user) == pytest.approx(1200, rel=0.01)
    script.write_text(doubled)
    user.wait_until(lambda: not a.scripts.broken)


def test_apply_offers_the_script_s_field_and_writes_one_line(window, user, prefab):
    before = prefab.read_text().splitlines()
    window.document.edit({"wheels.0.sideways_friction.stiffness": 3}, "Stiffness")
    old = window.document.vehicle.code
    prefab.with_name("Buggy.cs").write_text(BUGGY.replace("speed / 30", "speed / 40"))
    user.wait_until(lambda: window.document.vehicle.code != old)

    def take_the_offer(dialog):
        assert "Tyre.cs:12 sets this, so changing it does nothing" in texts(dialog)
        assert not any(tick.isChecked() for tick in dialog.ticks.values())
        (button,) = dialog.instead_buttons
        assert button.text() == "Set Grip to 1.5 Instead"
        go(user, dialog, button)

    user.will_do(by_route(user, Route.MINE))
    user.will_do(take_the_offer)
    user.will_do(write(user))
    export(user)
    lines = zip(before, prefab.read_text().splitlines(), strict=True)
    assert [(a, b) for a, b in lines if a != b] == [("  grip: 0.75", "  grip: 1.5")]
    assert not window.document.modified


def test_a_suggestion_takes_one_click_and_is_remembered_until_forgotten(window, user, tmp_path):
    prefab = opened(user, write_project(tmp_path / "Game", Buggy=GATED))
    assert "do not drive" in window.script_badge.button.text()
    assert window.report.text.toPlainText().startswith("A guessed controller stands in")
    follow_link(user, "Apply")
    user.wait_until(lambda: window.document.car.value(PIN))
    settle(user)
    assert window.report.text.toPlainText().startswith("Driven by your Buggy.cs")
    assert load(prefab).value(PIN) is True and not window.document.modified

    def add_frame_rate(dialog):
        dialog.kind.setCurrentText("Frame rate")
        dialog.value.setEditText("-1")
        QTest.keyClick(dialog, Qt.Key.Key_Return)
        assert "use 1 to 1000" in dialog.problem.text()
        dialog.value.setEditText("90")
        QTest.keyClick(dialog, Qt.Key.Key_Return)

    user.will_do(add_frame_rate)
    window.inspector.scroll_area.ensureWidgetVisible(window.inspector.overrides.add)
    user.click(window.inspector.overrides.add)
    settle(user)
    assert user.find("scripts.frame_rate").text() == "90"

    follow_link(user, "Forget")
    user.wait_until(lambda: not window.inspector.overrides.rows)
    assert load(prefab).value(PIN) is None
    user.press("Ctrl+Z")
    settle(user)
    assert load(prefab).value(PIN) is True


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
    "if (brake > 0)", "for (int i = 0; i < torque / 500; i++) push += i * speed;\n if (brake > 0)"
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


def test_a_preset_from_before_scripts_ran_offers_them(window, user, tmp_path):
    car, path = load(write_project(tmp_path / "Game")), tmp_path / "old.toml"
    bare = replace(car.vehicle, scripts=None, code=None)
    report = ImportReport((Note(NoteKind.UNKNOWN_SCRIPTS, "Scripts were not read."),))
    old = replace(car, vehicle=bare, source=replace(car.source, baseline=bare), report=report)
    path.write_text(preset_text(old, path))
    window.files["A"].open(path)
    user.wait_until(lambda: "do not drive" in window.script_badge.button.text())
    QApplication.processEvents()
    user.click(window.inspector.driver.switch)
    user.wait_until(lambda: window.document.vehicle.code)
    settle(user)
    assert rear_torque(user) == pytest.approx(600, rel=0.01)
    user.press("Ctrl+Z")
    assert window.document.vehicle == bare and not window.inspector.scripts.components
