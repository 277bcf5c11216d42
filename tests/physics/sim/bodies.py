"""Bodies without wheels, one for each kind of collider."""

import numpy as np

from physics.car.paths import edited
from physics.core.vectors import ZERO
from physics.parts.convex import corners_text
from tests.rigs import plain_car

FAST = 100 / 3.6


def egg(count=300):
    """Points on an ellipsoid as large as the default box."""
    points = np.random.default_rng(0).normal(size=(count, 3))
    return points / np.linalg.norm(points, axis=1, keepdims=True) * (0.9, 0.5, 2.2)


def convex(points):
    return {"shape": "convex", "corners": corners_text(points)}


WEDGE = [
    (x, y, z) for x in (-0.9, 0.9) for y, z in ((-0.5, -2.2), (0.5, -2.2), (0.5, 0), (-0.3, 2.2))
]
COLLIDERS = {
    "box": {},
    "wedge": convex(WEDGE),
    "egg": convex(egg()),
    "capsule": {"shape": "capsule", "radius": 0.5, "height": 4.4, "rotation": (90, 0, 0)},
    "ball": {"shape": "sphere", "radius": 0.5},
}


def bare(collider, **groups):
    """A body with no wheels, whose collider's floor is half a metre beneath its origin."""
    car = plain_car(wheels=[], colliders=[COLLIDERS[collider] | {"center": ZERO}], **groups)
    return edited(car, {"rigidbody.center_of_mass": ZERO, "simulation.max_angular_velocity": 99})
