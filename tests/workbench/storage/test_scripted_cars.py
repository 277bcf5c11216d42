"""Scripted cars in presets and recovery files, when a script is saved, and when opened again."""

import json
import shutil

import pytest

from tests.places import STORED
from tests.prefabs import Prefab
from tests.ui.scripted_project import write_project
from tests.workbench.unity.scripted import MEMBERS, scripted_car
from ui.cli import main
from workbench import load, unity
from workbench.export.formats import plan_export
from workbench.preset_file import write_preset
from workbench.session.recovery import Unsaved, read_recovery, write_recovery
from workbench.storage.applying import plan_apply
from workbench.storage.linked_scripts import can_turn_scripts_on, with_scripts_on
from workbench.storage.remembered import forget, remember
from workbench.unity.scripts.reloading import (
    BrokenScriptError,
    script_files_of,
    with_scripts_reloaded,
)

FORCE, PIN = "scripts.Engine.motorForce", "scripts.pin.Engine.canDrive"
TORQUE = "car_controller.motor_torque"
EDITS = {FORCE: 5, "scripts.Engine.drive": 8, "scripts.Engine.axles.0.bias": 1, PIN: True}
# One field is gone, one is new, one is another type, and an enum and a row have grown.
LATER = (
    MEMBERS.replace("public bool hasABS;", "public float fresh = 3;")
    .replace("int m_maxRPM", "float m_maxRPM")
    .replace("AllWheel }", "AllWheel, Six = 8 }")
    .replace("bool motor;", "bool motor; public int teeth = 4;")
)


@pytest.fixture
def prefab(tmp_path):
    made = Prefab(tmp_path / "Assets" / "Car.prefab")
    scripted_car(made)
    made.save()
    return made


@pytest.fixture
def tuned(prefab):
    return load(prefab.path).with_values(EDITS)


def assert_has_the_later_fields_and_the_edits(car):
    values = car.value("scripts.Engine")
    assert "hasABS" not in values and (values["fresh"], values["m_maxRPM"]) == (3, 7000)
    assert (values["motorForce"], values["drive"], car.value(PIN)) == (5, "Six", True)
    assert values["axles"][0] == {"motor": False, "teeth": 4, "bias": 1}
    written = {change.path for change in plan_apply(car).patch.written}
    assert written == EDITS.keys() - {PIN}


def test_a_preset_and_a_recovery_file_give_the_same_car_back(tuned, tmp_path):
    write_preset(tuned, preset := tmp_path / "tune.toml")
    assert load(preset) == tuned
    preset.write_text(f"# Mine.\n{preset.read_text()}")
    write_preset(again := load(preset).with_values({FORCE: 6, PIN: None}), preset)
    assert load(preset) == again and preset.read_text().startswith("# Mine.\nformat")
    write_recovery(file := tmp_path / "recovery.json", [Unsaved("A", None, tuned, again)])
    assert read_recovery(file) == [Unsaved("A", None, tuned, again)]


def test_a_preset_is_applied_again_without_a_reload(prefab, tuned, tmp_path):
    write_preset(tuned, preset := tmp_path / "tune.toml")
    for force in (5, 1500):  # The second is the imported value, and an edit only by the receipt.
        assert main(["export", str(preset), "--set", f"{FORCE}={force}", "--in-place"]) == 0
        assert load(prefab.path).value(FORCE) == force
    assert "canDrive" not in prefab.path.read_text()


def test_a_package_takes_what_the_scripts_set_and_says_that_it_leaves_them_out(prefab, tmp_path):
    prefab.source("Engine", "void Start() { GetComponent<Rigidbody>().mass = 777; }")
    export = plan_export(load(prefab.path), tmp_path / "Car.unitypackage")
    assert "m_Mass: 777\n" in export.diff() and "own scripts are left out" in export.notes[0]


def test_the_controller_that_stands_in_for_scripts_in_an_export_has_their_figures(tmp_path):
    car = load(write_project(tmp_path))  # 600 N·m at each rear wheel.
    export = plan_export(car, tmp_path / "Kart.cs")
    controller = json.loads(export.files[tmp_path / "Kart.json"])["car_controller"]
    assert controller["drive_type"] == "rear_wheel_drive" and "measured" in export.notes[0]
    assert controller["motor_torque"] == pytest.approx(1200, rel=0.05)
    # Its lock falls from 25° to 10° at 30 m/s, and steering is checked at 5 m/s.
    assert controller["maximum_steer_angle"] == pytest.approx(22.5, rel=0.05)


def test_a_preset_follows_its_scripts_fields(prefab, tuned, tmp_path):
    write_preset(tuned, preset := tmp_path / "tune.toml")
    prefab.source("Engine", LATER)
    assert_has_the_later_fields_and_the_edits(load(preset))


def test_a_stored_preset_without_its_project_keeps_its_values_and_says_who_drives():
    car = load(STORED / "scripted.toml")
    assert car.vehicle.code is None and {path: car.value(path) for path in EDITS} == EDITS
    assert "were not found, so the built-in controller drives" in car.notes[-1]


def test_a_preset_from_before_scripts_ran_gets_them_only_when_asked(prefab, tmp_path):
    (source := prefab.path.with_name("Engine.cs")).rename(hidden := tmp_path / "Engine.txt")
    write_preset(
        load(prefab.path).with_values({"rigidbody.drag": 1}), preset := tmp_path / "a.toml"
    )
    hidden.rename(source)
    car = load(preset)
    applied = plan_apply(car).write().car
    again = car.edits_on(unity.import_again(car.source).vehicle)
    assert car.vehicle == applied.vehicle == again and not (again.code or again.scripts)
    assert can_turn_scripts_on(car) and not can_turn_scripts_on(scripted := with_scripts_on(car))
    assert scripted.vehicle == load(prefab.path).vehicle


def test_a_saved_script_is_read_again_without_the_scene(prefab, tuned):
    assert script_files_of(tuned) == [prefab.path.with_name("Engine.cs")]
    assert with_scripts_reloaded(tuned) is tuned
    prefab.source("Engine", LATER)
    scene = prefab.path.read_bytes()
    prefab.path.unlink()
    reloaded = with_scripts_reloaded(tuned)
    prefab.path.write_bytes(scene)
    assert reloaded.vehicle.code == load(prefab.path).vehicle.code != tuned.vehicle.code
    assert_has_the_later_fields_and_the_edits(reloaded)


def test_a_script_that_no_longer_parses_is_named_with_its_line(prefab, tuned):
    prefab.source("Engine", "\nint a = ;")
    with pytest.raises(BrokenScriptError, match=r"Engine\.cs:4"):
        with_scripts_reloaded(tuned)


def test_what_was_entered_comes_back_until_it_is_forgotten(prefab, tuned, capsys):
    fresh, entered = load(prefab.path), tuned.with_values({TORQUE: 321, "rigidbody.mass": 5})
    remember(entered)
    back = load(prefab.path)
    assert back.vehicle == fresh.with_values({PIN: True, TORQUE: 321}).vehicle
    assert any("Remembered" in note and f"{TORQUE} = 321" in note for note in back.notes)
    assert main(["export", str(prefab.path), "--dry-run", "--set", f"{PIN}=false"]) == 0
    printed = capsys.readouterr()
    assert not printed.out and "Remembered" in printed.err and load(prefab.path) == back
    assert forget(back) == fresh == load(prefab.path)
    remember(entered)
    assert main(["inspect", str(prefab.path), "--forget"]) == 0 and load(prefab.path) == fresh


def test_a_stored_memory_is_read_and_a_damaged_or_newer_one_is_a_note(prefab, tuned, user_folder):
    remember(tuned)
    (file,) = user_folder.glob("remembered/*.json")
    shutil.copy(STORED / "remembered-1.json", file)
    car = load(prefab.path)
    assert (car.value(PIN), car.value(TORQUE), car.value("scripts.enabled")) == (True, 321, None)
    for text in ("{", json.dumps({"format": 2})):
        file.write_text(text)
        assert any("cannot be read" in note for note in load(prefab.path).notes)
    remember(tuned)
    assert file.read_text() == text
