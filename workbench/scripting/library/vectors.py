"""Vector2, Vector3 and Vector4."""

import math
from collections.abc import Callable
from types import FunctionType
from typing import Any

from physics.vm.operations import Op
from workbench.scripting.csharp.syntax import Type
from workbench.scripting.graph.nodes import (
    ONE,
    TRUE,
    ZERO,
    Kind,
    Node,
    function,
    least,
    lookup,
    most,
    select,
)
from workbench.scripting.library import mathf
from workbench.scripting.library.stored import stored_member
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.flow import merged
from workbench.scripting.runtime.geometry import (
    LEAST_LENGTH,
    UP,
    Quaternion,
    Vector,
    Vector2,
    Vector3,
)
from workbench.scripting.runtime.registry import (
    Float,
    Implementation,
    Int,
    constants,
    getter,
    method,
    setter,
)
from workbench.scripting.runtime.values import Place, Unknown, shaped_like
from workbench.scripting.world import Data


class Vector4(Vector):
    x: Node
    y: Node
    z: Node
    w: Node


VECTORS = (Vector2, Vector3, Vector4)
WITH_ROTATIONS = (*VECTORS, Quaternion)


def for_each(
    register: Callable[..., Callable[[Any], Any]],
    *names: str,
    kinds: tuple[type[Vector], ...] = VECTORS,
) -> Callable[[Implementation], Implementation]:
    """Registers a copy for each kind, which takes that kind wherever the function says `Vector`."""

    def register_copies(generic: Any) -> Any:
        for kind in kinds:
            copy = FunctionType(generic.__code__, generic.__globals__, None, generic.__defaults__)
            hints = generic.__annotations__.items()
            copy.__annotations__ = {name: kind if hint is Vector else hint for name, hint in hints}
            is_whole = [" " in name or "." in name for name in names]
            pairs = zip(names, is_whole, strict=True)
            register(*(name if full else f"{kind.__name__}.{name}" for name, full in pairs))(copy)
        return generic

    return register_copies


def held(place: Place, example: Vector) -> Any:
    value = place.get()
    return shaped_like(example, value) if isinstance(value, Unknown) else value


for _kind in VECTORS:
    _fills = {"zero": 0.0, "one": 1.0, "positiveInfinity": math.inf, "negativeInfinity": -math.inf}
    _size = len(_kind.names)
    constants(_kind.__name__, **{name: _kind.of([fill] * _size) for name, fill in _fills.items()})
    constants(_kind.__name__, kEpsilon=LEAST_LENGTH)
    for _axis, _pair in enumerate((("right", "left"), ("up", "down"), ("forward", "back"))[:_size]):
        for _name, _sign in zip(_pair, (1.0, -1.0), strict=True):
            _direction = _kind.of(_sign if i == _axis else 0.0 for i in range(_size))
            constants(_kind.__name__, **{_name: _direction})


@method("Vector2.new")
def new_vector2(x: Float, y: Float) -> Vector2:
    return Vector2(x, y)


@method("Vector3.new")
def new_vector3(x: Float, y: Float, z: Float = ZERO) -> Vector3:
    return Vector3(x, y, z)


@method("Vector4.new")
def new_vector4(x: Float, y: Float, z: Float = ZERO, w: Float = ZERO) -> Vector4:
    return Vector4(x, y, z, w)


@for_each(method, "Vector2.from", kinds=(Vector3, Vector4))
def to_vector2(v: Vector) -> Vector2:
    return Vector2(*v.values[:2])


@for_each(method, "Vector3.from", kinds=(Vector2, Vector4))
def to_vector3(v: Vector) -> Vector3:
    return Vector3(*(*v.values, ZERO)[:3])


@for_each(method, "Vector4.from", kinds=(Vector2, Vector3))
def to_vector4(v: Vector) -> Vector4:
    return Vector4(*(*v.values, ZERO, ZERO)[:4])


def _register_load(kind: type[Vector]) -> None:
    @method(f"{kind.__name__}.load")
    def load(run: Run, data: Data | None, type_: Type, path: str) -> Vector:
        return kind(*(stored_member(run, data, axis, Kind.FLOAT, path) for axis in kind.names))


for _loaded in WITH_ROTATIONS:
    _register_load(_loaded)


@for_each(method, "operator +")
def add(a: Vector, b: Vector) -> Vector:
    return a + b


@for_each(method, "operator -")
def subtract(a: Vector, b: Vector) -> Vector:
    return a - b


@for_each(method, "operator -")
def negate(a: Vector) -> Vector:
    return -a


@for_each(method, "operator *")
def multiply(a: Vector, d: Float) -> Vector:
    return a * d


@for_each(method, "operator *")
def multiply_from_left(d: Float, a: Vector) -> Vector:
    return a * d


@for_each(method, "operator /")
def divide(a: Vector, d: Float) -> Vector:
    return a / d


@method("operator /")
def divide_by_axis(a: Vector2, b: Vector2) -> Vector2:
    return Vector2(a.x / b.x, a.y / b.y)


@for_each(method, "operator *", kinds=(Vector2,))
@for_each(method, "Scale")
def scale(a: Vector, b: Vector) -> Vector:
    return a.times(b)


@for_each(method, "operator ==")
def is_near(a: Vector, b: Vector) -> Node:
    return square_length(a - b) < LEAST_LENGTH**2


@for_each(method, "operator !=")
def is_apart(a: Vector, b: Vector) -> Node:
    return ~is_near(a, b)


@for_each(method, "Equals", kinds=WITH_ROTATIONS)
def equals(this: Vector, other: Vector) -> Node:
    result = TRUE
    for a, b in zip(this.values, other.values, strict=True):
        result &= a.equals(b)
    return result


@for_each(getter, "item", kinds=WITH_ROTATIONS)
def axis_at(this: Vector, index: Int) -> Node:
    return lookup(index, this.values)


@for_each(setter, "item", kinds=WITH_ROTATIONS)
def set_axis_at(this: Place, index: Int, value: Float) -> None:
    old = this.get()
    this.set(old.rebuilt(select(index.equals(i), value, each) for i, each in enumerate(old.values)))


@for_each(method, "Set", kinds=WITH_ROTATIONS)
def set_axes(this: Place, *values: Float) -> None:
    old = this.get()
    this.set(old.rebuilt((*values, *old.values[len(values) :])[: len(old.values)]))


@for_each(method, "Scale")
def scale_in_place(this: Place, scale: Vector) -> None:
    this.set(this.get().times(scale))


@for_each(method, "Normalize")
def normalise_in_place(this: Place) -> None:
    this.set(this.get().unit())


@for_each(getter, "normalized")
def normalised(this: Vector) -> Vector:
    return this.unit()


@for_each(method, "Normalize", "math.normalize", "math.normalizesafe")
def normalise(value: Vector) -> Vector:
    return value.unit()


@for_each(getter, "magnitude")
def length(this: Vector) -> Node:
    return this.length()


@for_each(method, "Magnitude", "math.length")
def length_of(vector: Vector) -> Node:
    return vector.length()


@for_each(method, "SqrMagnitude")
@for_each(getter, "sqrMagnitude")
def square_length(this: Vector) -> Node:
    return this.dot(this)


@for_each(method, "SqrMagnitude", "math.lengthsq")
def square_length_of(vector: Vector) -> Node:
    return vector.dot(vector)


@for_each(method, "Dot", kinds=WITH_ROTATIONS)
@for_each(method, "math.dot")
def dot(lhs: Vector, rhs: Vector) -> Node:
    return lhs.dot(rhs)


@method("Vector3.Cross", "math.cross")
def cross(lhs: Vector3, rhs: Vector3) -> Vector3:
    return lhs.cross(rhs)


@for_each(method, "Distance", "math.distance")
def distance(a: Vector, b: Vector) -> Node:
    return (a - b).length()


@for_each(method, "Min")
def least_by_axis(lhs: Vector, rhs: Vector) -> Vector:
    return lhs.rebuilt(map(least, lhs.values, rhs.values))


@for_each(method, "Max")
def most_by_axis(lhs: Vector, rhs: Vector) -> Vector:
    return lhs.rebuilt(map(most, lhs.values, rhs.values))


@for_each(method, "LerpUnclamped", "math.lerp")
def lerp_unclamped(a: Vector, b: Vector, t: Float) -> Vector:
    return a + (b - a) * t


@for_each(method, "Lerp")
def lerp(a: Vector, b: Vector, t: Float) -> Vector:
    return lerp_unclamped(a, b, mathf.clamp01(t))


@for_each(method, "MoveTowards")
def move_towards(current: Vector, target: Vector, max_distance_delta: Float) -> Any:
    gap = target - current
    far = gap.length()
    arrives = far <= most(max_distance_delta, ZERO)
    return merged(arrives, target, current + gap / far * max_distance_delta)


@for_each(method, "ClampMagnitude")
def clamp_length(vector: Vector, max_length: Float) -> Any:
    is_long = square_length(vector) > max_length * max_length
    return merged(is_long, vector / vector.length() * max_length, vector)


@for_each(method, "Project")
def project(vector: Vector, on_normal: Vector) -> Vector:
    square = square_length(on_normal)
    return on_normal * select(square < mathf.LEAST_FLOAT, ZERO, vector.dot(on_normal) / square)


@method("Vector3.ProjectOnPlane")
def project_on_plane(vector: Vector3, plane_normal: Vector3) -> Vector:
    return vector - project(vector, plane_normal)  # type: ignore[operator]


@for_each(method, "Reflect")
def reflect(in_direction: Vector, in_normal: Vector) -> Vector:
    return in_normal * (-2.0 * in_normal.dot(in_direction)) + in_direction


@method("Vector2.Perpendicular")
def quarter_turn(in_direction: Vector2) -> Vector2:
    return Vector2(-in_direction.y, in_direction.x)


@for_each(method, "Angle")
def angle(from_: Vector, to: Vector) -> Node:
    lengths = function(Op.SQRT, square_length(from_) * square_length(to))
    cosine = mathf.clamped(from_.dot(to) / lengths, -1.0, 1.0)
    return select(lengths < 1e-15, ZERO, function(Op.ACOS, cosine) * mathf.TO_DEGREES)


@method("Vector3.SignedAngle")
def signed_angle(from_: Vector3, to: Vector3, axis: Vector3) -> Node:
    """The axis gives only the sign: the vectors are not projected."""
    return angle(from_, to) * mathf.sign(axis.dot(from_.cross(to)))


@method("Vector2.SignedAngle")
def signed_angle_in_plane(from_: Vector2, to: Vector2) -> Node:
    return angle(from_, to) * mathf.sign(from_.x * to.y - from_.y * to.x)


def any_perpendicular(unit: Vector3) -> Vector3:
    """Upwards unless the vector is, so that a half turn about it keeps a car upright."""
    across: Vector3 = merged(abs(unit.y) > 0.7, Vector3(unit.y, -unit.x, ZERO), UP - unit * unit.y)
    return across.unit()


def _plane_of(a: Vector3, b: Vector3) -> tuple[Vector3, Vector3, Node]:
    """The direction of a, the one at right angles to it towards b, and the angle to b."""
    first, second = a.unit(), b.unit()
    cosine = first.dot(second)
    aside = second - first * cosine
    sine = aside.length()
    towards = merged(sine > 1e-6, aside / sine, any_perpendicular(first).cross(first))
    return first, towards, mathf.atan2(sine, cosine)


def _swung(first: Vector3, towards: Vector3, radians: Node) -> Vector3:
    return first * function(Op.COS, radians) + towards * function(Op.SIN, radians)


def _have_directions(a: Vector3, b: Vector3) -> Node:
    return least(a.length(), b.length()) > LEAST_LENGTH


@method("Vector3.SlerpUnclamped")
def slerp_unclamped(a: Vector3, b: Vector3, t: Float) -> Any:
    first, towards, apart = _plane_of(a, b)
    turned = _swung(first, towards, apart * t) * mathf.lerp_unclamped(a.length(), b.length(), t)
    return merged(_have_directions(a, b), turned, lerp_unclamped(a, b, t))


@method("Vector3.Slerp")
def slerp(a: Vector3, b: Vector3, t: Float) -> Any:
    return slerp_unclamped(a, b, mathf.clamp01(t))


@method("Vector3.RotateTowards")
def rotate_towards(
    current: Vector3, target: Vector3, max_radians_delta: Float, max_magnitude_delta: Float
) -> Any:
    """A negative angle turns away, until the two are opposite."""
    first, towards, apart = _plane_of(current, target)
    turn = mathf.clamped(max_radians_delta, apart - math.pi, apart)
    size = mathf.move_towards(current.length(), target.length(), max_magnitude_delta)
    straight = move_towards(current, target, max_magnitude_delta)
    return merged(_have_directions(current, target), _swung(first, towards, turn) * size, straight)


@method("Vector3.OrthoNormalize")
def orthonormalise(normal: Place, tangent: Place, binormal: Place | None = None) -> None:
    first = held(normal, UP).unit()
    first = merged(square_length(first) > 0.0, first, Vector3(ONE, ZERO, ZERO))
    second = _plane_of(first, held(tangent, UP))[1]
    normal.set(first)
    tangent.set(second)
    if binormal is not None:
        third = first.cross(second)
        binormal.set(third * mathf.sign(third.dot(held(binormal, UP))))


@for_each(method, "SmoothDamp")
def smooth_damp(
    run: Run,
    current: Vector,
    target: Vector,
    current_velocity: Place,
    smooth_time: Float,
    max_speed: Float | None = None,
    delta_time: Float | None = None,
) -> Any:
    step = delta_time or run.delta_time()
    time, omega, decay = mathf.damping(smooth_time, step)
    velocity, gap = held(current_velocity, current), current - target
    if max_speed:
        gap = clamp_length(gap, max_speed * time)
    push = (velocity + gap * omega) * step
    result = (current - gap) + (gap + push) * decay
    has_passed = (target - current).dot(result - target) > 0.0
    current_velocity.set(merged(has_passed, current * ZERO, (velocity - push * omega) * decay))
    return merged(has_passed, target, result)
