"""Writes small FBX and OBJ files.

`write_fbx(path, [Node("Body", shape_of(mesh), children=[...])])` gives a file in metres whose
meshes Unity would import as they are given.
"""

import struct
import zlib
from dataclasses import dataclass, field
from itertools import count

import numpy as np

FORMS = ("binary-7400", "binary-7500", "binary-6100", "ascii-7400", "ascii-6100")
METRES = {"UnitScaleFactor": 100.0}
MIRROR = np.array([-1.0, 1.0, 1.0])


@dataclass(eq=False)
class Shape:
    """In the file's own axes. Normals and UVs are by corner, and slots by polygon."""

    points: list
    polygons: list
    slots: list | None = None
    normals: list | None = None
    uvs: list | None = None


@dataclass(eq=False)
class Material:
    name: str
    colour: tuple = (0.8, 0.8, 0.8)
    texture: str = ""


@dataclass(eq=False)
class Node:
    """`properties` go by their names in the file, such as "Lcl Translation"."""

    name: str
    shape: Shape | None = None
    properties: dict = field(default_factory=dict)
    children: list = field(default_factory=list)
    materials: list = field(default_factory=list)


def shape_of(mesh):
    """From a `Mesh` in Unity's axes."""
    return Shape((mesh.points * MIRROR).tolist(), mesh.triangles[:, ::-1].tolist())


def paths_in(model):
    """Each node's, from the root's empty one, as in `wheels/front`."""
    found = [""]
    for node in model.nodes[1:]:
        found.append(f"{found[node.parent]}/{node.name}" if node.parent else node.name)
    return found


def write_fbx(path, nodes, form="binary-7400", settings=METRES, defaults=None):
    path.write_bytes(spelt(records_of(nodes, form, settings, defaults), form))
    return path


def write_obj(path, pieces):
    """A group for each `Piece`, which is in Unity's axes."""
    lines, first = [], 1
    for piece in pieces:
        shape = shape_of(piece.mesh)
        lines += [f"g {piece.name}", *("v {} {} {}".format(*point) for point in shape.points)]
        lines += ["f {} {} {}".format(*(first + i for i in face)) for face in shape.polygons]
        first += len(shape.points)
    path.write_text("\n".join(lines) + "\n")
    return path


def record(name, *values, children=()):
    return name, list(values), list(children)


def records_of(nodes, form="binary-7400", settings=METRES, defaults=None):
    """The top records, each as its name, its values and its children."""
    scene = _Scene(form.endswith("6100"))
    for node in nodes:
        scene.add_node(node, "Model::Scene" if scene.is_old else 0)
    stated = record("GlobalSettings", children=[scene.properties(settings)])
    template = record("PropertyTemplate", "FbxNode", children=[scene.properties(defaults or {})])
    return [
        *([] if scene.is_old else [stated]),
        record("Definitions", children=[record("ObjectType", "Model", children=[template])]),
        record("Objects", children=scene.objects + [stated] * scene.is_old),
        record("Connections", children=scene.links),
    ]


class _Scene:
    def __init__(self, is_old):
        self.is_old, self.objects, self.links = is_old, [], []
        self._ids, self._keys = count(5_000_000_000), {}

    def properties(self, values):
        table, row = ("Properties60", "Property") if self.is_old else ("Properties70", "P")
        between = [""] * (2 if self.is_old else 3)
        rows = [record(row, n, *between, *np.ravel(v).tolist()) for n, v in values.items()]
        return record(table, children=rows)

    def add_node(self, node, parent):
        inside = [self.properties(node.properties)]
        inside += _geometry(node.shape) if node.shape and self.is_old else []
        key = self._add(node, "Model", node.name, inside, parent)
        if node.shape and not self.is_old:
            self._add(node.shape, "Geometry", "", _geometry(node.shape), key)
        for material in node.materials:
            colour = [self.properties({"DiffuseColor": material.colour})]
            own = self._add(material, "Material", material.name, colour, key)
            if file := material.texture:
                owner = [key] if self.is_old else [own, "DiffuseColor"]
                self._add(file, "Texture", file, [record("RelativeFilename", file)], *owner)
        for child in node.children:
            self.add_node(child, key)

    def _add(self, thing, kind, name, children, *parent):
        if thing not in self._keys:
            head = [f"{kind}::{name}", "Mesh"]
            head = head if self.is_old else [next(self._ids), *head]
            self._keys[thing] = head[0]
            self.objects.append(record(kind, *head, children=children))
        values = "OP" if parent[1:] else "OO", self._keys[thing], *parent
        self.links.append(record("Connect" if self.is_old else "C", *values))
        return self._keys[thing]


def _geometry(shape):
    indices = [i for *first, last in shape.polygons for i in (*first, ~last)]
    found = [
        record("Vertices", np.ravel(shape.points).astype("<f8")),
        record("PolygonVertexIndex", np.array(indices, "<i4")),
    ]
    for layer, name, mapping, rows, kind in (
        ("Material", "Materials", "ByPolygon", shape.slots, "<i4"),
        ("Normal", "Normals", "ByPolygonVertex", shape.normals, "<f8"),
        ("UV", "UV", "ByPolygonVertex", shape.uvs, "<f8"),
    ):
        if rows is not None:
            how = [record("MappingInformationType", mapping)]
            how += [record("ReferenceInformationType", "Direct")]
            numbers = record(name, np.ravel(rows).astype(kind))
            found.append(record(f"LayerElement{layer}", 0, children=[*how, numbers]))
    return found


def spelt(records, form="binary-7400"):
    """A form that starts with "big" is binary and big-endian."""
    version = int(form[-4:])
    if form.startswith("ascii"):
        return "\n".join(["; FBX project file", *_lines(records, version), ""]).encode()
    order = ">" if form.startswith("big") else "<"
    data = bytearray(
        b"Kaydara FBX Binary  \0\x1a" + struct.pack(f"{order}?I", order == ">", version)
    )
    _pack(data, records, version, order)
    return bytes(data)


def _lines(records, version):
    for name, values, children in records:
        if values and isinstance(values[0], np.ndarray):
            rows = np.array_split(values[0], len(values[0]) // 12 + 1)
            numbers = "\n,".join(",".join(map(repr, row.tolist())) for row in rows)
            counted = f"*{len(values[0])} {{\na: {numbers}\n}}"
            yield f"{name}: {counted if version >= 7000 else numbers}"
            continue
        line = f"{name}: " + ", ".join(f'"{v}"' if isinstance(v, str) else repr(v) for v in values)
        yield line + " {" * bool(children)
        if children:
            yield from (f"\t{each}" for each in _lines(children, version))
            yield "}"


def _pack(data, records, version, order):
    head = struct.Struct(order + ("QQQB" if version >= 7500 else "IIIB"))
    for name, values, children in records:
        if version < 7000 and values and isinstance(values[0], np.ndarray):
            values = values[0].tolist()
        start, packed = len(data), b"".join(_packed(value, order) for value in values)
        data += bytes(head.size) + name.encode() + packed
        if children:
            _pack(data, children, version, order)
        head.pack_into(data, start, len(data), len(values), len(packed), len(name))
    data += bytes(head.size)


def _packed(value, order):
    """Arrays are always little-endian. Bytes are taken as they are."""
    if isinstance(value, bytes):
        return value
    if isinstance(value, np.ndarray):
        is_zipped = len(value) > 9
        stored = zlib.compress(value.tobytes()) if is_zipped else value.tobytes()
        code = b"d" if value.dtype.kind == "f" else b"i"
        return code + struct.pack("<III", len(value), is_zipped, len(stored)) + stored
    if isinstance(value, str):
        text = "\0\1".join(reversed(value.split("::", 1))).encode()
        return b"S" + struct.pack(f"{order}I", len(text)) + text
    if isinstance(value, float):
        return b"D" + struct.pack(f"{order}d", value)
    return (
        b"I" + struct.pack(f"{order}i", value)
        if abs(value) < 2**31
        else b"L" + struct.pack(f"{order}q", value)
    )
