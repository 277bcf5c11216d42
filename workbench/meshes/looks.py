"""What is drawn of a user's car or scene, as plain data."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from physics.core.vectors import Vec3
from physics.parts.mass import Floats
from workbench.meshes.mesh import Mesh, placed


@dataclass(frozen=True)
class Paint:
    """What is shown of a material."""

    colour: tuple[float, float, float] = (0.7, 0.7, 0.7)  # sRGB. It multiplies the texture.
    opacity: float = 1.0  # Below 1 only for a material that Unity blends, such as glass.
    texture: Path | None = None  # An image that has not been read, and may be unreadable.
    tiling: tuple[float, float] = (1.0, 1.0)
    offset: tuple[float, float] = (0.0, 0.0)
    is_cut_out: bool = False  # The texture's alpha makes holes, as in leaves or a fence.


@dataclass(frozen=True, eq=False)
class Piece:
    """One mesh in its place. Many pieces may share a mesh."""

    name: str
    mesh: Mesh
    paints: tuple[Paint, ...]  # One for each submesh.
    placement: Floats = field(default_factory=lambda: np.eye(4))  # It may scale, shear and mirror.

    @property
    def points(self) -> Floats:
        return placed(self.mesh.used_points, self.placement)


def moved(pieces: Iterable[Piece], matrix: Floats) -> tuple[Piece, ...]:
    return tuple(replace(piece, placement=matrix @ piece.placement) for piece in pieces)


@dataclass(frozen=True, eq=False)
class WheelLooks:
    """Its pieces are placed round the origin, with the axle along X."""

    pieces: tuple[Piece, ...]
    hub: Vec3  # Where the model has it, in the car's axes.
    radius: float
    # Which of the car's wheels it follows. A car without WheelColliders has none.
    index: int | None = None
    fitted_to: float = 0.0  # That wheel's radius in the game, where it may differ from the mesh's.


@dataclass(frozen=True, eq=False)
class CarLooks:
    """In metres and in the axes that telemetry gives the car."""

    body: tuple[Piece, ...] = ()
    wheels: tuple[WheelLooks, ...] = ()
    # False where the body has them fused in, or the car has none, so that ours are not added.
    needs_wheels: bool = False
    files: tuple[str, ...] = ()  # Of the meshes, from the project's folder.

    @property
    def triangles(self) -> int:
        pieces = (*self.body, *(piece for wheel in self.wheels for piece in wheel.pieces))
        return sum(len(piece.mesh.triangles) for piece in pieces)
