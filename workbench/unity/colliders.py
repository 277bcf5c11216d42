"""The body's solid parts: box, sphere and capsule colliders, or a guess where there are none."""

from collections.abc import Sequence
from math import copysign

import numpy as np

from physics.chassis import Collider, Shape
from physics.vectors import Vec3, axes_of, from_euler
from physics.wheel import Wheel
from workbench.unity.bindings import Part
from workbench.unity.document import ClassId, Scalar
from workbench.unity.floats import single
from workbench.unity.hierarchy import COLLIDERS, Attached, Body
from workbench.unity.poses import euler_angles

# Our capsule lies along Y. These turn it to the axis that Unity's m_Direction names.
_CAPSULE_TURNS = (Vec3(0.0, 0.0, 90.0), Vec3(0.0, 0.0, 0.0), Vec3(90.0, 0.0, 0.0))


def solid_colliders(body: Body) -> list[Attached]:
    return [
        collider
        for collider in body.of_class(*COLLIDERS, ClassId.MESH_COLLIDER)
        if body.is_on(collider) and not collider.component.flag("m_IsTrigger", False)
    ]


def read_colliders(body: Body, wheels: Sequence[Wheel]) -> tuple[list[Part], list[str]]:
    """The colliders, and notes on those that were ignored."""
    parts, meshes, notes = [], [], []
    for collider in solid_colliders(body):
        if collider.component.class_id == ClassId.MESH_COLLIDER:
            meshes.append(collider.node.name)
        elif body.can_place(collider):
            parts.append(read_collider(body, collider))
        else:
            notes.append(
                "A collider inside a model or a missing prefab is ignored: its place is not known."
            )
    if not parts:
        parts.append(_guessed_box(wheels))
        parts[0].guess(
            "The body has no box, sphere or capsule collider, so a box was guessed from the "
            "wheels. An automatic centre of mass or inertia follows that box, and will differ "
            "from Unity's.",
            "",
        )
    for name in meshes:
        owner = repr(name) if name else "a model"
        parts[0].guess(
            f"The mesh collider on {owner} has no shape in the file, so the other colliders "
            "stand for the body, and for its automatic centre of mass and inertia."
        )
    return parts, notes


def read_collider(body: Body, collider: Attached) -> Part:
    source, pose = collider.component, body.pose_of(collider.node)
    scale, rotation = [abs(factor) for factor in pose.scale], pose.rotation
    part = Part(Collider, unwritable={"": "change the collider's shape or rotation in Unity"})
    part.read_point("center", source.vector("m_Center"), pose)
    if source.class_id == ClassId.BOX_COLLIDER:
        shape = Shape.BOX
        for axis, scalar, factor in zip("xyz", source.vector("m_Size"), scale, strict=True):
            _read_length(part, f"size.{axis}", scalar, factor)
    elif source.class_id == ClassId.SPHERE_COLLIDER:
        shape = Shape.SPHERE
        _read_length(part, "radius", source.require("m_Radius"), max(scale))
    else:
        shape = Shape.CAPSULE
        direction = source.require("m_Direction")
        if (along := direction.integer()) not in range(3):
            raise direction.error(f"it is {along}; use 0 (X), 1 (Y) or 2 (Z)")
        across = max(scale[:along] + scale[along + 1 :])
        _read_length(part, "radius", source.require("m_Radius"), across)
        _read_length(part, "height", source.require("m_Height"), scale[along])
        rotation = rotation @ np.transpose(axes_of(from_euler(_CAPSULE_TURNS[along])))
    part.values |= {"shape": shape, "rotation": euler_angles(rotation)}
    return part


def _read_length(part: Part, path: str, scalar: Scalar, scale: float) -> None:
    """Unity ignores the sign of a collider's size."""
    part.read_number(path, scalar, copysign(scale, scalar.number()))


def _guessed_box(wheels: Sequence[Wheel]) -> Part:
    """A saloon's proportions, with a floor that clears the ground at full compression."""
    mounts = np.array([wheel.mount for wheel in wheels])
    radius = max(wheel.radius for wheel in wheels)
    middle, spread = (mounts.max(axis=0) + mounts.min(axis=0)) / 2, np.ptp(mounts, axis=0)
    floor = max(wheel.mount.y - 0.6 * wheel.radius for wheel in wheels)
    size = (spread[0] + 0.8 * radius, 2.0 * radius, spread[2] + 3.0 * radius)
    center = (middle[0], floor + size[1] / 2, middle[2])
    return Part(
        Collider,
        {"center": [single(n) for n in center], "size": [single(n) for n in size]},
        unwritable={"": "this collider is a guess; add a Box Collider in Unity"},
    )
