"""Files that the first release wrote. Users have such files, so these are never made again."""

import json
import tomllib

import pytest

from physics.car import paths
from physics.world.materials import Combine, PhysicsMaterial
from tests.places import STORED
from tests.readers.opening import SEDAN, with_its_receipt
from workbench import load
from workbench.cars.intent import Intent
from workbench.common.tables import read_table
from workbench.export.csharp import tune_json
from workbench.storage.input_file import run_inputs
from workbench.storage.recording import read_trace
from workbench.storage.replay import replay
from workbench.storage.run_file import read_run
from workbench.storage.surfaces_file import read_surfaces
from workbench.storage.track_marks import file_for, read_marks
from workbench.tracks.proving_ground import PROVING_GROUND
from workbench.tyres.layout import guess_layout
from workbench.tyres.measured import from_table
from workbench.unity.materials import read_material

HEADER = {"format", "name", "description", "intent", "muted", "source"}
COMPONENTS = {
    *("drivetrain", "input_ramps", "traction_control", "anti_lock_brakes", "traction_helper"),
    *("anti_roll_bar", "aerodynamics", "wing", "aerodynamic_resistance", "surface_grip"),
    "flip_reset",
}


def entries(tree, above=""):
    if not isinstance(tree, dict | list):
        return {above[:-1]: tree}
    members = tree.items() if isinstance(tree, dict) else enumerate(tree)
    return {p: v for key, each in members for p, v in entries(each, f"{above}{key}.").items()}


def assert_holds(vehicle, tree):
    """Every value in the file, as a plain parser reads it, is in the car."""
    stored = entries({key: value for key, value in tree.items() if key not in HEADER})
    assert len(stored) > 80
    for path, value in stored.items():
        assert {paths.plain(each) for each in paths.values_at(vehicle, path)} == {value}, path


@pytest.mark.parametrize("model", ["wheel_collider", "arcade", "pacejka"])
def test_preset_with_every_component(model):
    path = STORED / f"{model}.toml"
    car, tree = load(path), tomllib.loads(path.read_text(encoding="utf-8"))
    assert (car.name, car.description, car.model) == (f"Stored {model}", "Every component.", model)
    assert (car.value("rigidbody.mass"), car.value("wheels.all.radius")) == (1234, 0.36)
    assert set(tree) > COMPONENTS
    assert_holds(car.vehicle, tree)


def test_imported_preset_with_its_source_and_the_doctors_settings():
    car = load(STORED / "imported.toml")
    tree = tomllib.loads(car.preset_text)
    assert_holds(car.vehicle, tree)
    assert_holds(car.source.baseline, json.loads(tree["source"]["baseline"]))
    assert (car.value("rigidbody.mass"), car.source.baseline.rigidbody.mass) == (321, 900)
    assert (car.intent, car.muted) == (Intent.DRIFT, ("wheelspin", "rollover"))
    assert (car.source.file, car.source.car) == (STORED / "Kart.prefab", "102")
    assert car.source.digest == tree["source"]["digest"]
    assert "The Rigidbody: 900 kg." in car.report.read
    assert len(car.notes) == 2 and "simulation.gravity" in car.guesses


def test_receipt_tells_the_preset_what_was_applied(assets):
    assert load(assets / "imported.toml").source.baseline.rigidbody.mass == 900
    baseline = with_its_receipt(assets / "receipt.json")
    assert baseline.rigidbody.mass == 321
    now = json.loads((assets / "receipt.json").read_text())["now"]
    assert_holds(baseline, json.loads(now["baseline"]))


def test_tune_keeps_every_key_that_scripts_in_users_games_read():
    stored = entries(json.loads((STORED / "tune.json").read_text()))
    now = entries(json.loads(tune_json(load(STORED / "wheel_collider.toml"))))
    assert (stored["format"], stored["rigidbody.mass"]) == (1, 1234)
    assert {path: now.get(path) for path in stored} == pytest.approx(stored)


def test_run_with_an_edit_and_a_reset():
    car, drive = read_run(STORED / "drive.hwrun")
    assert (car.name, car.value("rigidbody.mass")) == ("Stored drive", 1600)
    assert_holds(car.vehicle, json.loads((STORED / "drive.hwrun").read_text())["cars"][0])
    cues = [(clip.cue, len(clip.controls)) for clip in drive.tape.clips(0, drive.tape.end)]
    assert [
        (cue.vehicle.rigidbody.mass, cue.place and cue.place.name, cue.are_keys, steps)
        for cue, steps in cues
    ] == [
        (1400, "Straight", True, 11),
        (1600, None, False, 5),
        (1600, "Circuit", False, 1),
        (1600, None, True, 5),
    ]
    run = drive.run()
    assert run["steer"][11:17].tolist() == [1, 1, 1, 1, 1, 0]
    assert run["pz"][-1] == pytest.approx(-2612, abs=1)


@pytest.mark.parametrize(
    ("layout", "mode"), [("old", Combine.MINIMUM), ("unity6", Combine.MULTIPLY)]
)
def test_material(layout, mode):
    """Both files store 1, which the two layouts read differently."""
    stored = read_material(STORED / f"{layout}.physicMaterial")
    assert (stored.name, stored.layout) == (layout, layout)
    material = stored.material
    assert (material.bounciness, material.friction_combine) == (0.25, mode)


def test_telemetry_is_driven_again_and_loses_no_channel():
    run, others = run_inputs(SEDAN, STORED / "telemetry.csv")
    assert run["throttle"].tolist() == [1, 1, 1, 0.5, 0.5]
    assert run["steer"].tolist() == [0, 0, 0, 0.25, 0.25]
    assert "fl_load" in others and set(others) < set(run)


def test_surfaces_and_a_run_that_was_driven_on_them():
    surfaces = read_surfaces(STORED / "surfaces-1.json", PROVING_GROUND)
    assert surfaces.materials["Mud"] == PhysicsMaterial(0.2, 0.3, 0.1, Combine.MINIMUM)
    assert (surfaces.materials["Wet"].dynamic_friction, surfaces.road) == (0.3, "Mud")
    _, drive = read_run(STORED / "drive-3.hwrun")
    assert drive.surfaces == surfaces
    assert drive.tape.cue_at(0).surfaces.terrain is PROVING_GROUND.terrain


def test_push_rig_log():
    table = read_table(STORED / "rig.csv")
    assert [column[0] for column in table.values()][:4] == [0.01, 0.031, 300, 2943]
    assert from_table(STORED / "rig.csv", table, guess_layout(table)).from_rig


def test_recording_of_the_unity_recorder():
    trace = read_trace(STORED / "recorded.json", None)
    assert (trace.vehicle.rigidbody.mass, trace.wheel_names) == (1400, ("w0", "w1", "w2", "w3"))
    springs = [wheel.suspension_spring.spring for wheel in trace.vehicle.wheels]
    assert springs == [31000, 31000, 34000, 34000]
    result = replay(STORED / "recorded.json")
    assert (len(result.ours["t"]), len(result.errors)) == (11, 9)


def test_imported_preset_whose_notes_are_records():
    path = STORED / "imported-notes.toml"
    stored = tomllib.loads(path.read_text(encoding="utf-8"))["source"]["report"]
    report = load(path).report
    assert [{k: v for k, v in vars(note).items() if v} for note in report.notes] == stored["notes"]
    assert report.guessed_fields == tuple(stored["guessed_fields"])
    assert (len(report.read), len(report.guessed), len(report.ignored)) == (4, 1, 1)


def test_run_in_a_scene_that_has_gone():
    _, drive = read_run(STORED / "drive-in-scene.hwrun")
    assert drive.track.scene.file == STORED / "Assets" / "Track.unity"
    assert "Flat ground stands in" in drive.caveat
    assert drive.run()["py"] == pytest.approx(30, abs=1)


def test_start_and_lap_line(tmp_path):
    (file := file_for(tmp_path / "Track.unity")).parent.mkdir()
    file.write_bytes((STORED / "track-marks-1.json").read_bytes())
    marks = read_marks(tmp_path / "Track.unity")
    assert (marks.start.spot, marks.lap_line.heading) == ((1, 2, 3), 0.5)
