"""Tests in a straight line: launch, braking, coast-down, bump and drop, and parking on a slope."""

from math import atan, cos, pi, sin

import numpy as np

from physics.components.aerodynamics import AIR_DENSITY
from physics.driver import Driver, line_through
from physics.ground import Form, Terrain, plane, shape
from physics.vectors import Vec3
from workbench.manoeuvres.trial import (
    HUNDRED,
    G,
    Trial,
    UnfinishedError,
    crossing,
    first,
    require_control,
    require_upright,
    smoothed,
)

STRAIGHT_AHEAD = line_through([0.0, 0.0], [0.0, 1e6])
LONGEST_RUN = 600.0  # s
SPELL = 20.0  # A long run is driven this much at a time, s.
SLOPE = 0.2
BUMP_SPEED, DROP = 30 / 3.6, 0.1


def acceleration(trial: Trial) -> None:
    trial.start()
    speeds: list[float] = []
    while len(speeds) < 2 or abs(speeds[-1] - speeds[-2]) > 1e-3 * speeds[-1] + 1e-3:
        if len(speeds) * SPELL >= LONGEST_RUN:
            raise UnfinishedError(f"its speed had not settled after {LONGEST_RUN:.0f} s")
        run = trial.drive(SPELL, Driver(), STRAIGHT_AHEAD, throttle=1.0)
        reached = crossing(run["t"], run["speed"], HUNDRED)
        if reached is not None and "zero_to_100_s" not in trial.metrics:
            trial.metrics["zero_to_100_s"] = reached
        require_control(run)
        speeds.append(float(run["speed"][len(run["t"]) * 3 // 4 :].mean()))
    trial.metrics["top_speed_mps"] = speeds[-1]
    if "zero_to_100_s" not in trial.metrics:
        raise UnfinishedError("cannot reach 100 km/h")


def braking(trial: Trial) -> None:
    trial.start(HUNDRED)
    run = trial.drive(30.0, brake=1.0)
    stopped = first(run["speed"] < 0.1)
    run = trial.drop_after(len(run["t"]) if stopped is None else stopped + 1)
    require_control(run)
    if stopped is None:
        raise UnfinishedError("had not stopped after 30 s")
    distance = float(run["distance"][-1])
    trial.metrics |= {"braking_100_m": distance, "braking_mean_g": HUNDRED**2 / (2 * distance * G)}


def coast_down(trial: Trial) -> None:
    """Fits F = F0 + F1·v + F2·v² from 115 km/h, or the car's cap, down to 15 km/h."""
    trial.start(min(115 / 3.6, trial.speed_cap))
    trial.engine.state.drivetrain.gear = 0
    trial.drive(0.5)
    run = trial.drive(180.0)
    slow = first(run["speed"] < 15 / 3.6)
    run = trial.drop_after(len(run["t"]) if slow is None else slow)
    require_control(run)
    speed = run["speed"]
    if len(speed) < 10 or speed[-1] > 0.8 * speed[0]:
        raise UnfinishedError("hardly slows down" if len(speed) >= 10 else "stops at once")
    force = -trial.vehicle.rigidbody.mass * np.diff(speed) / trial.dt
    square, linear, constant = np.polyfit((speed[1:] + speed[:-1]) / 2, force, 2)
    trial.metrics |= {
        "rolling_resistance": constant / (trial.vehicle.rigidbody.mass * G),
        "linear_drag_n_per_mps": linear,
        "drag_area_m2": 2 * square / AIR_DENSITY,
    }


def ride(trial: Trial) -> None:
    """A drop of 0.1 m, then a cosine hump 50 mm high and 2 m long at 30 km/h."""
    trial.start()
    rest = trial.engine.state.body.position.y
    trial.engine.state.body.position.y += DROP
    run = trial.drive(6.0, brake=1.0)
    require_upright(run)
    moving = np.flatnonzero(np.abs(run["py"] - rest) > 0.02 * DROP)
    settles = len(moving) > 0 and moving[-1] < len(run["t"]) - 1 / trial.dt
    if settles:
        trial.metrics["drop_settling_s"] = float(run["t"][moving[-1]])

    ahead = Vec3(0.0, 0.0, 3.5 * BUMP_SPEED + trial.wheelbase)
    hump = shape(Form.RIDGE, ahead, Vec3(2.0, 0.05, 30.0), Vec3(0.0, 90.0, 0.0))
    trial.cruise(BUMP_SPEED, Terrain((plane(), hump)))
    run = trial.drive(5.0, Driver(BUMP_SPEED))
    require_control(run)
    trial.metrics |= {
        "bump_peak_g": float(np.abs(smoothed(run["vert_accel"], trial.dt, 0.02)).max() / G),
        "bump_travel_m": float(np.ptp(trial.wheels("jounce"), axis=0).max()),
        "bump_airborne_s": float((trial.wheels("grounded") == 0).any(axis=1).sum() * trial.dt),
    }
    if not settles:
        raise UnfinishedError("was still bouncing 5 s after the drop")


def slope_hold(trial: Trial) -> None:
    """The worse of facing up a 20 % slope and standing across it, with the brake on for 10 s."""
    slope, creeps = Terrain((plane(Vec3(0.0, cos(atan(SLOPE)), -sin(atan(SLOPE)))),)), []
    for heading in (pi / 2, 0.0):
        trial.start(0.0, slope, heading)
        trial.drive(2.0, brake=1.0)
        run = trial.drive(10.0, brake=1.0)
        require_upright(run)
        creeps.append(float(np.linalg.norm([np.ptp(run[axis]) for axis in ("px", "py", "pz")])))
    trial.metrics["slope_creep_m"] = max(creeps)
