"""A script with only what a prefab cannot hold, which works beside the user's own controller."""

from collections.abc import Iterator
from pathlib import Path

from physics.car.vehicle import Vehicle
from physics.core.params import InputError, Model, declared
from physics.parts.chassis import Rigidbody, Simulation
from workbench.cars.car import Car
from workbench.common.templates import template
from workbench.export.csharp import sources
from workbench.export.csharp.fields import serialized, types_in
from workbench.export.csharp.naming import class_name_for, renaming_notes
from workbench.export.csharp.tune import components_of
from workbench.export.plan import Export, Options
from workbench.unity.exported.names import camel_case

_HELD = ("anti_roll_bar", "aerodynamics", "wing", "aerodynamic_resistance")
_SUBSTEPS = (
    "speed_threshold",
    "steps_below_threshold",
    "steps_above_threshold",
    "suspension_expansion_limited",
)


def plan(car: Car, path: Path, options: Options) -> Export:
    vehicle = car.vehicle
    parts = [name for name in _HELD if vehicle.uses(name)]
    if vehicle.model is not Model.WHEEL_COLLIDER or not vehicle.wheels:
        parts = [name for name in parts if name != "anti_roll_bar"]
        if not (parts or _mass_values(vehicle.rigidbody)):
            raise InputError(
                "this car has nothing for an extras script: no WheelColliders, air forces or "
                "centre of mass of its own; export the whole C# script, or a package"
            )
    name = class_name_for(path.stem, _source(vehicle, parts, ""))
    notes = (*renaming_notes(name, path.stem), *_notes(vehicle, parts))
    return Export({path: _source(vehicle, parts, name).encode()}, notes)


def _mass_values(body: Rigidbody) -> list[str]:
    centre = [] if body.automatic_center_of_mass else ["center_of_mass"]
    return centre + ([] if body.automatic_tensor else ["inertia_tensor", "inertia_tensor_rotation"])


def _source(vehicle: Vehicle, parts: list[str], class_name: str) -> str:
    mass = _mass_values(vehicle.rigidbody)
    substeps = _SUBSTEPS if vehicle.model is Model.WHEEL_COLLIDER and vehicle.wheels else ()
    groups = [declared(Vehicle)[name] for name in parts]
    members = [member for group in groups for member in declared(group.type).values()]
    helpers = ["WorkbenchBody", *(["WorkbenchAxles"] if "anti_roll_bar" in parts else [])]
    code = template(Path(__file__).with_name("Extras.cs")).render(
        class_name=class_name,
        mass=mass,
        mass_fields=serialized([declared(Rigidbody)[name] for name in mass], vehicle.rigidbody),
        wheel_fields=serialized([declared(Simulation)[n] for n in substeps], vehicle.simulation),
        parts=[camel_case(name) for name in parts],
        part_fields=serialized(groups, vehicle),
        nested=sources.nested(
            [
                *(sources.group_class(name, is_component=False) for name in parts),
                *dict(types_in(members)).values(),
                *map(sources.plain_class, helpers),
            ]
        ),
    )
    return sources.as_file(code)


def _notes(vehicle: Vehicle, parts: list[str]) -> Iterator[str]:
    left = [declared(Vehicle)[name].label for name in components_of(vehicle) if name not in parts]
    if left:
        yield f"The extras script leaves these to your own scripts: {', '.join(left)}."
    if parts:
        held = ", ".join(declared(Vehicle)[name].label for name in parts)
        yield f"It adds the forces of: {held}. Turn off any script that already adds the same."
    yield (
        "If the car has this script from an earlier export, Unity keeps the old values: choose "
        "Reset in the component's menu."
    )
