"""Finds what the body's colliders touch in a scene, or could within this step.

The method is our own, and has not been compared with Unity. It looks along the whole of a step's
travel, so that a fast car cannot pass through a thin wall.
"""

from math import inf

from physics.car.rig import Rig
from physics.core.compiling import kernel, separate_kernel
from physics.core.vectors import (
    ZERO,
    Axes,
    Vec3,
    add,
    dot,
    length,
    sub,
    to_local,
    to_world,
    vec,
)
from physics.parts.meeting import corners_to_face, probes_to_edge, sides_to_edge
from physics.parts.solid_parts import Part
from physics.parts.touches import Feature, Step, Touch, hides, smooth_seams
from physics.world.geometry import normal_of
from physics.world.ground import Ground
from physics.world.pieces import cells_in, corners_of
from physics.world.scene_casts import colliding_with, is_found
from physics.world.touching import SKIN
from physics.world.tree import Sweep, next_leaf


@kernel
def _sizes(a: Vec3) -> Vec3:
    return Vec3(abs(a.x), abs(a.y), abs(a.z))


@kernel
def _margin(part: Part, step: Step) -> float:
    is_round = part.first_side == part.end_side
    return SKIN + 2.0 * part.reach * length(step.turn) + (length(step.travel) if is_round else 0.0)


@separate_kernel
def find_touches(
    rig: Rig, ground: Ground, origin: Vec3, axes: Axes, step: Step, touches: list[Touch]
) -> int:
    """`origin` is the point in the world from which the probes count.

    Faces come first. Only if something is near does a second walk look at the edges, most of which
    the faces have hidden by then.
    """
    solids, bounds, margin = ground.solids, rig.setup[0].bounds, 0.0
    for i in range(len(rig.parts)):
        margin = max(margin, _margin(rig.parts[i], step))
    half = add(vec(bounds.half_size), _sizes(step.travel))
    half = to_world(Axes(_sizes(axes.right), _sizes(axes.up), _sizes(axes.forward)), half)
    middle = add(origin, to_world(axes, add(vec(bounds.centre), step.travel)))
    sweep = Sweep(middle, ZERO, add(half, Vec3(margin, margin, margin)))
    count, is_near = 0, dot(middle, middle) + margin < inf
    for walk in range(2):
        at, is_near = -1 if is_near else len(solids.nodes), False
        while True:
            at, entry, leaving = next_leaf(solids.nodes, sweep, 0.0, at + 1)
            if at >= len(solids.nodes):
                break
            piece = solids.pieces[solids.nodes[at].piece]
            cells = cells_in(solids.grids, piece, sweep, entry, leaving)
            for index in range(cells.triangles):
                a, b, c = corners_of(solids, piece, cells, index)
                a, b, c = (
                    to_local(axes, sub(a, origin)),
                    to_local(axes, sub(b, origin)),
                    to_local(axes, sub(c, origin)),
                )
                normal = normal_of(a, b, c)
                for i in range(len(rig.parts)):
                    part = rig.parts[i]
                    feature = Feature(a, b, c, normal, piece.radius, piece.surface, i)
                    if _may_meet(part, feature, step) and is_found(
                        ground.surfaces[piece.surface], colliding_with(part.layer)
                    ):
                        is_near = True
                        if walk == 1:
                            count = _meet_edges(rig, feature, step, touches, count)
                        elif piece.radius == 0.0:
                            count = corners_to_face(rig.probes, part, feature, step, touches, count)
        count = smooth_seams(touches, count)
    return count


@separate_kernel
def _may_meet(part: Part, feature: Feature, step: Step) -> bool:
    a, b, c, normal, radius, _, _ = feature
    centre, half, margin = vec(part.bounds.centre), vec(part.bounds.half_size), _margin(part, step)
    if radius == 0.0:
        height, depth = dot(normal, sub(centre, a)), dot(_sizes(normal), half)
        fall = 2.0 * max(-dot(normal, step.travel), 0.0)
        if not -depth < height < depth + margin + fall:  # A triangle with no area fails too.
            return False
    centre, half = add(centre, step.travel), add(half, _sizes(step.travel))
    for k in range(3):
        extent = half[k] + margin + radius
        if min(a[k], b[k], c[k]) > centre[k] + extent or max(a[k], b[k], c[k]) < centre[k] - extent:
            return False
    return True


@separate_kernel
def _meet_edges(rig: Rig, feature: Feature, step: Step, touches: list[Touch], count: int) -> int:
    a, b, c, normal, radius, surface, index = feature
    part = rig.parts[index]
    if radius == 0.0:
        if dot(normal, sub(vec(part.centre), a)) <= 0.0:  # As in PhysX, its back is not solid.
            return count
        for i in range(count):
            if touches[i].covers and touches[i].part == index and hides(touches[i], a, b, c):
                return count
    has_sides = part.first_side < part.end_side
    for _ in range(3 if radius == 0.0 else 1):
        edge = Feature(a, b, c, normal, radius, surface, index)
        if has_sides:
            count = sides_to_edge(rig.sides, part, edge, step, touches, count)
        if radius > 0.0 or not has_sides:
            count = probes_to_edge(rig.probes, part, edge, step, touches, count)
        a, b, c = b, c, a
    return count
