"""Which object hangs under which, and so which Rigidbody each component belongs to."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce

from workbench.unity.document import REPAIR, ClassId, UnityFile, UnityObject
from workbench.unity.poses import Pose

COLLIDERS = (ClassId.BOX_COLLIDER, ClassId.SPHERE_COLLIDER, ClassId.CAPSULE_COLLIDER)
JOINTS = (
    ClassId.HINGE_JOINT,
    ClassId.FIXED_JOINT,
    ClassId.CHARACTER_JOINT,
    ClassId.SPRING_JOINT,
    ClassId.CONFIGURABLE_JOINT,
)
_COMPONENTS = (
    ClassId.WHEEL_COLLIDER,
    ClassId.MESH_COLLIDER,
    ClassId.MONO_BEHAVIOUR,
    *COLLIDERS,
    *JOINTS,
)


@dataclass(eq=False)
class Node:
    """A GameObject with its transform. A whole prefab instance is one node that has neither."""

    game_object: UnityObject | None = None
    transform: UnityObject | None = None
    parent: "Node | None" = None

    @property
    def name(self) -> str:
        name = self.game_object.find("m_Name") if self.game_object else None
        return name.text if name else ""

    @property
    def is_active(self) -> bool:
        return not self.game_object or self.game_object.flag("m_IsActive", True)

    def lineage(self, below: "Node | None" = None) -> Iterator["Node"]:
        """This node and its ancestors, nearest first, stopping short of `below`."""
        node: Node | None = self
        while node and node is not below:
            yield node
            node = node.parent


@dataclass(frozen=True)
class Attached:
    """A component on a Rigidbody's object or somewhere under it."""

    component: UnityObject
    node: Node


@dataclass(frozen=True)
class Body:
    """A Rigidbody, with everything for which it is the nearest one."""

    rigidbody: UnityObject
    node: Node
    attached: list[Attached] = field(default_factory=list)
    nodes: dict[int, Node] = field(default_factory=dict)  # What references can point at, by id.

    def of_class(self, *class_ids: ClassId) -> list[Attached]:
        return [part for part in self.attached if part.component.class_id in class_ids]

    def is_on(self, part: Attached) -> bool:
        """Whether a component works once the body's own object is active."""
        nodes = part.node.lineage(below=self.node)
        return part.component.flag("m_Enabled", True) and all(node.is_active for node in nodes)

    def can_place(self, part: Attached) -> bool:
        """Whether every transform from the body down to the component is in this file."""
        return all(node.transform for node in [self.node, *part.node.lineage(below=self.node)])

    def pose_of(self, node: Node) -> Pose:
        """In metres from the body's origin, along the body's axes."""
        own = _descended(Pose(), list(self.node.lineage())).own_frame()
        return _descended(own, list(node.lineage(below=self.node)))


def _descended(start: Pose, lineage: list[Node]) -> Pose:
    return reduce(Pose.child, [n.transform for n in reversed(lineage) if n.transform], start)


def instances_in(file: UnityFile) -> list[UnityObject]:
    """Before 2018.3 a prefab also has such a record about itself, which is not an instance."""
    records = file.of_class(ClassId.PREFAB_INSTANCE)
    sources = ("m_SourcePrefab", "m_ParentPrefab")
    return [record for record in records if any(record.link(key) for key in sources)]


def bodies_in(file: UnityFile) -> list[Body]:
    nodes = _nodes(file)
    bodies = {}
    for rigidbody in file.of_class(ClassId.RIGIDBODY):
        node = _linked(nodes, rigidbody, "m_GameObject")
        bodies[node] = Body(rigidbody, node, nodes=nodes)
    owners = _nearest_bodies(file, nodes, bodies)
    placed = [(record, nodes[record.file_id]) for record in instances_in(file)]
    for component in file.of_class(*_COMPONENTS):
        if component.class_id == ClassId.WHEEL_COLLIDER:
            placed.append((component, _linked(nodes, component, "m_GameObject")))
        elif holder := nodes.get(component.link("m_GameObject")):  # A script may be an asset.
            placed.append((component, holder))
    for component, node in placed:
        if owner := owners[node]:
            owner.attached.append(Attached(component, node))
    return list(bodies.values())


def _nodes(file: UnityFile) -> dict[int, Node]:
    """By the id of a GameObject, a transform, an instance or a stub. Only upward links are used."""
    nodes = {record.file_id: Node() for record in instances_in(file)}
    parent_links = [(file.objects[i], "m_Modification.m_TransformParent") for i in nodes]
    stand_ins: defaultdict[int, Node] = defaultdict(Node, nodes)
    for stub in file.objects.values():
        if stub.stripped:
            instance = stub.link("m_PrefabInstance") or stub.link("m_PrefabInternal")
            nodes[stub.file_id] = stand_ins[instance]
    for transform in file.of_class(ClassId.TRANSFORM, ClassId.RECT_TRANSFORM):
        game_object = file.objects.get(transform.link("m_GameObject"))
        nodes[transform.file_id] = Node(game_object, transform)
        if game_object:
            nodes[game_object.file_id] = nodes[transform.file_id]
        parent_links.append((transform, "m_Father"))
    for child, key in parent_links:
        if child.link(key):
            nodes[child.file_id].parent = _linked(nodes, child, key)
    return nodes


def _linked(nodes: dict[int, Node], source: UnityObject, key: str) -> Node:
    if node := nodes.get(source.link(key)):
        return node
    scalar = source.require(f"{key}.fileID")
    raise scalar.error(f"object {scalar.text} or its transform is missing; {REPAIR}")


def _nearest_bodies(
    file: UnityFile, nodes: dict[int, Node], bodies: dict[Node, Body]
) -> dict[Node, Body | None]:
    owners: dict[Node, Body | None] = {}
    for file_id, start in nodes.items():
        unknown: dict[Node, None] = {}  # An ordered set.
        owner = None
        for node in start.lineage():
            if node in owners:
                owner = owners[node]
                break
            if node in unknown:
                raise file.objects[file_id].error(f"m_Father leads round in a circle; {REPAIR}")
            unknown[node] = None
        for node in reversed(unknown):
            owner = owners[node] = bodies.get(node, owner)
    return owners
