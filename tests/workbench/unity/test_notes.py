"""An import's notes are records, and a preset keeps them whole."""

import pytest

from workbench import InputError, load
from workbench.cars.notes import NoteKind
from workbench.preset_file import write_preset
from workbench.unity.document import UnityFile

SOURCE = 'format = 1\n[source]\nfile = "Kart.prefab"\ncar = "102"\n[source.report]\n'


def test_a_note_names_its_field_and_the_object_that_caused_it(kart):
    (note,) = [note for note in load(kart).report.notes if note.kind is NoteKind.IGNORED]
    assert (note.path, note.file) == ("car_controller.handbrake_torque", "Kart.prefab")
    header, kind = kart.read_text().splitlines()[note.line - 1 : note.line + 1]
    assert header.startswith("--- !u!114 ") and kind == "MonoBehaviour:"


def test_lines_are_counted_rightly_all_through_a_large_file(kart):
    kart.write_text(kart.read_text() + "# A comment.\n" * 70_000)
    file = UnityFile(kart)
    for offset in (0, 2**18 - 1, 2**18, 2**19 + 7, len(file.text)):
        assert file.line_at(offset) == file.text.count("\n", 0, offset) + 1


def test_an_older_presets_sentences_get_their_kinds_and_keep_them(tmp_path):
    path = tmp_path / "old.toml"
    path.write_text(
        f'{SOURCE}read = ["A."]\nguessed = ["B."]\nguessed_fields = ["car_controller"]\n'
        'ignored = ["C.", "Unknown scripts are not run (the car has 2)."]\n'
        "[rigidbody]\nmass = 5.0 # Light.\n"
    )
    car = load(path)
    kinds = [note.kind for note in car.report.notes]
    assert kinds == ["read", "guessed", "ignored", "unknown_scripts"]
    assert car.notes[:3] == ("B.", "C.", "Unknown scripts are not run (the car has 2).")
    assert car.notes[3:] == ("Kart.prefab was not found, so our own body stands in.",)
    write_preset(car, path)
    assert load(path).report == car.report
    assert "\nmass = 5.0 # Light.\n" in path.read_text()


@pytest.mark.parametrize(
    "notes",
    ['"a"', '["a"]', '[{text = "a"}]', '[{kind = "odd"}]', '[{kind = "read", line = "3"}]'],
)
def test_damaged_notes_are_refused_with_the_remedy(tmp_path, notes):
    (tmp_path / "a.toml").write_text(f"{SOURCE}notes = {notes}\n")
    with pytest.raises(InputError, match=r"source\.report is damaged; delete"):
        load(tmp_path / "a.toml")
