from math import cos, pi, sin

import numpy as np
import pytest

from physics.core.vectors import Vec3, vec
from physics.sim.driver import Driver, line_through
from physics.sim.engine import controls_of
from physics.sim.placing import resting_pose
from physics.vm.operations import Op
from physics.vm.program import FACING, Ray
from physics.world.ground import FLAT
from tests.programs import DRIVING, plain_body, scripted, values_in
from tests.rigs import G, drive, plain_car, rolling, thrown

BALL = plain_body(colliders=[{"shape": "sphere", "center": (0, 0.5, 0), "radius": 0.5}])
KINEMATIC = {"rigidbody.is_kinematic": 1}


def turning(prefix, angle):
    """Adds to the variable "heading", and sets a rotation from it."""
    return [
        (Op.ADD, "heading", "heading", angle),
        (Op.MULTIPLY, "half", "heading", 0.5),
        (Op.SIN, f"{prefix}.y", "half"),
        (Op.COS, f"{prefix}.w", "half"),
    ]


@pytest.mark.parametrize("frozen", ["xz", "x", "z"])
@pytest.mark.parametrize("centre", [(0, 0.5, 0), (0.3, 0.2, -0.6)])
def test_sliding_box_that_cannot_tilt_goes_straight(frozen, centre):
    body = {f"constraints.freeze_rotation.{axis}": True for axis in frozen}
    body |= {"center_of_mass": centre, "inertia_tensor": (140, 170, 40)}
    car = plain_body(rigidbody=body, physics_material={"dynamic_friction": 0})  # 0.3 with asphalt.
    run = drive(thrown(car, (0, 0, 0), velocity=(0, 0, 8) if "x" in frozen else (8, 0, 0)), 0.3)
    assert np.degrees(np.abs(run["heading"]).max()) < 0.1
    assert run["speed"][-1] == pytest.approx(8 - 0.3 * G * 0.3, rel=1e-4)


def hovering(reach):
    """On one spring of 2000 N/m, which is free at 1.2 m from a point 0.2 m above the origin."""
    lines = [
        (Op.ADD, "from", "position.y", 0.2),
        (Op.CAST, "hit", "position.x", "from", "position.z", 0, -1, 0, reach, 0),
        (Op.SUBTRACT, "pressed", 1.2, "hit.distance"),
        (Op.MULTIPLY, "spring", "pressed", 2000),
        (Op.MULTIPLY, "damper", "velocity.y", 800),
        (Op.SUBTRACT, "push", "spring", "damper"),
        (Op.SELECT, "force.y", "hit.is_hit", "push", 0),
    ]
    return scripted(plain_body(), lines, rays=(Ray(Vec3(0, 0.2, 0), Vec3(0, -1, 0), reach),))


def test_raycast_car_starts_with_its_rays_just_touching():
    position, _ = resting_pose(hovering(1.2), FLAT, Vec3(0, 0, 0), 0.0)
    assert 0.99 < position.y < 1.0


@pytest.mark.long
@pytest.mark.parametrize("reach", [1.2, np.inf])
def test_raycast_car_settles_on_its_springs(reach):
    height = rolling(hovering(reach)).state.body.position.y
    assert height == pytest.approx(1.0 - 100 * G / 2000, abs=0.005)


@pytest.mark.long
def test_ball_rolls_on_and_faces_the_way_that_its_scripts_say():
    """In their scene it starts out facing along x."""
    facing = dict(zip(FACING, (0, sin(pi / 4), 0, cos(pi / 4)), strict=True))
    lines = [(Op.MOVE, "speed", "velocity.x")]
    engine = rolling(scripted(BALL, lines, variables={"speed": 0} | facing), 3, heading=0.5)
    run = drive(engine, 0.6)
    for name, value in {"forward_speed": 3, "side_speed": 0, "heading": 0.5, "pitch": 0}.items():
        assert run[name] == pytest.approx(value, abs=1e-3), name
    assert values_in(engine)["speed"] == pytest.approx(3, abs=1e-3)
    assert np.linalg.norm(vec(engine.state.body.angular_velocity)) == pytest.approx(6, abs=0.01)


def test_ball_yaws_as_its_facing_turns():
    variables = {"heading": 0} | dict(zip(FACING, (0, 0, 0, 1), strict=True))
    car = scripted(BALL, frame=turning("facing", 0.01), variables=variables)
    run = drive(thrown(car, (0, 0, 0)), 0.2)
    assert run["yaw_rate"] == pytest.approx(0.6)
    assert run["heading"][-1] == pytest.approx(0.12)


@pytest.mark.parametrize(("where", "rate"), [("frame", 60), ("frame", 30), ("fixed", 50)])
def test_pose_that_scripts_move_shows_as_steady_motion(where, rate):
    lines = [(Op.ADD32, "position.z", "position.z", 10 / rate), *turning("rotation", 0.5 / rate)]
    variables = {"heading": 0} | KINEMATIC
    car = scripted(plain_body(), **{where: lines}, variables=variables, frame_rate=rate)
    engine = thrown(car, (0, 0, 0))
    drive(engine, 0.04)
    run = drive(engine, 0.3)
    assert run["speed"] == pytest.approx(10, rel=1e-4)
    assert run["forward_speed"] == pytest.approx(10 * np.cos(run["heading"]), rel=1e-4)
    assert run["yaw_rate"] == pytest.approx(0.5, rel=1e-4)
    assert np.abs(run["long_accel"]).max() < 0.01
    assert vec(engine.state.body.velocity) == (0, 0, 0)


def test_car_that_a_script_puts_elsewhere_has_not_driven_there():
    run = drive(thrown(scripted(plain_body(), [(Op.MOVE, "position.x", 100)]), (0, 0, 0)), 0.04)
    assert run["px"] == pytest.approx(100)
    assert run["distance"][-1] < 0.001


TRANSLATING = [  # It turns as a car of 2.5 m would with 25° of lock.
    (Op.SUBTRACT, "pedal", "throttle", "brake"),
    (Op.MULTIPLY, "gain", "pedal", 0.1),
    (Op.ADD, "speed", "speed", "gain"),
    (Op.MULTIPLY, "way", "speed", 1 / 60),
    (Op.MULTIPLY, "bend", "steer", np.tan(np.radians(25)) / 2.5),
    (Op.MULTIPLY, "angle", "bend", "way"),
    *turning("rotation", "angle"),
    *(
        line
        for op, port in ((Op.SIN, "position.x"), (Op.COS, "position.z"))
        for line in (
            (op, "a", "heading"),
            (Op.MULTIPLY, "a", "a", "way"),
            (Op.ADD, port, port, "a"),
        )
    ),
]


@pytest.mark.long
@pytest.mark.parametrize(
    "car",
    [
        scripted(plain_car(car_controller={"maximum_steer_angle": -3}), DRIVING, steering_lock=25),
        scripted(plain_body(), frame=TRANSLATING, variables={"speed": 0, "heading": 0} | KINEMATIC),
    ],
)
def test_test_driver_holds_a_circle(car):
    angles = np.linspace(0, 2 * pi, 400)
    line = line_through(40 - 40 * np.cos(angles), 40 * np.sin(angles))
    last = rolling(car).run(1000, controls_of(), driver=Driver(10), line=line).body[-100:]
    assert np.hypot(last["px"] - 40, last["pz"]) == pytest.approx(40, abs=0.3)
    assert last["speed"] == pytest.approx(10, abs=0.2)
