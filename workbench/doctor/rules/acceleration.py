"""Cars that something holds back."""

from collections.abc import Iterator
from functools import partial

from physics.car import paths
from physics.car.scripted import as_started, program_of
from physics.car.vehicle import Vehicle
from workbench.analysis.efforts import Effort, field_for
from workbench.analysis.manoeuvres.trial import Trial
from workbench.cars.intent import Intent
from workbench.cars.models import roles_of
from workbench.common.sentences import amount, kmh
from workbench.doctor import edits
from workbench.doctor.drives import flat_out, held
from workbench.doctor.figures import reach, torque_for
from workbench.doctor.rule import (
    ON_COLLIDERS,
    SCRIPT,
    WHEEL_DRIVEN,
    Evidence,
    Remedy,
    Rule,
    Severity,
)
from workbench.scripting.redirecting import OverwrittenError

CRAWL, UNDRIVABLE = 2.0, 60 / 3.6  # m/s
LEAST_SPEED_KEPT = 0.8  # Of what the car does without a hidden drag.
MOST_WHEELSPIN = 3.0  # s
DRAG, WHEEL_DAMPING = "rigidbody.drag", "wheels.all.wheel_damping_rate"


def _held_back(trial: Trial, _: Intent, field: str) -> Evidence | None:
    try:
        now, free = reach(trial.vehicle), reach(edits.applied(trial.vehicle, {field: 0.0}))
    except OverwrittenError:  # The script means it.
        return None
    if free < CRAWL or now >= LEAST_SPEED_KEPT * free:
        return None
    label = paths.field_at(trial.vehicle, field).label
    evidence = "Flat out it reaches " + kmh(now) + ", and " + kmh(free) + f" with no {label}."
    severity = Severity.ERROR if now < min(UNDRIVABLE, free / 2) else Severity.WARNING
    return Evidence(severity, evidence, flat_out, (SCRIPT,))


def _lift_off(trial: Trial) -> float:
    """The share of its speed that it keeps for 3 s."""
    speed = min(14.0, 0.9 * reach(trial.vehicle))
    return float(held(trial, speed, 3.0)["speed"][-1]) / speed


def _wheels_drag(trial: Trial, intent: Intent) -> Evidence | None:
    if (found := _held_back(trial, intent, WHEEL_DAMPING)) or reach(trial.vehicle) < CRAWL:
        return found
    try:
        free = _lift_off(Trial(edits.applied(trial.vehicle, {WHEEL_DAMPING: 0.0})))
    except OverwrittenError:
        return None
    if (kept := _lift_off(trial)) >= LEAST_SPEED_KEPT * free or free < 0.5:
        return None
    evidence = (
        f"Off the throttle it loses {1 - kept:.0%} of its speed in 3 s, and {1 - free:.0%} with no "
        "Wheel Damping Rate."
    )
    return Evidence(Severity.WARNING, evidence, _lift_off, (SCRIPT,))


def _less_drag(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    body = as_started(vehicle).rigidbody
    drag, force = body.drag, body.drag * body.mass * reach(vehicle)
    cause = f"A Rigidbody drag of {drag:g} takes {force:.0f} N at that speed, and slows a fall too."
    for less in (0.02, 0.0):  # A little of it lets a coasting car slow down.
        yield Remedy(DRAG, cause, {DRAG: min(less, drag)})


def _less_wheel_damping(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    rate = max(wheel.wheel_damping_rate for wheel in as_started(vehicle).wheels)
    for less in (0.25, 0.05, 0.0):
        cause = f"A Wheel Damping Rate of {rate:g} brakes every wheel in proportion to its spin."
        yield Remedy(WHEEL_DAMPING, cause, {WHEEL_DAMPING: min(less, rate)})


def _stuck(trial: Trial, _: Intent) -> Evidence | None:
    if (speed := reach(trial.vehicle)) >= CRAWL:
        return None
    got, least = (amount(f"{v:.2g} m/s", v, "m/s", "{:.2g} {unit}") for v in (speed, CRAWL))
    evidence = "A minute at full throttle got it to " + got + ", short of " + least + "."
    return Evidence(Severity.ERROR, evidence, flat_out, (SCRIPT,))


def _free_it(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    roles = roles_of(vehicle)
    if cap := roles.top_speed:
        yield Remedy(cap, "Top Speed holds it back.", edits.at_least(vehicle, {cap: 50.0}))
    frozen = "rigidbody.constraints.freeze_position"
    yield Remedy(frozen, "A constraint holds it.", {f"{frozen}.{axis}": False for axis in "xyz"})
    if torque := roles.motor_torque:
        changes = edits.at_least(vehicle, {torque: torque_for(vehicle, 0.35)})
        yield Remedy(torque, "The torque is too small for this mass and wheel radius.", changes)
    cause = "Its scripts push it too weakly for this mass."
    if field_for(vehicle, Effort.TORQUE):
        yield from edits.of_scripts(vehicle, Effort.TORQUE, (3.0, 10.0, 30.0, 100.0), cause)
    elif program_of(vehicle):
        yield Remedy("", "", {}, "Its scripts may wait for something: see the Import Report.")
    if vehicle.uses("drivetrain"):
        mass, cause = as_started(vehicle).rigidbody.mass, "The engine is too weak for this mass."
        engine = {"drivetrain.max_torque": 0.15 * mass, "drivetrain.max_power": 60.0 * mass}
        yield Remedy("drivetrain.max_torque", cause, edits.at_least(vehicle, engine))
    if vehicle.wheels and roles.forward_curve and (field := roles.forward_grip):
        changes = edits.changed(vehicle, field, partial(max, 1.0))
        yield Remedy(field, "The tyres have no forward grip.", changes)


_launch = partial(flat_out, seconds=8.0)


def _spins_its_wheels(trial: Trial, intent: Intent) -> Evidence | None:
    if intent in (Intent.DRIFT, Intent.ARCADE):
        return None
    _launch(trial)
    spinning = (trial.wheels("skid") > 0.5) & (trial.wheels("long_slip_speed") > 5.0)
    if (seconds := spinning.any(axis=1).sum() * trial.dt) <= MOST_WHEELSPIN:
        return None
    evidence = (
        f"Its wheels spin for {seconds:.1f} s of an 8 s launch, against a limit of "
        f"{MOST_WHEELSPIN:g} s."
    )
    return Evidence(Severity.ADVICE, evidence, _launch, (SCRIPT,))


def _tame_the_launch(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    cause = "The driven wheels get more torque than their tyres can pass on."
    yield from edits.scaling(
        vehicle, roles_of(vehicle).motor_torque, (0.8, 0.6, 0.45, 0.3), cause=cause
    )
    yield from edits.of_scripts(vehicle, Effort.TORQUE, (0.8, 0.6, 0.45, 0.3, 0.2, 0.1), cause)
    yield Remedy("traction_control", cause, {"traction_control.slip_limit": 0.8})


RULES = (
    Rule(
        "body_drag",
        "It runs out of speed",
        partial(_held_back, field=DRAG),
        _less_drag,
        lambda vehicle: as_started(vehicle).rigidbody.drag > 0.02,
        may_be_error=True,
    ),
    Rule(
        "wheel_damping",
        "It drives as though the brakes were on",
        _wheels_drag,
        _less_wheel_damping,
        lambda vehicle: any(
            wheel.wheel_damping_rate > 0.25 for wheel in as_started(vehicle).wheels
        ),
        ON_COLLIDERS,
        may_be_error=True,
    ),
    Rule(
        "will_not_move",
        "It will not move",
        _stuck,
        _free_it,
        suits_scripted_bodies=True,
        may_be_error=True,
    ),
    Rule(
        "wheelspin",
        "It only spins its wheels",
        _spins_its_wheels,
        _tame_the_launch,
        models=WHEEL_DRIVEN,
    ),
)
