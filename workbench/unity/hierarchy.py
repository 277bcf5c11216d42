"""Which object hangs under which, and so which Rigidbody each component belongs to."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import reduce

from physics.core.params import InputError
from workbench.common.progress import Progress, share_of, tracked
from workbench.unity.document import JOINTS, REPAIR, ClassId, UnityObject
from workbench.unity.instances import PARENT, instance_of, source_key
from workbench.unity.nodes import Node
from workbench.unity.poses import Pose
from workbench.unity.renderers import Renderers
from workbench.unity.scene import TRANSFORMS, Scene

DEEPEST_HIERARCHY = 1000  # Placing each part walks up all of it.
COLLIDERS = (ClassId.BOX_COLLIDER, ClassId.SPHERE_COLLIDER, ClassId.CAPSULE_COLLIDER)
_COMPONENTS = (
    ClassId.WHEEL_COLLIDER,
    ClassId.MESH_COLLIDER,
    ClassId.MONO_BEHAVIOUR,
    *COLLIDERS,
    *JOINTS,
)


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
    scene: Scene
    renderers: Renderers  # Of the whole scene.
    attached: list[Attached] = field(default_factory=list)
    nodes: dict[int, Node] = field(default_factory=dict)  # What references can point at, by id.
    own_nodes: list[Node] = field(default_factory=list)
    activated: frozenset[Node] = frozenset()  # Inactive in the file, and taken to be active.

    def of_class(self, *class_ids: ClassId) -> list[Attached]:
        return [part for part in self.attached if part.component.class_id in class_ids]

    def scripts_with(self, *fields: str) -> list[Attached]:
        """A file names a script only by GUID, which every copy changes, so its fields tell it."""
        scripts = self.of_class(ClassId.MONO_BEHAVIOUR)
        return [s for s in scripts if all(s.component.has_field(name) for name in fields)]

    def is_on(self, part: Attached) -> bool:
        """Whether a component works once the body's own object is active."""
        nodes = (node for node in part.node.lineage(below=self.node) if node not in self.activated)
        return part.component.flag("m_Enabled", True) and all(node.is_active for node in nodes)

    def can_place(self, part: Attached) -> bool:
        """Whether every transform from the body down to the component is known."""
        return self.can_place_node(part.node)

    def can_place_node(self, node: Node) -> bool:
        return all(each.transform for each in [self.node, *node.lineage(below=self.node)])

    def pose_of(self, node: Node) -> Pose:
        """In metres from the body's origin, along the body's axes."""
        transforms = [each.transform for each in node.lineage(below=self.node) if each.transform]
        return reduce(Pose.child, reversed(transforms), self.node.pose.own_frame())


def hierarchy_of(scene: Scene, progress: Progress | None) -> tuple[dict[int, Node], list[Body]]:
    nodes = _nodes(scene, share_of(progress, 0.0, 0.6))
    bodies, renderers = {}, Renderers(scene, nodes)
    for rigidbody in scene.of_class(ClassId.RIGIDBODY):
        if rigidbody.link("m_GameObject") not in scene.removed:
            node = _linked(nodes, rigidbody, "m_GameObject")
            bodies[node] = Body(rigidbody, node, scene, renderers, nodes=nodes)
    owners = _nearest_bodies(scene, nodes, bodies, share_of(progress, 0.6, 0.8))
    for node, holder_of_node in owners.items():
        if holder_of_node:
            holder_of_node.own_nodes.append(node)
    placed = [(r, nodes[r.file_id]) for r in _instances(scene)]
    for component in tracked(scene.of_class(*_COMPONENTS), share_of(progress, 0.8, 1.0)):
        holder = component.link("m_GameObject")
        if component.class_id == ClassId.WHEEL_COLLIDER and holder not in scene.removed:
            placed.append((component, _linked(nodes, component, "m_GameObject")))
        elif holder in nodes:  # A script may be an asset.
            placed.append((component, nodes[holder]))
    for component, node in placed:
        if owner := owners[node]:
            owner.attached.append(Attached(component, node))
    return nodes, list(bodies.values())


def _instances(scene: Scene) -> list[UnityObject]:
    return [record for record in scene.of_class(ClassId.PREFAB_INSTANCE) if source_key(record)]


def _nodes(scene: Scene, progress: Progress) -> dict[int, Node]:
    """By the id of a GameObject, a transform, an instance or a stub. Only upward links are used."""
    nodes = {record.file_id: Node(instance=record.file_id) for record in _instances(scene)}
    parent_links = [(scene.objects[i], PARENT) for i in nodes if i not in scene.roots]
    stand_ins: defaultdict[int, Node] = defaultdict(Node, nodes)
    for each in tracked(scene.objects.values(), share_of(progress, 0.0, 0.6)):
        if each.stripped:
            nodes[each.file_id] = stand_ins[instance_of(each)]
        elif each.class_id in TRANSFORMS:
            game_object = scene.objects.get(each.link("m_GameObject"))
            nodes[each.file_id] = Node(game_object, each)
            if game_object:
                nodes[game_object.file_id] = nodes[each.file_id]
            parent_links.append((each, "m_Father"))
    for instance, root in scene.roots.items():
        nodes[instance].parent = nodes.get(root)
    for child, key in tracked(parent_links, share_of(progress, 0.6, 1.0)):
        if (parent := child.link(key)) and parent not in scene.removed:
            nodes[child.file_id].parent = nodes.get(parent) or _linked(nodes, child, key)
    return nodes


def _linked(nodes: dict[int, Node], source: UnityObject, key: str) -> Node:
    if node := nodes.get(source.link(key)):
        return node
    scalar = source.require(f"{key}.fileID")
    raise scalar.error(f"object {scalar.text} or its transform is missing; {REPAIR}")


def _nearest_bodies(
    scene: Scene, nodes: dict[int, Node], bodies: dict[Node, Body], progress: Progress
) -> dict[Node, Body | None]:
    owners: dict[Node, Body | None] = {}
    depths: dict[Node | None, int] = {None: 0}
    for file_id, start in tracked(nodes.items(), progress):
        unknown: dict[Node, None] = {}  # An ordered set.
        owner = None
        for node in start.lineage():
            if node in owners:
                owner = owners[node]
                break
            if node in unknown:
                raise scene.objects[file_id].error(f"m_Father leads round in a circle; {REPAIR}")
            unknown[node] = None
        for node in reversed(unknown):
            owner = owners[node] = bodies.get(node, owner)
            depths[node] = depths[node.parent] + 1
        if depths[start] > DEEPEST_HIERARCHY:
            raise InputError(
                f"{scene.file.path}: its hierarchy is more than {DEEPEST_HIERARCHY:,} objects deep"
            )
    return owners
