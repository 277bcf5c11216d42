"""Drives through a bend that several rules need."""

from functools import lru_cache, partial

import numpy as np

from physics.car.vehicle import Vehicle
from physics.parts.axles import selected
from physics.sim.driver import Driver
from physics.sim.telemetry import Run
from workbench.analysis.manoeuvres.steering import (
    LINEAR_RANGE,
    RADIUS,
    both_ways,
    cornering_gradients,
    tightening_steer,
)
from workbench.analysis.manoeuvres.trial import ROLLED, SPUN, G, Trial, first, smoothed
from workbench.doctor.drives import SWERVE, steered, to_full_lock
from workbench.doctor.figures import reach

WAYS = {1.0: "right", -1.0: "left"}
KEY_SECONDS = 0.5  # For a key to bring on full lock.
REACTION = 0.2  # s
CLEAR_SLIDE = np.radians(10.0)
GENTLE_TRIES = 6


def tighten(trial: Trial, speed: float, way: float = 1.0, holds_speed: bool = True) -> Run:
    """Winds on more lock than any tyre can use, over eight seconds."""
    trial.start(speed)
    steer = way * tightening_steer(trial, speed)
    return trial.drive(8.0, Driver(speed) if holds_speed else None, steer=steer)


def hold_a_key(trial: Trial, speed: float, way: float) -> Run:
    return steered(trial, speed, to_full_lock(KEY_SECONDS, 5.0), way)


def swerve(trial: Trial, speed: float, way: float) -> Run:
    return steered(trial, speed, SWERVE, way, holds_speed=False)


def steady_bend(trial: Trial, speed: float, steer: float) -> Run:
    return steered(trial, speed, ((0.5, 0.0), (1.5, 1.0), (6.0, 1.0)), steer)


def steer_that_spins(trial: Trial, speed: float, way: float, level: float) -> float | None:
    """The least found, if no steer corners at this many g. A keen car is given less steering."""
    holds, spins = 0.0, None
    steer = trial.neutral_steer(speed, level * G)
    for _ in range(GENTLE_TRIES):
        run = steady_bend(trial, speed, way * steer)
        if spun(run) is not None:
            spins = steer
        elif spins is None or most_grip(trial, run) >= 0.9 * level:
            return None
        else:
            holds = steer
        steer = (holds + spins) / 2.0
    if spins is None:
        return None
    return 0.0 if not holds and spun(steady_bend(trial, speed, 0.0)) is not None else way * spins


def catch_the_slide(trial: Trial, speed: float, way: float) -> Run:
    """Coasts into a tightening bend, and centres the wheel once the tail is plainly out."""
    steer = way * tightening_steer(trial, speed)
    slide = -way * tighten(trial, speed, way, holds_speed=False)["sideslip"]
    if (step := first(slide > CLEAR_SLIDE)) is not None:
        steer[step + trial.steps_in(REACTION) :] = 0.0
    trial.start(speed)
    return trial.drive(len(steer) * trial.dt + 2.0, steer=steer)


def most_grip(trial: Trial, run: Run) -> float:
    """In g, for half a second."""
    return float(np.abs(smoothed(run["lat_accel"], trial.dt, 0.5)).max()) / G


def rolled(run: Run) -> int | None:
    return first(np.abs(run["roll"]) > ROLLED)


def spun(run: Run) -> int | None:
    """A car that is on its way over is not counted."""
    step = first((np.abs(run["sideslip"]) > SPUN) & (run["speed"] > 3.0))
    return None if step is None or abs(run["roll"][step]) > ROLLED / 3 else step


def seconds_lifted(trial: Trial, way: float) -> float:
    """The longest spell of the last drive on the outer wheels alone."""
    sides = [selected(trial.vehicle.wheels, WAYS[side]) for side in (way, -way)]
    if not all(sides):
        return 0.0
    inner, outer = ((trial.wheels("grounded")[:, side] > 0.0).any(axis=1) for side in sides)
    others = np.flatnonzero(np.r_[True, inner | ~outer, True])
    return float(np.diff(others).max() - 1) * trial.dt


def circle(trial: Trial) -> None:
    radius = min(RADIUS, (0.9 * reach(trial.vehicle)) ** 2 / LINEAR_RANGE[1])
    try:
        both_ways(partial(cornering_gradients, radius=radius, levels=LINEAR_RANGE))(trial)
    finally:
        trial.in_mirror = False


def gradient_of(vehicle: Vehicle, metric: str) -> float:
    return float(_gradients(vehicle).get(metric, 0.0))


@lru_cache(maxsize=16)
def _gradients(vehicle: Vehicle) -> dict[str, float]:
    trial = Trial(vehicle)
    if reach(vehicle) > 8.0:
        circle(trial)
    return trial.metrics
