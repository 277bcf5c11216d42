"""A scene's pieces, cut into chunks that are culled and simplified one by one.

Most pieces are merged where they stand. A mesh with too many copies for that is kept once, and
drawn in each of its places.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ui.viewport.models.batches import Batches, Whole, batched, spread
from ui.viewport.models.levels import Level, exact_level, keys_of, levels_from
from ui.viewport.models.materials import Palette
from ui.viewport.models.triangles import (
    MOST_TRIANGLES,
    POSITION,
    Copies,
    Triangles,
    copies_in,
    painted,
    placed_at,
    together,
)
from ui.viewport.transforms import Array
from workbench.common.progress import Progress, share_of, tracked
from workbench.meshes.looks import Paint, Piece
from workbench.meshes.mesh import Mesh, Singles

CHUNK, COPIED_CHUNK = 6144, 16384  # The most triangles in one.
MOST_MERGED_COPIES = 300_000  # Triangles that merging may add.
LARGE = 40.0  # A longer triangle would keep a whole chunk of small ones near the eye, m.
GROWTH = 2.0
MIRROR = np.diag([-1.0, 1.0, 1.0, 1.0])


@dataclass(frozen=True, eq=False)
class SceneryModel:
    batches: Batches
    origin: (
        Array  # In the world. All else is measured from it, as 32-bit floats are coarse far out.
    )
    placements: Singles  # Three rows of a matrix each. The first is that of all merged pieces.
    # These go by chunk in the scene.
    shapes: Whole
    places: Whole
    centres: Singles
    halves: Singles  # Of its box.
    errors: Singles  # Of each level, m.


def scenery_model(pieces: Sequence[Piece], progress: Progress | None = None) -> SceneryModel:
    palette = Palette(pieces, share_of(progress, 0.0, 0.3))
    copies = _within_limit(copies_in(pieces))
    spots = [each[:, :3, 3] for each in copies.values()]
    origin = np.median(np.concatenate(spots), axis=0) if spots else np.zeros(3)
    merged, added = [], 0
    groups: list[tuple[Triangles, Array]] = []
    costs = {key: len(key[0].triangles) * (len(each) - 1) for key, each in copies.items()}
    for key in tracked(sorted(costs, key=costs.__getitem__), share_of(progress, 0.3, 0.4), 20):
        triangles, places = painted(*key, palette), copies[key]
        places[:, :3, 3] -= origin
        if (added := added + costs[key]) <= MOST_MERGED_COPIES:
            merged.append(placed_at(triangles, places))
        else:
            groups += _copied(triangles, places)
    groups.insert(0, (together(merged), np.eye(4)[None]))
    merged.clear()
    placements = np.concatenate([places for _, places in groups])
    numbers = np.array([len(places) for _, places in groups])
    chunks, owners = [], []
    for index in tracked(range(len(groups)), share_of(progress, 0.4, 0.5), 1):
        found = _chunks(groups.pop(0)[0], COPIED_CHUNK if index else CHUNK)
        chunks += found
        owners += [index] * len(found)
    bounds = np.array([_bounds(level) for level, _ in chunks]).reshape(-1, 2, 3)
    work = tracked(chunks, share_of(progress, 0.5, 1.0), 1)
    batches = batched(
        (levels_from(each, GROWTH, pinned) for each, pinned in work), palette.materials
    )
    shapes, within = spread(numbers[owners])
    where = (np.cumsum(numbers) - numbers)[owners][shapes] + within
    turns, (centres, halves) = placements[where, :3, :3], bounds[shapes].swapaxes(0, 1)
    scales = np.linalg.norm(turns, axis=1).max(axis=1).clip(1e-12)
    return SceneryModel(
        batches,
        origin,
        placements[:, :3].astype(np.float32),
        shapes,
        where,
        (np.einsum("cij,cj->ci", turns, centres) + placements[where, :3, 3]).astype(np.float32),
        np.einsum("cij,cj->ci", np.abs(turns), halves).astype(np.float32),
        (batches.errors[shapes] * scales[:, None]).astype(np.float32),
    )


def _within_limit(copies: Copies) -> Copies:
    """Those with the most triangles for their size are left out first, so the ground stays."""
    if sum(len(mesh.triangles) for mesh, _ in copies) <= MOST_TRIANGLES:
        return copies

    def fineness(key: tuple[Mesh, tuple[Paint, ...]]) -> float:
        size = np.abs(copies[key][0, :3, :3]) @ np.ptp(key[0].points, axis=0)
        return len(key[0].triangles) / max(float(size @ size), 1e-12)

    keys = sorted(copies, key=fineness)
    fits = np.cumsum([len(mesh.triangles) for mesh, _ in keys]) <= MOST_TRIANGLES
    return {key: copies[key] for key in compress(keys, fits)}


def _copied(triangles: Triangles, places: Array) -> Iterator[tuple[Triangles, Array]]:
    """Mirrored copies share a mirrored mesh, so that every copy's triangles run the same way."""
    is_mirrored = np.linalg.det(places) < 0.0
    for turn, chosen in ((np.eye(4), ~is_mirrored), (MIRROR, is_mirrored)):
        if chosen.any():
            yield placed_at(triangles, turn[None]), places[chosen] @ turn


def _chunks(triangles: Triangles, most: int) -> list[tuple[Level, NDArray[np.bool_]]]:
    """Each with the vertices that it shares with another."""
    a, b, c = triangles.corners[..., POSITION].swapaxes(0, 1)
    is_large = np.maximum(np.abs(b - a), np.abs(c - a)).max(axis=1) > LARGE
    middles = np.ascontiguousarray((a + b + c).T)
    sets = [np.arange(len(a))] if len(a) <= most else map(np.flatnonzero, (is_large, ~is_large))
    levels = [
        exact_level(triangles[part]) for each in sets for part in _halved(middles, each, most)
    ]
    if not levels:
        return []
    keys = [keys_of(level.vertices[:, POSITION]) for level in levels]
    every = np.sort(np.concatenate([np.unique(each) for each in keys]))
    shared = np.append(every[1:][every[1:] == every[:-1]], np.iinfo(np.uint64).max)
    pins = [shared[np.searchsorted(shared, each)] == each for each in keys]
    return list(zip(levels, pins, strict=True))


def _halved(middles: Singles, chosen: Whole, most: int) -> Iterator[Whole]:
    if len(chosen) > most:
        points, half = middles.take(chosen, axis=1), len(chosen) // 2
        order = points[np.ptp(points, axis=1).argmax()].argpartition(half)
        for side in (order[:half], order[half:]):
            yield from _halved(middles, chosen[side], most)
    elif len(chosen):
        yield np.sort(chosen)  # A mesh's own order reuses vertices soonest.


def _bounds(level: Level) -> tuple[Singles, Singles]:
    """The middle of its box, and half the size."""
    low, high = level.vertices[:, POSITION].min(axis=0), level.vertices[:, POSITION].max(axis=0)
    return (low + high) / 2, (high - low) / 2
