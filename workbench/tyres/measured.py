"""Measured grip against slip, from a table or a tyre file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from physics.core.params import InputError
from physics.sim.telemetry import Series
from workbench.common.files import blaming
from workbench.common.tables import Table
from workbench.common.tables.headings import NEWTONS
from workbench.tyres.layout import MOST_GRIP, RIG_COLUMNS, Layout, SlipUnit, holds_forces
from workbench.tyres.outline import FULL_SLIDE
from workbench.tyres.tir import read_tir

MOST_POINTS = 200
LEAST_POINTS = 6
LIFTED = 0.1  # Of the usual load. Below it, force over load is mostly noise.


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


def from_table(path: Path, table: Table, layout: Layout) -> Measured:
    with blaming(path):
        if layout.unit is None:
            raise InputError(f"{layout.slip} names no unit; choose one")
        slips, grips = points_of(table, layout)
        if holds_forces(grips):
            raise InputError(f"{layout.grip} reaches {grips.max():g} × load; give the tyre's load")
    from_rig = [layout.slip, layout.grip] == RIG_COLUMNS
    return Measured(path.name, layout.unit, slips * layout.unit.to_si, grips, from_rig)


def points_of(table: Table, layout: Layout) -> tuple[Series, Series]:
    """Both signs of slip are folded onto one, and a long table is averaged down."""
    if layout.slip == layout.grip:
        raise InputError(f"{layout.slip} cannot be both the slip and the grip")
    if isinstance(layout.load, str):
        slips, grips, loads = map(np.abs, table.whole_rows(layout.slip, layout.grip, layout.load))
        units = [NEWTONS.get(table.units[name]) for name in (layout.grip, layout.load)]
        loads *= units[1] / units[0] if units[0] and units[1] else 1.0
        loaded = loads > LIFTED * np.median(loads) if len(loads) else []
        slips, grips = slips[loaded], grips[loaded] / loads[loaded]
    else:
        slips, grips = map(np.abs, table.whole_rows(layout.slip, layout.grip))
        grips /= layout.load * (100.0 if table.units[layout.grip] == "%" else 1.0)
    slips, grips = slips[slips > 0.0], grips[slips > 0.0]  # A tyre that sticks may hold any force.
    if len(np.unique(slips)) < LEAST_POINTS or not grips.any():
        raise InputError(f"a curve needs grip at {LEAST_POINTS} or more different slips")
    if len(slips) > MOST_POINTS:
        _, bins = np.unique(np.rint(slips / slips.max() * MOST_POINTS), return_inverse=True)
        slips, grips = (np.bincount(bins, each) / np.bincount(bins) for each in (slips, grips))
    return slips, grips


def from_tyre_file(path: Path) -> list[Measured]:
    """Each direction that it has, at the nominal load, as the mean of the two signs of slip.

    The formula is carried on past the slips that the tyre was measured at.
    """
    tyre, curves = read_tir(path), []
    load = tyre.nominal_load
    for axis in tyre.axes:
        unit = SlipUnit.RATIO if axis == "X" else SlipUnit.RADIANS
        force = tyre.longitudinal_force if axis == "X" else tyre.lateral_force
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
