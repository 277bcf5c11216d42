"""A TerrainData asset: its heights, its holes, and the layers that are painted on it."""

import struct
from contextlib import suppress
from dataclasses import dataclass
from math import isqrt
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from physics.core.params import InputError
from workbench.common.files import blaming, read_bytes
from workbench.unity.track.binary import BinaryFile, Rows

MOST_SAMPLES = 4097  # Along a side, which is Unity's own limit.
MOST_LAYERS = 32
LARGEST = 1e6  # m
_TERRAIN_DATA = 156
_HIGHEST = 32766
_CHANNELS = {4: (0, 1, 2, 3), 5: (1, 2, 3, 0)}  # Where RGBA32 and ARGB32 keep red to alpha.
_LINK = "<iq"  # The file, and the id in it.


@dataclass(frozen=True, eq=False)
class TerrainData:
    heights: NDArray[np.float32]  # By z and then x, m.
    cell_x: float
    cell_z: float
    holes: NDArray[np.bool_] | None = None  # By cell.
    layers: tuple[str, ...] = ()  # The GUID of each; empty where it is not known.
    strongest: NDArray[np.uint8] | None = None  # Which layer, over a grid of its own.
    trees: int = 0


def read_terrain(path: Path) -> TerrainData:
    with blaming(path):
        return terrain_in(read_bytes(path))


def terrain_in(data: bytes) -> TerrainData:
    file = BinaryFile(data)
    if not (ids := file.ids_of(_TERRAIN_DATA)):
        raise InputError("it holds no terrain")
    tree = file.read(ids[0])
    samples = _rows(tree, "m_Heightmap", "m_Heights")
    side = isqrt(samples.length)
    if not 2 <= side <= MOST_SAMPLES or len(samples.data) != 2 * side * side:
        raise InputError(f"its heights are not a square of 2 to {MOST_SAMPLES} a side")
    x, y, z = (_number(tree, "<f", "m_Heightmap", "m_Scale", axis) for axis in "xyz")
    if not (0.0 < x * side <= LARGEST and 0.0 <= y <= LARGEST and 0.0 < z * side <= LARGEST):
        raise InputError(f"its size is not between 0 and {LARGEST:,.0f} m")
    heights = np.frombuffer(samples.data, "<i2").reshape(side, side) * (y / _HIGHEST)
    holes, layers, strongest, trees = None, tuple[str, ...](), None, 0
    with suppress(InputError):  # Before 2019.3 there are none.
        cells = np.frombuffer(_rows(tree, "m_Heightmap", "m_Holes").data, np.uint8)
        if len(cells) == (side - 1) ** 2 and not cells.all():
            holes = cells.reshape(side - 1, side - 1) == 0
    with suppress(InputError):  # It can be driven on without its paint.
        links = _links(tree, "m_TerrainLayers")[:MOST_LAYERS]
        layers = tuple(file.guids[n - 1] if 0 < n <= len(file.guids) else "" for n, _ in links)
        strongest = _strongest(file, _links(tree, "m_AlphaTextures"), len(layers))
    with suppress(InputError):
        trees = _rows(tree, "m_DetailDatabase", "m_TreeInstances").length
    return TerrainData(heights.astype(np.float32), x, z, holes, layers, strongest, trees)


def _strongest(
    file: BinaryFile, textures: list[tuple[int, int]], layers: int
) -> NDArray[np.uint8] | None:
    """Each texture holds the weights of four layers."""
    weights = []
    for _, file_id in textures[: (layers + 3) // 4]:
        if file_id not in file.ids_of(28):
            return None
        texture = file.read(file_id)
        side, kind = (_number(texture, "<i", key) for key in ("m_Width", "m_TextureFormat"))
        pixels = np.frombuffer(_rows(texture, "image data").data, np.uint8)[: 4 * side * side]
        if side < 1 or kind not in _CHANNELS or len(pixels) < 4 * side * side:
            return None
        weights += [pixels.reshape(side, side, 4)[..., channel] for channel in _CHANNELS[kind]]
    if len({each.shape for each in weights}) != 1:
        return None
    return np.asarray(np.stack(weights[:layers], axis=-1).argmax(axis=-1), np.uint8)


def _member(tree: Any, kind: type, *names: str) -> Any:
    for name in names:
        tree = tree.get(name) if isinstance(tree, dict) else None
    if not isinstance(tree, kind):
        raise InputError(f"it has no {'.'.join(names)}; save it again in Unity")
    return tree


def _rows(tree: Any, *names: str) -> Rows:
    return Rows(*_member(tree, Rows, *names))


def _number(tree: Any, layout: str, *names: str) -> Any:
    if len(data := _member(tree, memoryview, *names)) != struct.calcsize(layout):
        raise InputError(f"its {'.'.join(names)} is no number; save it again in Unity")
    return struct.unpack(layout, data)[0]


def _links(tree: Any, name: str) -> list[tuple[int, int]]:
    count, data = _rows(tree, "m_SplatDatabase", name)
    if len(data) != count * (size := struct.calcsize(_LINK)):
        return []
    return list(struct.iter_unpack(_LINK, data[: MOST_LAYERS * size]))
