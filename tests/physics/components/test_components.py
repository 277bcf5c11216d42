"""The components that both the WheelCollider and the Pacejka model can use."""

from math import degrees, pi

import numpy as np
import pytest

from physics.car.paths import edited
from physics.sim.engine import controls_of
from physics.sim.telemetry import Run
from physics.world.ground import SURFACES, Terrain, plane
from tests.rigs import G, drive, rolling, thrown
from workbench import load

pytestmark = pytest.mark.long
both_models = pytest.mark.parametrize("model", ["wheel_collider", "pacejka"])
EIGHT_GEARS = [4.0, 3.0, 2.3, 1.8, 1.45, 1.2, 1.0, 0.85]
NO_WHEELSPIN = {"car_controller.drive_type": "four_wheel_drive"}


def sedan(model, **changes):
    return edited(load("sedan").vehicle, {"model": model, **changes})


def keys(engine, seconds, **held):
    steps = round(seconds / engine.timestep)
    return Run(engine.vehicle, engine.run(steps, controls_of(**held), are_keys=True))


@both_models
def test_automatic_goes_up_through_any_number_of_gears_at_the_limit_and_comes_back(model):
    engine = rolling(
        sedan(
            model,
            drivetrain={
                "gear_ratios": EIGHT_GEARS,
                "final_drive_ratio": 6,
                "max_torque": 140,
                "max_power": 75e3,
            },
            **NO_WHEELSPIN,
        )
    )
    run = drive(engine, 90, throttle=1)
    shifts = np.flatnonzero(np.diff(run["gear"]))
    assert list(run["gear"][shifts + 1]) == list(range(2, 9))
    assert run["rpm"][shifts[1:]] == pytest.approx(6400, rel=0.02)
    mean_spin = (run["fl_omega"][-2] + run["rl_omega"][-2]) / 2  # As the step found them.
    assert run["rpm"][-1] == pytest.approx(mean_spin * 0.85 * 6 * 30 / pi, rel=1e-3)
    assert drive(engine, 12, brake=0.6)["gear"][-1] == 1


@both_models
def test_manual_box_shifts_once_for_each_pull_and_eases_the_throttle_back_in(model):
    engine = rolling(
        sedan(model, drivetrain={"automatic": False, "shift_speed": 0.4}, **NO_WHEELSPIN)
    )
    run = drive(engine, 6, throttle=1)
    assert run["rpm"][-50:].mean() == pytest.approx(6400, rel=0.04)
    assert (run["engine_torque"][run["rpm"] > 6400 + 167] <= 1e-9).all()  # The limiter.
    run = drive(engine, 1, throttle=1, shift=1)
    assert set(run["gear"]) == {2}
    assert run["throttle_applied"][[0, 10, 20]] == pytest.approx([0, 0.5, 1])
    run = drive(engine, 0.08, shift=[-1, 0, -1, 0])
    assert list(run["gear"]) == [1, 1, 0, 0]
    assert drive(engine, 1, throttle=1)["long_accel"][-1] < 0


@both_models
def test_removing_the_gear_in_use_drops_to_the_highest_that_is_left(model):
    engine = rolling(sedan(model, drivetrain={}), 50)
    engine.change(edited(engine.vehicle, {"drivetrain.gear_ratios": [3.0, 1.0]}))
    assert drive(engine, 0.02)["gear"][0] == 2


@both_models
def test_differential_lock_moves_torque_to_the_slower_wheel(model):
    engine = rolling(sedan(model, drivetrain={"differential_lock_coefficient": 30}), 6)
    run = drive(engine, 2, throttle=0.2, steer=0.8)
    spread = run["fl_omega"][-2] - run["fr_omega"][-2]
    assert spread > 0.5
    assert run["fr_motor_torque"][-1] - run["fl_motor_torque"][-1] == pytest.approx(30 * spread)


@both_models
def test_anti_roll_bars_cut_roll_by_their_share_of_the_stiffness(model):
    rolls = []
    for bar in (0, 3000):
        car = sedan(
            model, anti_roll_bar={"front": bar, "rear": bar}, rigidbody={"center_of_mass.y": 0.8}
        )
        run = drive(rolling(car, 15), 5, throttle=0.12, steer=0.15)
        rolls.append(run["roll"][-1] / run["lat_accel"][-1])
    springs = 34_000 + 31_000 if model == "wheel_collider" else 1400 * G / 0.24
    lever = 0.8 - (0.1 if model == "wheel_collider" else 0.45)
    # Each wheel's travel counts twice in a bar; the weight leans on the roll.
    soft, stiff = (2 * 0.78**2 * k - 1400 * G * lever for k in (springs, springs + 4 * 3000 / 0.24))
    assert rolls[1] / rolls[0] == pytest.approx(soft / stiff, rel=0.05)


def hard_stops(model, steer):
    return (
        drive(
            rolling(sedan(model, car_controller={"brake_torque": 6000}, **extra), 28),
            5,
            brake=1,
            steer=steer,
        )
        for extra in ({}, {"anti_lock_brakes": {}})
    )


@both_models
def test_anti_lock_brakes_keep_the_wheels_turning_and_stop_sooner(model):
    locked, eased = hard_stops(model, steer=0)
    assert locked["fl_omega"][20] == 0
    assert eased["fl_omega"][eased["speed"] > 4][5:].min() > 0
    assert eased["abs_active"].any()
    assert eased["distance"][-1] < 0.95 * locked["distance"][-1]


def test_only_a_turning_pacejka_wheel_steers():
    """A WheelCollider keeps its side force even when locked, so it has nothing to gain."""
    locked, eased = hard_stops("pacejka", steer=0.2)
    assert abs(locked["px"][-1]) < 0.2
    assert eased["px"][-1] > 3


@both_models
def test_traction_control_keeps_wheelspin_near_the_peak(model):
    power = {"car_controller.motor_torque": 5000}
    free, held = (
        drive(rolling(sedan(model, **power, **extra), 5), 4, throttle=1)
        for extra in ({}, {"traction_control": {}})
    )
    assert free["fl_long_slip"][100:].mean() > 0.7
    assert held["fl_long_slip"][100:].mean() < 0.4
    assert held["speed"][-1] > free["speed"][-1]


@both_models
@pytest.mark.parametrize(("steer", "grip"), [(0.3, 0.6), (-0.3, 1)])
def test_traction_helper_acts_only_while_steering_into_the_slide(model, steer, grip):
    engine = thrown(
        sedan(model, traction_helper={"compensation_factor": 0.4}), (0, 0, 0), velocity=(5, 0, 15)
    )
    engine.state.body.angular_velocity.y = -1.0
    run = drive(engine, 0.02, steer=steer)
    assert (run["fl_grip"][0], run["rl_grip"][0]) == pytest.approx((grip, 1))


@both_models
def test_input_ramps_take_their_stated_times_and_leave_analogue_controls_alone(model):
    ramps = {
        "throttle_time": 2,
        "steer_time": 0.5,
        "velo_steer_time": 0.1,
        "steer_release_time": 0.25,
    }
    car = sedan(model, input_ramps=ramps | {"steer_correction_factor": 0})
    assert keys(rolling(car, 10), 1, throttle=1)["throttle"][-1] == pytest.approx(0.5)
    engine = rolling(car, 20)
    assert keys(engine, 0.5, steer=1)["steer"][-1] == pytest.approx(0.5 / 2.5, rel=0.01)
    assert keys(engine, 0.04)["steer"][-1] == pytest.approx(0.2 - 0.04 / 0.25, abs=0.003)
    assert drive(rolling(car), 0.02, throttle=1)["throttle"][0] == 1


def test_steer_correction_hurries_the_wheel_towards_the_slide():
    car = sedan("pacejka", input_ramps={"steer_time": 1, "velo_steer_time": 0})
    into, away = (keys(thrown(car, (0, 0, 0), velocity=(5, 0, 15)), 0.02, steer=s) for s in (1, -1))
    ideal = degrees(np.arctan2(5, 15)) / 34
    assert (into["steer"][0], away["steer"][0]) == pytest.approx((0.02 * (1 + 4 * ideal), -0.02))


@both_models
@pytest.mark.parametrize("index", range(len(SURFACES)), ids=[s.name for s in SURFACES])
def test_surfaces_change_grip_only_with_the_component(model, index):
    def braking(surface, **extra):
        car = sedan(model, **{"car_controller.brake_torque": 9000, "rigidbody.drag": 0}, **extra)
        run = drive(rolling(car, 30, Terrain((plane(surface=surface),), SURFACES)), 1.5, brake=1)
        return run["long_accel"][-10:].mean()

    factor = SURFACES[index].material.dynamic_friction / 0.6
    assert braking(index) == braking(0)
    assert braking(index, surface_grip={}) == pytest.approx(factor * braking(0), rel=0.04)


@pytest.mark.parametrize("model", ["wheel_collider", "arcade", "pacejka"])
def test_flip_reset_rights_the_car_after_its_time_and_keeps_its_heading(model):
    run = drive(thrown(sedan(model, flip_reset={"reset_time": 2}), (0, 1.45, 0), (0, 40, 180)), 6)
    assert run["t"][np.argmax(np.abs(run["roll"]) < 1)] == pytest.approx(2, abs=0.021)
    assert run["fl_grounded"][-1] == 1
    assert abs(run["roll"][-1]) < 0.01
    assert degrees(run["heading"][-1]) == pytest.approx(40, abs=1)
