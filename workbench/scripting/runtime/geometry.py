"""Unity's vectors and rotations, with the algebra that the rest of the library builds on."""

from collections.abc import Iterable
from typing import Self

from physics.vm.operations import Op
from workbench.scripting.graph.nodes import ONE, ZERO, Node, Operand, function, node_of, select
from workbench.scripting.runtime.values import Struct

LEAST_LENGTH = 1e-5  # A shorter vector has no direction.


class Vector(Struct):
    def __init__(self, *values: Node) -> None:
        self.values = values

    @classmethod
    def of(cls, numbers: Iterable[Operand]) -> Self:
        return cls(*(each if isinstance(each, Node) else node_of(float(each)) for each in numbers))

    def __add__(self, other: Self) -> Self:
        return self.rebuilt([a + b for a, b in zip(self.values, other.values, strict=True)])

    def __sub__(self, other: Self) -> Self:
        return self.rebuilt([a - b for a, b in zip(self.values, other.values, strict=True)])

    def __neg__(self) -> Self:
        return self.rebuilt([-each for each in self.values])

    def __mul__(self, factor: Operand) -> Self:
        return self.rebuilt([each * factor for each in self.values])

    def __truediv__(self, divisor: Operand) -> Self:
        return self.rebuilt([each / divisor for each in self.values])

    def times(self, other: Self) -> Self:
        """The product axis by axis."""
        return self.rebuilt([a * b for a, b in zip(self.values, other.values, strict=True)])

    def dot(self, other: Self) -> Node:
        products: tuple[Node, ...] = self.times(other).values
        return sum(products[1:], products[0])

    def length(self) -> Node:
        return function(Op.SQRT, self.dot(self))

    def unit(self) -> Self:
        length = self.length()
        is_long = length > LEAST_LENGTH
        return self.rebuilt([select(is_long, each / length, ZERO) for each in self.values])


class Vector2(Vector):
    x: Node
    y: Node


class Vector3(Vector):
    x: Node
    y: Node
    z: Node

    def cross(self, other: "Vector3") -> "Vector3":
        (ax, ay, az), (bx, by, bz) = self.values, other.values
        return Vector3(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)


class Quaternion(Vector):
    x: Node
    y: Node
    z: Node
    w: Node

    def after(self, other: "Quaternion") -> "Quaternion":
        """C#'s `this * other`."""
        (ax, ay, az, aw), (bx, by, bz, bw) = self.values, other.values
        return Quaternion(
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by + ay * bw + az * bx - ax * bz,
            aw * bz + az * bw + ax * by - ay * bx,
            aw * bw - ax * bx - ay * by - az * bz,
        )

    def inverse(self) -> "Quaternion":
        return Quaternion(-self.x, -self.y, -self.z, self.w)

    def axes(self) -> tuple[Vector3, Vector3, Vector3]:
        """Right, up and forward. Kept, since one rotation often turns many vectors."""
        if "_axes" not in vars(self):
            x, y, z, w = self.values
            x2, y2, z2 = x * 2.0, y * 2.0, z * 2.0
            xx, yy, zz, xy, xz, yz = x * x2, y * y2, z * z2, x * y2, x * z2, y * z2
            wx, wy, wz = w * x2, w * y2, w * z2
            self._axes = (
                Vector3(1.0 - (yy + zz), xy + wz, xz - wy),
                Vector3(xy - wz, 1.0 - (xx + zz), yz + wx),
                Vector3(xz + wy, yz - wx, 1.0 - (xx + yy)),
            )
        return self._axes

    def turn(self, vector: Vector3) -> Vector3:
        """C#'s `this * vector`."""
        right, up, forward = self.axes()
        return right * vector.x + up * vector.y + forward * vector.z

    def turn_back(self, vector: Vector3) -> Vector3:
        return Vector3(*(axis.dot(vector) for axis in self.axes()))


ORIGIN, UNIT_SCALE = Vector3(ZERO, ZERO, ZERO), Vector3(ONE, ONE, ONE)
RIGHT, UP, FORWARD = Vector3(ONE, ZERO, ZERO), Vector3(ZERO, ONE, ZERO), Vector3(ZERO, ZERO, ONE)
NO_TURN = Quaternion(ZERO, ZERO, ZERO, ONE)
