"""Where the mass is: the centre, the inertia, and each wheel's share."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from math import pi

import numpy as np
from numpy.typing import NDArray

from physics.chassis import Collider, Rigidbody, Shape
from physics.vectors import ZERO, Axes, Vec3, axes_of, euler_of, from_euler

Floats = NDArray[np.float64]


def with_automatic_values(body: Rigidbody, colliders: Sequence[Collider]) -> Rigidbody:
    """The Rigidbody with whatever is automatic worked out from its colliders."""
    if not (body.automatic_center_of_mass or body.automatic_tensor):
        return body
    solids = [_solid(collider) for collider in colliders]
    volume = sum(part for part, _, _ in solids)
    if body.automatic_center_of_mass:
        moment = sum((part * middle for part, middle, _ in solids), np.zeros(3))
        body = replace(body, center_of_mass=Vec3(*(moment / volume).tolist()) if volume else ZERO)
    if not body.automatic_tensor:
        return body
    if not volume:  # Unity's value for a body with no collider.
        return replace(body, inertia_tensor=Vec3(1.0, 1.0, 1.0), inertia_tensor_rotation=ZERO)
    tensor = np.zeros((3, 3))
    for part, middle, own in solids:
        arm = middle - body.center_of_mass
        tensor += part * (own + arm @ arm * np.eye(3) - np.outer(arm, arm))
    moments, rotation = _principal_axes(tensor * body.mass / volume)
    return replace(body, inertia_tensor=moments, inertia_tensor_rotation=rotation)


def _solid(collider: Collider) -> tuple[float, Floats, Floats]:
    """Volume, centre, and the inertia of one kilogram about that centre in the body's axes."""
    if collider.shape is Shape.BOX:
        squares = np.square(collider.size)
        volume, moments = float(np.prod(collider.size)), (squares.sum() - squares) / 12
    else:
        r = collider.radius
        shaft = max(collider.height - 2 * r, 0.0) if collider.shape is Shape.CAPSULE else 0.0
        cylinder, caps = pi * r**2 * shaft, 4 / 3 * pi * r**3
        lengthwise = cylinder * r**2 / 2 + caps * 0.4 * r**2
        crosswise = cylinder * (r**2 / 4 + shaft**2 / 12)
        crosswise += caps * (0.4 * r**2 + shaft**2 / 4 + 3 / 8 * r * shaft)
        volume = cylinder + caps
        moments = np.array([crosswise, lengthwise, crosswise]) / (volume or 1.0)
    turn = np.transpose(axes_of(from_euler(collider.rotation)))
    return volume, np.array(collider.center), turn @ np.diag(moments) @ turn.T


def _principal_axes(tensor: Floats) -> tuple[Vec3, Vec3]:
    """The axes nearest the body's own: wheel substeps take the moments as pitch, yaw and roll."""
    diagonal = np.diag(tensor)
    if np.abs(tensor - np.diag(diagonal)).max() <= 1e-9 * diagonal.max():
        return Vec3(*diagonal.tolist()), ZERO
    moments, vectors = np.linalg.eigh(tensor)
    order = list(max(permutations(range(3)), key=lambda p: np.abs(vectors[:, p]).trace()))
    right, up, _ = (vectors[:, order] * np.copysign(1.0, np.diag(vectors[:, order]))).T
    axes = Axes(*(Vec3(*axis.tolist()) for axis in (right, up, np.cross(right, up))))
    return Vec3(*moments[order].tolist()), euler_of(axes)


def sprung_masses(mass: float, offsets: Sequence[Vec3]) -> list[float]:
    """The shares closest to equal that balance about the centre of mass.

    Wheels in one line share by the lever rule along it. A centre of mass far enough to one side
    gives a negative share.
    """
    plan = np.array([(offset.x, offset.z) for offset in offsets])
    middle = plan.mean(axis=0)
    correction = np.linalg.lstsq((plan - middle).T, -mass * middle, rcond=1e-3)[0]
    return [mass / len(offsets) + float(extra) for extra in correction]
