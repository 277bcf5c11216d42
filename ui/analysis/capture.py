"""A copy of the channels on show, and the arithmetic that keeps long ones quick to draw."""

from collections.abc import Iterable, Mapping
from math import ceil

import numpy as np

from physics.sim.telemetry import Series

Capture = Mapping[str, Series]
MOST_BUCKETS = 500


def capture(run: Mapping[str, Series], names: Iterable[str]) -> Capture:
    """Zeros stand in for a channel of an edit that the drive has not had yet."""
    has, count = set(run), len(run["t"])
    return {name: np.array(run[name]) if name in has else np.zeros(count) for name in set(names)}


def rows_between(axis: Series, low: float, high: float) -> slice:
    return slice(int(np.searchsorted(axis, low)), int(np.searchsorted(axis, high, "right")))


def nearest_row(axis: Series, place: float) -> int:
    after = min(int(np.searchsorted(axis, place)), len(axis) - 1)
    return after - 1 if after and place - axis[after - 1] < axis[after] - place else after


def envelope(axis: Series, values: Series) -> tuple[Series, Series]:
    """The lowest and highest of each bucket of rows, so that a spike of one step still shows."""
    size = ceil(len(values) / MOST_BUCKETS)
    if size <= 2:
        return axis, values
    starts = np.arange(0, len(values), size)
    extremes = np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)
    return np.repeat(axis[starts], 2), np.column_stack(extremes).ravel()


def thinned(rows: slice, most: int) -> slice:
    return slice(rows.start, rows.stop, max(ceil((rows.stop - rows.start) / most), 1))
