"""Drives through a bend that several rules need."""

import numpy as np

from physics.driver import Driver
from physics.telemetry import Run
from workbench.doctor.figures import reach
from workbench.manoeuvres.steering import LINEAR_RANGE, RADIUS, cornering_gradients
from workbench.manoeuvres.trial import ROLLED, G, Trial, first

WAYS = (1.0, -1.0)  # Right and left.


def tighten(trial: Trial, speed: float, way: float = 1.0, holds_speed: bool = True) -> Run:
    """Winds on more lock than any tyre can use, over eight seconds."""
    trial.start(speed)
    steer = way * trial.neutral_steer(speed, 2.5 * G, extra_deg=8.0) * trial.times(8.0) / 8.0
    return trial.drive(8.0, Driver(speed) if holds_speed else None, steer=steer)


def rolled(run: Run) -> int | None:
    return first(np.abs(run["roll"]) > ROLLED)


def circle(trial: Trial) -> None:
    radius = min(RADIUS, (0.9 * reach(trial.vehicle)) ** 2 / LINEAR_RANGE[1])
    cornering_gradients(trial, radius, LINEAR_RANGE)


def gradient_of(trial: Trial, metric: str) -> float:
    if reach(trial.vehicle) > 8.0:
        circle(trial)
    return float(trial.metrics.get(metric, 0.0))
