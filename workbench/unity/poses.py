"""Carrying positions, rotations and scales down a chain of transforms."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import isfinite

import numpy as np

from physics.core.vectors import IDENTITY, Axes, Quat, Vec3, axes_of, euler_of, normalised
from physics.parts.mass import Floats
from workbench.unity.document import Scalar, UnityObject
from workbench.unity.floats import computed, single


@dataclass(frozen=True)
class Pose:
    """Where an object is within a frame that has no scale of its own."""

    position: Floats = field(default_factory=lambda: np.zeros(3))
    rotation: Floats = field(default_factory=lambda: np.eye(3))
    linear: Floats = field(default_factory=lambda: np.eye(3))  # Rotation and scale together.

    @property
    def scale(self) -> Vec3:
        """Unity's lossyScale: the scale along the object's own axes, leaving out any shear."""
        return Vec3(*map(single, np.diag(self.rotation.T @ self.linear)))

    @property
    def matrix(self) -> Floats:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self.linear, self.position
        return matrix

    def point(self, local: Sequence[float]) -> Floats:
        return self.position + self.linear @ np.array(local, np.float64)

    def child(self, transform: UnityObject) -> "Pose":
        turn = rotation_in(transform.vector("m_LocalRotation", "xyzw"))
        stretch = np.diag(numbers_in(transform.vector("m_LocalScale")))
        # A mirrored parent reverses the sense in which its children turn.
        mirror = np.diag(np.copysign(1.0, self.scale))
        return Pose(
            self.point(numbers_in(transform.vector("m_LocalPosition"))),
            self.rotation @ mirror @ turn @ mirror,
            self.linear @ turn @ stretch,
        )

    def own_frame(self) -> "Pose":
        """The same object, seen from its own origin and axes."""
        return Pose(linear=self.rotation.T @ self.linear)


def numbers_in(scalars: Sequence[Scalar]) -> list[float]:
    numbers = [scalar.number() for scalar in scalars]
    for scalar, number in zip(scalars, numbers, strict=True):
        if not isfinite(number):
            raise scalar.error(f"it is {scalar.text:.60}; use a finite number")
    return numbers


def rotation_in(quaternion: Sequence[Scalar]) -> Floats:
    """The matrix of a stored quaternion. One that was never set is all zeros."""
    numbers = numbers_in(quaternion)
    return np.transpose(axes_of(normalised(Quat(*numbers)) if any(numbers) else IDENTITY))


def euler_angles(rotation: Floats) -> Vec3:
    axes = Axes(*(Vec3(*column) for column in rotation.T.tolist()))
    # A 32-bit quaternion holds an angle to about 1e-5°, and digits past that are noise.
    return Vec3(*(computed(round(angle, 5)) for angle in euler_of(axes)))
