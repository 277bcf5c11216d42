"""What a user should know about an imported car as a whole."""

from collections.abc import Iterator, Sequence

from physics.axles import corners
from physics.models.adapting import shares_of
from physics.vehicle import Vehicle
from workbench.car import UNKNOWN_SCRIPTS
from workbench.unity.document import ClassId, UnityObject
from workbench.unity.hierarchy import JOINTS, Body


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def on_what_is_ignored(body: Body, controller: UnityObject | None) -> Iterator[str]:
    lineage = list(body.node.lineage())
    if not all(node.is_active for node in lineage):
        yield "The car is inactive in the file; it is read as it would be once activated."
    for wheel in body.of_class(ClassId.WHEEL_COLLIDER):
        if not body.is_on(wheel):
            yield f"Wheel {wheel.node.name!r} is disabled or inactive, and is left out."
    for instance in body.of_class(ClassId.PREFAB_INSTANCE):
        if problem := body.scene.unopened.get(instance.component.file_id):
            yield f"Any wheels or colliders in one of the car's instances are left out: {problem}."
    if joints := body.of_class(*JOINTS):
        yield f"Joints are ignored (the car has {len(joints)}), and so is whatever they hold."
    if scripts := [s for s in body.of_class(ClassId.MONO_BEHAVIOUR) if s.component != controller]:
        yield (
            f"{UNKNOWN_SCRIPTS} (the car has {len(scripts)}). Enter by hand whatever "
            "they set in the game, such as the centre of mass or substeps."
        )


def on_wheel_order(
    controller: UnityObject, wheel_ids: Sequence[int], vehicle: Vehicle
) -> Iterator[str]:
    """The script goes by its list of wheels, and the simulation goes by their positions."""
    listed = controller.links("m_WheelColliders")
    places = corners(vehicle.wheels)
    front = {i for i, corner in zip(wheel_ids, places, strict=True) if corner.is_front}
    if listed and (set(listed[:2]) != front or set(listed[:4]) != set(wheel_ids)):
        yield (
            "The CarController steers the first two wheels in its list and works only four. "
            "Here every wheel is worked and the front ones steer, which differs for this car."
        )


def on_balance(vehicle: Vehicle) -> Iterator[str]:
    for wheel, share in zip(vehicle.wheels, shares_of(vehicle), strict=True):
        if share < -1e-6 * vehicle.rigidbody.mass:
            yield (
                f"Wheel {wheel.name!r} has a negative sprung mass ({share:.3g} kg): the centre of "
                "mass is too far from it. Move the centre of mass towards the middle of the wheels."
            )
