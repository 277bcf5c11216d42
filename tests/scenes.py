"""Generated scenes and terrain assets."""

import struct
from pathlib import Path

import numpy as np

from tests.workbench.meshes.writing import write_fbx
from tests.workbench.unity.conftest import Prefab, link
from workbench.unity.track.loading import load_track

CUBE, CYLINDER, PLANE = (
    f"{{fileID: {n}, guid: 0000000000000000e000000000000000, type: 0}}"
    for n in (10202, 10206, 10209)
)
QUARTER_TURN = (0, 0.5**0.5, 0, 0.5**0.5)  # To the right.


class Scene(Prefab):
    def __init__(self, folder, name="Track.unity"):
        super().__init__(folder / "Assets" / name)

    def part(self, class_id, kind, on, **fields):
        return self.document(class_id, kind, {"m_GameObject": link(-on), **fields})

    def box(self, name="Box", size=(1, 1, 1), collider=None, **placement):
        made = self.object(name, **placement)
        self.add("BoxCollider", made, m_Size=size, m_Center=(0, 0, 0), **(collider or {}))
        return made

    def floor(self, side=400, height=0, **collider):
        return self.box("Floor", (side, 1, side), collider, at=(0, height - 0.5, 0))

    def drawn(self, on, mesh=CUBE):
        self.part(33, "MeshFilter", on, m_Mesh=mesh)
        return self.part(23, "MeshRenderer", on, m_Enabled=1)

    def label(self, on, layer=0, tag="Untagged"):
        after = self.lines.index(f"--- !u!1 &{-on}") + 2
        self.lines[after:after] = [f"  m_Layer: {layer}", f"  m_TagString: {tag}"]

    def terrain(self, data, **placement):
        guid, made = self.asset("Land.asset", ""), self.object("Land", **placement)
        self.path.with_name("Land.asset").write_bytes(data)
        for class_id, kind in ((154, "TerrainCollider"), (218, "Terrain")):
            self.part(class_id, kind, made, m_TerrainData=asset_link(guid, 15600000))

    def model(self, name, nodes, copies=1):
        """Instances of an FBX file that has Generate Colliders on."""
        self.asset(name, "", "ModelImporter:\n  meshes:\n    addColliders: 1\n")
        write_fbx((model := self.beside(name)).path, nodes)
        for _ in range(copies):
            self.place(model)

    def settings(self, name, class_id, fields):
        file = Prefab(Path(self.path.parents[1], "ProjectSettings", f"{name}.asset"))
        file.document(class_id, name, fields)
        file.save()

    def track(self):
        return load_track(self.save())


def asset_link(guid, file_id=13400000):
    return f"{{fileID: {file_id}, guid: {guid}, type: 2}}"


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
