"""The cars that a search may try, as points, and how well each one does.

A field's coordinate is about the logarithm of its ratio to the start, or for a position or a
field at zero its change over `Range.size`. The distance from the origin is the size of a change.
"""

from collections.abc import Iterable, Sequence
from math import asinh, sinh
from typing import NamedTuple

import numpy as np

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.sim.telemetry import Series
from workbench.analysis.measures import Measured
from workbench.common.progress import Progress
from workbench.tuning.ranges import Range
from workbench.tuning.targets import Target
from workbench.tuning.workers import Workers

Values = tuple[float | None, ...]  # One for each range; None leaves the field as it is.
DIGITS = 5
FAR = 30.0  # A miss of more tolerances than this counts by its logarithm, so that none drowns out.
NO_NUMBER = 2000.0  # Worse than any miss.
CHANGE_WEIGHT = 0.05  # Among cars that miss, this makes the least changed win a tie.


class Axis:
    def __init__(self, span: Range) -> None:
        self.span = span
        self.start = span.clipped(span.present)
        self.may_stay = self.start == span.present
        if span.is_relative and self.start:
            ends = [abs(end) for end in (span.low, span.high) if span.low * span.high > 0.0]
            self._zero, self._knee = 0.0, min([abs(self.start) / 4, *ends])
        else:
            self._zero, self._knee = self.start, span.size
        self._origin = asinh((self.start - self._zero) / self._knee)

    def place(self, value: float | None) -> float:
        return 0.0 if value is None else asinh((value - self._zero) / self._knee) - self._origin

    def at(self, place: float) -> float:
        return self._zero + self._knee * sinh(place + self._origin)

    def value(self, place: float, digits: int) -> float | None:
        if self.may_stay and abs(place) < 1e-7:
            return None
        for end in (self.span.low, self.span.high):
            if abs(place - self.place(end)) < 1e-7:
                return end
        value = self.span.tidy(self.at(place), digits)
        return None if value == self.span.present and not self.span.is_absent else value


class Candidate(NamedTuple):
    values: Values
    point: Series
    measured: Measured
    misses: Series  # Of each target, in tolerances.
    met: tuple[bool, ...]

    @property
    def is_met(self) -> bool:
        return all(self.met)

    @property
    def rank(self) -> tuple[bool, float]:
        """The lower the better: the least change that meets every target, or else the nearest."""
        change = float(self.point @ self.point)
        if self.is_met:
            return False, change
        return True, float(self.misses @ self.misses) + CHANGE_WEIGHT**2 * change


class Space:
    """Measures each car once. Nothing here depends on the order in which workers finish."""

    def __init__(
        self,
        vehicle: Vehicle,
        targets: Sequence[Target],
        ranges: Sequence[Range],
        workers: Workers,
        progress: Progress,
        test_speed: float,
    ) -> None:
        self.vehicle, self.targets, self.progress = vehicle, targets, progress
        self.axes = [Axis(span) for span in ranges]
        self.low = np.array([axis.place(axis.span.low) for axis in self.axes])
        self.high = np.array([axis.place(axis.span.high) for axis in self.axes])
        self.tried: dict[Values, Candidate] = {}
        self._workers, self._test_speed = workers, test_speed

    def changes(self, values: Values) -> dict[str, float]:
        found: dict[str, float] = {}
        for axis, value in zip(self.axes, values, strict=True):
            found |= {} if value is None else axis.span.changes(value)
        return found

    def values_at(self, point: Series, digits: int = DIGITS) -> Values:
        places = np.clip(point, self.low, self.high).tolist()
        return tuple(axis.value(at, digits) for axis, at in zip(self.axes, places, strict=True))

    def at(self, points: Iterable[Series]) -> list[Candidate]:
        return self.of([self.values_at(point) for point in points])

    def of(self, wanted: Sequence[Values]) -> list[Candidate]:
        new = [values for values in dict.fromkeys(wanted) if values not in self.tried]
        for values, measured in zip(new, self.measured(map(self.changes, new)), strict=True):
            readings = [(target, measured.values[target.name]) for target in self.targets]
            self.tried[values] = Candidate(
                values,
                np.array([axis.place(v) for axis, v in zip(self.axes, values, strict=True)]),
                measured,
                np.array([miss_of(target, value) for target, value in readings]),
                tuple(target.is_met(value) for target, value in readings),
            )
        return [self.tried[values] for values in wanted]

    def measured(self, changes: Iterable[dict[str, float]]) -> list[Measured]:
        cars = (paths.edited(self.vehicle, each) for each in changes)
        names = [target.name for target in self.targets]
        return list(self._workers.measured(cars, names, self.progress, self._test_speed))


def miss_of(target: Target, value: float | None) -> float:
    return NO_NUMBER if value is None else softened(target.miss(value))


def softened(miss: float) -> float:
    return FAR * asinh(miss / FAR)


def best_of(candidates: Iterable[Candidate]) -> Candidate:
    return min(candidates, key=lambda candidate: candidate.rank)
