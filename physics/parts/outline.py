"""Colliders as contacts see them: a few corners, the faces between them, and their edges."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from physics.core.vectors import Vec3
from physics.parts.convex import Hull, hull_of, hull_round

MOST_CORNERS = 32
NEAR_ENOUGH = 1e-3  # A corner that stands out less than this is not worth a probe, m.


@dataclass(frozen=True, eq=False)
class Outline:
    corners: NDArray[np.float64]
    normals: NDArray[np.float64]  # Of its faces, outwards.
    edges: NDArray[np.int64]  # Two corners, and then the two faces that meet there.


@lru_cache(maxsize=256)
def outline_of(corners: str) -> Outline:
    hull = _reduced(hull_of(corners))
    normals = _normals(hull)
    # Triangles that lie in one plane are one face, which goes by the first of them.
    first = np.argmax(normals @ normals.T > 1 - 1e-8, axis=1) if len(normals) else np.zeros(0, int)
    faces, face_of = np.unique(first, return_inverse=True)
    beside: dict[tuple[int, int], set[int]] = {}
    for triangle, face in zip(hull.faces.tolist(), face_of.tolist(), strict=True):
        for ends in combinations(sorted(triangle), 2):
            beside.setdefault(ends, set()).add(face)
    edges = [(*ends, *sorted(pair)) for ends, pair in beside.items() if len(pair) == 2]
    return Outline(hull.corners, normals[faces], np.array(edges, np.int64).reshape(-1, 4))


def _reduced(hull: Hull) -> Hull:
    """Keeps the hull's extent along each axis, and then whichever corner stands out furthest."""
    points = hull.corners
    if len(points) <= MOST_CORNERS:
        return hull
    chosen = {*points.argmin(axis=0).tolist(), *points.argmax(axis=0).tolist()}
    while True:
        hull = hull_round(points[sorted(chosen)])
        normals = _normals(hull)
        heights = (points @ normals.T - (hull.corners @ normals.T).max(axis=0)).max(axis=1)
        if len(chosen) == MOST_CORNERS or heights.max() < NEAR_ENOUGH:
            return hull
        chosen.add(int(heights.argmax()))


def _normals(hull: Hull) -> NDArray[np.float64]:
    """A triangle with no area, which Qhull may leave within a face, is given a valid side."""
    a, b, c = hull.corners[hull.faces.T]
    normals = np.cross(b - a, c - a)
    sizes = np.linalg.norm(normals, axis=1, keepdims=True)
    return np.where(sizes > 1e-14, normals / np.maximum(sizes, 1e-14), Vec3(0.0, 1.0, 0.0))
