"""The public `simulate`, which may have a scene to open first."""

import os
from pathlib import Path

from numpy.typing import ArrayLike

from physics.sim.telemetry import Run
from workbench.cars.car import Car
from workbench.driving.simulation import drive_on
from workbench.tracks.track import FLAT_GROUND
from workbench.unity.track.loading import load_track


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
    track: str | os.PathLike[str] | None = None,
) -> Run:
    """Drives on endless flat asphalt or on a Unity scene, from a car settled at ride height.

    Each control is a constant or one value a step. With `reverse` at 1 the throttle drives
    backwards.
    """
    given = {"throttle": throttle, "brake": brake, "handbrake": handbrake}
    given |= {"steer": steer, "reverse": reverse, "shift": shift}
    ground = FLAT_GROUND if track is None else load_track(Path(track))
    return drive_on(ground, car, seconds, given, initial_speed)
