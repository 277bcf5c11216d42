"""A tune as edits to another car, such as one in the user's prefab."""

import re
from dataclasses import replace
from operator import eq
from statistics import fmean
from typing import NamedTuple

from physics.car import paths
from physics.car.overrides import with_overrides
from physics.car.vehicle import Vehicle
from physics.core.groups import OwnGroup
from physics.core.params import Choice, InputError, Model, declared
from workbench.analysis import comparison
from workbench.cars.car import Car
from workbench.cars.script_merging import merged_scripts
from workbench.common.progress import Progress, share_of
from workbench.export.runnable import why_not_runnable
from workbench.tuning.conversion import checks
from workbench.tuning.conversion.chassis import on_chassis
from workbench.tuning.conversion.convert import estimated, matched
from workbench.tuning.conversion.models.common import TYPICAL_SPEED
from workbench.tuning.conversion.values import with_tidy_values


class Transfer(NamedTuple):
    car: Car  # The target, with the tune as its edits.
    notes: tuple[str, ...]  # The plan that writes it adds what the file cannot hold.


def tune_onto(car: Car, target: Car, progress: Progress | None = None) -> Transfer:
    """The target keeps its model, mass, wheel places, radii and colliders.

    Where either car is not on today's WheelColliders, the tune is fitted, which takes seconds.
    """
    tune, held = car.vehicle, target.vehicle
    scripts, script_notes = _shared_scripts(tune, held)
    if bare := next((each for each in (car, target) if not each.vehicle.wheels), None):
        if not script_notes:
            raise InputError(
                f"{bare.name!r} has no WheelColliders; both cars need them, or the same scripts"
            )
        drags = {name: getattr(tune.rigidbody, name) for name in ("drag", "angular_drag")}
        vehicle = replace(held, rigidbody=replace(held.rigidbody, **drags), scripts=scripts)
        return Transfer(replace(target, vehicle=vehicle), script_notes)
    notes = [
        f"The tune of {car.name} is scaled to {target.name}, which keeps its mass, centre of mass, "
        "inertia, wheel places, radii and colliders."
    ]
    if tune.model is not Model.WHEEL_COLLIDER or why_not_runnable(car):
        tune = _matched(tune, Model.WHEEL_COLLIDER, share_of(progress, 0.0, 0.5))
        notes.append("It was first fitted to Wheel Collider curves, so it is near, not the same.")
    is_on_colliders = held.model is Model.WHEEL_COLLIDER
    chassis = held if is_on_colliders else estimated(held, Model.WHEEL_COLLIDER)
    vehicle, scaling_notes = on_chassis(tune, chassis)
    vehicle = _with_plain_motor(vehicle)
    if not is_on_colliders:
        vehicle = _in_place_of(held, _matched(vehicle, held.model, share_of(progress, 0.5, 0.9)))
        notes.append(f"It was then fitted to the {held.model.label} model, which the car is on.")
    if held.simulation.gravity != tune.simulation.gravity:
        notes.append("The project's gravity is not the tune's, so the car's grip will differ.")
    vehicle = replace(vehicle, scripts=scripts, code=held.code)
    if script_notes:  # The scripts' own fields take the place of the guessed controller's.
        vehicle = replace(vehicle, car_controller=held.car_controller)
    elif tune.scripts or held.scripts:
        notes.append("The two cars share no script, so no script's field is carried over.")
    notes += [*script_notes, *scaling_notes]
    notes += _misses(car.vehicle, vehicle, share_of(progress, 0.9, 1.0))
    return Transfer(replace(target, vehicle=vehicle), tuple(notes))


def _shared_scripts(tune: Vehicle, held: Vehicle) -> tuple[OwnGroup | None, tuple[str, ...]]:
    """The target's, with the tune's values for each class that both have, and a note if any."""
    ours, theirs = with_overrides(tune.scripts, {}), held.scripts
    if not (theirs and (shared := [name for name in ours.by_name if name in theirs.by_name])):
        return theirs, ()
    taken = replace(
        held, scripts=merged_scripts(declared(Vehicle)["scripts"], None, ours, theirs, eq)
    )
    # In a list, a switch or a choice says which wheel a row is, and the rows' order may differ.
    kept = {
        path: old
        for path, (old, new) in paths.differences(held, taken).items()
        if isinstance(old, bool | Choice) and new is not None and re.search(r"\.\d+\.", path)
    }
    text = f"The fields of {', '.join(shared)} are copied as they are, and not scaled to the car."
    return paths.edited(taken, kept).scripts, (text,)


def _misses(tune: Vehicle, scaled: Vehicle, progress: Progress) -> list[str]:
    """The headline figures that were not kept, by driving both cars."""
    tests, speed = comparison.chosen_tests(checks.HEADLINE), checks.speed_to_judge(tune)
    progress(0.0)
    before = comparison.outcomes_of(tune, tests, speed)
    progress(0.5)
    after = comparison.outcomes_of(scaled, tests, speed)
    progress(1.0)
    old, new = comparison.metrics_of(before), comparison.metrics_of(after)
    reasons = comparison.reasons_of(after)
    return [
        checks.miss_in_words(name, found, reasons.get(name, ""), speed)
        for name in checks.HEADLINE
        if (found := checks.reading(name, old[name], new[name], 1.0)).kept is False
    ]


def _matched(vehicle: Vehicle, model: Model, progress: Progress) -> Vehicle:
    return matched(vehicle, model, lambda share, _: progress(share))


def _with_plain_motor(vehicle: Vehicle) -> Vehicle:
    """A file with no gearbox takes Motor Torque, which a car with one has left at any value."""
    if not (engine := vehicle.drivetrain):
        return vehicle
    in_first = engine.max_torque * engine.gear_ratios[0] * engine.final_drive_ratio
    at_speed = engine.max_power / TYPICAL_SPEED * fmean(wheel.radius for wheel in vehicle.wheels)
    return with_tidy_values(vehicle, {"car_controller.motor_torque": min(in_first, at_speed)})


def _in_place_of(held: Vehicle, tuned: Vehicle) -> Vehicle:
    """A conversion may move the wheels and the centre of mass."""
    wheels = tuple(
        replace(new, transform=old.transform, center=old.center, radius=old.radius)
        for old, new in zip(held.wheels, tuned.wheels, strict=True)
    )
    drag, angular_drag = tuned.rigidbody.drag, tuned.rigidbody.angular_drag
    body = replace(held.rigidbody, drag=drag, angular_drag=angular_drag)
    return paths.edited(replace(tuned, wheels=wheels, rigidbody=body), {})
