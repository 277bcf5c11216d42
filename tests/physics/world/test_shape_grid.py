"""The grid may only save work: every query gives what a look at all the shapes would."""

from math import inf

import numpy as np
import pytest

from physics.core.vectors import Vec3, unit
from physics.world.casting import cast_ball
from physics.world.ground import SURFACES, Form, Terrain, cast_ray, plane, plane_surface, shape
from physics.world.shape_grid import CELL, CELLS, listed_near


def scattered(random, middle):
    def one(form):
        size = Vec3(random.uniform(1, 30), random.uniform(0.02, 0.3), random.uniform(2, 90))
        tilt = random.uniform(-20, 20) if form is Form.BLOCK else 0.0
        bend = 0.0 if form is Form.BLOCK else random.choice([0.0, -25.0, 40.0])
        x, z = middle + random.uniform(-60, 60, 2)
        turn, surface = Vec3(tilt, random.uniform(0, 360), 0.0), int(random.integers(1, 6))
        return shape(form, Vec3(x, 0.0, z), size, turn, surface, float(bend))

    return Terrain((plane(), *map(one, [Form.PATCH, Form.RIDGE, Form.BLOCK] * 4)), SURFACES)


@pytest.mark.parametrize("middle", [0.0, -2600.0, CELL * CELLS])
def test_casts_and_surfaces_are_those_of_all_the_shapes(middle):
    random = np.random.default_rng(1)
    terrain, found = scattered(random, middle), set()
    whole = terrain.near(Vec3(0.0, 0.0, 0.0), inf)
    gridded = whole._replace(grid=terrain.ground.grid)
    for _ in range(400):
        x, z = (middle + random.uniform(-80, 80, 2)).tolist()
        start, reach = Vec3(x, random.uniform(0.4, 1.2), z), random.choice([1.5, 3.6, 30.0])
        way = unit(Vec3(random.normal(), -1.0, random.normal()))
        assert plane_surface(gridded, start) == plane_surface(whole, start)
        hit, balls_hit = (
            cast_ray(whole, start, way, reach),
            cast_ball(whole, start, way, reach, 0.3),
        )
        assert cast_ray(gridded, start, way, reach) == hit
        assert cast_ball(gridded, start, way, reach, 0.3) == balls_hit
        found.add(hit.surface)
    assert len(found) > 3


def test_a_cell_far_from_every_shape_lists_none():
    terrain = scattered(np.random.default_rng(2), 0.0)
    first, end = listed_near(terrain.ground.grid, len(terrain.shapes), Vec3(600.0, 0.0, 0.0), 2.0)
    assert first == end


@pytest.mark.parametrize(
    ("angle", "is_on"), [(0.49, True), (-0.49, True), (0.51, False), (3, False)]
)
def test_a_bent_strip_ends_where_its_length_says(angle, is_on):
    strip = shape(Form.PATCH, Vec3(0.0, 0.0, 0.0), Vec3(4.0, 0.0, 20.0), surface=1, bend_radius=20)
    point = Vec3(20.0 - 21.0 * np.cos(angle), 0.0, 21.0 * np.sin(angle))
    assert plane_surface(Terrain((plane(), strip), SURFACES).ground, point) == is_on
