"""What a preset says of where its Unity file is, and of the files that it was read from."""

import shutil
import tomllib
from dataclasses import replace

import pytest

from physics.car.paths import edited
from workbench import load
from workbench.cars.notes import Note, NoteKind
from workbench.preset_file import write_preset
from workbench.storage.applying import plan_apply
from workbench.storage.library import add_preset
from workbench.unity import reader


def link_in(preset):
    return tomllib.loads(preset.read_text())["source"]["file"]


def test_a_copied_checkout_is_linked_to_its_own_prefab(kart, tmp_path):
    first = tmp_path / "first"
    (first / "Tunes").mkdir(parents=True)
    (first / "Game" / "Assets").mkdir(parents=True)
    write_preset(load(shutil.copy(kart, first / "Game" / "Assets")), first / "Tunes" / "a.toml")
    second = shutil.copytree(first, tmp_path / "second")
    assert link_in(second / "Tunes" / "a.toml") == "../Game/Assets/Kart.prefab"
    assert load(second / "Tunes" / "a.toml").source.file == second / "Game/Assets/Kart.prefab"


def test_only_in_the_users_presets_folder_does_a_link_start_at_home(kart, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    own = add_preset(load(kart), "Mine").path
    assert (link_in(own), load(own).source.file) == ("~/Kart.prefab", kart)
    write_preset(load(own), tmp_path / "shared.toml")
    assert link_in(tmp_path / "shared.toml") == "Kart.prefab"


def test_saving_an_older_preset_takes_its_absolute_paths_out(kart, tmp_path):
    preset = tmp_path / "old.toml"
    preset.write_text(
        f'format = 1 # Mine.\n[source]\nfile = "{kart.as_posix()}"\ncar = "102"\n'
        f'values_digest = "ab"\nreport.ignored = ["Not opened: ({kart.as_posix()}: line 3)."]\n'
    )
    write_preset(load(preset), preset)
    text = preset.read_text()
    assert tmp_path.name not in text and "values_digest" not in text
    assert "# Mine." in text and "(Kart.prefab: line 3)" in text


def test_no_report_names_a_folder(prefab, scene, tmp_path):
    prefab.save().write_text("damaged")
    scene.place(prefab, parent=scene.car())
    scene.car("Broken", rigidbody={"m_Mass": "heavy"})
    notes = " ".join(scene.read().notes)
    assert "Car.prefab" in notes and "Track.unity" in notes
    assert tmp_path.name not in notes


@pytest.mark.parametrize(
    "folder", ["/home/Ann Lee/com.unity.kart/", "C:\\Users\\Ann (2)\\", "\\\\nas\\a\\", "../ann/"]
)
def test_any_systems_folders_are_left_out_of_a_report(folder):
    line = "At 3 m/s, in 'A / B' ({}My Car.prefab: line 2)."
    note = Note(NoteKind.IGNORED, line.format(folder), file=f"{folder}My Car.prefab")
    assert (note.text, note.file) == (line.format(""), "My Car.prefab")


def test_a_better_guess_by_the_importer_is_no_change_to_the_file(prefab, monkeypatch):
    prefab.car()
    write_preset(prefab.read().with_values({"rigidbody.drag": 2}), prefab.path.with_name("a.toml"))
    usual = reader.read_wheeled_body

    def better(*arguments):
        vehicle, parts, report = usual(*arguments)
        return edited(vehicle, {"car_controller.motor_torque": 123}), parts, report

    monkeypatch.setattr(reader, "read_wheeled_body", better)
    plan = plan_apply(load(prefab.path.with_name("a.toml")))
    assert (plan.is_stale, plan.conflicts) == (False, ())
    assert [change.path for change in plan.patch.written] == ["rigidbody.drag"]


def test_a_preset_of_the_first_release_goes_by_its_files_digest_alone(kart, tmp_path):
    car = load(kart)
    preset = tmp_path / "a.toml"
    write_preset(replace(car, source=replace(car.source, other_digests={})), preset)
    preset.write_text(preset.read_text().replace("\ndigest", '\nvalues_digest = "0"\ndigest'))
    assert not plan_apply(load(preset)).is_stale
    kart.write_text(kart.read_text().replace("m_Mass: 900", "m_Mass: 901"))
    assert plan_apply(load(preset)).is_stale


def test_naming_a_car_imports_no_other(scene, monkeypatch):
    for number in range(5):
        scene.car(f"Car {number}", rigidbody={"m_Mass": 100 + number})
    imported, usual = [], reader._imported
    monkeypatch.setattr(reader, "_imported", lambda *a: imported.append(a) or usual(*a))
    car = load(scene.save(), "Car 3")
    assert (car.value("rigidbody.mass"), len(imported)) == (103, 1)
    plan_apply(car)
    assert len(imported) == 2
