"""Where cars start in a user's scene."""

from collections.abc import Iterator, Sequence
from math import cos, inf, sin, tau
from typing import NamedTuple

import numpy as np

from physics.car.vehicle import Vehicle
from physics.core.vectors import UP, ZERO, Quat, Vec3, add, along, axes_of, heading_of, rotate
from physics.world.ground import Surface, Terrain, cast_ray
from workbench.cars.car import Car
from workbench.tracks.track import Parked, Place, Track

DEEPEST_DROP = 2000.0  # m
BARE_LIFT = 0.5  # Over the origin of a body that has no wheels, m.
HEADINGS, STRIDE, STRIDES = 16, 4.0, 20  # Of the search for a clear way ahead.
STEEPEST_STEP = 0.8  # In a stride, m.
CLEARANCE, KERB = 0.6, 0.25  # m
CORNERS = [Vec3(x, CLEARANCE, z) for x in (-1.2, 1.2) for z in (-1.2, 1.2)]  # Of a car's wheels.
LEVEL = 0.95  # The least upward share of a normal.
START = "Start"


class Footing(NamedTuple):
    point: Vec3
    normal: Vec3
    surface: Surface


def footing(terrain: Terrain, start: Vec3, reach: float = DEEPEST_DROP) -> Footing | None:
    """The ground straight below a point."""
    hit = cast_ray(terrain.near(start, reach), start, Vec3(0.0, -1.0, 0.0), reach)
    if hit.distance == inf:
        return None
    normal = Vec3(*map(float, hit.normal))
    return Footing(
        Vec3(*map(float, along(start, UP, -hit.distance))), normal, terrain.surfaces[hit.surface]
    )


def footing_of(terrain: Terrain, vehicle: Vehicle, origin: Vec3, turn: Quat) -> Footing | None:
    """Below the middle of the mounts. The ray starts a radius up, so that no bridge is met."""
    wheels = vehicle.wheels
    middle = Vec3(*np.mean([w.mount for w in wheels], axis=0).tolist()) if wheels else ZERO
    lift = max((wheel.radius for wheel in wheels), default=BARE_LIFT)
    return footing(terrain, along(add(origin, rotate(turn, middle)), UP, lift))


def place_of(
    name: str, terrain: Terrain, vehicle: Vehicle, origin: Vec3, turn: Quat
) -> Place | None:
    """Where a reset puts this car's origin over the point where it is now."""
    if not (ground := footing_of(terrain, vehicle, origin, turn)):
        return None
    (x, y, z), normal = ground.point, ground.normal
    rise = ((x - origin.x) * normal.x + (z - origin.z) * normal.z) / max(normal.y, 0.5)
    under = footing(terrain, Vec3(float(origin.x), y + rise + KERB, float(origin.z)), 2 * KERB)
    spot = (under or ground).point  # An origin may lie far from its wheels, and over a drop.
    return Place(name, spot, float(heading_of(axes_of(turn))), ground.surface)


def parked(track: Track, car: Car) -> Parked | None:
    """The car itself, or else an instance of the prefab that it came from."""
    if not (track.scene and (source := car.source)):
        return None
    if source.file == track.scene.file:
        return next((body for body in track.scene.bodies if body.key == source.car), None)
    own = f":{source.car}"
    instances = (b for b in track.scene.bodies if b.key.endswith(own))
    return next((body for body in instances if source.file in body.prefabs), None)


def start_of(track: Track, car: Car) -> Place:
    if track.lap:
        return track.lap.grid
    body = parked(track, car)
    own = body and place_of(START, track.terrain, car.vehicle, body.position, body.rotation)
    return own or track.places[0]


def ground_at_start(track: Track, car: Car) -> Footing | None:
    if body := parked(track, car):
        return footing_of(track.terrain, car.vehicle, body.position, body.rotation)
    return footing(track.terrain, along(track.places[0].spot, UP, CLEARANCE))


def open_spot(terrain: Terrain, tries: Sequence[Vec3]) -> Place | None:
    """The first of these points under which a car has a clear way ahead, or else the clearest."""
    best, most = None, -1
    for ground in filter(None, (footing(terrain, point) for point in tries)):
        if not all(footing(terrain, add(ground.point, each), 2 * CLEARANCE) for each in CORNERS):
            continue
        headings = [tau * n / HEADINGS for n in range(HEADINGS)]
        room = [sum(1 for _ in _strides(terrain, ground.point, heading)) for heading in headings]
        score = max(room) * (1 + (min(room) > 0)) * (ground.normal.y > LEVEL)
        if score > most:
            heading = headings[room.index(max(room))]
            best, most = Place(START, ground.point, heading, ground.surface), score
        if most == 2 * STRIDES:
            break
    return best


def _strides(terrain: Terrain, point: Vec3, heading: float) -> Iterator[Vec3]:
    """Straight on, for as long as there is even ground and nothing in the way."""
    ahead = Vec3(sin(heading), 0.0, cos(heading))
    for _ in range(STRIDES):
        eye = along(point, UP, CLEARANCE)
        if cast_ray(terrain.near(eye, STRIDE), eye, ahead, STRIDE).distance < inf:
            return
        if not (ground := footing(terrain, along(eye, ahead, STRIDE), CLEARANCE + STEEPEST_STEP)):
            return
        yield (point := ground.point)
