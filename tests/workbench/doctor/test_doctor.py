"""Each fault is first shown by a drive of the test's own, which the fix must then cure too."""

from dataclasses import replace
from math import sqrt

import numpy as np
import pytest

from tests.rigs import G, drive, rolling
from workbench import DivergedError, InputError, load, simulate
from workbench.cars.intent import Intent
from workbench.doctor import Severity, examine
from workbench.doctor.timesteps import check_timesteps
from workbench.preset_file import write_preset
from workbench.storage.library import bundled_presets
from workbench.storage.loading import cars_in

SPRING = "wheels.all.suspension_spring"
UNITY_4 = {
    f"wheels.all.{curve}_friction.{name}_value": value
    for curve in ("forward", "sideways")
    for name, value in (("extremum", 20000), ("asymptote", 10000))
}
DOWNFORCE = {
    "aerodynamics.simulate_downforce": True,
    "aerodynamics.simulate_drag": False,
    "aerodynamics.max_downforce_speed": 35,
    "aerodynamics.downforce_points": [
        {"position": (x, 0.3, z), "max_force": 7000} for x in (-0.9, 0.9) for z in (-1.45, 1.45)
    ],
}
# 12 Hz on 375 kg a corner: PhysX's advice, a period of 30 steps or more, holds at 500 Hz.
RACE_SPRINGS = {f"{SPRING}.spring": 2.1e6, f"{SPRING}.damper": 28000}


def is_thrown_about(car):
    try:
        run = simulate(car, 4, steer=0.03, initial_speed=15)
    except DivergedError:
        return True
    return np.ptp(run["py"]) > 0.3 or np.hypot(run["lat_accel"], run["vert_accel"]).max() > 3 * G


def rolls_over(car):
    steer = np.repeat([0, 1, -1, -1, -1], 50)
    runs = (simulate(car, 5, steer=steer, initial_speed=speed) for speed in (14, 22, 30))
    return any(np.abs(run["roll"]).max() > 1 for run in runs)


def bottoms_out(car):
    return simulate(car, 3, throttle=0.1, initial_speed=38)["fl_jounce"][-1] > 0.149


def brakes_too_hard(car):
    asked = 0.1 * 4 * 1400 / 0.5 / 1500
    return -simulate(car, 1, brake=0.1, initial_speed=27)["long_accel"].mean() > 2 * asked


def spins(car):
    return np.abs(simulate(car, 6, steer=0.05, initial_speed=28)["sideslip"]).max() > 0.8


def is_slow(car):
    return simulate(car, 60, throttle=1)["speed"].max() < 0.5 * 56


def of_wheels(run, channel):
    return np.array([run[f"{wheel}_{channel}"] for wheel in ("fl", "fr", "rl", "rr")])


def dropped(car, height, seconds=3):
    engine = rolling(car.vehicle)
    engine.state.body.position.y += height
    return drive(engine, seconds)


def stays_in_the_air(car):
    return not of_wheels(dropped(car, 1.0), "grounded").any()


def lifts_a_wheel_at_rest(car):
    return of_wheels(simulate(car, 3, brake=1), "grounded")[:, -50:].mean(axis=1).min() < 0.9


def lies_on_the_ground(car):
    return simulate(car, 2)["body_contact"][-50:].mean() > 0.5


def rests_on_its_stops(car):
    """Pacejka jounce counts from the middle of the travel."""
    travel = min(wheel.suspension_distance for wheel in car.vehicle.wheels)
    return of_wheels(simulate(car, 2), "jounce")[:, -1].max() > 0.49 * travel


def barely_moves(car):
    return simulate(car, 10, throttle=1)["speed"].max() < 2


def barely_turns(car):
    return np.abs(simulate(car, 3, steer=0.5, initial_speed=12)["yaw_rate"]).mean() < 0.1


def barely_brakes(car):
    return simulate(car, 5, brake=1, initial_speed=20)["speed"][-1] > 10


def spins_under_braking(car):
    run = simulate(car, 4, brake=1, steer=0.02, initial_speed=28)
    return np.abs(run["sideslip"][run["speed"] > 5]).max() > 0.8


def shakes(car):
    try:
        run = simulate(car, 4, steer=0.03, initial_speed=15)
    except DivergedError:
        return True
    return max(np.abs(np.diff(run[name][-50:])).mean() for name in ("vy", "wx", "wz")) > 0.02


def spins_at_the_limit(car):
    steer = np.linspace(0, 0.4, round(8 / car.value("simulation.fixed_timestep")))
    return np.abs(simulate(car, 8, steer=steer, initial_speed=28)["sideslip"]).max() > 0.8


def keeps_bouncing(car):
    return np.ptp(dropped(car, 0.03)["py"][-50:]) > 0.003


def rides_harshly(car):
    """A road car takes over a quarter of a second from the bottom of a bounce to the top."""
    run = dropped(car, 0.01, seconds=1)
    bottom = run["py"].argmin()
    return run["t"][bottom + run["py"][bottom:].argmax()] - run["t"][bottom] < 0.25


def leans_into_a_bend(car):
    return simulate(car, 3, steer=0.1, initial_speed=15)["roll"][-1] < 0


def runs_wide(car):
    """By over 6° of steering for each g, beyond what the bend's radius asks for."""
    run = simulate(car, 4, throttle=0.05, steer=0.2, initial_speed=15)
    wheelbase = np.ptp([wheel.mount.z for wheel in car.vehicle.wheels])
    needed = np.degrees(wheelbase * run["yaw_rate"][-1] / run["speed"][-1])
    steered = of_wheels(run, "steer_deg")[:2, -1].mean()
    return (steered - needed) / (run["lat_accel"][-1] / G) > 6


def keeps_its_tail_in(car):
    return (
        np.abs(simulate(car, 4, throttle=1, steer=0.4, initial_speed=12)["sideslip"]).max() < 0.35
    )


def spins_its_wheels(car):
    return of_wheels(simulate(car, 5, throttle=1), "long_slip_speed")[:, -1].max() > 5


def never_slows(car):
    return simulate(car, 10, initial_speed=20)["speed"][-1] > 19.8


def turns_unevenly(car):
    right, left = (simulate(car, 3, steer=s, initial_speed=15)["yaw_rate"][-1] for s in (0.2, -0.2))
    return abs(right + left) > 0.01 * right


def findings_of(car):
    return {finding.rule: finding for finding in examine(car)}


def errors_of(car):
    return [finding.rule for finding in examine(car) if finding.severity is Severity.ERROR]


@pytest.mark.parametrize(
    ("base", "changes", "misbehaves", "rule", "field"),
    [
        ("unity-default", {"rigidbody.mass": 1}, is_thrown_about, "unstable_suspension", "mass"),
        ("unity-default", UNITY_4, is_thrown_about, "unity_4_curves", "extremum_value"),
        ("van", {"wheels.all.sideways_friction.stiffness": 3}, rolls_over, "rollover", "stiffness"),
        ("unity-default", RACE_SPRINGS, is_thrown_about, "unstable_suspension", "spring"),
        ("unity-default", DOWNFORCE, bottoms_out, "bottoms_out", "spring"),
        ("unity-default", {"wheels.all.mass": 1}, brakes_too_hard, "wheel_chatter", "mass"),
        (
            "unity-default",
            {"wheels.rear.sideways_friction.stiffness": 0.7},
            spins,
            "oversteer",
            "rear.sideways_friction.stiffness",
        ),
        ("sedan", {"rigidbody.drag": 0.3}, is_slow, "body_drag", "drag"),
    ],
)
def test_the_usual_complaints_are_named_and_cured(base, changes, misbehaves, rule, field):
    car = load(base).with_values(changes)
    assert misbehaves(car)
    finding = findings_of(car)[rule]
    assert finding.severity is Severity.ERROR and finding.field.endswith(field)
    fixed = car.with_values(finding.fix)
    assert not misbehaves(fixed)
    assert errors_of(fixed) == []


def test_the_race_springs_are_sound_at_the_rate_that_they_were_made_for():
    car = load("unity-default").with_values(RACE_SPRINGS | {"simulation.fixed_timestep": 0.002})
    assert errors_of(car) == []


def test_the_speed_of_bottoming_is_where_downforce_uses_up_the_spring():
    finding = findings_of(load("unity-default").with_values(DOWNFORCE))["bottoms_out"]
    said = float(finding.explanation.split(" km/h")[0].split()[-1])
    assert said == pytest.approx(3.6 * 35 * sqrt(35000 * 0.15 / 7000), rel=0.03)


@pytest.mark.parametrize(
    ("base", "changes", "misbehaves", "rule"),
    [
        ("sedan", {"rigidbody.use_gravity": False}, stays_in_the_air, "no_gravity"),
        ("sedan", {"rigidbody.center_of_mass.z": 2}, lifts_a_wheel_at_rest, "tips_over"),
        ("supercar", {"wheels.all.pacejka.mass_fraction": 0.05}, rests_on_its_stops, "sinks"),
        ("sedan", {"colliders.0.center.y": 0.2}, lies_on_the_ground, "sinks"),
        ("sedan", {"wheels.all.wheel_damping_rate": 40}, is_slow, "wheel_damping"),
        ("sedan", {"car_controller.motor_torque": 3}, barely_moves, "will_not_move"),
        ("sedan", {"wheels.all.sideways_friction.stiffness": 0.02}, barely_turns, "will_not_turn"),
        ("sedan", {"car_controller.brake_torque": 30}, barely_brakes, "weak_brakes"),
        (
            "supercar",
            {"wheels.front.pacejka.brake_friction_torque": 500},
            spins_under_braking,
            "brake_balance",
        ),
        ("sedan", {"rigidbody.angular_drag": 1000}, barely_turns, "will_not_turn"),
        ("sedan", {"rigidbody.inertia_tensor.y": 0}, barely_turns, "will_not_turn"),
        ("drift", {"wheels.rear.suspension_distance": 0}, shakes, "unstable_suspension"),
        ("van", {"drivetrain.max_torque": 0.1}, barely_moves, "will_not_move"),
        ("supercar", {"wheels.rear.pacejka.grip": 0.77}, spins_at_the_limit, "oversteer"),
        (
            "sedan",
            {f"{SPRING}.target_position": 0, f"{SPRING}.damper": 9000},
            lifts_a_wheel_at_rest,
            "no_droop",
        ),
        ("sedan", {f"{SPRING}.damper": 300}, keeps_bouncing, "damping"),
        ("sedan", {f"{SPRING}.spring": 120000}, rides_harshly, "ride_frequency"),
        ("sedan", {"wheels.all.force_app_point_distance": 0.8}, leans_into_a_bend, "body_roll"),
        ("sedan", {"wheels.front.sideways_friction.extremum_slip": 0.3}, runs_wide, "understeer"),
        (
            "drift",
            {"car_controller.drive_type": "front_wheel_drive"},
            keeps_its_tail_in,
            "will_not_drift",
        ),
        ("sedan", {"car_controller.motor_torque": 9000}, spins_its_wheels, "wheelspin"),
        (
            "sedan",
            {"rigidbody.drag": 0, "wheels.all.wheel_damping_rate": 0},
            never_slows,
            "no_resistance",
        ),
        ("sedan", {"wheels.3.sideways_friction.stiffness": 2}, turns_unevenly, "uneven_wheels"),
        ("sedan", {"anti_roll_bar.front": 1e7}, shakes, "unstable_suspension"),
        ("sedan", {"rigidbody.inertia_tensor": (1, 1, 1)}, shakes, "unstable_suspension"),
    ],
)
def test_each_fault_is_found_and_its_fix_takes_it_away(base, changes, misbehaves, rule):
    car = load(base).with_values(changes)
    assert misbehaves(car)
    finding = findings_of(car)[rule]
    assert finding.fix and finding.field
    fixed = car.with_values(finding.fix)
    assert not misbehaves(fixed)
    after = findings_of(fixed)
    assert rule not in after
    assert all(each.severity is not Severity.ERROR for each in after.values())


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ({"wheels.all.forward_friction.asymptote_slip": 0.3}, "curve_order"),
        ({"rigidbody.inertia_tensor.y": 9000}, "inertia"),
        ({"physics_material.dynamic_friction": 2}, "material"),
    ],
)
def test_what_no_run_shows_is_never_an_error_and_gets_no_fix(changes, rule):
    finding = findings_of(load("sedan").with_values(changes))[rule]
    assert finding.severity is not Severity.ERROR and finding.fix == {}


def test_a_formula_alone_makes_no_error():
    """PhysX takes the tyres' forces at their force points, so this van outgrips its limit."""
    car = load("van").with_values({"wheels.all.sideways_friction.stiffness": 1.5})
    assert not rolls_over(car)
    assert errors_of(car) == []


def test_a_car_that_is_too_dear_to_drive_is_not_called_stuck():
    fine = {"simulation": {"fixed_timestep": 0.001, "steps_above_threshold": 200}}
    assert list(findings_of(load("sedan").with_values(fine))) == ["not_examined"]


def test_a_fault_with_no_cure_is_given_no_cause():
    finding = findings_of(load("track-day").with_values({"wheels.all.pacejka.grip": 0}))
    assert finding["will_not_move"].fix == {}
    assert finding["will_not_move"].explanation.endswith("No change that was tried cures it.")


def test_one_fix_clears_faults_that_hide_each_other():
    car = load("unity-default").with_values(UNITY_4 | {"rigidbody.mass": 1, "wheels.all.mass": 1})
    (finding,) = examine(car)
    assert errors_of(car.with_values(finding.fix)) == []


@pytest.mark.parametrize("preset", bundled_presets(), ids=lambda preset: preset.name)
def test_bundled_presets_are_sound_but_for_unitys_defaults(preset):
    car = load(preset.path)
    faults = [each.rule for each in examine(car) if each.severity is not Severity.ADVICE]
    assert faults == (["no_resistance"] if preset.name == "unity-default" else [])


def test_advice_depends_on_the_intent():
    car = load("winged-gt")
    rules = {intent: findings_of(replace(car, intent=intent)) for intent in Intent}
    assert rules[Intent.ROAD]["ride_frequency"].severity is Severity.ADVICE
    assert "ride_frequency" not in rules[Intent.RACE] | rules[Intent.ARCADE]


def test_intent_and_muted_rules_are_kept_in_the_preset(tmp_path):
    car = replace(load("unity-default"), intent=Intent.DRIFT, muted=("wheel_chatter",))
    write_preset(car, path := tmp_path / "car.toml")
    assert load(path) == car and "# Every wheel value" in path.read_text()
    assert "wheel_chatter" not in findings_of(load(path))
    write_preset(replace(car, intent=None, muted=()), path)
    assert load(path) == load("unity-default")


@pytest.mark.parametrize(("line", "cause"), [('intent = "rally"', "road"), ("muted = 3", "list")])
def test_a_bad_instruction_is_refused_with_its_cause(tmp_path, line, cause):
    (path := tmp_path / "car.toml").write_text(f"format = 1\n{line}\n")
    with pytest.raises(InputError, match=cause):
        load(path)


def test_the_substeps_of_the_timestep_check_end_the_chatter():
    car = load("unity-default")
    results = check_timesteps(car.vehicle)
    assert [each.rate for each in results] == [30, 50, 100, 200]

    def flicker(car):
        runs = (simulate(car, 2, throttle=0.02, initial_speed=speed) for speed in (1, 5.05))
        return max(np.abs(run["fl_long_slip"][len(run["t"]) // 2 :]).mean() for run in runs)

    for each in results:
        at_rate = car.with_values({"simulation.fixed_timestep": 1 / each.rate})
        assert (flicker(at_rate) > 0.05) == (each.chatters_up_to > 0) == (each.rate < 200)
        assert flicker(at_rate.with_values(each.substeps)) < 0.05


def test_cars_that_shipped_in_games_get_no_error(shared):
    files = [*(shared / "unity").rglob("*.prefab"), *(shared / "unity").rglob("*.unity")]
    cars = {}
    for file in sorted(files):
        try:
            cars |= {car.vehicle: car for car in cars_in(file)}
        except InputError:  # Not every file holds a car.
            continue
    assert len(cars) > 15
    for car in cars.values():
        assert errors_of(car) == [], car.name
