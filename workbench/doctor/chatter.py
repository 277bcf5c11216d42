"""Measures wheel chatter, and finds the substeps that calm it."""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from physics.car import paths
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.core.params import Model
from physics.sim.engine import DivergedError
from workbench.analysis.manoeuvres.trial import HUNDRED, Trial, UnfinishedError
from workbench.cars.models import roles_of
from workbench.doctor import edits
from workbench.doctor.figures import reach, resting_load
from workbench.doctor.rule import (
    WHEEL_DRIVEN,
    Changes,
)
from workbench.driving.practice import speed_cap_of
from workbench.scripting.overwritten import lock_on

SPEEDS = (1.0, 2.0, 3.0, 4.5, 6.0, 8.0, 11.0, 15.0, 20.0, HUNDRED)  # m/s
MOST_FLICKER = 0.3  # Of a wheel's resting load, from one step to the next.
MOST_IDLE_FORCE = 0.1  # The same, beyond what its torque accounts for.


def roll_gently(trial: Trial, speed: float, seconds: float = 0.6) -> None:
    trial.start(speed)
    trial.drive(0.2, throttle=0.1)  # Upsets the wheels' spin.
    trial.drive(0.4, throttle=0.02)
    trial.drive(seconds, throttle=0.02)


def flicker_at(trial: Trial, speed: float) -> float:
    try:
        roll_gently(trial, speed)
    except DivergedError:
        return np.inf
    except UnfinishedError:
        return 0.0
    if len(force := trial.wheels("long_force")) < 2:
        return 0.0
    flicker = float(np.median(np.abs(np.diff(force, axis=0)), axis=0).max()) / resting_load(trial)
    if trial.vehicle.model is not Model.WHEEL_COLLIDER:
        return flicker
    # With an even count of substeps, every step ends on the same side of the flip.
    wheels = trial.started.wheels
    torque = np.abs(trial.wheels("motor_torque")) + trial.wheels("brake_torque")
    torque += np.abs(trial.wheels("omega")) * [wheel.wheel_damping_rate for wheel in wheels]
    idle = np.abs(force) - torque / [wheel.radius for wheel in wheels]
    hidden = float(np.median(idle, axis=0).max()) / resting_load(trial)
    return max(
        flicker, hidden * MOST_FLICKER / MOST_IDLE_FORCE if hidden > MOST_IDLE_FORCE else 0.0
    )


def _speeds_to_try(vehicle: Vehicle) -> list[float]:
    if not vehicle.wheels or vehicle.model not in WHEEL_DRIVEN:
        return []
    fastest = speed_cap_of(vehicle)
    with suppress(UnfinishedError):
        fastest = reach(vehicle) or fastest
    # The fewer substeps are at their worst as soon as they take over.
    changeover = max(1.01 * as_started(vehicle).simulation.speed_threshold, SPEEDS[0])
    return [speed for speed in sorted({*SPEEDS, changeover}) if speed <= fastest]


def chattering_speeds(trial: Trial) -> list[float]:
    return [s for s in _speeds_to_try(trial.vehicle) if flicker_at(trial, s) > MOST_FLICKER]


@lru_cache(maxsize=32)
def calming_substeps(vehicle: Vehicle) -> Changes | None:
    """The fewest at which no wheel chatters: empty if none does, and None if no count will do."""
    changes: dict[str, int] = {}
    if lock_on(vehicle, [edits.ABOVE, edits.BELOW]):  # Chatter does not depend on who drives.
        vehicle = as_started(vehicle)
    while too_few := _too_few_substeps(car := paths.edited(vehicle, changes)):
        for path in too_few:
            more = [n for n in edits.SUBSTEP_COUNTS if n > paths.values_at(car, path)[0]]
            if not more or not roles_of(vehicle).substeps:
                return None
            changes[path] = more[0]
    return dict(sorted(changes.items()))


def _too_few_substeps(vehicle: Vehicle) -> set[str]:
    """The fields for the speeds at which it chatters. One such speed is enough for each."""
    trial, found = Trial(vehicle), set()
    for speed in _speeds_to_try(vehicle):
        path = edits.BELOW if speed < trial.started.simulation.speed_threshold else edits.ABOVE
        if path not in found and flicker_at(trial, speed) > MOST_FLICKER:
            found.add(path)
    return found
