"""Lines that keep their width on the screen, which core OpenGL does not draw by itself."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from ui.viewport.mesh import ATTRIBUTE_SIZES, Mesh, quads
from ui.viewport.transforms import Array

TURN = np.linspace(0.0, 2.0 * np.pi, 25)
CIRCLE = np.stack([np.cos(TURN), 0.0 * TURN, np.sin(TURN)], axis=-1)  # Level, of radius 1.


class Stroke(NamedTuple):
    points: Array  # Along one line, or else in pairs: the ends of separate ones.
    colour: str
    width: float = 2.0  # In pixels.
    taper: float = 1.0  # The share of that width which is left at the end of each piece.


def arrow(start: Array, reach: Array, colour: str, head: float) -> list[Stroke]:
    """`head` is the length of the point, which shrinks to fit a short arrow."""
    length = float(np.linalg.norm(reach))
    if length < 0.1 * head:
        return []
    size = min(length / head, 1.0)
    neck = start + reach * (1.0 - size * head / length)
    return [
        Stroke(np.array([start, neck]), colour, 3.0),
        Stroke(np.array([neck, start + reach]), colour, 13.0 * size, taper=0.0),
    ]


def stroke_mesh(strokes: Iterable[Stroke]) -> Mesh:
    """Each vertex has its line's direction for a normal; stroke.vert moves it to one side."""
    pieces = [np.empty((0, 4, sum(ATTRIBUTE_SIZES)), np.float32)]
    for points, colour, width, taper in strokes:
        starts, ends = (points[:-1], points[1:]) if points.ndim == 2 else points.swapaxes(0, 1)
        piece = np.zeros((len(starts), *pieces[0].shape[1:]), np.float32)
        piece[:, :2, :3], piece[:, 2:, :3] = starts[:, None], ends[:, None]
        piece[..., 3:6] = (ends - starts)[:, None]
        tint = QColor(colour)
        piece[..., 6:9] = tint.redF(), tint.greenF(), tint.blueF()
        piece[..., 9] = -1.0, 1.0, -1.0, 1.0
        piece[..., 10] = width, width, width * taper, width * taper
        pieces.append(piece)
    return quads(np.concatenate(pieces))
