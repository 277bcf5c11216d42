"""Metrics over a grid of field values, a row at a time."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import floor, log10, prod
from pathlib import Path
from typing import Any, NamedTuple

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.core.params import InputError, checked
from workbench.analysis.manoeuvres import TESTS
from workbench.analysis.measures import MEASURES, measure, measure_named
from workbench.common.files import append_bytes, write_bytes
from workbench.tuning.ranges import Range, handing_over, range_of, require_apart
from workbench.tuning.workers import Pool, in_order

MOST_CARS = 10_000_000


@dataclass(frozen=True)
class Axis:
    """Even steps from one value to another, with both ends."""

    span: Range
    first: float
    last: float
    count: int

    def value(self, index: int) -> float:
        step = (self.last - self.first) / max(self.count - 1, 1)
        if index == 0 or not step:
            return self.first
        if index == self.count - 1:
            return self.last
        value = self.first + index * step
        # Rounded, so that the car that is run is the one that the row names.
        return round(value, 0 if self.span.is_integer else 6 - floor(log10(abs(step)))) + 0.0


class Row(NamedTuple):
    values: tuple[float, ...]  # One for each axis.
    metrics: dict[str, float | None]
    reason: str  # Why a metric has no number.


@dataclass(frozen=True)
class Grid:
    """The last axis changes fastest."""

    vehicle: Vehicle
    axes: tuple[Axis, ...]
    metrics: tuple[str, ...]

    def __post_init__(self) -> None:
        require_apart(self.vehicle, [axis.span for axis in self.axes])
        if self.size > MOST_CARS:
            raise InputError(f"the grid has {self.size:,} cars; the limit is {MOST_CARS:,}")

    @property
    def size(self) -> int:
        return prod(axis.count for axis in self.axes)

    @property
    def columns(self) -> list[str]:
        return [*(axis.span.path for axis in self.axes), *self.metrics, "reason"]

    @cached_property
    def _handing_over(self) -> dict[str, Any]:
        return handing_over(self.vehicle, [axis.span for axis in self.axes])

    def values_at(self, index: int) -> tuple[float, ...]:
        values = []
        for axis in reversed(self.axes):
            index, place = divmod(index, axis.count)
            values.append(axis.value(place))
        return tuple(reversed(values))

    def changes(self, values: Sequence[float]) -> dict[str, Any]:
        return self._handing_over | {
            path: own
            for axis, value in zip(self.axes, values, strict=True)
            for path, own in axis.span.changes(value).items()
        }


def parsed_axis(vehicle: Vehicle, text: str) -> Axis:
    """From PATH=LOW:HIGH:N. Each wheel that the path selects gets the value, as with `--set`."""
    path, _, numbers = (part.strip() for part in text.partition("="))
    if numbers.count(":") != 2:
        raise InputError(f"--vary {text:.100}: write PATH=LOW:HIGH:N")
    *ends, written = (part.strip() for part in numbers.split(":"))
    span = replace(range_of(vehicle, path), shares=((path, 1.0),))
    first, last = (checked(span.field, end, f"a bound of {path}") for end in ends)
    count = int(written) if written.isdecimal() and len(written) < 20 else 0
    if not 1 <= count <= MOST_CARS:
        raise InputError(f"{path}: N is {written!r:.30}; use a whole number, 1 to {MOST_CARS:,}")
    if (count == 1) != (first == last):
        raise InputError(f"{path}: N counts both ends, so it is 1 only where LOW equals HIGH")
    if span.is_integer and count > (most := abs(last - first) + 1):
        raise InputError(f"{path} takes whole numbers, and there are only {most} in that range")
    return Axis(span, first, last, count)


def chosen_metrics(names: Iterable[str]) -> tuple[str, ...]:
    """A test's name stands for its metrics, and no name at all for every metric."""
    found: list[str] = []
    for name in names:
        key = name.lower().replace("-", "_")
        metrics = TESTS[key].metrics if key in TESTS else [measure_named(key)]
        found += [metric.name for metric in metrics]
    return tuple(dict.fromkeys(found or MEASURES))


def row_at(grid: Grid, index: int) -> Row:
    values = grid.values_at(index)
    try:
        metrics, reasons = measure(paths.edited(grid.vehicle, grid.changes(values)), grid.metrics)
    except (ArithmeticError, ValueError, LookupError) as error:  # One car must not end the sweep.
        return Row(values, dict.fromkeys(grid.metrics), f"could not be tested: {error}")
    names: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        names.setdefault(reason, []).append(name)
    return Row(values, metrics, "; ".join(f"{', '.join(n)}: {why}" for why, n in names.items()))


def rows_of(grid: Grid, pool: Pool) -> Iterator[Row]:
    """In the grid's order, whoever ran them."""
    return in_order(pool, partial(row_at, grid), range(grid.size))


def written(path: Path, grid: Grid, rows: Iterable[Row]) -> Iterator[Row]:
    """Gives each row once it is in the file. An older file stays until there is a first row."""
    for index, row in enumerate(rows):
        line = _line([*map(_cell, (*row.values, *row.metrics.values())), row.reason])
        if index == 0:
            write_bytes(path, _line(grid.columns) + line)
        else:
            append_bytes(path, line)
        yield row


def _cell(number: float | None) -> str:
    return "" if number is None else repr(number + 0.0).removesuffix(".0")


def _line(cells: Sequence[str]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(cells)
    return text.getvalue().encode()
