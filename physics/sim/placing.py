"""Where a car stands before it has settled."""

from math import atan, degrees, hypot, inf

import numpy as np
from numpy.typing import NDArray

from physics.car.adapting import as_simulated
from physics.car.scripted import program_of
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.core.vectors import (
    UP,
    ZERO,
    Quat,
    Vec3,
    about,
    add,
    along,
    compose,
    dot,
    from_euler,
    normalised,
    rotate,
    scale,
    sub,
    unit,
)
from physics.parts.probes import bounds_of, probes_of
from physics.world.ground import Terrain, cast_ray
from physics.world.scene_casts import EVERY_LAYER, Layers, colliding_with

SKY = 1000.0  # How far above and below a spot the ground is looked for, m.
HEADROOM = 0.25  # In a scene it is looked for from only this far above, to stay under bridges, m.
STEEPEST = 0.3  # Of the ground from the middle of a car to a wheel; more is a wall or a drop.
LONGEST_LEG = 1.5  # A ray that reaches further beneath the colliders only looks for the ground, m.
TOUCHING = 0.999  # Of a ray's reach.


class NoGroundError(InputError):
    """A scene has nothing beneath a spot."""


def find_ground(
    terrain: Terrain, spot: Vec3, layers: Layers = EVERY_LAYER
) -> tuple[Vec3, Vec3] | None:
    """The point beneath a spot, and its normal. Only in a scene can there be none."""
    above = along(spot, UP, HEADROOM if terrain.is_scene else SKY)
    reach = inf if terrain.is_scene else 2 * SKY
    hit = cast_ray(terrain.near(spot, SKY / 10), above, scale(UP, -1.0), reach, layers)
    if hit.distance == inf and terrain.is_scene:
        return None
    point = along(above, UP, -float(hit.distance)) if hit.distance < inf else spot
    return point, Vec3(*map(float, hit.normal))


def ground_beneath(terrain: Terrain, spot: Vec3, layers: Layers = EVERY_LAYER) -> tuple[Vec3, Vec3]:
    if found := find_ground(terrain, spot, layers):
        return found
    where = ", ".join(f"{axis:.1f}" for axis in spot)
    raise NoGroundError(f"the scene has no ground beneath ({where}); choose another start")


def layers_of(vehicle: Vehicle) -> Layers:
    """What it can stand on."""
    parts = vehicle.wheels or vehicle.colliders
    return colliding_with(parts[0].layer) if parts else EVERY_LAYER


def resting_pose(
    vehicle: Vehicle, terrain: Terrain, spot: Vec3, heading: float
) -> tuple[Vec3, Quat]:
    """Tilts the body until its resting tyres lie on the ground, as near as they can."""
    feet = np.array(_feet(vehicle))
    centred = feet - feet.mean(axis=0)
    across, lengthwise = np.linalg.lstsq(centred[:, ::2], centred[:, 1], rcond=1e-3)[0]
    tilt = from_euler(Vec3(degrees(atan(lengthwise)), 0.0, -degrees(atan(across))))

    point, normal = ground_beneath(terrain, spot, layers_of(vehicle))
    if terrain.is_scene and len(feet) > 2:
        point, normal = _plane_under(feet, terrain, point, heading, layers_of(vehicle)) or (
            point,
            normal,
        )
    slope = normalised(Quat(normal.z, 0.0, -normal.x, 1.0 + normal.y))  # The shortest turn from up.
    rotation = compose(slope, compose(about(UP, heading), tilt))
    lift = -np.mean([dot(normal, rotate(rotation, Vec3(*foot))) for foot in feet.tolist()])
    return along(point, normal, float(lift)), rotation


def _plane_under(
    feet: NDArray[np.float64], terrain: Terrain, point: Vec3, heading: float, layers: Layers
) -> tuple[Vec3, Vec3] | None:
    """Through the ground at each foot, for the triangle in the middle may be a stone's."""
    offsets = []
    for x, _, z in feet.tolist():
        leeway = STEEPEST * hypot(x, z)
        spot = add(point, rotate(about(UP, heading), Vec3(x, leeway, z)))
        found = find_ground(terrain, spot, layers)
        if not found or found[0].y < point.y - leeway - HEADROOM:
            return None
        offsets.append(sub(found[0], point))
    middle = np.mean(offsets, axis=0)
    centred = offsets - middle
    slopes = np.linalg.lstsq(centred[:, ::2], centred[:, 1], rcond=1e-3)[0]
    height = float(middle[1] - slopes @ middle[::2])
    return along(point, UP, height), unit(Vec3(-float(slopes[0]), 1.0, -float(slopes[1])))


def _feet(vehicle: Vehicle) -> list[Vec3]:
    """The base of each resting tyre. A body with no wheels stands on its rays or its colliders."""
    car, program = as_simulated(vehicle), program_of(vehicle)
    if car.wheels:
        return [along(w.mount, UP, -w.bump_travel - w.radius) for w in car.wheels]
    bounds = bounds_of(probes_of(car.colliders, ZERO))
    bottom = along(bounds.centre, UP, -bounds.half_size.y)
    ends = [
        along(origin, direction, TOUCHING * min(reach, longest))
        for origin, direction, reach in (program.rays if program else ())
        if direction.y < -0.5 and (longest := (bottom.y - LONGEST_LEG - origin.y) / direction.y) > 0
    ]
    # It stands level, for rays of several lengths seldom mean that it should not.
    height = max((end.y for end in ends if end.y < bottom.y or not car.colliders), default=bottom.y)
    return [bottom._replace(y=height)]
