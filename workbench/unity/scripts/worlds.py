"""What each car's scripts can see of a scene. Its cars share all that is read."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from math import isfinite
from typing import Any

from physics.core.params import InputError
from physics.core.vectors import IDENTITY, Quat, Vec3, normalised
from workbench.common.files import MEGABYTE, digest_of
from workbench.scripting.world import Component, Data, Reference, SceneObject, World
from workbench.unity.document import ClassId, UnityFile, UnityObject
from workbench.unity.hierarchy import COLLIDERS, Body
from workbench.unity.instances import stored
from workbench.unity.nodes import Node
from workbench.unity.scene import TRANSFORMS
from workbench.unity.scripts.data import data_of, references_in
from workbench.unity.scripts.files import TEXT_SUFFIXES
from workbench.unity.scripts.of_bodies import BodyScripts
from workbench.unity.scripts.settings import script_settings

MOST_OWN_OBJECTS = 20_000
MOST_REFERRED = 1000  # Objects and assets beyond the car's own; and as many again for managers.
MOST_MANAGERS = 300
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


class Worlds:
    def __init__(self, body_scripts: BodyScripts) -> None:
        self.body_scripts, self._scene, self._files = (
            body_scripts,
            body_scripts.scene,
            body_scripts.files,
        )
        self.stored: dict[str, UnityObject] = {}  # Where each component and asset is, by its key.
        self.asset_files: dict[str, str] = {}  # By key, from the project's folder.
        self._objects: dict[Node, SceneObject] = {}
        self._components: dict[str, Component] = {}
        self._assets: dict[str, tuple[str, int]] = {}  # The GUID and the file id behind a key.
        self._asset_digests: dict[str, str] = {}
        self._targets: dict[str, Node] = {}
        self._referred: dict[str, list[str]] = {}
        self._orders: dict[str, int] = {}

    def of(self, body: Body, wheels: Sequence[UnityObject]) -> tuple[World, str]:
        """With its digest."""
        body_scripts, scripts = self.body_scripts, self.body_scripts.of(body)
        is_prefab = self._scene.file.path.suffix.lower() == ".prefab"
        tops = [body.node, body_scripts.root_of(body), *(script.node for script in scripts)]
        tops += list(body.node.lineage())[-1:] * is_prefab
        nodes = dict.fromkeys(n for top in tops for n in top.lineage())
        for top in dict.fromkeys(tops):
            for node in body_scripts.below(top) if len(nodes) < MOST_OWN_OBJECTS else ():
                nodes[node] = None
        for node in nodes:
            self._object(node, is_own=True)
        own = [script.component.key for script in scripts]
        assets = self._follow([*own, self._settings.get("actions", "")], nodes)
        classes = {self._components[key].script for n in nodes for key in self._parts(n)}
        for script, (more, more_assets) in self._managers.items():
            if script not in classes:
                nodes |= more
                assets |= more_assets
        objects = self._in_order(nodes, body)
        keys = [*(key for each in objects.values() for key in each.components), *assets]
        components = {key: self._components[key] for key in keys}
        listed = set(own)
        running = [key for key in keys if key in listed and components[key].script]
        settings = {**self._settings}
        if settings.get("actions") not in components:
            settings.pop("actions", None)
        if (path := self._scene.file.path).suffix.lower() == ".unity":
            settings["scene"] = path.stem
        wheel_keys = tuple(wheel.key for wheel in wheels)
        world = World(
            objects, components, body.rigidbody.key, wheel_keys, tuple(running), **settings
        )
        read = [self._digest, body.rigidbody.key, len(components), world.scene]
        return world, digest_of(repr([*read, *map(self._asset_digests.get, assets)]).encode())

    @cached_property
    def _settings(self) -> dict[str, Any]:
        found = script_settings(self._files)
        if "actions" in found:
            found["actions"] = self._reference(1, found["actions"]).key
        return found

    @cached_property
    def _digest(self) -> str:
        read = (self._scene.file.digest, sorted(self._scene.digests), self._settings)
        return digest_of(ascii(read).encode())

    @cached_property
    def _managers(self) -> dict[str, tuple[dict[Node, None], dict[str, None]]]:
        """For each class, one object that has it, and the objects and assets that it leads to."""
        best: dict[str, tuple[bool, Node, str]] = {}
        for script in self.body_scripts.scripts:
            with suppress(InputError):
                file = self._files.file_of(script.component.guid("m_Script"))
                if script.component.has_field("m_NotificationBehavior"):
                    file = "PlayerInput"
                if file and not (file in best and best[file][0]) and len(best) < MOST_MANAGERS:
                    is_on = all(node.is_active for node in script.node.lineage())
                    if is_on or file not in best:
                        best[file] = is_on, script.node, script.component.key
        found = {}
        for file, (_, node, key) in best.items():
            nodes = dict.fromkeys(node.lineage())
            self._object(node)
            found[file] = nodes, self._follow([key], nodes, max(MOST_REFERRED // len(best), 20))
        return found

    def _follow(
        self, keys: Iterable[str], nodes: dict[Node, None], room: int = MOST_REFERRED
    ) -> dict[str, None]:
        """Adds the objects that these lead to, nearest first. Gives the assets."""
        assets: dict[str, None] = {}
        waiting, seen = deque(keys), set[str]()
        containers: list[Node] = []
        while waiting and room > 0:
            if (key := waiting.popleft()) in seen:
                continue
            seen.add(key)
            if key in self._assets and self._asset(key):
                assets[key], room = None, room - 1
            elif node := self._targets.get(key):
                new = [each for each in node.lineage() if each not in nodes]
                nodes |= dict.fromkeys(new)
                containers += new[:1]
                room -= len(new)
                waiting += self._parts(node)
            waiting += self._referred.get(key, ())
        for node in containers:  # Such as a list of waypoints.
            if len(children := self.body_scripts.children.get(node, ())) <= room:
                nodes |= dict.fromkeys(children)
                room -= len(children)
        return assets

    def _parts(self, node: Node) -> tuple[str, ...]:
        return self._object(node).components

    def _in_order(self, nodes: Mapping[Node, None], body: Body) -> dict[str, SceneObject]:
        below = defaultdict(list)
        for node in nodes:
            below[node.parent].append(node)
        found, active = {}, {*body.node.lineage(), *body.activated}
        waiting = self._sorted(None, below[None])[::-1]
        while waiting:
            node = waiting.pop()
            children, own = self._sorted(node, below[node]), self._object(node)
            if children or node in active or node in self.body_scripts.children:
                lacks = len(children) < len(self.body_scripts.children.get(node, ()))
                own = replace(
                    own,
                    children=tuple(map(self._key, children)),
                    is_active=own.is_active or node in active,
                    is_partial=own.is_partial or lacks,
                )
            found[self._key(node)] = own
            waiting += reversed(children)
        return found

    def _sorted(self, parent: Node | None, children: list[Node]) -> list[Node]:
        if len(children) < 2:
            return children
        ranks = self._ranks[parent]
        if not ranks:
            listed: list[Node | None] = []
            with suppress(InputError):
                if parent and parent.transform:
                    listed += map(self.body_scripts.nodes.get, parent.transform.links("m_Children"))
            for node in (*listed, *self.body_scripts.children[parent]):
                ranks.setdefault(node, len(ranks))
        return sorted(children, key=ranks.__getitem__)

    @cached_property
    def _ranks(self) -> defaultdict[Node | None, dict[Node | None, int]]:
        return defaultdict(dict)

    def _key(self, node: Node) -> str:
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
                    if node := self.body_scripts.nodes.get(each.link("m_GameObject")):
                        found[node].append(each)
        return found

    @cached_property
    def _model_roots(self) -> set[Node | None]:
        return {
            self.body_scripts.nodes.get(self._scene.roots.get(i, 0)) for i in self._scene.models
        }

    def _object(self, node: Node, is_own: bool = False) -> SceneObject:
        """Without its children."""
        key, parts = self._key(node), self._attached.get(node, [])
        if node not in self._objects:
            fields: dict[str, Any] = {"name": "", "is_placed": False}
            with suppress(InputError):
                fields |= _naming(node)
                if node.game_object and len(parts) > 1:
                    listed = {i: n for n, i in enumerate(node.game_object.links("m_Component"))}
                    parts = sorted(parts, key=lambda part: listed.get(part.file_id, len(listed)))
                fields |= _placing(node)
            transform = node.transform.key if node.transform else f"transform of {key}"
            self._components[transform] = Component("Transform", key)
            for part in parts:
                self._add(part.key, part, key, is_own)
            keys = (transform, *(part.key for part in parts))
            self._targets |= dict.fromkeys((key, *keys), node)
            self._objects[node] = SceneObject(
                parent=self._key(node.parent) if node.parent else "",
                components=keys,
                is_partial=not node.transform or node in self._model_roots,
                **fields,
            )
        elif is_own:
            for part in parts:
                if _is_large(part) and not self._components[part.key].data:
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
                data = data_of(source, lambda i, other: self._reference(i, other or guid))
                found = replace(found, data=data, is_enabled=data.get("m_Enabled") != "0")
        if found.script or found.type == "PlayerInput" or source.class_id != ClassId.MONO_BEHAVIOUR:
            own: Data = {name: v for name, v in found.data.items() if name != "m_Script"}
            self._referred[key] = list(dict.fromkeys(references_in(own)))
        self._components[key], self.stored[key] = found, source

    def _script(self, source: UnityObject) -> dict[str, Any]:
        if file := self._files.file_of(source.guid("m_Script")):
            if file not in self._orders:
                self._orders[file] = self._files.order_of(file)
            return {"script": file, "order": self._orders[file]}
        known = (name for name, own in _PACKAGE_SCRIPTS.items() if all(map(source.has_field, own)))
        return {"type": next(known, "MonoBehaviour")}

    def _reference(self, file_id: int, guid: str) -> Reference:
        if not file_id:
            return Reference()
        if guid:
            is_own_object = file_id != _MAIN_ASSET and self._files.asset_of(guid, ".asset")
            key = f"{guid}:{file_id}" if is_own_object else guid
            self._assets.setdefault(key, (guid, file_id))
            return Reference(key, file_id)
        target = self._scene.objects.get(file_id)
        if target is None:  # Unity shows it as missing, and it equals null.
            return Reference()
        with suppress(InputError):
            node = self.body_scripts.nodes.get(file_id) or self.body_scripts.nodes.get(
                target.link("m_GameObject")
            )
            if node and not target.stripped:
                self._targets[target.key] = node
        return Reference(target.key)

    def _asset(self, key: str) -> bool:
        """Reads it, if it is of a kind that scripts can read."""
        if key in self._asset_digests:
            return key in self._components
        (guid, file_id), files = self._assets[key], self._files
        suffixes = TEXT_SUFFIXES if file_id == _TEXT_ASSET else (".inputactions",)
        name = files.asset_of(guid, *suffixes) or files.asset_of(guid, ".asset")
        text = (files.read(name, _MOST_ASSET_BYTES + 1) if name else None) or b""
        self._asset_digests[key] = digest_of(text)
        if not 0 < len(text) <= _MOST_ASSET_BYTES:
            return False
        self.asset_files[key] = name
        if not name.lower().endswith(".asset"):
            kind = "TextAsset" if file_id == _TEXT_ASSET else "InputActionAsset"
            data = {"m_Name": name.rpartition("/")[2].rpartition(".")[0]}
            self._components[key] = Component(
                kind, data=data, text=text.decode("utf-8-sig", "replace")
            )
        elif b"MonoBehaviour:" in text:
            with suppress(InputError):
                source = UnityFile(files.root / name, data=text).objects.get(file_id)
                if source and source.class_id == ClassId.MONO_BEHAVIOUR:
                    self._add(key, source, "", True, guid)
        return key in self._components


def _is_large(source: UnityObject) -> bool:
    return stored(source).end - stored(source).start > _MOST_DATA


def _naming(node: Node) -> dict[str, Any]:
    if not (own := node.game_object):
        return {}
    tag, layer = own.find("m_TagString"), own.find("m_Layer")
    return {
        "name": node.name,
        "is_active": node.is_active,
        "tag": tag.text if tag else "Untagged",
        "layer": layer.integer() if layer else 0,
    }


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
