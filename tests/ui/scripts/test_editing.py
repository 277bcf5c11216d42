"""The real window, on a car that its own scripts drive."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from tests.ui.exporting import by_route, export, go, texts, write
from tests.ui.scripted_project import BUGGY, write_project
from tests.ui.scripts.buggy import GRIP, PULL, TORQUE, opened, rear_torque, settle
from ui.export.routes import Route
from ui.inspector.curve_keys import OUT, Key, key_on, values_at, with_key
from ui.inspector.rows import FieldRow
from ui.search import entries
from workbench import load
from workbench.cars.notes import ImportReport, Note, NoteKind
from workbench.preset_file import preset_text

PIN = "scripts.pin.Buggy.raceStarted"
GATED = BUGGY.replace("bool raceStarted = true;", "bool raceStarted;")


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
