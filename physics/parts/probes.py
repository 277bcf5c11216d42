"""The body's colliders as the balls that feel the ground: corners, edge points and capsule ends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import ceil

import numpy as np

from physics.core.vectors import ZERO, Vec3, add, from_euler, rotate, scale, sub
from physics.parts.chassis import Collider, Shape
from physics.parts.outline import outline_of

SPACING = 0.45  # Between points along an edge, m: a thinner post could slip between them.
MOST_PER_EDGE = 16
SHARP = 0.985  # The cosine between two faces whose edge gets points: 10°.


@dataclass(frozen=True)
class Probe:
    centre: Vec3  # From the centre of mass, in the body's axes.
    radius: float
    is_corner: bool  # Only corners can be the first to touch a plane; the rest meet blocks.


@dataclass(frozen=True)
class Bounds:
    """A box in the body's axes that holds every probe."""

    centre: Vec3
    half_size: Vec3


def probes_of(colliders: Sequence[Collider], center_of_mass: Vec3) -> list[Probe]:
    probes = []
    for collider in colliders:
        turn, middle = from_euler(collider.rotation), sub(collider.center, center_of_mass)
        if collider.shape is Shape.CONVEX:
            points = _convex_skeleton(collider.corners)
            probes += [Probe(add(middle, point), 0.0, is_corner) for point, is_corner in points]
            continue
        radius = 0.0 if collider.shape is Shape.BOX else collider.radius
        for point, is_corner in dict.fromkeys(_skeleton(collider)):
            probes.append(Probe(add(middle, rotate(turn, point)), radius, is_corner))
    return probes


def bounds_of(probes: Sequence[Probe]) -> Bounds:
    if not probes:
        return Bounds(ZERO, ZERO)
    centres = np.array([probe.centre for probe in probes])
    radii = np.array([[probe.radius] for probe in probes])
    low, high = (centres - radii).min(axis=0), (centres + radii).max(axis=0)
    return Bounds(Vec3(*((high + low) / 2).tolist()), Vec3(*((high - low) / 2).tolist()))


@lru_cache(maxsize=256)
def _convex_skeleton(corners: str) -> list[tuple[Vec3, bool]]:
    outline = outline_of(corners)
    points = [(Vec3(*each), True) for each in outline.corners.tolist()]
    for *ends, one, other in outline.edges.tolist():
        if outline.normals[one] @ outline.normals[other] < SHARP:
            start, end = outline.corners[ends]
            pieces = min(ceil(np.linalg.norm(end - start) / SPACING), MOST_PER_EDGE)
            between = np.linspace(start, end, pieces + 1)[1:-1]
            points += [(Vec3(*each), False) for each in between.tolist()]
    return points


def _skeleton(collider: Collider) -> Iterator[tuple[Vec3, bool]]:
    """The edges of a box; a capsule is a box with no width, and a sphere one with no size."""
    half = ZERO
    if collider.shape is Shape.BOX:
        half = scale(collider.size, 0.5)
    elif collider.shape is Shape.CAPSULE:
        half = Vec3(0.0, max(collider.height / 2 - collider.radius, 0.0), 0.0)
    ends = [(-extent, extent) for extent in half]
    for corner in product(*ends):
        yield Vec3(*corner), True
    for axis, extent in enumerate(half):
        pieces = min(ceil(2 * extent / SPACING), MOST_PER_EDGE)
        between = tuple(extent * (2 * i / pieces - 1) for i in range(1, pieces))
        for point in product(*ends[:axis], between, *ends[axis + 1 :]):
            yield Vec3(*point), False
