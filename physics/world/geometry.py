"""Points and rays against one triangle or one capsule."""

from math import inf, sqrt

from physics.core.compiling import kernel, separate_kernel
from physics.core.vectors import Vec3, along, clamp, cross, dot, sub, unit

CRACK = 1e-4  # Nothing slips between two triangles that are closer than this, m.


@kernel
def normal_of(a: Vec3, b: Vec3, c: Vec3) -> Vec3:
    """Zero for a triangle with no area."""
    return unit(cross(sub(b, a), sub(c, a)))


@separate_kernel
def is_over(a: Vec3, b: Vec3, c: Vec3, normal: Vec3, point: Vec3) -> bool:
    """Whether the point is straight above or below the triangle."""
    for _ in range(3):
        inwards = cross(normal, sub(b, a))
        inside = dot(inwards, sub(point, a))
        if inside < 0.0 and inside * inside > CRACK * CRACK * dot(inwards, inwards):
            return False
        a, b, c = b, c, a
    return True


@kernel
def nearest_on(a: Vec3, b: Vec3, point: Vec3) -> Vec3:
    """The nearest point of the line from a to b."""
    line = sub(b, a)
    return along(a, line, clamp(dot(line, sub(point, a)) / max(dot(line, line), 1e-18), 0.0, 1.0))


@kernel
def nearest_between(a: Vec3, b: Vec3, c: Vec3, d: Vec3) -> Vec3:
    """The point of the line from a to b that is nearest to the line from c to d."""
    line, other = sub(b, a), sub(d, c)
    across = cross(cross(line, other), other)
    pace = dot(across, line)
    place = clamp(dot(across, sub(c, a)) / pace, 0.0, 1.0) if abs(pace) > 1e-18 else 0.5
    return nearest_on(a, b, nearest_on(c, d, along(a, line, place)))


@separate_kernel
def ray_to_capsule(
    a: Vec3, b: Vec3, radius: float, start: Vec3, direction: Vec3
) -> tuple[float, Vec3]:
    """The distance, infinite for a miss, and the normal. A ray that starts inside misses."""
    axis, distance = unit(sub(b, a)), inf
    for part in range(3):  # The side, and the ball at each end.
        offset, heading = sub(start, b if part == 2 else a), direction
        if part == 0:
            offset = along(offset, axis, -dot(axis, offset))
            heading = along(heading, axis, -dot(axis, heading))
        closing, pace = -dot(offset, heading), dot(heading, heading)
        room = closing * closing - pace * (dot(offset, offset) - radius * radius)
        if closing > 0.0 and room >= 0.0 and pace > 1e-18:
            entry = (closing - sqrt(room)) / pace
            place = dot(axis, sub(along(start, direction, entry), a))
            if entry > 0.0 and (part > 0 or 0.0 <= place <= dot(axis, sub(b, a))):
                distance = min(distance, entry)
    away = sub(start, nearest_on(a, b, start))
    if distance == inf or dot(away, away) <= radius * radius:
        return inf, direction
    end = along(start, direction, distance)
    return distance, unit(sub(end, nearest_on(a, b, end)))
