from collections import Counter
from math import pi

import numpy as np
import pytest

from physics.core.vectors import ZERO
from physics.world.solids import HeightField
from workbench.meshes.looks import Paint
from workbench.unity.track.contents import Land
from workbench.unity.track.terrain_mesh import terrain_piece

SIDE = 33


def mesh_of(layers):
    field = HeightField(ZERO, 1.0, 1.0, np.zeros((SIDE, SIDE), np.float32), 0)
    return terrain_piece(Land("Land", field, (Paint(),) * 3, layers.astype(np.uint8)), 1).mesh


def areas(corners):
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 1] / 2


def outline_length(corners):
    edges = Counter(
        frozenset((tuple(each[n - 1]), tuple(each[n]))) for each in corners for n in range(3)
    )
    return sum(np.linalg.norm(np.subtract(*edge)) for edge, count in edges.items() if count == 1)


def test_a_painted_disc_is_round():
    radius = 12.3
    mesh = mesh_of(np.hypot(*(np.indices((SIDE, SIDE)) - 16)) < radius)

    disc = mesh.points[mesh.triangles[mesh.submeshes[1]]]

    assert areas(disc).sum() == pytest.approx(pi * radius**2, rel=0.02)
    # Whole cells would give 27 % more.
    assert outline_length(disc) == pytest.approx(2 * pi * radius, rel=0.05)


def test_any_paint_leaves_the_ground_whole_and_facing_up():
    mesh = mesh_of(np.random.default_rng(0).integers(3, size=(SIDE, SIDE)))

    corners = mesh.points[mesh.triangles]

    assert areas(corners).min() > 0 and areas(corners).sum() == pytest.approx((SIDE - 1) ** 2)
    assert outline_length(corners) == pytest.approx(4 * (SIDE - 1))
