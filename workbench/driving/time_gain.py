"""Lines B's drive up with A's: when B passed each spot of A's, and the time that it gained."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from physics.sim.telemetry import Series
from workbench.driving.drive import SAME_TIME
from workbench.driving.follower import MOVING

PARTED = 10.0  # Cars further apart than this, sideways, have not passed the same spot, m.
ABREAST, SAME_START = 0.02, 0.1  # m
BATCH, REFINEMENTS = 500, 8  # Over a batch of steps, the two odometers drift apart by little.
_CHANNELS = "t", "distance", "px", "pz", "vx", "vz"
Channels = Mapping[str, Series]


class Alignment(NamedTuple):
    """A value for each of A's steps, which is NaN where B has none."""

    leg: Series  # Goes up each time that B is put back on A.
    same_time: Series  # B's row, with a fraction, at that moment.
    same_spot: Series  # B's row at that spot, or after the same distance once they have parted.
    gained: Series  # When A passed that spot, less when B did, s.


def align(a: Channels, b: Channels, joins: Sequence[float]) -> Alignment:
    """At each of the joins, which are rising times, B took A's pose and odometer."""
    a, b = ({name: np.ascontiguousarray(run[name]) for name in _CHANNELS} for run in (a, b))
    whole = Alignment(*np.full((4, len(a["t"])), np.nan))
    edges = np.append(joins, np.inf) - SAME_TIME
    a_edges, b_edges = np.searchsorted(a["t"], edges), np.searchsorted(b["t"], edges)
    for leg in np.flatnonzero((np.diff(a_edges) > 0) & (np.diff(b_edges) > 0)):
        ours, theirs = slice(*a_edges[leg : leg + 2]), slice(*b_edges[leg : leg + 2])
        a_leg, b_leg = _cut(a, ours), _cut(b, theirs)
        passed, gained = _passing_times(a_leg, b_leg)
        rows = np.arange(theirs.start, theirs.stop, dtype=float)
        whole.leg[ours], whole.gained[ours] = leg, gained
        whole.same_time[ours] = _within(a_leg["t"], b_leg["t"], rows)
        whole.same_spot[ours] = _within(passed, b_leg["t"], rows)
    return whole


def read_at(values: Series, rows: Series, blends: bool = True) -> Series:
    """A channel of B's at an alignment's rows. One that jumps, as a gear does, must not blend.

    There is a row for each of A's steps, so a shorter spike of B's can be missed.
    """
    return _within(rows if blends else np.round(rows), np.arange(len(values), dtype=float), values)


def _cut(run: Channels, rows: slice) -> Channels:
    return {name: values[rows] for name, values in run.items()}


def _within(wanted: Series, known: Series, values: Series) -> Series:
    is_inside = (wanted >= known[0] - SAME_TIME) & (wanted <= known[-1] + SAME_TIME)
    return np.where(is_inside, np.interp(wanted, known, values), np.nan)


def _passing_times(a: Channels, b: Channels) -> tuple[Series, Series]:
    """B's time at each of A's steps, and its gain."""
    speed = np.hypot(a["vx"], a["vz"])
    is_moving = speed > MOVING
    ahead = (a["vx"] + 1j * a["vz"]) / np.maximum(speed, MOVING)
    odometer, is_abreast = _odometer_abreast(a, b, ahead, is_moving)
    start = b["distance"][0]  # Another car is put a hair ahead of A, or behind it.
    odometer[(odometer < start) & (odometer > start - SAME_START)] = start
    # A car that stands is at one spot for many moments: the same moment is the one to compare.
    is_level = np.interp(a["t"], b["t"], b["distance"]) == odometer
    is_level &= a["t"] <= b["t"][-1] + SAME_TIME
    passed = np.where(is_level, a["t"], _within(odometer, b["distance"], b["t"]))
    gained = np.append(0.0, np.where(is_abreast, a["t"] - passed, np.nan))
    last_moving = np.maximum.accumulate(np.where(is_moving, np.arange(1, len(gained)), 0))
    return passed, gained[last_moving]


def _odometer_abreast(
    a: Channels, b: Channels, ahead: np.ndarray, is_moving: np.ndarray
) -> tuple[Series, np.ndarray]:
    """What B's odometer read as it crossed a line through A, square to A's travel, and if it did.

    The search starts from the odometers, so that another lap past the same spot is never taken.
    Points on the ground are complex numbers, x + iz.
    """
    ours, theirs = (run["px"] + 1j * run["pz"] for run in (a, b))
    odometer, is_abreast, drift = np.empty(len(ours)), np.empty(len(ours), bool), 0.0
    for start in range(0, len(ours), BATCH):
        rows = slice(start, start + BATCH)
        driven = a["distance"][rows]
        guess = driven + drift
        for _ in range(REFINEMENTS):
            gap = ours[rows] - np.interp(guess, b["distance"], theirs)
            short = (gap * ahead[rows].conj()).real
            guess = guess + short
            if np.abs(short).max() < ABREAST / 10:
                break
        found = (np.abs(short) < ABREAST) & (np.abs(gap) < PARTED) & is_moving[rows]
        drifts = np.append(drift, guess - driven)
        held = drifts[np.maximum.accumulate(np.where(found, np.arange(1, len(drifts)), 0))]
        odometer[rows], is_abreast[rows], drift = driven + held, found, held[-1]
    return odometer, is_abreast
