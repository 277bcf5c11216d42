"""Faults of the springs and dampers of a car that can stand."""

from collections.abc import Iterator
from functools import partial
from math import sqrt, tau
from operator import add, mul
from statistics import fmean

import numpy as np

from physics.driver import Driver
from physics.models.adapting import as_simulated
from physics.params import Model
from physics.tyres.curves import CurveType
from physics.vehicle import Vehicle
from workbench import derived
from workbench.doctor import edits
from workbench.doctor.figures import kmh, reach
from workbench.doctor.rule import SCRIPT, Remedy, Rule, Severity, Sign
from workbench.intent import Intent
from workbench.manoeuvres.straight import STRAIGHT_AHEAD
from workbench.manoeuvres.trial import Trial, first

NEARLY_OUT, OUT = 0.85, 0.99  # Of the travel that is left at rest.
RIDE_FREQUENCIES = {  # Hz
    Intent.ROAD: (0.8, 2.0),
    Intent.SPORT: (1.2, 2.8),
    Intent.DRIFT: (1.2, 2.8),
    Intent.RACE: (1.8, 5.0),
}
DAMPING_RATIOS = (0.15, 1.2)


def _rest(trial: Trial) -> None:
    trial.start()
    trial.drive(2.0, brake=1.0)
    trial.drive(1.0, brake=1.0)


def _travel_left(trial: Trial) -> np.ndarray:
    """By step and wheel, m."""
    stops = [wheel.bump_travel for wheel in as_simulated(trial.vehicle).wheels]
    return np.asarray(stops - trial.wheels("jounce"))


def _sinks(trial: Trial, _: Intent) -> Sign | None:
    _rest(trial)
    if trial.last.body["body_contact"].mean() > 0.5:
        return Sign(Severity.ERROR, "At rest its body lies on the ground.", _rest, ("colliders",))
    travel = [wheel.suspension_distance for wheel in as_simulated(trial.vehicle).wheels]
    share = float((_travel_left(trial)[-1] / np.maximum(travel, 1e-9)).min())
    if share > 0.02:
        return None
    evidence = f"At rest a wheel has {max(share, 0.0):.0%} of its travel left, and needs 2 %."
    return Sign(Severity.WARNING, evidence, _rest)


def _lift(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    if vehicle.model is Model.WHEEL_COLLIDER:
        field = "suspension_spring.target_position"
        cause = "Target Position rests the wheel high in its travel."
        yield Remedy(
            f"wheels.all.{field}", cause, edits.on_wheels(vehicle, field, partial(min, 0.5))
        )
        for share in (0.5, 1.0):
            least = partial(max, share * vehicle.wheels[0].radius)
            changes = edits.on_wheels(vehicle, "suspension_distance", least)
            yield Remedy("wheels.all.suspension_distance", "The travel is too short.", changes)
    else:
        cause = "These springs have no preload, and are too soft for the weight."
        for factor in (1.3, 1.7, 2.5, 4.0):
            changes = edits.ride(vehicle, partial(mul, factor))
            yield Remedy(edits.spring_field(vehicle), cause, changes)
    for share in (0.3, 0.6, 1.0, 2.0):
        down = partial(add, -share * vehicle.wheels[0].radius)
        cause = "The body's colliders reach below the tyres."
        yield Remedy("wheels.all.center.y", cause, edits.on_wheels(vehicle, "center.y", down))


def _hangs(trial: Trial, _: Intent) -> Sign | None:
    _rest(trial)
    if (share := float((trial.wheels("grounded") == 0).mean(axis=0).max())) < 0.1:
        return None
    evidence = f"Even at rest, a wheel reports itself in the air {share:.0%} of the time."
    return Sign(Severity.WARNING, evidence, _rest)


def _lacks_droop(vehicle: Vehicle) -> bool:
    """Unity 4's springs had no preload, so there a car sagged from a Target Position of 0."""
    return any(
        wheel.suspension_spring.target_position < 0.05
        and wheel.sideways_friction.curve is not CurveType.LEGACY
        for wheel in vehicle.wheels
    )


def _give_droop(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    field = "suspension_spring.target_position"
    cause = "A Target Position of about 0 rests it fully extended, so it cannot follow a dip."
    yield Remedy(f"wheels.all.{field}", cause, edits.on_wheels(vehicle, field, partial(max, 0.3)))


def _speed_up(trial: Trial, fastest: float) -> None:
    """Gently, so that the pull of the engine does not press the tail down."""
    trial.start(0.2 * fastest)
    trial.drive(60.0, Driver(0.2 * fastest, fastest / 50.0), STRAIGHT_AHEAD)


def _bottoms_out(trial: Trial, _: Intent) -> Sign | None:
    scene = partial(_speed_up, fastest=reach(trial.vehicle))
    _rest(trial)
    at_rest = _travel_left(trial)[-1]
    if at_rest.min() <= 1e-4:
        return None
    scene(trial)
    body, used = trial.last.body, (1.0 - _travel_left(trial) / at_rest).max(axis=1)
    if (step := first((used >= OUT) | (body["body_contact"] > 0.0))) is not None:
        what = "its springs run out of travel" if used[step] >= OUT else "its body hits the ground"
        speed = body["speed"][step]
        evidence = (
            f"On a flat road {what} at {kmh(speed)}, of the {kmh(body['speed'].max())} it does."
        )
        return Sign(Severity.ERROR, evidence, scene, (SCRIPT,))
    if used.max() < NEARLY_OUT:
        return None
    evidence = (
        f"At {kmh(body['speed'].max())} it has used {used.max():.0%} of its travel, against a "
        f"limit of {NEARLY_OUT:.0%}, so the next bump will reach the stop."
    )
    return Sign(Severity.WARNING, evidence, scene, (SCRIPT,))


def _has_downforce(vehicle: Vehicle) -> bool:
    return derived.downforce_at(vehicle, 50.0) > 0.0


def _carry_downforce(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    speed, wheels = reach(vehicle), as_simulated(vehicle).wheels
    pressing = derived.downforce_at(vehicle, speed) / len(wheels)
    left = zip(wheels, derived.travel_left(vehicle), strict=True)
    carried = fmean(wheel.suspension_spring.spring * travel for wheel, travel in left)
    cause = (
        f"At {kmh(speed)} the air presses {pressing:.0f} N on each wheel, and a spring carries "
        f"{carried:.0f} N before its stop."
    )
    for use in (0.7, 0.55, 0.4, 0.25):
        if (factor := pressing / max(carried, 1e-9) / use) > 1.0:
            changes = edits.ride(vehicle, partial(mul, sqrt(factor)))
            yield Remedy(edits.spring_field(vehicle), cause, changes)


def _bounce(trial: Trial, height: float = 0.1) -> None:
    """Presses the body down by a share of its travel, and lets go."""
    trial.start()
    trial.drive(1.0, brake=1.0)
    trial.engine.state.body.position.y -= height * min(derived.travel_left(trial.vehicle))
    trial.drive(3.0)


def _measured_ride(trial: Trial) -> tuple[float, float] | None:
    """The frequency and damping ratio of the one spring and damper that best fit a bounce."""
    _bounce(trial)
    height, speed = trial.wheels("jounce").mean(axis=1), trial.last.body["vy"]
    # A step's acceleration comes from the jounce that it reports, and the speed before it.
    terms = np.column_stack([height[2:], -speed[1:-1], np.ones(len(speed) - 2)])
    stiffness, damping, _ = np.linalg.lstsq(terms, np.diff(speed)[1:] / trial.dt)[0]
    return (sqrt(stiffness) / tau, damping / (2 * sqrt(stiffness))) if stiffness > 0.0 else None


def _outside(measured: float, worked_out: list[float], low: float, high: float) -> float | None:
    """The formula's figure, which the inspector shows, if a run agrees that it is out of range."""
    value = fmean(edits.known(worked_out).values() or [measured])
    return value if max(value, measured) < low or min(value, measured) > high else None


def _rides_oddly(trial: Trial, intent: Intent) -> Sign | None:
    if intent not in RIDE_FREQUENCIES or not (ride := _measured_ride(trial)):
        return None
    low, high = RIDE_FREQUENCIES[intent]
    if (value := _outside(ride[0], derived.ride_frequencies(trial.vehicle), low, high)) is None:
        return None
    evidence = (
        f"It is {'harsh' if value > high else 'floaty'}: the body bounces at {value:.2g} Hz, and a "
        f"{intent.key} car's at {low:g} to {high:g}."
    )
    return Sign(Severity.ADVICE, evidence, partial(_bounce, height=0.8))


def _usual_ride(vehicle: Vehicle, intent: Intent) -> Iterator[Remedy]:
    low, high = RIDE_FREQUENCIES[intent]
    changes = edits.ride(vehicle, lambda frequency: min(max(frequency, 1.1 * low), 0.9 * high))
    yield Remedy(edits.spring_field(vehicle), "The springs set that, for this mass.", changes)


def _damped_oddly(trial: Trial, _: Intent) -> Sign | None:
    if not (ride := _measured_ride(trial)):
        return None
    low, high = DAMPING_RATIOS
    if (value := _outside(ride[1], derived.damping_ratios(trial.vehicle), low, high)) is None:
        return None
    what = "keeps bouncing" if value < low else "creeps back, and skips over bumps"
    evidence = f"The body {what}: its damping ratio is {value:.2g}, outside {low:g} to {high:g}."
    severity = Severity.WARNING if value < low else Severity.ADVICE
    return Sign(severity, evidence, partial(_bounce, height=0.8))


def _usual_damping(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    changes = edits.damping(vehicle, lambda ratio: min(max(ratio, 0.35), 0.8))
    yield Remedy(edits.damper_field(vehicle), "The dampers do not match the springs.", changes)


RULES = (
    Rule("sinks", "It sinks", _sinks, _lift, may_be_error=True, hides_the_rest=True),
    Rule(
        "bottoms_out",
        "It is pressed onto the ground at speed",
        _bottoms_out,
        _carry_downforce,
        _has_downforce,
        may_be_error=True,
    ),
    Rule(
        "no_droop",
        "Its wheels lose the ground",
        _hangs,
        _give_droop,
        _lacks_droop,
        (Model.WHEEL_COLLIDER,),
    ),
    Rule("damping", "It does not settle well after a bump", _damped_oddly, _usual_damping),
    Rule("ride_frequency", "The ride does not suit it", _rides_oddly, _usual_ride),
)
