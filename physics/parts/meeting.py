"""How one of the body's colliders meets one triangle or capsule, now or within this step."""

from collections.abc import Sequence
from math import inf

from physics.core.compiling import kernel, separate_kernel
from physics.core.vectors import (
    ZERO,
    Vec3,
    add,
    along,
    dot,
    length,
    put,
    scale,
    sub,
    unit,
    vec,
)
from physics.parts.probes import Probe
from physics.parts.solid_parts import Part, Side
from physics.parts.touches import FLUSH, Feature, Step, Touch, describe, keep, travel_at
from physics.world.geometry import is_over, nearest_between, nearest_on, ray_to_capsule
from physics.world.touching import SKIN

RIM = 0.2 * FLUSH  # How far beside a face an edge may lie and still touch it, m.
THIN = 0.05  # A capsule no thicker could slip between a face and the probes on its edge, m.
ALONGSIDE = 0.95  # The cosine between a contact's normal and a face that lies against it.
LAST = 1e3  # As a touch's order.
CLIMB = 0.15  # An edge this near to a collider's side or floor may be on a slope that it rides, m.


@separate_kernel
def corners_to_face(
    probes: Sequence[Probe], part: Part, face: Feature, step: Step, touches: list[Touch], count: int
) -> int:
    normal, near, lowest = face.normal, 0, 0.0
    depth_of_centre = dot(normal, sub(vec(part.centre), face.a))
    for is_counted in range(2):
        for i in range(part.first_probe, part.end_corner):
            centre, radius = vec(probes[i].centre), probes[i].radius
            travel, height = travel_at(step, centre), dot(normal, sub(centre, face.a))
            gap, closing = height - radius, max(-dot(normal, travel), 0.0)
            # As on a plane. A small ball may also be turned by one wall and go through the next.
            if gap >= SKIN + max(2.0 * closing, length(travel) if radius > 0.0 else 0.0):
                continue
            if not is_counted:
                near, lowest = near + 1, min(lowest, gap)
                continue
            point = along(centre, travel, gap / closing if 0.0 < gap < closing else 0.0)
            if height < 0.0:  # It has gone through only if the face lies between it and the part.
                if depth_of_centre <= 0.0:
                    continue
                back = sub(vec(part.centre), centre)
                point = along(centre, back, height / (height - depth_of_centre))
            if is_over(face.a, face.b, face.c, normal, point):
                new = describe(touches, centre, radius, normal, gap, face.a)
                put(new.b, face.b)
                put(new.c, face.c)
                # A plane that runs through the part, as a post's may, hides nothing from it.
                is_apart = lowest > min(gap, 0.0) - FLUSH
                new.probe, new.corners, new.order = i, near, 0.0 if is_apart else LAST
                count = keep(touches, count, step, face)
        if near == 0:
            break
    return count


@separate_kernel
def probes_to_edge(
    probes: Sequence[Probe], part: Part, edge: Feature, step: Step, touches: list[Touch], count: int
) -> int:
    """The edge is from a to b. A capsule also meets it with the nearest ball along its axis."""
    first, a, b = probes[part.first_probe], edge.a, edge.b
    radius, is_ball = first.radius, part.end_probe == part.first_probe + 1
    is_capsule = part.first_side == part.end_side and not is_ball
    for i in range(part.first_probe, part.end_probe + int(is_capsule)):
        if i < part.end_probe:
            centre = vec(probes[i].centre)
        else:
            centre = nearest_between(
                vec(first.centre), vec(probes[part.end_corner - 1].centre), a, b
            )
        point, travel = nearest_on(a, b, centre), travel_at(step, centre)
        normal, gap = unit(sub(centre, point)), length(sub(centre, point)) - radius - edge.radius
        if gap >= SKIN + length(travel) or dot(normal, normal) == 0.0:
            continue
        if gap >= SKIN:
            heading = unit(travel)
            distance, normal = ray_to_capsule(a, b, radius + edge.radius, centre, heading)
            if distance > SKIN + length(travel):
                continue
            gap = -distance * dot(normal, heading)
            point = nearest_on(a, b, along(centre, heading, distance))
        new = describe(touches, centre, radius, normal, gap, along(point, normal, edge.radius))
        if is_ball:
            new.corners = 1
        elif not is_capsule:
            new.order = LAST  # A point that grazes a post must not hide the face that hits it.
        count = keep(touches, count, step, edge)
    return count


@separate_kernel
def sides_to_edge(
    sides: Sequence[Side], part: Part, edge: Feature, step: Step, touches: list[Touch], count: int
) -> int:
    """The edge from a to b against a box or a hull, so that no post slips between its probes."""
    line = sub(edge.b, edge.a)
    travel = travel_at(step, nearest_on(edge.a, edge.b, vec(part.centre)))
    outwards, offset, gap = _last_to_meet(sides, part, edge, travel)
    if gap == inf:
        return count
    closing = dot(outwards, travel)
    when = min(gap / closing, 1.0) if gap > 0.0 and closing > 0.0 else 0.0
    # Where the edge lies on the body when they meet.
    start = along(along(edge.a, travel, -when), outwards, when * closing - gap - edge.radius)
    entry, leaving, rim = 0.0, 1.0, RIM + min(edge.radius, THIN)
    for i in range(part.first_side, part.end_face):
        facing = vec(sides[i].normal)
        if dot(facing, outwards) < ALONGSIDE:
            room, rate = sides[i].offset + rim - dot(facing, start), dot(facing, line)
            if rate > 1e-12:
                leaving = min(leaving, room / rate)
            elif rate < -1e-12:
                entry = max(entry, room / rate)
            elif room < 0.0:
                return count
    if entry > leaving:
        return count
    for place in (entry, leaving):
        point, normal = along(start, line, place), scale(outwards, -1.0)
        apart = gap + max(
            dot(outwards, point) - offset, _height(sides, part, outwards, ALONGSIDE, point), 0.0
        )
        if apart >= SKIN + max(closing, 0.0):
            continue
        # The edges within a slope would stop the nose that is about to ride up it.
        rise = -dot(edge.normal, travel)
        is_slope = rise < min(0.8 * closing, 0.5 * length(travel)) and (
            _height(sides, part, scale(edge.normal, -1.0), 0.7, point) > -CLIMB
        )
        if is_slope:
            apart = max(apart * max(dot(normal, edge.normal), 0.0), min(when * rise, apart))
            normal = edge.normal
        touched = along(along(edge.a, line, place), outwards, -edge.radius)
        new = describe(touches, point, 0.0, normal, apart, touched)
        if is_slope:
            new.order = LAST  # It may be the top of a kerb, which must not hide the side.
        count = keep(touches, count, step, edge)
    return count


@kernel
def _last_to_meet(
    sides: Sequence[Side], part: Part, edge: Feature, travel: Vec3
) -> tuple[Vec3, float, float]:
    """Of the planes that may part them, the one that does so for longest, and the gap across it.

    If they overlap, it is the one across which they do so least. The gap is infinite for a miss.
    """
    line = sub(edge.b, edge.a)
    latest, outwards, found_offset, found_gap = -inf, ZERO, 0.0, inf
    for i in range(part.first_side, part.end_side):
        side = sides[i]
        normal, offset = vec(side.normal), side.offset
        if i >= part.end_face:  # The blend of its two faces that is square to the edge.
            one, other = dot(vec(side.other_normal), line), -dot(normal, line)
            blend = add(scale(normal, abs(one)), scale(vec(side.other_normal), abs(other)))
            if one * other <= 0.0 or length(blend) < 1e-9:
                continue
            normal = unit(blend)
            offset = (offset * abs(one) + side.other_offset * abs(other)) / length(blend)
        gap = min(dot(normal, edge.a), dot(normal, edge.b)) - offset - edge.radius
        when = gap / (SKIN + max(dot(normal, travel), 0.0)) if gap > 0.0 else gap
        if when >= 1.0:
            return ZERO, 0.0, inf
        if when > latest:
            latest, outwards, found_offset, found_gap = when, normal, offset, gap
    return outwards, found_offset, found_gap


@separate_kernel
def _height(sides: Sequence[Side], part: Part, way: Vec3, cosine: float, point: Vec3) -> float:
    """How far the point is outside those of the part's faces that look this way."""
    height = -inf
    for i in range(part.first_side, part.end_face):
        if dot(vec(sides[i].normal), way) >= cosine:
            height = max(height, dot(vec(sides[i].normal), point) - sides[i].offset)
    return height
