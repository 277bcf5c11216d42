"""The line and the speeds that a driver laps at."""

from functools import lru_cache

import numpy as np

from physics.car.adapting import STANDARD_GRAVITY
from physics.core.records import Records, copied
from physics.sim.driver import line_through
from workbench.tracks.track import LapLine

EASING = 21  # How many points of the middle line make one of the driver's.
DRIVEN_EASING = 5  # A lap that was driven is smooth already, and may pass close to walls.
SLOWEST = 4.0  # On such a lap, m/s.
LEAD_IN = 80  # The line starts this many points before the lap does.


@lru_cache(maxsize=4)
def _eased(lap: LapLine) -> Records:
    """The middle of the road with its bends eased, from before the line to after it."""
    count, easing = len(lap.middle), EASING if lap.speeds is None else DRIVEN_EASING
    points = lap.middle[np.arange(-LEAD_IN - easing // 2, count + 100) % count]
    sums = (np.cumsum(np.append(0.0, axis)) for axis in points.T)
    return line_through(*((each[easing:] - each[:-easing]) / easing for each in sums))


def driving_line(lap: LapLine, effort: float, top_speed: float) -> Records:
    """`effort` is how hard the bends are taken, in g."""
    line = copied(_eased(lap))
    squares = np.minimum(
        effort * STANDARD_GRAVITY / np.maximum(np.abs(line["curvature"]), 1e-6), top_speed**2
    )
    slowing = (
        2 * 0.7 * effort * STANDARD_GRAVITY * np.arange(len(line))
    )  # Points are a metre apart.
    line["speed"] = np.sqrt(np.minimum.accumulate((squares + slowing)[::-1])[::-1] - slowing)
    line["speed"] = np.append(np.minimum(line["speed"][8:], line["speed"][:-8]), line["speed"][-8:])
    return line


def driven_line(lap: LapLine, pace: float) -> Records:
    """At this share of the speeds that the lap was driven at."""
    assert lap.speeds is not None
    line = copied(_eased(lap))
    speeds = lap.speeds.take(np.arange(len(line)) - LEAD_IN, mode="wrap")
    line["speed"] = pace * np.maximum(speeds, SLOWEST)
    return line
