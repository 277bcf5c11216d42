"""Unity's built-in meshes, each centred on its origin."""

from functools import cache

import numpy as np

from physics.parts.mass import Floats
from workbench.meshes.mesh import Mesh

_SIDES, _RINGS = 24, 8


def _mesh(corners: Floats, normals: Floats, uvs: Floats) -> Mesh:
    """From grids of points whose rows run up and columns right, seen from outside."""
    _, rows, columns, _ = corners.shape
    index = np.arange(corners.size // 3).reshape(-1, rows, columns)
    a, b, c, d = index[:, :-1, :-1], index[:, 1:, :-1], index[:, 1:, 1:], index[:, :-1, 1:]
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    points = corners.reshape(-1, 3).round(7)
    first, second, third = points[triangles.T]
    triangles = triangles[np.cross(second - first, third - first).any(axis=1)]
    normals = np.broadcast_to(normals, corners.shape).reshape(-1, 3)
    uvs = np.broadcast_to(uvs, (*corners.shape[:3], 2)).reshape(-1, 2)
    by_corner = (each[triangles].astype(np.float32) for each in (normals, uvs))
    return Mesh(points.astype(np.float32), triangles.astype(np.int32), (), *by_corner)


def _squares(faces: list[tuple[Floats, Floats]], side: float, distance: float) -> Mesh:
    """Each face is given by its right and its up."""
    uvs = np.stack(np.meshgrid([0.0, 1.0], [0.0, 1.0]), axis=-1)
    normals = np.array([np.cross(up, right) for right, up in faces])[:, None, None]
    corners = np.array([side * (uvs - 0.5) @ np.array(face) for face in faces])
    return _mesh(corners + distance * normals, normals, uvs)


def _turned(outline: Floats) -> Mesh:
    """Its rows run up, each with a radius, a height and the normal's rise in radians."""
    turns = np.linspace(0.0, 1.0, _SIDES + 1)
    x, z = np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)
    radius, height, rise = outline.T[:, :, None]

    def grid(*parts: Floats) -> Floats:
        return np.stack(np.broadcast_arrays(*parts), axis=-1)[None]

    normals = grid(np.cos(rise) * x, np.sin(rise), np.cos(rise) * z)
    uvs = grid(turns, height / np.ptp(height) + 0.5)
    return _mesh(grid(radius * x, height, radius * z), normals, uvs)


def _rounded(shaft: float) -> Mesh:
    rises = np.linspace(0.0, np.pi / 2, _RINGS + 1)
    top = np.stack([0.5 * np.cos(rises), shaft / 2 + 0.5 * np.sin(rises), rises], axis=1)
    return _turned(np.concatenate([top[::-1] * (1, -1, -1), top]))


@cache
def built_in_meshes() -> dict[int, Mesh]:
    """By file id."""
    x, y, z = np.eye(3)
    rim = np.array([(0.5, 1.0, 0.0), (0.5, 1.0, np.pi / 2), (0.0, 1.0, np.pi / 2)])
    return {
        10202: _squares([(x, y), (-x, y), (z, y), (-z, y), (x, z), (x, -z)], 1.0, 0.5),
        10206: _turned(np.concatenate([rim[::-1] * (1, -1, -1), rim])),
        10207: _rounded(0.0),
        10208: _rounded(1.0),
        10209: _squares([(-x, -z)], 10.0, 0.0),
        10210: _squares([(x, y)], 1.0, 0.0),
    }
