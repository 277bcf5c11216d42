"""The ground of the live drive, and the places on it that a car can jump to.

Everything lies well behind the start, so that a car driven blind from there meets only asphalt.
"""

from dataclasses import dataclass
from math import cos, radians, sin

from physics.ground import ASPHALT, SURFACES, Form, GroundShape, Surface, Terrain, plane, shape
from physics.vectors import ZERO, Vec3, add

*_SLIPPERY, _CONCRETE = SURFACES[1:]
PATCH_SIZE, PATCH_GAP = 300.0, 30.0  # m
RAMP_SIZE, RAMP_DEGREES = Vec3(12.0, 3.0, 14.0), 9.0
YARD_SIZE, WALL_HEIGHT, WALL_THICKNESS = 60.0, 2.0, 2.0  # m
RUN_UP = 70.0  # From a place to its ramp or its far wall, m.


@dataclass(frozen=True)
class Place:
    name: str
    spot: Vec3
    heading: float = 0.0  # rad
    surface: Surface = ASPHALT


def _patch(place: Place) -> GroundShape:
    """Three quarters of it lie ahead of the car."""
    centre = add(place.spot, Vec3(0.0, 0.0, PATCH_SIZE / 4))
    size = Vec3(PATCH_SIZE, 0.0, PATCH_SIZE)
    return shape(Form.PATCH, centre, size, surface=SURFACES.index(place.surface))


def _concrete(place: Place, offset: Vec3, size: Vec3, turn: Vec3 = ZERO) -> GroundShape:
    return shape(Form.BLOCK, add(place.spot, offset), size, turn, SURFACES.index(_CONCRETE))


def _ramp(place: Place) -> GroundShape:
    """A tilted block, sunk until the near edge of its top is flush with the ground."""
    slope, down, along = radians(RAMP_DEGREES), RAMP_SIZE.y / 2, RAMP_SIZE.z / 2
    height = along * sin(slope) - down * cos(slope)
    ahead = RUN_UP + along * cos(slope) + down * sin(slope)
    return _concrete(place, Vec3(0.0, height, ahead), RAMP_SIZE, Vec3(-RAMP_DEGREES, 0.0, 0.0))


def _walls(place: Place) -> list[GroundShape]:
    """A yard that is open towards the car: one wall to hit square, and two to glance off."""
    half, y = YARD_SIZE / 2, WALL_HEIGHT / 2
    end = Vec3(YARD_SIZE + WALL_THICKNESS, WALL_HEIGHT, WALL_THICKNESS)
    side = Vec3(WALL_THICKNESS, WALL_HEIGHT, YARD_SIZE)
    return [
        _concrete(place, Vec3(0.0, y, RUN_UP + WALL_THICKNESS / 2), end),
        *(_concrete(place, Vec3(x, y, RUN_UP - half), side) for x in (-half, half)),
    ]


START = Place("Start", ZERO)
_PATCHES = tuple(
    Place(surface.name, Vec3((i - 1.5) * (PATCH_SIZE + PATCH_GAP), 0.0, -900.0), surface=surface)
    for i, surface in enumerate(_SLIPPERY)
)
_RAMP, _WALLS = Place("Ramp", Vec3(-100.0, 0.0, -1500.0)), Place("Walls", Vec3(100.0, 0.0, -1500.0))

PLACES = (START, *_PATCHES, _RAMP, _WALLS)
PROVING_GROUND = Terrain((plane(), *map(_patch, _PATCHES), _ramp(_RAMP), *_walls(_WALLS)), SURFACES)
