"""Rays and sphere casts against a scene's solids."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple, Protocol

from physics.core.compiling import kernel, separate_kernel
from physics.core.vectors import UP, Vec3, along, dot, sub
from physics.world.geometry import is_over, normal_of, ray_to_capsule
from physics.world.pieces import PackedSolids, cells_in, corners_of
from physics.world.tree import Sweep, next_leaf


class OnLayer(Protocol):
    """A surface."""

    @property
    def layer(self) -> int: ...

    @property
    def meets(self) -> int: ...


class Layers(NamedTuple):
    """Which of a scene's surfaces a query finds. Each is a mask."""

    seen: int  # The surface's layer is one of these,
    met: int  # and it collides with all of these.


EVERY_LAYER = Layers(-1, 0)


@kernel
def colliding_with(layer: int) -> Layers:
    return Layers(-1, 1 << layer)


@kernel
def is_found(surface: OnLayer, layers: Layers) -> bool:
    return (layers.seen >> surface.layer) & 1 != 0 and surface.meets & layers.met == layers.met


@separate_kernel
def cast_at_solids(
    solids: PackedSolids,
    surfaces: Sequence[OnLayer],
    sweep: Sweep,
    reach: float,
    layers: Layers,
) -> tuple[float, Vec3, int]:
    """The distance, normal and surface for a ball as wide as the sweep, which may be a point.

    It misses the back of a triangle, and a triangle or capsule that it overlaps at the start.
    """
    start, direction, radius = sweep.start, sweep.direction, sweep.half_size.x
    nearest, normal, surface = inf, UP, 0
    at = -1 if dot(start, start) + dot(direction, direction) < inf else len(solids.nodes)
    while True:
        at, entry, leaving = next_leaf(solids.nodes, sweep, reach, at + 1)
        if at >= len(solids.nodes):
            return nearest, normal, surface
        piece = solids.pieces[solids.nodes[at].piece]
        if not is_found(surfaces[piece.surface], layers):
            continue
        cells = cells_in(solids.grids, piece, sweep, entry, leaving)
        for index in range(cells.triangles):
            a, b, c = corners_of(solids, piece, cells, index)
            distance, facing = _cast_at(a, b, c, piece.radius, start, direction, radius)
            if distance <= reach and distance < nearest:
                nearest, normal, surface, reach = distance, facing, piece.surface, distance


@separate_kernel
def _cast_at(
    a: Vec3, b: Vec3, c: Vec3, thickness: float, start: Vec3, direction: Vec3, radius: float
) -> tuple[float, Vec3]:
    nearest, normal, edges = inf, normal_of(a, b, c), 1
    if thickness == 0.0:
        height, descent = dot(normal, sub(start, a)) - radius, -dot(normal, direction)
        if not descent > 1e-12:
            return inf, normal
        if is_over(a, b, c, normal, along(start, direction, max(height, 0.0) / descent)):
            return height / descent if height > 0.0 else inf, normal
        edges = 3 if radius > 0.0 else 0
    for _ in range(edges):
        distance, facing = ray_to_capsule(a, b, thickness + radius, start, direction)
        if distance < nearest:
            nearest, normal = distance, facing
        a, b, c = b, c, a
    return nearest, normal
