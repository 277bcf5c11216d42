"""Where skidding tyres meet the ground, step by step."""

from collections.abc import Iterator
from math import isfinite
from typing import NamedTuple

import numpy as np

from physics.car.vehicle import Vehicle
from physics.core.vectors import UP, Quat, Vec3, add, along, rotate, scale
from physics.sim.engine import Samples
from physics.world.ground import Surface, Terrain, cast_ray, plane_surface
from ui.sliding import body_skid
from ui.viewport.proportions import hub_of
from ui.viewport.stand_ins import StandIns
from ui.viewport.transforms import Array, ease

FAINTEST_SKID = 0.02
BENEATH = 2.0  # About how far from a car its ground is looked for, m.
SLIPPERY, ABRASIVE = 0.3, 0.55  # The dynamic frictions at which tyres start to scrub, and fully do.


class Contact(NamedTuple):
    point: Vec3
    normal: Vec3
    radius: float  # Of the tyre.
    skid: float


class Step(NamedTuple):
    time: float
    velocity: Vec3  # Of the car.
    contacts: dict[int, Contact]  # By wheel, for those that skid.


def scrub_of(surface: Surface) -> float:
    """The share of a skid that becomes rubber, smoke and squeal."""
    return float(ease(SLIPPERY, ABRASIVE, surface.material.dynamic_friction * surface.tyre_grip))


def scrub_beneath(point: Vec3, terrain: Terrain) -> float:
    if terrain.is_scene:
        top = along(point, UP, BENEATH / 2)  # A body's origin may lie under its tyres.
        hit = cast_ray(terrain.near(top, 2 * BENEATH), top, scale(UP, -1.0), 2 * BENEATH)
        return scrub_of(terrain.surfaces[hit.surface])
    return scrub_of(terrain.surfaces[plane_surface(terrain.near(point, 1.0), point)])


def skidding_steps(samples: Samples, vehicle: Vehicle, terrain: Terrain) -> Iterator[Step]:
    skids, jounces = samples.wheels["skid"] * samples.wheels["grounded"], samples.wheels["jounce"]
    tyres = [(hub_of(wheel), wheel.radius) for wheel in vehicle.wheels]
    return _steps(samples, tyres, skids, jounces, terrain)


def sliding_steps(samples: Samples, stand_ins: StandIns, terrain: Terrain) -> Iterator[Step]:
    """A body with no wheels marks the ground from its rear stand-ins."""
    tyres = [(wheel.hub, wheel.radius) for wheel in stand_ins.wheels if not wheel.is_front]
    skids = np.outer(body_skid(samples.body), np.ones(len(tyres)))
    return _steps(samples, tyres, skids, np.zeros_like(skids), terrain)


def _steps(
    samples: Samples,
    tyres: list[tuple[Vec3, float]],
    skids: Array,
    jounces: Array,
    terrain: Terrain,
) -> Iterator[Step]:
    """Each tyre is its resting hub and its radius."""
    poses = samples.body[["t", "vx", "vy", "vz", "px", "py", "pz", "qx", "qy", "qz", "qw"]].tolist()
    for (time, *pose), skid, jounce in zip(poses, skids, jounces, strict=True):
        velocity, position, rotation = Vec3(*pose[:3]), Vec3(*pose[3:6]), Quat(*pose[6:])
        down, contacts = scale(rotate(rotation, UP), -1.0), {}
        for index in np.flatnonzero(skid > FAINTEST_SKID).tolist():
            resting, radius = tyres[index]
            hub = add(position, rotate(rotation, along(resting, UP, float(jounce[index]))))
            top = along(hub, down, -radius)  # A hard landing can bury the hub itself.
            hit = cast_ray(terrain.near(top, 3.0 * radius), top, down, 3.0 * radius)
            mark = float(skid[index]) * scrub_of(terrain.surfaces[hit.surface])
            if isfinite(hit.distance) and mark > FAINTEST_SKID:
                point = along(top, down, hit.distance)
                contacts[index] = Contact(point, hit.normal, radius, mark)
        yield Step(time, velocity, contacts)
