"""Whether a scene's colliders stand between the camera and the car."""

import numpy as np

from physics.core.vectors import UP, Vec3
from physics.world.ground import Terrain, cast_ray
from ui.viewport.transforms import Array

NEAREST = 0.2  # The camera keeps this share of its distance, whatever is in the way.
ASIDE = 0.12  # Of that distance. What hides less than this to each side is only a post.


def clear_share(terrain: Terrain, focus: Array, eye: Array, clearance: float) -> float:
    """How much of the way from the focus to the eye is open, with room beneath and behind."""
    way = eye - focus
    aside = np.cross(way, UP) * ASIDE
    start, most = Vec3(*focus.tolist()), NEAREST
    for side in (0.0, -1.0, 1.0):
        ray = way + side * aside - clearance * np.array(UP)
        length = float(np.linalg.norm(ray))
        reach, direction = length + clearance, Vec3(*(ray / length).tolist())
        hit = cast_ray(terrain.near(start, reach), start, direction, reach)
        if hit.distance > reach:
            return 1.0
        most = max(most, (hit.distance - clearance) / length) if side == 0.0 else most
    return most
