"""The ground: shapes with surfaces, and the rays that find them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import atan2, cos, inf, pi, sin, sqrt
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from physics.core.compiling import kernel
from physics.core.params import Choice, InputError
from physics.core.records import packed
from physics.core.vectors import (
    UP,
    ZERO,
    Axes,
    Vec3,
    along,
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
from physics.world.materials import Combine, PhysicsMaterial
from physics.world.pieces import NO_SOLIDS, PackedSolids, packed_solids, unpacked
from physics.world.scene_casts import EVERY_LAYER, Layers, cast_at_solids
from physics.world.shape_grid import NO_GRID, Footprint, ShapeGrid, grid_of, listed_near
from physics.world.solids import Solids
from physics.world.tree import Sweep

PATCH_MARGIN = 10.0  # How far above a patch its surface is still looked for, m.
UNTAGGED = "Untagged"


def number_of_tag(tag: str) -> int:
    """What stands for a tag in scripts, which hold only numbers. A float holds it exactly."""
    return 0 if tag == UNTAGGED else 1 + crc32(tag.encode(errors="replace")) % (2**24 - 1)


@dataclass(frozen=True)
class Surface:
    name: str
    material: PhysicsMaterial = field(default_factory=PhysicsMaterial)
    tyre_grip: float = 1.0  # PhysX's own factor for every tyre. Unity leaves it at 1.
    layer: int = 0  # These three are of a scene's colliders.
    tag: str = UNTAGGED
    meets: int = -1  # A mask of the layers that collide with it.
    tag_number: int = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not 0 <= self.layer < 32:
            raise InputError(f"a surface's layer is {self.layer}; use 0 to 31")
        object.__setattr__(self, "tag_number", number_of_tag(self.tag))


ASPHALT = Surface("Asphalt")  # Unity's default material.
SURFACES = (
    ASPHALT,
    Surface("Wet", PhysicsMaterial(0.42, 0.48)),
    Surface("Gravel", PhysicsMaterial(0.36, 0.4)),
    Surface("Grass", PhysicsMaterial(0.27, 0.33)),
    Surface("Ice", PhysicsMaterial(0.08, 0.1, friction_combine=Combine.MINIMUM)),
    Surface("Concrete", PhysicsMaterial(0.6, 0.7, bounciness=0.3)),
)
SURFACE_INDEX = {surface.name: index for index, surface in enumerate(SURFACES)}


class Form(Choice):
    PLANE = 0  # Endless, through `center` and square to `axes.up`.
    PATCH = 1  # A strip of the plane that has another surface.
    BLOCK = 2  # A solid box: a ramp or a wall.
    RIDGE = 3  # A strip of the plane that rises as a cosine across its width: a kerb or a bump.


@dataclass(frozen=True)
class GroundShape:
    form: Form
    surface: int
    center: Vec3
    axes: Axes
    half_size: Vec3
    reach: float  # The radius of a ball that holds it.
    bend_radius: float = 0.0  # A strip runs along its z, and may bend: positive to the right.
    end_cosine: float = field(init=False, repr=False, compare=False)  # Of half its bend.

    def __post_init__(self) -> None:
        angle = self.half_size.z / abs(self.bend_radius) if self.bend_radius else 0.0
        object.__setattr__(self, "end_cosine", cos(angle) if angle < pi else -2.0)


def _gaps_to(solid: GroundShape, x: Any, z: Any) -> Any:
    """Seen from above. A level strip is far smaller than the ball that holds it."""
    x, z, (right, up, forward) = x - solid.center.x, z - solid.center.z, solid.axes
    to_ball = np.hypot(x, z) - solid.reach
    if up != UP:
        return to_ball
    x, z, radius = x * right.x + z * right.z, x * forward.x + z * forward.z, solid.bend_radius
    if radius:
        return np.maximum(to_ball, abs(np.hypot(x - radius, z) - abs(radius)) - solid.half_size.x)
    return np.maximum(abs(x) - solid.half_size.x, abs(z) - solid.half_size.z)


def plane(normal: Vec3 = UP, surface: int = 0) -> GroundShape:
    up = unit(normal)
    right = unit(cross(up, Vec3(0.0, 0.0, 1.0) if abs(up.z) < 0.9 else UP))
    return GroundShape(Form.PLANE, surface, ZERO, Axes(right, up, cross(right, up)), ZERO, inf)


def shape(
    form: Form,
    center: Vec3,
    size: Vec3,
    turn: Vec3 = ZERO,
    surface: int = 0,
    bend_radius: float = 0.0,
) -> GroundShape:
    """Turned by Euler angles in degrees. A strip's centre is the middle of its middle line."""
    half = scale(size, 0.5)
    reach = half.x + half.y + half.z if bend_radius else length(half)
    return GroundShape(form, surface, center, axes_of(from_euler(turn)), half, reach, bend_radius)


@dataclass(frozen=True)
class Prop:
    """Scenery that a car drives through: a cone, unless a subclass says otherwise."""

    position: Vec3


class Ground(NamedTuple):
    """Terrain as kernels read it. Outside this package, it is only handed to the queries."""

    shapes: Sequence[GroundShape]
    surfaces: Sequence[Surface]
    grid: ShapeGrid
    solids: PackedSolids


@dataclass(frozen=True, eq=False)
class Terrain:
    """One description for both the wheels and the viewport. The first shape is the plane."""

    shapes: tuple[GroundShape, ...] = (plane(),)
    surfaces: tuple[Surface, ...] = (ASPHALT,)
    paint: tuple[GroundShape, ...] = ()  # White strips, which change nothing.
    props: tuple[Prop, ...] = ()
    solids: Solids | None = None  # A scene has these, and no shapes: so no endless plane.

    @cached_property
    def ground(self) -> Ground:
        """For a large scene, the first call takes most of a second."""
        solids: Any = packed_solids(self.solids) if self.solids else NO_SOLIDS
        used = solids.pieces["surface"]
        if not 0 <= used.min(initial=0) <= used.max(initial=0) < len(self.surfaces):
            raise InputError("a solid of the scene has a surface that the scene does not list")
        grid = grid_of(
            [Footprint(s.center, s.reach, partial(_gaps_to, s)) for s in self.shapes[1:]]
        )
        shapes, surfaces = packed(GroundShape, self.shapes), packed(Surface, self.surfaces)
        return Ground(shapes, surfaces, grid, solids)

    @property
    def is_scene(self) -> bool:
        return not self.shapes

    @cached_property
    def plane(self) -> GroundShape:
        """That of a scene is not solid: it lies level beneath everything."""
        if self.shapes:
            return self.shapes[0]
        nodes = self.ground.solids.nodes
        lowest = float(nodes[0].y - nodes[0].half_y) if len(nodes) else 0.0
        return replace(plane(), center=Vec3(0.0, lowest, 0.0))

    def of_form(self, form: Form) -> list[GroundShape]:
        return [each for each in self.shapes if each.form is form]

    def near(self, point: Vec3, distance: float) -> Ground:
        """The plane and the few shapes that an uncompiled query around a point need look at."""
        if self.is_scene:
            return self._unpacked_scene  # Its tree finds what is near.
        gaps = np.linalg.norm(self._balls[:, :3] - point, axis=1) - self._balls[:, 3]
        shapes = [self.shapes[i] for i in np.flatnonzero(gaps <= distance)]
        return Ground(shapes, self.surfaces, ShapeGrid((), range(len(shapes))), NO_SOLIDS)

    @cached_property
    def _unpacked_scene(self) -> Ground:
        return Ground((), self.surfaces, NO_GRID, unpacked(self.ground.solids))

    @cached_property
    def _balls(self) -> NDArray[np.float64]:
        return np.array([(*each.center, each.reach) for each in self.shapes])


FLAT = Terrain()


class Hit(NamedTuple):
    distance: float  # Infinite for a miss.
    normal: Vec3
    surface: int


@kernel
def axes_of_shape(solid: GroundShape) -> Axes:
    return Axes(vec(solid.axes.right), vec(solid.axes.up), vec(solid.axes.forward))


@kernel
def is_near(solid: GroundShape, point: Vec3, distance: float) -> bool:
    offset = sub(point, vec(solid.center))
    return dot(offset, offset) <= (solid.reach + distance) * (solid.reach + distance)


class _Place(NamedTuple):
    """A point in a strip's axes, as seen from the centre of its bend if it has one."""

    across: float  # To the right of its middle line.
    inwards: float
    ahead: float
    from_centre: float


@kernel
def _place_on(strip: GroundShape, point: Vec3) -> _Place:
    offset, radius = sub(point, vec(strip.center)), strip.bend_radius
    x, z = dot(vec(strip.axes.right), offset), dot(vec(strip.axes.forward), offset)
    if radius == 0.0:
        return _Place(x, 0.0, z, 0.0)
    side = 1.0 if radius > 0.0 else -1.0
    inwards = side * (radius - x)
    from_centre = max(sqrt(inwards * inwards + z * z), 1e-9)
    return _Place(radius - side * from_centre, inwards, z, from_centre)


@kernel
def _covers(strip: GroundShape, place: _Place) -> bool:
    if not abs(place.across) <= strip.half_size.x:
        return False
    if strip.bend_radius == 0.0:
        return abs(place.ahead) <= strip.half_size.z
    return place.inwards >= place.from_centre * strip.end_cosine


@kernel
def plane_surface(ground: Ground, point: Vec3) -> int:
    """The plane's surface beneath a point. A later patch covers an earlier one."""
    shapes = ground.shapes
    first, end = listed_near(ground.grid, len(shapes), point, 0.0)
    for i in range(end - 1, first - 1, -1):
        patch = shapes[ground.grid.listed[i]]
        if (
            patch.form == Form.PATCH
            and _covers(patch, _place_on(patch, point))
            and is_near(patch, point, PATCH_MARGIN)
        ):
            return patch.surface
    return shapes[0].surface if len(shapes) > 0 else 0


@kernel
def ridge_height(ridge: GroundShape, across: float, lengthwise: float) -> float:
    """Its ends taper over its own width."""
    half = ridge.half_size
    taper = clamp((half.z - abs(lengthwise)) / (2.0 * half.x), 0.0, 1.0)
    return taper * half.y * (1.0 + cos(pi * across / half.x)) if abs(across) < half.x else 0.0


@kernel
def above_ridge(ridge: GroundShape, point: Vec3) -> Hit:
    """The gap to the slope beneath a point; a miss beside the ridge."""
    place, radius = _place_on(ridge, point), ridge.bend_radius
    if not _covers(ridge, place):
        return Hit(inf, ZERO, 0)
    across, inwards, lengthwise, from_centre = place
    right = vec(ridge.axes.right)
    if radius != 0.0:
        turned = (-lengthwise if radius > 0.0 else lengthwise) / from_centre
        right = to_world(axes_of_shape(ridge), Vec3(inwards / from_centre, 0.0, turned))
        lengthwise = abs(radius) * atan2(lengthwise, inwards)
    height, half = ridge_height(ridge, across, lengthwise), ridge.half_size
    if height <= 0.0:
        return Hit(inf, ZERO, 0)
    crest = ridge_height(ridge, 0.0, lengthwise)
    fall = 0.5 * crest * pi / half.x * sin(pi * across / half.x)
    up = vec(ridge.axes.up)
    normal = unit(along(up, right, fall))
    return Hit((height_above(ridge, point) - height) * dot(normal, up), normal, ridge.surface)


@kernel
def _ray_to_ridge(ridge: GroundShape, start: Vec3, direction: Vec3, to_plane: float) -> Hit:
    """Newton's method, from where the ray meets the plane. A ridge is too gentle to upset that."""
    distance, hit = to_plane, Hit(inf, ZERO, 0)
    for _ in range(3):
        hit = above_ridge(ridge, along(start, direction, distance))
        descent = -dot(hit.normal, direction)
        if descent < 0.1:
            return Hit(inf, ZERO, 0)
        distance += hit.distance / descent
    return Hit(distance if distance > 0.0 else inf, hit.normal, hit.surface)


@kernel
def height_above(flat: GroundShape, point: Vec3) -> float:
    return dot(vec(flat.axes.up), sub(point, vec(flat.center)))


@kernel
def cast_ray(
    ground: Ground, start: Vec3, direction: Vec3, reach: float, layers: Layers = EVERY_LAYER
) -> Hit:
    """The nearest hit within reach. A ray that starts inside a shape misses that shape."""
    shapes = ground.shapes
    if len(shapes) == 0:
        sweep = Sweep(start, direction, ZERO)
        distance, normal, surface = cast_at_solids(
            ground.solids, ground.surfaces, sweep, reach, layers
        )
        return Hit(distance, normal, surface)
    normal = vec(shapes[0].axes.up)
    height, descent = height_above(shapes[0], start), -dot(normal, direction)
    nearest = Hit(inf, normal, 0)
    to_plane = height / descent if height > 0.0 and descent > 0.0 else inf
    if to_plane <= reach:
        nearest = Hit(to_plane, normal, plane_surface(ground, along(start, direction, to_plane)))
    first, end = listed_near(ground.grid, len(shapes), start, reach)
    for i in range(first, end):
        solid = shapes[ground.grid.listed[i]]
        if solid.form == Form.PATCH or not is_near(solid, start, reach):
            continue
        hit = Hit(inf, normal, 0)
        if solid.form == Form.BLOCK:
            hit = ray_to_block(solid, start, direction, 0.0)
        elif to_plane < inf:
            hit = _ray_to_ridge(solid, start, direction, to_plane)
        if hit.distance <= reach and hit.distance < nearest.distance:
            nearest = hit
    return nearest


@kernel
def ray_to_block(block: GroundShape, start: Vec3, direction: Vec3, margin: float) -> Hit:
    axes = axes_of_shape(block)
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
