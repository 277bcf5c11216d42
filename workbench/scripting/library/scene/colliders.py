"""The body's colliders, as far as scripts read their sizes and set their friction."""

from workbench.scripting.graph.nodes import Kind, Node, most
from workbench.scripting.library.scene.objects import (
    SOLIDS,
    SceneComponent,
    body_object,
    is_solid,
    leave_out,
)
from workbench.scripting.library.shapes import Bounds
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.geometry import ORIGIN, Vector3
from workbench.scripting.runtime.registry import Float, getter, setter
from workbench.scripting.runtime.values import Object, Value


@getter("BoxCollider.center", "SphereCollider.center", "CapsuleCollider.center")
def center(run: Run, this: SceneComponent) -> Value:
    return this.stored_vector(run, "m_Center")


@getter("BoxCollider.size")
def size(run: Run, this: SceneComponent) -> Value:
    return this.stored_vector(run, "m_Size")


@getter("SphereCollider.radius", "CapsuleCollider.radius")
def radius(run: Run, this: SceneComponent) -> Node:
    return run.stored_number(this.component.data.get("m_Radius"), Kind.FLOAT)


@getter("CapsuleCollider.height")
def height(run: Run, this: SceneComponent) -> Node:
    return run.stored_number(this.component.data.get("m_Height"), Kind.FLOAT)


@getter("Collider.isTrigger")
def is_trigger(run: Run, this: SceneComponent) -> Node:
    return run.stored_number(this.component.data.get("m_IsTrigger"), Kind.BOOL)


@getter("BoxCollider.bounds", "SphereCollider.bounds")
def bounds(run: Run, this: SceneComponent) -> Bounds:
    pose = this.game_object(run).transform(run).pose(run)
    x, y, z = map(abs, pose.scale.values)
    extents = Vector3(*[radius(run, this) * most(x, most(y, z))] * 3)
    if this.component.type == "BoxCollider":
        halves = (size(run, this).times(pose.scale) * 0.5).values
        reaches = (axis * half for axis, half in zip(pose.rotation.axes(), halves, strict=True))
        extents = sum((Vector3(*map(abs, each.values)) for each in reaches), ORIGIN)
    return Bounds(pose.point(center(run, this)), extents)


@setter(*(f"{c}.{name}" for c in SOLIDS for name in ("center", "size", "radius", "height")))
def set_shape(run: Run, this: SceneComponent, value: Value) -> None:
    if is_solid(run, this):
        leave_out(run, "A new size or place for a collider")


class BodyMaterial(Object):
    type_names = ("PhysicMaterial", "PhysicsMaterial", "Object")


@getter(*(f"{c}.{name}" for c in SOLIDS for name in ("material", "sharedMaterial")))
def material(run: Run, this: SceneComponent) -> Value:
    """The car has one for all its colliders."""
    is_the_cars = body_object(run) in this.game_object(run).lineage(run)
    return run.single("body material", BodyMaterial) if is_the_cars else run.unknown("A material")


@setter(*(f"{c}.{name}" for c in SOLIDS for name in ("material", "sharedMaterial")))
def set_material(run: Run, this: SceneComponent, value: Value) -> None:
    """On wheels, the body does not touch the ground."""
    if is_solid(run, this) and not (run.world.wheels or isinstance(value, BodyMaterial)):
        leave_out(run, "A new material for a collider")


@setter("PhysicMaterial.frictionCombine")
def set_friction_combine(run: Run, this: BodyMaterial, value: Value) -> None:
    if not run.world.wheels:
        leave_out(run, "A new `frictionCombine`")


def _register_friction(member: str, name: str) -> None:
    @getter(f"PhysicMaterial.{member}")
    def get(run: Run, this: BodyMaterial) -> Value:
        return run.setting(f"physics_material.{name}").value

    @setter(f"PhysicMaterial.{member}")
    def put(run: Run, this: BodyMaterial, value: Float) -> None:
        run.change(run.setting(f"physics_material.{name}"), value)


_register_friction("dynamicFriction", "dynamic_friction")
_register_friction("staticFriction", "static_friction")
