"""From a file's polygons to a mesh of triangles."""

from dataclasses import dataclass

import numpy as np
from mapbox_earcut import triangulate_float64
from numpy.typing import NDArray

from physics.core.params import InputError
from physics.parts.mass import Floats
from workbench.meshes.mesh import Mesh, placed
from workbench.meshes.model import FARTHEST, MOST_TRIANGLES

Integers = NDArray[np.int64]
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


def mesh_of(polygons: Polygons, placement: Floats, submesh_count: int) -> Mesh:
    """A placement that mirrors, as the change to Unity's axes does, reverses the winding."""
    corners, linear = polygons.corners, placement[:3, :3]
    if len(corners) and not 0 <= corners.min() <= corners.max() < len(polygons.points):
        raise InputError("a face names a vertex that the mesh lacks")
    if np.maximum(polygons.sizes - 2, 0).sum() > MOST_TRIANGLES:
        raise InputError(f"a mesh has over {MOST_TRIANGLES:,} triangles")
    with np.errstate(all="ignore"):
        points = placed(polygons.points, placement)
        if not (np.abs(points) <= FARTHEST).all():
            raise InputError("a vertex is not a finite number, or is absurdly far away")
        triangles, owners = _triangles(points[corners], polygons.sizes)
        order = np.argsort(polygons.submeshes[owners], kind="stable")
        triangles = triangles[order, :: -1 if np.linalg.det(linear) < 0 else 1]
        normals, uvs = polygons.normals, polygons.uvs
        if normals is not None:
            normals = normals @ np.linalg.pinv(linear)
            normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        counts = np.bincount(polygons.submeshes[owners], minlength=submesh_count)
        return Mesh(
            points.astype(np.float32),
            corners[triangles].astype(np.int32),
            tuple(np.cumsum(counts).tolist()),
            *(
                None
                if each is None
                else np.nan_to_num(each.astype(np.float32), False, 0, 0, 0)[triangles]
                for each in (normals, uvs)
            ),
        )


def _triangles(places: Floats, sizes: Integers) -> tuple[Integers, Integers]:
    """Rows of corners, and the polygon of each. A fan from its only dent fills a polygon too."""
    starts, counts = np.cumsum(sizes) - sizes, np.maximum(sizes - 2, 0)
    owners, firsts = np.repeat(np.arange(len(sizes)), counts), np.cumsum(counts) - counts
    steps = (np.arange(len(owners)) - firsts[owners])[:, None] * (0, 1, 1) + (0, 1, 2)
    if not (sizes > 3).any():
        return starts[owners, None] + steps, owners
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
    return triangles, owners


def _ears(outline: Floats, normal: Floats) -> Integers:
    axis = int(np.abs(normal).argmax())
    flat = np.ascontiguousarray(outline[:, [(axis + 1) % 3, (axis + 2) % 3]])
    ears = triangulate_float64(flat, np.array([len(flat)], np.uint32)).reshape(-1, 3)
    a, b, c = flat[ears.T]
    area = np.sum((b - a)[:, 0] * (c - a)[:, 1] - (b - a)[:, 1] * (c - a)[:, 0])
    return np.asarray(ears[:, :: 1 if area * normal[axis] > 0 else -1], np.int64)
