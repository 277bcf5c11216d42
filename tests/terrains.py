"""Writes terrain assets, in Unity's binary format."""

import struct

import numpy as np


def _array(name, item, count, data):
    """A value is its nodes, as depth, name, size, is_array and is_aligned, and then its bytes."""
    nodes = [(0, name, -1, 0, 0), (1, "", -1, 1, 1), (2, "", 4, 0, 0)]
    nodes += [(depth + 2, *rest) for depth, *rest in item]
    return nodes, struct.pack("<i", count) + data + bytes(-len(data) % 4)


def _number(name, layout, value):
    return [(0, name, struct.calcsize(layout), 0, 0)], struct.pack(layout, value)


def _group(name, *members):
    nodes = [(depth + 1, *rest) for each, _ in members for depth, *rest in each]
    return [(0, name, -1, 0, 0), *nodes], b"".join(data for _, data in members)


def _plain(name, values, dtype):
    values = np.asarray(values, dtype)
    return _array(name, [(0, "", values.itemsize, 0, 0)], values.size, values.tobytes())


def _links(name, links):
    item = [(0, "", 12, 0, 0), (1, "m_FileID", 4, 0, 0), (1, "m_PathID", 8, 0, 0)]
    return _array(name, item, len(links), b"".join(struct.pack("<iq", *each) for each in links))


def terrain_asset(heights, scale, version=22, holes=(), layers=(), weights=None):
    """Heights are from 0 to 32766. Weights are by z, x and the four layers, from 0 to 255."""
    axes = (_number(axis, "<f", n) for axis, n in zip("xyz", scale, strict=True))
    maps = _plain("m_Heights", heights, "<i2"), _plain("m_Holes", holes, "u1")
    paint = _links("m_TerrainLayers", [(n + 1, 2) for n in range(len(layers))])
    objects = {
        156: _group(
            "",
            _plain("", list(b"Odd"), "u1"),
            _group("m_SplatDatabase", paint, _links("m_AlphaTextures", [(0, 28)])),
            _group("m_Heightmap", *maps, _group("m_Scale", *axes)),
        )
    }
    if weights is not None:
        sizes = _number("m_Width", "<i", len(weights)), _number("m_TextureFormat", "<i", 4)
        objects[28] = _group("", *sizes, _plain("image data", weights, "u1"))
    head = (
        bytes(48 if version >= 22 else 20)
        + b"2021.3.1f1\0"
        + struct.pack("<i?i", 5, 1, len(objects))
    )
    for class_id, (nodes, _) in objects.items():
        rows, text = b"", b""
        for depth, name, size, is_array, is_aligned in nodes:
            place = len(text) if name else 0x80000000
            rows += struct.pack("<2xBB4xIi4xI", depth, is_array, place, size, 0x4000 * is_aligned)
            rows += bytes(8 * (version >= 19))
            text += name.encode() + b"\0"
        head += struct.pack("<i19xii", class_id, len(nodes), len(text)) + rows + text
        head += bytes(4 * (version >= 21))
    head, body = head + struct.pack("<i", len(objects)), b""
    for kind, (class_id, (_, data)) in enumerate(objects.items()):
        layout = "<qqIi" if version >= 22 else "<qIIi"
        head += bytes(-len(head) % 4) + struct.pack(layout, class_id, len(body), len(data), kind)
        body += data
    head += struct.pack("<ii", 0, len(layers))
    for guid in layers:
        swapped = "".join(low + high for high, low in zip(guid[::2], guid[1::2], strict=True))
        head += b"\0" + bytes.fromhex(swapped) + bytes(4) + b"\0"
    start = len(head)
    sizes = struct.pack(">II", version, start * (version < 22))
    front = bytes(8) + sizes + (struct.pack(">16xq", start) if version >= 22 else b"")
    return front + head[len(front) :] + body
