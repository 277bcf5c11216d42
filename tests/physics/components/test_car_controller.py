from math import degrees, radians, tan

import numpy as np
import pytest

from tests.rigs import G, drive, plain_car, thrown

WHEELS = ("fl", "fr", "rl", "rr")


def started(speed=0.0, **settings):
    engine = thrown(plain_car(car_controller=settings), (0, 0, 0))
    engine.set_speed(speed)
    return engine


def last(run, channel):
    return [run[f"{wheel}_{channel}"][-1] for wheel in WHEELS]


@pytest.mark.parametrize(
    ("drive_type", "torques"),
    [
        ("front_wheel_drive", [500, 500, 0, 0]),
        ("rear_wheel_drive", [0, 0, 500, 500]),
        ("four_wheel_drive", [250] * 4),
    ],
)
def test_driven_wheels_share_the_torque(drive_type, torques):
    run = drive(started(drive_type=drive_type), 0.02, throttle=0.5)
    assert last(run, "motor_torque") == torques


def test_reverse_drives_backwards_and_the_brake_only_brakes():
    assert drive(started(), 0.6, throttle=1, reverse=1)["forward_speed"][-1] < -0.5
    assert abs(drive(started(), 0.6, brake=1)["pz"][-1]) < 1e-6


def test_bias_splits_the_brakes_and_the_handbrake_is_on_the_rear():
    run = drive(started(brake_torque=1000, brake_bias=0.7), 0.02, brake=0.5)
    assert last(run, "brake_torque") == pytest.approx([700, 700, 300, 300])
    assert last(drive(started(), 0.02, handbrake=1), "brake_torque") == [0, 0, 4000, 4000]


@pytest.mark.parametrize("steer", [1, -0.5])
def test_full_ackermann_aims_both_wheels_about_one_centre(steer):
    left, right, *rear = last(drive(started(ackermann=1), 0.02, steer=steer), "steer_deg")
    radius = 2.7 / tan(radians(30 * steer))
    assert 2.7 / tan(radians(left)) == pytest.approx(radius + 0.8)
    assert 2.7 / tan(radians(right)) == pytest.approx(radius - 0.8)
    assert rear == [0, 0]


@pytest.mark.parametrize(("speed", "lock"), [(0, 30), (35, 6), (50, 6)])
def test_lock_narrows_with_speed(speed, lock):
    run = drive(started(speed, speed_sensitive_steering=True), 0.02, steer=1)
    assert run["fl_steer_deg"][0] == pytest.approx(lock)


def test_speed_is_the_cap_plus_one_step_of_acceleration():
    run = drive(started(9.5, top_speed=10), 0.8, throttle=1)
    assert run["speed"][-1] == pytest.approx(10 + 0.02 * 2000 / 0.5 / 1500, abs=0.002)


def test_downforce_is_linear_in_speed():
    car = plain_car(car_controller={"downforce": 100}, simulation={"steps_above_threshold": 1})
    engine = thrown(car, (0, 0, 0))
    engine.set_speed(30)
    assert sum(last(drive(engine, 1.5), "load")) == pytest.approx(1500 * G + 3000, rel=0.003)


def test_steer_helper_turns_the_velocity_with_the_nose():
    car = plain_car(
        car_controller={"steer_helper": 0.6},
        wheels={"all": {"forward_friction.stiffness": 0, "sideways_friction.stiffness": 0}},
    )
    engine = thrown(car, (0, 0, 0), velocity=(0, 0, 10))
    engine.state.body.angular_velocity.y = 0.5
    run = drive(engine, 1.0)
    course = degrees(np.arctan2(run["vx"][-1], run["vz"][-1]))
    assert course == pytest.approx(0.6 * degrees(run["heading"][-2]), rel=1e-3)


def test_traction_control_takes_ten_newton_metres_a_step_for_each_spinning_wheel():
    engine = started(6, traction_control=1, motor_torque=20_000, drive_type="rear_wheel_drive")
    run = drive(engine, 0.3, throttle=1)
    assert run["rl_long_slip"][-3] > 0.3
    assert 2 * np.diff(run["rl_motor_torque"])[-1] == pytest.approx(-20)
