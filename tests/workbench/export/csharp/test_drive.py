"""The exported C# against our engine, step by step. It runs on stubs, never inside Unity."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

import presets
from physics.car.vehicle import Vehicle
from physics.components.anti_roll_bar import push_body
from physics.core.params import Model, declared
from physics.core.records import copied
from physics.core.vectors import axes_of, quat, vec
from physics.parts.body import frame_of
from physics.sim.control import control, follow_keys
from physics.sim.engine import controls_of
from physics.sim.stepper import add_air
from physics.world.ground import SURFACES, Terrain, plane
from tests.rigs import rolling, thrown
from workbench import InputError, load
from workbench.driving.keyboard import Key, Keyboard
from workbench.export.formats import plan_export

pytestmark = pytest.mark.long
UNITY_6 = "UNITY_6000_0_OR_NEWER,UNITY_2022_2_OR_NEWER,UNITY_EDITOR,ENABLE_INPUT_SYSTEM"
UNITY_2021 = "UNITY_2021_3_OR_NEWER"
COMPONENTS = [
    name
    for name, field in declared(Vehicle).items()
    if field.optional and name != "scripts" and Model.WHEEL_COLLIDER in (field.spec.models or Model)
]
STANDARD = {
    "speed_sensitive_steering": False,
    "steer_helper": 0.7,
    "traction_control": 1,
    "downforce": 90,
    "top_speed": 18,
    "slip_limit": 0.1,
}
PRESETS = sorted(path.stem for path in Path(presets.__file__).parent.glob("*.toml"))
EVERYTHING = {name: {} for name in COMPONENTS}
VARIANTS = {
    "standard controller": ("sedan", {"car_controller": STANDARD}),
    "damaged": ("winged-gt", {"aerodynamics.damage": 0.4}),
    "everything": ("rally", EVERYTHING),
    "manual": ("van", {"drivetrain.automatic": False}),
    "pacejka with everything": ("hatchback", EVERYTHING | {"pacejka.inertia_factor": 1.5}),
    "pacejka with quirks": ("supercar", {"pacejka.original_quirks": True}),
    "pacejka without gears": ("pickup", {"drivetrain": None}),
    "arcade with everything": ("tutorial-coupe", EVERYTHING),
    "arcade with quirks": ("tutorial-coupe", {"arcade.original_quirks": True}),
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
MOTION = ("qx", "qy", "qz", "qw", "vx", "vy", "vz", "wx", "wy", "wz")
KEY_BITS = [
    Key.ACCELERATE,
    Key.BRAKE,
    Key.LEFT,
    Key.RIGHT,
    Key.HANDBRAKE,
    Key.SHIFT_UP,
    Key.SHIFT_DOWN,
]


def car_named(name):
    preset, changes = VARIANTS.get(name, (name, {}))
    return load(preset).with_values(changes)


def scripted(engine, controls, by_keys, controlled):
    """The state after the engine's own scripts, the air and a WheelCollider car's bars have run."""
    state, rig = copied(engine.states)[0], engine.rig
    setup = rig.setup[0]
    if by_keys:
        follow_keys(rig, state, frame_of(setup.body, state.body), controls[0])
    else:
        state.controls = controls[0]
    if controlled:
        control(rig, state, frame_of(setup.body, state.body))
    frame = frame_of(setup.body, state.body)
    add_air(rig, state, frame)
    if setup.has.anti_roll_bar:
        push_body(setup.anti_roll_bar, rig.wheels, state.wheels, state.body, frame)
    return state.body


def whole_push(engine, before):
    """By Newton's laws, the force and torque that took the body to its present motion."""
    body, after, dt = engine.rig.setup[0].body, engine.state.body, engine.timestep
    gained = np.array(vec(after.velocity)) / (1 - dt * body.drag) - vec(before.velocity)
    spun = np.array(vec(after.angular_velocity)) / (1 - dt * body.angular_drag)
    axes = np.array(axes_of(quat(body.inertia_rotation))) @ np.array(axes_of(quat(before.rotation)))
    momentum = axes @ (spun - vec(before.angular_velocity)) / vec(body.inverse_inertia)
    return [*body.mass * (gained / dt - vec(body.gravity)), *axes.T @ momentum / dt]


def assert_close(theirs, ours, what):
    """Within 1e-4 of the quantity's largest size: C# works in single precision."""
    errors = np.abs(theirs - ours) / max(np.abs(ours).max(), 1.0)
    print(f"{what}: {errors.max():.1e}")
    assert errors.max() < 1e-4, f"{what} at step {np.argwhere(errors >= 1e-4)[:5, 0]}"


def drive(unity, vehicle, by_keys, controlled=True):
    """Gives the scripts each state of an 18 s drive on a wet road, and compares what they do."""
    on_colliders = vehicle.model is Model.WHEEL_COLLIDER
    unity.tell("Cover", SURFACES[1].material.dynamic_friction, 0)
    unity.tell("Timestep", vehicle.simulation.fixed_timestep)
    engine = rolling(vehicle, terrain=Terrain((plane(surface=1),), SURFACES), heading=1.0)
    engine.place(vec(engine.state.body.position), quat(engine.state.body.rotation))
    keyboard, expected, samples, free = Keyboard(), [], [], []
    for seconds, *keys in DRIVE:
        keyboard.held = set(keys)
        for _ in range(round(seconds / engine.timestep)):
            body, wheels = engine.state.body, engine.states["wheels"][0, : len(vehicle.wheels)]
            nose = axes_of(quat(body.rotation)).forward
            controls = keyboard.controls(np.dot(vec(body.velocity), nose))
            if by_keys:
                unity.tell("Keys", sum(1 << KEY_BITS.index(key) for key in keys))
            else:
                for pedal in ("throttle", "brake", "steer"):
                    controls[pedal] *= 0.75
                unity.tell("Controls", *controls[0].tolist())
            motion = *quat(body.rotation), *vec(body.velocity), *vec(body.angular_velocity)
            start = np.array([body.position.x, 0, body.position.z])
            origin = 0, body.position.y, 0
            unity.tell_state(dict(zip(MOTION, motion, strict=True)), wheels["sample"], origin)
            if not on_colliders:
                unity.tell("Spins", *wheels["spin"])
            unity.tell("Step")
            before = scripted(engine, controls, by_keys, controlled)
            sample = engine.run(1, controls, are_keys=by_keys)
            push = [*vec(before.force), *vec(before.torque)]
            push = push if on_colliders else whole_push(engine, before)
            pose = *vec(before.position) - start, *axes_of(quat(before.rotation)).forward
            expected.append([*push, *vec(before.velocity), *pose])
            samples.append(sample.wheels[0])
            free.append(on_colliders or not sample.body["body_contact"][0])

    printed, console = unity.run()
    assert not console
    assert np.mean(free) > 0.95  # A scrape of the body is Unity's to work out.
    for start, what in enumerate(("force", "torque", "velocity", "position", "nose")):
        columns = slice(3 * start, 3 * start + 3)
        assert_close(printed[free, columns], np.array(expected)[free, columns], what)
    theirs, ours = printed[:, 15:].reshape(len(printed), -1, 4), np.array(samples)
    if not controlled:
        return theirs
    for column, channel in enumerate(("motor_torque", "brake_torque", "steer_deg")):
        assert vehicle.model is Model.ARCADE or np.abs(ours[channel]).max() > 1
        assert_close(theirs[..., column], ours[channel], channel)
    if on_colliders:
        touching = np.vstack([0 * ours["grounded"][:1], ours["grounded"][:-1]]) * ours["grounded"]
        grip = ours["grip"] * [wheel.sideways_friction.stiffness for wheel in vehicle.wheels]
        assert_close(theirs[..., 3][touching > 0], grip[touching > 0], "grip")
    elif vehicle.model is Model.PACEJKA:
        assert_close(theirs[..., 3], ours["omega"], "spin")
    return theirs


@pytest.mark.parametrize(
    ("name", "version"),
    [
        *product([*PRESETS, *VARIANTS], ["6"]),
        *product(["sedan", "muscle-car", "pickup", "van"], ["2021"]),
    ],
)
def test_package_gives_the_engines_forces_and_torques_at_every_step(unity, name, version):
    """By keys with Unity 6's names, and by analogue controls with Unity 2021's."""
    vehicle = car_named(name).vehicle
    unity.import_package(vehicle, UNITY_6 if version == "6" else UNITY_2021)
    drive(unity, vehicle, by_keys=version == "6")


@pytest.mark.parametrize(
    ("name", "defines", "by_keys"),
    [
        ("everything", UNITY_2021, True),
        ("winged-gt", UNITY_6, False),
        ("pacejka with everything", UNITY_6, True),
        ("tutorial-coupe", UNITY_2021, False),
    ],
)
def test_single_script_gives_them_too_from_its_json(unity, name, defines, by_keys):
    car = car_named(name)
    unity.build(car, defines)
    unity.tell("script", "MyCar", unity.script)
    drive(unity, car.vehicle, by_keys)


@pytest.mark.parametrize(("name", "defines"), [("everything", UNITY_6), ("damaged", UNITY_2021)])
def test_extras_add_the_bars_and_the_air_and_leave_the_wheels_alone(unity, name, defines):
    car = car_named(name)
    unity.build(car, defines, key="extras")
    unity.commands.clear()
    list(unity.place_prefab(car.vehicle))
    unity.tell("script", "MyCar", unity.script)
    assert not drive(unity, car.vehicle, by_keys=True, controlled=False)[..., :3].any()


@pytest.mark.parametrize(("defines", "height"), [(UNITY_2021, 0.5), (UNITY_6, 0.0)])
def test_extras_set_the_substeps_and_on_older_versions_the_centre_of_mass(unity, defines, height):
    unity.build(load("sedan").with_values({"anti_roll_bar": None}), defines, key="extras")
    unity.tell("script", "MyCar", unity.script)
    unity.tell("Step")
    unity.tell("Settings")
    (settings,), _ = unity.run(last=True)
    assert [settings[3], *settings[12:15]] == [height, 5, 12, 2]
    assert not unity.script.with_suffix(".json").exists()


def test_extras_with_nothing_to_hold_are_refused(tmp_path):
    automatic = {"automatic_center_of_mass": True, "automatic_tensor": True}
    bare = {"rigidbody": automatic, "aerodynamics": None}
    with pytest.raises(InputError, match="nothing for an extras script"):
        plan_export(load("tutorial-coupe").with_values(bare), tmp_path / "Extras.cs", "extras")


@pytest.mark.parametrize("name", ["tutorial-coupe", "pickup"])
def test_dropped_on_a_plane_a_raycast_car_drives_off_by_its_own_forces(unity, name):
    vehicle = load(name).vehicle
    height = rolling(vehicle).state.body.position.y + 0.3  # Enough to reach a bump stop.
    engine = thrown(vehicle, (0, height, 0))
    unity.import_package(vehicle, UNITY_2021)
    unity.tell("Timestep", engine.timestep)
    unity.tell("State", 0, height, 0, 0, 0, 0, 1, *[0] * 6)
    for seconds, keys, throttle, steer in ((1, 0b0, 0, 0), (3, 0b1, 1, 0), (1, 0b1001, 1, 1)):
        steps = round(seconds / engine.timestep)
        unity.tell("Keys", keys)
        unity.tell("Run", steps)
        engine.run(steps, controls_of(throttle=throttle, steer=steer), are_keys=True)
    unity.tell("Keys", 0)
    unity.tell("Controls", *[0] * 6)
    unity.tell("Step")
    end = vec(engine.state.body.position)
    assert end.z > 10 and end.x > 0.5
    assert unity.run(last=True)[0][0, 9:12] == pytest.approx(end, abs=0.01)


def test_visual_wheels_stand_on_the_ground_and_steer(unity):
    vehicle = load("hatchback").vehicle
    unity.import_package(vehicle, UNITY_6)
    unity.tell("Timestep", vehicle.simulation.fixed_timestep)
    unity.tell("State", 0, rolling(vehicle).state.body.position.y, 0, 0, 0, 0, 1, *[0] * 6)
    unity.tell("Controls", 0, 0, 0, 1, 0, 0)
    unity.tell("Step")
    unity.tell("Visuals")
    for seen, wheel in zip(unity.run(last=True)[0].reshape(-1, 4), vehicle.wheels, strict=True):
        axle = -np.sin(np.radians(wheel.pacejka.max_steering_angle))
        assert seen == pytest.approx([wheel.mount.x, wheel.radius, wheel.mount.z, axle], abs=1e-5)
