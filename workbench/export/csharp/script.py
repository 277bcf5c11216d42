"""One script for a car: a loader for its JSON, with the package's classes nested inside."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from physics.car.vehicle import Vehicle
from physics.core.params import Field, InputError, Kind, Model, declared
from physics.parts.wheel import Wheel
from workbench.cars.car import Car
from workbench.common.templates import template
from workbench.export.csharp import sources, tune
from workbench.export.csharp.fields import SIMPLE_TYPES
from workbench.export.csharp.naming import class_name_for, renaming_notes
from workbench.export.plan import Export, Options
from workbench.export.runnable import require_runnable, without_own_scripts
from workbench.unity.exported.names import GROUP_SCRIPTS

RECORDER_NAME = "HandlingRecorder.cs"
_FOLDER = Path(__file__).parent
_NOT_APPLIED = ("colliders", "physics_material", "transform", "scripts")
_EXTRA_FIELDS: dict[type, tuple[str, ...]] = {
    Vehicle: ("int format", "string[] components"),
    Wheel: ("Vector3 mount",),
}


@dataclass(frozen=True)
class Script:
    source: str
    notes: tuple[str, ...]


def plan(car: Car, path: Path, options: Options) -> Export:
    car, notes = without_own_scripts(car) if car.vehicle.wheels else (car, ())
    script = script_for(car, path.stem)
    values = tune.plan(car, path.with_suffix(".json"), options)
    return Export({path: script.source.encode(), **values.files}, (*notes, *script.notes))


def recorder_source() -> str:
    return (_FOLDER / RECORDER_NAME).read_text(encoding="utf-8")


def script_for(car: Car, file_stem: str) -> Script:
    """No text of the user's goes into the source but the class's name, as an identifier."""
    vehicle = car.vehicle
    if not vehicle.wheels:
        raise InputError("the C# script needs WheelColliders: export its values as .json")
    require_runnable(car)
    name = class_name_for(file_stem, _source(""))
    return Script(_source(name), (*renaming_notes(name, file_stem), *_notes(vehicle)))


def _source(class_name: str) -> str:
    code = template(_FOLDER / "Loader.cs").render(
        class_name=class_name,
        json_format=tune.FORMAT,
        controls=("throttle", "brake", "handbrake", "steer", "reverse", "shift"),
        parts=GROUP_SCRIPTS,
        optional=[name for name, field in declared(Vehicle).items() if field.optional],
        layout=dict(_layout(Vehicle)),
        nested=sources.nested(sources.classes().values()),
    )
    return sources.as_file(code)


def _layout(group: type) -> Iterator[tuple[str, list[str]]]:
    """The name and members of a class for this group's JSON, and for each group inside it."""
    members = [field for name, field in declared(group).items() if name not in _NOT_APPLIED]
    typed = [f"{_type_of(field)} {field.name}" for field in members]
    yield _name_of(group), [*typed, *_EXTRA_FIELDS.get(group, ())]
    for field in members:
        if Kind.GROUP in (field.kind, field.kind is Kind.LIST and field.row.kind):
            yield from _layout(field.type)


def _type_of(field: Field) -> str:
    if field.kind is Kind.LIST:
        return f"{_type_of(field.row)}[]"
    if field.kind is Kind.GROUP:
        return _name_of(field.type)
    return "string" if field.kind is Kind.CHOICE else SIMPLE_TYPES[field.kind]


def _name_of(group: type) -> str:
    return "Tune" if group is Vehicle else f"{group.__name__}Tune"


def _notes(vehicle: Vehicle) -> Iterator[str]:
    yield (
        f"The script cannot set the timestep ({vehicle.simulation.fixed_timestep:g} s) or gravity, "
        "which are Project Settings, nor the colliders and their material (export a "
        ".physicMaterial)."
    )
    if vehicle.model is not Model.WHEEL_COLLIDER:
        yield "It makes its own raycast wheels, and turns off any WheelColliders on the car."
