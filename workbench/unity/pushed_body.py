"""A car with no WheelColliders: a Rigidbody that its scripts push or move."""

from physics.car.paths import edited
from physics.car.vehicle import Vehicle
from physics.components.car_controller import CarController
from workbench.cars.notes import ImportReport, Note, NoteKind
from workbench.unity import notes
from workbench.unity.bindings import Part
from workbench.unity.colliders import read_colliders
from workbench.unity.hierarchy import Body
from workbench.unity.report import notes_of
from workbench.unity.rigidbody import read_rigidbody


def read_pushed_body(body: Body, settings: Part) -> tuple[Vehicle, dict[str, Part], ImportReport]:
    colliders, remarks = read_colliders(body, ())
    groups = {"rigidbody": read_rigidbody(body.rigidbody, None), "simulation": settings}
    values = {name: part.values for name, part in groups.items()}
    lists = {"wheels": [], "colliders": [part.values for part in colliders]}
    parts = {
        **groups,
        "car_controller": Part(CarController, unwritable={"": "the car has no wheels to drive"}),
        **{f"colliders.{i}": part for i, part in enumerate(colliders)},
    }
    text = "The body has no WheelColliders, so only its scripts can move it."
    found = [Note(NoteKind.READ, text, "wheels"), *notes_of(parts, NoteKind.IGNORED), *remarks]
    found += notes.on_what_is_ignored(body, None)
    return edited(Vehicle(), {**lists, **values}), parts, ImportReport(tuple(found))
