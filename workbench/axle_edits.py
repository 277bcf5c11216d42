"""Adding, moving and removing a car's wheels an axle at a time."""

from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from physics.axles import corners
from physics.params import InputError
from physics.wheel import Wheel

Wheels = tuple[Wheel, ...]


def axles_of(wheels: Wheels) -> list[list[int]]:
    """The indices of each axle's wheels, from the front."""
    numbers = [corner.axle for corner in corners(wheels)]
    return [[i for i, n in enumerate(numbers) if n == axle] for axle in range(max(numbers) + 1)]


def axle_positions(wheels: Wheels) -> list[float]:
    return [fmean(wheels[i].mount.z for i in axle) for axle in axles_of(wheels)]


def _shifted(wheel: Wheel, forward: float) -> Wheel:
    position = wheel.transform.position
    position = position._replace(z=round(position.z + forward, 6))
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
    if axles_of(moved) != axles:
        raise InputError("axles must keep their order, and a tenth of the wheelbase between them")
    return moved


def without_axle(wheels: Wheels, axle: int) -> Wheels:
    gone = axles_of(wheels)[axle]
    return tuple(wheel for index, wheel in enumerate(wheels) if index not in gone)
