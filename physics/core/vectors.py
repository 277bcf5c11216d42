"""Vectors and rotations in Unity's frame: x right, y up, z forward.

A positive turn about y is a right turn, about x is nose down, and about z lifts the right side.
"""

from dataclasses import dataclass
from math import asin, atan2, cos, degrees, radians, sin, sqrt
from typing import NamedTuple

from physics.core.compiling import kernel


class Vec3(NamedTuple):
    x: float
    y: float
    z: float


class Quat(NamedTuple):
    x: float
    y: float
    z: float
    w: float


class Axes(NamedTuple):
    """A rotation as the columns of its matrix."""

    right: Vec3
    up: Vec3
    forward: Vec3


@dataclass(slots=True)
class VecSlot:
    """A vector inside a record: read it with `vec` and write it with `put`."""

    x: float
    y: float
    z: float


@dataclass(slots=True)
class QuatSlot:
    x: float
    y: float
    z: float
    w: float


ZERO = Vec3(0.0, 0.0, 0.0)
UP = Vec3(0.0, 1.0, 0.0)
IDENTITY = Quat(0.0, 0.0, 0.0, 1.0)


@kernel
def vec(slot: Vec3 | VecSlot) -> Vec3:
    return Vec3(slot.x, slot.y, slot.z)


@kernel
def put(slot: VecSlot, value: Vec3) -> None:
    slot.x, slot.y, slot.z = value


@kernel
def quat(slot: Quat | QuatSlot) -> Quat:
    return Quat(slot.x, slot.y, slot.z, slot.w)


@kernel
def put_quat(slot: QuatSlot, value: Quat) -> None:
    slot.x, slot.y, slot.z, slot.w = value


@kernel
def sign(value: float) -> float:
    return 1.0 if value > 0.0 else -1.0 if value < 0.0 else 0.0


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@kernel
def add(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.x + b.x, a.y + b.y, a.z + b.z)


@kernel
def sub(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.x - b.x, a.y - b.y, a.z - b.z)


@kernel
def scale(a: Vec3, factor: float) -> Vec3:
    return Vec3(a.x * factor, a.y * factor, a.z * factor)


@kernel
def along(start: Vec3, direction: Vec3, distance: float) -> Vec3:
    """start + distance · direction"""
    return Vec3(
        start.x + direction.x * distance,
        start.y + direction.y * distance,
        start.z + direction.z * distance,
    )


@kernel
def times(a: Vec3, b: Vec3) -> Vec3:
    """The product axis by axis."""
    return Vec3(a.x * b.x, a.y * b.y, a.z * b.z)


@kernel
def dot(a: Vec3, b: Vec3) -> float:
    return a.x * b.x + a.y * b.y + a.z * b.z


@kernel
def cross(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


@kernel
def length(a: Vec3) -> float:
    return sqrt(dot(a, a))


@kernel
def unit(a: Vec3) -> Vec3:
    """The direction of a vector, or zero where it has none."""
    size = length(a)
    return scale(a, 1.0 / size if size > 1e-12 else 0.0)


@kernel
def axes_of(q: Quat) -> Axes:
    x, y, z, w = q
    return Axes(
        Vec3(1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * w), 2.0 * (x * z - y * w)),
        Vec3(2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * w)),
        Vec3(2.0 * (x * z + y * w), 2.0 * (y * z - x * w), 1.0 - 2.0 * (x * x + y * y)),
    )


@kernel
def to_world(axes: Axes, local: Vec3) -> Vec3:
    return along(along(scale(axes.right, local.x), axes.up, local.y), axes.forward, local.z)


@kernel
def to_local(axes: Axes, world: Vec3) -> Vec3:
    return Vec3(dot(axes.right, world), dot(axes.up, world), dot(axes.forward, world))


@kernel
def rotate(q: Quat, a: Vec3) -> Vec3:
    return to_world(axes_of(q), a)


@kernel
def compose(a: Quat, b: Quat) -> Quat:
    """The rotation b, then a."""
    return Quat(
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    )


@kernel
def normalised(q: Quat) -> Quat:
    factor = 1.0 / sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w)
    return Quat(q.x * factor, q.y * factor, q.z * factor, q.w * factor)


@kernel
def about(axis: Vec3, angle: float) -> Quat:
    """A turn of `angle` radians about a unit axis."""
    half_sine = sin(0.5 * angle)
    return Quat(axis.x * half_sine, axis.y * half_sine, axis.z * half_sine, cos(0.5 * angle))


@kernel
def heading_of(axes: Axes) -> float:
    """Radians to the right of world +z."""
    return atan2(axes.forward.x, axes.forward.z)


def from_euler(angles: Vec3) -> Quat:
    """Unity's Euler angles, in degrees: about z, then x, then y."""
    pitch = about(Vec3(1.0, 0.0, 0.0), radians(angles.x))
    roll = about(Vec3(0.0, 0.0, 1.0), radians(angles.z))
    return compose(about(UP, radians(angles.y)), compose(pitch, roll))


def euler_of(axes: Axes) -> Vec3:
    """The inverse of `from_euler`, with each angle within ±180°."""
    pitch = asin(clamp(-axes.forward.y, -1.0, 1.0))
    if abs(axes.forward.y) > 1.0 - 1e-12:  # Straight up or down, yaw and roll share an axis.
        yaw, roll = atan2(-axes.right.z, axes.right.x), 0.0
    else:
        yaw, roll = heading_of(axes), atan2(axes.right.y, axes.up.y)
    return Vec3(degrees(pitch) + 0.0, degrees(yaw) + 0.0, degrees(roll) + 0.0)  # No −0.
