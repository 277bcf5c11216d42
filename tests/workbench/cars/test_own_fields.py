"""A group that carries its own fields works wherever a declared one does."""

import pickle
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.core.groups import OwnGroup, own_field
from tests.places import ROOT
from tests.rigs import bare_body_with_own_fields
from workbench import Car, InputError, load
from workbench.cars.components import addable, copied, pasted, reset
from workbench.cars.differences import grouped_differences, taken_from
from workbench.cars.labels import label_of
from workbench.cars.merging import merged
from workbench.driving.drive import Drive
from workbench.preset_file import write_preset
from workbench.preset_file.values import tree_of
from workbench.session.document import Document
from workbench.storage.run_file import read_run, write_run
from workbench.tracks.proving_ground import PROVING_GROUND
from workbench.tuning.ranges import movable, range_of

BODY = bare_body_with_own_fields()
FORCE, NOZZLES = "scripts.Thruster.maxForce", "scripts.Thruster.nozzles"


def with_script(*fields, vehicle=BODY):
    scripts = OwnGroup.of(own_field("Thruster", OwnGroup.of(*fields)))
    return paths.edited(vehicle, {"scripts": scripts})


def test_an_edit_reaches_one_value_and_can_be_undone():
    document = Document(Car("Sled", BODY))
    document.edit({FORCE: "7000", f"{NOZZLES}.1.isOn": "off"}, "Edit")
    assert paths.differences(BODY, document.vehicle) == {
        FORCE: (5000.0, 7000.0),
        f"{NOZZLES}.1.isOn": (True, False),
    }
    assert document.car.value(FORCE) == 7000
    document.undo()
    assert document.vehicle == BODY


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        (FORCE, -1, "maxForce is -1 N; use 0 to"),
        ("scripts.Thruster.maxforce", 1, f"nearest are {FORCE}"),
        (f"{NOZZLES}.5.isOn", True, "the car has 2 nozzles"),
        ("scripts", 3, "such as scripts.Thruster"),
    ],
)
def test_a_bad_edit_names_the_field_and_the_cause(path, value, complaint):
    with pytest.raises(InputError, match=complaint):
        paths.edited(BODY, {path: value})


def test_a_car_without_scripts_shows_no_trace_of_them():
    car = Vehicle()
    assert "script" not in " ".join([*tree_of(car), *paths.leaves(car), *paths.patterns()])
    assert "scripts" not in [field.name for field in addable(car)]
    with pytest.raises(InputError, match="unknown field"):
        paths.field_at(car, FORCE)


def test_a_preset_holds_the_declarations_and_keeps_its_comments(tmp_path):
    point = OwnGroup.of(*(own_field(axis, OwnGroup.of(own_field("on", True))) for axis in "xyz"))
    vehicle = with_script(
        *BODY.scripts.fields[0].default.fields,
        own_field("gears", [3.0, 2.0], new_row=1.0, limits=(1, 8)),
        own_field("count", 3),
        own_field("title", "Über"),
        own_field("point", point),
        own_field("unused", OwnGroup()),
        vehicle=load("sedan").vehicle,
    )
    file, car = tmp_path / "own.toml", Car("Own", vehicle).with_values({f"{NOZZLES}.2.isOn": False})
    write_preset(car, file)
    assert load(file).vehicle == car.vehicle

    file.write_text(
        file.read_text("utf-8").replace("maxForce = 5000.0", "maxForce = 1.0 # Mine"), "utf-8"
    )
    write_preset(load(file).with_values({FORCE: 2}), file)
    assert "\nmaxForce = 2.0 # Mine" in file.read_text("utf-8")
    for other in (BODY, Vehicle()):
        write_preset(replace(load(file), vehicle=other), file)
        assert load(file).vehicle == other


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ("3", "must be a list of tables"),
        ('{name = "a.b", kind = "number"}', "spell it as in C#"),
        ('{name = "a", kind = "colour"}', "a.kind is 'colour'"),
        ('{name = "a", kind = ["number"]}', "a.kind is"),
        ('{name = "a", kind = "text"}, {name = "a", kind = "text"}', "declared twice"),
        ('{name = "a", kind = "number", limits = [nan, 1]}', "a low and a high number"),
        ('{name = "a", kind = "number", limits = [1, 2]}', "a.default is 0; use 1 to 2"),
        ('{name = "a", kind = "number", tip = 1}', "use text in quotes"),
        ('{name = "a", kind = "number", units = "m"}', "did you mean script_fields.a.unit"),
        ('{name = "a", kind = "list"}', "a.row must be a table"),
        ('{name = "a", kind = "group"}', "script_fields.a must be a list"),
    ],
)
def test_a_damaged_declaration_is_refused_by_name(tmp_path, entry, complaint):
    (file := tmp_path / "bad.toml").write_text(f"format = 1\nscript_fields = [{entry}]")
    with pytest.raises(InputError, match=re.escape(complaint)):
        load(file)


def test_a_saved_run_holds_the_fields_and_their_edits(tmp_path):
    drive, stronger = Drive(BODY, PROVING_GROUND), paths.edited(BODY, {FORCE: 9000})
    drive.step()
    drive.change(stronger)
    drive.step()
    write_run(drive, "Sled", tmp_path / "sled.hwrun")
    car, again = read_run(tmp_path / "sled.hwrun")
    assert car.vehicle == stronger
    again.seek(0.0)
    assert [section.clips[0].cue.vehicle for section in again.tape.sections()] == [BODY]


@pytest.mark.parametrize(
    ("other", "path"),
    [
        (paths.edited(BODY, {FORCE: 1}), FORCE),
        (paths.edited(BODY, {f"{NOZZLES}.2.isOn": True}), NOZZLES),
        (paths.edited(BODY, {"scripts": None}), "scripts"),
        (with_script(own_field("maxForce", 1.0), own_field("fuel", 2.0)), "scripts"),
    ],
)
def test_a_difference_is_one_line_that_can_be_copied_either_way(other, path):
    found = grouped_differences(BODY, other)
    assert [each.path for each in found] == [path]
    assert paths.edited(BODY, taken_from(other, found)) == other
    assert paths.edited(other, taken_from(BODY, found)) == BODY


def test_a_merge_keeps_both_sides_edits():
    ours, theirs = {FORCE: 1, f"{NOZZLES}.0.offset.x": 2}, {f"{NOZZLES}.0.offset.y": 3}
    result = merged(BODY, paths.edited(BODY, ours), paths.edited(BODY, theirs))
    assert result == paths.edited(BODY, ours | theirs)


def test_a_merge_onto_a_rewritten_script_keeps_the_edits_that_still_fit():
    edits = paths.edited(BODY, {FORCE: 1, f"{NOZZLES}.0.isOn": False})
    fresh = with_script(own_field("fuel", 2.0), own_field("nozzles", 4), own_field("maxForce", 9.0))
    assert merged(BODY, edits, fresh) == paths.edited(fresh, {FORCE: 1})


def test_the_component_can_be_copied_pasted_and_reset():
    field, tuned = paths.field_at(BODY, "scripts"), paths.edited(BODY, {FORCE: 1})
    assert paths.edited(BODY, pasted(field, BODY, [], copied(field, tuned, []))) == tuned
    assert paths.edited(tuned, reset(field, tuned, [])) == BODY


def test_the_tuner_is_offered_the_numbers():
    offered = {span.path: span for span in movable(BODY)}
    assert (offered[FORCE].present, offered[FORCE].low, offered[FORCE].high) == (5000, 0, 20000)
    assert f"{NOZZLES}.1.offset.z" in offered and f"{NOZZLES}.1.isOn" not in offered
    assert range_of(BODY, f"{NOZZLES}.all.offset.z").changes(-2.0) == {
        f"{NOZZLES}.all.offset.z": -2
    }
    assert label_of(f"{NOZZLES}.1.offset.z") == "Scripts › Thruster › Nozzles 1 › Offset Z"
    assert label_of(FORCE) == "Scripts › Thruster › Max Force"


def test_a_car_is_the_same_cache_key_in_a_worker_process():
    check = (
        "import pickle, sys; from tests.rigs import bare_body_with_own_fields as make; "
        "assert pickle.loads(sys.stdin.buffer.read()) in {make()}"
    )
    hash(BODY)
    subprocess.run([sys.executable, "-c", check], input=pickle.dumps(BODY), check=True, cwd=ROOT)
