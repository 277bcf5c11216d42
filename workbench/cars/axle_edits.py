"""Adding, moving and removing a car's wheels an axle at a time."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from physics.core.params import InputError
from physics.parts.axles import corners
from physics.parts.wheel import Wheel

Wheels = tuple[Wheel, ...]


def axles_of(wheels: Wheels) -> list[list[int]]:
    """The indices of each axle's wheels, from the front."""
    numbers = [corner.axle for corner in corners(wheels)]
    return [[i for i, n in enumerate(numbers) if n == axle] for axle in range(max(numbers) + 1)]


def axle_positions(wheels: Wheels) -> list[float]:
    return [fmean(wheels[i].mount.z for i in axle) for axle in axles_of(wheels)]


def wheelbase(wheels: Wheels) -> float:
    """From the first axle to the last."""
    positions = axle_positions(wheels)
    return positions[0] - positions[-1]


def tracks(wheels: Wheels) -> list[float]:
    """For each wheel, the distance between the outermost wheels of its axle."""
    found = {}
    for axle in axles_of(wheels):
        xs = [wheels[index].mount.x for index in axle]
        found.update(dict.fromkeys(axle, max(xs) - min(xs)))
    return [found[index] for index in range(len(wheels))]


def _shifted(wheel: Wheel, forward: float, right: float = 0.0) -> Wheel:
    position = wheel.transform.position
    if forward:
        position = position._replace(z=round(position.z + forward, 6))
    if right:
        position = position._replace(x=round(position.x + right, 6))
    return replace(wheel, transform=replace(wheel.transform, position=position))


def with_axle_added(wheels: Wheels) -> Wheels:
    """A copy of the axle behind the longest gap, in that gap. A lone axle gets one behind it."""
    gaps = [ahead - behind for ahead, behind in pairwise(axle_positions(wheels))]
    if gaps:
        copied, forward = gaps.index(max(gaps)) + 1, max(gaps) / 2
    else:
        track = max(w.mount.x for w in wheels) - min(w.mount.x for w in wheels)
        copied, forward = 0, -max(1.5 * track, 4 * wheels[0].radius)
    new = (replace(_shifted(wheels[i], forward), name="") for i in axles_of(wheels)[copied])
    return (*wheels, *new)


def with_axle_at(wheels: Wheels, axle: int, z: float) -> Wheels:
    axles, forward = axles_of(wheels), z - axle_positions(wheels)[axle]
    moved = tuple(_shifted(w, forward) if i in axles[axle] else w for i, w in enumerate(wheels))
    return _with_same_axles(wheels, moved)


def with_wheelbase(wheels: Wheels, length: float, about: float) -> Wheels:
    """Spreads the axles from the point `about`, so that a load there is shared as before."""
    if not (now := wheelbase(wheels)):
        raise InputError("the car needs a front and a rear axle")
    moved = list(wheels)
    for axle, z in zip(axles_of(wheels), axle_positions(wheels), strict=True):
        for index in axle:
            moved[index] = _shifted(wheels[index], (z - about) * (length / now - 1.0))
    return _with_same_axles(wheels, tuple(moved))


def with_tracks(wheels: Wheels, wanted: Mapping[int, float]) -> Wheels:
    """Moves both sides of these wheels' axles alike. Twin tyres stay side by side."""
    moved, now = list(wheels), tracks(wheels)
    axles = [axle for axle in axles_of(wheels) if now[axle[0]] and wanted.keys() & axle]
    if not axles:
        raise InputError("an axle with one wheel has no track")
    for axle in axles:
        outward = (next(wanted[i] for i in axle if i in wanted) - now[axle[0]]) / 2
        middle = min(wheels[index].mount.x for index in axle) + now[axle[0]] / 2
        for index in axle:
            if not (across := round(wheels[index].mount.x - middle, 6)):
                continue
            if abs(across) + outward <= 0.0:
                raise InputError("the left and the right wheels would meet")
            moved[index] = _shifted(wheels[index], 0.0, outward if across > 0.0 else -outward)
    return _with_same_axles(wheels, tuple(moved))


def _with_same_axles(wheels: Wheels, moved: Wheels) -> Wheels:
    if axles_of(moved) != axles_of(wheels):
        raise InputError(
            "axles must keep their order, and a tenth of the wheelbase or the track between them"
        )
    return moved


def without_axle(wheels: Wheels, axle: int) -> Wheels:
    gone = axles_of(wheels)[axle]
    return tuple(wheel for index, wheel in enumerate(wheels) if index not in gone)
