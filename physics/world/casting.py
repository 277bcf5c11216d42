"""Sphere casts against the ground."""

from math import inf

from physics.core.compiling import kernel
from physics.core.vectors import (
    ZERO,
    Vec3,
    along,
    clamp,
    dot,
    length,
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
)
from physics.world.scene_casts import EVERY_LAYER, Layers, cast_at_solids
from physics.world.shape_grid import listed_near
from physics.world.tree import Sweep

TOUCHING = 1e-9  # m
MOST_TRIES = 40


@kernel
def cast_ball(
    ground: Ground,
    start: Vec3,
    direction: Vec3,
    reach: float,
    radius: float,
    layers: Layers = EVERY_LAYER,
) -> Hit:
    """How far the ball's centre gets. It misses a shape that it overlaps at the start."""
    shapes = ground.shapes
    if len(shapes) == 0:
        sweep = Sweep(start, direction, Vec3(radius, radius, radius))
        distance, normal, surface = cast_at_solids(
            ground.solids, ground.surfaces, sweep, reach, layers
        )
        return Hit(distance, normal, surface)
    normal = vec(shapes[0].axes.up)
    height, descent = height_above(shapes[0], start) - radius, -dot(normal, direction)
    nearest = Hit(inf, normal, 0)
    to_plane = height / descent if height > 0.0 and descent > 0.0 else inf
    if to_plane <= reach:
        nearest = Hit(to_plane, normal, plane_surface(ground, along(start, direction, to_plane)))
    first, end = listed_near(ground.grid, len(shapes), start, reach + radius)
    for i in range(first, end):
        solid = shapes[ground.grid.listed[i]]
        if solid.form == Form.PATCH or not is_near(solid, start, reach + radius):
            continue
        hit = Hit(inf, normal, 0)
        if solid.form == Form.BLOCK:
            hit = _ball_to_block(solid, start, direction, radius)
        elif to_plane < inf:
            hit = _ball_to_ridge(solid, start, direction, radius, to_plane)
        if hit.distance <= reach and hit.distance < nearest.distance:
            nearest = hit
    return nearest


@kernel
def _ball_to_block(block: GroundShape, start: Vec3, direction: Vec3, radius: float) -> Hit:
    """Newton's method on the gap, which is convex, so no try goes past the hit."""
    axes, half = axes_of_shape(block), vec(block.half_size)
    origin, heading = to_local(axes, sub(start, vec(block.center))), to_local(axes, direction)
    distance = 0.0
    for _ in range(MOST_TRIES):
        x, y, z = along(origin, heading, distance)
        outside = Vec3(
            x - clamp(x, -half.x, half.x),
            y - clamp(y, -half.y, half.y),
            z - clamp(z, -half.z, half.z),
        )
        gap, normal = length(outside) - radius, unit(outside)
        if gap < TOUCHING:
            return Hit(distance if distance > 0.0 else inf, to_world(axes, normal), block.surface)
        closing = -dot(normal, heading)
        if not closing > 1e-9:
            break
        distance += gap / closing
    return Hit(inf, ZERO, 0)


@kernel
def _ball_to_ridge(
    ridge: GroundShape, start: Vec3, direction: Vec3, radius: float, to_plane: float
) -> Hit:
    """Takes the slope beneath the ball's centre for a plane."""
    distance, hit = to_plane, Hit(inf, ZERO, 0)
    for _ in range(4):
        hit = above_ridge(ridge, along(start, direction, distance))
        descent = -dot(hit.normal, direction)
        if descent < 0.1:
            return Hit(inf, ZERO, 0)
        distance += (hit.distance - radius) / descent
    return Hit(distance if distance > 0.0 else inf, hit.normal, hit.surface)
