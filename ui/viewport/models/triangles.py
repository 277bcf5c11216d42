"""Pieces as loose triangles, each with its own three corners."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ui.viewport.models.materials import Palette
from ui.viewport.transforms import Array
from workbench.meshes.looks import Paint, Piece
from workbench.meshes.mesh import Indices, Mesh, Singles

Copies = dict[tuple[Mesh, tuple[Paint, ...]], Array]  # The placements of a mesh in its paints.
POSITION, NORMAL, UV, COLOUR = slice(0, 3), slice(3, 6), slice(6, 8), slice(8, 12)
SMOOTH = 0.86  # The cosine of 30°: Unity smooths an edge whose faces differ by twice that.
FARTHEST = 1e7  # Of any number in a mesh or a placement that is drawn.
MOST_TRIANGLES = 5_000_000  # In the different meshes of a scene, or in all of a car.


@dataclass(frozen=True, eq=False)
class Triangles:
    corners: Singles  # By triangle and corner: position, normal, UV and colour.
    materials: Indices

    def __len__(self) -> int:
        return len(self.materials)

    def __getitem__(self, chosen: NDArray[np.intp] | NDArray[np.bool_]) -> "Triangles":
        return Triangles(self.corners[chosen], self.materials[chosen])


def together(parts: Sequence[Triangles]) -> Triangles:
    return Triangles(
        np.concatenate([np.zeros((0, 3, 12), np.float32), *(each.corners for each in parts)]),
        np.concatenate([np.zeros(0, np.int32), *(each.materials for each in parts)]),
    )


def copies_in(pieces: Iterable[Piece]) -> Copies:
    found: dict[tuple[Mesh, tuple[Paint, ...]], list[Array]] = {}
    for piece in pieces:
        if len(piece.mesh.triangles) and (np.abs(piece.placement) < FARTHEST).all():
            found.setdefault((piece.mesh, piece.paints), []).append(piece.placement)
    return {key: np.array(placements) for key, placements in found.items()}


def painted(mesh: Mesh, paints: Sequence[Paint], palette: Palette) -> Triangles:
    corners = np.zeros((len(mesh.triangles), 3, 12), np.float32)
    materials = np.zeros(len(corners), np.int32)
    corners[..., POSITION] = mesh.points.clip(-FARTHEST, FARTHEST)[mesh.triangles]
    has_normals = mesh.normals is not None and (np.abs(mesh.normals) < FARTHEST).all()
    corners[..., NORMAL] = mesh.normals if has_normals else 0.0
    if (is_missing := ~corners[..., NORMAL].any(axis=-1)).any():
        corners[is_missing, NORMAL] = _normals(mesh)[is_missing]
    for index, part in enumerate(mesh.submeshes):
        paint = paints[index] if index < len(paints) else Paint()
        materials[part], corners[part, :, COLOUR] = palette.mix(paint, mesh.uvs is not None)
        if mesh.uvs is not None and paint.texture:
            with np.errstate(all="ignore"):
                uvs = np.nan_to_num(mesh.uvs[part] * paint.tiling + paint.offset)
            corners[part, :, UV] = uvs.clip(-FARTHEST, FARTHEST)
    return Triangles(corners, materials)


def placed_at(triangles: Triangles, placements: Array) -> Triangles:
    """A copy at each. A mirrored one still faces outwards."""
    turns = placements[:, :3, :3].swapaxes(1, 2)  # For rows.
    cofactors = np.cross(np.roll(turns, -1, axis=1), np.roll(turns, -2, axis=1))
    is_mirrored = np.linalg.det(turns) < 0.0
    cofactors[is_mirrored] *= -1.0
    cofactors /= np.abs(cofactors).max(axis=(1, 2), keepdims=True).clip(1e-300)
    # One product turns positions and normals, and copies the rest.
    matrices = np.tile(np.eye(12, dtype=np.float32), (len(placements), 1, 1))
    matrices[:, POSITION, POSITION], matrices[:, NORMAL, NORMAL] = turns, cofactors
    copies = triangles.corners.reshape(-1, 12) @ matrices
    copies[..., POSITION] += placements[:, None, :3, 3].astype(np.float32)
    normals = copies[..., NORMAL]
    normals /= np.sqrt(np.einsum("pvi,pvi->pv", normals, normals)).clip(1e-18)[..., None]
    copies = copies.reshape(len(placements), -1, 3, 12)
    copies[is_mirrored] = copies[is_mirrored, :, ::-1]
    return Triangles(copies.reshape(-1, 3, 12), np.tile(triangles.materials, len(placements)))


def triangles_of(pieces: Iterable[Piece], palette: Palette) -> Triangles:
    copies = copies_in(pieces).items()
    return together([placed_at(painted(*key, palette), places) for key, places in copies])


def units(vectors: Array | Singles) -> Array:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors, dtype=np.float64))
    return np.asarray(vectors / np.maximum(lengths, 1e-300)[..., None])


def _normals(mesh: Mesh) -> Array:
    """Smooth over gentle edges, and flat beside sharp ones."""
    a, b, c = mesh.points[mesh.triangles.T].astype(np.float64)
    faces = units(np.cross(b - a, c - a))
    sums = [np.bincount(mesh.triangles.ravel(), np.repeat(each, 3)) for each in faces.T]
    smooth = units(np.array(sums, np.float64).T)[mesh.triangles]
    is_gentle = np.einsum("tci,ti->tc", smooth, faces) > SMOOTH
    return np.where(is_gentle[..., None], smooth, faces[:, None])
