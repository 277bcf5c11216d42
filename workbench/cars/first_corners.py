"""What a collider starts as when it is made convex."""

from dataclasses import replace
from itertools import product

from physics.car.vehicle import Vehicle
from physics.core.vectors import Vec3, from_euler, rotate
from physics.parts.chassis import Collider, Shape
from physics.parts.convex import corners_text


def with_first_corners(vehicle: Vehicle) -> Vehicle:
    """A convex collider without corners would vanish, so it gets those of its box."""
    colliders = tuple(map(_with_corners, vehicle.colliders))
    return vehicle if colliders == vehicle.colliders else replace(vehicle, colliders=colliders)


def _with_corners(collider: Collider) -> Collider:
    if collider.shape is not Shape.CONVEX or collider.corners.strip():
        return collider
    turn, ends = from_euler(collider.rotation), [(-side / 2, side / 2) for side in collider.size]
    corners = (rotate(turn, Vec3(*corner)) for corner in product(*ends))
    return replace(collider, corners=corners_text(corners))
