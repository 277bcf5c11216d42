"""What holds for an open car now, out of all that its import and its scripts have to say."""

from dataclasses import replace
from typing import Any

from physics.car import paths
from physics.car.overrides import is_override
from physics.car.paths import BUILT_IN_DRIVING, SCRIPTS_ENABLED
from physics.car.scripted import FixedCode
from physics.car.vehicle import Vehicle
from physics.core.params import Model
from workbench.cars.car import Car
from workbench.cars.notes import NoteKind
from workbench.scripting.overrides import overrides_of
from workbench.scripting.remarks import Remark
from workbench.session.scripts import own_scripts
from workbench.session.slot import CarSlot
from workbench.storage.linked_scripts import can_turn_scripts_on
from workbench.storage.remembered import told
from workbench.unity.scripts.attaching import is_on_the_stand_in


def is_scripts_turn(slot: CarSlot) -> bool:
    """Whether the scripts drive, or are expected to while they are being tried."""
    vehicle = slot.document.vehicle
    if isinstance(vehicle.code, FixedCode):  # From a saved run.
        return vehicle.code.fixed is not None
    code = own_scripts(vehicle)
    return bool(code and not code.why_built_in(vehicle) and slot.scripts.drives is not False)


def idle_components(slot: CarSlot) -> tuple[str, ...]:
    """The built-in ones that do nothing as things are."""
    if is_scripts_turn(slot):
        return (*BUILT_IN_DRIVING, "input_ramps")
    return () if slot.document.vehicle.wheels else BUILT_IN_DRIVING


def has_a_model(vehicle: Vehicle) -> bool:
    """A body that only scripts move is on none of ours."""
    return bool(vehicle.wheels) or not vehicle.code or vehicle.model is not Model.WHEEL_COLLIDER


def model_label(vehicle: Vehicle) -> str:
    return vehicle.model.label if has_a_model(vehicle) else "Scripts alone"


def script_guesses(slot: CarSlot) -> list[Remark]:
    verdict = slot.scripts.verdict_on(slot.document.vehicle)
    return list(verdict.guesses) if verdict else []


def import_guesses(slot: CarSlot) -> list[str]:
    is_idle = "car_controller" in idle_components(slot)
    notes = (each for each in slot.document.car.report.notes if each.kind is NoteKind.GUESSED)
    return [each.text for each in notes if not (is_idle and is_on_the_stand_in(each))]


def ignored_notes(car: Car) -> list[str]:
    """The report lists what is remembered by itself, as that changes with each edit."""
    notes = (each.text for each in car.report.notes if each.kind is NoteKind.REMEMBERED)
    stale = {text for text in notes if text.startswith("Remembered")}  # Not a failure to read it.
    return [text for text in (*car.model_notes, *car.report.ignored) if text not in stale]


def offers_scripts(car: Car) -> bool:
    """For a preset that was saved before scripts ran, or that did not find its project."""
    if not car.source or car.vehicle.code:
        return False
    had_them = car.vehicle.scripts or (car.source.baseline and car.source.baseline.code)
    return bool(had_them or (car.preset_text and can_turn_scripts_on(car)))


def as_told(car: Car) -> Car:
    """Trying another model or a drivetrain switches the scripts off, but not for good."""
    if (code := own_scripts(car.vehicle)) and overrides_of(car.vehicle).enabled is False:
        unset = paths.edited(car.vehicle, {SCRIPTS_ENABLED: None})
        return replace(car, vehicle=unset) if code.why_built_in(unset) else car
    return car


def forgetting(car: Car) -> dict[str, Any]:
    """The edit that takes back all that the car has been told."""
    was = paths.leaves(car.source.baseline) if car.source and car.source.baseline else {}
    changes = {path: None if is_override(path) else was[path] for path in told(car)}
    return changes | ({SCRIPTS_ENABLED: None} if car.vehicle.code else {})
