"""Driving a car from a script."""

from math import isfinite

import numpy as np
from numpy.typing import ArrayLike

from physics.engine import Engine, controls_of
from physics.params import InputError
from physics.telemetry import CONTROLS, Run, Series
from workbench.car import Car

MOST_STEPS = 5_000_000  # 27 hours at Unity's timestep, and about 3.5 GB for four wheels.
FASTEST_START = 1000.0  # m/s


def step_count(seconds: float, timestep: float) -> int:
    if not (isfinite(seconds) and seconds > 0):
        raise InputError(f"seconds is {seconds:g}; use a positive number")
    if seconds / timestep > MOST_STEPS:
        raise InputError(f"{seconds:g} s at {timestep:g} s a step is over {MOST_STEPS:,} steps")
    return max(round(seconds / timestep), 1)


def simulate(
    car: Car,
    seconds: float,
    *,
    throttle: ArrayLike = 0.0,
    brake: ArrayLike = 0.0,
    handbrake: ArrayLike = 0.0,
    steer: ArrayLike = 0.0,
    reverse: ArrayLike = 0.0,
    shift: ArrayLike = 0.0,
    initial_speed: float = 0.0,
) -> Run:
    """Drives on endless flat asphalt, from a car settled at ride height.

    Each control is a constant or one value a step. With `reverse` at 1 the throttle drives
    backwards.
    """
    engine = Engine(car.vehicle)
    steps = step_count(seconds, engine.timestep)
    given = {"throttle": throttle, "brake": brake, "handbrake": handbrake}
    given |= {"steer": steer, "reverse": reverse, "shift": shift}
    controls = controls_of(**{name: _control(name, given[name], steps) for name in CONTROLS})
    if not abs(initial_speed) <= FASTEST_START:
        raise InputError(f"initial_speed is {initial_speed:g}; use up to {FASTEST_START:g} m/s")
    engine.settle()
    engine.set_speed(initial_speed)
    return Run(car.vehicle, engine.run(steps, controls))


def _control(name: str, given: ArrayLike, steps: int) -> Series:
    try:
        values = np.asarray(given, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a number, or one number a step") from None
    if values.shape not in ((), (steps,)):
        raise InputError(f"{name} has {values.size} values, and the run has {steps} steps")
    low, high = CONTROLS[name].limits or (0.0, 1.0)
    if (outside := ~((low <= values) & (values <= high))).any():
        raise InputError(f"{name} is {values[outside].flat[0]:g}; use {low:g} to {high:g}")
    return values
