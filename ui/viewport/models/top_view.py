"""A scene from straight above, for the minimap."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ui.viewport.models.batches import Whole, spread
from ui.viewport.models.materials import Cover
from ui.viewport.models.scenery import SceneryModel
from ui.viewport.transforms import Array
from workbench.common.progress import Progress

PIXELS = 512
NARROWEST, WIDEST = 20.0, 3000.0  # m
MOST_TRIANGLES = 300_000
AT_ONCE = 1 << 19  # Pixels that are tried in one go.


@dataclass(frozen=True, eq=False)
class TopView:
    pixels: NDArray[np.uint8]  # By z and then x: red, green, blue, alpha.
    corner: Array  # The least x and z, in the world.
    span: float  # m


def top_view(model: SceneryModel, start: Array, progress: Progress | None = None) -> TopView:
    """Of as much as fits round the start."""
    here = (start - model.origin)[::2]
    low = np.vstack([here, (model.centres - model.halves)[:, ::2]]).min(axis=0)
    high = np.vstack([here, (model.centres + model.halves)[:, ::2]]).max(axis=0)
    low, high = np.maximum(low, here - WIDEST / 2), np.minimum(high, here + WIDEST / 2)
    span = max(float((high - low).max()), NARROWEST)
    corner = (low + high - span) / 2
    heights, pixels = np.full(PIXELS**2, -np.inf), np.zeros((PIXELS**2, 4), np.uint8)
    points, colours = _triangles(model, span / PIXELS)
    points[..., ::2] = (points[..., ::2] - corner) * PIXELS / span - 0.5
    for cells, tops, owners in _covered(points):
        np.maximum.at(heights, cells, tops)
        is_top = tops >= heights[cells]
        pixels[cells[is_top]] = colours[owners[is_top]]
        if progress:
            progress(1.0)
    return TopView(pixels.reshape(PIXELS, PIXELS, 4), corner + model.origin[::2], span)


def _triangles(model: SceneryModel, pixel: float) -> tuple[Array, NDArray[np.uint8]]:
    """Those that face up, with a colour for each."""
    batches, allowed = model.batches, pixel / 16
    while True:
        levels = (model.errors <= allowed).sum(axis=1) - 1
        if batches.counts[model.shapes, levels].sum() <= MOST_TRIANGLES:
            break
        allowed *= 1.5
    runs, chunks = batches.runs_of(model.shapes, levels)
    owners, within = spread(runs[:, 2])
    corners = batches.vertices[batches.triangles[runs[owners, 1] + within]]
    places, materials = model.placements[model.places[chunks[owners]]], runs[owners, 0]
    points = np.einsum("tij,tcj->tci", places[..., :3], corners["position"]) + places[:, None, :, 3]
    colours, uvs = corners["colour"][:, 0, :3].astype(float), corners["uv"]
    is_shown = np.ones(len(points), bool)
    for number, (cover, picture) in enumerate(batches.materials):
        chosen = np.flatnonzero(materials == number)
        is_shown[chosen] = cover is not Cover.BLENDED
        if picture:
            height, width = picture.sizes[0].shape[:2]
            u, v = (uvs[chosen].mean(axis=1) % 1.0 * (width, height)).astype(int).T
            is_wide = np.ptp(uvs[chosen], axis=1).max(axis=1, initial=0.0) > 0.25
            texels = picture.sizes[0][v % height, u % width, :3] / 255.0
            colours[chosen] *= np.where(is_wide[:, None], picture.mean[:3], texels)
    normals = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]).astype(float)
    is_shown &= normals[:, 1] > 0.0
    normals = normals[is_shown]
    light = 0.45 + 0.55 * normals @ (-0.5, 0.8, 0.33) / np.linalg.norm(normals, axis=1)
    shaded = np.column_stack([colours[is_shown] * light.clip(0.3)[:, None], 255.0 + 0.0 * light])
    return points[is_shown].astype(float), shaded.clip(0, 255).astype(np.uint8)


def _covered(points: Array) -> Iterator[tuple[Whole, Array, Whole]]:
    """Pixels whose middles lie in triangles, with the height there and the triangle."""
    flat = points[..., ::2]
    low = np.ceil(flat.min(axis=1)).clip(0, PIXELS).astype(np.int64)
    sizes = (np.floor(flat.max(axis=1)).clip(-1, PIXELS - 1).astype(np.int64) - low + 1).clip(0)
    areas = sizes.prod(axis=1)
    some = np.flatnonzero(areas)
    for chosen in np.split(some, np.flatnonzero(np.diff(np.cumsum(areas[some]) // AT_ONCE)) + 1):
        owners, within = spread(areas[chosen])
        owners = chosen[owners]
        rows, columns = np.divmod(within, sizes[owners, 0])
        x, z = low[owners, 0] + columns, low[owners, 1] + rows
        across, ahead = flat[owners, :, 0].T - x, flat[owners, :, 1].T - z
        shares = ahead[[1, 2, 0]] * across[[2, 0, 1]] - across[[1, 2, 0]] * ahead[[2, 0, 1]]
        inside = np.flatnonzero((shares >= 0.0).all(axis=0) & shares.any(axis=0))
        owners, shares = owners[inside], shares[:, inside]
        tops = (shares * points[owners, :, 1].T).sum(axis=0) / shares.sum(axis=0)
        yield (z * PIXELS + x)[inside], tops, owners
