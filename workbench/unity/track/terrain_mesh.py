"""A terrain as a mesh, with a submesh for each layer where that is the strongest."""

from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.typing import NDArray

from workbench.meshes.looks import Piece
from workbench.meshes.mesh import Indices, Mesh, Singles
from workbench.unity.track.contents import Land

MOST_CUT = 200_000  # Triangles on borders. Past this, the paint is speckled and has no outline.
NEAR = 2  # How many points to each side steady a border.
Layers = NDArray[np.uint8]


def terrain_piece(land: Land, stride: int) -> Piece:
    """From one height in `stride`."""
    field, side = land.field, len(land.field.heights)
    kept = np.append(np.arange(0, side - 1, stride), side - 1)
    x, z, heights = kept * field.cell_x, kept * field.cell_z, field.heights[np.ix_(kept, kept)]
    along_z, along_x = np.gradient(heights, z, x)
    vertices = _rows((x[None, :], heights, z[:, None], -along_x, 1.0 + 0.0 * heights, -along_z))

    count, layers = len(kept), np.zeros((len(kept),) * 2, np.uint8)
    if land.strongest is not None:
        under = np.round(kept * (len(land.strongest) - 1) / (side - 1)).astype(int)
        layers = land.strongest[np.ix_(under, under)]
    corners = np.arange(count * count, dtype=np.int32).reshape(count, count)[:-1, :-1]
    is_whole = np.s_[...] if field.holes is None else ~field.holes[np.ix_(kept[:-1], kept[:-1])]
    halves = np.array([0, count, count + 1, 0, count + 1, 1], np.int32)
    triangles = (corners[is_whole].reshape(-1, 1) + halves).reshape(-1, 3)
    vertices, triangles, paints = _cut_along_borders(vertices, triangles, layers)

    triangles = triangles[np.argsort(paints, kind="stable")]
    ends = np.cumsum(np.bincount(paints, minlength=len(land.paints))).tolist()
    points, normals = vertices[:, :3].copy(), vertices[:, 3:]
    normals = normals / np.linalg.norm(normals, axis=1, keepdims=True)
    has_texture = any(paint.texture for paint in land.paints)
    uvs = points[:, ::2].take(triangles, axis=0) if has_texture else None
    mesh = Mesh(points, triangles, tuple(ends), normals.take(triangles, axis=0), uvs)
    placement = np.eye(4)
    placement[:3, 3] = field.corner
    return Piece(land.name, mesh, land.paints, placement)


def _cut_along_borders(
    vertices: Singles, triangles: Indices, layers: Layers
) -> tuple[Singles, Indices, Layers]:
    """Also each triangle's layer. Whole cells would give a road an edge like a saw's."""
    own = layers.ravel()[triangles]
    is_mixed = (own[:, 0] != own[:, 1]) | (own[:, 0] != own[:, 2])
    if not 0 < is_mixed.sum() <= MOST_CUT:
        return vertices, triangles, own[:, 0]
    starts, theirs = triangles[is_mixed], own[is_mixed]
    ends, is_cut = np.roll(starts, -1, axis=1), theirs != np.roll(theirs, -1, axis=1)
    a, b, depths = starts[is_cut], ends[is_cut], _depths(layers).reshape(-1, 1)
    # The same either way round, so the triangles on both sides of an edge meet.
    added = (depths[b] * vertices[a] + depths[a] * vertices[b]) / (depths[a] + depths[b])
    cuts = starts.copy()
    cuts[is_cut] = len(vertices) + np.arange(len(added))
    tips = np.stack([starts, cuts, np.roll(cuts, 1, axis=1)], axis=-1)[is_cut]
    middles = np.where(theirs[:, 0] == theirs[:, 2], theirs[:, 0], theirs[:, 1])
    return (
        np.concatenate([vertices, added]),
        np.concatenate([triangles[~is_mixed], tips, cuts]),
        np.concatenate([own[~is_mixed, 0], theirs[is_cut], middles]),
    )


def _depths(layers: Layers) -> Singles:
    """How far each point lies within its layer, judged by how many near it share that."""
    padded, count = np.pad(layers, NEAR, mode="edge"), len(layers)
    alike, span = np.zeros(layers.shape, np.uint8), 2 * NEAR + 1
    for z, x in product(range(span), repeat=2):
        alike += padded[z : z + count, x : x + count] == layers
    return np.maximum(alike / span**2 - 0.5, 0.01).astype(np.float32)


def _rows(columns: Iterable[NDArray[np.floating]]) -> Singles:
    rows = np.stack(np.broadcast_arrays(*columns), axis=-1, dtype=np.float32)
    return rows.reshape(-1, rows.shape[-1])
