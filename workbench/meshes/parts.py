"""A model cut into parts, whole meshes or what hangs together in them, and measured all at once."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from physics.parts.mass import Floats
from workbench.meshes.looks import Piece
from workbench.meshes.mesh import Indices, Mesh, placed

Mask = NDArray[np.bool_]
# The points part by part, how many each part has, and each triangle's part.
_Cut = tuple[NDArray[np.float32], NDArray[np.intp], Indices]
_CUTS: "WeakKeyDictionary[Mesh, _Cut]" = WeakKeyDictionary()  # A model is tried in several poses.
_WELD_STEPS = 2**20  # Across a mesh. Points in the same step are one.


class Parts:
    """Each array has a row for each part. At least one piece must have a triangle."""

    def __init__(self, pieces: Sequence[Piece], *, split: bool) -> None:
        self.pieces = [piece for piece in pieces if len(piece.mesh.triangles)]
        self._of_triangles: list[Indices] = []
        points, counts, total = [], [], 0
        for piece in self.pieces:
            own_points, own_counts, of_triangles = (_split if split else _whole)(piece.mesh)
            points.append(placed(own_points, piece.placement))
            counts.append(own_counts)
            self._of_triangles.append(of_triangles + total)
            total += len(own_counts)
        self._points, self.counts = np.concatenate(points), np.concatenate(counts)
        self._firsts = np.cumsum(self.counts) - self.counts
        self.low: Floats = np.minimum.reduceat(self._points, self._firsts)
        self.high: Floats = np.maximum.reduceat(self._points, self._firsts)
        self.centres, self.sizes = (self.low + self.high) / 2, self.high - self.low

    def reaches(self, centres: Floats, among: Mask) -> Floats:
        """How far each goes from a line along X through its centre; infinite if not `among`."""
        found = np.full(len(among), np.inf)
        if among.any():
            counts = self.counts[among]
            lines = np.broadcast_to(centres, self.centres.shape)[among, 1:]
            offsets = self._points[np.repeat(among, self.counts), 1:] - np.repeat(lines, counts, 0)
            found[among] = np.maximum.reduceat(np.hypot(*offsets.T), np.cumsum(counts) - counts)
        return found

    def taken(self, chosen: Mask) -> tuple[Piece, ...]:
        """A piece that is all chosen stays the same object."""
        found = []
        for piece, parts in zip(self.pieces, self._of_triangles, strict=True):
            if (kept := chosen[parts]).all():
                found.append(piece)
            elif kept.any():
                found.append(replace(piece, mesh=piece.mesh.part(kept)))
        return tuple(found)


def _whole(mesh: Mesh) -> _Cut:
    return mesh.used_points, np.array([len(mesh.used_points)]), np.zeros(1, np.int32)


def _split(mesh: Mesh) -> _Cut:
    if mesh not in _CUTS:
        _CUTS[mesh] = _connected(mesh)
    return _CUTS[mesh]


def _connected(mesh: Mesh) -> _Cut:
    from scipy.sparse import coo_array  # Slow to import, and most models need no cutting.
    from scipy.sparse.csgraph import connected_components

    is_used = np.zeros(len(mesh.points), bool)
    is_used[mesh.triangles] = True
    points = mesh.points[is_used]
    offsets = points.astype(np.float64) - points.min(axis=0)
    steps = np.rint(offsets * (_WELD_STEPS / (offsets.max() or 1.0))).astype(np.int64)
    keys = steps[:, 0] << 42 | steps[:, 1] << 21 | steps[:, 2]
    _, firsts, welded = np.unique(keys, return_index=True, return_inverse=True)
    a, b, c = welded[(np.cumsum(is_used) - 1)[mesh.triangles]].T
    ends = np.concatenate([a, a]), np.concatenate([b, c])
    edges = coo_array((np.ones(2 * len(a), bool), ends), shape=(len(firsts),) * 2)
    parts = connected_components(edges, directed=False)[1]
    return points[firsts[np.argsort(parts, kind="stable")]], np.bincount(parts), parts[a]
