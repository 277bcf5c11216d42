"""Triangles in Unity's axes. For corners a, b and c, (b - a) × (c - a) points out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from physics.parts.mass import Floats

Singles = NDArray[np.float32]
Indices = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Mesh:
    points: Singles  # Each is finite.
    triangles: Indices  # Rows of three points, one submesh after another.
    ends: tuple[int, ...] = ()  # Of each submesh among the triangles; empty for a single one.
    normals: Singles | None = None  # These two are by triangle and corner.
    uvs: Singles | None = None

    @property
    def submeshes(self) -> list[slice]:
        ends = self.ends or (len(self.triangles),)
        return [slice(first, end) for first, end in zip((0, *ends), ends, strict=False)]

    @cached_property
    def used_points(self) -> Singles:
        """Those that a triangle has, which are all that Unity keeps."""
        is_used = np.zeros(len(self.points), bool)
        is_used[self.triangles] = True
        return self.points[is_used]

    @cached_property
    def reach(self) -> Singles:
        """How far it goes from its origin along each axis, either way."""
        return np.asarray(np.abs(self.points).max(axis=0, initial=0.0))

    def part(self, chosen: NDArray[np.bool_]) -> "Mesh":
        """Only the chosen triangles, with as many submeshes."""
        before = np.concatenate([[0], np.cumsum(chosen)])
        return Mesh(
            self.points,
            self.triangles[chosen],
            tuple(before[list(self.ends)].tolist()),
            *(None if each is None else each[chosen] for each in (self.normals, self.uvs)),
        )


def placed(points: Singles | Floats, placement: Floats) -> Floats:
    """The placement is a 4 × 4 matrix for column vectors."""
    return np.asarray(points @ placement[:3, :3].T + placement[:3, 3])
