"""Meshes that a text file holds: Mesh objects, and ProBuilder's scripts."""

import re
from itertools import count, takewhile

import numpy as np
from numpy.typing import NDArray

from physics.core.params import InputError
from physics.parts.mass import Floats
from workbench.meshes.mesh import Mesh
from workbench.meshes.model import MOST_SUBMESHES
from workbench.meshes.polygons import Polygons, mesh_of
from workbench.unity.document import REPAIR, UnityObject

_FORMATS = ("<f4", "<f2", "u1", "i1", "<u2", "<i2", "u1", "i1", "<u2", "<i2", "<u4", "<i4")
_MOST_INDICES = 10  # For each stored value. A polygon has three for each corner, which has three.
_SIZES_OF_TOPOLOGIES = {0: 3, 2: 4}  # Triangles and quads; the rest are lines and points.


def _rows(source: UnityObject, array: str, key: str) -> list[str]:
    rows = (f"{array}.Array.data[{index}]" for index in count())
    return list(takewhile(lambda row: source.find(f"{row}.{key}"), rows))


def _whole(source: UnityObject, path: str) -> int:
    found = source.find(path)
    if found and not 0 <= found.integer() < 2**32:
        raise found.error(f"it is out of range; {REPAIR}")
    return found.integer() if found else 0


def _bytes(source: UnityObject, path: str) -> bytes:
    try:
        return bytes.fromhex(source.require(path).text)
    except InputError:
        raise
    except ValueError:
        raise source.error(f"{path} is not hexadecimal; {REPAIR}") from None


def check_stored_mesh(source: UnityObject) -> None:
    """Without parsing it."""
    if re.search(r"\n  m_MeshCompression: [1-9]", source.file.text[source.start : source.end]):
        raise source.error("the mesh is compressed; turn Mesh Compression off")


def stored_mesh(source: UnityObject) -> Mesh:
    try:
        channels = _channels(source)
        kind = "<u4" if _whole(source, "m_IndexFormat") else "<u2"
        data, parts, sizes = _bytes(source, "m_IndexBuffer"), [], []
        if len(rows := _rows(source, "m_SubMeshes", "indexCount")) > MOST_SUBMESHES:
            raise source.error(f"the mesh has over {MOST_SUBMESHES:,} submeshes")
        if sum(_whole(source, f"{row}.indexCount") for row in rows) > 4 * len(data):
            raise ValueError  # Submeshes may share indices, but hardly all of them eight times.
        for row in rows:
            size = _SIZES_OF_TOPOLOGIES.get(_whole(source, f"{row}.topology"), 0)
            number = _whole(source, f"{row}.indexCount") // size * size if size else 0
            indices = np.frombuffer(data, kind, number, _whole(source, f"{row}.firstByte"))
            parts.append(indices.astype(np.int64) + _whole(source, f"{row}.baseVertex"))
            sizes.append(np.full(number // (size or 1), size))
        corners = np.concatenate(parts)
        # Tangents and colours came before the UVs in 2018, with six more channels.
        normals, uvs = channels.get(1), channels.get(4 if source.find(_channel(8)) else 3)
        polygons = Polygons(
            channels[0][:, :3].reshape(len(channels[0]), 3),
            corners,
            np.concatenate(sizes),
            np.repeat(np.arange(len(sizes)), [len(each) for each in sizes]),
            None if normals is None or normals.shape[1] < 3 else normals[corners, :3],
            None if uvs is None or uvs.shape[1] < 2 else uvs[corners, :2],
        )
    except InputError:
        raise
    except (ValueError, LookupError, TypeError):
        raise source.error(f"the mesh's data is damaged or in another file; {REPAIR}") from None
    return mesh_of(polygons, np.eye(4), len(sizes))


def _channel(index: int) -> str:
    return f"m_VertexData.m_Channels.Array.data[{index}].stream"


def _channels(source: UnityObject) -> dict[int, Floats]:
    """Streams follow one another, each from a multiple of 16 bytes."""
    data = _bytes(source, "m_VertexData._typelessdata")
    vertices = _whole(source, "m_VertexData.m_VertexCount")
    keys = ("stream", "offset", "format", "dimension")
    listed = [
        (index, stream, offset, np.dtype(_FORMATS[kind]), dimension & 15)
        for index, row in enumerate(_rows(source, "m_VertexData.m_Channels", "stream")[:16])
        for stream, offset, kind, dimension in [[_whole(source, f"{row}.{key}") for key in keys]]
        if dimension & 15
    ]
    found, start = {}, 0
    for stream in sorted({row[1] for row in listed}):
        own = [row for row in listed if row[1] == stream]
        stride = sum(kind.itemsize * width for *_, kind, width in own)
        for index, _, offset, kind, width in own:
            view: NDArray[np.generic]
            view = np.ndarray(
                (vertices, width), kind, data, start + offset, (stride, kind.itemsize)
            )
            with np.errstate(invalid="ignore"):
                found[index] = view.astype(np.float64)
        start += -(-stride * vertices // 16) * 16
    return found


def is_probuilder(script: UnityObject) -> bool:
    return script.has_field("m_Positions") and script.has_field("m_Faces")


def probuilder_mesh(script: UnityObject) -> Mesh:
    def vectors(array: str, axes: str) -> Floats:
        rows = [[s.number() for s in script.vector(row, axes)] for row in _rows(script, array, "x")]
        return np.array(rows, np.float64).reshape(-1, len(axes))

    points, uvs = vectors("m_Positions", "xyz"), vectors("m_Textures0", "xy")
    faces = _rows(script, "m_Faces", "m_SmoothingGroup")
    claimed = sum(_whole(script, f"{face}.m_Indexes.Array.size") for face in faces)
    if claimed > _MOST_INDICES * len(script.properties):
        raise script.error(f"the mesh's faces claim far more corners than it has; {REPAIR}")
    indices = [_face(script, face) for face in faces]
    corners = np.concatenate([np.zeros(0, np.int64), *indices])
    slots = [min(_whole(script, f"{face}.m_SubmeshIndex"), MOST_SUBMESHES - 1) for face in faces]
    submeshes = np.repeat(np.array(slots, np.int64), [len(each) // 3 for each in indices])
    has_uvs = len(uvs) == len(points) and ((corners >= 0) & (corners < len(uvs))).all()
    sizes = np.full(len(submeshes), 3)
    polygons = Polygons(points, corners, sizes, submeshes, None, uvs[corners] if has_uvs else None)
    return mesh_of(polygons, np.eye(4), max(slots, default=0) + 1)


def _face(script: UnityObject, face: str) -> NDArray[np.int64]:
    """An override sets single indices of what the source has as one hexadecimal text."""
    path = f"{face}.m_Indexes"
    data = _bytes(script, path) if script.find(path) else b""
    indices = np.frombuffer(data, "<i4", len(data) // 4).tolist()
    if script.find(f"{path}.Array.size"):
        size = _whole(script, f"{path}.Array.size")
        indices = (indices + [0] * size)[:size]
    for index in range(len(indices)):
        if script.find(f"{path}.Array.data[{index}]"):
            indices[index] = _whole(script, f"{path}.Array.data[{index}]")
    return np.array(indices[: len(indices) // 3 * 3], np.int64)
