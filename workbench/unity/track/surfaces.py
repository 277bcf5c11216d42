"""The surface of each static collider: its physic material, its layer and its tag."""

import struct
from contextlib import suppress

from physics.core.params import InputError
from physics.world.ground import Surface
from physics.world.materials import PhysicsMaterial
from workbench.tracks.surfaces import tidy_name
from workbench.unity.document import UnityFile, UnityObject
from workbench.unity.graphics.models import missing
from workbench.unity.materials import read_material
from workbench.unity.nodes import Node
from workbench.unity.project import settings_folder
from workbench.unity.scene import Scene

LAYERS = 32
_DEFAULT = "Default"


class SceneSurfaces:
    def __init__(self, scene: Scene, notes: list[str]) -> None:
        self._index, self._notes = scene.sources.index, notes
        self.found: list[Surface] = []
        self._numbers: dict[tuple[str, int, str], int] = {}
        self._names: dict[str, int] = {}  # With the last number that was put after each.
        self._materials = {"": (_DEFAULT, PhysicsMaterial())}
        self._default, self._masks, self._layer_names = "", (-1,) * LAYERS, dict[int, str]()
        if not (folder := settings_folder(scene.file.path)):
            return
        with suppress(InputError, ValueError, struct.error):  # A car's import reports that.
            for manager in UnityFile(folder / "DynamicsManager.asset").objects.values():
                self._default = manager.asset("m_DefaultMaterial")
                matrix = bytes.fromhex(manager.require("m_LayerCollisionMatrix").text)
                self._masks = struct.unpack(f"<{LAYERS}i", matrix)
        with suppress(InputError):
            for manager in UnityFile(folder / "TagManager.asset").objects.values():
                names = {n: manager.find(f"layers.Array.data[{n}]") for n in range(LAYERS)}
                self._layer_names = {n: name.text for n, name in names.items() if name}

    def number_of(self, collider: UnityObject, node: Node) -> int:
        key = collider.asset("m_Material") or self._default, node.layer, node.tag
        if key not in self._numbers:
            self._numbers[key] = len(self.found)
            self.found.append(self._surface(*key))
        return self._numbers[key]

    def _surface(self, guid: str, layer: int, tag: str) -> Surface:
        name, material = self._material(guid)
        details = [self._layer_names.get(layer) or f"layer {layer}"] * bool(layer)
        if details := list(dict.fromkeys([*details, *[tag] * (tag != "Untagged")])):
            name = f"{name} ({', '.join(details)})"
        name = stem = tidy_name(name)
        while name in self._names:
            self._names[stem] += 1
            name = f"{stem} {self._names[stem]}"
        self._names[name] = 1
        return Surface(name, material, layer=layer, tag=tag, meets=self._masks[layer])

    def _material(self, guid: str) -> tuple[str, PhysicsMaterial]:
        if guid not in self._materials:
            try:
                if not (path := self._index.path_of(guid)):
                    raise InputError(missing("physic material", guid))
                self._materials[guid] = path.stem, read_material(path).material
            except InputError as error:
                self._materials[guid] = "Unknown", PhysicsMaterial()
                self._notes.append(f"Unity's default physic material stands in: {error}.")
        return self._materials[guid]
