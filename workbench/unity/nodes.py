"""A GameObject's place in a hierarchy."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import takewhile

from workbench.unity.document import UnityObject
from workbench.unity.poses import Pose


@dataclass(eq=False)
class Node:
    """A GameObject with its transform. All that is unknown in an instance is one node without."""

    game_object: UnityObject | None = None
    transform: UnityObject | None = None
    parent: "Node | None" = None
    instance: int = 0  # The id of the record, for a node that stands for the unknown.
    _pose: Pose | None = field(default=None, init=False, repr=False)

    @property
    def name(self) -> str:
        name = self.game_object.find("m_Name") if self.game_object else None
        return name.text if name else ""

    @property
    def layer(self) -> int:
        layer = self.game_object.find("m_Layer") if self.game_object else None
        return layer.integer() % 32 if layer else 0

    @property
    def tag(self) -> str:
        tag = self.game_object.find("m_TagString") if self.game_object else None
        return tag.text if tag else "Untagged"

    @property
    def is_active(self) -> bool:
        return not self.game_object or self.game_object.flag("m_IsActive", True)

    @property
    def pose(self) -> Pose:
        """In the world. An unknown transform is taken to change nothing."""
        unplaced = list(takewhile(lambda node: not node._pose, self.lineage()))
        above = unplaced[-1].parent if unplaced else self
        pose = (above and above._pose) or Pose()
        for node in reversed(unplaced):
            pose = node._pose = pose.child(node.transform) if node.transform else pose
        return pose

    def lineage(self, below: "Node | None" = None) -> Iterator["Node"]:
        """This node and its ancestors, nearest first, stopping short of `below`."""
        node: Node | None = self
        while node and node is not below:
            yield node
            node = node.parent


def children_of(nodes: Mapping[int, Node]) -> dict[Node | None, list[Node]]:
    found = defaultdict(list)
    for node in dict.fromkeys(nodes.values()):
        found[node.parent].append(node)
    return found


def subtree(top: Node, children: Mapping[Node | None, list[Node]]) -> Iterator[Node]:
    """Itself first."""
    waiting = [top]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(children.get(node, ()))
