"""Puts a vehicle together from the parts that were read of it."""

from collections.abc import Mapping, Sequence

from physics.car.paths import edited
from physics.car.vehicle import Vehicle
from physics.components.car_controller import CarController
from physics.parts.wheel import Wheel
from workbench.cars.notes import ImportReport, Note, NoteKind
from workbench.unity import notes
from workbench.unity.bindings import Part
from workbench.unity.colliders import read_colliders
from workbench.unity.controller import find_controller, read_controller, stand_in_controller
from workbench.unity.hierarchy import Body
from workbench.unity.report import notes_of
from workbench.unity.rigidbody import read_rigidbody
from workbench.unity.wheels import read_wheels

ReadVehicle = tuple[Vehicle, dict[str, Part], ImportReport]  # Its parts go by their field paths.


def assembled(
    groups: Mapping[str, Part],
    wheels: Sequence[Wheel],
    wheel_parts: Sequence[Part],
    colliders: Sequence[Part],
    **more: object,
) -> tuple[Vehicle, dict[str, Part]]:
    """A group with no values is not on the car."""
    values = {name: part.values for name, part in groups.items() if part.values}
    lists = {"wheels": list(wheels), "colliders": [part.values for part in colliders]}
    parts = {
        **groups,
        **{f"wheels.{i}": part for i, part in enumerate(wheel_parts)},
        **{f"colliders.{i}": part for i, part in enumerate(colliders)},
    }
    return edited(Vehicle(), {**lists, **values, **more}), parts


def read_wheeled_body(body: Body, settings: Part) -> ReadVehicle:
    script = find_controller(body)
    rigidbody, read = read_rigidbody(body.rigidbody, script), read_wheels(body)
    wheels, mass = [wheel.wheel for wheel in read], rigidbody.values["mass"]
    controller = read_controller(script) if script else stand_in_controller(mass, wheels)
    colliders, remarks = read_colliders(body, wheels)
    groups = {"rigidbody": rigidbody, "car_controller": controller, "simulation": settings}
    vehicle, parts = assembled(groups, wheels, [wheel.part for wheel in read], colliders)
    count = f"{notes.counted(len(wheels), 'WheelCollider')}, with their places on the body."
    found = [Note(NoteKind.READ, count, "wheels"), *notes_of(parts, NoteKind.IGNORED), *remarks]
    found += notes.on_what_is_ignored(body, script)
    if script:
        text = "The Standard Assets CarController."
        found.append(script.note(NoteKind.READ, text, "car_controller"))
        found += notes.on_wheel_order(script, [wheel.file_id for wheel in read], vehicle)
    found += list(notes.on_orientation(vehicle)) or notes.on_balance(vehicle)
    return vehicle, parts, ImportReport(tuple(found))


def read_pushed_body(body: Body, settings: Part) -> ReadVehicle:
    """It has no WheelColliders, so its scripts push or move it."""
    colliders, remarks = read_colliders(body, ())
    groups = {
        "rigidbody": read_rigidbody(body.rigidbody, None),
        "simulation": settings,
        "car_controller": Part(CarController, unwritable={"": "the car has no wheels to drive"}),
    }
    vehicle, parts = assembled(groups, (), (), colliders)
    text = "The body has no WheelColliders, so only its scripts can move it."
    found = [Note(NoteKind.READ, text, "wheels"), *notes_of(parts, NoteKind.IGNORED), *remarks]
    found += notes.on_what_is_ignored(body, None)
    return vehicle, parts, ImportReport(tuple(found))
