"""The single exported script, compiled and run against stubs. It is never run inside Unity."""

import json
import os

import pytest

from physics.car import paths
from workbench import Car, InputError, load
from workbench.export.csharp import script_for
from workbench.export.formats import plan_export

UNITY_6 = "UNITY_6000_0_OR_NEWER,UNITY_2022_2_OR_NEWER,UNITY_EDITOR,ENABLE_INPUT_SYSTEM"


def test_sets_the_body_the_wheels_and_the_substeps_and_divides_out_the_scale(unity):
    changes = {"wheels.all.center.y": 0.1, "rigidbody.constraints.freeze_rotation.z": True}
    unity.build(load("sedan").with_values(changes), scale=2.0)
    unity.tell("script", "MyCar", unity.script)
    unity.tell("Step")
    unity.tell("Settings")
    (settings,), console = unity.run(last=True)
    body, rear_wheel = [1400, 0.015, 0.05, 0.5, 560, 64], [0.165, 0.12, 0.05, 32, 31_000, 1.06]
    assert settings[:-2] == pytest.approx([*body, *rear_wheel, 5, 12, 2])
    assert not console


def test_editor_reloads_a_changed_tune_and_keeps_the_last_good_one(unity, tmp_path):
    unity.build(load("sedan"), UNITY_6)
    unity.tell("script", "MyCar", unity.script)
    unity.tell("send", "Update")
    tunes = [{"rigidbody.mass": 900, "wing": {}}, {"rigidbody.mass": 800, "model": "arcade"}]
    for number, changes in enumerate(tunes):
        plan_export(load("sedan").with_values(changes), tmp_path / f"{number}.json").write()
    (tmp_path / "2.json").write_text('{"format": 1, "rig')
    for number in range(3):
        os.utime(tmp_path / f"{number}.json", (number + 1, number + 1))
        unity.tell("copy", tmp_path / f"{number}.json", unity.script.with_suffix(".json"))
        unity.tell("send", "Update")
        unity.tell("Settings")
    printed, console = unity.run()
    assert list(printed[:, 0]) == [900, 900, 900]
    assert "another model" in console
    assert "not a tune" in console


def test_flip_reset_lifts_the_car_after_its_time(unity):
    car = load("sedan").with_values({"flip_reset.reset_time": 0.09})
    unity.build(car)
    unity.tell("script", "MyCar", unity.script)
    unity.tell("State", 0, 1.4, 0, 0, 0, 1, 0, *[0] * (6 + 4 * 6))
    for _ in range(7):
        unity.tell("Step")
    assert unity.run()[0][:, 10] == pytest.approx([1.4] * 4 + [1.9] * 3)


@pytest.mark.parametrize(
    ("stem", "name"),
    [
        ("tune", "TuneHandling"),
        ("class", "ClassHandling"),
        ("4x4 é car", "X4carHandling"),
        ("Car", "Car"),
        ("Arcade", "Arcade"),
    ],
)
def test_any_names_stay_text_and_the_script_still_loads(unity, stem, name):
    odd = '"; } */ // \\ \n\r\u2028 </x> CLASS_NAME \u2162'
    car = Car(odd, paths.edited(load("sedan").vehicle, {"wheels.all.name": odd}))
    unity.build(car, stem=stem)
    unity.tell("script", name, unity.script)
    unity.tell("Settings")
    assert unity.run()[0][0, 0] == 1400
    tune = json.loads(unity.script.with_suffix(".json").read_text())
    assert tune["name"] == tune["wheels"][0]["name"] == odd


@pytest.mark.parametrize(
    ("car", "complaint"),
    [
        (load("sedan").with_values({"wheels": []}), "needs WheelColliders"),
        (load("sedan").with_values({"wheels.0.forward_friction.curve": "legacy"}), "Legacy"),
    ],
)
def test_what_unity_cannot_run_is_refused_plainly(car, complaint):
    with pytest.raises(InputError, match=complaint):
        script_for(car, "MyCar")


def test_edited_wheel_positions_are_applied_and_damping_is_never_zero(unity):
    unity.build(load("sedan"))
    edits = {"wheels.rear.transform.position.z": -1.9, "wheels.all.wheel_damping_rate": 0}
    plan_export(load("sedan").with_values(edits), unity.script).write(force=True)
    unity.tell("script", "MyCar", unity.script)
    unity.tell("Step")
    unity.tell("Settings")
    damping, z = unity.run(last=True)[0][0, -2:]
    assert damping > 0
    assert z == pytest.approx(-1.9)


def test_compiles_and_says_so_where_the_input_package_is_missing(unity):
    unity.build(load("sedan"), UNITY_6 + ",WITHOUT_INPUT_PACKAGE")
    unity.tell("script", "MyCar", unity.script)
    unity.tell("Step")
    unity.tell("Step")
    assert unity.run()[1].count("Install the Input System package") == 1
