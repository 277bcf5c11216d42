"""All that is read from a scene's files, as plain data that a cache can hold."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from physics.core.vectors import Vec3
from physics.world.ground import Surface
from physics.world.solids import Capsule, HeightField
from workbench.meshes.looks import Paint, Piece
from workbench.tracks.track import Parked


@dataclass(frozen=True, eq=False)
class SolidMesh:
    """A box, a hull or a mesh collider."""

    piece: Piece
    surface: int


@dataclass(frozen=True, eq=False)
class Land:
    """A terrain as it is drawn."""

    name: str
    field: HeightField
    paints: tuple[Paint, ...]  # Their tiling is in repeats a metre.
    strongest: NDArray[np.uint8] | None = None  # Which paint, over a grid of its own.


@dataclass(frozen=True)
class Hint:
    """A point above where a car might start."""

    name: str
    point: Vec3
    heading: float  # rad


@dataclass(frozen=True, eq=False)
class Contents:
    surfaces: tuple[Surface, ...]
    meshes: tuple[SolidMesh, ...]
    capsules: tuple[Capsule, ...]
    height_fields: tuple[HeightField, ...]
    counts: tuple[tuple[str, int], ...]  # Of each kind of collider.
    pieces: tuple[Piece, ...]
    lands: tuple[Land, ...]
    undrawn: tuple[Piece | Land, ...]  # Solids that have no renderer of their own.
    bodies: tuple[Parked, ...]
    cars: tuple[Hint, ...]  # The likeliest to be the player's is first.
    spawns: tuple[Hint, ...]  # Objects that are named as a start.
    notes: tuple[str, ...]
