"""Paints that can be drawn together. Their colours go in the vertices."""

from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ui.viewport.models.textures import Picture, read_picture, side_for
from ui.viewport.transforms import Array
from workbench.common.progress import Progress, tracked
from workbench.meshes.looks import Paint, Piece


class Cover(IntEnum):
    OPAQUE = 0
    CUT_OUT = 1
    BLENDED = 2


class Material(NamedTuple):
    cover: Cover
    picture: Picture | None


class Palette:
    """Reads the pieces' textures, and numbers their materials."""

    def __init__(self, pieces: Iterable[Piece], progress: Progress | None = None) -> None:
        files = {_file_of(paint) for piece in pieces for paint in piece.paints if paint.texture}
        side = side_for(len(files))
        self._pictures = {
            (path, keeps_alpha): read_picture(path, side, keeps_alpha)
            for path, keeps_alpha in tracked(files, progress, every=1)
            if path
        }
        self._numbers: dict[Material, int] = {}

    @property
    def materials(self) -> tuple[Material, ...]:
        return tuple(self._numbers)

    def mix(self, paint: Paint, has_uvs: bool) -> tuple[int, Array]:
        """The material's number, and the colour with its opacity."""
        path, keeps_alpha = _file_of(paint)
        picture = self._pictures[path, keeps_alpha] if path else None
        colour = np.nan_to_num([*paint.colour, paint.opacity]).clip(0.0, 1.0)
        if picture and not has_uvs:
            colour, picture = colour * picture.mean, None
        cover = Cover.CUT_OUT if picture and paint.is_cut_out else Cover.OPAQUE
        material = Material(Cover.BLENDED if paint.opacity < 1.0 else cover, picture)
        return self._numbers.setdefault(material, len(self._numbers)), colour


def _file_of(paint: Paint) -> tuple[Path | None, bool]:
    return paint.texture, paint.is_cut_out or paint.opacity < 1.0
