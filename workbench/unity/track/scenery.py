"""What is drawn of a track: its renderers, its terrains as meshes, and if need be its solids."""

from collections.abc import Sequence

import numpy as np

from physics.core.vectors import Vec3
from workbench.meshes.looks import Piece
from workbench.meshes.mesh import placed
from workbench.unity.track.contents import Contents, Land
from workbench.unity.track.terrain_mesh import terrain_piece

MOST_CELLS = 1024 * 1024  # Of all terrains. More are drawn coarser.
SEEN_WITHIN = 1.0  # Something drawn this near above or below a point shows the ground there, m.


def scenery_of(contents: Contents, start: Vec3) -> tuple[tuple[Piece, ...], list[str]]:
    """With notes."""
    drawn: list[Piece | Land] = [*contents.pieces, *contents.lands]
    notes = []
    if not any(passes_through(each, start, SEEN_WITHIN) for each in drawn):
        drawn += contents.undrawn
        notes.append("No ground is drawn at the start, so colliders without a renderer are shown.")
    stride = _stride([each for each in drawn if isinstance(each, Land)])
    if stride > 1:
        notes.append(f"Terrain is drawn from 1 height in {stride}, and driven on at all of them.")
    pieces = (each if isinstance(each, Piece) else terrain_piece(each, stride) for each in drawn)
    return tuple(pieces), notes


def passes_through(drawn: Piece | Land, point: Vec3, within: float) -> bool:
    """Whether it has a face this near above or below the point."""
    if isinstance(drawn, Land):
        field = drawn.field
        x, y, z = np.subtract(point, field.corner) / (field.cell_x, 1.0, field.cell_z)
        if min(x, z) < 0.0:
            return False
        cell = field.heights[int(z) : int(z) + 2, int(x) : int(x) + 2]
        return cell.size == 4 and bool(cell.min() - within <= y <= cell.max() + within)
    turn, spot = drawn.placement[:3, :3], drawn.placement[:3, 3]
    if (np.abs(spot - point) > np.abs(turn) @ drawn.mesh.reach + within).any():
        return False
    points = placed(drawn.mesh.points, drawn.placement) - point
    if not len(points) or (points.min(0) > within).any() or (points.max(0) < -within).any():
        return False
    x, y, z = points[drawn.mesh.triangles].T
    shares = np.roll(x, 1, 0) * np.roll(z, 2, 0) - np.roll(x, 2, 0) * np.roll(z, 1, 0)
    with np.errstate(all="ignore"):  # An upright face has no area from above.
        shares /= shares.sum(axis=0)
        return bool(((shares >= -1e-9).all(axis=0) & (abs((shares * y).sum(0)) <= within)).any())


def _stride(lands: Sequence[Land]) -> int:
    cells, stride = sum(_cells(land) for land in lands), 1
    while cells > MOST_CELLS * stride * stride:
        stride *= 2
    return stride


def _cells(land: Land) -> int:
    return (len(land.field.heights) - 1) ** 2
