"""Quaternion. Euler angles are degrees, applied about Z, then X, then Y."""

from typing import Any

from physics.vm.operations import Op
from workbench.scripting.graph.nodes import ONE, ZERO, Node, function, least, most, select
from workbench.scripting.library import mathf
from workbench.scripting.library.vectors import any_perpendicular
from workbench.scripting.runtime.flow import merged
from workbench.scripting.runtime.geometry import (
    FORWARD,
    LEAST_LENGTH,
    NO_TURN,
    RIGHT,
    UP,
    Quaternion,
    Vector3,
)
from workbench.scripting.runtime.registry import Float, constants, getter, method, setter
from workbench.scripting.runtime.values import Place

_ALIKE = 1.0 - 1e-6  # Rotations with a greater dot product are equal.
_ROUNDING = 1e-4  # Degrees. An angle that is 0 but for rounding must not read as 360.

constants("Quaternion", identity=NO_TURN, kEpsilon=1e-6)


@method("Quaternion.new")
def new_quaternion(x: Float, y: Float, z: Float, w: Float) -> Quaternion:
    return Quaternion(x, y, z, w)


def _about(unit: Vector3, degrees: Node) -> Quaternion:
    half = degrees * (mathf.TO_RADIANS * 0.5)
    return Quaternion(*(unit * function(Op.SIN, half)).values, function(Op.COS, half))


@method("Quaternion.Euler")
def from_euler(euler: Vector3) -> Quaternion:
    return _about(UP, euler.y).after(_about(RIGHT, euler.x)).after(_about(FORWARD, euler.z))


@method("Quaternion.Euler")
def from_angles(x: Float, y: Float, z: Float) -> Quaternion:
    return from_euler(Vector3(x, y, z))


@getter("Quaternion.eulerAngles")
def euler_of(this: Quaternion) -> Vector3:
    """From 0 to 360. Only ratios are used, so the quaternion need not have a length of 1."""
    x, y, z, w = this.values
    xx, yy, zz, ww = this.times(this).values
    ahead_x, ahead_z = 2.0 * (x * z + w * y), (ww - xx) + (zz - yy)
    dip, level = 2.0 * (w * x - y * z), function(Op.SQRT, ahead_x * ahead_x + ahead_z * ahead_z)
    # Pointing straight up or down, yaw and roll are one turn, which counts as yaw.
    is_vertical = level < abs(dip) * 1e-4
    yaw = mathf.atan2(
        select(is_vertical, 2.0 * (w * y - x * z), ahead_x),
        select(is_vertical, (ww + xx) - (yy + zz), ahead_z),
    )
    roll = select(is_vertical, ZERO, mathf.atan2(2.0 * (x * y + w * z), (ww - xx) + (yy - zz)))
    angles = Vector3(mathf.atan2(dip, level), yaw, roll) * mathf.TO_DEGREES
    return Vector3(*(select(a < -_ROUNDING, a + 360.0, most(a, ZERO)) for a in angles.values))


@setter("Quaternion.eulerAngles")
def set_euler(this: Place, value: Vector3) -> None:
    this.set(from_euler(value))


@method("Quaternion.AngleAxis")
def angle_axis(angle: Float, axis: Vector3) -> Quaternion:
    return _about(axis.unit(), select(axis.length() > LEAST_LENGTH, angle, ZERO))


@method("Quaternion.ToAngleAxis")
def to_angle_axis(this: Quaternion, angle: Place, axis: Place) -> None:
    along = Vector3(*this.values[:3])
    sine = along.length()
    angle.set(mathf.atan2(sine, this.w) * (mathf.TO_DEGREES * 2.0))
    axis.set(merged(sine > 1e-7, along / sine, RIGHT))


@method("Quaternion.Normalize")
def normalised(q: Quaternion) -> Quaternion:
    length = q.length()
    unit: Quaternion = merged(length < mathf.LEAST_FLOAT, NO_TURN, q / length)
    return unit


@getter("Quaternion.normalized")
def get_normalised(this: Quaternion) -> Quaternion:
    return normalised(this)


@method("Quaternion.Normalize")
def normalise_in_place(this: Place) -> None:
    this.set(normalised(this.get()))


@method("Quaternion.FromToRotation")
def from_to(from_direction: Vector3, to_direction: Vector3) -> Quaternion:
    a, b = from_direction.unit(), to_direction.unit()
    w = 1.0 + a.dot(b)
    half_turn = Quaternion(*any_perpendicular(a).values, ZERO)
    turn: Quaternion = merged(w < 1e-6, half_turn, Quaternion(*a.cross(b).values, w))
    return turn / turn.length()


@method("Quaternion.SetFromToRotation")
def set_from_to(this: Place, from_direction: Vector3, to_direction: Vector3) -> None:
    this.set(from_to(from_direction, to_direction))


@method("Quaternion.LookRotation")
def look_rotation(forward: Vector3, upwards: Vector3 = UP) -> Quaternion:
    """Where `upwards` is no help, it is the shortest turn from Z."""
    ahead = forward.unit()
    across = upwards.cross(ahead)
    width = across.length()
    right = across / width
    turn = _of_axes(right, ahead.cross(right), ahead)
    result: Quaternion = merged(width > 1e-6, turn, from_to(FORWARD, forward))
    return result


def _of_axes(r: Vector3, u: Vector3, f: Vector3) -> Quaternion:
    """Each candidate is the rotation times one of its own parts, so a large part is chosen."""
    wx, wy, wz, xy, xz, yz = u.z - f.y, f.x - r.z, r.y - u.x, r.y + u.x, f.x + r.z, u.z + f.y
    by_x = Quaternion(1.0 + r.x - u.y - f.z, xy, xz, wx)
    by_y = Quaternion(xy, 1.0 - r.x + u.y - f.z, yz, wy)
    by_z = Quaternion(xz, yz, 1.0 - r.x - u.y + f.z, wz)
    by_w = Quaternion(wx, wy, wz, 1.0 + r.x + u.y + f.z)
    other = merged(by_x.x > 1.0, by_x, merged(by_y.y > by_z.z, by_y, by_z))
    turn: Quaternion = merged(by_w.w >= 1.0, by_w, other)
    return turn / turn.length()


@method("Quaternion.SetLookRotation")
def set_look_rotation(this: Place, view: Vector3, up: Vector3 = UP) -> None:
    this.set(look_rotation(view, up))


@method("Quaternion.Inverse", "math.inverse")
def inverse(rotation: Quaternion) -> Quaternion:
    return rotation.inverse()


@method("operator *", "math.mul")
def combine(lhs: Quaternion, rhs: Quaternion) -> Quaternion:
    return lhs.after(rhs)


@method("operator *", "math.mul", "math.rotate")
def turn_vector(rotation: Quaternion, point: Vector3) -> Vector3:
    return rotation.turn(point)


@method("operator ==")
def is_alike(lhs: Quaternion, rhs: Quaternion) -> Node:
    return lhs.dot(rhs) > _ALIKE


@method("operator !=")
def is_unlike(lhs: Quaternion, rhs: Quaternion) -> Node:
    return ~is_alike(lhs, rhs)


@method("Quaternion.Angle")
def angle_between(a: Quaternion, b: Quaternion) -> Node:
    cosine = abs(a.dot(b))
    return select(cosine > _ALIKE, ZERO, function(Op.ACOS, cosine) * (mathf.TO_DEGREES * 2.0))


def _mixed(a: Quaternion, of_a: Node, b: Quaternion, of_b: Node) -> Quaternion:
    """By the shorter way round."""
    return normalised(a * of_a + b * (of_b * mathf.sign(a.dot(b))))


@method("Quaternion.LerpUnclamped")
def lerp_unclamped(a: Quaternion, b: Quaternion, t: Float) -> Quaternion:
    return _mixed(a, 1.0 - t, b, t)


@method("Quaternion.Lerp")
def lerp(a: Quaternion, b: Quaternion, t: Float) -> Quaternion:
    return lerp_unclamped(a, b, mathf.clamp01(t))


@method("Quaternion.SlerpUnclamped")
def slerp_unclamped(a: Quaternion, b: Quaternion, t: Float) -> Quaternion:
    # For a tiny angle the sines are in the ratio of a straight mix, so it only must not be 0.
    apart = most(function(Op.ACOS, least(abs(a.dot(b)), ONE)), 1e-4)
    return _mixed(a, function(Op.SIN, (1.0 - t) * apart), b, function(Op.SIN, t * apart))


@method("Quaternion.Slerp")
def slerp(a: Quaternion, b: Quaternion, t: Float) -> Quaternion:
    return slerp_unclamped(a, b, mathf.clamp01(t))


@method("Quaternion.RotateTowards")
def rotate_towards(from_: Quaternion, to: Quaternion, max_degrees_delta: Float) -> Any:
    apart = angle_between(from_, to)
    turned = slerp_unclamped(from_, to, least(ONE, max_degrees_delta / apart))
    return merged(apart.equals(ZERO), to, turned)
