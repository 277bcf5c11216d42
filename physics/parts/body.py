"""The rigid body as kernels see it: its state, and what one step knows of it."""

from dataclasses import dataclass
from math import asin, sqrt
from typing import NamedTuple

from physics.core.compiling import kernel
from physics.core.vectors import (
    Axes,
    Quat,
    QuatSlot,
    Vec3,
    VecSlot,
    add,
    axes_of,
    cross,
    dot,
    put,
    put_quat,
    quat,
    sub,
    to_world,
    vec,
)


@dataclass(frozen=True)
class BodySetup:
    mass: float
    center_of_mass: Vec3
    inverse_inertia: Vec3  # About the principal axes; 0 where one is locked.
    inertia_rotation: Quat
    free_axes: Vec3  # 1 for each world axis along which it may move, else 0.
    gravity: Vec3  # What the body itself feels; the springs always expect the world's.
    drag: float
    angular_drag: float


@dataclass(slots=True)
class BodyState:
    position: VecSlot  # Of the origin, so that an edit to the centre of mass does not move the car.
    rotation: QuatSlot
    velocity: VecSlot  # Of the centre of mass.
    angular_velocity: VecSlot
    force: VecSlot  # What components add during a step, as AddForce does.
    torque: VecSlot


class Frame(NamedTuple):
    """The pose and motion of the centre of mass, in the world."""

    centre: Vec3
    rotation: Quat
    axes: Axes
    velocity: Vec3
    angular_velocity: Vec3


@kernel
def frame_of(setup: BodySetup, body: BodyState) -> Frame:
    rotation = quat(body.rotation)
    axes = axes_of(rotation)
    centre = add(vec(body.position), to_world(axes, vec(setup.center_of_mass)))
    return Frame(centre, rotation, axes, vec(body.velocity), vec(body.angular_velocity))


@kernel
def set_pose(setup: BodySetup, body: BodyState, centre: Vec3, rotation: Quat) -> None:
    put_quat(body.rotation, rotation)
    put(body.position, sub(centre, to_world(axes_of(rotation), vec(setup.center_of_mass))))


@kernel
def velocity_at(frame: Frame, arm: Vec3) -> Vec3:
    """The velocity of the point that lies at `arm` from the centre of mass."""
    return add(frame.velocity, cross(frame.angular_velocity, arm))


@kernel
def add_force(body: BodyState, force: Vec3) -> None:
    put(body.force, add(vec(body.force), force))


@kernel
def add_torque(body: BodyState, torque: Vec3) -> None:
    put(body.torque, add(vec(body.torque), torque))


@kernel
def add_force_at(body: BodyState, force: Vec3, arm: Vec3) -> None:
    add_force(body, force)
    add_torque(body, cross(arm, force))


@kernel
def arm_of(setup: BodySetup, frame: Frame, point: Vec3) -> Vec3:
    """From the centre of mass to a point that is given from the body's origin, in the world."""
    return to_world(frame.axes, sub(point, vec(setup.center_of_mass)))


@kernel
def slip_angle_of(frame: Frame) -> float:
    """From the nose to the velocity, positive right, within ±90°, and 0 below 1 m/s."""
    ahead, across = dot(frame.velocity, frame.axes.forward), dot(frame.velocity, frame.axes.right)
    speed = sqrt(ahead * ahead + across * across)
    return asin(min(max(across / speed, -1.0), 1.0)) if speed >= 1.0 else 0.0
