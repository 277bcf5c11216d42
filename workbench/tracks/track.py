"""What a car is driven on: the ground, the places to start from, and the lap."""

from dataclasses import dataclass
from math import atan2, inf
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from physics.core.vectors import ZERO, Quat, Vec3
from physics.world.ground import ASPHALT, FLAT, Surface, Terrain
from workbench.meshes.looks import Piece

NEAR = 15  # Points.


@dataclass(frozen=True)
class Place:
    name: str
    spot: Vec3
    heading: float = 0.0  # rad
    surface: Surface = ASPHALT
    speed: float = 0.0  # At which the car starts there, m/s.


@dataclass(frozen=True, eq=False)
class LapLine:
    start: Vec3  # Where a lap begins. The circuit's is crossed along +z.
    middle: NDArray[np.float64]  # x and z, about a metre apart.
    width: float
    grid: Place  # Where a car stands before its first lap.
    sectors: int  # Of equal length.
    # Of a lap that the user drove: the body's height and its speed at each point.
    heights: NDArray[np.float64] | None = None
    speeds: NDArray[np.float64] | None = None

    def nearest(self, x: float, z: float, after: int | None = None) -> tuple[int, float]:
        """The nearest point of the middle line, and how far that is.

        With `after`, only near that point, for a user's lap may cross itself.
        """
        squares = np.square(self.middle[:, 0] - x) + np.square(self.middle[:, 1] - z)
        if after is not None:
            squares[np.arange(after + NEAR, after - NEAR + len(squares)) % len(squares)] = inf
        point = int(squares.argmin())
        return point, float(np.sqrt(squares[point]))

    def heading(self, point: int) -> float:
        return atan2(*(self.middle[(point + 1) % len(self.middle)] - self.middle[point - 1]))


@dataclass(frozen=True)
class Parked:
    """A Rigidbody where a scene has it."""

    key: str  # As a car's source has it.
    position: Vec3
    rotation: Quat
    prefabs: tuple[Path, ...] = ()  # That it is an instance of.


@dataclass(frozen=True, eq=False)
class UserScene:
    file: Path  # Absolute.
    digest: str  # Of all that is solid.
    bodies: tuple[Parked, ...] = ()
    summary: str = ""  # What was read.
    notes: tuple[str, ...] = ()  # What was left out or guessed.
    bottom: float = -inf  # A car below this height has fallen off.


@dataclass(frozen=True, eq=False)
class Track:
    key: str  # What saved runs and surfaces call it.
    terrain: Terrain
    places: tuple[Place, ...]  # A drive starts at the first.
    lap: LapLine | None = None
    scenery: tuple[Piece, ...] = ()  # Of a user's scene, in the world. Its terrains are among them.
    scene: UserScene | None = None


FLAT_GROUND = Track("flat", FLAT, (Place("Straight", ZERO),))
