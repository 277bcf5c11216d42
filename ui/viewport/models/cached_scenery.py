"""A scene's model from the cache, if the same pieces have been prepared before."""

import hashlib
import os
from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from ui.viewport.models.batches import Batches
from ui.viewport.models.materials import Cover, Material
from ui.viewport.models.nearby import pieces_near
from ui.viewport.models.scenery import SceneryModel, scenery_model
from ui.viewport.models.textures import Picture
from ui.viewport.transforms import Array
from workbench.common.cache import Entry, source_digest
from workbench.common.progress import Progress
from workbench.meshes.looks import Piece

_KINDS = (SceneryModel, Batches, Material, Cover, Picture)
_PACKAGES = ("ui/viewport/models", "workbench/common", "workbench/meshes")


class CachedScenery:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._pieces = pieces

    def whole(self, progress: Progress | None) -> SceneryModel:
        return self._entry.value(partial(scenery_model, self._pieces), progress)

    def nearby(self, start: Array, progress: Progress | None) -> SceneryModel | None:
        """To show meanwhile. None if the whole is at hand."""
        if os.path.lexists(self._entry.file):
            return None
        return scenery_model([*pieces_near(self._pieces, start)], progress)

    @cached_property
    def _entry(self) -> Entry:
        name = _digest_of(self._pieces, source_digest(*_PACKAGES))
        return Entry(f"{name}.scenery", name, _KINDS)


def _digest_of(pieces: Sequence[Piece], code: str) -> str:
    """The cache itself watches the textures that could be read."""
    meshes = {mesh: n for n, mesh in enumerate(dict.fromkeys(each.mesh for each in pieces))}
    paints = {row: n for n, row in enumerate(dict.fromkeys(each.paints for each in pieces))}
    arrays = [
        np.array([each.placement for each in pieces]),
        np.array([(meshes[each.mesh], paints[each.paints]) for each in pieces]),
        *(each for m in meshes for each in (m.points, m.triangles, m.normals, m.uvs)),
    ]
    shapes = [None if each is None else each.shape for each in arrays]
    present = [os.path.exists(p.texture) for row in paints for p in row if p.texture]  # noqa: PTH110
    digest = hashlib.sha256(
        ascii([code, *paints, present, shapes, *(m.ends for m in meshes)]).encode()
    )
    for each in arrays:
        if each is not None:
            digest.update(each.ravel().data)
    return digest.hexdigest()[:32]
