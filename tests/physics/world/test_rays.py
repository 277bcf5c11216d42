"""Rays on the shapes of our own ground."""

from math import cos, inf, pi, radians, sin, tan

import pytest

from physics.core.vectors import Vec3, along
from physics.world.ground import ASPHALT, Form, Surface, Terrain, cast_ray, plane, shape

DOWN = Vec3(0.0, -1.0, 0.0)


def test_rays_find_the_nearest_shape_and_its_surface():
    ramp = shape(Form.BLOCK, Vec3(0, 0, 20), Vec3(4, 1e-9, 10), Vec3(-10, 0, 0), surface=1)
    patch = shape(Form.PATCH, Vec3(10, 0, 0), Vec3(2, 0, 8), Vec3(0, 90, 0), surface=2)
    ground = Terrain((plane(), ramp, patch), (ASPHALT, Surface("A"), Surface("B"))).ground

    hit = cast_ray(ground, Vec3(0, 2, 22), DOWN, 5.0)
    assert hit.distance == pytest.approx(2 - 2 * tan(radians(10)))
    assert hit.normal == pytest.approx((0, cos(radians(10)), -sin(radians(10))))
    assert hit.surface == 1
    assert cast_ray(ground, Vec3(13, 2, 0), DOWN, 5.0)[::2] == (2.0, 2)
    assert cast_ray(ground, Vec3(10, 2, 3), DOWN, 5.0)[::2] == (2.0, 0)
    assert cast_ray(ground, Vec3(10, 2, 3), DOWN, 1.9).distance == inf


@pytest.mark.parametrize("z", [-0.7, 0.0, 0.4])
def test_a_slanting_ray_meets_a_bump_on_its_cosine(z):
    bump = shape(Form.RIDGE, Vec3(0, 0, 0), Vec3(2, 0.1, 20), Vec3(0, 90, 0))
    point, direction = Vec3(1, 0.05 * (1 + cos(pi * z)), z), Vec3(0, -cos(0.3), sin(0.3))
    hit = cast_ray(Terrain((plane(), bump)).ground, along(point, direction, -1.0), direction, 2.0)
    assert hit.distance == pytest.approx(1.0)
    assert hit.normal.z / hit.normal.y == pytest.approx(0.05 * pi * sin(pi * z), abs=1e-4)
