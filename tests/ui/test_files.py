"""The File menu."""

import pytest

from tests.ui.exporting import export, to_file
from tests.ui.reading import own_presets
from ui.cli import main
from ui.export.places import proposed_file
from ui.export.routes import file_formats
from workbench import load
from workbench.storage.loading import locate
from workbench.unity.materials import Layout

MASS = "rigidbody.mass"


def open_file(user, path, *answers):
    user.will_answer("Open", path)
    for answer in answers:
        user.will_answer(answer)
    user.press("Ctrl+O")
    user.wait_for_files()


def test_saving_a_bundled_preset_makes_a_copy_which_later_saves_go_to(window, user):
    bundled = locate("sedan").read_bytes()
    user.enter(MASS, "1500")
    assert window.windowTitle().startswith("Sedan* ")
    user.will_answer("OK")
    user.press("Ctrl+S")
    assert window.windowTitle().startswith("Sedan copy ")
    assert own_presets() == {"Sedan copy": 1500}

    user.type_into(MASS, "1600")  # With no Enter.
    user.press("Ctrl+S")
    assert own_presets() == {"Sedan copy": 1600}
    assert locate("sedan").read_bytes() == bundled


def test_save_as_open_and_recent_files(window, user, tmp_path, kart):
    def recent():
        window.commands.menus["Open Recent"].aboutToShow.emit()
        return {action.text(): action for action in window.commands.menus["Open Recent"].actions()}

    saved = tmp_path / "heavy.toml"
    user.enter(MASS, "1900")
    user.will_answer("Save", tmp_path / "heavy")
    user.press("Ctrl+Shift+S")
    assert load(saved).value(MASS) == 1900
    open_file(user, kart)
    assert window.live.drive.vehicle == load(kart).vehicle
    assert list(recent()) == [str(kart), str(saved)]

    user.choose(recent()[str(saved)])
    user.wait_for_files()
    assert user.find(MASS).text() == "1900"
    kart.unlink()
    assert list(recent()) == [str(saved)]


@pytest.mark.parametrize("answer", ["Cancel", "Discard", "Save"])
@pytest.mark.parametrize("leaving", ["open", "quit"])
def test_edits_are_not_lost_without_a_prompt(window, user, kart, leaving, answer):
    user.enter(MASS, "1500")
    answers = [answer, "OK"] if answer == "Save" else [answer]
    if leaving == "open":
        open_file(user, kart, *answers)
    else:
        for each in answers:
            user.will_answer(each)
        user.press("Ctrl+Q")

    assert user.messages[-len(answers)] == "Save the changes to Sedan?"
    stayed = window.isVisible() and window.document.car.value(MASS) == 1500
    assert stayed == (answer == "Cancel")
    assert own_presets() == ({"Sedan copy": 1500} if answer == "Save" else {})


def test_a_bad_file_is_named_with_its_field_and_changes_nothing(window, user, tmp_path):
    bad = tmp_path / "bad.toml"
    bad.write_text("format = 1\n[rigidbody]\nmass = -3\n")
    user.enter(MASS, "1500")
    car, drive = window.document.car, window.live.drive
    open_file(user, bad, "OK")

    assert all(part in user.messages[-1] for part in ("bad.toml", MASS, "-3"))
    assert window.document.car is car
    assert window.live.drive is drive
    assert len(window.document.undo_steps) == 1


def test_export_writes_every_format_as_the_command_does(window, user, tmp_path, kart):
    open_file(user, kart)
    user.enter(MASS, "333")
    for kind in file_formats(window.document.car):
        path = tmp_path / kind.label / proposed_file(window.document.car, kind).name
        path.parent.mkdir()  # Some formats write files of the same name.
        user.will_do(to_file(user, kind.key))
        user.will_answer("Save", path)
        if kind.needs_source:
            user.will_answer("Write")
        export(user)
        written = path.read_bytes()
        path.unlink()
        flags = [f"--material-layout={each}" for each in Layout if each.label == kind.label]
        flags += ["--extras"] if kind.key == "extras" else []
        assert main(["export", str(kart), "--set", f"{MASS}=333", "-o", str(path), *flags]) == 0
        assert written == path.read_bytes()
    assert window.document.modified


@pytest.mark.parametrize("answer", ["Write", "Cancel"])
def test_export_into_the_open_prefab_clears_the_modified_mark(window, user, kart, answer):
    open_file(user, kart)
    user.enter(MASS, "333")
    user.will_do(to_file(user, "unity"))
    user.will_answer("Save", kart)
    for button in ("Yes", answer):
        user.will_answer(button)
    export(user)
    assert (load(kart).value(MASS) == 333) == (answer == "Write")
    assert ("*" in window.windowTitle()) == (answer == "Cancel")
