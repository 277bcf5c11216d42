"""What a moving body may touch: the solids that are near it, and the gap to each."""

from math import inf, pi, sqrt
from typing import NamedTuple

from physics.core.compiling import kernel
from physics.core.vectors import (
    ZERO,
    Axes,
    Vec3,
    clamp,
    dot,
    length,
    scale,
    sub,
    to_local,
    to_world,
    unit,
    vec,
)
from physics.world.ground import (
    Form,
    Ground,
    GroundShape,
    Hit,
    above_ridge,
    axes_of_shape,
    height_above,
    is_near,
    plane_surface,
    ray_to_block,
)

SKIN = 0.01  # Unity's contact offset, m.


class MovingBox(NamedTuple):
    """Holds a whole body during one step."""

    centre: Vec3
    axes: Axes
    half_size: Vec3
    margin: float  # The skin, and how far its turning may carry a corner.
    velocity: Vec3
    seconds: float
    reach: float  # From its centre to all that it may touch.


@kernel
def may_touch(solid: GroundShape, box: MovingBox) -> bool:
    if solid.form == Form.PATCH:
        return False
    if solid.form == Form.BLOCK:
        return is_near(solid, box.centre, box.reach)
    normal, half = vec(solid.axes.up), box.half_size
    tilt = to_local(box.axes, normal)
    depth = abs(tilt.x) * half.x + abs(tilt.y) * half.y + abs(tilt.z) * half.z
    fall = box.seconds * max(-dot(normal, box.velocity), 0.0)
    clearance = height_above(solid, box.centre) - depth
    if solid.form == Form.PLANE:
        return clearance <= box.margin + fall
    # A gap to a ridge counts square to its slope, from the centre of a probe's ball.
    ball, slope = min(half.x, half.y, half.z), pi * solid.half_size.y / solid.half_size.x
    widest = (ball + 2.0 * (box.margin + fall)) * sqrt(1.0 + slope * slope) - ball
    return clearance - 2.0 * solid.half_size.y <= widest and is_near(solid, box.centre, box.reach)


@kernel
def touch_solid(
    ground: Ground, solid: GroundShape, centre: Vec3, radius: float, is_corner: bool, travel: Vec3
) -> Hit:
    """The gap between a ball and a solid that it touches, or that its travel will take it into."""
    if solid.form == Form.BLOCK:
        return _touch_block(solid, centre, radius, travel)
    normal, is_plane = vec(solid.axes.up), solid.form == Form.PLANE
    if is_plane and not is_corner:
        return Hit(inf, normal, 0)
    under = Hit(height_above(solid, centre), normal, 0) if is_plane else above_ridge(solid, centre)
    gap = under.distance - radius
    # Twice the travel, since an impulse on one corner speeds up another.
    if gap < SKIN + 2.0 * max(-dot(normal, travel), 0.0):
        return Hit(gap, under.normal, plane_surface(ground, centre) if is_plane else under.surface)
    return Hit(inf, normal, 0)


@kernel
def _touch_block(block: GroundShape, centre: Vec3, radius: float, travel: Vec3) -> Hit:
    """The gap is negative inside the block."""
    axes, half = axes_of_shape(block), vec(block.half_size)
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
    if distance - radius < SKIN:
        return Hit(distance - radius, to_world(axes, scale(outside, 1.0 / distance)), block.surface)
    ahead = ray_to_block(block, centre, unit(travel), radius)
    if ahead.distance <= length(travel) + SKIN:
        return Hit(-ahead.distance * dot(ahead.normal, unit(travel)), ahead.normal, block.surface)
    return Hit(inf, ZERO, 0)
