"""What each car's scripts can see of a scene. Its cars share all that is read."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from physics.core.params import InputError
from workbench.common.files import digest_of
from workbench.scripting.world import SceneObject, World
from workbench.unity.document import UnityObject
from workbench.unity.hierarchy import Body
from workbench.unity.nodes import Node
from workbench.unity.scripts.objects import SceneObjects
from workbench.unity.scripts.of_bodies import BodyScripts
from workbench.unity.scripts.settings import script_settings

MOST_OWN_OBJECTS = 20_000
MOST_REFERRED = 1000  # Objects and assets beyond the car's own; and as many again for managers.
MOST_MANAGERS = 300


class Worlds:
    def __init__(self, body_scripts: BodyScripts) -> None:
        self.body_scripts = body_scripts
        self._scene, self._files = body_scripts.scene, body_scripts.files
        self.objects = SceneObjects(self._scene, body_scripts.nodes, self._files)
        self._ranks: defaultdict[Node | None, dict[Node | None, int]] = defaultdict(dict)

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
            self.objects.object_of(node, is_own=True)
        own = [script.component.key for script in scripts]
        assets = self._follow([*own, self._settings.get("actions", "")], nodes)
        classes = {self.objects.components[key].script for n in nodes for key in self._parts(n)}
        for script, (more, more_assets) in self._managers.items():
            if script not in classes:
                nodes |= more
                assets |= more_assets
        objects = self._in_order(nodes, body)
        keys = [*(key for each in objects.values() for key in each.components), *assets]
        components = {key: self.objects.components[key] for key in keys}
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
        return world, digest_of(
            repr([*read, *map(self.objects.asset_digests.get, assets)]).encode()
        )

    @cached_property
    def _settings(self) -> dict[str, Any]:
        found = script_settings(self._files)
        if "actions" in found:
            found["actions"] = self.objects.reference(1, found["actions"]).key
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
            self.objects.object_of(node)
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
            if key in self.objects.assets and self.objects.read_asset(key):
                assets[key], room = None, room - 1
            elif node := self.objects.targets.get(key):
                new = [each for each in node.lineage() if each not in nodes]
                nodes |= dict.fromkeys(new)
                containers += new[:1]
                room -= len(new)
                waiting += self._parts(node)
            waiting += self.objects.referred.get(key, ())
        for node in containers:  # Such as a list of waypoints.
            if len(children := self.body_scripts.children.get(node, ())) <= room:
                nodes |= dict.fromkeys(children)
                room -= len(children)
        return assets

    def _parts(self, node: Node) -> tuple[str, ...]:
        return self.objects.object_of(node).components

    def _in_order(self, nodes: Mapping[Node, None], body: Body) -> dict[str, SceneObject]:
        below = defaultdict(list)
        for node in nodes:
            below[node.parent].append(node)
        found, active = {}, {*body.node.lineage(), *body.activated}
        waiting = self._sorted(None, below[None])[::-1]
        while waiting:
            node = waiting.pop()
            children, own = self._sorted(node, below[node]), self.objects.object_of(node)
            if children or node in active or node in self.body_scripts.children:
                lacks = len(children) < len(self.body_scripts.children.get(node, ()))
                own = replace(
                    own,
                    children=tuple(map(self.objects.key_of, children)),
                    is_active=own.is_active or node in active,
                    is_partial=own.is_partial or lacks,
                )
            found[self.objects.key_of(node)] = own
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
