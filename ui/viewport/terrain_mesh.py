"""Meshes for the same shapes that the wheels touch."""

from dataclasses import dataclass

import numpy as np

from physics.ground import Form, GroundShape, Terrain
from ui.viewport.mesh import Mesh, joined, rectangle

Colour = tuple[float, float, float]

SURFACE_COLOURS: dict[str, Colour] = {
    "asphalt": (0.29, 0.30, 0.32),
    "wet": (0.15, 0.20, 0.27),
    "gravel": (0.58, 0.50, 0.39),
    "grass": (0.28, 0.45, 0.21),
    "ice": (0.72, 0.86, 0.93),
    "concrete": (0.64, 0.63, 0.60),
}
NEUTRAL_COLOUR = (0.48, 0.48, 0.48)


@dataclass(frozen=True)
class TerrainModel:
    terrain: Terrain
    plane_colour: Colour
    patches: Mesh  # In the order in which they cover each other.
    blocks: Mesh

    @property
    def plane(self) -> GroundShape:
        return self.terrain.shapes[0]


def terrain_model(terrain: Terrain) -> TerrainModel:
    colours = [SURFACE_COLOURS.get(each.name.lower(), NEUTRAL_COLOUR) for each in terrain.surfaces]
    plane = terrain.shapes[0]
    patches, faces = [], []
    for shape in terrain.shapes[1:]:
        if shape.form is Form.PATCH:
            patches.append(_patch(shape, plane, colours[shape.surface]))
        elif shape.form is Form.BLOCK:
            faces += _faces(shape, colours[shape.surface])
    return TerrainModel(terrain, colours[plane.surface], joined(patches), joined(faces))


def _patch(patch: GroundShape, plane: GroundShape, colour: Colour) -> Mesh:
    """The wheels ignore a patch's height, so it slides along its own up axis onto the plane."""
    right, up, forward = np.array(patch.axes)
    normal, origin = np.array(plane.axes.up), np.array(plane.center)
    slant = float(up @ normal)
    if abs(slant) < 1e-6:
        return joined([])
    onto_plane = np.eye(3) - np.outer(up, normal) / slant
    return rectangle(
        origin + onto_plane @ (np.array(patch.center) - origin),
        onto_plane @ right * patch.half_size.x * np.sign(slant),
        onto_plane @ forward * patch.half_size.z,
        colour,
    )


def _faces(block: GroundShape, colour: Colour) -> list[Mesh]:
    reach = np.array(block.axes) * np.array(block.half_size)[:, None]
    centre = np.array(block.center)
    return [
        rectangle(centre + side * reach[axis], side * reach[axis - 1], reach[axis - 2], colour)
        for axis in range(3)
        for side in (-1.0, 1.0)
    ]
