"""Faults of the springs and dampers of a car that can stand."""

from collections.abc import Iterator
from functools import partial
from math import sqrt, tau
from operator import add, mul
from statistics import fmean

import numpy as np

from physics.car.adapting import as_simulated
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.parts.axles import selected
from physics.sim.driver import Driver
from physics.tyres.curves import CurveType
from workbench.analysis.manoeuvres.keeping_straight import drive_straight
from workbench.analysis.manoeuvres.trial import Trial, first
from workbench.cars import derived
from workbench.cars.intent import RIDE_FREQUENCIES, Intent
from workbench.cars.models import roles_of
from workbench.common.sentences import kmh
from workbench.doctor import edits
from workbench.doctor.drives import held
from workbench.doctor.figures import reach
from workbench.doctor.rule import ON_COLLIDERS, SCRIPT, Evidence, Remedy, Rule, Severity, basic_rule
from workbench.doctor.rules.clearance import clear_the_road

NEARLY_OUT, OUT = 0.85, 0.99  # Of the travel that is left at rest.
DAMPING_RATIOS = (0.15, 1.2)
STILL_BOUNCING = 0.02  # Of a wheel's motion in a stop, 3 s after that began.


def _rest(trial: Trial) -> None:
    trial.start()
    trial.drive(2.0, brake=1.0)
    trial.drive(1.0, brake=1.0)


def _travel_left(trial: Trial) -> np.ndarray:
    """By step and wheel, m."""
    stops = [wheel.bump_travel for wheel in as_simulated(trial.started).wheels]
    return np.asarray(stops - trial.wheels("jounce"))


def _sinks(trial: Trial, _: Intent) -> Evidence | None:
    _rest(trial)
    if trial.last.body["body_contact"].mean() > 0.5:
        evidence = "At rest its body lies on the ground, so the wheels cannot carry or move it."
        return Evidence(Severity.ERROR, evidence, _rest, ("colliders",))
    travel = [wheel.suspension_distance for wheel in as_simulated(trial.started).wheels]
    share = float((_travel_left(trial)[-1] / np.maximum(travel, 1e-9)).min())
    if share > 0.02:
        return None
    evidence = f"At rest a wheel has {max(share, 0.0):.0%} of its travel left, and needs 2 %."
    return Evidence(Severity.WARNING, evidence, _rest)


def _lift(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    vehicle = as_started(vehicle)
    roles = roles_of(vehicle)
    yield from clear_the_road(vehicle)
    if (field := roles.rest_position) and roles.travel:
        cause = "Target Position rests the wheel high in its travel."
        yield Remedy(field, cause, edits.changed(vehicle, field, partial(min, 0.5)))
        for share in (0.5, 1.0):
            least = partial(max, share * vehicle.wheels[0].radius)
            changes = edits.changed(vehicle, roles.travel, least)
            yield Remedy(roles.travel, "The travel is too short.", changes)
    else:
        cause = "These springs have no preload, and are too soft for the weight."
        for factor in (1.3, 1.7, 2.5, 4.0):
            changes = edits.ride(vehicle, partial(mul, factor))
            yield Remedy(roles_of(vehicle).support, cause, changes)
    for share in (0.3, 0.6, 1.0, 2.0):
        down = partial(add, -share * vehicle.wheels[0].radius)
        cause = "The body's colliders reach below the tyres."
        yield Remedy(
            "wheels.all.center.y", cause, edits.changed(vehicle, "wheels.all.center.y", down)
        )


def _hangs(trial: Trial, _: Intent) -> Evidence | None:
    _rest(trial)
    if (share := float((trial.wheels("grounded") == 0).mean(axis=0).max())) < 0.1:
        return None
    evidence = f"Even at rest, a wheel reports itself in the air {share:.0%} of the time."
    return Evidence(Severity.WARNING, evidence, _rest)


def _lacks_droop(vehicle: Vehicle) -> bool:
    """Unity 4's springs had no preload, so there a car sagged from a Target Position of 0."""
    return any(
        wheel.suspension_spring.target_position < 0.05
        and wheel.sideways_friction.curve is not CurveType.LEGACY
        for wheel in as_started(vehicle).wheels
    )


def _give_droop(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    field = "wheels.all.suspension_spring.target_position"
    cause = "A Target Position of about 0 rests it fully extended, so it cannot follow a dip."
    yield Remedy(field, cause, edits.changed(vehicle, field, partial(max, 0.3)))


def _speed_up(trial: Trial, fastest: float) -> None:
    """Gently, so that the pull of the engine does not press the tail down."""
    trial.start(0.2 * fastest)
    drive_straight(trial, 60.0, Driver(0.2 * fastest, fastest / 50.0))


def _bottoms_out(trial: Trial, _: Intent) -> Evidence | None:
    scenario = partial(_speed_up, fastest=reach(trial.vehicle))
    _rest(trial)
    at_rest = _travel_left(trial)[-1]
    if at_rest.min() <= 1e-4:
        return None
    scenario(trial)
    body, used = trial.last.body, (1.0 - _travel_left(trial) / at_rest).max(axis=1)
    if (step := first((used >= OUT) | (body["body_contact"] > 0.0))) is not None:
        what = "its springs run out of travel" if used[step] >= OUT else "its body hits the ground"
        speed = body["speed"][step]
        evidence = (
            f"On a flat road {what} at "
            + kmh(speed)
            + ", of the "
            + kmh(body["speed"].max())
            + " it does."
        )
        return Evidence(Severity.ERROR, evidence, scenario, (SCRIPT,))
    if used.max() < NEARLY_OUT:
        return None
    evidence = (
        "At "
        + kmh(body["speed"].max())
        + f" it has used {used.max():.0%} of its travel, against a "
        f"limit of {NEARLY_OUT:.0%}, so the next bump will reach the stop."
    )
    return Evidence(Severity.WARNING, evidence, scenario, (SCRIPT,))


def _has_downforce(vehicle: Vehicle) -> bool:
    return derived.downforce_at(vehicle, 50.0) > 0.0


def _carry_downforce(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    speed, wheels = reach(vehicle), as_simulated(as_started(vehicle)).wheels
    pressing = derived.downforce_at(vehicle, speed) / len(wheels)
    left = zip(wheels, derived.travel_left(vehicle), strict=True)
    carried = fmean(wheel.suspension_spring.spring * travel for wheel, travel in left)
    cause = (
        "At "
        + kmh(speed)
        + f" the air presses {pressing:.0f} N on each wheel, and a spring carries "
        f"{carried:.0f} N before its stop."
    )
    for use in (0.7, 0.55, 0.4, 0.25):
        if (factor := pressing / max(carried, 1e-9) / use) > 1.0:
            changes = edits.ride(vehicle, partial(mul, sqrt(factor)))
            yield Remedy(roles_of(vehicle).support, cause, changes)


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


def _rides_oddly(trial: Trial, intent: Intent) -> Evidence | None:
    if intent not in RIDE_FREQUENCIES or not (ride := _measured_ride(trial)):
        return None
    low, high = RIDE_FREQUENCIES[intent]
    if (value := _outside(ride[0], derived.ride_frequencies(trial.vehicle), low, high)) is None:
        return None
    evidence = (
        f"It is {'harsh' if value > high else 'floaty'}: the body bounces at {value:.2g} Hz, and a "
        f"{intent.key} car's at {low:g} to {high:g}."
    )
    return Evidence(Severity.ADVICE, evidence, partial(_bounce, height=0.8))


def _usual_ride(vehicle: Vehicle, intent: Intent) -> Iterator[Remedy]:
    low, high = RIDE_FREQUENCIES[intent]
    changes = edits.ride(vehicle, lambda frequency: min(max(frequency, 1.1 * low), 0.9 * high))
    yield Remedy(roles_of(vehicle).support, "The springs set that, for this mass.", changes)


def _stop(trial: Trial) -> None:
    held(trial, min(8.0, 0.9 * trial.speed_cap), 4.0, brake=1.0)


def _axle_bounces(trial: Trial) -> Evidence | None:
    """The other axle's dampers hide it from a bounce of the whole body."""
    ratios = edits.known(derived.damping_ratios(trial.vehicle))
    loose = [index for index, ratio in ratios.items() if ratio < DAMPING_RATIOS[0]]
    if not 0 < len(loose) < len(ratios):
        return None
    _stop(trial)
    jounce = trial.wheels("jounce")[:, loose]
    late = np.ptp(jounce[-len(jounce) // 4 :], axis=0) / np.maximum(np.ptp(jounce, axis=0), 1e-4)
    if late.max() < STILL_BOUNCING:
        return None
    is_front = {index in selected(trial.vehicle.wheels, "front") for index in loose}
    end = "body" if len(is_front) > 1 else "nose" if True in is_front else "tail"
    evidence = (
        f"After a stop the {end} keeps bobbing: the damping ratio there is "
        f"{min(ratios.values()):.2g}, and should be over {DAMPING_RATIOS[0]:g}."
    )
    return Evidence(Severity.WARNING, evidence, _stop)


def _damped_oddly(trial: Trial, _: Intent) -> Evidence | None:
    if found := _axle_bounces(trial):
        return found
    if not (ride := _measured_ride(trial)):
        return None
    low, high = DAMPING_RATIOS
    if (value := _outside(ride[1], derived.damping_ratios(trial.vehicle), low, high)) is None:
        return None
    what = "keeps bouncing" if value < low else "creeps back, and skips over bumps"
    evidence = f"The body {what}: its damping ratio is {value:.2g}, outside {low:g} to {high:g}."
    severity = Severity.WARNING if value < low else Severity.ADVICE
    return Evidence(severity, evidence, partial(_bounce, height=0.8))


def _usual_damping(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    (low, high), cause = DAMPING_RATIOS, "The dampers do not match the springs."
    ratios = edits.known(derived.damping_ratios(vehicle))
    odd = [index for index, ratio in ratios.items() if not low <= ratio <= high]
    if 0 < len(odd) < len(ratios):  # Like the others.
        usual = fmean(ratio for index, ratio in ratios.items() if index not in odd)
        changes = derived.for_damping_ratios(vehicle, dict.fromkeys(odd, max(usual, 0.35)))
        yield Remedy(next(iter(edits.tidied(vehicle, changes))), cause, changes)
    changes = edits.damping(vehicle, lambda ratio: min(max(ratio, 0.35), 0.8))
    yield Remedy(roles_of(vehicle).damper, cause, changes)


RULES = (
    basic_rule("sinks", "It sits on the ground", _sinks, _lift),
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
        ON_COLLIDERS,
    ),
    Rule("damping", "It does not settle well after a bump", _damped_oddly, _usual_damping),
    Rule("ride_frequency", "The ride does not suit it", _rides_oddly, _usual_ride),
)
