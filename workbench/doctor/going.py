"""Cars that something holds back."""

from collections.abc import Iterator
from functools import partial

from physics import paths
from physics.driver import Driver
from physics.params import Model
from physics.telemetry import Run
from physics.vehicle import Vehicle
from workbench.doctor import edits
from workbench.doctor.figures import flat_out, kmh, reach, torque_for
from workbench.doctor.rule import SCRIPT, WHEEL_DRIVEN, Remedy, Rule, Severity, Sign
from workbench.intent import Intent
from workbench.manoeuvres import straight
from workbench.manoeuvres.trial import Trial

CRAWL, UNDRIVABLE = 2.0, 60 / 3.6  # m/s
LEAST_SPEED_KEPT = 0.8  # Of what the car does without a hidden drag.
MOST_WHEELSPIN = 3.0  # s
DRAG, WHEEL_DAMPING = "rigidbody.drag", "wheels.all.wheel_damping_rate"


def _held_back(trial: Trial, _: Intent, field: str) -> Sign | None:
    now, free = reach(trial.vehicle), reach(paths.edited(trial.vehicle, {field: 0.0}))
    if free < CRAWL or now >= LEAST_SPEED_KEPT * free:
        return None
    label = paths.field_at(field).label
    evidence = f"Flat out it reaches {kmh(now)}, and {kmh(free)} with no {label}."
    severity = Severity.ERROR if now < min(UNDRIVABLE, free / 2) else Severity.WARNING
    return Sign(severity, evidence, flat_out, (SCRIPT,))


def _less_drag(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    drag = vehicle.rigidbody.drag
    force = drag * vehicle.rigidbody.mass * reach(vehicle)
    cause = f"A Rigidbody drag of {drag:g} takes {force:.0f} N at that speed, and slows a fall too."
    for less in (0.02, 0.0):  # A little of it lets a coasting car slow down.
        yield Remedy(DRAG, cause, {DRAG: min(less, drag)})


def _less_wheel_damping(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    rate = max(wheel.wheel_damping_rate for wheel in vehicle.wheels)
    for less in (0.25, 0.05, 0.0):
        cause = f"A Wheel Damping Rate of {rate:g} brakes every wheel in proportion to its spin."
        yield Remedy(WHEEL_DAMPING, cause, {WHEEL_DAMPING: min(less, rate)})


def _stuck(trial: Trial, _: Intent) -> Sign | None:
    if (speed := reach(trial.vehicle)) >= CRAWL:
        return None
    evidence = f"A minute at full throttle got it to {speed:.2g} m/s, short of {CRAWL:g} m/s."
    return Sign(Severity.ERROR, evidence, flat_out, (SCRIPT,))


def _free_it(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    cap = "arcade.top_speed" if vehicle.model is Model.ARCADE else "car_controller.top_speed"
    yield Remedy(cap, "Top Speed holds it back.", edits.at_least(vehicle, {cap: 50.0}))
    frozen = "rigidbody.constraints.freeze_position"
    yield Remedy(frozen, "A constraint holds it.", {f"{frozen}.{axis}": False for axis in "xyz"})
    if vehicle.model in WHEEL_DRIVEN and not vehicle.drivetrain:
        torque = "car_controller.motor_torque"
        changes = edits.at_least(vehicle, {torque: torque_for(vehicle, 0.35)})
        yield Remedy(torque, "The torque is too small for this mass and wheel radius.", changes)
    if vehicle.uses("drivetrain"):
        mass, cause = vehicle.rigidbody.mass, "The engine is too weak for this mass."
        engine = {"drivetrain.max_torque": 0.15 * mass, "drivetrain.max_power": 60.0 * mass}
        yield Remedy("drivetrain.max_torque", cause, edits.at_least(vehicle, engine))
    if vehicle.model is Model.WHEEL_COLLIDER:
        field = "forward_friction.stiffness"
        changes = edits.on_wheels(vehicle, field, partial(max, 1.0))
        yield Remedy(f"wheels.all.{field}", "The tyres have no forward grip.", changes)


def _launch(trial: Trial) -> Run:
    trial.start()
    return trial.drive(8.0, Driver(), straight.STRAIGHT_AHEAD, throttle=1.0)


def _spins_its_wheels(trial: Trial, intent: Intent) -> Sign | None:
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
    return Sign(Severity.ADVICE, evidence, _launch, (SCRIPT,))


def _tame_the_launch(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    cause = "The driven wheels get more torque than their tyres can pass on."
    if not vehicle.drivetrain:
        torque = "car_controller.motor_torque"
        for share in (0.8, 0.6, 0.45, 0.3):
            yield Remedy(torque, cause, {torque: share * vehicle.car_controller.motor_torque})
    yield Remedy("traction_control", cause, {"traction_control.slip_limit": 0.8})


RULES = (
    Rule(
        "body_drag",
        "It runs out of speed",
        partial(_held_back, field=DRAG),
        _less_drag,
        lambda vehicle: vehicle.rigidbody.drag > 0.02,
        may_be_error=True,
    ),
    Rule(
        "wheel_damping",
        "It drives as though the brakes were on",
        partial(_held_back, field=WHEEL_DAMPING),
        _less_wheel_damping,
        lambda vehicle: any(wheel.wheel_damping_rate > 0.25 for wheel in vehicle.wheels),
        (Model.WHEEL_COLLIDER,),
        may_be_error=True,
    ),
    Rule("will_not_move", "It will not move", _stuck, _free_it, may_be_error=True),
    Rule(
        "wheelspin",
        "It only spins its wheels",
        _spins_its_wheels,
        _tame_the_launch,
        models=WHEEL_DRIVEN,
    ),
)
