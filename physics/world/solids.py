"""A scene's static colliders, in the world."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from physics.core.vectors import Vec3


@dataclass(frozen=True)
class Capsule:
    """A sphere has both ends in one place."""

    one_end: Vec3
    other_end: Vec3
    radius: float
    surface: int


@dataclass(frozen=True, eq=False)
class HeightField:
    """Cells split from (x, z) to (x + 1, z + 1), as a Unity terrain's do."""

    corner: Vec3
    cell_x: float
    cell_z: float
    heights: NDArray[np.float32]  # Above the corner, by z and then x, m.
    surface: int
    holes: NDArray[np.bool_] | None = None  # By cell.


@dataclass(frozen=True, eq=False)
class Solids:
    # By triangle, corner and axis. Each is solid from where (b - a) × (c - a) points.
    triangles: NDArray[np.float64] = field(default_factory=lambda: np.zeros((0, 3, 3)))
    surfaces: NDArray[np.int32] = field(default_factory=lambda: np.zeros(0, np.int32))  # Of each.
    capsules: Sequence[Capsule] = ()
    height_fields: Sequence[HeightField] = ()
    tree: NDArray[np.int64] | None = None  # From `tree_of`. One that does not fit is built anew.
