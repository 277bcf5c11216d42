"""The parts of the proving ground, and where each one is.

All that is solid lies well behind the start, so a car driven blind from there meets only asphalt.
"""

from math import atan, cos, degrees, hypot, radians, sin, tau

from physics.core.vectors import ZERO, Vec3, add
from physics.world.ground import (
    SURFACES,
    Form,
    GroundShape,
    Prop,
    Terrain,
    plane,
    shape,
)
from workbench.tracks import circuit
from workbench.tracks.scenery import Sign, round_the_circuit
from workbench.tracks.surfaces import PATCH_PITCH, PATCH_ROW, Patch
from workbench.tracks.track import LapLine, Place, Track

*_SLIPPERY, _CONCRETE = SURFACES[1:]
RAMP_SIZE, RAMP_DEGREES = Vec3(12.0, 3.0, 14.0), 9.0
YARD_SIZE, WALL_HEIGHT, WALL_THICKNESS = 60.0, 2.0, 2.0  # m
SKIDPAD_RADII = (30.0, 50.0, 100.0)  # m
SLALOM_CONES, SLALOM_GAP = 11, 18.0
GRADIENTS, HILL_HEIGHT, HILL_TOP, HILL_WIDTH = (0.1, 0.2, 0.3), 4.0, 16.0, 10.0
RUN_UP = 70.0  # From a place to its ramp or its far wall, m.


def _concrete(place: Place, offset: Vec3, size: Vec3, turn: Vec3 = ZERO) -> GroundShape:
    return shape(Form.BLOCK, add(place.spot, offset), size, turn, SURFACES.index(_CONCRETE))


def _incline(place: Place, foot: Vec3, size: Vec3, slope: float, way: float = 1.0) -> GroundShape:
    """A tilted block, sunk until the edge of its top is flush with the ground at `foot`.

    It rises along +z, or along −z for a `way` of −1.
    """
    down, half = size.y / 2, size.z / 2
    height, ahead = half * sin(slope) - down * cos(slope), half * cos(slope) + down * sin(slope)
    offset = add(foot, Vec3(0.0, height, way * ahead))
    return _concrete(place, offset, size, Vec3(-way * degrees(slope), 0.0, 0.0))


def _hill(place: Place, x: float, gradient: float) -> list[GroundShape]:
    """Up, along a level top, and down again."""
    run, foot = HILL_HEIGHT / gradient, RUN_UP / 2
    side = Vec3(HILL_WIDTH, HILL_HEIGHT + 1.0, hypot(run, HILL_HEIGHT))
    top = Vec3(HILL_WIDTH, HILL_HEIGHT, HILL_TOP)
    return [
        _incline(place, Vec3(x, 0.0, foot), side, atan(gradient)),
        _concrete(place, Vec3(x, HILL_HEIGHT / 2, foot + run + HILL_TOP / 2), top),
        _incline(place, Vec3(x, 0.0, foot + 2 * run + HILL_TOP), side, atan(gradient), way=-1.0),
    ]


def _bumps(place: Place) -> list[GroundShape]:
    """Three humps that grow, then bumps under each side in turn, then a washboard."""
    # Each is its offset to the right, its distance, and its length, height and width.
    bumps = [
        (0.0, 50.0, 2.0, 0.05, 16.0),
        (0.0, 80.0, 3.0, 0.08, 18.0),
        (0.0, 110.0, 4.0, 0.12, 20.0),
    ]
    bumps += [(4.2 * (-1) ** i, 140.0 + 7.0 * i, 1.6, 0.06, 11.0) for i in range(6)]
    bumps += [(0.0, 205.0 + 1.5 * i, 1.5, 0.025, 14.0) for i in range(14)]
    across, concrete = Vec3(0.0, 90.0, 0.0), SURFACES.index(_CONCRETE)
    return [
        shape(Form.RIDGE, add(place.spot, Vec3(x, 0.0, z)), Vec3(*size), across, concrete)
        for x, z, *size in bumps
    ]


def _circle(centre: Vec3, radius: float) -> GroundShape:
    west = add(centre, Vec3(-radius, 0.0, 0.0))
    return shape(Form.PATCH, west, Vec3(0.3, 0.0, tau * radius), bend_radius=radius)


def _walls(place: Place) -> list[GroundShape]:
    """A yard that is open towards the car: one wall to hit square, and two to glance off."""
    half, y = YARD_SIZE / 2, WALL_HEIGHT / 2
    end = Vec3(YARD_SIZE + WALL_THICKNESS, WALL_HEIGHT, WALL_THICKNESS)
    side = Vec3(WALL_THICKNESS, WALL_HEIGHT, YARD_SIZE)
    return [
        _concrete(place, Vec3(0.0, y, RUN_UP + WALL_THICKNESS / 2), end),
        *(_concrete(place, Vec3(x, y, RUN_UP - half), side) for x in (-half, half)),
    ]


START = Place("Straight", ZERO)
CIRCUIT = Place("Circuit", add(circuit.START_LINE, Vec3(0.0, 0.0, -12.0)))
_SKIDPAD = Place("Skidpad", Vec3(-600.0, 0.0, -1500.0))
_SLALOM, _BUMPS = (
    Place("Slalom", Vec3(300.0, 0.0, -1700.0)),
    Place("Bumps", Vec3(450.0, 0.0, -1700.0)),
)
_SLOPES = Place("Slopes", Vec3(600.0, 0.0, -1700.0))
_JUMP, _WALLS = Place("Jump", Vec3(-100.0, 0.0, -1500.0)), Place("Walls", Vec3(100.0, 0.0, -1500.0))
_PATCHES = tuple(
    Place(surface.name, Vec3((i - 1.5) * PATCH_PITCH, 0.0, PATCH_ROW), surface=surface)
    for i, surface in enumerate(_SLIPPERY)
)
_SKIDPAD_CENTRE = add(_SKIDPAD.spot, Vec3(SKIDPAD_RADII[1], 0.0, 0.0))
_HILL_PLACES = [((i - 1) * 2.2 * HILL_WIDTH, gradient) for i, gradient in enumerate(GRADIENTS)]

_PLACES = (START, CIRCUIT, _SKIDPAD, _SLALOM, _BUMPS, _JUMP, _SLOPES, _WALLS, *_PATCHES)
_TERRAIN = Terrain(
    shapes=(
        plane(),
        *(Patch(at.surface, at.spot).shape(SURFACES.index(at.surface)) for at in _PATCHES),
        *circuit.solids(),
        *_bumps(_BUMPS),
        _incline(_JUMP, Vec3(0.0, 0.0, RUN_UP), RAMP_SIZE, radians(RAMP_DEGREES)),
        *(block for x, gradient in _HILL_PLACES for block in _hill(_SLOPES, x, gradient)),
        *_walls(_WALLS),
    ),
    surfaces=SURFACES,
    paint=(*circuit.paint(), *(_circle(_SKIDPAD_CENTRE, radius) for radius in SKIDPAD_RADII)),
    props=(
        *round_the_circuit(),
        *(
            Sign(Vec3(x, 0.0, z), text=f"{z} m", width=6.5)
            for z in range(100, 2001, 100)
            for x in (-14.0, 14.0)
        ),
        *(
            Prop(add(_SLALOM.spot, Vec3(0.0, 0.0, RUN_UP + SLALOM_GAP * i)))
            for i in range(SLALOM_CONES)
        ),
        *(
            Sign(
                add(_SLOPES.spot, Vec3(x + 0.75 * HILL_WIDTH, 0.0, RUN_UP / 2)),
                text=f"{100 * gradient:.0f} %",
            )
            for x, gradient in _HILL_PLACES
        ),
        *(
            Sign(add(_SKIDPAD_CENTRE, Vec3(-r - 3.0, 0.0, 25.0)), text=f"{r:.0f} m")
            for r in SKIDPAD_RADII
        ),
    ),
)
LAP = LapLine(circuit.START_LINE, circuit.MIDDLE_LINE, circuit.WIDTH, CIRCUIT, circuit.SECTORS)
PROVING_GROUND = Track("proving_ground", _TERRAIN, _PLACES, LAP)
