"""A car as a prefab."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

from physics.car.adapting import as_simulated
from physics.car.paths import resolved
from physics.car.vehicle import Vehicle
from physics.core.params import Model, declared
from physics.core.vectors import IDENTITY, UP, ZERO, Quat, along, from_euler, rotate, scale
from physics.parts.axles import corners
from physics.parts.chassis import CONSTRAINT_BITS, Collider, Rigidbody, Shape
from physics.parts.wheel import Wheel
from physics.tyres.curves import FrictionCurve
from workbench.export.package import looks
from workbench.export.package.objects import GameObject
from workbench.export.package.serializing import HEADER, Link, script_fields
from workbench.unity.colliders import box_round
from workbench.unity.document import ClassId
from workbench.unity.exported.mass import MASS_FIELDS, MASS_SWITCH
from workbench.unity.exported.names import CAR, GROUP_SCRIPTS, WHEEL, camel_case
from workbench.unity.floats import computed
from workbench.unity.writer import LEAST_DAMPING_RATE

_COOKING = 30  # Unity's default: every option is on.
_NO_LAYERS = {"serializedVersion": 2, "m_Bits": 0}
_LAYERS = {"m_IncludeLayers": _NO_LAYERS, "m_ExcludeLayers": _NO_LAYERS}


def prefab_text(
    name: str, vehicle: Vehicle, physic_material: Link, hulls: Mapping[int, Link]
) -> str:
    """`hulls` has the mesh of each convex collider that is more than a point."""
    vehicle = resolved(vehicle)  # So that the Rigidbody and the script's copy of it agree.
    # Lifted so that, at the origin of a scene, its tyres rest on a plane.
    sags = [wheel.bump_travel for wheel in as_simulated(vehicle).wheels]
    lift = max(w.radius + sag - w.mount.y for w, sag in zip(vehicle.wheels, sags, strict=True))
    root = GameObject("body", name, scale(UP, lift))
    root.add(ClassId.RIGIDBODY, "Rigidbody", _rigidbody(vehicle.rigidbody))
    body, wheels = GameObject("colliders", "Body"), GameObject("wheels", "Wheels")
    root.children = [body, wheels]
    body.children = [
        _solid(index, each, physic_material, hulls.get(index))
        for index, each in enumerate(vehicle.colliders)
        if each.shape is not Shape.CONVEX or index in hulls
    ]
    if not body.children:
        box = box_round(vehicle.wheels)
        body.position, body.children = box.center, [looks.body_mesh(body.role, box)]
    scripts = []
    for index, (wheel, corner) in enumerate(
        zip(vehicle.wheels, corners(vehicle.wheels), strict=True)
    ):
        holder = _wheel_object(
            f"wheels.{index}", wheel.name or corner.label.title(), wheel, sags[index]
        )
        scripts.append(_add_wheel(holder, wheel, vehicle.model))
        wheels.children.append(holder)
    root.add_script(
        CAR, {"model": vehicle.model, "wheels": scripts, **_mass_properties(vehicle.rigidbody)}
    )
    for group, class_name in GROUP_SCRIPTS.items():
        if vehicle.uses(group):
            root.add_script(class_name, script_fields(getattr(vehicle, group)))
    return HEADER + "".join(root.documents())


def _rigidbody(body: Rigidbody) -> dict[str, Any]:
    frozen = (bit for path, bit in CONSTRAINT_BITS.items() if attrgetter(path)(body.constraints))
    return {
        "serializedVersion": 4,
        "m_Mass": body.mass,
        "m_Drag": body.drag,
        "m_AngularDrag": body.angular_drag,
        "m_CenterOfMass": body.center_of_mass,
        "m_InertiaTensor": body.inertia_tensor,
        "m_InertiaRotation": Quat(*map(computed, from_euler(body.inertia_tensor_rotation))),
        **_LAYERS,
        "m_ImplicitCom": body.automatic_center_of_mass,
        "m_ImplicitTensor": body.automatic_tensor,
        "m_UseGravity": body.use_gravity,
        "m_IsKinematic": 0,
        "m_Interpolate": 0,
        "m_Constraints": sum(frozen),
        "m_CollisionDetection": 0,
    }


def _mass_properties(body: Rigidbody) -> dict[str, Any]:
    """For Unity before 2022.2, whose Rigidbody does not store them."""
    automatic = body.automatic_center_of_mass and body.automatic_tensor
    return {MASS_SWITCH: not automatic, **{camel_case(n): getattr(body, n) for n in MASS_FIELDS}}


def _solid(index: int, collider: Collider, material: Link, hull: Link | None) -> GameObject:
    """On an object of its own, because only an object can be turned."""
    role, label = f"colliders.{index}", collider.shape.label
    turn = IDENTITY if hull else from_euler(collider.rotation)
    holder = GameObject(role, f"{label} {index}", collider.center, turn)
    capsule = {"m_Radius": collider.radius, "m_Height": collider.height, "m_Direction": 1}
    shapes: dict[Shape, tuple[ClassId, int, dict[str, Any]]] = {
        Shape.BOX: (ClassId.BOX_COLLIDER, 3, {"m_Size": collider.size}),
        Shape.SPHERE: (ClassId.SPHERE_COLLIDER, 3, {"m_Radius": collider.radius}),
        Shape.CAPSULE: (ClassId.CAPSULE_COLLIDER, 2, capsule),
        Shape.CONVEX: (ClassId.MESH_COLLIDER, 5, {"m_Convex": 1, "m_CookingOptions": _COOKING}),
    }
    class_id, version, size = shapes[collider.shape]
    fields = {
        "m_Material": material,
        **_LAYERS,
        "m_LayerOverridePriority": 0,
        "m_IsTrigger": 0,
        "m_ProvidesContacts": 0,
        "m_Enabled": 1,
        "serializedVersion": version,
    }
    kind, last = ("Mesh", {"m_Mesh": hull}) if hull else (label, {"m_Center": ZERO})
    holder.add(class_id, f"{kind}Collider", {**fields, **size, **last})
    holder.children = [looks.body_mesh(role, collider, hull)]
    return holder


def _wheel_object(role: str, name: str, wheel: Wheel, sag: float) -> GameObject:
    """Its one child shows the wheel at rest, in the body's axes however the object is turned."""
    turn = from_euler(wheel.transform.rotation)
    back = Quat(-turn.x, -turn.y, -turn.z, turn.w)
    hub = along(wheel.center, rotate(back, UP), -sag)
    meshes = looks.wheel_meshes(role, wheel.radius)
    visual = GameObject(f"{role}.visual", "Visual", hub, back, children=meshes)
    return GameObject(role, name, wheel.transform.position, turn, children=[visual])


def _add_wheel(holder: GameObject, wheel: Wheel, model: Model) -> Link:
    if model is Model.WHEEL_COLLIDER:
        holder.add(ClassId.WHEEL_COLLIDER, "WheelCollider", _wheel_collider(wheel))
    fields = {
        "visual": holder.children[0].transform,
        "radius": wheel.radius,
        "suspensionDistance": wheel.suspension_distance,
        "center": wheel.center,
    }
    tyre = {"pacejka": script_fields(wheel.pacejka)} if model is Model.PACEJKA else {}
    return holder.add_script(WHEEL, {**fields, **tyre})


def _wheel_collider(wheel: Wheel) -> dict[str, Any]:
    return {
        "serializedVersion": 2,
        "m_Center": wheel.center,
        "m_Radius": wheel.radius,
        "m_SuspensionSpring": script_fields(wheel.suspension_spring),
        "m_SuspensionDistance": wheel.suspension_distance,
        "m_ForceAppPointDistance": wheel.force_app_point_distance,
        "m_Mass": wheel.mass,
        "m_WheelDampingRate": max(wheel.wheel_damping_rate, LEAST_DAMPING_RATE),
        "m_ForwardFriction": _curve(wheel.forward_friction),
        "m_SidewaysFriction": _curve(wheel.sideways_friction),
        **_LAYERS,
        "m_LayerOverridePriority": 0,
        "m_Enabled": 1,
        "m_ProvidesContacts": 0,
    }


def _curve(curve: FrictionCurve) -> dict[str, float]:
    stored = (field for field in declared(FrictionCurve).values() if field.spec.unity)
    return {field.spec.unity[0]: getattr(curve, field.name) for field in stored}
