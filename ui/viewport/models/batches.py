"""The levels of many shapes in one pair of arrays, as the graphics card takes them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ui.viewport.models.levels import Level
from ui.viewport.models.materials import Material
from ui.viewport.models.triangles import COLOUR, NORMAL, POSITION, UV
from ui.viewport.transforms import Array

Whole = NDArray[np.int64]
VERTEX = np.dtype(
    [("position", "f4", 3), ("normal", "i1", 4), ("colour", "u1", 4), ("uv", "f4", 2)]
)


@dataclass(frozen=True, eq=False)
class Batches:
    vertices: NDArray[np.void]
    triangles: NDArray[np.uint32]
    materials: tuple[Material, ...]
    runs: Whole  # Rows of a material, its first triangle and their number.
    # These go by shape and level. Beyond its last level, a shape's errors are infinite.
    errors: Array
    counts: Whole  # Of triangles.
    spans: Whole  # Its first run and their number.

    def runs_of(self, shapes: Whole, levels: Whole) -> tuple[Whole, Whole]:
        """All their runs, and which of them each belongs to."""
        first, number = self.spans[shapes, levels].T
        owners, within = spread(number)
        return self.runs[first[owners] + within], owners


def spread(counts: Whole) -> tuple[Whole, Whole]:
    """For so many items of each owner: every item's owner, and its place among that owner's."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def batched(shapes: Iterable[list[Level]], materials: tuple[Material, ...]) -> Batches:
    vertices, triangles = [np.zeros(0, VERTEX)], [np.zeros((0, 3), np.uint32)]
    runs: list[tuple[int, int, int]] = []
    table: dict[tuple[int, int], tuple[float, int, int, int]] = {}
    vertex_count = triangle_count = 0
    for shape, levels in enumerate(shapes):
        for number, level in enumerate(levels):
            kinds, counts = np.unique(level.materials, return_counts=True)
            table[shape, number] = level.error, len(level.faces), len(runs), len(kinds)
            runs += zip(kinds, triangle_count + np.cumsum(counts) - counts, counts, strict=True)
            faces = level.faces[level.materials.argsort(kind="stable")]
            triangles.append(faces.astype(np.uint32) + np.uint32(vertex_count))
            vertices.append(_packed(level))
            vertex_count += len(level.vertices)
            triangle_count += len(faces)
    cells = np.zeros((*(np.max([(-1, 0), *table], axis=0) + 1), 4))
    cells[..., 0] = np.inf
    for cell, values in table.items():
        cells[cell] = values
    return Batches(
        np.concatenate(vertices),
        np.concatenate(triangles),
        materials,
        np.array(runs, np.int64).reshape(-1, 3),
        cells[..., 0],
        cells[..., 1].astype(np.int64),
        cells[..., 2:].astype(np.int64),
    )


def _packed(level: Level) -> NDArray[np.void]:
    packed, rows = np.zeros(len(level.vertices), VERTEX), level.vertices
    packed["position"], packed["uv"] = rows[:, POSITION], rows[:, UV]
    packed["normal"][:, :3] = np.round(127.0 * rows[:, NORMAL])
    packed["colour"] = np.round(255.0 * rows[:, COLOUR])
    return packed
