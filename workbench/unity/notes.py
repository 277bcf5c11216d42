"""What a user should know about an imported car as a whole."""

from collections.abc import Iterator, Sequence

from physics.car.adapting import shares_of
from physics.car.vehicle import Vehicle
from physics.parts.axles import corners
from workbench.cars.notes import Note, NoteKind
from workbench.cars.orientation import REMEDY, misorientation
from workbench.unity.document import JOINTS, ClassId, UnityObject
from workbench.unity.hierarchy import Body


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def on_what_is_ignored(body: Body, controller: UnityObject | None) -> Iterator[Note]:
    if not all(node.is_active for node in body.node.lineage()):
        text = "The car is inactive in the file; it is read as it would be once activated."
        yield body.rigidbody.note(NoteKind.IGNORED, text)
    if body.activated:
        names = ", ".join(sorted(repr(node.name) for node in body.activated))
        text = f"Every wheel is inactive in the file, so a script is taken to activate {names}."
        yield body.rigidbody.note(NoteKind.GUESSED, text, "wheels")
    for wheel in body.of_class(ClassId.WHEEL_COLLIDER):
        if not body.is_on(wheel):
            text = f"Wheel {wheel.node.name!r} is disabled or inactive, and is left out."
            yield wheel.component.note(NoteKind.IGNORED, text)
    for instance in body.of_class(ClassId.PREFAB_INSTANCE):
        if problem := body.scene.unopened.get(instance.component.file_id):
            text = f"Any wheels or colliders in one of the car's instances are left out: {problem}."
            yield instance.component.note(NoteKind.GUESSED, text)
    if scripts := [s for s in body.of_class(ClassId.MONO_BEHAVIOUR) if s.component != controller]:
        yield scripts[0].component.note(
            NoteKind.UNKNOWN_SCRIPTS,
            f"Unknown scripts (the car has {len(scripts)}) do nothing here. Open the car inside "
            "its project, with the .cs files, or enter by hand whatever they set in the game.",
        )


def on_joints(body: Body, jointed_mass: float) -> Iterator[Note]:
    if jointed_mass:
        text = f"Joints are ignored, so the car drives without the {jointed_mass:,g} kg tied to it."
        yield Note(NoteKind.IGNORED, text)
    elif joints := body.of_class(*JOINTS):
        text = f"Joints are ignored; the car's {len(joints)} hold no other body in this file."
        yield joints[0].component.note(NoteKind.IGNORED, text)


def on_wheel_order(
    controller: UnityObject, wheel_ids: Sequence[int], vehicle: Vehicle
) -> Iterator[Note]:
    """The script goes by its list of wheels, and the simulation goes by their positions."""
    listed = controller.links("m_WheelColliders")
    places = corners(vehicle.wheels)
    front = {i for i, corner in zip(wheel_ids, places, strict=True) if corner.is_front}
    if listed and (set(listed[:2]) != front or set(listed[:4]) != set(wheel_ids)):
        yield controller.note(
            NoteKind.IGNORED,
            "The CarController steers the first two wheels in its list and works only four. "
            "Here every wheel is worked and the front ones steer, which differs for this car.",
            "car_controller",
        )


def on_orientation(vehicle: Vehicle) -> Iterator[Note]:
    if fault := misorientation(vehicle):
        yield Note(NoteKind.IGNORED, f"{fault} {REMEDY}")


def on_balance(vehicle: Vehicle) -> Iterator[Note]:
    for wheel, share in zip(vehicle.wheels, shares_of(vehicle), strict=True):
        if share < -1e-6 * vehicle.rigidbody.mass:
            yield Note(
                NoteKind.IGNORED,
                f"Wheel {wheel.name!r} has a negative sprung mass ({share:.3g} kg): the centre of "
                "mass is too far from it. Move the centre of mass towards the middle of the "
                "wheels.",
                "rigidbody.center_of_mass",
            )
