"""Friction curves that have the numbers of Unity 3 and 4."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from physics.car import paths
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.parts.wheel import Wheel
from physics.sim.engine import DivergedError
from physics.tyres.curves import CurveType, grip_at
from workbench.analysis.manoeuvres.trial import ROLLED, Trial
from workbench.cars.intent import Intent
from workbench.common.sentences import kmh
from workbench.doctor import edits
from workbench.doctor.drives import held
from workbench.doctor.figures import resting_load, sideways_grip, within_reach
from workbench.doctor.rule import CENTRE, ON_COLLIDERS, Evidence, Remedy, Severity, basic_rule
from workbench.doctor.rules.stability import cruise

UNITY_4_GRIP = 10.0  # No Unity 5 curve is meant to peak above this.
MOST_GRIP = 2.0  # Of a tyre that a car can stay upright on.
SLIDE = 8.0  # m/s
CURVES = ("forward_friction", "sideways_friction")


def _old_curves(vehicle: Vehicle) -> list[str]:
    return [
        f"wheels.{index}.{name}"
        for index, wheel in enumerate(as_started(vehicle).wheels)
        for name in CURVES
        if (curve := getattr(wheel, name)).curve is CurveType.WHEEL_COLLIDER
        and curve.extremum_value > UNITY_4_GRIP
    ]


def _work_tyres(trial: Trial) -> None:
    cruise(trial, level=0.3)
    trial.drive(1.0, brake=0.3)


def _tyres_explode(trial: Trial, _: Intent) -> Evidence | None:
    try:
        _work_tyres(trial)
    except DivergedError:
        return Evidence(
            Severity.ERROR, "In a gentle bend its motion grew without bound.", _work_tyres
        )
    wheels = trial.samples.wheels
    force = float(np.hypot(wheels["long_force"], wheels["lat_force"]).max()) / resting_load(trial)
    if force <= UNITY_4_GRIP:
        return None
    evidence = (
        f"In a gentle bend a tyre pushed with {force:.3g} times its share of the weight, against a "
        f"limit of {UNITY_4_GRIP:g}."
    )
    return Evidence(Severity.ERROR, evidence, _work_tyres)


def _modern_curves(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    vehicle = as_started(vehicle)
    old, changes = _old_curves(vehicle), dict[str, float]()
    for path in old:
        usual = getattr(Wheel(), path.rpartition(".")[2])
        (curve,), names = paths.values_at(vehicle, path), ["extremum_value", "asymptote_value"]
        if curve.extremum_slip >= 1.0:  # Unity 4's slips are speeds.
            names += ["extremum_slip", "asymptote_slip"]
        if not 0.5 <= curve.stiffness <= 2.0:
            names += ["stiffness"]
        changes |= {f"{path}.{name}": getattr(usual, name) for name in names}
    value = paths.values_at(vehicle, f"{old[0]}.extremum_value")[0]
    cause = f"{value:g} is a Unity 4 value. Since Unity 5 it multiplies the load, and is about 1."
    yield Remedy(f"wheels.all.{old[0].rpartition('.')[2]}.extremum_value", cause, changes)


def _sliding_grip(vehicle: Vehicle) -> float:
    """Of the Legacy curves, which grip ever more as a slide gets faster."""
    curves = [wheel.sideways_friction for wheel in as_started(vehicle).wheels]
    return max((grip_at(c, SLIDE) for c in curves if c.curve is CurveType.LEGACY), default=0.0)


def _misbehaves(trial: Trial, intent: Intent) -> Evidence | None:
    car = trial.vehicle
    if _old_curves(car) and (found := _tyres_explode(trial, intent)):
        return found
    if (grip := _sliding_grip(car) or sideways_grip(car)) <= 1.0:
        return None
    for speed in within_reach(trial, 14.0, 22.0):
        scenario = partial(held, speed=speed, seconds=5.0, throttle=0.3, steer=0.7)
        if np.abs(scenario(trial)["roll"]).max() > (ROLLED if grip > MOST_GRIP else ROLLED / 5):
            evidence = (
                "It tipped in a bend at " + kmh(speed) + f", on tyres that grip {grip:.3g} g."
            )
            return Evidence(Severity.ERROR, evidence, scenario, (CENTRE,))
    return None


def _tame_curves(vehicle: Vehicle, intent: Intent) -> Iterator[Remedy]:
    if _old_curves(vehicle):
        yield from _modern_curves(vehicle, intent)
    elif grip := _sliding_grip(vehicle):
        field = "wheels.all.sideways_friction.stiffness"
        cause = "The Legacy curve of Unity 4 grips ever more as a tyre slides faster."
        for wanted in (1.2, 0.9, 0.6, 0.4):
            yield Remedy(field, cause, edits.scaled(vehicle, field, wanted / grip))


RULES = (
    basic_rule(
        "unity_4_curves",
        "Its tyres throw it about",
        _misbehaves,
        _tame_curves,
        lambda vehicle: bool(_old_curves(vehicle)) or _sliding_grip(vehicle) > 1.0,
        ON_COLLIDERS,
    ),
)
