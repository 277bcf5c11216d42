"""What kind of body a car wears, and how large, judged from its wheels and colliders."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from physics.car.adapting import STANDARD_GRAVITY
from physics.car.vehicle import Vehicle
from physics.core.vectors import ZERO, Vec3, clamp, sub
from physics.parts.axles import corners
from physics.parts.chassis import Collider
from physics.parts.probes import probes_of
from physics.parts.wheel import Wheel

TYRE_WIDTH = 0.68  # Of the radius.
ARCH_RADIUS = 1.17
LEAST_SIZE = 0.05  # Of a body with no wheels, m.
WING_SPEED, WING_SHARE = 60.0, 0.1  # A wing is worn for this share of the weight at this m/s.


@dataclass(frozen=True)
class Style:
    """Places along the car run from 0 at the tail to 1 at the nose."""

    belt: float  # Where the windows start, as a share of the height.
    nose_drop: float  # How far the bonnet falls, as a share of the height below the belt.
    cabin_base: tuple[float, float]
    cabin_roof: tuple[float, float]
    cabin_taper: float  # The width of the roof, as a share of the cabin's at the belt.
    side_glass_from: float  # From −1 at the back of the cabin to 1 at its front.
    door_pillar: float  # On the same scale.
    cargo_to: float = 0.0  # Where a cargo box that starts at the tail ends.
    bed_to: float = 0.0  # The same for a covered load bed.

    @property
    def door(self) -> tuple[float, float]:
        """Where the front door starts and ends, from −1 at the tail to 1 at the nose."""
        back, front = self.cabin_base
        pillar = back + (front - back) * (self.door_pillar + 1.0) / 2
        return 2.0 * pillar - 1.0, 2.0 * (front - 0.09 * (front - back)) - 1.0


SALOON = Style(0.67, 0.22, (0.125, 0.75), (0.285, 0.57), 0.78, -0.74, 0.0)
COUPE = Style(0.68, 0.30, (0.07, 0.71), (0.33, 0.52), 0.74, -0.62, -0.25)
VAN = Style(0.56, 0.16, (0.012, 0.86), (0.03, 0.73), 0.88, 0.42, 0.42)
PICKUP = Style(0.66, 0.08, (0.385, 0.76), (0.4, 0.655), 0.86, -0.78, -0.1, bed_to=0.37)
TRUCK = Style(0.45, 0.02, (0.77, 0.99), (0.775, 0.965), 0.92, -0.3, -0.3, cargo_to=0.755)


class Arch(NamedTuple):
    """A wheel at rest, in the body's axes."""

    hub: Vec3
    radius: float


@dataclass(frozen=True)
class Proportions:
    """All that the body's mesh depends on, in the body's axes."""

    style: Style
    arches: tuple[Arch, ...]
    centre_x: float
    half_width: float
    tail: float
    nose: float
    ground: float
    sill: float
    belt: float
    roof: float
    has_wing: bool

    @property
    def centre(self) -> Vec3:
        return Vec3(self.centre_x, (self.ground + self.roof) / 2, (self.tail + self.nose) / 2)

    @property
    def size(self) -> Vec3:
        return Vec3(2 * self.half_width, self.roof - self.ground, self.nose - self.tail)

    def filling(self, low: Vec3, high: Vec3) -> "Proportions":
        """With the size of a model that has these corners, and that may not cover the wheels."""
        for (x, y, z), radius in self.arches:
            low = Vec3(min(low.x, x), low.y, min(low.z, z - radius))
            high = Vec3(max(high.x, x), max(high.y, y + radius), max(high.z, z + radius))
        width, height, length = (max(size, LEAST_SIZE) for size in sub(high, low))
        return replace(
            self,
            centre_x=low.x + width / 2,
            half_width=width / 2,
            tail=low.z,
            nose=low.z + length,
            ground=low.y,
            roof=low.y + height,
        )


def hub_of(wheel: Wheel, jounce: float = 0.0) -> Vec3:
    x, y, z = wheel.mount
    return Vec3(x, y - (wheel.bump_travel - jounce), z)


def proportions_of(vehicle: Vehicle) -> Proportions:
    """Follows the colliders as far as the result still covers the wheels and looks like a car."""
    if not vehicle.wheels:
        return _without_wheels(vehicle)
    arches = tuple(Arch(hub_of(wheel), wheel.radius) for wheel in vehicle.wheels)
    radius = max(arch.radius for arch in arches)
    left, _, rear = (min(arch.hub[axis] for arch in arches) for axis in range(3))
    right, _, front = (max(arch.hub[axis] for arch in arches) for axis in range(3))
    ground = min(arch.hub.y - arch.radius for arch in arches)
    arch_top = max(arch.hub.y + ARCH_RADIUS * arch.radius for arch in arches)
    least_width = max(right - left + 1.05 * TYRE_WIDTH * radius, 1.6 * radius)
    span = max(front - rear, least_width)

    overhang = 0.3 * span
    low, high = bounds_around(vehicle.colliders) or (
        Vec3(left, ground, rear - overhang),
        Vec3(right, ground + 0.8 * least_width, front + overhang),
    )
    width = clamp(high.x - low.x, least_width, 1.02 * least_width)
    tail = rear - clamp(rear - low.z, 1.8 * radius, 1.8 * radius + 0.6 * span)
    nose = front + clamp(high.z - front, 1.8 * radius, 1.8 * radius + 0.6 * span)
    height = clamp(high.y - ground, 0.55 * width, 2.0 * width)

    axles = 1 + max(corner.axle for corner in corners(vehicle.wheels))
    clearance = clamp(low.y - ground, 0.4 * radius, 0.9 * radius)
    style = _style(height / width, (nose - tail) / width, clearance / width, axles)
    belt = max(ground + style.belt * height, arch_top + 0.25 * radius)
    return Proportions(
        style,
        arches,
        centre_x=(left + right) / 2,
        half_width=width / 2,
        tail=tail,
        nose=nose,
        ground=ground,
        sill=ground + clearance,
        belt=belt,
        roof=max(ground + height, belt + 0.19 * width),
        has_wing=style in (SALOON, COUPE) and _presses_hard(vehicle),
    )


def _without_wheels(vehicle: Vehicle) -> Proportions:
    """A body that fills its colliders' bounds."""
    low, high = bounds_around(vehicle.colliders) or (Vec3(-0.5, 0.0, -0.5), Vec3(0.5, 0.5, 0.5))
    width, height, length = (max(size, LEAST_SIZE) for size in sub(high, low))
    return Proportions(
        COUPE,
        arches=(),
        centre_x=low.x + width / 2,
        half_width=width / 2,
        tail=low.z,
        nose=low.z + length,
        ground=low.y,
        sill=low.y,
        belt=low.y + COUPE.belt * height,
        roof=low.y + height,
        has_wing=False,
    )


def _presses_hard(vehicle: Vehicle) -> bool:
    force = -vehicle.wing.lift_coefficient * WING_SPEED**2 if vehicle.wing else 0.0
    if (air := vehicle.aerodynamics) and air.simulate_downforce:
        share = min(WING_SPEED / air.max_downforce_speed, 1.0) ** 2
        force += share * sum(point.max_force for point in air.downforce_points)
    return force > WING_SHARE * vehicle.rigidbody.mass * STANDARD_GRAVITY


def _style(tallness: float, slenderness: float, stance: float, axles: int) -> Style:
    if tallness > 0.95:
        return TRUCK if axles > 2 or slenderness > 3.0 else VAN
    if tallness > 0.73 and slenderness > 2.5 and stance > 0.17:
        return PICKUP
    return SALOON if tallness > 0.73 else COUPE


@lru_cache(maxsize=8)  # Few edits touch the colliders.
def bounds_around(colliders: tuple[Collider, ...]) -> tuple[Vec3, Vec3] | None:
    probes = probes_of(colliders, ZERO)
    if not probes:
        return None
    centres = np.array([probe.centre for probe in probes])
    radii = np.array([[probe.radius] for probe in probes])
    low, high = (centres - radii).min(axis=0), (centres + radii).max(axis=0)
    return Vec3(*low.tolist()), Vec3(*high.tolist())
