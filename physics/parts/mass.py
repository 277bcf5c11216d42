"""Where the mass is: the centre, the inertia, and each wheel's share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from math import pi, sqrt

import numpy as np
from numpy.typing import NDArray

from physics.core.compiling import kernel
from physics.core.vectors import (
    IDENTITY,
    ZERO,
    Axes,
    Quat,
    Vec3,
    along,
    axes_of,
    compose,
    dot,
    euler_of,
    from_euler,
    normalised,
    scale,
    sub,
    to_world,
    vec,
)
from physics.parts.chassis import Collider, Rigidbody, Shape
from physics.parts.convex import hull_of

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
    tensor = _tensor_about(body.center_of_mass, solids)
    moments, rotation = _principal_axes(tensor * body.mass / volume)
    return replace(body, inertia_tensor=moments, inertia_tensor_rotation=rotation)


@dataclass(frozen=True)
class Spread:
    """The colliders as one solid: its centre, and the inertia of one kilogram about that.

    They have one density, and overlaps count twice.
    """

    is_solid: bool = False
    centre: Vec3 = ZERO
    tensor: Axes = Axes(ZERO, ZERO, ZERO)


def spread_of(colliders: Sequence[Collider]) -> Spread:
    solids = [_solid(collider) for collider in colliders]
    if not (volume := sum(part for part, _, _ in solids)):
        return Spread()
    centre = sum((part * middle for part, middle, _ in solids), np.zeros(3)) / volume
    tensor = _tensor_about(Vec3(*centre), solids) / volume
    return Spread(True, Vec3(*centre.tolist()), Axes(*(Vec3(*row) for row in tensor.tolist())))


def _tensor_about(centre: Vec3, solids: Sequence[tuple[float, Floats, Floats]]) -> Floats:
    tensor = np.zeros((3, 3))
    for part, middle, own in solids:
        arm = middle - centre
        tensor += part * (own + arm @ arm * np.eye(3) - np.outer(arm, arm))
    return tensor


@kernel
def inertia_about(spread: Spread, point: Vec3) -> tuple[Vec3, Quat]:
    """The principal moments of one kilogram and their axes, by Jacobi's method."""
    arm, rotation, moments = sub(vec(spread.centre), point), IDENTITY, ZERO
    own = Axes(vec(spread.tensor.right), vec(spread.tensor.up), vec(spread.tensor.forward))
    for _ in range(24):
        x, y, z = axes_of(rotation)
        of_x, of_y, of_z = _momentum(own, arm, x), _momentum(own, arm, y), _momentum(own, arm, z)
        moments = Vec3(dot(x, of_x), dot(y, of_y), dot(z, of_z))
        axis, product, gap = Vec3(1.0, 0.0, 0.0), dot(y, of_z), moments.y - moments.z
        if abs(dot(z, of_x)) > abs(product):
            axis, product, gap = Vec3(0.0, 1.0, 0.0), dot(z, of_x), moments.z - moments.x
        if abs(dot(x, of_y)) > abs(product):
            axis, product, gap = Vec3(0.0, 0.0, 1.0), dot(x, of_y), moments.x - moments.y
        if abs(product) <= 1e-9 * max(moments.x, moments.y, moments.z):
            break
        ratio = gap / (2.0 * product)
        tangent = (1.0 if ratio >= 0.0 else -1.0) / (abs(ratio) + sqrt(ratio * ratio + 1.0))
        half = scale(axis, tangent / (1.0 + sqrt(tangent * tangent + 1.0)))
        rotation = normalised(compose(rotation, Quat(half.x, half.y, half.z, 1.0)))
    return moments, rotation


@kernel
def _momentum(own: Axes, arm: Vec3, spin: Vec3) -> Vec3:
    """With the parallel-axis term."""
    return along(along(to_world(own, spin), spin, dot(arm, arm)), arm, -dot(arm, spin))


def volume_of(collider: Collider) -> float:
    return _solid(collider)[0]


def _solid(collider: Collider) -> tuple[float, Floats, Floats]:
    """Volume, centre, and the inertia of one kilogram about that centre in the body's axes."""
    if collider.shape is Shape.CONVEX:
        volume, centre, tensor = hull_of(collider.corners).solid()
        return volume, centre + collider.center, tensor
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
    if not offsets:
        return []
    plan = np.array([(offset.x, offset.z) for offset in offsets])
    middle = plan.mean(axis=0)
    correction = np.linalg.lstsq((plan - middle).T, -mass * middle, rcond=1e-3)[0]
    return [mass / len(offsets) + float(extra) for extra in correction]


@kernel
def balancing_slopes(x: float, z: float, xx: float, xz: float, zz: float) -> tuple[float, float]:
    """How the shares of `sprung_masses` grow with each metre from the points' middle.

    Give that middle, and the sums of the products of the points' offsets from it.
    """
    trace, determinant = xx + zz, xx * zz - xz * xz
    if determinant > 1e-6 * trace * trace:
        return (xz * z - zz * x) / determinant, (xz * x - xx * z) / determinant
    if trace > 1e-18:  # They lie in one line.
        return -(xx * x + xz * z) / (trace * trace), -(xz * x + zz * z) / (trace * trace)
    return 0.0, 0.0
