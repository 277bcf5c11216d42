"""Where each object of a scene is, whether it is active, and whether it stays there."""

import re
from collections.abc import Container, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice, takewhile
from math import atan2

import numpy as np

from physics.core.params import InputError
from physics.core.vectors import Vec3, from_euler
from physics.parts.mass import Floats
from workbench.common.progress import Progress
from workbench.tracks.starts import BARE_LIFT
from workbench.tracks.track import Parked
from workbench.unity.document import ClassId, UnityObject
from workbench.unity.hierarchy import Body, hierarchy_of
from workbench.unity.instances import records_behind, source_guid
from workbench.unity.nodes import Node, children_of, subtree
from workbench.unity.poses import Pose, euler_angles
from workbench.unity.scene import Scene
from workbench.unity.script_traits import names_a_vehicle
from workbench.unity.track.contents import Hint

MOST_BODIES = 5000  # Whose places are kept.
MOST_SPAWNS = 4
_MOST_BESIDE = 100  # Objects, in a car that has its Rigidbody on a child.
_FREEZE_ALL = 126
_CAR_REACH = 5.0  # m
_PLAYER = re.compile("player", re.IGNORECASE)
_SPAWN = re.compile(r"spawn|(?<![a-z])start(?!er|.?(?:button|menu|text|panel|scre))", re.IGNORECASE)
_GROUNDS = (ClassId.MESH_COLLIDER, ClassId.TERRAIN_COLLIDER)


class Layout:
    def __init__(self, scene: Scene, progress: Progress) -> None:
        self.scene = scene
        self.nodes, self.bodies = hierarchy_of(scene, progress)
        self._placed: dict[Node | None, bool] = {None: True}
        self._active: dict[Node | None, bool] = {None: True}
        self._cars = [body for body in self.bodies if _seems_a_car(body)]
        moving = {body.node for body in self.bodies if not _stands_still(body.rigidbody)}
        moving |= {self._whole_car(body) for body in self._cars}
        self._still: dict[Node | None, bool] = {None: True} | dict.fromkeys(moving, False)
        cars = {body.node for body in self._cars}
        self.loose = [
            body
            for body in self.bodies
            if body.node in moving and cars.isdisjoint(body.node.lineage())
        ]

    def node_of(self, component: UnityObject) -> Node | None:
        return self.nodes.get(component.link("m_GameObject"))

    def pose_of(self, node: Node) -> Pose | None:
        """None under an instance that could not be opened."""
        for each in _unknown(node, self._placed):
            self._placed[each] = self._placed[each.parent] and bool(each.transform)
        return node.pose if self._placed[node] else None

    def is_active(self, node: Node) -> bool:
        for each in _unknown(node, self._active):
            self._active[each] = self._active[each.parent] and each.is_active
        return self._active[node]

    def switched_off(self, component: UnityObject) -> Node | None:
        """The highest inactive object above it."""
        with suppress(InputError):
            if (node := self.node_of(component)) and not self.is_active(node):
                return [each for each in node.lineage() if not self.is_active(each)][-1]
        return None

    def fixed_pose(self, node: Node) -> Pose | None:
        """None for an object that moves or is inactive."""
        for each in _unknown(node, self._still):
            self._still[each] = self._still[each.parent]
        return self.pose_of(node) if self._still[node] and self.is_active(node) else None

    def parked(self) -> Iterator[Parked]:
        index = self.scene.sources.index
        for body in sorted(self.bodies, key=lambda each: not _seems_a_car(each))[:MOST_BODIES]:
            with suppress(InputError):
                if pose := self.pose_of(body.node):
                    files = (index.path_of(source_guid(r)) for r in records_behind(body.rigidbody))
                    prefabs = tuple(file.resolve() for file in files if file)
                    turn = from_euler(euler_angles(pose.rotation))
                    yield Parked(body.rigidbody.key, Vec3(*pose.position.tolist()), turn, prefabs)

    def cars(self) -> Iterator[Hint]:
        def rank(body: Body) -> tuple[bool, ...]:
            has_wheels = bool(body.of_class(ClassId.WHEEL_COLLIDER))
            return not self.is_active(body.node), not _is_players(body.node), not has_wheels

        for body in sorted(self._cars, key=rank):
            wheels = [self.pose_of(each.node) for each in body.of_class(ClassId.WHEEL_COLLIDER)]
            if pose := self.pose_of(body.node):
                places = [each.position for each in wheels if each] or [pose.position]
                yield _hint(body.node, np.mean(places, axis=0), pose)

    def spawns(self) -> Iterator[Hint]:
        scene, found = self.scene, 0
        for each in scene.of_class(ClassId.GAME_OBJECT):
            node = self.nodes.get(each.file_id)
            if found < MOST_SPAWNS and node and node.transform:
                is_named = node.transform.class_id == ClassId.TRANSFORM and _SPAWN.search(node.name)
                if is_named and (pose := self.fixed_pose(node)):
                    found += 1
                    yield _hint(node, pose.position, pose)

    def _whole_car(self, body: Body) -> Node:
        """A kart may be a ball with its model beside it, both under one small object."""
        top = body.node.parent
        if body.of_class(ClassId.WHEEL_COLLIDER) or not (top and _is_named_a_car(top)):
            return body.node
        below = list(islice(subtree(top, self._children), _MOST_BESIDE + 1))
        if len(below) > _MOST_BESIDE or not self._grounds.isdisjoint(below):
            return body.node
        places = np.array([pose.position for pose in map(self.pose_of, below) if pose])
        return top if len(places) and np.ptp(places, axis=0).max() < _CAR_REACH else body.node

    @cached_property
    def _grounds(self) -> set[Node | None]:
        return set(map(self.node_of, self.scene.of_class(*_GROUNDS)))

    @cached_property
    def _children(self) -> dict[Node | None, list[Node]]:
        return children_of(self.nodes)


def _unknown(node: Node, known: Container[Node | None]) -> list[Node]:
    """It and its ancestors, from the top down."""
    return list(takewhile(lambda each: each not in known, node.lineage()))[::-1]


def _stands_still(rigidbody: UnityObject) -> bool:
    frozen = rigidbody.find("m_Constraints")
    is_frozen = frozen and frozen.integer() & _FREEZE_ALL == _FREEZE_ALL
    return bool(is_frozen) or rigidbody.flag("m_IsKinematic", False)


def _is_players(node: Node) -> bool:
    return any(_PLAYER.search(f"{each.name} {each.tag}") for each in islice(node.lineage(), 2))


def _is_named_a_car(node: Node) -> bool:
    return names_a_vehicle(node.name) or bool(_PLAYER.search(f"{node.name} {node.tag}"))


def _seems_a_car(body: Body) -> bool:
    if body.of_class(ClassId.WHEEL_COLLIDER):
        return True
    return any(map(_is_named_a_car, islice(body.node.lineage(), 2)))


def _hint(node: Node, point: Floats, pose: Pose) -> Hint:
    x, y, z = point.tolist()
    heading = atan2(pose.rotation[0, 2], pose.rotation[2, 2])
    return Hint(node.name, Vec3(x, y + BARE_LIFT, z), heading)
