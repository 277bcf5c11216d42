"""The ground as casts and wheels find it: one object, no trigger, with no Rigidbody or scripts."""

from physics.vm.operations import LABELS
from workbench.scripting.graph.nodes import FALSE, ZERO, Node, constant
from workbench.scripting.library.scene.labels import NO_LABELS, Labels, labels_of
from workbench.scripting.library.scene.objects import GameObject
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.flow import merged
from workbench.scripting.runtime.registry import getter, method
from workbench.scripting.runtime.values import NULL, Null, Struct, Value

SURFACE_READINGS = ("dynamic_friction", "static_friction", *LABELS)


class GroundMaterial(Struct):
    dynamicFriction: Node
    staticFriction: Node


class GroundCollider(Struct, defaults=[GroundMaterial(ZERO, ZERO), NO_LABELS]):
    """A struct, so that it can carry the friction and the labels of whichever surface was hit."""

    sharedMaterial: GroundMaterial
    labels: Labels


GroundMaterial.type_names = ("PhysicMaterial", "PhysicsMaterial", "Object")
GroundCollider.type_names = ("Ground", "Collider", "Component", "Object")


def ground_collider(
    run: Run, dynamic: Node, static: Node, layer: Node, tag: Node
) -> GroundCollider:
    return GroundCollider(GroundMaterial(dynamic, static), labels_of(run, layer, tag))


def collider_of(run: Run, is_hit: Node, *readings: Node) -> Value:
    return merged(is_hit, ground_collider(run, *readings), Null(run.type_called("Collider")))


def ground_object(run: Run, collider: Value) -> GameObject:
    """It has the layer and the tag of the collider through which it was last reached."""

    def make() -> Value:
        made = run.new_object("Ground")
        made.labels = run.cell(NO_LABELS, name="the ground's labels")
        return made

    def label(each: Value) -> None:
        if isinstance(each, GroundCollider) and found.labels:
            run.flow.write(found.labels, each.labels)

    found: GameObject = run.single("ground", make)
    run.flow.each(collider, label)
    return found


@getter("Ground.material")
def material(this: GroundCollider) -> GroundMaterial:
    return this.sharedMaterial


@getter("Ground.isTrigger")
def is_trigger(this: GroundCollider) -> Node:
    return FALSE


@getter("Ground.attachedRigidbody")
def attached_rigidbody(this: GroundCollider) -> Value:
    return NULL


@getter("PhysicMaterial.name")
def material_name(this: GroundMaterial) -> str:
    return ""


@getter("PhysicMaterial.frictionCombine")
def friction_combine(this: GroundMaterial) -> Node:
    return constant(0)


def _register_as_its_objects(name: str, is_method: bool) -> None:
    def of_object(run: Run, this: GroundCollider, *values: Value) -> Value:
        if is_method:
            return run.invoke(ground_object(run, this), name, *values)
        return run.member(ground_object(run, this), name)

    (method if is_method else getter)(f"Ground.{name}")(of_object)


for _name in ("gameObject", "transform", "tag", "name"):
    _register_as_its_objects(_name, is_method=False)
for _name in ("CompareTag", "GetComponent", "GetComponentInParent", "TryGetComponent"):
    _register_as_its_objects(_name, is_method=True)
