"""Generated meshes, to wear and to drive among."""

import numpy as np

from physics.core.vectors import ZERO
from tests.solids import scene_of
from ui.viewport.proportions import hub_of
from ui.viewport.transforms import placement
from workbench.meshes.looks import CarLooks, Paint, Piece, WheelLooks
from workbench.meshes.mesh import Mesh, placed
from workbench.meshes.primitives import built_in_meshes
from workbench.tracks.track import Place, Track

CUBE, BALL, QUAD = (built_in_meshes()[each] for each in (10202, 10207, 10210))
RED, GREEN, MAGENTA = (Paint(each) for each in ((1, 0, 0), (0, 1, 0), (1, 0, 1)))


def piece(centre, size, paint=RED, mesh=CUBE):
    return Piece("", mesh, (paint,), placement(centre, np.eye(3), size))


def hills(cells, cell, height, corner=ZERO, paint=GREEN):
    """`height` takes x and z from the corner."""
    z, x = cell * np.indices((cells + 1, cells + 1))
    points = np.stack([x, height(x, z), z], axis=-1).reshape(-1, 3).astype(np.float32)
    index = np.arange(len(points), dtype=np.int32).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    return piece(corner, 1.0, paint, Mesh(points, triangles, uvs=points[triangles][..., ::2] / 10))


def looks_for(vehicle, body=None, count=4, needs_wheels=False):
    """A red box between green wheels, each of which is a bar that lies lengthwise."""
    wheels = tuple(
        WheelLooks((piece(ZERO, (0.2, 0.2, 2 * each.radius), GREEN),), hub_of(each), each.radius, i)
        for i, each in enumerate(vehicle.wheels[:count])
    )
    return CarLooks(body or (piece((0, 0.9, 0), (1.2, 0.8, 4.0)),), wheels, needs_wheels)


def track_of(solid, *others, start=ZERO):
    triangles = placed(solid.mesh.points, solid.placement)[solid.mesh.triangles]
    return Track("scene", scene_of(triangles), (Place("Start", start),), scenery=(solid, *others))


def hue(picture, paint):
    """Where the picture has that pure colour, in any light."""
    is_on = np.array(paint.colour) > 0
    return picture[..., is_on].min(axis=-1) > picture[..., ~is_on].max(axis=-1) + 45
