"""Coarser and coarser levels of a shape, made by merging the vertices in each cell of a grid."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ui.viewport.models.triangles import NORMAL, POSITION, Triangles
from workbench.meshes.mesh import Indices, Singles

Keys = NDArray[np.uint64]
WORTHWHILE = 0.7  # A level has at most this share of the last one's triangles.
FEWEST = 16  # Triangles that are not worth simplifying.
# How much a move along the surface counts beside one out of it: at an outline, and within one.
EDGE_SLIDE, SLIDE = 0.3, 0.06
_MIXERS = np.random.default_rng(0).integers(1 << 63, size=12, dtype=np.uint64) * 2 + 1


@dataclass(frozen=True, eq=False)
class Level:
    vertices: Singles
    faces: Indices
    materials: Indices
    error: float  # About how far it may be from the true shape.


def keys_of(rows: Singles) -> Keys:
    """One number for each row, which equal rows share."""
    bits = (rows + np.float32(0.0)).view(np.uint32)  # The sum has no −0.
    return np.asarray(bits @ _MIXERS[: rows.shape[1]])


def exact_level(triangles: Triangles) -> Level:
    rows = triangles.corners.reshape(-1, 12)
    firsts, faces = _grouped(keys_of(rows))
    return Level(rows[firsts], faces.reshape(-1, 3), triangles.materials, 0.0)


def levels_from(
    exact: Level, growth: float, pinned: NDArray[np.bool_] | None = None
) -> list[Level]:
    """The last is empty. Cells grow by `growth`. Pinned vertices stay, so that seams stay shut."""
    points = exact.vertices[:, POSITION]
    size, levels = float(np.linalg.norm(np.ptp(points, axis=0))) if len(points) else 0.0, [exact]
    if len(exact.faces) > FEWEST and size > 0.0:
        edges = np.linalg.norm(points[exact.faces[:, 0]] - points[exact.faces[:, 1]], axis=1)
        cell = max(float(np.percentile(edges, 30)), size / 1000)
        marks = _islands(exact), np.zeros(len(points), bool) if pinned is None else pinned
        while (cell := cell * growth) < size / 2 and len(levels[-1].faces) > FEWEST:
            if merged := _merged(levels[-1], *marks, cell):
                levels.append(merged[0])
                marks = marks[0][merged[1]], marks[1][merged[1]]
    error = max(levels[-1].error, size / 2)
    return [*levels, Level(exact.vertices[:0], exact.faces[:0], exact.materials[:0], error)]


def _grouped(keys: Keys | NDArray[np.int64]) -> tuple[NDArray[np.intp], Indices]:
    """One member of each group of equal keys, and each key's group."""
    order = keys.argsort()
    is_first = np.ones(len(keys), bool)
    is_first[1:] = np.diff(keys[order]) != 0
    groups = np.empty(len(keys), np.int32)
    groups[order] = np.cumsum(is_first) - 1
    return order[is_first], groups


def _islands(level: Level) -> NDArray[np.int64]:
    """Vertices whose colours and UVs may be averaged: those that triangles join, facing one way."""
    from scipy.sparse import coo_array, csgraph  # Slow to import, and our own cars need none.

    ends, count = (level.faces[:, :2].ravel(), level.faces[:, 1:].ravel()), len(level.vertices)
    edges = coo_array((np.ones(len(ends[0]), bool), ends), shape=(count, count))
    parts = csgraph.connected_components(edges, directed=False)[1].astype(np.int64)
    normals = level.vertices[:, NORMAL]
    return np.asarray(6 * parts + np.hstack([normals, -normals]).argmax(axis=1))


def _means(groups: Indices, rows: Singles) -> Singles:
    sums = np.stack([np.bincount(groups, column) for column in rows.T], axis=-1)
    return np.asarray(sums / np.bincount(groups)[:, None], np.float32)


def _merged(
    level: Level, islands: NDArray[np.int64], pinned: NDArray[np.bool_], cell: float
) -> tuple[Level, NDArray[np.intp]] | None:
    """Also a vertex that each new one came from. None if too little is saved."""
    points = level.vertices[:, POSITION]
    cells = np.floor((points - points[0]) / np.float32(cell))
    _, clusters = _grouped(keys_of(np.where(pinned[:, None], points, cells)) + pinned)
    a, b, c = clusters[level.faces.T].astype(np.int64)
    kept = np.flatnonzero((a != b) & (b != c) & (c != a))
    # Of triangles that have come to the same corners, in the same turn, one is enough.
    turns = [(i << 42) + (j << 21) + k for i, j, k in ((a, b, c), (b, c, a), (c, a, b))]
    kept = np.sort(kept[_grouped(np.min(turns, axis=0)[kept])[0]])
    if len(kept) > WORTHWHILE * len(level.faces):
        return None
    moved = _means(clusters, points)[clusters]
    moves = moved - points
    out = np.abs(np.einsum("vi,vi->v", moves, level.vertices[:, NORMAL])).max()
    # Round an inner vertex, each neighbour comes once before it and once after.
    turning = level.faces[:, [1, 2, 0]] - level.faces[:, [2, 0, 1]]
    weights = np.where(np.bincount(level.faces.ravel(), turning.ravel()), EDGE_SLIDE, SLIDE)
    error = level.error + float(max(out, (weights * np.linalg.norm(moves, axis=1)).max()))
    members, groups = _grouped((islands << 32) + clusters)
    vertices = _means(groups, level.vertices)
    vertices[:, POSITION] = moved[members]
    used, faces = np.unique(groups[level.faces[kept]], return_inverse=True)
    merged = faces.reshape(-1, 3).astype(np.int32)
    return Level(vertices[used], merged, level.materials[kept], error), members[used]
