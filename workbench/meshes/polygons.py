"""From a file's polygons to a mesh of triangles."""

from dataclasses import dataclass

import numpy as np
from mapbox_earcut import triangulate_float64
from numpy.typing import NDArray

from physics.core.params import InputError
from physics.parts.mass import Floats
from workbench.meshes.mesh import Mesh, Singles, placed
from workbench.meshes.model import FARTHEST, MOST_TRIANGLES

Integers = NDArray[np.int64]
_AT_ONCE = 4096  # Polygons. The arrays for so many stay in the processor's cache.
_MOST_CLIPPED = 5000  # Corners of one polygon, for clipping ears may take their square in time.


@dataclass(frozen=True)
class Polygons:
    points: Floats
    corners: Integers  # A point for each corner of each polygon in turn.
    sizes: Integers
    submeshes: Integers  # Of each polygon.
    normals: Floats | None = None  # These two are by corner.
    uvs: Floats | None = None


def in_order_of_use(slots: Integers) -> tuple[list[int], Integers]:
    """Unity's submeshes: the material slots that are used, and each polygon's place among them."""
    used, first, places = np.unique(slots, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return used[order].tolist(), np.argsort(order)[places]


def check_triangles(sizes: Integers) -> None:
    """Of polygons with so many corners."""
    if np.maximum(sizes - 2, 0).sum() > MOST_TRIANGLES or len(sizes) > 2 * MOST_TRIANGLES:
        raise InputError(f"a mesh has over {MOST_TRIANGLES:,} triangles")


def mesh_of(polygons: Polygons, placement: Floats, submesh_count: int) -> Mesh:
    """A placement that mirrors, as the change to Unity's axes does, reverses the winding."""
    corners, sizes, linear = polygons.corners, polygons.sizes, placement[:3, :3]
    if len(corners) and not 0 <= corners.min() <= corners.max() < len(polygons.points):
        raise InputError("a face names a vertex that the mesh lacks")
    check_triangles(sizes)
    with np.errstate(all="ignore"):
        points = placed(polygons.points, placement)
        if not (np.abs(points) <= FARTHEST).all():
            raise InputError("a vertex is not a finite number, or is absurdly far away")
        starts, counts = np.cumsum(sizes) - sizes, np.maximum(sizes - 2, 0)
        total, done = int(counts.sum()), 0
        triangles = np.empty((total, 3), np.int32)
        normals = None if polygons.normals is None else np.empty((total, 3, 3), np.float32)
        uvs = None if polygons.uvs is None else np.empty((total, 3, 2), np.float32)
        winding, of_normals = -1 if np.linalg.det(linear) < 0 else 1, np.linalg.pinv(linear)
        order = np.argsort(polygons.submeshes, kind="stable")
        for first in range(0, len(order), _AT_ONCE):
            chosen = order[first : first + _AT_ONCE]
            own = sizes[chosen]
            listed = np.repeat(starts[chosen] - np.cumsum(own) + own, own) + np.arange(own.sum())
            rows = _triangles(points[corners[listed]], own)[:, ::winding]
            into = slice(done, done := done + len(rows))
            triangles[into] = corners[listed][rows]
            if normals is not None and polygons.normals is not None:
                turned = polygons.normals[listed] @ of_normals
                normals[into] = _finite(turned / np.linalg.norm(turned, axis=1)[:, None])[rows]
            if uvs is not None and polygons.uvs is not None:
                uvs[into] = _finite(polygons.uvs[listed])[rows]
        ends = np.bincount(polygons.submeshes, counts, submesh_count).cumsum().astype(int)
        return Mesh(points.astype(np.float32), triangles, tuple(ends.tolist()), normals, uvs)


def _finite(numbers: Floats) -> Singles:
    return np.nan_to_num(numbers.astype(np.float32), False, 0, 0, 0)


def _triangles(places: Floats, sizes: Integers) -> Integers:
    """Rows of corners. A fan from its only dent fills a polygon too."""
    starts, counts = np.cumsum(sizes) - sizes, np.maximum(sizes - 2, 0)
    owners, firsts = np.repeat(np.arange(len(sizes)), counts), np.cumsum(counts) - counts
    steps = (np.arange(len(owners)) - firsts[owners])[:, None] * (0, 1, 1) + (0, 1, 2)
    if not (sizes > 3).any():
        return np.asarray(starts[owners, None] + steps)
    of_corner = np.repeat(np.arange(len(sizes)), sizes)
    start, size, index = starts[of_corner], sizes[of_corner], np.arange(len(places))
    places = places - places[start]
    after, before = (places[start + (index - start + step) % size] for step in (1, -1))
    swept = np.cross(places, after)
    normals = np.stack([np.bincount(of_corner, each, len(sizes)) for each in swept.T], axis=1)
    turns = np.sum(np.cross(places - before, after - places) * normals[of_corner], axis=1)
    dents = np.flatnonzero(turns < -1e-9 * np.sum(normals * normals, axis=1)[of_corner])
    hubs = np.zeros(len(sizes), np.int64)
    hubs[of_corner[dents]] = dents - start[dents]
    triangles = starts[owners, None] + (steps + hubs[owners, None]) % sizes[owners, None]
    is_dented = np.bincount(of_corner[dents], minlength=len(sizes)) > 1
    for each in np.flatnonzero(is_dented & (sizes > 4) & (sizes <= _MOST_CLIPPED)):
        ears = _ears(places[starts[each] : starts[each] + sizes[each]], normals[each])
        rows = triangles[firsts[each] : firsts[each] + counts[each]]
        rows[:] = starts[each]  # Corners in a line leave some rows over, which have no area.
        rows[: len(ears)] += ears[: len(rows)]
    return np.asarray(triangles)


def _ears(outline: Floats, normal: Floats) -> Integers:
    axis = int(np.abs(normal).argmax())
    flat = np.ascontiguousarray(outline[:, [(axis + 1) % 3, (axis + 2) % 3]])
    ears = triangulate_float64(flat, np.array([len(flat)], np.uint32)).reshape(-1, 3)
    a, b, c = flat[ears.T]
    area = np.sum((b - a)[:, 0] * (c - a)[:, 1] - (b - a)[:, 1] * (c - a)[:, 0])
    return np.asarray(ears[:, :: 1 if area * normal[axis] > 0 else -1], np.int64)
