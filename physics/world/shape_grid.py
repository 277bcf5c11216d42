"""A grid over the ground that lists the few shapes near each cell.

It repeats every 2 km, so it needs no bounds. A far shape that shares a cell only costs a test.
"""

from collections.abc import Callable, Sequence
from math import floor, sqrt
from typing import Any, NamedTuple

import numpy as np

from physics.core.compiling import kernel
from physics.core.vectors import Vec3

CELL = 8.0  # m
CELLS = 256  # Along each side; a power of two.
MARGIN = 4.0  # A cell lists what is this near to it, which is enough for a car, m.


class ShapeGrid(NamedTuple):
    starts: Sequence[int]  # Of each cell's list. Empty where there are too few shapes to need one.
    listed: Sequence[int]  # Every shape in order, and then each cell's list, also in order.


class Footprint(NamedTuple):
    centre: Vec3
    reach: float
    gaps: Callable[[Any, Any], Any]  # From arrays of x and z; never more than the true distances.


NO_GRID = ShapeGrid(np.zeros(0, np.int32), np.zeros(0, np.int32))  # type: ignore[arg-type]


def grid_of(footprints: Sequence[Footprint]) -> ShapeGrid:
    """Of the shapes after the first, which is the endless plane."""
    count = len(footprints) + 1
    if count == 1:
        return NO_GRID
    pairs = np.unique(
        np.concatenate([_cells_near(each) * count + i for i, each in enumerate(footprints, 1)])
    )
    sizes = np.bincount(pairs // count, minlength=CELLS * CELLS)
    starts: Any = np.cumsum(np.concatenate([[count], sizes]), dtype=np.int32)
    listed: Any = np.concatenate([np.arange(count), pairs % count], dtype=np.int32)
    return ShapeGrid(starts, listed)


def _cells_near(footprint: Footprint) -> Any:
    centre, reach = footprint.centre, footprint.reach + MARGIN
    if not (reach < 0.5 * CELL * CELLS and abs(centre.x) + abs(centre.z) < 1e9):
        return np.arange(CELLS * CELLS)
    columns, rows = (
        np.arange(floor((middle - reach) / CELL), floor((middle + reach) / CELL) + 1)
        for middle in (centre.x, centre.z)
    )
    columns = columns[:, None]
    gaps = footprint.gaps((columns + 0.5) * CELL, (rows + 0.5) * CELL)
    return (columns % CELLS * CELLS + rows % CELLS)[gaps <= MARGIN + sqrt(0.5) * CELL]


@kernel
def listed_near(grid: ShapeGrid, count: int, point: Vec3, distance: float) -> tuple[int, int]:
    """The part of `listed` with all that may be this near, of `count` shapes, but for the plane."""
    if len(grid.starts) == 0 or not (distance <= MARGIN and abs(point.x) + abs(point.z) < 1e9):
        return 1, count
    cell = (floor(point.x / CELL) & (CELLS - 1)) * CELLS + (floor(point.z / CELL) & (CELLS - 1))
    return int(grid.starts[cell]), int(grid.starts[cell + 1])
