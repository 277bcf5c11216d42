"""The part of a large scene that is shown while the rest is being prepared."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ui.viewport.transforms import Array
from workbench.meshes.looks import Piece
from workbench.meshes.mesh import placed

REACH = 100.0  # To each side of the start, m.
WHOLE = 20_000  # A mesh with more triangles than this is cut.


def pieces_near(pieces: Sequence[Piece], start: Array) -> Iterator[Piece]:
    for piece in pieces:
        mesh, rows = piece.mesh, piece.placement[:3:2]
        gaps = np.abs(rows[:, 3] - start[::2]) - np.abs(rows[:, :3]) @ mesh.reach
        if gaps.max() > REACH:
            continue
        offsets = (placed(mesh.points, piece.placement) - start)[:, ::2]
        sides = np.packbits(np.hstack([offsets > REACH, offsets < -REACH]), axis=1)[:, 0]
        a, b, c = sides[mesh.triangles.T]
        if (is_near := (a & b & c) == 0).any():  # Its corners are not all beyond one side.
            yield replace(piece, mesh=mesh.part(is_near)) if len(is_near) > WHOLE else piece
