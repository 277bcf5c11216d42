"""Driving a car from a script."""

from collections.abc import Mapping
from math import isfinite

import numpy as np
from numpy.typing import ArrayLike

from physics.core.params import InputError
from physics.sim.engine import Engine, controls_of
from physics.sim.telemetry import CONTROLS, Run, Series
from workbench.cars.car import Car
from workbench.common.tables.lines import MOST_STEPS
from workbench.tracks.starts import start_of
from workbench.tracks.track import Track

FASTEST_START = 1000.0  # m/s


def step_count(seconds: float, timestep: float) -> int:
    if not (isfinite(seconds) and seconds > 0):
        raise InputError(f"seconds is {seconds:g}; use a positive number")
    if seconds / timestep > MOST_STEPS:
        raise InputError(f"{seconds:g} s at {timestep:g} s a step is over {MOST_STEPS:,} steps")
    return max(round(seconds / timestep), 1)


def drive_on(
    track: Track, car: Car, seconds: float, given: Mapping[str, ArrayLike], initial_speed: float
) -> Run:
    """From the car's start there, settled at ride height. A control that is not given is 0."""
    engine, start = Engine(car.vehicle, track.terrain), start_of(track, car)
    steps = step_count(seconds, engine.timestep)
    controls = controls_of(**{name: _control(name, given.get(name, 0), steps) for name in CONTROLS})
    if not abs(initial_speed) <= FASTEST_START:
        raise InputError(f"initial_speed is {initial_speed:g}; use up to {FASTEST_START:g} m/s")
    engine.settle(start.spot, start.heading)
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
