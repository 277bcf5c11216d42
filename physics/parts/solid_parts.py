"""The body's colliders one by one, as a scene's solids meet them. Points are as for probes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from physics.core.vectors import (
    ZERO,
    Vec3,
    axes_of,
    dot,
    from_euler,
    length,
    scale,
)
from physics.parts.chassis import Collider, Shape
from physics.parts.outline import outline_of
from physics.parts.probes import Bounds, bounds_of, probes_of


@dataclass(frozen=True)
class Side:
    """A face, as the plane in which normal · point = offset; or an edge, as its two faces."""

    normal: Vec3
    offset: float
    other_normal: Vec3
    other_offset: float


@dataclass(frozen=True)
class Part:
    """A sphere or a capsule has no sides. Its corners are its ends."""

    centre: Vec3  # Inside it.
    bounds: Bounds
    reach: float  # To its furthest probe.
    layer: int
    first_probe: int
    end_corner: int  # Its corners are its first probes.
    end_probe: int
    first_side: int
    end_face: int  # Its faces are its first sides.
    end_side: int


def parts_of(colliders: Sequence[Collider], center_of_mass: Vec3) -> tuple[list[Part], list[Side]]:
    parts, first = [], 0
    sides: list[Side] = []
    for collider in colliders:
        if not (probes := probes_of([collider], center_of_mass)):
            continue
        corners = [probe.centre for probe in probes if probe.is_corner]
        normals, edges = _faces_and_edges(collider)
        planes = [(normal, max(dot(normal, each) for each in corners)) for normal in normals]
        parts.append(
            Part(
                centre=Vec3(*(sum(axis) / len(corners) for axis in zip(*corners, strict=True))),
                bounds=bounds_of(probes),
                reach=max(map(length, corners)),
                layer=collider.layer,
                first_probe=first,
                end_corner=first + len(corners),
                end_probe=first + len(probes),
                first_side=len(sides),
                end_face=len(sides) + len(planes),
                end_side=len(sides) + len(planes) + len(edges),
            )
        )
        first += len(probes)
        sides += [Side(*plane, ZERO, 0.0) for plane in planes]
        sides += [Side(*planes[one], *planes[other]) for one, other in edges]
    return parts, sides


def _faces_and_edges(collider: Collider) -> tuple[list[Vec3], list[tuple[int, int]]]:
    if collider.shape is Shape.CONVEX:
        outline = outline_of(collider.corners)
        edges = [(one, other) for _, _, one, other in outline.edges.tolist()]
        return [Vec3(*each) for each in outline.normals.tolist()], edges
    if collider.shape is not Shape.BOX:
        return [], []
    axes = axes_of(from_euler(collider.rotation))
    normals = [scale(axis, way) for axis in axes for way in (1.0, -1.0)]
    return normals, [(i, j) for i, j in combinations(range(6), 2) if i // 2 != j // 2]
