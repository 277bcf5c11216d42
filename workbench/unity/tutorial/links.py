"""Following a script's references to the objects of its car."""

from workbench.unity.document import UnityObject
from workbench.unity.hierarchy import Body
from workbench.unity.nodes import Node


def linked_node(body: Body, script: UnityObject, key: str) -> Node | None:
    return _node_of(body, script.link(key))


def linked_nodes(body: Body, script: UnityObject, key: str) -> list[Node]:
    """Empty slots, and objects that are not on the car, are left out."""
    return [node for file_id in script.links(key) if (node := _node_of(body, file_id))]


def _node_of(body: Body, file_id: int) -> Node | None:
    holders = (part.node for part in body.attached if part.component.file_id == file_id)
    node = body.nodes.get(file_id) or next(holders, None)
    return node if node and body.node in node.lineage() else None
