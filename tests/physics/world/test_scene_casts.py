"""Rays and sphere casts in a scene, against sums that know nothing of its tree."""

from dataclasses import replace
from math import inf, sqrt

import numpy as np
import pytest

from physics.core.params import InputError
from physics.core.vectors import UP, ZERO, Vec3, unit
from physics.world.casting import cast_ball
from physics.world.ground import Surface, Terrain, cast_ray
from physics.world.pieces import tree_of
from physics.world.scene_casts import Layers, colliding_with
from physics.world.solids import Capsule, HeightField, Solids
from tests.solids import floor, scene_of, triangles_of

DOWN = Vec3(0.0, -1.0, 0.0)


def ray(terrain, start, direction=DOWN, reach=inf, *layers):
    return cast_ray(terrain.near(start, reach), start, direction, reach, *layers)


def nearest_by_brute_force(triangles, start, direction):
    """Solves start + t·direction = a + u·(b − a) + v·(c − a) for every triangle."""
    a, b, c = triangles.transpose(1, 0, 2)
    sides = np.stack([b - a, c - a, np.broadcast_to(np.negative(direction), a.shape)], axis=2)
    u, v, t = np.linalg.solve(sides, (start - a)[..., None])[..., 0].T
    is_front = np.cross(b - a, c - a) @ direction < 0
    return t[is_front & (u >= 0) & (v >= 0) & (u + v <= 1) & (t > 0)].min(initial=inf)


def random_rays(random, count, spread):
    for _ in range(count):
        start = Vec3(*random.uniform(-spread, spread, 3).tolist())
        yield start, unit(Vec3(*(random.normal(size=3) * spread / 2 - start).tolist()))


def soup(random, count):
    return random.uniform(-10, 10, (count, 1, 3)) + random.normal(size=(count, 3, 3)) * 2


@pytest.mark.parametrize("count", [1, 2, 5, 700])
def test_the_tree_finds_what_brute_force_does(count):
    random = np.random.default_rng(count)
    triangles = soup(random, count)
    triangles = np.concatenate([triangles, *[triangles[:1]] * 9])  # Alike, so no plane parts them.
    terrain = scene_of(triangles)
    rays = list(random_rays(random, 60, 12.0))
    for a, b, c in triangles[:5]:
        normal = unit(Vec3(*np.cross(b - a, c - a)))
        rays.append((Vec3(*((a + b + c) / 3 + normal)), Vec3(*np.negative(normal))))

    found = [ray(terrain, *each).distance for each in rays]

    assert found == pytest.approx([nearest_by_brute_force(triangles, *each) for each in rays])
    assert min(found) < inf


def test_a_height_field_is_the_mesh_of_its_cells_without_its_holes():
    random = np.random.default_rng(1)
    heights, holes = random.normal(size=(20, 27)).astype(np.float32), random.random((19, 26)) < 0.2
    field = HeightField(Vec3(-9.0, 1.0, -11.0), 0.7, 1.1, heights, 0, holes)
    far = replace(field, corner=Vec3(500.0, 0.0, 0.0), heights=-heights, holes=~holes)
    terrain, triangles = scene_of(height_fields=[far, field]), triangles_of(field)
    rays = list(random_rays(random, 120, 8.0))

    found = [ray(terrain, *each, 100.0).distance for each in rays]

    assert found == pytest.approx([nearest_by_brute_force(triangles, *each) for each in rays])
    assert sum(np.isfinite(found)) > 30


def test_a_terrain_cell_is_split_from_its_first_corner_to_its_last():
    field = HeightField(ZERO, 1.0, 1.0, np.array([[0, 0], [0, 1]], np.float32), 0)

    # The other diagonal would leave the middle at height 0.
    assert ray(scene_of(height_fields=[field]), Vec3(0.5, 2.0, 0.5)).distance == pytest.approx(1.5)


@pytest.mark.parametrize(
    ("start", "direction", "distance"),
    [
        (Vec3(-5.0, 1.0, 0.3), Vec3(1.0, 0.0, 0.0), 5 - 0.4),  # Its side.
        (Vec3(0.3, 5.0, 0.0), DOWN, 3 - 0.4),  # Its ends.
        (Vec3(0.0, -5.0, 0.3), UP, 5 - 0.4),
        (Vec3(0.0, 1.0, 0.0), UP, inf),  # From inside.
        (Vec3(-5.0, 1.0, 0.51), Vec3(1.0, 0.0, 0.0), inf),
    ],
)
def test_a_capsule_is_exact(start, direction, distance):
    terrain = scene_of(capsules=[Capsule(ZERO, Vec3(0.0, 2.0, 0.0), 0.5, 0)])

    assert ray(terrain, start, direction).distance == pytest.approx(distance)


@pytest.mark.parametrize(
    ("x", "z", "height"),
    [(0.0, 0.0, 0.5), (1.3, 0.0, 0.4), (1.3, 1.3, sqrt(0.25 - 0.18)), (10.9, 0.0, 1.2)],
    ids=["face", "edge", "corner", "sphere"],
)
def test_a_ball_stops_where_it_first_touches(x, z, height):
    centre = Vec3(10.0, 0.0, 0.0)
    terrain = scene_of(floor(1.0, 1), capsules=[Capsule(centre, centre, 1.0, 0)])

    hit = cast_ball(terrain.near(ZERO, inf), Vec3(x, 3.0, z), DOWN, 10.0, 0.5)

    assert hit.distance == pytest.approx(3.0 - height)


def test_layers_choose_what_a_ray_finds():
    surfaces = (Surface("Roof", layer=8, meets=~(1 << 3)), Surface("Road"))
    solids = Solids(np.concatenate([floor(1.0, 1, 2.0), floor(1.0, 1)]), np.array([0, 0, 1, 1]))
    terrain, start = Terrain((), surfaces, solids=solids), Vec3(0.0, 3.0, 0.0)
    choices = [Layers(1 << 8, 0), Layers(1, 0), Layers(2, 0), colliding_with(0), colliding_with(3)]

    assert [ray(terrain, start, DOWN, 9.0, each).distance for each in choices] == [1, 3, inf, 1, 3]


def test_a_stored_tree_is_used_and_a_damaged_one_is_built_anew():
    random = np.random.default_rng(2)
    solids = scene_of(soup(random, 40)).solids
    tree = tree_of(solids)
    assert np.shares_memory(tree_of(replace(solids, tree=tree)), tree)

    damaged = [
        tree[:-1],
        tree[:, :7],
        tree.astype(float),
        tree_of(scene_of(soup(random, 40)).solids),
    ]
    for column, value in ((6, 0), (6, len(tree) + 1), (7, 40), (7, -2)):
        damaged.append(tree.copy())
        damaged[-1][random.integers(len(tree)), column] = value
    for each in damaged:
        assert np.array_equal(tree_of(replace(solids, tree=each)), tree)


def test_solids_that_are_not_finite_are_left_out():
    broken = floor(1.0, 1, 1.0)
    broken[0, 0, 0], broken[1, 1, 2] = np.nan, inf

    assert ray(scene_of(broken, floor(1.0, 1)), Vec3(0.0, 3.0, 0.0)).distance == 3.0
    assert ray(scene_of(), UP).distance == inf


@pytest.mark.parametrize(
    "solids",
    [
        Solids(floor(1.0, 1), np.array([0, 1])),
        Solids(floor(1.0, 1), np.array([0])),
        Solids(capsules=[Capsule(ZERO, UP, 1.0, -1)]),
        Solids(height_fields=[HeightField(ZERO, 0.0, 1.0, np.zeros((2, 2)), 0)]),
        Solids(height_fields=[HeightField(ZERO, 1.0, 1.0, np.zeros((1, 2)), 0)]),
        Solids(height_fields=[HeightField(ZERO, 1.0, 1.0, np.zeros((3, 3)), 0, np.ones((1, 1)))]),
    ],
)
def test_solids_that_kernels_would_read_past_are_refused(solids):
    with pytest.raises(InputError):
        Terrain((), solids=solids).near(ZERO, 1.0)
