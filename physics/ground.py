"""The ground: shapes with surfaces, and the ray and contact queries that they answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import NamedTuple

from physics.compiling import kernel
from physics.materials import Combine, PhysicsMaterial
from physics.params import Choice
from physics.records import packed
from physics.vectors import (
    UP,
    ZERO,
    Axes,
    Vec3,
    axes_of,
    clamp,
    cross,
    dot,
    from_euler,
    length,
    scale,
    sub,
    to_local,
    to_world,
    unit,
    vec,
)


@dataclass(frozen=True)
class Surface:
    name: str
    material: PhysicsMaterial = field(default_factory=PhysicsMaterial)
    tyre_grip: float = 1.0  # PhysX's own factor for every tyre. Unity leaves it at 1.


ASPHALT = Surface("Asphalt")  # Unity's default material.
SURFACES = (
    ASPHALT,
    Surface("Wet", PhysicsMaterial(0.42, 0.48)),
    Surface("Gravel", PhysicsMaterial(0.36, 0.4)),
    Surface("Grass", PhysicsMaterial(0.27, 0.33)),
    Surface("Ice", PhysicsMaterial(0.08, 0.1, friction_combine=Combine.MINIMUM)),
    Surface("Concrete", PhysicsMaterial(0.6, 0.7, bounciness=0.3)),
)


class Form(Choice):
    PLANE = 0  # Endless, through `center` and square to `axes.up`.
    PATCH = 1  # A rectangle of the plane that has another surface.
    BLOCK = 2  # A solid box: a ramp, a kerb or a wall.


@dataclass(frozen=True)
class GroundShape:
    form: Form
    surface: int
    center: Vec3
    axes: Axes
    half_size: Vec3
    reach: float  # The radius of a ball that holds it.


def plane(normal: Vec3 = UP, surface: int = 0) -> GroundShape:
    up = unit(normal)
    right = unit(cross(up, Vec3(0.0, 0.0, 1.0) if abs(up.z) < 0.9 else UP))
    return GroundShape(Form.PLANE, surface, ZERO, Axes(right, up, cross(right, up)), ZERO, inf)


def shape(form: Form, center: Vec3, size: Vec3, turn: Vec3 = ZERO, surface: int = 0) -> GroundShape:
    """A patch or a block, turned by Euler angles in degrees."""
    half = scale(size, 0.5)
    return GroundShape(form, surface, center, axes_of(from_euler(turn)), half, length(half))


class Ground(NamedTuple):
    """Terrain as kernels read it."""

    shapes: Sequence[GroundShape]
    surfaces: Sequence[Surface]


@dataclass(frozen=True)
class Terrain:
    """One description for both the wheels and the viewport. The first shape is the plane."""

    shapes: tuple[GroundShape, ...] = (plane(),)
    surfaces: tuple[Surface, ...] = (ASPHALT,)

    @cached_property
    def ground(self) -> Ground:
        return Ground(packed(GroundShape, self.shapes), packed(Surface, self.surfaces))


FLAT = Terrain()


class Hit(NamedTuple):
    distance: float  # Infinite for a miss.
    normal: Vec3
    surface: int


@kernel
def _axes(solid: GroundShape) -> Axes:
    return Axes(vec(solid.axes.right), vec(solid.axes.up), vec(solid.axes.forward))


@kernel
def is_near(solid: GroundShape, point: Vec3, distance: float) -> bool:
    offset = sub(point, vec(solid.center))
    return dot(offset, offset) <= (solid.reach + distance) * (solid.reach + distance)


@kernel
def plane_surface(shapes: Sequence[GroundShape], point: Vec3) -> int:
    """The plane's surface beneath a point. A later patch covers an earlier one."""
    for i in range(len(shapes) - 1, 0, -1):
        patch = shapes[i]
        if patch.form == Form.PATCH:
            local = to_local(_axes(patch), sub(point, vec(patch.center)))
            if abs(local.x) <= patch.half_size.x and abs(local.z) <= patch.half_size.z:
                return patch.surface
    return shapes[0].surface


@kernel
def height_above(flat: GroundShape, point: Vec3) -> float:
    return dot(vec(flat.axes.up), sub(point, vec(flat.center)))


@kernel
def cast_ray(shapes: Sequence[GroundShape], start: Vec3, direction: Vec3, reach: float) -> Hit:
    """The nearest hit within reach. A ray that starts inside a shape misses that shape."""
    normal = vec(shapes[0].axes.up)
    height, descent = height_above(shapes[0], start), -dot(normal, direction)
    nearest = Hit(inf, normal, 0)
    if 0.0 < height <= descent * reach:
        distance = height / descent
        point = sub(start, scale(direction, -distance))
        nearest = Hit(distance, normal, plane_surface(shapes, point))
    for i in range(1, len(shapes)):
        if shapes[i].form == Form.BLOCK and is_near(shapes[i], start, reach):
            hit = _ray_to_block(shapes[i], start, direction, 0.0)
            if hit.distance <= reach and hit.distance < nearest.distance:
                nearest = hit
    return nearest


@kernel
def _ray_to_block(block: GroundShape, start: Vec3, direction: Vec3, margin: float) -> Hit:
    axes = _axes(block)
    origin, heading = to_local(axes, sub(start, vec(block.center))), to_local(axes, direction)
    half = vec(block.half_size)
    entry, leaving, normal = 0.0, inf, ZERO
    for axis in range(3):
        extent = half[axis] + margin
        if abs(heading[axis]) < 1e-12:
            if abs(origin[axis]) > extent:
                return Hit(inf, ZERO, 0)
            continue
        facing = -1.0 if heading[axis] > 0.0 else 1.0
        near = (facing * extent - origin[axis]) / heading[axis]
        leaving = min(leaving, (-facing * extent - origin[axis]) / heading[axis])
        if near > entry:
            entry, normal = near, scale(axes[axis], facing)
    return Hit(entry if 0.0 < entry <= leaving else inf, normal, block.surface)


@kernel
def touch_block(block: GroundShape, centre: Vec3, radius: float, motion: Vec3, skin: float) -> Hit:
    """The gap between a ball and a block that it touches, or that its motion will take it into.

    The gap is negative inside the block.
    """
    axes, half = _axes(block), vec(block.half_size)
    local = to_local(axes, sub(centre, vec(block.center)))
    outside = Vec3(
        local.x - clamp(local.x, -half.x, half.x),
        local.y - clamp(local.y, -half.y, half.y),
        local.z - clamp(local.z, -half.z, half.z),
    )
    distance = length(outside)
    if distance < 1e-9:  # Leave by the nearest face.
        gap, normal = -inf, ZERO
        for axis in range(3):
            face = scale(axes[axis], 1.0 if local[axis] > 0.0 else -1.0)
            if abs(local[axis]) - half[axis] > gap and face.y > -0.9:  # Never down into the plane.
                gap, normal = abs(local[axis]) - half[axis], face
        return Hit(gap - radius, normal, block.surface)
    if distance - radius < skin:
        return Hit(distance - radius, to_world(axes, scale(outside, 1.0 / distance)), block.surface)
    ahead = _ray_to_block(block, centre, unit(motion), radius)
    if ahead.distance <= length(motion) + skin:
        return Hit(-ahead.distance * dot(ahead.normal, unit(motion)), ahead.normal, block.surface)
    return Hit(inf, ZERO, 0)
