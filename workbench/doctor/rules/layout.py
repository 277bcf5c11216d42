"""Cars whose wheels or weight are not where a car's can be."""

from collections.abc import Iterator
from functools import partial
from math import degrees

import numpy as np

from physics.car import paths
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.parts.axles import selected
from workbench.analysis.efforts import efforts_of
from workbench.analysis.manoeuvres.trial import Trial
from workbench.cars import derived, orientation
from workbench.cars.intent import Intent
from workbench.cars.models import roles_of
from workbench.doctor.bends import circle, gradient_of
from workbench.doctor.drives import held
from workbench.doctor.figures import height_of_mass
from workbench.doctor.rule import (
    CENTRE,
    WHEEL_DRIVEN,
    Evidence,
    Remedy,
    Rule,
    Severity,
    basic_rule,
)

FALLEN = 25.0  # °
LEAST_LEAN = 0.3  # °/g
IN_LINE = 0.05  # Of the wheels' spread the other way.


_set_off = partial(held, speed=0.0, seconds=6.0, throttle=0.5)


def _faces_wrong_way(trial: Trial, _: Intent) -> Evidence | None:
    fault, car = orientation.misorientation(trial.started), trial.vehicle
    if fault == orientation.BACKWARDS and trial.is_scripted:  # Only the names may be wrong.
        steer = efforts_of(car).steer
        if steer[selected(car.wheels, "front")].sum() >= steer[selected(car.wheels, "rear")].sum():
            return None
    return Evidence(Severity.ERROR, fault, _set_off)


def _turn_the_model(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    yield Remedy("", "", {}, orientation.REMEDY)


def _falling_axis(vehicle: Vehicle) -> str:
    """About which its wheels cannot hold it up; empty if they can."""
    width, _, length = np.ptp([wheel.mount for wheel in as_started(vehicle).wheels], axis=0)
    return "z" if width <= IN_LINE * length else "x" if length <= IN_LINE * width else ""


def _falls_over(trial: Trial, _: Intent) -> Evidence | None:
    is_bike = _falling_axis(trial.vehicle) == "z"
    scenario = partial(_set_off, steer=0.05 * is_bike)
    run = scenario(trial)
    tilt = degrees(max(np.abs(run["roll"]).max(), np.abs(run["pitch"]).max()))
    if tilt < FALLEN and run["body_contact"].mean() < 0.5:
        return None
    what = "are in one line, as a bike's are" if is_bike else "are on one axle"
    evidence = f"Its wheels {what}, and nothing balances it: setting off, it leant {tilt:.0f}°."
    return Evidence(Severity.ERROR, evidence, scenario)


def _hold_it_up(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    frozen = f"rigidbody.constraints.freeze_rotation.{_falling_axis(vehicle)}"
    cause = "Freeze that rotation, and lean only the model, unless a script is to balance it."
    yield Remedy(frozen, cause, {frozen: True})


def is_underground(vehicle: Vehicle) -> bool:
    """Many scripts put the centre of mass at about the road's height, which does no harm."""
    track = np.ptp([wheel.mount.x for wheel in vehicle.wheels])
    return not _falling_axis(vehicle) and bool(height_of_mass(vehicle) < -0.03 * track)


def _leans_in(trial: Trial, intent: Intent) -> Evidence | None:
    if (roll := gradient_of(trial.vehicle, "roll_deg_per_g")) >= -LEAST_LEAN:
        return None
    evidence = (
        f"The centre of mass is {-height_of_mass(trial.vehicle):.2g} m under the road, so it "
        f"leans into a bend by {-roll:.1f} °/g."
    )
    severity = Severity.ADVICE if intent is Intent.ARCADE else Severity.WARNING
    return Evidence(severity, evidence, circle, (CENTRE,))


def _raise_the_mass(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    """Above where the tyres push, for only then does it lean outwards."""
    started, path = as_started(vehicle), roles_of(vehicle).force_height
    pushed_at = max(paths.values_at(started, path)) if path else 0.0
    track = float(np.ptp([wheel.mount.x for wheel in started.wheels]))
    for share in (0.2, 0.12, 0.06):
        height = derived.ground_level(vehicle) + pushed_at + share * track
        cause = "A low one that is still above the road resists flipping well enough."
        yield Remedy(f"{CENTRE}.y", cause, {f"{CENTRE}.y": round(height, 3)})


RULES = (
    basic_rule(
        "faces_wrong_way",
        "It does not drive the way that it faces",
        _faces_wrong_way,
        _turn_the_model,
        lambda vehicle: bool(orientation.misorientation(as_started(vehicle))),
    ),
    basic_rule(
        "cannot_balance",
        "It falls over",
        _falls_over,
        _hold_it_up,
        lambda vehicle: bool(_falling_axis(vehicle)),
    ),
    Rule(
        "low_center_of_mass",
        "It leans into bends like a boat",
        _leans_in,
        _raise_the_mass,
        is_underground,
        WHEEL_DRIVEN,
    ),
)
