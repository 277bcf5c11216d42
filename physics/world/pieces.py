"""A scene's solids as kernels read them: triangles, capsules and tiles of terrain, in one tree."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from physics.core.compiling import kernel, separate_kernel
from physics.core.params import InputError
from physics.core.records import Records, joined, layout, packed, zeroed
from physics.core.vectors import Vec3, along, vec
from physics.world.solids import HeightField, Solids
from physics.world.tree import Node, Sweep, blocks_of, build_tree, plain_tree, tree_from

FARTHEST = 1e7  # A solid that reaches further from the origin is left out, m.
SMALLEST_CELL = 1e-4  # m
TILE = 8  # Cells along each side.
NO_GRID = NO_HOLES = -1
_MOST_REMEMBERED = 20_000


class Piece(NamedTuple):
    """A triangle; a capsule from a to b, if it has a radius; or a tile in the box from a to b."""

    a: Vec3
    b: Vec3
    c: Vec3
    radius: float
    surface: int
    grid: int  # Of a tile.


class Grid(NamedTuple):
    corner: Vec3
    cell_x: float
    cell_z: float
    columns: int  # Of cells.
    rows: int
    first_height: int
    first_hole: int


class PackedSolids(NamedTuple):
    nodes: Sequence[Node]
    pieces: Sequence[Piece]
    grids: Sequence[Grid]
    heights: Sequence[float]
    holes: Sequence[bool]


class Cells(NamedTuple):
    """A rectangle of a grid."""

    column: int
    row: int
    columns: int
    triangles: int  # Or 1 for a piece that is no tile.


@kernel
def _cell_range(
    low: float, high: float, one: float, other: float, half: float, size: float, count: int
) -> tuple[int, int]:
    """On one axis, the first and the number of a tile's cells that lie about two places."""
    first = int(max(min(one, other) - half - 1e-3, low + 0.5 * size) / size)
    last = int(min(max(one, other) + half + 1e-3, high - 0.5 * size) / size)
    first = max(first, 0)
    return first, max(min(last, count - 1) + 1 - first, 0)


@separate_kernel
def cells_in(
    grids: Sequence[Grid], piece: Piece, sweep: Sweep, entry: float, leaving: float
) -> Cells:
    if piece.grid == NO_GRID:
        return Cells(0, 0, 1, 1)
    grid, half = grids[piece.grid], sweep.half_size
    p, q = along(sweep.start, sweep.direction, entry), along(sweep.start, sweep.direction, leaving)
    x, z = grid.corner.x, grid.corner.z
    column, columns = _cell_range(
        piece.a.x - x, piece.b.x - x, p.x - x, q.x - x, half.x, grid.cell_x, grid.columns
    )
    row, rows = _cell_range(
        piece.a.z - z, piece.b.z - z, p.z - z, q.z - z, half.z, grid.cell_z, grid.rows
    )
    return Cells(column, row, columns, 2 * columns * rows)


@kernel
def _sample(heights: Sequence[float], grid: Grid, column: int, row: int) -> Vec3:
    height = float(heights[grid.first_height + row * (grid.columns + 1) + column])
    corner = grid.corner
    return Vec3(corner.x + column * grid.cell_x, corner.y + height, corner.z + row * grid.cell_z)


@separate_kernel
def corners_of(
    solids: PackedSolids, piece: Piece, cells: Cells, index: int
) -> tuple[Vec3, Vec3, Vec3]:
    """Those of a hole's triangles are all in one place."""
    if piece.grid == NO_GRID:
        return vec(piece.a), vec(piece.b), vec(piece.c)
    grid, half = solids.grids[piece.grid], index & 1
    column = cells.column + (index >> 1) % cells.columns
    row = cells.row + (index >> 1) // cells.columns
    a = _sample(solids.heights, grid, column, row)
    if grid.first_hole != NO_HOLES and solids.holes[grid.first_hole + row * grid.columns + column]:
        return a, a, a
    b = _sample(solids.heights, grid, column + half, row + 1)
    return a, b, _sample(solids.heights, grid, column + 1, row + 1 - half)


_packed: WeakKeyDictionary[Solids, PackedSolids] = WeakKeyDictionary()


def packed_solids(solids: Solids) -> PackedSolids:
    """Kept for as long as the solids are, so that an edit to a surface builds no new tree."""
    if solids not in _packed:
        _packed[solids] = _pack(solids)
    return _packed[solids]


def tree_of(solids: Solids) -> NDArray[np.int64]:
    """What to store, and to give back as `Solids.tree`."""
    nodes: Any = packed_solids(solids).nodes
    return plain_tree(nodes)


def _pack(solids: Solids) -> PackedSolids:
    fields = solids.height_fields
    grids = _grids(fields)
    capsules = [
        Piece(each.one_end, each.other_end, each.other_end, each.radius, each.surface, NO_GRID)
        for each in solids.capsules
        if each.radius > 0.0
    ]
    parts = [
        _triangles(solids),
        packed(Piece, capsules),
        *(_tiles(each, index) for index, each in enumerate(fields)),
    ]
    parts = [part for part in parts if len(part)] or parts[:1]
    numbers = _numbers_of(joined(parts))
    low, high = np.empty((2, 3, len(numbers)))
    with np.errstate(all="ignore"):
        for block in blocks_of(len(numbers)):
            corners = np.ascontiguousarray(numbers[block, :9].T).reshape(3, 3, -1)
            low[:, block] = corners.min(axis=0) - numbers[block, 9]
            high[:, block] = corners.max(axis=0) + numbers[block, 9]
    is_sound = ((low >= -FARTHEST) & (high <= FARTHEST)).all(axis=0)  # NaN fails too.
    if not is_sound.all():
        numbers, low, high = numbers[is_sound], low[:, is_sound], high[:, is_sound]
    nodes = None if solids.tree is None else tree_from(solids.tree, low, high)
    arrays: Any = (
        build_tree(low, high) if nodes is None else nodes,
        numbers.reshape(-1).view(layout(Piece)),
        packed(Grid, grids),
        _in_a_row([each.heights for each in fields], np.float32),
        _in_a_row([each.holes for each in fields if each.holes is not None], np.bool_),
    )
    return PackedSolids(*arrays)


def _numbers_of(pieces: Records) -> NDArray[np.float64]:
    return pieces.view(np.float64).reshape(len(pieces), pieces.itemsize // 8)


def _in_a_row(arrays: Sequence[NDArray[Any]], kind: type) -> NDArray[Any]:
    return np.concatenate([np.zeros(0, kind), *(each.ravel() for each in arrays)], dtype=kind)


def _triangles(solids: Solids) -> Records:
    count = len(solids.triangles)
    if solids.triangles.shape != (count, 3, 3) or solids.surfaces.shape != (count,):
        raise InputError("each of a scene's triangles must have three corners and one surface")
    pieces = zeroed(Piece, count)
    _numbers_of(pieces)[:, :9] = solids.triangles.reshape(count, 9)
    pieces["surface"], pieces["grid"] = solids.surfaces, NO_GRID
    return pieces


def _grids(fields: Sequence[HeightField]) -> list[Grid]:
    grids, heights, holes = [], 0, 0
    for each in fields:
        if each.heights.ndim != 2 or min(each.heights.shape) < 2:
            raise InputError("a terrain must have 2 × 2 heights or more")
        rows, columns = (count - 1 for count in each.heights.shape)
        if each.holes is not None and each.holes.shape != (rows, columns):
            raise InputError("a terrain's holes must match its cells")
        if not (each.cell_x >= SMALLEST_CELL and each.cell_z >= SMALLEST_CELL):
            raise InputError(f"a terrain's cells must be {SMALLEST_CELL:g} m wide or more")
        first_hole = NO_HOLES if each.holes is None else holes
        grids.append(
            Grid(each.corner, each.cell_x, each.cell_z, columns, rows, heights, first_hole)
        )
        heights += each.heights.size
        holes += 0 if each.holes is None else each.holes.size
    return grids


def _tiles(field: HeightField, index: int) -> Records:
    rows, columns = (np.append(np.arange(0, n - 1, TILE), n - 1) for n in field.heights.shape)
    pieces = zeroed(Piece, (len(rows) - 1, len(columns) - 1))
    for name, pick, ends in (("a", np.minimum, slice(-1)), ("b", np.maximum, slice(1, None))):
        strips = pick(pick.reduceat(field.heights, columns[:-1], 1), field.heights[:, columns[1:]])
        heights = pick(pick.reduceat(strips, rows[:-1], 0), strips[rows[1:]])
        pieces[name]["x"] = field.corner.x + columns[ends] * field.cell_x
        pieces[name]["y"] = field.corner.y + heights.astype(np.float64)
        pieces[name]["z"] = field.corner.z + rows[ends, None] * field.cell_z
    pieces["c"], pieces["surface"], pieces["grid"] = pieces["a"], field.surface, index
    return pieces.reshape(-1)


NO_SOLIDS = _pack(Solids())


class _Unpacked:
    """Records as named tuples, which uncompiled code reads many times faster."""

    def __init__(self, records: Any, unpack: Callable[[Any], Any]) -> None:
        self._records, self._unpack, self._count = records, unpack, len(records)
        self._known: dict[int, Any] = {}

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Any:
        found = self._known.get(index)
        if found is None:
            if len(self._known) > _MOST_REMEMBERED:
                self._known.clear()
            found = self._known[index] = self._unpack(self._records.item(index))
        return found


def _piece_from(row: Any) -> Piece:
    return Piece(Vec3(*row[0]), Vec3(*row[1]), Vec3(*row[2]), *row[3:])


def _grid_from(row: Any) -> Grid:
    return Grid(Vec3(*row[0]), *row[1:])


def unpacked(solids: PackedSolids) -> PackedSolids:
    """For uncompiled queries."""
    lists: Any = map(_Unpacked, solids[:3], (Node._make, _piece_from, _grid_from))
    return PackedSolids._make((*lists, solids.heights, solids.holes))
