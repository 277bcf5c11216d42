"""Lofts a car's body from rings that rise from the sill and close over the top.

Windows and lamps are not geometry. Each vertex carries its place on its part (across, up and
along), and body.frag paints them from that, with smooth edges even without multisampling.
"""

from enum import IntEnum

import numpy as np

from ui.viewport.mesh import Mesh, joined, ring_normals, sheet
from ui.viewport.proportions import ARCH_RADIUS, TYRE_WIDTH, Proportions
from ui.viewport.transforms import Array, ease


class Part(IntEnum):
    """As body.frag numbers them."""

    PLAIN = 0
    HULL = 1
    CABIN = 2
    MIRROR = 3


UNDERSIDE_COLOUR = (0.012, 0.012, 0.014)
WING_COLOUR = (0.03, 0.03, 0.035)
CARGO_COLOUR = (0.78, 0.79, 0.8)

# Each ring is its share of the part's height, then of its width.
HULL_RINGS = np.array(
    [
        *((0.0, 0.94), (0.1, 0.975), (0.3, 0.992), (0.55, 1.0), (0.74, 0.995), (0.86, 0.975)),
        *((0.95, 0.94), (1.0, 0.88), (1.03, 0.72), (1.05, 0.5), (1.06, 0.25), (1.062, 0.001)),
    ]
)
CABIN_RINGS = np.array(
    [
        *((-0.3, 1.0), (0.0, 1.0), (0.3, 1.0), (0.6, 1.0), (0.8, 0.99), (0.89, 0.95)),
        *((0.95, 0.85), (0.985, 0.55), (1.0, 0.001)),
    ]
)
BOX_RINGS = np.array(
    [
        *((0.0, 0.001), (0.0, 0.97), (0.03, 1.0), (0.1, 1.0), (0.93, 1.0), (0.98, 1.0)),
        *((1.0, 0.97), (1.0, 0.9), (1.0, 0.001)),
    ]
)
POD_RINGS = np.array([(0.0, 0.001), (0.06, 0.7), (0.35, 1.0), (0.7, 1.0), (0.95, 0.7), (1, 0.001)])


def body_mesh(car: Proportions) -> Mesh:
    parts = [*_hull(car), _cabin(car), _mirror(car, -1.0), _mirror(car, 1.0)]
    if car.style.cargo_to:
        parts.append(_cargo_box(car))
    if car.has_wing:
        parts.extend(_wing(car))
    return joined(parts)


def _outline(side_power: float, end_power: float, stations: Array) -> tuple[Array, Array]:
    """A closed plan within ±1, as x and z, with points at the given z. Higher powers square it."""
    corner = (
        1.0 - np.array([0.0, 0.2, 0.4, 0.6, 0.75, 0.86, 0.93, 0.975, 0.995]) ** end_power
    ) ** (1.0 / side_power)
    z = np.unique(np.concatenate([corner, -corner, stations[np.abs(stations) < corner[-2]]]))
    x = (1.0 - np.abs(z) ** side_power) ** (1.0 / end_power)
    return np.concatenate([x, -x[-2::-1]]), np.concatenate([z, z[-2::-1]])


def _grid(*coordinates: Array | float) -> Array:
    return np.stack(np.broadcast_arrays(*coordinates), axis=-1)


def _along(car: Proportions, share: Array | float) -> Array:
    return np.asarray(car.tail + share * car.size.z)


def _hull(car: Proportions) -> tuple[Mesh, Mesh]:
    """The body below the windows, and its underside with the wheel wells."""
    middle, half_length = car.centre.z, car.size.z / 2
    round_arch = np.append(np.cos(np.linspace(0.0, np.pi, 13)), (-1.01, 1.01))
    edges = [arch.hub.z + ARCH_RADIUS * arch.radius * round_arch for arch in car.arches]
    stations = np.append((np.ravel(edges) - middle) / half_length, np.linspace(-1, 1, 11))
    across, along = _outline(5.0 * half_length / car.half_width, 3.2, stations.round(4))

    rise, spread = HULL_RINGS[:, :1], HULL_RINGS[:, 1:]
    # The ends draw in by as many metres as the sides do, until the rings close over the top.
    end_spread = 1.0 - (1.0 - spread) * np.interp(
        spread, (0.5, 0.88), (1.0, min(1.3 * car.half_width / half_length, 1.0))
    )
    across, along = across * spread, along * end_spread
    x, z = car.centre_x + car.half_width * across, middle + half_length * along
    depth = car.belt - car.sill
    bonnet = np.clip((along - 0.35) / 0.65, 0.0, 1.0) ** 2.4
    top = car.belt - depth * (car.style.nose_drop * bonnet + 0.04 * ease(-0.6, -1.1, along))
    bottom = car.sill + 0.1 * depth * ease(0.7, 1.1, np.abs(along))
    smooth = _grid(x, bottom + rise * (top - bottom), z)

    cut = smooth.copy()
    for hub, radius in car.arches:
        room = (ARCH_RADIUS * radius * 1.002) ** 2 - (z - hub.z) ** 2
        arch = np.where(room > 0.0, hub.y + np.sqrt(np.abs(room)), -np.inf)
        cut[..., 1] = np.maximum(cut[..., 1], arch + 0.1 * radius * (rise > 0.9))
    place = _grid(across, (cut[..., 1] - bottom) / (top - bottom), along, Part.HULL)
    # Normals from before the cut keep the arches from denting the reflections.
    return sheet(cut, ring_normals(smooth), detail=place), _underside(car, cut[0], bottom[0])


def _underside(car: Proportions, edge: Array, floor: Array) -> Mesh:
    wells = (abs(hub.x - car.centre_x) - 1.3 * TYRE_WIDTH * r for hub, r in car.arches)
    inner = max(min(wells, default=car.half_width), 0.0)
    well = np.clip(edge[:, 0], car.centre_x - inner, car.centre_x + inner)
    y, z = edge[:, 1], edge[:, 2]
    rings = np.array(
        [_grid(car.centre_x, floor, z), _grid(well, floor, z), _grid(well, y, z), edge]
    )
    return sheet(rings, (0.0, -1.0, 0.0), UNDERSIDE_COLOUR)


def _cabin(car: Proportions) -> Mesh:
    style = car.style
    length = (style.cabin_base[1] - style.cabin_base[0]) * car.size.z
    side_power = max(5.0 * length / car.size.x, 6.0)
    across, along = _outline(side_power, 4.5, np.linspace(-1.0, 1.0, 9))
    rise, spread = CABIN_RINGS[:, :1], CABIN_RINGS[:, 1:]
    lean = 0.75 * rise + 0.25 * rise * np.abs(rise)  # The glass bulges a little.
    if style.cabin_roof[0] - style.cabin_base[0] < 0.05:
        lean = np.maximum(lean, 0.0)  # An upright cabin would poke out of the hull's end.
    back, front = (
        _along(car, base + lean * (roof - base))
        for base, roof in zip(style.cabin_base, style.cabin_roof, strict=True)
    )
    half_width = 0.9 * car.half_width * (1.0 + np.maximum(lean, 0.0) * (style.cabin_taper - 1.0))
    height = (car.roof - car.belt) * (0.8 if style.cargo_to else 1.0)
    rings = _grid(
        car.centre_x + half_width * spread * across,
        car.belt + height * rise,
        (front + back) / 2 + (front - back) / 2 * spread * along,
    )
    return sheet(rings, ring_normals(rings), detail=_grid(across, rise, along, Part.CABIN))


def _rounded_box(profile: Array, power: float, foot: Array, size: Array) -> Array:
    across, along = _outline(power, power, np.zeros(1))
    rise, spread = profile[:, :1], profile[:, 1:]
    return np.asarray(foot + size * _grid(across * spread / 2, rise, along * spread / 2))


def _mirror(car: Proportions, side: float) -> Mesh:
    back, front = car.style.cabin_base
    size = car.half_width * np.array([0.22, 0.12, 0.1])
    z = float(_along(car, front - 0.17 * (front - back)))
    foot = np.array([car.centre_x + side * 0.98 * car.half_width, car.belt + 0.1 * size[1], z])
    rings = _rounded_box(POD_RINGS, 3.0, foot, size)[:, ::2]
    return sheet(rings, ring_normals(rings), detail=(0.0, 0.0, 0.0, Part.MIRROR))


def _wing(car: Proportions) -> list[Mesh]:
    """A blade between two end plates, on two stays. Sizes are shares of the car's width."""
    boxes = [((0.0, 0.13, 0.0), (0.9, 0.018, 0.17))]
    for side in (-1.0, 1.0):
        boxes.append(((0.45 * side, 0.095, 0.0), (0.01, 0.08, 0.2)))
        boxes.append(((0.24 * side, -0.04, 0.02), (0.014, 0.175, 0.07)))
    width = car.size.x
    deck = np.array([car.centre_x, car.belt, car.tail + 0.13 * width])
    parts = [
        _rounded_box(BOX_RINGS, 12.0, deck + width * np.array(foot), width * np.array(size))
        for foot, size in boxes
    ]
    return [sheet(rings, ring_normals(rings), WING_COLOUR) for rings in parts]


def _cargo_box(car: Proportions) -> Mesh:
    length = car.style.cargo_to * car.size.z
    floor = car.belt - 0.12 * (car.belt - car.sill)
    foot = np.array([car.centre_x, floor, car.tail + length / 2])
    size = np.array([1.01 * car.size.x, car.roof - floor, length])
    rings = _rounded_box(BOX_RINGS, 40.0, foot, size)
    return sheet(rings, ring_normals(rings), CARGO_COLOUR)
