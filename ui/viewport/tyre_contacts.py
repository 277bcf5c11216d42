"""Where skidding tyres meet the ground, step by step."""

from collections.abc import Iterator
from math import isfinite
from typing import NamedTuple

import numpy as np

from physics.engine import Samples
from physics.ground import Terrain, cast_ray
from physics.vectors import UP, Quat, Vec3, add, along, rotate, scale
from physics.vehicle import Vehicle
from ui.viewport.proportions import hub_of

FAINTEST_SKID = 0.02


class Contact(NamedTuple):
    point: Vec3
    normal: Vec3
    radius: float  # Of the tyre.
    skid: float


class Step(NamedTuple):
    time: float
    velocity: Vec3  # Of the car.
    contacts: dict[int, Contact]  # By wheel, for those that skid.


def skidding_steps(samples: Samples, vehicle: Vehicle, terrain: Terrain) -> Iterator[Step]:
    poses = samples.body[["t", "vx", "vy", "vz", "px", "py", "pz", "qx", "qy", "qz", "qw"]].tolist()
    skids, jounces = samples.wheels["skid"] * samples.wheels["grounded"], samples.wheels["jounce"]
    for (time, *pose), skid, jounce in zip(poses, skids, jounces, strict=True):
        velocity, position, rotation = Vec3(*pose[:3]), Vec3(*pose[3:6]), Quat(*pose[6:])
        down, contacts = scale(rotate(rotation, UP), -1.0), {}
        for index in np.flatnonzero(skid > FAINTEST_SKID).tolist():
            wheel = vehicle.wheels[index]
            hub = add(position, rotate(rotation, hub_of(wheel, float(jounce[index]))))
            top = along(hub, down, -wheel.radius)  # A hard landing can bury the hub itself.
            hit = cast_ray(terrain.near(top, 3.0 * wheel.radius), top, down, 3.0 * wheel.radius)
            if isfinite(hit.distance):
                point = along(top, down, hit.distance)
                contacts[index] = Contact(point, hit.normal, wheel.radius, float(skid[index]))
        yield Step(time, velocity, contacts)
