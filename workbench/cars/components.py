"""Whole components: which a car can take, first values that suit it, and copying them."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from physics.car.overrides import overrides_in, with_overrides
from physics.car.paths import plain
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.components.aerodynamics import Aerodynamics
from physics.components.anti_roll_bar import AntiRollBar
from physics.core.groups import OwnGroup, child, members
from physics.core.params import Field, InputError, Kind, Model, declared
from physics.core.vectors import ZERO, Vec3
from physics.parts.axles import corners
from physics.parts.probes import bounds_of, probes_of
from physics.parts.wheel import Wheel
from workbench.cars.downforce import full_speed, has_downforce_points, with_point_at_each_axle
from workbench.common.rounding import significant

PLACEMENT = ("transform", "center", "name")  # A wheel keeps these through a reset or a paste.


def is_removable(field: Field) -> bool:
    """A model's settings come with the model, and own fields with their scripts. Both stay."""
    is_of_model = field.name in {model.key for model in Model}
    return field.optional and not is_of_model and field.type is not OwnGroup


def addable(vehicle: Vehicle) -> list[Field]:
    """The components that the car lacks and that its model can use."""
    return [
        field
        for name, field in declared(Vehicle).items()
        if is_removable(field) and getattr(vehicle, name) is None and field.in_use(vehicle, vehicle)
    ]


class Addition(NamedTuple):
    """An entry of Add Component, which sets the component `field` to `value`."""

    name: str
    label: str
    tip: str
    field: Field
    value: object


def additions(vehicle: Vehicle) -> list[Addition]:
    """Downforce comes first: Aerodynamics with working points, and no drag that was not there."""
    found = [Addition(f.name, f.label, f.spec.tip, f, suited(f, vehicle)) for f in addable(vehicle)]
    if has_downforce_points(vehicle):
        return found
    field = declared(Vehicle)["aerodynamics"]
    air = vehicle.aerodynamics or replace(suited(field, vehicle), simulate_drag=False)
    tip = "Presses each axle down at speed, for more grip in fast bends."
    pressing = with_point_at_each_axle(vehicle, air)
    return [Addition("downforce", "Downforce", tip, field, pressing), *found]


def suited(field: Field, vehicle: Vehicle) -> Any:
    """A new component for this car."""
    fresh = field.type()
    if isinstance(fresh, Aerodynamics):
        fresh = replace(fresh, max_downforce_speed=full_speed(vehicle))
    if isinstance(fresh, Aerodynamics) and vehicle.colliders:
        half_size = bounds_of(probes_of(vehicle.colliders, ZERO)).half_size
        return replace(fresh, dimensions=Vec3(*(round(2 * half, 3) for half in half_size)))
    if isinstance(fresh, AntiRollBar):
        heft = as_started(vehicle).rigidbody.mass / Vehicle().rigidbody.mass
        return AntiRollBar(*(significant(heft * force, 2) for force in (fresh.front, fresh.rear)))
    return fresh


def reset(field: Field, vehicle: Vehicle, wheels: Sequence[int]) -> dict[str, object]:
    """The edits that put a component, or these wheels, back to its first values."""
    if field.name == "wheels":
        return {
            f"wheels.{index}.{name}": member.default
            for index in wheels
            for name, member in declared(Wheel).items()
            if name not in PLACEMENT and member.in_use(vehicle.wheels[index], vehicle)
        }
    if field.type is OwnGroup:
        scripts = child(vehicle, field.name)
        blank = OwnGroup.of(*members(field, scripts).values())
        return {field.name: with_overrides(blank, overrides_in(scripts))}
    # A model's settings default to None, which an edit replaces with ones that suit the car.
    return {field.name: suited(field, vehicle) if is_removable(field) else field.default}


def copied(field: Field, vehicle: Vehicle, wheels: Sequence[int]) -> str:
    """A component, or these wheels by their tags, as text for the clipboard."""
    values = plain(getattr(vehicle, field.name))
    if field.name == "wheels":
        found = corners(vehicle.wheels)
        values = {
            found[i].tag: {name: each for name, each in values[i].items() if name not in PLACEMENT}
            for i in wheels
        }
    return json.dumps({"component": field.name, "values": values}, indent=2)


def component_in(text: str) -> tuple[Field, Any]:
    """The component and the values that `copied` wrote."""
    with suppress(ValueError, RecursionError, KeyError, TypeError):
        tree = json.loads(text)
        field, values = declared(Vehicle)[tree["component"]], tree["values"]
        if field.name == "wheels":
            if values and all(isinstance(each, dict) for each in dict.values(values)):
                return field, values
        elif isinstance(values, {Kind.GROUP: dict, Kind.LIST: list}[field.kind]):
            return field, values
    raise InputError("the clipboard holds no component; use Copy Component first")


def pasted(field: Field, vehicle: Vehicle, wheels: Sequence[int], text: str) -> dict[str, object]:
    """The edits that give a component, or these wheels, the copied values."""
    source, values = component_in(text)
    if source.name != field.name:
        raise InputError(f"the clipboard holds {source.label}, not {field.label}")
    if field.name != "wheels":
        return {field.name: values}
    found, edits = corners(vehicle.wheels), dict[str, object]()
    for index in wheels:  # Each takes from its own corner, or else its own end, or else any.
        at = found[index]
        nearest = min(values, key=lambda tag: (tag != at.tag, tag.startswith("f") != at.is_front))
        edits[f"wheels.{index}"] = values[nearest]
    return edits
