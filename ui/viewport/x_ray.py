"""What the x-ray view draws of a car, in the body's axes."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from math import radians

import numpy as np

from physics.car.adapting import STANDARD_GRAVITY
from physics.core.channels import WheelSample
from physics.core.vectors import UP, about, axes_of, from_euler
from physics.parts.axles import corners
from physics.parts.chassis import Collider, Shape
from physics.parts.convex import hull_of
from physics.parts.wheel import Wheel
from ui import theme
from ui.viewport.models.triangles import units
from ui.viewport.proportions import hub_of
from ui.viewport.scene import SceneCar
from ui.viewport.strokes import CIRCLE, Stroke, arrow
from ui.viewport.transforms import Array

COLLIDER_COLOUR = "#91F48B"  # Unity's.
RAY_COLOUR = "#F6F232"
FLAT = 0.9999  # The cosine between two triangles of one face.
COILS = 5
FORCE_LENGTH = 0.6  # Of the car's width, for an equal share of its weight.

_RISE = np.linspace(0.0, 1.0, 12 * COILS + 1)
_COIL = np.stack([np.cos(2 * np.pi * COILS * _RISE), _RISE, np.sin(2 * np.pi * COILS * _RISE)], -1)


def x_ray_strokes(car: SceneCar) -> Iterator[Stroke]:
    vehicle = car.simulated
    for collider in vehicle.colliders:
        if collider.shape is Shape.CONVEX:
            yield Stroke(_edges(collider.corners) + collider.center, COLLIDER_COLOUR, 1.0)
            continue
        turn = np.array(axes_of(from_euler(collider.rotation)))
        for line in _outline(collider):
            yield Stroke(line @ turn + collider.center, COLLIDER_COLOUR, 1.0)
    for origin, direction, reach in car.stand_ins.rays if car.stand_ins else ():
        size = car.proportions.size
        shown = np.array(direction) * min(reach, size.z)  # A ray may have no end.
        yield from arrow(np.array(origin), shown, RAY_COLOUR, 0.06 * size.x)
    share = vehicle.rigidbody.mass * STANDARD_GRAVITY / max(len(vehicle.wheels), 1)
    metres_per_newton = FORCE_LENGTH * car.proportions.size.x / share
    colours = theme.wheel_colours(corners(vehicle.wheels))
    for index, (wheel, colour) in enumerate(zip(vehicle.wheels, colours, strict=True)):
        sample = car.wheel_samples[index] if len(car.wheel_samples) else None
        hub = np.array(hub_of(wheel, sample.jounce if sample else 0.0))
        # The spring's top stands above the end of the travel, so that it never closes to nothing.
        length = wheel.mount.y + 0.9 * wheel.radius - hub[1]
        yield Stroke(hub + _COIL * (0.22 * wheel.radius, length, 0.22 * wheel.radius), colour)
        if sample and sample.grounded:
            yield from _tyre(wheel, sample, hub, colour, metres_per_newton)


def _tyre(
    wheel: Wheel, sample: WheelSample, hub: Array, colour: str, metres_per_newton: float
) -> Iterator[Stroke]:
    right, up, forward = np.array(axes_of(about(UP, radians(sample.steer_deg))))
    contact = hub - wheel.radius * up
    yield Stroke(contact + 0.35 * wheel.radius * CIRCLE, colour)
    for force in (sample.mean_load * up, sample.long_force * forward + sample.lat_force * right):
        yield from arrow(contact, force * metres_per_newton, colour, 0.45 * wheel.radius)


@lru_cache(maxsize=64)
def _edges(corners: str) -> Array:
    """The ends of a hull's edges, without those that only split a flat face."""
    hull = hull_of(corners)
    a, b, c = hull.corners[hull.faces.T]
    normals = np.repeat(units(np.cross(b - a, c - a)), 3, axis=0)
    ends = np.sort(hull.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2))
    one, other = np.lexsort(ends.T).reshape(-1, 2).T  # Each edge has two faces.
    is_bent = (normals[one] * normals[other]).sum(axis=1) < FLAT
    return np.asarray(hull.corners[ends[one[is_bent]]])


def _outline(collider: Collider) -> Iterator[Array]:
    if collider.shape is Shape.BOX:
        half = np.array(collider.size) / 2
        for axis, a, b in product(range(3), (-1, 1), (-1, 1)):
            yield half * np.array([(-1, a, b), (1, a, b)])[:, np.arange(3) - axis]
        return
    is_capsule = collider.shape is Shape.CAPSULE
    shaft = np.array(UP) * max(collider.height / 2 - collider.radius, 0.0) * is_capsule
    ring = collider.radius * CIRCLE
    yield from (ring + shaft, ring - shaft)
    for upright in (ring[:, [0, 2, 1]], ring[:, [1, 2, 0]]):
        upper, lower = upright[: len(ring) // 2 + 1] + shaft, upright[len(ring) // 2 :] - shaft
        yield np.concatenate([upper, lower, upper[:1]])
