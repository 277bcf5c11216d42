"""A scene's terrains: the heights of each, and the paint of its layers."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from physics.core.params import InputError
from physics.core.vectors import Vec3
from physics.world.solids import HeightField
from workbench.meshes.looks import Paint
from workbench.unity.document import UnityFile, UnityObject
from workbench.unity.graphics.models import missing
from workbench.unity.poses import Pose, numbers_in
from workbench.unity.sources import Sources
from workbench.unity.track.contents import Land
from workbench.unity.track.terrain_data import TerrainData, read_terrain

MOST_SAMPLES_IN_ALL = 80_000_000
# For a layer whose texture is not there.
_COLOURS = {
    "asphalt|road|tarmac|concrete|pave": (0.30, 0.30, 0.32),
    "snow|ice": (0.88, 0.90, 0.93),
    "sand|beach|desert": (0.76, 0.68, 0.50),
    "grass|moss|forest|green": (0.36, 0.48, 0.25),
    "rock|stone|cliff|gravel|pebble": (0.50, 0.48, 0.45),
    "dirt|mud|soil|earth|ground|path": (0.47, 0.38, 0.27),
}
_UNNAMED = ((0.42, 0.50, 0.32), (0.52, 0.46, 0.36), (0.46, 0.46, 0.46), (0.60, 0.57, 0.45))


class Terrains:
    def __init__(self, sources: Sources) -> None:
        self._sources, self._room = sources, MOST_SAMPLES_IN_ALL
        self._read: dict[str, TerrainData | str] = {}  # Or why it cannot be read.

    @property
    def trees(self) -> int:
        return sum(data.trees for data in self._read.values() if not isinstance(data, str))

    def land_of(self, component: UnityObject, name: str, pose: Pose) -> Land | None:
        """Of a Terrain or a TerrainCollider. Unity neither turns nor scales one."""
        if not component.link("m_TerrainData"):
            return None
        if self._room >= 0:
            data = self._data(component.guid("m_TerrainData"))
            self._room -= data.heights.size // 2  # Each is asked for twice: drawn and solid.
        if self._room < 0:
            raise InputError(f"the terrains have over {MOST_SAMPLES_IN_ALL:,} heights")
        corner = Vec3(*pose.position.tolist())
        field = HeightField(corner, data.cell_x, data.cell_z, data.heights, 0, data.holes)
        paints = tuple(self._paint(layer, n) for n, layer in enumerate(data.layers or [""]))
        return Land(name, field, paints, data.strongest)

    def _data(self, guid: str) -> TerrainData:
        if guid not in self._read:
            try:
                path = self._sources.index.path_of(guid)
                self._read[guid] = read_terrain(path) if path else missing("terrain", guid)
            except InputError as error:
                self._read[guid] = str(error)
        if isinstance(found := self._read[guid], str):
            raise InputError(found)
        return found

    def _paint(self, guid: str, number: int) -> Paint:
        path = self._sources.index.path_of(guid) if guid else None
        named = (c for words, c in _COLOURS.items() if path and re.search(words, path.stem.lower()))
        plain = Paint(next(named, _UNNAMED[number % len(_UNNAMED)]))
        with suppress(InputError):
            return self._textured(path) or plain if path else plain
        return plain

    def _textured(self, path: Path) -> Paint | None:
        for layer in UnityFile(path).objects.values():
            texture = self._sources.graphics.texture_at(layer.guid("m_DiffuseTexture"))
            if texture and texture.is_file():
                size = np.array(numbers_in(layer.vector("m_TileSize", "xy")))
                x, z = (1.0 / np.where(np.abs(size) > 1e-3, size, 1.0)).tolist()
                return Paint((1.0, 1.0, 1.0), texture=texture, tiling=(x, z))
        return None
