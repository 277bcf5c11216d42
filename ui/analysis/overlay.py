"""B's channels, read at A's steps so that one row serves both cars."""

from collections.abc import Iterable

import numpy as np

from physics.sim.telemetry import Run
from ui import theme
from ui.analysis.capture import Capture
from ui.telemetry.quantities import MOTION, Quantity, Trace
from workbench.driving.follower import Follower
from workbench.driving.time_gain import align, read_at

GAIN, LEG = "time_gained_by_b", "leg"
GAIN_QUANTITY = Quantity("Time gained by B", MOTION, "s", (-1, 1), (Trace(GAIN, theme.CAR_B, 1.0),))
_JUMPING = "gear", "heading", "angle", "grounded", "reverse", "shift"


def of_b(channel: str) -> str:
    return f"B {channel}"


def overlay(a: Run, follower: Follower, names: Iterable[str], axis: str) -> Capture:
    """NaN where B was not there. A channel that B lacks is left out."""
    b = follower.drive.between(-np.inf, np.inf)
    aligned = align(a, b, follower.joins)
    rows = aligned.same_time if axis == "t" else aligned.same_spot
    shared = set(names) & set(b) if len(b["t"]) else ()
    channels = {of_b(name): read_at(b[name], rows, not name.endswith(_JUMPING)) for name in shared}
    return {GAIN: aligned.gained, LEG: aligned.leg, **channels}
