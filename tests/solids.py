"""Generated solids, for driving on a scene."""

from itertools import product

import numpy as np

from physics.core.vectors import ZERO, axes_of, from_euler
from physics.parts.convex import hull_round
from physics.world.ground import ASPHALT, Terrain
from physics.world.solids import HeightField, Solids


def scene_of(*meshes, capsules=(), height_fields=(), surfaces=(ASPHALT,)):
    """Each mesh has the surface in its place, or else the last."""
    triangles = np.concatenate([np.zeros((0, 3, 3)), *meshes])
    of_each = np.minimum(np.arange(len(meshes)), len(surfaces) - 1)
    indices = np.repeat(of_each, [len(each) for each in meshes] or 0).astype(np.int32)
    return Terrain((), surfaces, solids=Solids(triangles, indices, capsules, height_fields))


def triangles_of(field):
    z, x = np.indices(field.heights.shape)
    points = np.stack([x * field.cell_x, field.heights, z * field.cell_z], axis=-1) + field.corner
    first, right, far, last = points[:-1, :-1], points[:-1, 1:], points[1:, :-1], points[1:, 1:]
    cells = np.stack([first, far, last, first, last, right], axis=2)
    return (cells if field.holes is None else cells[~field.holes]).reshape(-1, 3, 3)


def level_field(half, cells, height=0.0):
    corner, size = ZERO._replace(x=-half, y=height, z=-half), 2 * half / cells
    return HeightField(corner, size, size, np.zeros((cells + 1, cells + 1), np.float32), 0)


def floor(half, cells, height=0.0):
    return triangles_of(level_field(half, cells, height))


def wrapped(points):
    hull = hull_round(np.array(points, float))
    return hull.corners[hull.faces]


def block(centre, size, turn=ZERO):
    corners = np.array(list(product((-0.5, 0.5), repeat=3))) * size
    return wrapped(corners @ np.array(axes_of(from_euler(ZERO._make(turn)))) + centre)
