"""The exported script, compiled and run against stubs. It is never run inside Unity."""

import json
import os

import numpy as np
import pytest

from physics import paths
from physics.body import frame_of
from physics.components.anti_roll_bar import push_body
from physics.control import control
from physics.engine import controls_of
from physics.ground import SURFACES, Terrain, plane
from physics.params import Model, declared
from physics.stepper import add_air
from physics.vectors import vec
from physics.vehicle import Vehicle
from tests.rigs import rolling
from workbench import Car, InputError, load
from workbench.csharp import script_for
from workbench.export import plan_export
from workbench.keyboard import Key, Keyboard

UNITY_6 = "UNITY_6000_0_OR_NEWER,UNITY_EDITOR,ENABLE_INPUT_SYSTEM"
UNITY_2021 = "UNITY_2021_3_OR_NEWER"
COMPONENTS = [
    name
    for name, field in declared(Vehicle).items()
    if field.optional and Model.WHEEL_COLLIDER in (field.spec.models or Model)
]
STANDARD = {
    "speed_sensitive_steering": False,
    "steer_helper": 0.7,
    "traction_control": 1,
    "downforce": 90,
    "top_speed": 18,
    "slip_limit": 0.1,
}
CARS = {
    "sedan": load("sedan"),
    "standard controller": load("sedan").with_values({"car_controller": STANDARD}),
    "winged-gt": load("winged-gt").with_values({"aerodynamics.damage": 0.4}),
    "six-wheeler": load("six-wheeler"),
    "everything": load("rally").with_values({name: {} for name in COMPONENTS}),
    "manual": load("van").with_values({"drivetrain.automatic": False}),
}
DRIVE = [  # Seconds, then the keys that are down.
    (2.0, Key.ACCELERATE),
    (0.2, Key.ACCELERATE, Key.SHIFT_UP),
    (5.0, Key.ACCELERATE),
    (1.0, Key.ACCELERATE, Key.RIGHT),
    (0.6, Key.LEFT, Key.HANDBRAKE),
    (0.8, Key.RIGHT),
    (0.2, Key.SHIFT_DOWN),
    (6.0, Key.BRAKE),
    (2.0, Key.ACCELERATE, Key.LEFT),
]
KEY_BITS = [
    Key.ACCELERATE,
    Key.BRAKE,
    Key.LEFT,
    Key.RIGHT,
    Key.HANDBRAKE,
    Key.SHIFT_UP,
    Key.SHIFT_DOWN,
]


def outside_forces(engine):
    """The controller's velocity, and what the air and the bars add, by the engine's own kernels."""
    state, rig = engine.states.copy()[0], engine.rig
    setup = rig.setup[0]
    control(rig, state, frame_of(setup.body, state.body))
    frame = frame_of(setup.body, state.body)
    add_air(rig, state, frame)
    if setup.has.anti_roll_bar:
        push_body(setup.anti_roll_bar, rig.wheels, state.wheels, state.body, frame)
    return [*vec(state.body.force), *vec(state.body.torque), *vec(state.body.velocity)]


def assert_close(theirs, ours, what):
    """Within 1e-4 of the quantity's largest size: C# works in single precision."""
    error = np.abs(theirs - ours).max() / max(np.abs(ours).max(), 1.0)
    print(f"{what}: {error:.1e}")
    assert error < 1e-4, what


@pytest.mark.parametrize("by_keys", [True, False], ids=["keys", "analogue"])
@pytest.mark.parametrize("name", CARS)
def test_torques_and_forces_equal_the_engines_at_every_step_of_a_drive(unity, name, by_keys):
    car, wet = CARS[name], SURFACES[1]
    unity.build(car, UNITY_6 if by_keys else UNITY_2021)
    unity.tell("script", "MyCar", unity.script)
    unity.tell("Cover", wet.material.dynamic_friction, 0)
    engine, keyboard = (
        rolling(car.vehicle, terrain=Terrain((plane(surface=1),), SURFACES), heading=1.0),
        Keyboard(),
    )
    body, wheels = engine.run(1, controls_of())
    pushes, commands = [], []
    for seconds, *keys in DRIVE:
        keyboard.held = set(keys)
        for _ in range(round(seconds / 0.02)):
            controls = keyboard.controls(body["forward_speed"][0])
            if by_keys:
                unity.tell("Keys", sum(1 << KEY_BITS.index(key) for key in keys))
            else:
                for pedal in ("throttle", "brake", "steer"):
                    controls[pedal] *= 0.75
                unity.tell("Controls", *controls[0].tolist())
            unity.tell_state(body[0], wheels[0], origin=(0, 0, 0))
            unity.tell("Step")
            pushes.append(outside_forces(engine))
            body, wheels = engine.run(1, controls, are_keys=by_keys)
            commands.append(wheels[0])

    printed, console = unity.run()
    theirs, ours = printed[:, 12:].reshape(len(printed), -1, 4)[:, ::-1], np.array(commands)
    assert not console
    for column, channel in enumerate(("motor_torque", "brake_torque", "steer_deg")):
        assert np.abs(ours[channel]).max() > 1
        assert_close(theirs[..., column], ours[channel], channel)
    touching = np.vstack([ours["grounded"][:1], ours["grounded"][:-1]]) * ours["grounded"] > 0
    assert_close(theirs[..., 3][touching], ours["grip"][touching], "grip")
    for start, what in ((0, "force"), (3, "torque"), (6, "velocity")):
        assert_close(printed[:, start : start + 3], np.array(pushes)[:, start : start + 3], what)


@pytest.mark.parametrize("component", COMPONENTS)
def test_each_component_compiles_alone_and_appears_only_where_it_is_used(unity, component):
    unity.build(load("sedan").with_values({component: {}}), UNITY_6)
    assert f"tune.{component}" in unity.script.read_text(encoding="utf-8")
    assert f"tune.{component}" not in script_for(load("sedan"), "MyCar").source


def test_sets_the_body_the_wheels_and_the_substeps_and_divides_out_the_scale(unity):
    changes = {"wheels.all.center.y": 0.1, "rigidbody.constraints.freeze_rotation.z": True}
    unity.build(load("sedan").with_values(changes), scale=2.0)
    unity.tell("script", "MyCar", unity.script)
    unity.tell("Settings")
    (settings,), console = unity.run()
    body, rear_wheel = [1400, 0.015, 0.05, 0.5, 560, 64], [0.165, 0.12, 0.05, 32, 31_000, 1.06]
    assert settings == pytest.approx([*body, *rear_wheel, 5, 12, 2])
    assert not console


def test_editor_reloads_a_changed_tune_and_keeps_the_last_good_one(unity, tmp_path):
    unity.build(load("sedan"), UNITY_6)
    unity.tell("script", "MyCar", unity.script)
    unity.tell("send", "Update")
    tunes = [{"rigidbody.mass": 900}, {"rigidbody.mass": 800, "wing": {}}]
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
    assert "Export the script again" in console
    assert "not a WheelCollider tune" in console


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
        (load("supercar"), "no C# for the Pacejka model.*json"),
        (load("tutorial-coupe"), "no C# for the Arcade model.*prefab"),
        (load("sedan").with_values({"wheels.0.forward_friction.curve": "legacy"}), "Legacy"),
    ],
)
def test_what_unity_cannot_run_is_refused_plainly(car, complaint):
    with pytest.raises(InputError, match=complaint):
        script_for(car, "MyCar")
