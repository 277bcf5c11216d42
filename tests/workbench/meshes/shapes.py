"""Cars made of boxes and cylinders."""

import numpy as np

from workbench.meshes.looks import Paint, Piece
from workbench.meshes.mesh import Mesh


def cylinder(centre, radius, width, sides=16):
    """Along X, with a corner at the top and the bottom if the sides are even."""
    angles = 2 * np.pi * np.arange(sides) / sides
    ring = np.column_stack([np.zeros(sides), np.cos(angles), np.sin(angles)]) * radius
    half = np.array([width / 2, 0, 0])
    triangles = []
    for a in range(sides):
        b = (a + 1) % sides
        triangles += [(a, b, sides + b), (a, sides + b, sides + a)]
    for a in range(1, sides - 1):
        triangles += [(0, a + 1, a), (sides, sides + a, sides + a + 1)]
    points = np.concatenate([ring - half, ring + half]) + centre
    return Mesh(points.astype(np.float32), np.array(triangles, np.int32))


def box(centre, size):
    corners = np.array(
        [(x, y, z) for x in (-1, 1) for y, z in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
    )
    points = corners * np.array(size) / 2 + centre
    return Mesh(points.astype(np.float32), cylinder((0, 0, 0), 1, 1, 4).triangles)


def piece(name, mesh):
    return Piece(name, mesh, (Paint(),))


def fused(pieces):
    """As one mesh in which no two triangles share a point, as flat shading leaves it."""
    points = np.concatenate([each.mesh.points[each.mesh.triangles.ravel()] for each in pieces])
    return [piece("Car", Mesh(points, np.arange(len(points), dtype=np.int32).reshape(-1, 3)))]


def car_pieces(axles=(1.3, -1.2), track=1.5, radius=0.3, floor=0.2, names=("Wheel", "Wheel")):
    length = axles[0] - axles[-1] + 4 * radius
    body = box((0, floor + 0.5, (axles[0] + axles[-1]) / 2), (track + 0.1, 1.0, length))
    return [piece("Body", body)] + [
        piece(names[z != axles[0]], cylinder((side * track / 2, radius, z), radius, 0.2))
        for z in axles
        for side in (-1, 1)
    ]
