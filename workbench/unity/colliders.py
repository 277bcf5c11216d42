"""The body's solid parts: its colliders, or a guess where there are none."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from math import copysign

import numpy as np

from physics.car.paths import edited
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.core.vectors import ZERO, Vec3, axes_of, from_euler
from physics.parts.chassis import Collider, Shape
from physics.parts.convex import FARTHEST, MOST_CORNERS, corners_text, hull_round
from physics.parts.mass import volume_of
from physics.parts.probes import bounds_of, probes_of
from physics.parts.wheel import Wheel
from workbench.cars.notes import Note, NoteKind
from workbench.meshes.mesh import placed
from workbench.unity.bindings import Part
from workbench.unity.document import ClassId, Scalar, UnityObject
from workbench.unity.floats import computed, single
from workbench.unity.hierarchy import COLLIDERS, Attached, Body
from workbench.unity.poses import euler_angles

# Our capsule lies along Y. These turn it to the axis that Unity's m_Direction names.
_CAPSULE_TURNS = (Vec3(0.0, 0.0, 90.0), Vec3(0.0, 0.0, 0.0), Vec3(90.0, 0.0, 0.0))
WHEEL_NAME = re.compile(r"wheel(?<!steeringwheel)(?<!steering.wheel)|t[iy]re|susp", re.IGNORECASE)
_UNPLACED = "A collider is left out, for it is inside a model or a prefab that cannot be read."
_GUESSED_MASS = (
    "An automatic centre of mass or inertia follows that box, and will differ from Unity's."
)


def solid_colliders(body: Body) -> list[Attached]:
    return [
        collider
        for collider in body.of_class(*COLLIDERS, ClassId.MESH_COLLIDER)
        if body.is_on(collider) and not collider.component.flag("m_IsTrigger", False)
    ]


def read_colliders(body: Body, wheels: Sequence[Wheel]) -> tuple[list[Part], list[Note]]:
    """The colliders, and notes on those that were ignored."""
    parts, unread, notes = [], [], []
    for collider in solid_colliders(body):
        owner = repr(collider.node.name) if collider.node.name else "a model"
        if not body.can_place(collider):
            unread.append(_UNPLACED)
        elif collider.component.class_id != ClassId.MESH_COLLIDER:
            parts.append(read_collider(body, collider))
        elif not collider.component.flag("m_Convex", False):
            text = (
                f"The mesh collider on {owner} is not convex, so on a moving body Unity gives it "
                "no contacts and no mass. Tick Convex."
            )
            notes.append(collider.component.note(NoteKind.IGNORED, text, "colliders"))
        else:
            try:
                parts += _read_convex(body, collider)
            except InputError as error:
                unread.append(f"The mesh collider on {owner} is left out: {error}.")
    if not parts:
        parts.append(_guessed(box_round(wheels) if wheels else _box_round_objects(body)))
        how = "was guessed from the wheels" if wheels else "of a car's size was guessed"
        parts[0].guess(f"The body has no usable collider, so a box {how}. {_GUESSED_MASS}", "")
    elif (unread or notes) and wheels and _are_details(parts, wheels):
        parts.append(_guessed(box_round(wheels)))
        parts[-1].guess("A box guessed from the wheels stands for the body's mesh collider.", "")
    for text in dict.fromkeys(unread):
        parts[0].guess(text)
    return parts, notes


def _read_convex(body: Body, collider: Attached) -> list[Part]:
    """Empty for a collider with no mesh."""
    source = collider.component
    geometry = body.renderers.geometry_of(source, collider.node)
    if not (geometry and len(geometry.mesh.triangles)):
        return []
    points = placed(geometry.mesh.used_points, body.pose_of(collider.node).matrix)
    if not (np.abs(points) <= FARTHEST).all():
        raise InputError(f"it reaches over {FARTHEST:,g} m from the body")
    corners = hull_round(points).corners
    if len(corners) > MOST_CORNERS:
        corners = corners[np.linspace(0, len(corners) - 1, MOST_CORNERS).astype(int)]
    center = [computed(each) for each in (corners.min(axis=0) + corners.max(axis=0)) / 2]
    values = {"shape": Shape.CONVEX, "center": center, "corners": corners_text(corners - center)}
    values["layer"] = collider.node.layer
    part = Part(Collider, values, unwritable={"": "it is a mesh; move its object in Unity"})
    if guid := source.guid("m_Mesh"):
        part.digests[guid] = body.scene.sources.graphics.digest_of(guid)
    return [part]


def _are_details(parts: Sequence[Part], wheels: Sequence[Wheel]) -> bool:
    """Alone, such as a mirror's, they would give the car next to no inertia."""
    return (
        bounds_of(probes_of(_colliders(parts), ZERO)).half_size.z < 0.1 * box_round(wheels).size.z
    )


def volume_in(body: Body, collider: Attached) -> float:
    """0 for one that is not read."""
    parts = []
    if body.can_place(collider) and collider.component.class_id != ClassId.MESH_COLLIDER:
        parts = [read_collider(body, collider)]
    elif body.can_place(collider) and collider.component.flag("m_Convex", False):
        with suppress(InputError):
            parts = _read_convex(body, collider)
    return sum(map(volume_of, _colliders(parts)))


def _colliders(parts: Sequence[Part]) -> tuple[Collider, ...]:
    return edited(Vehicle(), {"colliders": [part.values for part in parts]}).colliders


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
        along = capsule_axis(source)
        across = max(scale[:along] + scale[along + 1 :])
        _read_length(part, "radius", source.require("m_Radius"), across)
        _read_length(part, "height", source.require("m_Height"), scale[along])
        rotation = rotation @ np.transpose(axes_of(from_euler(_CAPSULE_TURNS[along])))
    part.values |= {
        "shape": shape,
        "rotation": euler_angles(rotation),
        "layer": collider.node.layer,
    }
    return part


def capsule_axis(capsule: UnityObject) -> int:
    direction = capsule.require("m_Direction")
    if (along := direction.integer()) not in range(3):
        raise direction.error(f"it is {along}; use 0 (X), 1 (Y) or 2 (Z)")
    return along


def _read_length(part: Part, path: str, scalar: Scalar, scale: float) -> None:
    """Unity ignores the sign of a collider's size."""
    part.read_number(path, scalar, copysign(scale, scalar.number()))


def box_round(wheels: Sequence[Wheel]) -> Collider:
    """A saloon's proportions, with a floor that clears the ground at full compression."""
    mounts = np.array([wheel.mount for wheel in wheels])
    radius = max(wheel.radius for wheel in wheels)
    middle, spread = (mounts.max(axis=0) + mounts.min(axis=0)) / 2, np.ptp(mounts, axis=0)
    floor = max(wheel.mount.y - 0.6 * wheel.radius for wheel in wheels)
    size = (spread[0] + 0.8 * radius, 2.0 * radius, spread[2] + 3.0 * radius)
    center = (middle[0], floor + size[1] / 2, middle[2])
    return Collider(center=Vec3(*map(single, center)), size=Vec3(*map(single, size)))


def _box_round_objects(body: Body) -> Collider:
    """Above the objects that are named as wheels, or else a small car's, round the body's origin.

    With the origin on its floor, a script's ray from there would start in the ground and miss it.
    """
    named = (n for n in body.own_nodes if WHEEL_NAME.search(n.name) and body.can_place_node(n))
    points = np.array([body.pose_of(node).position for node in islice(named, 100)]).reshape(-1, 3)
    width, _, length = np.ptp(points, axis=0) if len(points) else (0.0, 0.0, 0.0)
    if not (0.05 < width < 50.0 and 0.05 < length < 50.0):
        return Collider(center=ZERO, size=Vec3(1.8, 1.0, 4.0))
    middle = (points.max(axis=0) + points.min(axis=0)) / 2
    size = (1.15 * width, 0.35 * length, 1.5 * length)
    center = (middle[0], np.median(points[:, 1]) + size[1] / 2, middle[2])
    return Collider(center=Vec3(*map(single, center)), size=Vec3(*map(single, size)))


def _guessed(box: Collider) -> Part:
    return Part(
        Collider,
        {"center": list(box.center), "size": list(box.size)},
        unwritable={"": "this collider is a guess; add a Box Collider in Unity"},
    )
