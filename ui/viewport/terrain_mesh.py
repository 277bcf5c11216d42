"""Meshes for the same shapes that the wheels touch."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from physics.core.params import title_of
from physics.world.ground import Form, GroundShape, Terrain, ridge_height
from ui.viewport.mesh import Mesh, joined, sheet
from ui.viewport.prop_mesh import RED, WHITE, PropModel, box_faces, prop_model
from ui.viewport.transforms import Array
from ui.viewport.zones import ZonedMesh, zoned

Colour = tuple[float, float, float]

SURFACE_COLOURS: dict[str, Colour] = {
    "asphalt": (0.29, 0.30, 0.32),
    "wet": (0.15, 0.20, 0.27),
    "gravel": (0.58, 0.50, 0.39),
    "grass": (0.33, 0.52, 0.22),
    "ice": (0.72, 0.86, 0.93),
    "concrete": (0.64, 0.63, 0.60),
}
NEUTRAL_COLOUR = (0.48, 0.48, 0.48)
# What the ground's shader draws on a mesh in place of its grid.
PLAIN, TURF, ROAD = np.eye(4)[:3]
PATTERNS = {"grass": TURF, "asphalt": ROAD}
KERB = (RED, WHITE)
HAZARD = ((0.9, 0.72, 0.1), (0.12, 0.12, 0.12))
STRIPE = 1.5  # m
BEND_STEP = 0.04  # rad
LIFT = 0.003  # Keeps a ridge's edge out of the plane's depth, m.


@dataclass(frozen=True)
class TerrainModel:
    terrain: Terrain
    plane_colour: Colour
    patches: Mesh  # Each covers those that come after it.
    blocks: ZonedMesh
    props: PropModel

    @property
    def plane(self) -> GroundShape:
        return self.terrain.plane


def surface_colour(name: str) -> Colour:
    """By the first word that is known, so that a user's BlackIce looks like ice."""
    words = title_of(name).lower().split()
    return next((SURFACE_COLOURS[w] for w in words if w in SURFACE_COLOURS), NEUTRAL_COLOUR)


def terrain_model(terrain: Terrain) -> TerrainModel:
    if terrain.is_scene:  # It is drawn from the track's scenery.
        return TerrainModel(terrain, NEUTRAL_COLOUR, joined([]), zoned(joined([])), prop_model(()))
    colours = [surface_colour(each.name) for each in terrain.surfaces]
    plane = terrain.plane
    patterns = [PATTERNS.get(each.name.lower(), 0.0) for each in terrain.surfaces]
    patches = [
        _patch(each, plane, colours[each.surface], patterns[each.surface])
        for each in terrain.of_form(Form.PATCH)
    ]
    patches += [_patch(line, plane, WHITE, PLAIN) for line in terrain.paint]
    solids = [*map(_ridge, terrain.of_form(Form.RIDGE))]
    for block in terrain.of_form(Form.BLOCK):
        reach = np.array(block.axes) * np.array(block.half_size)[:, None]
        solids += box_faces(np.array(block.center), reach, colours[block.surface])
    meshes = joined(patches[::-1]), zoned(joined(solids))
    return TerrainModel(terrain, colours[plane.surface], *meshes, prop_model(terrain.props))


def _strip_points(
    strip: GroundShape, across: Array, lengthwise: Array, height: ArrayLike = 0.0
) -> Array:
    """A grid of points with a row for each distance along the strip."""
    x, z = np.broadcast_arrays(across[None, :], lengthwise[:, None])
    if radius := strip.bend_radius:
        x, z = radius - (radius - x) * np.cos(z / radius), (radius - x) * np.sin(z / radius)
    local = np.stack([x, np.broadcast_to(height, x.shape), z], axis=-1)
    return np.asarray(local @ np.array(strip.axes) + strip.center)


def _patch(patch: GroundShape, plane: GroundShape, colour: Colour, detail: ArrayLike = 0.0) -> Mesh:
    """The wheels ignore a patch's height, so it slides along its own up axis onto the plane."""
    half, up, normal = patch.half_size, np.array(patch.axes.up), np.array(plane.axes.up)
    if abs(slant := float(up @ normal)) < 1e-6:
        return joined([])
    pieces = ceil(2 * half.z / abs(patch.bend_radius) / BEND_STEP) if patch.bend_radius else 1
    across = np.array([-half.x, half.x]) * np.sign(slant)
    points = _strip_points(patch, across, np.linspace(-half.z, half.z, pieces + 1))
    points -= ((points - plane.center) @ normal / slant)[..., None] * up
    return sheet(points, normal, colour, detail)


@lru_cache(maxsize=256)  # Most of the work, and an edit to a surface leaves it as it was.
def _ridge(ridge: GroundShape) -> Mesh:
    """In stripes: red and white round a bend, and else yellow and black."""
    half, colours = ridge.half_size, KERB if ridge.bend_radius else HAZARD
    across = np.linspace(-half.x, half.x, 9)
    ends = np.linspace(-half.z, half.z, ceil(2 * half.z / STRIPE) + 1)
    heights = [[ridge_height(ridge, x, z) + LIFT for x in across.tolist()] for z in ends.tolist()]
    points = _strip_points(ridge, across, ends, heights)
    normals = np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1))
    # Each stripe has two rows of its own, so that its colour does not run into the next.
    stripes, rows = len(ends) - 1, np.repeat(np.arange(len(ends)), 2)[1:-1]
    tints = np.array(colours)[np.arange(len(rows)) // 2 % 2, None]
    mesh = sheet(points[rows], normals[rows], tints, PLAIN)
    return Mesh(mesh.vertices, mesh.triangles.reshape(2 * stripes - 1, -1)[::2].reshape(-1, 3))
