"""The contacts that one step finds in a scene, and which of them count. All is in the body's axes.

A seam shows as a contact with something that lies behind the plane of an earlier contact: the edge
of the next triangle, or the buried side of the next box. The body cannot get there.
"""

from dataclasses import dataclass
from typing import NamedTuple

from physics.core.compiling import kernel, separate_kernel
from physics.core.vectors import Vec3, VecSlot, add, cross, dot, put, sub, vec
from physics.world.touching import SKIN

FLUSH = 0.005  # A step that is lower than this is a seam, m.
SAME_WAY = 1.0 - 1e-6  # The cosine between two normals.
SAME_PLACE = 0.01  # m
NO_PROBE = 1 << 20
NEVER = 1 << 20  # As a count of corners.


class Step(NamedTuple):
    """How the body will move in this step, if nothing stops it."""

    travel: Vec3
    turn: Vec3
    up: Vec3  # The world's.


class Feature(NamedTuple):
    """A triangle, or a capsule from a to b, that is near one of the body's parts."""

    a: Vec3
    b: Vec3
    c: Vec3
    normal: Vec3
    radius: float
    surface: int
    part: int


@dataclass(slots=True)
class Touch:
    """A ball on the body, which may be a point, and the plane that it has to stay in front of."""

    centre: VecSlot
    radius: float
    normal: VecSlot
    gap: float
    slack: float  # The gap at the end of the step.
    a: VecSlot  # What it touches: a triangle, or one point three times.
    b: VecSlot
    c: VecSlot
    surface: int
    part: int
    probe: int
    corners: int  # How many of the part's are near its plane.
    covers: bool  # Each of those has a contact, so none of the part can cross the plane.
    order: float


@kernel
def travel_at(step: Step, point: Vec3) -> Vec3:
    return add(step.travel, cross(step.turn, point))


@separate_kernel
def _copy(old: Touch, new: Touch) -> None:
    """numba would copy a whole record byte by byte, which takes it seconds to compile."""
    put(new.centre, vec(old.centre))
    put(new.normal, vec(old.normal))
    put(new.a, vec(old.a))
    put(new.b, vec(old.b))
    put(new.c, vec(old.c))
    new.radius, new.gap, new.slack, new.order = old.radius, old.gap, old.slack, old.order
    new.surface, new.part, new.probe = old.surface, old.part, old.probe
    new.corners, new.covers = old.corners, old.covers


@separate_kernel
def keep(touches: list[Touch], count: int, step: Step, feature: Feature) -> int:
    """Takes in the last of the list, which is a spare. A full list keeps the deepest."""
    new, slot = touches[len(touches) - 1], count
    centre, normal = vec(new.centre), vec(new.normal)
    closing = -dot(normal, travel_at(step, centre))
    new.slack, new.covers = new.gap - closing, False
    new.surface, new.part = feature.surface, feature.part
    # The soonest comes first. Of those that touch already, a floor does.
    new.order += max(new.gap - SKIN, 0.0) / (SKIN + max(closing, 0.0))
    new.order += 1e-3 * (closing - dot(normal, step.up))
    is_full, most_slack = count == len(touches) - 1, new.slack
    for i in range(count):
        old = touches[i]
        apart = sub(vec(old.centre), centre)
        is_twin = old.part == new.part and dot(apart, apart) < SAME_PLACE * SAME_PLACE
        if is_twin and dot(vec(old.normal), normal) > SAME_WAY:
            slot = i if new.gap < old.gap - 1e-6 else len(touches) - 1
            break
        if is_full and old.slack > most_slack:
            slot, most_slack = i, old.slack
    _copy(new, touches[slot])
    return count + 1 if slot == count and not is_full else count


@separate_kernel
def describe(
    touches: list[Touch], centre: Vec3, radius: float, normal: Vec3, gap: float, point: Vec3
) -> Touch:
    """Fills in the spare as a contact with an edge, which gives way to one with a face."""
    new = touches[len(touches) - 1]
    put(new.centre, centre)
    put(new.normal, normal)
    put(new.a, point)
    put(new.b, point)
    put(new.c, point)
    new.radius, new.gap, new.probe, new.corners = radius, gap, NO_PROBE, NEVER
    new.order = SKIN + min(max(gap, 0.0), SKIN)
    return new


@separate_kernel
def put_in_order(touches: list[Touch], count: int) -> None:
    spare = touches[len(touches) - 1]
    for i in range(1, count):
        _copy(touches[i], spare)
        at = i
        while at > 0 and touches[at - 1].order > spare.order:
            _copy(touches[at - 1], touches[at])
            at -= 1
        _copy(spare, touches[at])


@kernel
def _level(touch: Touch) -> float:
    """Its plane's offset along its normal."""
    return dot(vec(touch.normal), vec(touch.centre)) - touch.radius - touch.gap


@separate_kernel
def hides(touch: Touch, a: Vec3, b: Vec3, c: Vec3) -> bool:
    normal = vec(touch.normal)
    return max(dot(normal, a), dot(normal, b), dot(normal, c)) < _level(touch) + FLUSH


@separate_kernel
def smooth_seams(touches: list[Touch], count: int) -> int:
    """Drops each hidden contact, or else turns it to face the same way as what hides it."""
    put_in_order(touches, count)
    kept = 0
    for i in range(count):
        touch, is_needed = touches[i], True
        for k in range(kept):
            first = touches[k]
            normal = vec(first.normal)
            if first.part != touch.part or dot(normal, vec(touch.normal)) > SAME_WAY:
                continue
            if hides(first, vec(touch.a), vec(touch.b), vec(touch.c)):
                gap = dot(normal, vec(touch.centre)) - touch.radius - _level(first)
                is_needed = not first.covers
                # A face that is hit squarely has no seam to smooth, and may be a thin post's.
                grazes = first.gap < SKIN or first.gap - first.slack < 0.3 * (
                    touch.gap - touch.slack
                )
                if first.covers or (grazes and gap > min(first.gap, 0.0) - FLUSH):
                    put(touch.normal, normal)
                    touch.gap, touch.surface = max(gap, min(first.gap, 0.0)), first.surface
                    touch.corners = NEVER
                    break
        if is_needed:
            touch.covers = _corners_on_plane(touches, kept, i, count) >= touch.corners
            _copy(touch, touches[kept])
            kept += 1
    return kept


@separate_kernel
def _corners_on_plane(touches: list[Touch], kept: int, at: int, count: int) -> int:
    touch, found = touches[at], 0
    for i in range(count):
        other = touches[i]
        if not kept <= i < at and other.part == touch.part and other.corners != NEVER:
            is_parallel = dot(vec(other.normal), vec(touch.normal)) > SAME_WAY
            found += int(is_parallel and abs(_level(other) - _level(touch)) < FLUSH)
    return found
