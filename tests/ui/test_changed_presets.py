"""The open preset, changed by another program."""

import pytest

from workbench import load

MASS, DRAG = "rigidbody.mass", "rigidbody.drag"


def text(mass, drag=0.0):
    return f'format = 1\nname = "Mine"\n[rigidbody]\nmass = {mass}\ndrag = {drag}\n'


def values(car):
    return car.value(MASS), car.value(DRAG)


@pytest.fixture
def preset(window, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(text(1200))
    window.document.open(load(path), path)
    window.files["A"].watch.timer.setInterval(10)
    return path


def test_with_no_edits_it_is_reloaded_however_it_was_written(window, user, preset, qtbot):
    document = window.document
    preset.write_text(text(1300))
    user.wait_until(lambda: document.car.value(MASS) == 1300)
    draft = preset.with_suffix(".new")
    draft.write_text(text(1350))
    draft.replace(preset)
    user.wait_until(lambda: window.live.drive.vehicle.rigidbody.mass == 1350)
    assert not document.modified
    user.press("Ctrl+Z")
    assert document.car.value(MASS) == 1300

    user.press("Ctrl+S")  # Neither our own save nor a new comment is a change to ask about.
    user.enter(MASS, "1301")
    preset.write_text("# Hello\n" + preset.read_text())
    qtbot.wait(100)
    user.press("Ctrl+S")
    assert preset.read_text().startswith("# Hello")
    assert load(preset).value(MASS) == 1301


def test_with_edits_the_user_chooses(window, user, preset):
    document = window.document
    for drag, answer, expected in (
        (0.1, "Keep Mine", (1500, 0.0)),
        (0.2, "Reload and Keep Edits", (1500, 0.2)),
        (0.3, "Reload and Drop Edits", (1200, 0.3)),
    ):
        document.edit({MASS: 1500}, "Mass")
        user.will_answer(answer)
        preset.write_text(text(1200, drag))
        user.wait_until(lambda: not user.answers)
        assert values(document.car) == expected
        assert document.modified == (expected[0] == 1500)
        assert preset.read_text() == text(1200, drag)


def test_save_asks_even_about_a_change_not_yet_noticed(window, user, preset):
    window.files["A"].watch.timer.stop()
    user.enter(MASS, "1500")
    preset.write_text(text(1200, 0.5))
    user.will_answer("Cancel")
    user.press("Ctrl+S")
    assert "Another program has changed mine.toml" in user.messages[-1]
    assert preset.read_text() == text(1200, 0.5)
    assert window.document.modified

    user.will_answer("Yes")
    user.press("Ctrl+S")
    assert values(load(preset)) == (1500, 0.0)


def test_a_half_written_or_deleted_file_leaves_the_car_open_and_unsaved(window, user, preset):
    document, status = window.document, window.statusBar().currentMessage
    preset.write_text(text(1300)[:22])
    user.wait_until(lambda: "not valid TOML" in status())
    assert document.modified
    assert document.car.value(MASS) == 1200
    user.will_answer("Cancel")
    user.press("Ctrl+S")
    preset.write_text(text(1300))
    user.wait_until(lambda: document.car.value(MASS) == 1300 and not document.modified)

    preset.unlink()
    user.wait_until(lambda: window.windowTitle().startswith("Mine* "))
    assert "cannot read it" in status()
    user.press("Ctrl+S")
    assert load(preset).value(MASS) == 1300
    assert not document.modified
