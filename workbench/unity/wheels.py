"""WheelColliders, and where they sit on the body."""

from collections.abc import Sequence
from dataclasses import replace
from math import isclose
from typing import NamedTuple

from physics.car.paths import edited
from physics.car.vehicle import Vehicle
from physics.parts.axles import corners
from physics.parts.wheel import Wheel
from physics.tyres.curves import CurveType
from workbench.unity.bindings import Part
from workbench.unity.document import ClassId, UnityObject
from workbench.unity.hierarchy import COLLIDERS, Attached, Body
from workbench.unity.poses import euler_angles

_SINCE_UNITY_5 = ("wheel_damping_rate", "force_app_point_distance")


class ImportedWheel(NamedTuple):
    wheel: Wheel
    part: Part
    file_id: int  # Of the WheelCollider.


def is_from_unity_4(wheel: UnityObject) -> bool:
    old_curve = wheel.find("m_ForwardFriction.stiffnessFactor")
    return bool(old_curve) and not wheel.find("m_WheelDampingRate")


def with_wheels_activated(body: Body) -> Body:
    """If all are on inactive objects, as where a script picks a model, the first set is taken."""
    wheels = body.of_class(ClassId.WHEEL_COLLIDER)
    if not wheels or any(map(body.is_on, wheels)):
        return body
    inactive = [[n for n in each.node.lineage(body.node) if not n.is_active] for each in wheels]
    for nodes in (inactive[0], [node for each in inactive for node in each]):
        tried = replace(body, activated=frozenset(nodes))
        if sum(map(tried.is_on, wheels)) > 1:
            return tried
    return body


def working_wheels(body: Body) -> list[Attached]:
    return [wheel for wheel in body.of_class(ClassId.WHEEL_COLLIDER) if body.is_on(wheel)]


def read_wheels(body: Body) -> list[ImportedWheel]:
    colliders = working_wheels(body)
    parts = [read_wheel(body, collider) for collider in colliders]
    ordered = in_car_order(parts).items()
    return [ImportedWheel(wheel, parts[i], colliders[i].component.file_id) for i, wheel in ordered]


def in_car_order(parts: Sequence[Part]) -> dict[int, Wheel]:
    """Each part's wheel by the part's index, from front to rear and then from left to right."""
    wheels = edited(Vehicle(), {"wheels": [part.values for part in parts]}).wheels
    axles = [corner.axle for corner in corners(wheels)]
    order = sorted(range(len(wheels)), key=lambda i: (axles[i], wheels[i].mount.x))
    return {index: wheels[index] for index in order}


def placed_wheel(body: Body, collider: Attached) -> Part:
    """What a wheel takes from the object that its component is on."""
    node, pose = collider.node, body.pose_of(collider.node)
    part = Part(Wheel, {"name": node.name, "transform.rotation": euler_angles(pose.rotation)})
    part.values["layer"] = node.layer
    part.unwritable["layer"] = "change the layer of the wheel's object in Unity"
    part.unwritable["name"] = "rename the wheel's object in Unity"
    part.unwritable["transform.rotation"] = "turn the wheel's object in Unity"
    if node is body.node:
        part.unwritable["transform"] = "the wheel is on the body's own object; change its Center"
    else:
        assert node.transform and node.parent
        shared = "other colliders would move with the wheel's object; change its Center"
        part.read_point(
            "transform.position",
            node.transform.vector("m_LocalPosition"),
            body.pose_of(node.parent),
            locked=shared if _carries_others(body, collider) else "",
        )
    return part


def read_wheel(body: Body, collider: Attached) -> Part:
    node, pose = collider.node, body.pose_of(collider.node)
    collider.component.require("m_Radius")  # No default can stand in for the wheel's size.
    part = placed_wheel(body, collider)
    part.read_declared(collider.component, pose.scale)
    # Public cars go by Y, and not by X, Z or the largest factor. None rules out the smallest.
    if not isclose(min(map(abs, pose.scale)), abs(pose.scale.y), rel_tol=1e-3):
        part.guess(
            f"Wheel {node.name!r} is scaled unevenly. Its radius and suspension distance are "
            f"assumed to follow its Y scale, {abs(pose.scale.y):g}.",
            "radius",
            "suspension_distance",
        )
    if is_from_unity_4(collider.component):
        _assume_unity_4(part)
    return part


def _assume_unity_4(part: Part) -> None:
    """Today's default damping alone would stop a body of 1 kg, which was usual then."""
    absent = [name for name in _SINCE_UNITY_5 if part.missing.pop(name, None)]
    curves = [f"{side}_friction" for side in ("forward", "sideways")]
    part.values |= dict.fromkeys(absent, 0.0) | {f"{c}.curve": CurveType.LEGACY for c in curves}
    part.unwritable |= dict.fromkeys(absent, "Unity 4 lacks it; save the car in a later version")
    part.guess(
        "These are Unity 4 WheelColliders. They use the Legacy curve, with no wheel damping and "
        "with forces at the ground. The springs are taken to carry the car at Target Position, as "
        "in later versions; Unity 4's had no preload, so there it sat lower by its weight over "
        "the spring rate.",
        *absent,
        *(f"{curve}.reference_stiffness" for curve in curves),
    )


def _carries_others(body: Body, wheel: Attached) -> bool:
    return any(
        other is not wheel and body.is_on(other) and wheel.node in other.node.lineage()
        for other in body.of_class(ClassId.WHEEL_COLLIDER, *COLLIDERS)
    )
