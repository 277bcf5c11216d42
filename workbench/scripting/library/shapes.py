"""Ray, Plane and Bounds."""

from workbench.scripting.csharp.syntax import Type
from workbench.scripting.graph.nodes import TRUE, ZERO, Kind, Node, select
from workbench.scripting.library.stored import child, stored_member
from workbench.scripting.library.vectors import least_by_axis, most_by_axis
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.geometry import ORIGIN, Vector, Vector3
from workbench.scripting.runtime.registry import Float, getter, method, setter
from workbench.scripting.runtime.values import Place, Struct
from workbench.scripting.world import Data


class Ray(Struct, defaults=(ORIGIN, ORIGIN)):
    origin: Vector3
    direction: Vector3


class Plane(Struct, defaults=(ORIGIN, ZERO)):
    normal: Vector3
    distance: Node


class Bounds(Struct, defaults=(ORIGIN, ORIGIN)):
    center: Vector3
    extents: Vector3


@method("Ray.new")
def new_ray(origin: Vector3, direction: Vector3) -> Ray:
    return Ray(origin, direction.unit())


@setter("Ray.direction")
def set_direction(this: Place, value: Vector3) -> None:
    this.set(new_ray(this.get().origin, value))


@method("Ray.GetPoint")
def point_along(this: Ray, distance: Float) -> Vector3:
    return this.origin + this.direction * distance


@method("Plane.new")
def new_plane(in_normal: Vector3, d: Float) -> Plane:
    return Plane(in_normal.unit(), d)


@method("Plane.new")
def plane_through(in_normal: Vector3, in_point: Vector3) -> Plane:
    return new_plane(in_normal, -in_normal.unit().dot(in_point))


@method("Plane.new")
def plane_of_points(a: Vector3, b: Vector3, c: Vector3) -> Plane:
    return plane_through((b - a).cross(c - a), a)


@method("Plane.GetDistanceToPoint")
def height_above(this: Plane, point: Vector3) -> Node:
    return this.normal.dot(point) + this.distance


@method("Plane.GetSide")
def is_above(this: Plane, point: Vector3) -> Node:
    return height_above(this, point) > 0.0


@method("Plane.ClosestPointOnPlane")
def foot_of(this: Plane, point: Vector3) -> Vector3:
    return point - this.normal * height_above(this, point)


@method("Plane.Raycast")
def cast_at_plane(this: Plane, ray: Ray, enter: Place) -> Node:
    rate = ray.direction.dot(this.normal)
    distance = select(rate.equals(ZERO), ZERO, -height_above(this, ray.origin) / rate)
    enter.set(distance)
    return distance > 0.0


@method("Bounds.new")
def new_bounds(center: Vector3, size: Vector3) -> Bounds:
    return Bounds(center, size * 0.5)


@method("Bounds.load")
def load_bounds(run: Run, data: Data | None, type_: Type, path: str) -> Bounds:
    parts = (child(data, key) for key in ("m_Center", "m_Extent"))
    return Bounds(
        *(Vector3(*(stored_member(run, p, a, Kind.FLOAT, "") for a in "xyz")) for p in parts)
    )


def _between(low: Vector, high: Vector) -> Bounds:
    extents = (high - low) * 0.5
    return Bounds(low + extents, extents)


@getter("Bounds.size")
def size_of(this: Bounds) -> Vector3:
    return this.extents * 2.0


@setter("Bounds.size")
def set_size(this: Place, value: Vector3) -> None:
    this.set(new_bounds(this.get().center, value))


@getter("Bounds.min")
def low_corner(this: Bounds) -> Vector3:
    return this.center - this.extents


@getter("Bounds.max")
def high_corner(this: Bounds) -> Vector3:
    return this.center + this.extents


@method("Bounds.SetMinMax")
def set_corners(this: Place, min: Vector3, max: Vector3) -> None:
    this.set(_between(min, max))


@method("Bounds.Encapsulate")
def take_in_bounds(this: Place, bounds: Bounds) -> None:
    low = least_by_axis(low_corner(this.get()), low_corner(bounds))
    this.set(_between(low, most_by_axis(high_corner(this.get()), high_corner(bounds))))


@method("Bounds.Encapsulate")
def take_in_point(this: Place, point: Vector3) -> None:
    take_in_bounds(this, Bounds(point, ORIGIN))


@method("Bounds.Expand")
def expand(this: Place, amount: Vector3) -> None:
    this.set(new_bounds(this.get().center, size_of(this.get()) + amount))


@method("Bounds.Expand")
def expand_evenly(this: Place, amount: Float) -> None:
    expand(this, Vector3(amount, amount, amount))


@method("Bounds.Intersects")
def intersects(this: Bounds, bounds: Bounds) -> Node:
    gaps, reaches = this.center - bounds.center, this.extents + bounds.extents
    result = TRUE
    for gap, reach in zip(gaps.values, reaches.values, strict=True):
        result &= abs(gap) <= reach
    return result


@method("Bounds.Contains")
def contains(this: Bounds, point: Vector3) -> Node:
    return intersects(this, Bounds(point, ORIGIN))


@method("Bounds.ClosestPoint")
def closest_point(this: Bounds, point: Vector3) -> Vector:
    return most_by_axis(low_corner(this), least_by_axis(high_corner(this), point))
