"""An FBX file's objects and their connections, as the tree that Unity makes of them."""

from collections import ChainMap, defaultdict
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from physics.core.params import InputError
from physics.core.vectors import clamp
from workbench.meshes.fbx.axes import Conversion, Properties
from workbench.meshes.fbx.geometry import has_polygons, material_slots, read_mesh
from workbench.meshes.fbx.records import MOST_UNPACKED, Record, damaged
from workbench.meshes.looks import Paint
from workbench.meshes.model import (
    DEEPEST,
    MOST_NODES,
    MOST_SUBMESHES,
    Geometry,
    ImportSettings,
    ModelMaterial,
    ModelNode,
)

_SCENE = (0, "Model::Scene")  # In FBX 7 objects go by number, and in FBX 6 by name.


def fbx_nodes(path: Path, file: Record, settings: ImportSettings) -> list[ModelNode]:
    if not file.first("Objects").name:
        raise InputError("it is no FBX file of version 6 or 7; export it again")
    if not file.first("Connections").name:
        raise damaged("it is cut short")
    return _Objects(path, file, settings).nodes()


def _name(record: Record) -> str:
    named = next((each for each in record.values if isinstance(each, str)), "")
    return named.split("::", 1)[-1]


class _Objects:
    def __init__(self, path: Path, file: Record, settings: ImportSettings) -> None:
        self._path, self._settings, objects = path, settings, file.first("Objects")
        stated = next(file.each("GlobalSettings"), objects.first("GlobalSettings"))
        self._conversion = Conversion(Properties(stated.properties()), settings)
        self._defaults = {
            kind.text(): kind.first("PropertyTemplate").properties()
            for kind in file.first("Definitions").each("ObjectType")
        }
        by_key = {each.values[0]: each for each in objects.children if each.values}
        # By its parent's key and its class: each child, and the property that it is connected to.
        self._under: defaultdict[tuple[Any, str], list[tuple[Record, str]]] = defaultdict(list)
        for link in file.first("Connections").children:
            if len(link.values) > 2 and (child := by_key.get(link.values[1])):
                self._under[link.values[2], child.name].append((child, link.text(3)))
        # What many nodes share is read once, or a small file could take hours.
        self._has_polygons, self._slots = cache(has_polygons), cache(material_slots)
        self._size = cache(Record.size)
        self._materials: dict[Record, ModelMaterial] = {}
        self._geometries: dict[tuple[Record, bytes], Geometry] = {}
        self._submeshes = self._unpacked = 0

    def _children(self, parent: Record, kind: str) -> list[Record]:
        return [child for child, _ in self._under.get((parent.values[0], kind), ())]

    def _properties(self, record: Record) -> Properties:
        return Properties(ChainMap(record.properties(), self._defaults.get(record.name, {})))

    def nodes(self) -> list[ModelNode]:
        tops = [child for key in _SCENE for child, _ in self._under.get((key, "Model"), ())]
        is_collapsed = len(tops) == 1 and not self._settings.keeps_root
        found = [] if is_collapsed else [ModelNode("RootNode")]
        waiting: list[tuple[Record, int, Properties | None, int]]
        waiting, seen = [(top, len(found) - 1, None, 0) for top in reversed(tops)], set()
        while waiting:
            record, parent, above, depth = waiting.pop()
            if record in seen:
                continue
            if depth > DEEPEST or len(found) >= MOST_NODES:
                raise InputError(f"it has over {MOST_NODES:,} objects, or {DEEPEST} levels of them")
            seen.add(record)
            own = self._properties(record)
            children = reversed(self._children(record, "Model"))
            waiting += [(child, len(found), own, depth + 1) for child in children]
            node = ModelNode(_name(record), parent, *self._conversion.transform(own, above))
            found.append(self._with_mesh(node, record, own))
        return found

    def _with_mesh(self, node: ModelNode, record: Record, own: Properties) -> ModelNode:
        shape = next(
            filter(self._has_polygons, (record, *self._children(record, "Geometry"))), None
        )
        if not shape:
            return node
        slots, placement = self._slots(shape), self._conversion.of_vertices(own)
        self._submeshes += len(slots)
        if len(slots) > MOST_SUBMESHES or self._submeshes > 10 * MOST_NODES:
            raise InputError(f"it has too many materials; a mesh may have {MOST_SUBMESHES:,}")
        key = shape, (placement + 0.0).tobytes()  # A node with another pivot needs other vertices.
        if key not in self._geometries:
            self._unpacked += self._size(shape)
            if self._unpacked > MOST_UNPACKED:
                raise InputError("its meshes, with a copy for each pivot, unpack to over 1 GB")
            read = partial(read_mesh, shape, placement)
            self._geometries[key] = Geometry(self._path, node.name, read)
        listed = dict(enumerate(self._children(record, "Material")))
        materials = [self._material(listed[n]) if n in listed else ModelMaterial() for n in slots]
        if old := _file_of(self._children(record, "Texture")):  # FBX 6 gives it to the node.
            materials = [replace(each, texture=each.texture or old) for each in materials]
        return replace(
            node,
            geometry=self._geometries[key],
            materials=tuple(materials),
            is_skinned=(shape.values[0], "Deformer") in self._under,
            is_visible=own.number("Visibility", 1.0) != 0.0,
        )

    def _material(self, record: Record) -> ModelMaterial:
        if record in self._materials:
            return self._materials[record]
        own = self._properties(record)
        red, green, blue = (clamp(each, 0.0, 1.0) for each in own.numbers("DiffuseColor", 3, 0.8))
        # Many exporters write a factor of 1 for what is opaque.
        opacity = own.number("Opacity", 1.0 - own.number("TransparencyFactor") % 1.0)
        textures = self._under.get((record.values[0], "Texture"), ())
        main = [each for each, to in textures if to == "DiffuseColor" or "base" in to.lower()]
        paint = Paint((red, green, blue), clamp(opacity, 0.0, 1.0))
        self._materials[record] = ModelMaterial(_name(record), paint, _file_of(main))
        return self._materials[record]


def _file_of(textures: list[Record]) -> str:
    """Of the first. A real one has a dozen children or so."""
    texture = Record("", [], textures[0].children[:100] if textures else [])
    return texture.first("RelativeFilename").text() or texture.first("FileName").text()
