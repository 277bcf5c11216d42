"""A scene's objects, components and assets as scripts are given them. Each is read once."""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from math import isfinite
from typing import Any

from physics.core.params import InputError
from physics.core.vectors import IDENTITY, Quat, Vec3, normalised
from workbench.common.files import MEGABYTE, digest_of
from workbench.scripting.remarks import Remark, Where
from workbench.scripting.world import Component, Data, Reference, SceneObject, references_in
from workbench.unity.document import ClassId, UnityFile, UnityObject
from workbench.unity.hierarchy import COLLIDERS
from workbench.unity.instances import stored
from workbench.unity.nodes import Node
from workbench.unity.scene import TRANSFORMS, Scene
from workbench.unity.script_files import TEXT_SUFFIXES, ScriptFiles
from workbench.unity.scripts.data import data_of

_MOST_DATA = 256 * 1024  # Characters, of a script that is not the car's.
_MOST_ASSET_BYTES = MEGABYTE
_TYPE = re.compile(r"\s*(\w{1,100}):")
_WITH_DATA = (
    *(ClassId.RIGIDBODY, ClassId.WHEEL_COLLIDER, ClassId.MESH_COLLIDER, *COLLIDERS),
    *(ClassId.CONSTANT_FORCE, ClassId.MONO_BEHAVIOUR),
)
_PACKAGE_SCRIPTS = {
    "PlayerInput": ("m_Actions", "m_NotificationBehavior"),
    "BehaviorParameters": ("m_BrainParameters", "m_BehaviorName"),
    "DecisionRequester": ("DecisionPeriod", "TakeActionsBetweenDecisions"),
    "PhotonView": ("ObservedComponents", "Synchronization"),
    "NetworkObject": ("GlobalObjectIdHash",),
}
_MAIN_ASSET, _TEXT_ASSET = 11400000, 4900000


class SceneObjects:
    def __init__(self, scene: Scene, nodes: Mapping[int, Node], files: ScriptFiles) -> None:
        self._scene, self._nodes, self._files = scene, nodes, files
        self._objects: dict[Node, SceneObject] = {}
        self._orders: dict[str, int] = {}
        # The rest go by key, and hold what has been read so far.
        self.components: dict[str, Component] = {}
        self.stored: dict[str, UnityObject] = {}  # Where each component and asset is.
        self.referred: dict[str, list[str]] = {}  # The keys in a component's references.
        self.targets: dict[str, Node] = {}
        self.assets: dict[str, tuple[str, int]] = {}  # The GUID and the file id.
        self.asset_files: dict[str, str] = {}  # From the project's folder.
        self.asset_digests: dict[str, str] = {}

    def key_of(self, node: Node) -> str:
        if node.game_object:
            return node.game_object.key
        return f"object {node.transform.key if node.transform else node.instance}"

    @cached_property
    def _attached(self) -> dict[Node, list[UnityObject]]:
        found, apart = (
            defaultdict(list),
            (ClassId.GAME_OBJECT, ClassId.PREFAB_INSTANCE, *TRANSFORMS),
        )
        for each in self._scene.objects.values():
            if each.class_id not in apart and not each.stripped:
                with suppress(InputError):
                    if node := self._nodes.get(each.link("m_GameObject")):
                        found[node].append(each)
        return found

    @cached_property
    def _model_roots(self) -> set[Node | None]:
        return {self._nodes.get(self._scene.roots.get(i, 0)) for i in self._scene.models}

    def object_of(self, node: Node, is_own: bool = False) -> SceneObject:
        """Without its children."""
        key, parts = self.key_of(node), self._attached.get(node, [])
        if node not in self._objects:
            fields: dict[str, Any] = {"name": "", "is_placed": False}
            with suppress(InputError):
                fields |= _naming(node)
                if node.game_object and len(parts) > 1:
                    listed = {i: n for n, i in enumerate(node.game_object.links("m_Component"))}
                    parts = sorted(parts, key=lambda part: listed.get(part.file_id, len(listed)))
                fields |= _placing(node)
            transform = node.transform.key if node.transform else f"transform of {key}"
            self.components[transform] = Component("Transform", key)
            for part in parts:
                self._add(part.key, part, key, is_own)
            keys = (transform, *(part.key for part in parts))
            self.targets |= dict.fromkeys((key, *keys), node)
            self._objects[node] = SceneObject(
                parent=self.key_of(node.parent) if node.parent else "",
                components=keys,
                is_partial=not node.transform or node in self._model_roots,
                **fields,
            )
        elif is_own:
            for part in parts:
                if _is_large(part) and not self.components[part.key].data:
                    self._add(part.key, part, key, is_own)
        return self._objects[node]

    def _add(self, key: str, source: UnityObject, owner: str, is_own: bool, guid: str = "") -> None:
        """`guid` is that of the asset that holds it."""
        original = stored(source)
        named = _TYPE.match(original.file.text, original.start, original.end)
        found = Component(named[1] if named else "Component", owner)
        with suppress(InputError):  # What is damaged has no data.
            if source.class_id == ClassId.MONO_BEHAVIOUR:
                found = replace(found, **self._script(source))
            is_drawn = not found.script and source.has_field("m_RaycastTarget")
            if source.class_id in _WITH_DATA and not is_drawn and (is_own or not _is_large(source)):
                data = data_of(source, lambda i, other: self.reference(i, other or guid))
                found = replace(found, data=data, is_enabled=data.get("m_Enabled") != "0")
        if found.script or found.type == "PlayerInput" or source.class_id != ClassId.MONO_BEHAVIOUR:
            own: Data = {name: v for name, v in found.data.items() if name != "m_Script"}
            self.referred[key] = list(dict.fromkeys(references_in(own)))
        self.components[key], self.stored[key] = found, source

    def _script(self, source: UnityObject) -> dict[str, Any]:
        if file := self._files.file_of(source.guid("m_Script")):
            if file not in self._orders:
                self._orders[file] = self._files.order_of(file)
            return {"script": file, "order": self._orders[file]}
        known = (name for name, own in _PACKAGE_SCRIPTS.items() if all(map(source.has_field, own)))
        return {"type": next(known, "MonoBehaviour")}

    def reference(self, file_id: int, guid: str) -> Reference:
        if not file_id:
            return Reference()
        if guid:
            is_own_object = file_id != _MAIN_ASSET and self._files.asset_of(guid, ".asset")
            key = f"{guid}:{file_id}" if is_own_object else guid
            self.assets.setdefault(key, (guid, file_id))
            return Reference(key, file_id)
        target = self._scene.objects.get(file_id)
        if target is None:  # Unity shows it as missing, and it equals null.
            return Reference()
        with suppress(InputError):
            node = self._nodes.get(file_id) or self._nodes.get(target.link("m_GameObject"))
            if node and not target.stripped:
                self.targets[target.key] = node
        return Reference(target.key)

    def read_asset(self, key: str) -> bool:
        """Reads it, if it is of a kind that scripts can read."""
        if key in self.asset_digests:
            return key in self.components
        (guid, file_id), files = self.assets[key], self._files
        suffixes = TEXT_SUFFIXES if file_id == _TEXT_ASSET else (".inputactions",)
        name = files.asset_of(guid, *suffixes) or files.asset_of(guid, ".asset")
        text = (files.read(name, _MOST_ASSET_BYTES + 1) if name else None) or b""
        self.asset_digests[key] = digest_of(text)
        if len(text) > _MOST_ASSET_BYTES and name.lower().endswith(".inputactions"):
            refusal = Remark("The file", f"is over {_MOST_ASSET_BYTES >> 20} MB", Where(name))
            self.components[key] = Component("InputActionAsset", refusal=refusal)
        if not 0 < len(text) <= _MOST_ASSET_BYTES:
            return key in self.components
        self.asset_files[key] = name
        if not name.lower().endswith(".asset"):
            kind = "TextAsset" if file_id == _TEXT_ASSET else "InputActionAsset"
            data = {"m_Name": name.rpartition("/")[2].rpartition(".")[0]}
            self.components[key] = Component(
                kind, data=data, text=text.decode("utf-8-sig", "replace")
            )
        elif b"MonoBehaviour:" in text:
            with suppress(InputError):
                source = UnityFile(files.root / name, data=text).objects.get(file_id)
                if source and source.class_id == ClassId.MONO_BEHAVIOUR:
                    self._add(key, source, "", True, guid)
        return key in self.components


def _is_large(source: UnityObject) -> bool:
    return stored(source).end - stored(source).start > _MOST_DATA


def _naming(node: Node) -> dict[str, Any]:
    return {"name": node.name, "is_active": node.is_active, "tag": node.tag, "layer": node.layer}


def _placing(node: Node) -> dict[str, Any]:
    if not (own := node.transform):
        return {}
    vectors = own.vector("m_LocalPosition"), own.vector("m_LocalScale")
    position, scale = (Vec3(*(s.number() for s in vector)) for vector in vectors)
    turn = Quat(*(s.number() for s in own.vector("m_LocalRotation", "xyzw")))
    if not all(map(isfinite, (*position, *scale, *turn))):
        return {}
    rotation = normalised(turn) if any(turn) else IDENTITY
    return {"position": position, "rotation": rotation, "scale": scale, "is_placed": True}
