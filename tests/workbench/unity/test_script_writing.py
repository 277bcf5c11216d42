"""Writing a script's fields into its prefab, and warning of what a script overwrites."""

import json
import random
import re

import pytest

from physics.car import paths
from tests.prefabs import CONTROLLER
from tests.workbench.unity.patching import patch_for
from tests.workbench.unity.scripted import scripted_car
from ui.cli import main
from workbench import load
from workbench.export.formats import plan_export
from workbench.export.onto import tune_onto
from workbench.storage.applying import plan_apply
from workbench.unity.overrides import overridden

KEYS = [{"time": 0, "value": 4, "in_tangent": "-Infinity"}, {"time": 9, "value": 1}]
EDITS = {
    "motorForce": 0.1,
    "m_maxRPM": 2**31 - 1,
    "hasABS": False,
    "drive": 9,
    "offset.y": 2,
    "span": "5,6",
    "axles.1.bias": 0.125,
    "first.top": 3,
    "speeds.1": -7,
    "lift": 1,
    "precise": 1 / 3,
    "Grip": 2,
    "added": 1,
    "addedRows.0": 4,
    "addedCurve.keys.0.value": 7,
    "power.post_wrap": "ping_pong",
}
LISTS = {
    "ratios": ([], [5], [3, 1], [2, 1], [4, 3, 2, 1], [3, 2, 1, 0.5, 0.25]),
    "speeds": ([], [1, 2, 3]),
    "power.keys": ([], KEYS, KEYS * 2),
}


def engine(car, values):
    return car.with_values({f"scripts.Engine.{name}": value for name, value in values.items()})


def changed_lines(patch):
    return [line for line in patch.diff.splitlines()[2:] if line[0] in "+-"]


def with_diff(patch):
    """The old file with each hunk applied where its header says."""
    lines = patch.before.decode().splitlines(keepends=True)
    for start, body in re.findall(r"@@ \S+ \+(\d+),\d+ @@\n((?:[ +-].*\n)+)", patch.diff):
        rows, at = body.splitlines(keepends=True), int(start) - 1
        old, new = ([row[1:] for row in rows if row[0] != mark] for mark in "+-")
        assert lines[at : at + len(old)] == old
        lines[at : at + len(old)] = new
    return "".join(lines).encode()


@pytest.fixture
def car(prefab):
    scripted_car(prefab)
    return prefab.read()


@pytest.mark.parametrize(
    ("values", "lines"),
    [
        ({"motorForce": 1800.5}, ["-  motorForce: 1500", "+  motorForce: 1800.5"]),
        ({"drive": "AllWheel"}, ["-  drive: 2", "+  drive: 3"]),
        ({"axles.0.motor": True}, ["-    motor: 0", "+    motor: 1"]),
        ({"lift": 7}, ["-  oldLift: 6", "+  oldLift: 7"]),
        ({"speeds.0": 256}, ["-  speeds: 0a000000ecffffff", "+  speeds: 00010000ecffffff"]),
        ({"added": 2}, ["+  added: 2"]),
        ({"axles.1.bias": 1}, ["+    bias: 1"]),
        ({"ratios": [3, 1]}, ["-  - 2"]),
        ({"ratios": [4, 3, 2, 1]}, ["+  - 4"]),
        ({"canDrive": True}, []),
    ],
)
def test_an_edit_touches_only_its_own_line(car, values, lines):
    patch = patch_for(engine(car, values))
    assert (changed_lines(patch), patch.left_out) == (lines, ())


def test_a_new_key_leaves_the_other_keys_lines_alone(car):
    keys = car.value("scripts.Engine.power.keys")
    patch = patch_for(engine(car, {"power.keys": [keys[0], {"time": 0.5, "value": 8}, *keys[1:]]}))
    assert [line[0] for line in changed_lines(patch)] == ["+"] * 9
    assert changed_lines(patch)[:2] == ["+    - serializedVersion: 3", "+      time: 0.5"]


@pytest.mark.parametrize("seed", range(12))
def test_any_edits_read_back_and_the_diff_is_the_change(prefab, seed):
    chance = random.Random(seed)
    scripted_car(prefab, ratios="[]" if seed % 4 == 0 else [3, 2, 1])
    file = prefab.save()
    if seed % 3 == 1:
        scene = prefab.beside("Level.unity")
        scene.place(prefab)
        file = scene.save()
    elif seed % 3 == 2:
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    for is_again in (False, True):
        values = dict(chance.sample(sorted(EDITS.items()), 8))
        values = {
            name: value for name, value in values.items() if name != "speeds.1" or not is_again
        }
        tuned = engine(load(file), values | {n: chance.choice(rows) for n, rows in LISTS.items()})
        plan = plan_apply(tuned)
        assert with_diff(plan.patch) == plan.patch.after and not plan.patch.left_out
        assert not paths.differences(plan.write().car.vehicle, tuned.vehicle)
        assert load(file).value("scripts") == tuned.value("scripts")


def test_only_takes_a_scripts_path(car):
    tuned = engine(car, {"motorForce": 1, "offset": "1,1,1"}).with_values({"rigidbody.mass": 5})
    patch = plan_apply(tuned, only=("scripts.Engine.offset.z",)).patch
    assert changed_lines(patch)[1:] == ["+  offset: {x: 0, y: -0.5, z: 1}"]


def test_a_scriptable_objects_value_is_named_with_its_asset(prefab):
    stats = prefab.source("Stats", "public float top;", "ScriptableObject")
    text = f"%YAML 1.1\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Script: {stats}\n  top: 33\n"
    asset = f"{{fileID: 11400000, guid: {prefab.asset('Fast.asset', text)}, type: 2}}"
    prefab.script(prefab.source("Kart", "public Stats stats;"), prefab.car(), stats=asset)
    patch = patch_for(prefab.read().with_values({"scripts.Stats.top": 40}))
    (note,) = patch.notes
    assert not patch.diff and "scripts.Stats.top = 40" in note and "Assets/Fast.asset" in note


def test_one_stored_value_with_two_paths_is_written_once(prefab):
    fields = "public float m_FullTorqueOverAllWheels, m_MaximumSteerAngle;"
    source = prefab.source("CarController", f"{fields} public Vector3 m_CentreOfMassOffset;")
    prefab.script(source, prefab.car(), **CONTROLLER)
    patch = patch_for(prefab.read().with_values({"rigidbody.center_of_mass.y": -1}))
    assert changed_lines(patch)[1:] == ["+  m_CentreOfMassOffset: {x: 0, y: -1, z: -0.1}"]


def test_an_instance_that_overrides_a_scripts_field_is_found(prefab):
    script, scene = scripted_car(prefab), prefab.beside("Level.unity")
    scene.place(prefab, [(script, "motorForce", 77)])
    scene.save()
    (found,) = overridden(engine(prefab.read(), {"motorForce": 1}), ["scripts"])
    assert (found.path, found.value) == ("scripts.Engine.motorForce", 77)


def test_a_tune_goes_onto_a_car_without_wheels_that_has_the_same_script(prefab):
    push = 'void Update() { body.AddForce(Input.GetAxis("Vertical") * push * Vector3.forward); }'
    source, other = prefab.source("Hover", f"public float push; {push}"), prefab.beside("B.prefab")
    for each, force in ((prefab, 5), (other, 1)):
        each.script(source, each.body(), push=force)
    patch = patch_for(tune_onto(prefab.read(), other.read()).car)
    assert changed_lines(patch) == ["-  push: 1", "+  push: 5"]


def test_json_has_the_fields_and_no_override(car, tmp_path):
    file = tmp_path / "tune.json"
    tree = json.loads(plan_export(engine(car, {"canDrive": True}), file).files[file])
    assert tree["scripts"] == paths.plain(car.vehicle.scripts)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (
            "void Start() { BODY.mass = weight; }",
            "Kart.cs:4 sets rigidbody.mass, so|scripts.Kart.weight",
        ),
        ("void Update() { if (Input.GetKey(KeyCode.Space)) BODY.mass = 5; }", "Kart.cs:4|at times"),
        ("void Start() { BODY.mass = ; }", "Kart.cs:4 seems to set rigidbody.mass"),
    ],
)
def test_a_value_that_a_script_overwrites_is_warned_of(prefab, capsys, code, words):
    members = "public float weight;\n" + code.replace("BODY", "GetComponent<Rigidbody>()")
    prefab.script(prefab.source("Kart", members), prefab.car(), weight=700)
    given = [str(prefab.save()), "--set", "rigidbody.mass=1000", "--set", "rigidbody.drag=1"]
    assert main(["export", *given, "--dry-run", "--json"]) == 0
    (warning,) = json.loads(capsys.readouterr().out)["warnings"]
    assert warning["path"] == "rigidbody.mass"
    assert all(each in warning["message"] for each in words.split("|"))
    assert main(["inspect", *given]) == 0
    assert capsys.readouterr().err == f"warning: {warning['message']}\n"
