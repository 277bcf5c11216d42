"""Triangle meshes, built without OpenGL. Seen from outside, a triangle runs clockwise."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ui.viewport.transforms import Array

# Position, normal, colour, and four numbers that the mesh's own shader gives a meaning.
ATTRIBUTE_SIZES = (3, 3, 3, 4)


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: NDArray[np.float32]
    triangles: NDArray[np.uint32]


def sheet(
    points: Array,
    normals: ArrayLike,
    colour: ArrayLike = 0.0,
    detail: ArrayLike = 0.0,
) -> Mesh:
    """A surface through a grid of points, whose rows run up and columns right, from outside."""
    rows, columns = points.shape[:2]
    attributes = [
        np.broadcast_to(values, (rows, columns, size))
        for values, size in zip((points, normals, colour, detail), ATTRIBUTE_SIZES, strict=True)
    ]
    index = np.arange(rows * columns, dtype=np.uint32).reshape(rows, columns)
    start, above, across, beside = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return Mesh(
        np.concatenate(attributes, axis=-1).reshape(rows * columns, -1).astype(np.float32),
        np.stack([start, above, across, start, across, beside], axis=-1).reshape(-1, 3),
    )


def ring_normals(rings: Array) -> Array:
    """Smooth normals for a sheet whose rows are closed: each ends on its first point."""
    around = np.roll(rings[:, :-1], -1, axis=1) - np.roll(rings[:, :-1], 1, axis=1)
    around = np.concatenate([around, around[:, :1]], axis=1)
    normals = np.cross(np.gradient(rings, axis=0), around)
    return np.asarray(normals / np.maximum(np.linalg.norm(normals, axis=-1, keepdims=True), 1e-30))


def rectangle(centre: Array, right: Array, up: Array, colour: ArrayLike = 0.0) -> Mesh:
    """`right` and `up` lead from the centre to the edges, as seen from outside."""
    points = np.array([[centre + x * right + y * up for x in (-1, 1)] for y in (-1, 1)])
    normal = np.cross(up, right)
    return sheet(points, normal / max(float(np.linalg.norm(normal)), 1e-30), colour)


def quads(vertices: NDArray[np.float32]) -> Mesh:
    """Separate four-cornered pieces, each given as its lower row of two and then its upper."""
    first = 4 * np.arange(len(vertices), dtype=np.uint32)
    triangles = first[:, None, None] + SQUARE.triangles
    return Mesh(vertices.reshape(-1, sum(ATTRIBUTE_SIZES)), triangles.reshape(-1, 3))


def _ball() -> Mesh:
    rise, turn = np.linspace(-np.pi / 2, np.pi / 2, 11)[:, None], np.linspace(0.0, 2 * np.pi, 21)
    x, y, z = np.cos(rise) * np.cos(turn), np.sin(rise), np.cos(rise) * np.sin(turn)
    points = np.stack(np.broadcast_arrays(x, y, z), axis=-1)
    return sheet(points, points, detail=np.pad(points, ((0, 0), (0, 0), (0, 1))))


def joined(meshes: Sequence[Mesh]) -> Mesh:
    """One mesh, and so one draw call, for many."""
    vertices = [np.empty((0, sum(ATTRIBUTE_SIZES)), np.float32)]
    triangles = [np.empty((0, 3), np.uint32)]
    first = 0
    for mesh in meshes:
        vertices.append(mesh.vertices)
        triangles.append(mesh.triangles + np.uint32(first))
        first += len(mesh.vertices)
    return Mesh(np.concatenate(vertices), np.concatenate(triangles))


BALL = _ball()
SQUARE = rectangle(np.zeros(3), np.array([1.0, 0.0, 0.0]), np.array([0.0, 0.0, 1.0]))  # Faces up.
