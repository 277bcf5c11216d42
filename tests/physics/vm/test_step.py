from dataclasses import replace
from math import cos, inf, nan, pi, sin

import numpy as np
import pytest

from physics.car.paths import edited
from physics.car.rig import rig_of
from physics.core.records import copied
from physics.core.vectors import UP, Vec3, about, vec
from physics.sim.engine import DivergedError, Engine, controls_of
from physics.sim.scripts import MOST_FRAMES
from physics.vm.operations import Op
from physics.world.ground import Form, Terrain, plane, shape
from tests.programs import DRIVING, plain_body, scripted, values_in
from tests.rigs import drive, plain_car, rolling, thrown

COUNT = (Op.ADD, "count", "count", 1)
WEIGHTLESS = plain_body(rigidbody={"use_gravity": False, "inertia_tensor": (10, 20, 40)})


def watching(car, ports, lines=(), **more):
    """Keeps each port in a variable, "its <port>"."""
    copies = [(Op.MOVE, f"its {port}", port) for port in ports]
    return scripted(car, [*lines, *copies], variables={f"its {p}": 99 for p in ports}, **more)


def step(engine, **controls):
    engine.run(1, controls_of(**controls))
    return list(values_in(engine).values())


def test_script_that_sets_the_same_torques_drives_as_the_built_in_controller_does():
    controller = {"drive_type": "rear_wheel_drive", "motor_torque": 1000, "maximum_steer_angle": 25}
    built_in, ours = plain_car(car_controller=controller), scripted(plain_car(), DRIVING)
    a, b = (drive(thrown(car, (0, 0, 0)), 1, throttle=0.5, steer=0.25) for car in (built_in, ours))
    assert a["speed"][-1] > 0.5
    for name in a:
        assert np.array_equal(a[name], b[name]), name


@pytest.mark.parametrize(
    ("rate", "counts"), [(60, [1, 2, 3, 4, 6]), (30, [0, 1, 1, 2, 3]), (144, [2, 5, 8, 11, 14])]
)
def test_frames_come_at_their_own_rate(rate, counts):
    engine = Engine(scripted(WEIGHTLESS, frame=[COUNT], variables={"count": 0}, frame_rate=rate))
    assert [step(engine)[0] for _ in counts] == counts


@pytest.mark.long
def test_frames_never_drift():
    engine = Engine(scripted(WEIGHTLESS, frame=[COUNT], variables={"count": 0}))
    for lap in range(1, 21):
        engine.run(4999, controls_of())
        assert values_in(engine)["count"] == 6000 * lap - 2
        assert step(engine) == [6000 * lap]


def test_frames_in_a_step_are_bounded():
    engine = Engine(scripted(WEIGHTLESS, frame=[COUNT], variables={"count": 0}, frame_rate=1e6))
    assert [step(engine), step(engine)] == [[MOST_FRAMES], [2 * MOST_FRAMES]]


def test_resume_frames_and_fixed_run_in_order_each_on_its_clock():
    def notes(name, digit):
        clocks = [(Op.MOVE, f"{name} {c}", c) for c in ("time", "fixed_time", "frame_count")]
        return [*clocks, (Op.MULTIPLY, "order", "order", 10), (Op.ADD, "order", "order", digit)]

    lists = {"resume": notes("resume", 1), "frame": notes("frame", 2), "fixed": notes("fixed", 3)}
    variables = {line[1]: 0 for lines in lists.values() for line in lines[:3]} | {"order": 0}
    engine = Engine(scripted(WEIGHTLESS, **lists, variables=variables))
    step(engine)
    assert step(engine) == [0.02, 0.02, 2, 2 / 60, 0.02, 3, 0.04, 0.04, 3, 123123]


def test_keys_reach_scripts_without_ramps():
    engine = Engine(watching(plain_car(), ["throttle", "steer", "are_keys"]))
    engine.run(1, controls_of(throttle=1, steer=-1), are_keys=True)
    assert list(values_in(engine).values()) == [1, -1, 1]
    assert step(engine, throttle=0.5) == [0.5, 0, 0]


@pytest.mark.parametrize(
    ("port", "channel", "change"),
    [
        ("force.x", "vx", 50 * 0.02 / 100),
        ("acceleration.z", "vz", 50 * 0.02),
        ("torque.y", "wy", 50 * 0.02 / 20),
        ("angular_acceleration.z", "wz", 50 * 0.02),
        ("velocity.y", "vy", 0.5),
        ("angular_velocity.x", "wx", 0.5),
    ],
)
def test_each_way_to_push_the_body(port, channel, change):
    line = (Op.ADD, port, port, 0.5 if "velocity" in port else 50)
    run = drive(thrown(scripted(WEIGHTLESS, [line]), (0, 10, 0)), 0.04)
    assert run[channel] == pytest.approx([change, 2 * change])


def test_forces_of_each_frame_add_up():
    car = scripted(WEIGHTLESS, frame=[(Op.ADD, "force.z", "force.z", 5000)])
    assert drive(thrown(car, (0, 10, 0)), 0.1)["vz"] == pytest.approx([1, 2, 3, 4, 6])


def test_scripts_see_their_own_scene_wherever_the_car_is_placed():
    deck = Terrain((plane(), shape(Form.BLOCK, Vec3(50, 1, 70), Vec3(20, 4, 20))))
    ports = [f"{name}.{axis}" for name in ("position", "velocity", "rotation") for axis in "xyz"]
    start = {"start_position": Vec3(5, 40, 6), "start_heading": pi / 2}
    car = watching(WEIGHTLESS, ports, [(Op.MOVE, "acceleration.x", 50)], **start)
    engine = thrown(car, (50, 4, 70), turn=(0, 30, 0), terrain=deck)
    assert step(engine) == pytest.approx([5, 1, 6, 0, 0, 0, 0, sin(pi / 4), 0], abs=1e-6)
    assert vec(engine.state.body.velocity) == pytest.approx((sin(pi / 6), 0, cos(pi / 6)))
    assert step(engine)[:6] == pytest.approx([5.02, 1, 6, 1, 0, 0], abs=1e-6)


def test_pose_that_is_only_written_back_stays_exact():
    same = [(Op.MOVE, f"{n}.{a}", f"{n}.{a}") for n in ("position", "velocity") for a in "xyz"]
    engines = [
        thrown(scripted(WEIGHTLESS, lines), (0.1, 7, 0.3), (3, 40, 5), (0.1, 0.2, 0.3))
        for lines in ([], same)
    ]
    for engine in engines:
        drive(engine, 0.1)
    assert engines[0].states["body"].tobytes() == engines[1].states["body"].tobytes()


def test_wheel_readings_are_those_of_the_last_step_and_zero_in_the_air():
    names = ("grounded", "load", "sprung_mass", "omega", "point.x", "point.y", "normal.y")
    car = watching(plain_car(), [f"wheels.1.{name}" for name in (*names, "static_friction")])
    engine = thrown(car, (30, 0, 30), turn=(0, 115, 0))
    engine.set_speed(10)
    step(engine)
    load = engine.state.wheels[1].sample.load
    assert step(engine) == pytest.approx([1, load, 375, 20, 0.8, 0, 1, 0.6], rel=1e-3, abs=1e-6)
    engine.state.body.position.y += 5
    step(engine)
    assert step(engine) == pytest.approx([0, 0, 375, 20, 0, 0, 0, 0], rel=1e-3)


@pytest.mark.parametrize("value", [nan, inf, -inf])
def test_values_that_are_not_finite_are_ignored(value):
    ports = ["position.x", "rotation.w", "velocity.y", "angular_velocity.z", "force.x", "torque.y"]
    ports += ["acceleration.y", "angular_acceleration.x", "wheels.0.motor_torque"]
    ports += ["wheels.0.steer_deg", "rigidbody.drag", "wheels.2.sideways_friction.stiffness"]
    variables = {"rigidbody.drag": 0.5, "wheels.2.sideways_friction.stiffness": 2}
    ours, plain = (
        thrown(scripted(plain_car(), lines, variables=variables), (0, 0, 0), velocity=(1, 0, 5))
        for lines in ([(Op.MOVE, port, value) for port in ports], [])
    )
    assert ours.run(5, controls_of()).body.tobytes() == plain.run(5, controls_of()).body.tobytes()
    assert values_in(ours) == variables


@pytest.mark.parametrize(("value", "acts"), [(-5, 0), (nan, 70), (inf, np.finfo("f4").max)])
def test_odd_brake_torques(value, acts):
    lines = [(Op.SELECT, "wheels.0.brake_torque", "brake", value, 70)]
    run = drive(thrown(scripted(plain_car(), lines), (0, 0, 0)), 0.04, brake=[0, 1])
    assert list(run["fl_brake_torque"]) == [70, acts]


def test_wheel_commands_stay_until_they_are_set_again():
    car = scripted(plain_car(), frame=[(Op.ADD, *["wheels.1.steer_deg"] * 2, 1)], frame_rate=25)
    assert list(drive(Engine(car), 0.1)["fr_steer_deg"]) == [0, 1, 1, 2, 2]


@pytest.mark.parametrize("car", [plain_car(), plain_body()])
def test_script_that_throws_the_car_away_is_a_divergence(car):
    with pytest.raises(DivergedError):
        drive(Engine(scripted(car, [(Op.MOVE, "force.z", 1e30)])), 0.1)


SETTINGS = {
    "rigidbody.mass": 900,
    "rigidbody.drag": 0.1,
    "rigidbody.center_of_mass.x": 0.1,
    "rigidbody.center_of_mass.y": 0.2,
    "rigidbody.center_of_mass.z": -0.4,
    "simulation.gravity.y": -15,
    "simulation.steps_above_threshold": 7,
    "physics_material.dynamic_friction": 0.1,
    "wheels.0.radius": 0.45,
    "wheels.1.mass": 30,
    "wheels.1.center.z": 0.2,
    "wheels.2.suspension_distance": 0.4,
    "wheels.2.force_app_point_distance": 0.1,
    "wheels.3.suspension_spring.target_position": 0.3,
    "wheels.3.suspension_spring.spring": 20_000,
    "wheels.3.sideways_friction.stiffness": 0.5,
}


@pytest.mark.long
@pytest.mark.parametrize("more", [{}, {f"rigidbody.inertia_tensor.{a}": 1500 for a in "xyz"}])
@pytest.mark.parametrize("turn", [(0, 0, 0), (10, 20, 170)])
def test_settings_act_as_the_same_values_in_the_car_do(more, turn):
    settings = SETTINGS | more
    car = plain_car(**{"wheels.1.transform.rotation": (0, 30, 0)})
    lines = [(Op.MOVE, path, value) for path, value in settings.items()]
    ours = scripted(car, [*DRIVING, *lines], variables=dict.fromkeys(settings, 1))
    runs = [
        drive(thrown(each, (0, turn[2] / 100, 0), turn, (1, 0, 8)), 0.4, throttle=1, steer=0.5)
        for each in (ours, scripted(edited(car, settings), DRIVING))
    ]
    assert runs[0]["body_contact"].any() == bool(turn[2])
    for name in runs[0]:
        assert runs[0][name] == pytest.approx(runs[1][name], rel=1e-6, abs=1e-6), name
    assert rig_of(ours).setup[0].body.mass == 1500  # Which other engines share.


def test_state_alone_carries_the_settings_into_another_engine():
    variables = {"rigidbody.center_of_mass.z": 0, "rigidbody.mass": 1500}
    lines = [(Op.ADD, name, name, 0.01) for name in variables]
    car = scripted(plain_car(), [*DRIVING, *lines], variables=variables)
    engine, other = thrown(car, (0, 0, 0)), Engine(car)
    drive(engine, 0.2, throttle=1)
    other.states = copied(engine.states)
    assert other.acting.mass == pytest.approx(1500.1)
    assert other.acting.center_of_mass == pytest.approx((0, 0.5, 0.1))
    for each in (engine, other):
        drive(each, 0.2, throttle=1, steer=1)
    assert other.states.tobytes() == engine.states.tobytes()


@pytest.mark.parametrize(
    ("setting", "value", "velocity"),
    [("is_kinematic", 1, (0, 0)), ("constraints", 4, (1, 0)), ("use_gravity", 0, (1, 0))],
)
def test_body_that_scripts_hold_up(setting, value, velocity):
    car = scripted(plain_body(), variables={f"rigidbody.{setting}": value})
    run = drive(thrown(car, (0, 5, 0), velocity=(1, 0, 0)), 0.1)
    assert (run["vx"][-1], run["vy"][-1]) == velocity
    assert run["py"][-1] == pytest.approx(5)


def test_components_that_push_the_body_work_beside_scripts():
    car = scripted(plain_car(wing={"lift_coefficient": -2}), DRIVING)
    assert drive(thrown(car, (0, 0, 0), velocity=(0, 0, 10)), 0.02)["wing_lift"] == [-200]


@pytest.mark.long
def test_placing_starts_scripts_afresh_and_settling_keeps_what_they_did():
    lines = [COUNT, (Op.ADD, "pedals", "pedals", "brake")]
    engine = rolling(scripted(plain_car(), lines, variables={"count": 0, "pedals": 0}), 5)
    assert step(engine) == [101, 0]
    engine.place(Vec3(0, 0, 0), about(UP, 1.0))
    assert step(engine) == [1, 0]


@pytest.mark.long
def test_settling_puts_the_car_back_without_a_jump_that_scripts_could_see():
    creep = [(Op.ADD, "position.z", "position.z", 0.002), (Op.MOVE, "angular_velocity.y", 0.05)]
    car = watching(WEIGHTLESS, ["position.x", "position.z", "rotation.y"], creep)
    engine = rolling(car, spot=Vec3(7, 0, 9), heading=1.0)
    assert step(engine) == pytest.approx([0, 0.202, sin(0.05)], abs=1e-5)
    assert vec(engine.state.body.position) == pytest.approx((7, 0, 9), abs=0.003)


def test_edit_carries_variables_by_name_and_restarts_those_it_changes():
    before = {"gone": 1, "kept": (10, nan), "changed": (20, 5)}
    after = {"new": 40, "changed": (30, 6), "kept": (11, nan)}
    old, new = (
        scripted(plain_car(), [(Op.ADD, name, name, 1) for name in each], variables=each)
        for each in (before, after)
    )
    engine = Engine(old)
    drive(engine, 0.1)
    engine.change(new)
    assert values_in(engine) == {"new": 40, "changed": 30, "kept": 15}
    engine.change(replace(new, code=None))
    engine.change(new)
    assert values_in(engine) == {"new": 40, "changed": 30, "kept": 11}


@pytest.mark.parametrize("first", [plain_car(), scripted(plain_car(), DRIVING)])
def test_brake_that_the_new_scripts_never_set_is_let_go(first):
    engine = Engine(first)
    assert drive(engine, 0.02, brake=1)["fl_brake_torque"] > 0
    engine.change(scripted(plain_car(), DRIVING[:2]))
    assert drive(engine, 0.02)["fl_brake_torque"] == 0
