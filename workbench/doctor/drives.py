"""The plain drives of the rules and the complaints. Each starts at a speed, in m/s."""

from collections.abc import Sequence

import numpy as np

from physics.sim.driver import Driver
from physics.sim.telemetry import Run
from physics.world.ground import FLAT, Terrain
from workbench.analysis.manoeuvres.keeping_straight import drive_straight
from workbench.analysis.manoeuvres.trial import Trial, UnfinishedError

FLAT_OUT_SECONDS = 60.0
Steering = Sequence[tuple[float, float]]  # Times, each with its steer to the right. The last ends.
SWERVE = ((0.5, 0.0), (1.0, 1.0), (1.5, 1.0), (2.3, -1.0), (5.0, -1.0))  # As keys give it.


def to_full_lock(at: float, until: float) -> Steering:
    return (0.0, 0.0), (at, 1.0), (until, 1.0)


def start(trial: Trial, speed: float, may_push: bool, ground: Terrain = FLAT) -> None:
    """With `may_push`, a car whose scripts cannot hold the speed is given it."""
    try:
        trial.start(speed, ground)
    except UnfinishedError:
        if not may_push:
            raise
        trial.start(0.0, ground)
        trial.engine.set_speed(speed)


def held(
    trial: Trial, speed: float, seconds: float, *, may_push: bool = False, **controls: float
) -> Run:
    """With controls that do not move. With none, it coasts."""
    start(trial, speed, may_push)
    return trial.drive(seconds, None, None, **controls)


def steered(
    trial: Trial,
    speed: float,
    steering: Steering,
    way: float = 1.0,
    *,
    holds_speed: bool = True,
    may_push: bool = False,
) -> Run:
    """`way` multiplies the steer."""
    start(trial, speed, may_push)
    times, steers = np.transpose(steering)
    steer = np.interp(trial.times(times[-1]), times, way * steers)
    return trial.drive(times[-1], Driver(speed) if holds_speed else None, steer=steer)


def flat_out(trial: Trial, seconds: float = FLAT_OUT_SECONDS) -> Run:
    """From rest, and kept straight."""
    trial.start()
    return drive_straight(trial, seconds, throttle=1.0)
