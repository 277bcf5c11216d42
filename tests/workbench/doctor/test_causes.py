"""Problems that developers have posted, each on cars with several sets of numbers."""

from dataclasses import replace

import numpy as np
import pytest

from physics.car.vehicle import Vehicle
from tests.prefabs import Prefab
from tests.workbench.scripting.games import USUAL, Game
from workbench import load, simulate
from workbench.cars.car import Car
from workbench.doctor import RULES, Severity, examine
from workbench.doctor.examination import diagnose

WHEELS = ("fl", "fr", "rl", "rr")


def plain_car(mass=1300.0, track=1.5, wheelbase=2.7, radius=0.31, places=None, **changes):
    """On Unity's default wheels, which rest with their tyres at height 0."""
    places = places or [(x * track / 2, z * wheelbase / 2) for z in (1, -1) for x in (-1, 1)]
    travel = 0.6 * radius
    wheels = [
        {
            "radius": radius,
            "suspension_distance": travel,
            "transform.position": (x, radius + travel / 2, z),
        }
        for x, z in places
    ]
    body = {"center": (0, 2.4 * radius, 0), "size": (1.1 * track, 2.6 * radius, 1.5 * wheelbase)}
    values = {
        "wheels": wheels,
        "colliders": [body],
        "rigidbody": {"mass": mass, "center_of_mass": (0, 1.3 * radius, 0)},
        "car_controller": {
            "drive_type": "rear_wheel_drive",
            "motor_torque": 2.7 * mass * radius,
            "brake_torque": 2.4 * mass * radius,
            "top_speed": 40,
        },
    }
    changes = {path.replace("__", "."): value for path, value in changes.items()}
    return Car("Plain", Vehicle()).with_values(values).with_values(changes)


def small_car(mass, size):
    lighter = {"mass": mass / 20, "wheel_damping_rate": 1e-4 * mass}
    return plain_car(
        mass, 1.5 * size, 2.2 * size, 0.31 * size, wheels__all=lighter, car_controller__top_speed=8
    )


def on_two_wheels(places):
    springs = {"mass": 8, "suspension_spring": {"spring": 9000, "damper": 800}}
    return plain_car(150, 0.4, 0.4, 0.28, places, wheels__all=springs, car_controller__top_speed=9)


def with_balls_on_its_wheels(shape):
    car = plain_car()
    for index, wheel in enumerate(car.vehicle.wheels, 1):
        at = (wheel.mount.x, wheel.radius, wheel.mount.z)
        ball = {"shape": shape, "center": at, "radius": 0.34, "size": (0.2, 0.68, 0.68)}
        car = car.with_values({f"colliders.{index}": ball})
    return car


def old_curve(curve, stiffness):
    values = {
        "extremum_slip": 1,
        "extremum_value": 20000,
        "asymptote_slip": 2,
        "asymptote_value": 10000,
    }
    return plain_car(
        wheels__all__sideways_friction={"curve": curve, "stiffness": stiffness, **values}
    )


def drives_off(car):
    run = simulate(car, 6, throttle=1)
    return run["forward_speed"][-1] > 6 and run["body_contact"].mean() < 0.02


def stays_up(car):
    run = simulate(car, 6, throttle=0.5, steer=0.05)
    return run["distance"][-1] > 4 and np.abs([run["roll"], run["pitch"]]).max() < 0.5


def runs_straight(car):
    run = simulate(car, 8, throttle=1)
    return abs(run["px"][-1]) < 0.01 * run["pz"][-1]


def rolls_quietly(car):
    runs = (simulate(car, 2, throttle=0.02, initial_speed=speed) for speed in (1.2, 5.2))
    return all(np.abs(run[f"{w}_long_slip"][-50:]).mean() < 0.05 for run in runs for w in WHEELS)


def corners_flat(car):
    return np.abs(simulate(car, 5, throttle=0.3, steer=0.7, initial_speed=18)["roll"]).max() < 0.2


def leans_out(car):
    return simulate(car, 4, throttle=0.1, steer=0.2, initial_speed=12)["roll"][-25:].mean() > 0


def settles(car):
    run = simulate(car, 4, brake=1, initial_speed=8)
    return all(np.ptp(run[f"{w}_jounce"][-40:]) < 0.03 * np.ptp(run[f"{w}_jounce"]) for w in WHEELS)


def slows_gently(car):
    speed = simulate(car, 20, initial_speed=14)["speed"]
    return speed[150] > 0.75 * speed[0] and speed[-1] < 0.88 * speed[0]


def reaches(speed, seconds):
    return lambda car: simulate(car, seconds, throttle=1)["forward_speed"][-1] > speed


def stays_down(car):
    try:
        run = simulate(car, 4, throttle=0.6)
    except ArithmeticError:
        return False
    return np.ptp(run["py"]) < 0.02 and run["forward_speed"][-1] > 2


def keeps_its_nose_down(car):
    return np.abs(simulate(car, 4, throttle=1)["pitch"]).max() < 0.15


ENGINE = {"max_rpm": 10_000, "max_torque": 170, "max_power": 66_000, "power_rpm": 5200}
TAIL_HEAVY = {
    "rigidbody__center_of_mass": (0, 0.62, -0.8),
    "wheels__all__forward_friction__stiffness": 1.6,
}
CASES = {
    "low box": (
        lambda: plain_car(colliders__0__center__y=0.3),
        "sinks",
        "colliders.0.",
        drives_off,
    ),
    "balls": (lambda: with_balls_on_its_wheels("sphere"), "sinks", "colliders.", drives_off),
    "blocks": (lambda: with_balls_on_its_wheels("box"), "sinks", "colliders.", drives_off),
    "bike": (
        lambda: on_two_wheels([(0, 0.65), (0, -0.65)]),
        "cannot_balance",
        "rotation.z",
        stays_up,
    ),
    "one axle": (
        lambda: on_two_wheels([(-0.3, 0), (0.3, 0)]),
        "cannot_balance",
        "rotation.x",
        stays_up,
    ),
    "wheel out": (
        lambda: plain_car(wheels__2__transform__position__x=-0.93),
        "pulls",
        "wheels.2.",
        runs_straight,
    ),
    "wheel in": (
        lambda: plain_car(wheels__3__transform__position__x=0.6),
        "pulls",
        "wheels.3.",
        runs_straight,
    ),
    "big wheel": (
        lambda: plain_car(wheels__3__radius=0.35),
        "pulls",
        "wheels.3.radius",
        runs_straight,
    ),
    "lopsided": (
        lambda: plain_car(rigidbody__center_of_mass__x=-0.07),
        "pulls",
        "mass.x",
        runs_straight,
    ),
    "chatter": (plain_car, "wheel_chatter", "steps_", rolls_quietly),
    "big chatter": (
        lambda: plain_car(1900, 1.9, radius=0.42),
        "wheel_chatter",
        "steps_",
        rolls_quietly,
    ),
    "legacy": (lambda: old_curve("legacy", 0.6), "unity_4_curves", "stiffness", corners_flat),
    "scaled": (
        lambda: old_curve("wheel_collider", 2e-4),
        "unity_4_curves",
        "sideways",
        corners_flat,
    ),
    "boat": (
        lambda: plain_car(rigidbody__center_of_mass__y=-0.25),
        "low_center_of_mass",
        "mass.y",
        leans_out,
    ),
    "nose bobs": (
        lambda: plain_car(wheels__front__suspension_spring__damper=60),
        "damping",
        "front",
        settles,
    ),
    "coasts": (lambda: plain_car(2100, radius=0.42), "no_resistance", "drag", slows_gently),
    "drags": (
        lambda: plain_car(
            wheels__all__wheel_damping_rate=7, car_controller__top_speed=15, rigidbody__drag=0.01
        ),
        "wheel_damping",
        "damping_rate",
        slows_gently,
    ),
    "weak": (
        lambda: plain_car(car_controller__motor_torque=260),
        "underpowered",
        "torque",
        reaches(12, 10),
    ),
    "first gear": (
        lambda: plain_car(drivetrain=ENGINE),
        "stuck_in_gear",
        "max_rpm",
        reaches(25, 30),
    ),
    "toy": (lambda: small_car(2.0, 0.15), "unstable_suspension", "suspension_spring", stays_down),
    "mower": (
        lambda: small_car(25.0, 0.35),
        "unstable_suspension",
        "suspension_spring",
        stays_down,
    ),
    "wheelie": (
        lambda: plain_car(track=1.9, car_controller__motor_torque=5500, **TAIL_HEAVY),
        "wheelie",
        "",
        keeps_its_nose_down,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_cause_is_named_early_and_its_own_field_is_mended(name):
    make, rule, field, is_sound = CASES[name]
    car = make()
    assert not is_sound(car)
    finding = {each.rule: each for each in examine(car)[:3]}[rule]
    assert finding.fix and all(field in path for path in finding.fix)
    assert "rigidbody.mass" not in finding.fix
    assert is_sound(car.with_values(finding.fix))


@pytest.mark.parametrize(
    "place, words",
    [
        (lambda x, y, z: (-x, y, -z), "backwards"),
        (lambda x, y, z: (-z, y, x), "sideways"),
        (lambda x, y, z: (x, z, -y), "up axis is Z"),
        (lambda x, y, z: (y, -x, z), "up axis is X"),
    ],
)
def test_a_car_that_is_built_along_other_axes_is_told_so_by_the_import_too(tmp_path, place, words):
    prefab = Prefab(tmp_path / "Car.prefab")
    body = prefab.body()
    for name, at in {"FL": (-1, 1), "FR": (1, 1), "BL": (-1, -1), "BR": (1, -1)}.items():
        prefab.wheel(f"Wheel_{name}", body, place(0.7 * at[0], 0.4, 1.4 * at[1]))
    prefab.add("BoxCollider", body, m_Size=place(1.6, 0.8, 4), m_Center=place(0, 0.8, 0))
    car = prefab.read()
    (finding,) = examine(car)
    assert finding.rule == "faces_wrong_way" and words in finding.message
    assert any(words in note for note in car.notes)


def test_downforce_points_that_are_switched_off_are_named():
    points = [{"position": (0, 0.3, z), "max_force": 500} for z in (-1, 1)]
    car = load("sedan").with_values(
        {"aerodynamics.downforce_points": points, "aerodynamics.simulate_downforce": False}
    )
    (finding,) = (each for each in examine(car) if each.rule == "switched_off")
    assert finding.fix == {"aerodynamics.simulate_downforce": True}


@pytest.mark.parametrize("reads, severity", [(False, Severity.ADVICE), (True, Severity.WARNING)])
def test_chatter_is_advice_unless_a_script_reads_the_slip_and_the_prefab_can_hold_its_cure(
    tmp_path, reads, severity
):
    skids = "WheelHit hit; rl.GetGroundHit(out hit); Debug.Log(hit.forwardSlip);"
    car = Game(tmp_path).kart(USUAL + skids * reads).car()
    (finding,) = (each for each in examine(car) if each.rule == "wheel_chatter")
    assert (finding.severity, list(finding.fix)) == (severity, ["wheels.all.mass"])
    assert rolls_quietly(car.with_values(finding.fix))


def test_no_fix_is_offered_for_what_rests_on_a_guess(tmp_path):
    prefab = Prefab(tmp_path / "Car.prefab")
    prefab.add("BoxCollider", prefab.car(rigidbody={"m_Drag": 0.6}))
    guessed = prefab.read()
    for car, has_fix in ((guessed, False), (replace(guessed, source=None), True)):
        (finding,) = (each for each in examine(car) if each.rule == "body_drag")
        assert bool(finding.fix) == has_fix


def test_a_script_that_never_takes_its_torque_back_is_named(tmp_path):
    update = 'if (Input.GetAxis("Vertical") > 0) gas = 0.3f; turn = Input.GetAxis("Horizontal");'
    finding = diagnose(Game(tmp_path).kart(update).car(), RULES["no_resistance"])
    assert "keep their motor torque" in finding.message and "Kart.cs" in finding.message
