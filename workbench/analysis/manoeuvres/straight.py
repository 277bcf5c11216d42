"""Tests in a straight line: launch, braking, coast-down, bump and drop, and parking on a slope."""

from math import atan, cos, pi, sin
from typing import Any

import numpy as np

from physics.car.scripted import program_of
from physics.car.vehicle import Vehicle
from physics.components.aerodynamics import AIR_DENSITY
from physics.core.vectors import Vec3
from physics.sim.driver import Driver
from physics.sim.telemetry import Run
from physics.world.ground import Form, Surface, Terrain, plane, shape
from workbench.analysis.manoeuvres import scripted
from workbench.analysis.manoeuvres.keeping_straight import drive_straight
from workbench.analysis.manoeuvres.trial import (
    G,
    Trial,
    UnfinishedError,
    crossing,
    first,
    require_control,
    require_upright,
    smoothed,
)
from workbench.common.sentences import kmh

LONGEST_RUN = 600.0  # s
SPELL = 20.0  # A long run is driven this much at a time, s.
SLOPE = 0.2
LONGEST_LAG = 0.5  # A car that stands for longer under throttle waits for a countdown, s.
MOST_MISFIT = 0.15  # Of the mean force, for scripts' forces to pass for drag.
BUMP_SPEED, DROP = 30 / 3.6, 0.1
COAST_FROM, COAST_TO = 115 / 3.6, 15 / 3.6
NO_GRIP = Terrain(surfaces=(Surface("No grip", tyre_grip=0.0),))


def _countdown(trial: Trial) -> float:
    run = trial.whole_run
    wait = (first(np.abs(run["forward_speed"]) > 0.05) or 0) * trial.dt
    return wait if trial.is_scripted and wait > LONGEST_LAG else 0.0


def acceleration(trial: Trial) -> None:
    trial.start()
    speeds: list[float] = []
    while len(speeds) < 2 or abs(speeds[-1] - speeds[-2]) > 1e-3 * speeds[-1] + 1e-3:
        if len(speeds) * SPELL >= LONGEST_RUN:
            raise UnfinishedError(f"its speed had not settled after {LONGEST_RUN:.0f} s")
        run = drive_straight(trial, SPELL, throttle=1.0)
        reached = crossing(run["t"], run["speed"], trial.test_speed)
        if reached is not None and "zero_to_100_s" not in trial.metrics:
            trial.metrics["zero_to_100_s"] = reached - _countdown(trial)
        require_control(run)
        speeds.append(float(run["speed"][len(run["t"]) * 3 // 4 :].mean()))
    trial.metrics["top_speed_mps"] = speeds[-1]
    if "zero_to_100_s" not in trial.metrics:
        raise UnfinishedError("cannot reach " + kmh(trial.test_speed))


def braking(trial: Trial) -> None:
    trial.start(trial.test_speed)

    def has_stopped(run: Run) -> Any:
        is_reversing = (run["forward_speed"] < 0.0) & trial.is_scripted  # It may pass 0 in a step.
        return (run["speed"] < trial.stopped_speed) | is_reversing

    run, stopped = trial.drive_until(has_stopped, 30.0, spell=2.0, brake=1.0)
    run = trial.drop_after(len(run["t"]) if stopped is None else stopped + 1)
    require_control(run)
    if stopped is None:
        raise UnfinishedError("had not stopped after 30 s")
    distance = float(run["distance"][-1])
    mean_g = trial.test_speed**2 / (2 * distance * G)
    trial.metrics |= {"braking_100_m": distance, "braking_mean_g": mean_g}


def coast_down(trial: Trial) -> None:
    """Fits F = F0 + F1·v + F2·v² from 115 km/h, or the car's cap, down to 15 km/h."""
    fastest = min(COAST_FROM, trial.speed_cap)
    if trial.is_scripted:
        trial.require_speed(2.0 * COAST_TO)
        fastest = min(fastest, 0.95 * trial.speed_cap)
    _start_in_neutral(trial, fastest)
    trial.drive(0.5)
    run, slow = trial.drive_until(lambda run: run["speed"] < COAST_TO, 180.0, spell=SPELL)
    run = trial.drop_after(len(run["t"]) if slow is None else slow)
    require_control(run)
    speed = run["speed"]
    if len(speed) < 10 or speed[-1] > 0.8 * speed[0]:
        raise UnfinishedError("hardly slows down" if len(speed) >= 10 else "stops at once")
    mass, wheels = trial.started.rigidbody.mass, trial.engine.rig.wheels
    per_spin = [wheel.spin_inertia / wheel.declared.radius for wheel in wheels]
    momentum = mass * speed + (trial.wheels("omega") * per_spin).sum(axis=1)
    force, square = -np.diff(momentum) / trial.dt, _square_drag(trial.vehicle, fastest)
    linear, constant = np.polyfit(speed[:-1], force - square * speed[:-1] ** 2, 1)
    if trial.is_scripted:
        fit = constant + linear * speed[:-1] + square * speed[:-1] ** 2
        misfit = np.abs(smoothed(force - fit, trial.dt, 0.3)).mean()
        pushes = -min(constant, linear * fastest, square * fastest**2)
        if max(misfit, pushes) > MOST_MISFIT * force.mean():
            raise UnfinishedError("is slowed by its scripts in a way that is no drag")
    trial.metrics |= {
        "rolling_resistance": constant / (mass * G),
        "linear_drag_n_per_mps": linear,
        "drag_area_m2": 2 * square / AIR_DENSITY,
    }


def _start_in_neutral(trial: Trial, speed: float) -> None:
    trial.start(speed)
    trial.engine.state.drivetrain.gear = 0


def _square_drag(vehicle: Vehicle, fastest: float) -> float:
    """F2, from short coasts with no grip, in which the wheels cannot slow the body.

    The losses of wheels that chatter or slip are no straight line, and would pass for air drag.
    """
    trial, speeds, slowing = Trial(vehicle), [], []
    for start in np.linspace(COAST_TO, fastest, 5).tolist():
        _start_in_neutral(trial, start)
        trial.engine.terrain = NO_GRIP
        speed = np.append(start, trial.drive(0.5)["vz"])
        rolling = speed[:-1] > COAST_TO / 2  # The air and the arcade model let go of a slow car.
        speeds.append(speed[:-1][rolling])
        slowing.append(-np.diff(speed)[rolling] / trial.dt)
    square = np.polyfit(np.concatenate(speeds), np.concatenate(slowing), 2)[0]
    return trial.started.rigidbody.mass * float(square)


def ride(trial: Trial) -> None:
    """A drop of 0.1 m, then a cosine hump 50 mm high and 2 m long at 30 km/h."""
    if not trial.vehicle.wheels:
        if not ((program := program_of(trial.vehicle)) and program.rays):
            raise UnfinishedError("has no suspension")
        trial.omit("has no WheelColliders", "bump_travel_m", "bump_airborne_s")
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
        "bump_travel_m": float(np.ptp(trial.wheels("jounce"), axis=0).max(initial=0.0)),
        "bump_airborne_s": float((trial.wheels("grounded") == 0).any(axis=1).sum() * trial.dt),
    }
    if not settles:
        raise UnfinishedError("was still bouncing 5 s after the drop")


def _rolls_off_unbraked(trial: Trial) -> bool:
    """As where the brake is reverse gear: at a crawl, the pedal makes no difference."""
    braked, free = (scripted.motion_under(trial.engine, 2.0, brake=each) for each in (1.0, 0.0))
    step = first(np.linalg.norm(np.diff(free, axis=0), axis=1) > 0.3 * trial.dt)
    return step is not None and step > 0 and np.array_equal(braked[: step + 1], free[: step + 1])


def slope_hold(trial: Trial) -> None:
    """The worse of facing up a 20 % slope and standing across it, with the brake on for 10 s."""
    slope, creeps = Terrain((plane(Vec3(0.0, cos(atan(SLOPE)), -sin(atan(SLOPE)))),)), []
    for heading in (pi / 2, 0.0):
        trial.start(0.0, slope, heading)
        if trial.is_scripted and _rolls_off_unbraked(trial):
            raise UnfinishedError("has no brake that acts at rest")
        trial.drive(2.0, brake=1.0)
        run = trial.drive(10.0, brake=1.0)
        require_upright(run)
        creeps.append(float(np.linalg.norm([np.ptp(run[axis]) for axis in ("px", "py", "pz")])))
    trial.metrics["slope_creep_m"] = max(creeps)
