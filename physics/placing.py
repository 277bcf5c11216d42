"""Where a car stands before it has settled."""

from math import atan, degrees

import numpy as np

from physics.ground import Terrain, cast_ray
from physics.models.adapting import as_simulated
from physics.vectors import (
    UP,
    Quat,
    Vec3,
    about,
    along,
    compose,
    dot,
    from_euler,
    normalised,
    rotate,
    scale,
)
from physics.vehicle import Vehicle

SKY = 1000.0  # How far above and below a spot the ground is looked for, m.


def resting_pose(
    vehicle: Vehicle, terrain: Terrain, spot: Vec3, heading: float
) -> tuple[Vec3, Quat]:
    """Tilts the body until its resting tyres lie on the ground, as near as they can."""
    wheels = as_simulated(vehicle).wheels
    feet = np.array([along(w.mount, UP, -w.bump_travel - w.radius) for w in wheels])
    centred = feet - feet.mean(axis=0)
    across, lengthwise = np.linalg.lstsq(centred[:, ::2], centred[:, 1], rcond=1e-3)[0]
    tilt = from_euler(Vec3(degrees(atan(lengthwise)), 0.0, -degrees(atan(across))))

    above = along(spot, UP, SKY)
    hit = cast_ray(terrain.near(spot, SKY / 10), above, scale(UP, -1.0), 2 * SKY)
    normal = Vec3(*map(float, hit.normal))
    slope = normalised(Quat(normal.z, 0.0, -normal.x, 1.0 + normal.y))  # The shortest turn from up.
    rotation = compose(slope, compose(about(UP, heading), tilt))
    lift = -np.mean([dot(normal, rotate(rotation, Vec3(*foot))) for foot in feet.tolist()])
    return along(along(above, UP, -float(hit.distance)), normal, float(lift)), rotation
