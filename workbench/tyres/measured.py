"""Measured grip against slip, from a table or a tyre file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from math import pi
from pathlib import Path
from typing import NamedTuple

import numpy as np

from physics.params import InputError
from physics.telemetry import Series
from workbench.files import blaming
from workbench.push_rig import HEADER
from workbench.tyres.outline import FULL_SLIDE
from workbench.tyres.tir import read_tir

MOST_GRIP = 20.0  # A column that goes above this holds forces.
MOST_POINTS = 200
LEAST_POINTS = 6
_RIG_COLUMNS = HEADER.removeprefix("# ").split(",")[:2]


class SlipUnit(Enum):
    RATIO = "Slip ratio", False, 1.0
    PERCENT = "Slip ratio, %", False, 0.01
    RADIANS = "Slip angle, radians", True, 1.0
    DEGREES = "Slip angle, degrees", True, pi / 180
    FORWARD_SPEED = "Forward slip speed, m/s", False, 1.0
    SIDEWAYS_SPEED = "Sideways slip speed, m/s", True, 1.0

    def __init__(self, label: str, sideways: bool, to_si: float) -> None:
        self.label, self.sideways, self.to_si = label, sideways, to_si


_UNIT_WORDS = {
    SlipUnit.DEGREES: r"°|(?<![a-z])deg",
    SlipUnit.RADIANS: r"(?<![a-z])rad",
    SlipUnit.PERCENT: r"%|percent",
    SlipUnit.RATIO: r"ratio|kappa",
}


@dataclass(frozen=True, eq=False)
class Measured:
    source: str
    unit: SlipUnit  # What the file had. The slips are in SI, and above 0.
    slips: Series
    grips: Series
    from_rig: bool = False  # Then it is a curve's own values, and not a tyre's grip on the road.

    @property
    def by_speed(self) -> bool:
        return self.unit in (SlipUnit.FORWARD_SPEED, SlipUnit.SIDEWAYS_SPEED)


class Layout(NamedTuple):
    """How to read a table."""

    slip: str
    grip: str
    unit: SlipUnit | None
    load: float = 1.0  # What the grip column is divided by.


def guess_layout(table: Mapping[str, Series]) -> Layout:
    """The columns that the names point to, or else the first two. No unit is guessed from size."""
    names = list(table)
    if names[:2] == _RIG_COLUMNS:
        return Layout(names[0], names[1], SlipUnit.SIDEWAYS_SPEED)
    grips = [n for n in names if re.search(r"(?i)grip|friction|force|\bmu\b|[μµ]|\bf[xy]", n)]
    slips = [n for n in names if re.search(r"(?i)slip|angle|alpha|kappa", n)]
    slip = (slips or [name for name in names if name not in grips] or names)[0]
    grip = next(name for name in grips + names if name != slip)
    units = (unit for unit, words in _UNIT_WORDS.items() if re.search(words, slip.lower()))
    return Layout(slip, grip, next(units, None))


def is_clear(table: Mapping[str, Series], layout: Layout) -> bool:
    """Whether a guess can be used without asking."""
    if list(table)[:2] == _RIG_COLUMNS:
        return True
    in_newtons = holds_forces(table[layout.grip]) or re.search(r"(?i)force|kn\b", layout.grip)
    return len(table) == 2 and layout.unit is not None and not in_newtons


def holds_forces(column: Series) -> bool:
    return bool(np.abs(column).max() > MOST_GRIP)


def from_table(path: Path, table: Mapping[str, Series], layout: Layout) -> Measured:
    """Both signs of slip are folded onto one, and a long table is averaged down."""
    slips, grips = np.abs(table[layout.slip]), np.abs(table[layout.grip]) / layout.load
    slips, grips = slips[slips > 0.0], grips[slips > 0.0]  # A tyre that sticks may hold any force.
    with blaming(path):
        if layout.unit is None:
            raise InputError(f"{layout.slip} names no unit; choose one")
        if layout.slip == layout.grip:
            raise InputError(f"{layout.slip} cannot be both the slip and the grip")
        if len(np.unique(slips)) < LEAST_POINTS or not grips.any():
            raise InputError(f"a curve needs grip at {LEAST_POINTS} or more different slips")
        if holds_forces(grips):
            raise InputError(f"{layout.grip} reaches {grips.max():g} × load; give the tyre's load")
    if len(slips) > MOST_POINTS:
        _, bins = np.unique(np.rint(slips / slips.max() * MOST_POINTS), return_inverse=True)
        slips, grips = (np.bincount(bins, each) / np.bincount(bins) for each in (slips, grips))
    from_rig = [layout.slip, layout.grip] == _RIG_COLUMNS
    return Measured(path.name, layout.unit, slips * layout.unit.to_si, grips, from_rig)


def from_tyre_file(path: Path) -> list[Measured]:
    """Forward and sideways at the nominal load, each the mean of the two signs of slip."""
    tyre, curves = read_tir(path), []
    load = tyre.nominal_load
    for unit, force in (
        (SlipUnit.RATIO, tyre.longitudinal_force),
        (SlipUnit.RADIANS, tyre.lateral_force),
    ):
        slips = FULL_SLIDE[unit.sideways] * np.arange(1, 101) / 100
        try:
            grips = np.array([abs(force(load, s) - force(load, -s)) for s in slips.tolist()])
        except (ArithmeticError, ValueError):
            grips = np.array([np.nan])
        if not 0.0 < grips.max() < 2 * load * MOST_GRIP:
            raise InputError(f"{path}: its coefficients give no usable curve at {load:g} N")
        source = f"{path.name} ({tyre.version}, {load:.0f} N)"
        curves.append(Measured(source, unit, slips, grips / (2 * load)))
    return curves
