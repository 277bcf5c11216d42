"""Figures for the Car Tutorial's script, worked out for a point mass apart from this engine.

They ignore the suspension, so a moving car is held to 3 %.
"""

from math import degrees

import numpy as np
import pytest

from physics.car.paths import edited
from physics.core.vectors import Vec3, put
from physics.models import arcade
from tests.rigs import drive, rolling, thrown
from workbench import load

MPH = 0.44704
GEAR_SPEEDS = {
    160: [17.882, 31.293, 41.351, 48.895, 54.553],
    180: [20.117, 35.204, 46.520, 55.007, 61.372],
}
GEAR_FORCES = {
    160: [419.24, 1283.92, 2241.95, 3134.57, 3901.97],
    180: [530.60, 1624.96, 2837.46, 3967.19, 4938.43],
}
TIMES = [0.5, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20]
SPEEDS = {
    160: [3.31, 7.22, 13.36, 17.02, 23.44, 32.77, 39.98, 50.77, 57.19, 59.91, 61.53],
    180: [3.88, 8.77, 16.09, 20.01, 30.55, 39.99, 46.51, 58.84, 64.21, 66.77, 68.48],
}
UPSHIFTS = {160: [3.40, 4.82, 6.30, 7.88], 180: [3.08, 4.46, 6.04, 7.76]}
TO_60_MPH = {160: 4.28, 180: 3.74}
TOP_SPEED = {160: 62.466, 180: 70.274}
AFTER_LIFTING = {160: 55.987, 180: 62.986}
IN_REVERSE = {160: 20.475, 180: 23.035}
BRAKING = {160: (2.28, 25.6), 180: (1.90, 22.0)}
YAW_RATES = {
    160: [0.8660, 1.3602, 1.2204, 1.0806, 1.0000],
    180: [0.8660, 1.3757, 1.2515, 1.1272, 1.0000],
}
both_cars = pytest.mark.parametrize("mph", [160, 180])


def coupe(mph=180, quirks=True, **changes):
    settings = {"arcade": {"top_speed": mph * MPH, "original_quirks": quirks}}
    return edited(edited(load("tutorial-coupe").vehicle, settings), changes)


def moving(car, speed):
    """At ride height without the wait for settling."""
    engine = thrown(car, (0, 0.08, 0))
    drive(engine, 0.02)
    engine.set_speed(speed)
    return engine


def near(expected):
    return pytest.approx(expected, rel=0.03)


def time_to(run, speed):
    return run["t"][np.argmax(run["speed"] >= speed)]


@both_cars
def test_gear_table(mph):
    p = coupe(mph).arcade
    assert [arcade.gear_speed(p, n) for n in range(1, 6)] == pytest.approx(
        GEAR_SPEEDS[mph], abs=6e-4
    )
    assert [arcade.gear_power(p, n) for n in range(1, 6)] == pytest.approx(
        GEAR_FORCES[mph], abs=6e-3
    )


@pytest.mark.long
@both_cars
def test_launch_top_speed_and_lifting_off(mph):
    engine = rolling(coupe(mph))
    run = drive(engine, 60, throttle=0.5)  # Only the throttle's sign counts.
    assert np.interp(TIMES, run["t"], run["speed"]) == near(SPEEDS[mph])
    assert [run["t"][np.argmax(run["gear"] == n)] for n in range(2, 6)] == near(UPSHIFTS[mph])
    assert time_to(run, 60 * MPH) == near(TO_60_MPH[mph])
    assert run["speed"][-1] == near(TOP_SPEED[mph])
    assert drive(engine, 20)["speed"][-1] == near(AFTER_LIFTING[mph])


@pytest.mark.long
@both_cars
def test_reverse_and_braking(mph):
    backwards = drive(rolling(coupe(mph)), 15, throttle=1, reverse=1)
    assert -backwards["forward_speed"][-1] == near(IN_REVERSE[mph])
    run = drive(rolling(coupe(mph), 100 / 3.6), 4, brake=1)
    assert (run["t"][np.argmax(run["speed"] < 0.1)], run["distance"][-1]) == near(BRAKING[mph])


@pytest.mark.long
@pytest.mark.parametrize("dt", [0.01, 0.04])
@both_cars
def test_timestep_does_not_leak_into_the_forces(mph, dt):
    run = drive(rolling(coupe(mph, simulation={"fixed_timestep": dt})), 6, throttle=1)
    assert time_to(run, 60 * MPH) == near(TO_60_MPH[mph])


@both_cars
def test_imposed_yaw_rate_at_full_lock(mph):
    rates = []
    for speed in (3, 10, 20, 30, 50):
        engine = moving(coupe(mph), speed)
        run = drive(engine, 0.02, steer=1)
        rates.append(engine.state.arcade.yaw_rate)
        assert run["heading"][0] == pytest.approx(0.02 * run["yaw_rate"][0], rel=1e-3)
    assert rates == pytest.approx(YAW_RATES[mph], abs=2e-4)


def test_offset_pivot_doubles_the_distance_at_low_speed():
    engine = moving(coupe(), 3)
    assert drive(engine, 0.02, steer=1)["pz"][0] == near(2 * 3 * 0.02)


def test_nothing_drives_or_steers_in_the_air():
    run = drive(thrown(coupe(), (0, 5, 0)), 0.2, throttle=1, steer=1)
    assert not any(run[name].any() for name in ("can_drive", "can_steer", "vz", "heading"))
    assert run["engine_power"][-1] > 0


def test_tyre_grip_falls_with_the_square_of_side_speed():
    grips = []
    for side_speed in (0, 10, 18):
        engine = moving(coupe(), 0)
        put(engine.state.body.velocity, Vec3(side_speed, 0, 0))
        grips.append(drive(engine, 0.02)["fl_grip"][0])
    assert grips == pytest.approx([1, 200 / 300, 0], abs=1e-3)


@pytest.mark.long
@pytest.mark.parametrize(("held", "recovery"), [(1, 1), (7, 5)])
def test_slide_recovers_over_the_time_held_up_to_five_seconds(held, recovery):
    engine = rolling(coupe(), 30)
    assert drive(engine, held, handbrake=1)["handbrake_slide"].min() == 1
    slide = drive(engine, 6)["handbrake_slide"]
    assert 0.02 * np.count_nonzero(slide > 1e-9) == pytest.approx(recovery, abs=0.021)


@pytest.mark.parametrize(("quirks", "slide"), [(True, 0), (False, 1)])
def test_second_pull_during_recovery_gives_no_slide_in_the_original(quirks, slide):
    run = drive(moving(coupe(quirks=quirks), 30), 0.16, handbrake=[1, 1, 1, 1, 0, 1, 1, 1])
    assert run["handbrake_slide"][-1] == slide


def test_handbrake_adds_its_own_turn_and_is_safe_at_rest():
    engine = moving(coupe(), 20)
    drive(engine, 0.02, handbrake=1, steer=1)
    extra = degrees(engine.state.arcade.yaw_rate - YAW_RATES[180][2])
    assert extra == pytest.approx(2 * 20 * (1 - 20 / (180 * MPH)), rel=1e-3)
    assert drive(moving(coupe(), 0), 0.1, handbrake=1)["speed"][-1] < 0.05


@pytest.mark.long
@pytest.mark.parametrize("drag", [0.5, 1, 2])
def test_without_quirks_top_speed_is_reached_and_the_car_coasts_to_a_stop(drag):
    engine = rolling(coupe(quirks=False, arcade={"drag_multiplier.z": drag}))
    assert drive(engine, 120, throttle=1)["speed"][-1] == pytest.approx(180 * MPH, rel=0.005)
    run = drive(engine, 50)
    assert run["long_accel"][100] == near(-arcade.COASTING)
    assert run["speed"][-1] < 1e-3


@pytest.mark.long
def test_without_quirks_the_throttle_is_analogue():
    half, full = (drive(rolling(coupe(quirks=False)), 0.5, throttle=t) for t in (0.5, 1))
    assert half["speed"][-1] == near(full["speed"][-1] / 2)
