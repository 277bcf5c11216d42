"""Convex hulls, which a collider holds as text so that its hundreds of corners are one value."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from physics.core.params import InputError

MOST_CORNERS = 4000
FARTHEST = 1e4  # m
_THINNEST = 1e-3  # Of its size. A flat mesh is made this thick.


@dataclass(frozen=True, eq=False)
class Hull:
    corners: NDArray[np.float64]
    faces: NDArray[np.int32]  # Triangles a, b, c for which (b - a) × (c - a) points out.

    def solid(self) -> tuple[float, NDArray[np.float64], NDArray[np.float64]]:
        """Volume, centre, and the inertia of one kilogram about that centre."""
        if not len(self.faces):
            return 0.0, np.zeros(3), np.zeros((3, 3))
        middle = self.corners.mean(axis=0)
        faces = (self.corners - middle)[self.faces]
        volumes, sums = np.linalg.det(faces) / 6, faces.sum(axis=1)
        volume = float(volumes.sum())
        centre = volumes @ sums / (4 * volume)
        points = np.concatenate([faces, sums[:, None]], axis=1)
        spread = np.einsum("f,fpi,fpj->ij", volumes, points, points) / (20 * volume)
        spread -= np.outer(centre, centre)
        return volume, centre + middle, np.trace(spread) * np.eye(3) - spread


def hull_round(points: NDArray[np.float64]) -> Hull:
    if not (len(points) and (size := float(np.ptp(points, axis=0).max())) > 1e-9):
        return Hull(points[:1], np.zeros((0, 3), np.int32))
    from scipy.spatial import ConvexHull  # Slow to import, and most cars need none.

    centred = points - points.mean(axis=0)
    for axis in np.linalg.eigh(centred.T @ centred)[1].T:
        if np.ptp(centred @ axis) < 0.5 * _THINNEST * size:
            points = np.concatenate(
                [points + side * _THINNEST * size * axis for side in (-0.5, 0.5)]
            )
    found = ConvexHull(points, qhull_options="Q12")  # Q12 bears with nearly equal points.
    used, faces = np.unique(found.simplices, return_inverse=True)
    faces, (a, b, c) = faces.reshape(-1, 3), points[found.simplices.T]
    is_inward = np.sum(np.cross(b - a, c - a) * found.equations[:, :3], axis=1) < 0
    faces[is_inward] = faces[is_inward, ::-1]
    return Hull(points[used], faces.astype(np.int32))


def corners_text(points: Iterable[Iterable[float]]) -> str:
    return ", ".join(" ".join(f"{number + 0.0:.6g}" for number in point) for point in points)


@lru_cache(maxsize=256)
def hull_of(corners: str) -> Hull:
    words = corners.replace(",", " ").split()
    try:
        points = np.array(words[: 3 * MOST_CORNERS + 3], np.float64).reshape(-1, 3)
    except ValueError:
        raise InputError("a collider's corners must be numbers in threes: x y z, x y z") from None
    if len(points) > MOST_CORNERS or not (np.abs(points) <= FARTHEST).all():
        raise InputError(
            f"a collider may have {MOST_CORNERS:,} corners, within {FARTHEST:,g} m of its centre"
        )
    return hull_round(points)
