"""Wheels to draw on a car that has no WheelColliders, and that scripts drive."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import isfinite
from typing import NamedTuple

import numpy as np

from physics.car.scripted import as_started, program_of
from physics.car.vehicle import Vehicle
from physics.core.vectors import UP, ZERO, Quat, Vec3, add, along, clamp, dot, rotate, scale, sub
from physics.parts.chassis import Collider, Shape
from physics.parts.wheel import MOST_WHEELS, Transform, Wheel
from physics.sim.engine import Engine
from physics.vm.program import FACING, Ray
from physics.world.ground import Terrain, cast_ray
from ui.viewport.proportions import LEAST_SIZE, Proportions, bounds_around, proportions_of

BALL_CAR = Vec3(1.9, 1.4, 3.8)  # The size of the car round a ball, in the ball's radii.
TRAVEL = 0.6  # How far a wheel follows the ground from its resting place, in its radii.
SAME_WHEEL = 0.15  # Rays nearer each other than this share of the wheelbase are one wheel's.
MOST_LOCK = 35.0  # °


class StandIn(NamedTuple):
    hub: Vec3  # At rest, in the body's axes.
    radius: float
    droop: float
    is_front: bool
    rise: float = TRAVEL  # In its radii.

    def on_ground(self, position: Vec3, rotation: Quat, terrain: Terrain) -> tuple[Vec3, bool]:
        """Where the hub is in the body's axes, and whether the tyre touches."""
        above, down = self.rise * self.radius, scale(rotate(rotation, UP), -1.0)
        top = along(add(position, rotate(rotation, self.hub)), down, -above)
        reach = above + self.droop + self.radius
        distance = float(cast_ray(terrain.near(top, reach), top, down, reach).distance)
        drop = clamp(distance - above - self.radius, -above, self.droop)
        return along(self.hub, UP, -drop), isfinite(distance)


@dataclass(frozen=True)
class StandIns:
    wheels: tuple[StandIn, ...]
    proportions: Proportions
    rays: tuple[Ray, ...]
    lock: float  # Degrees.


@lru_cache(maxsize=4)
def stand_ins_of(vehicle: Vehicle) -> StandIns | None:
    """It needs the engine, which shows how high the car rests."""
    if vehicle.wheels or not (program := program_of(vehicle)):
        return None
    started, engine = as_started(vehicle), Engine(vehicle)
    engine.settle()
    ground = -round(float(engine.state.body.position.y), 2)
    is_ball = any(variable.name in FACING for variable in program.variables)
    rays = tuple(ray for ray in program.rays if dot(ray.direction, UP) < -0.5)
    low, high = _box(started.colliders, rays, is_ball)
    size = Vec3(*(max(each, LEAST_SIZE) for each in sub(high, low)))
    radius = min(0.085 * size.z, 0.22 * size.x) if size.z > size.x else 0.16 * size.z
    feet = [] if is_ball else _feet_of(rays, ground)
    if feet:
        spans = np.ptp(feet, axis=0)
        radius = clamp(0.135 * float(spans[2]), 0.12 * float(spans[0]), 0.26 * float(spans[0]))
    else:
        ground = max(ground, low.y - 2.0 * radius)  # One that hovers has its wheels in the air.
        x, z = (low.x + high.x) / 2, (low.z + high.z) / 2
        across, ahead = size.x / 2 - 0.36 * radius, min(0.31 * size.z, size.z / 2 - 1.8 * radius)
        feet = [Vec3(x + i * across, ground, z + j * ahead) for j in (1, -1) for i in (-1, 1)]
    middle = (max(foot.z for foot in feet) + min(foot.z for foot in feet)) / 2
    droop = (2.0 if rays else 0.5) * TRAVEL * radius
    wheels = [StandIn(along(foot, UP, radius), radius, droop, foot.z > middle) for foot in feet]
    shaped = replace(
        started,
        wheels=tuple(
            Wheel(radius=radius, suspension_distance=0.0, transform=Transform(each.hub))
            for each in wheels
        ),
        colliders=(Collider(center=scale(add(low, high), 0.5), size=size),),
    )
    lock = clamp(program.steering_lock, MOST_LOCK / 2, MOST_LOCK)
    return StandIns(tuple(wheels), proportions_of(shaped), rays, lock)


def _box(
    colliders: tuple[Collider, ...], rays: tuple[Ray, ...], is_ball: bool
) -> tuple[Vec3, Vec3]:
    """The corners of the space that the body fills."""
    if found := bounds_around(colliders):
        low, high = found
    else:
        origins = np.array([ray.origin for ray in rays] or [ZERO])
        low, high = Vec3(*(origins.min(axis=0) - 0.5)), Vec3(*(origins.max(axis=0) + 0.5))
    if not (is_ball or [collider.shape for collider in colliders] == [Shape.SPHERE]):
        return low, high
    radius, middle = (high.y - low.y) / 2, scale(add(low, high), 0.5)
    half = scale(BALL_CAR, radius / 2)
    return (
        Vec3(middle.x - half.x, low.y, middle.z - half.z),
        Vec3(middle.x + half.x, low.y + 2 * half.y, middle.z + half.z),
    )


def _feet_of(rays: tuple[Ray, ...], ground: float) -> list[Vec3]:
    """Where the rays meet the ground; none unless they stand as wheels do, round an area."""
    if len(rays) < 3:
        return []
    reaches = (min((ground - r.origin.y) / r.direction.y, 2.0 * r.reach) for r in rays)
    ends = np.array([along(r.origin, r.direction, t) for r, t in zip(rays, reaches, strict=True)])
    across, _, lengthwise = np.ptp(ends, axis=0)
    if min(across, lengthwise) <= SAME_WHEEL * max(across, lengthwise):
        return []
    feet: list[Vec3] = []
    for end in ends:
        foot = ends[np.linalg.norm(ends - end, axis=1) < SAME_WHEEL * lengthwise].mean(axis=0)
        # One in the middle of the car only asks whether it is on the ground.
        is_middle = np.linalg.norm(foot - ends.mean(axis=0)) < 0.3 * across
        if not is_middle and all(np.linalg.norm(foot - f) >= SAME_WHEEL * lengthwise for f in feet):
            feet.append(Vec3(*foot.tolist()))
    return feet[:MOST_WHEELS] if len(feet) >= 3 else []
