"""Cars that stop badly, or do not stay put."""

from collections.abc import Iterator
from functools import partial
from math import degrees

import numpy as np

from physics import paths
from physics.driver import Driver
from physics.params import Model
from physics.telemetry import Run
from physics.vehicle import Vehicle
from workbench.doctor import edits
from workbench.doctor.figures import kmh, torque_for, within_reach
from workbench.doctor.going import DRAG
from workbench.doctor.rule import CENTRE, SCRIPT, WHEEL_DRIVEN, Remedy, Rule, Severity, Sign
from workbench.intent import Intent
from workbench.manoeuvres import straight
from workbench.manoeuvres.trial import HUNDRED, ROLLED, SPUN, G, Trial

WEAK_BRAKING, NO_BRAKING = 0.3, 0.1  # g
LEAST_COASTING_LOSS = 0.01  # Of its speed, in 20 s.
MOST_CREEP = 0.02  # m in 10 s. PhysX's own sticky tyres give up to 0.011.
BRAKES = {
    Model.WHEEL_COLLIDER: "car_controller.brake_torque",
    Model.PACEJKA: "wheels.all.pacejka.brake_friction_torque",
}


def _brake(trial: Trial, speed: float, level: float = 0.0) -> Run:
    trial.start(speed)
    steer = trial.neutral_steer(speed, level * G) if level else 0.0
    trial.drive(1.0, Driver(speed), steer=steer)
    return trial.drive(5.0, brake=1.0, steer=steer)


def _will_not_stop(trial: Trial, _: Intent) -> Sign | None:
    for speed in within_reach(trial, HUNDRED):
        scene = partial(_brake, speed=speed)
        speeds = scene(trial)["speed"]
        seconds = trial.dt * max(int((speeds > 0.5).sum()), 1)
        if speeds[-1] > 0.5 and (level := (speeds[0] - speeds[-1]) / seconds / G) < WEAK_BRAKING:
            evidence = (
                f"Full brake from {kmh(speed)} slows it at {level:.2f} g, and should give "
                f"{WEAK_BRAKING:g} g at the least."
            )
            severity = Severity.ERROR if level < NO_BRAKING else Severity.WARNING
            return Sign(severity, evidence, scene, (SCRIPT,))
    return None


def _brake_harder(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    path, each = BRAKES[vehicle.model], torque_for(vehicle, 0.8) / len(vehicle.wheels)
    if min(paths.values_at(vehicle, path)) < each:
        yield Remedy(path, "The torque is too small for this mass and wheel radius.", {path: each})
    field = (
        "forward_friction.stiffness" if vehicle.model is Model.WHEEL_COLLIDER else "pacejka.grip"
    )
    changes = edits.on_wheels(vehicle, field, partial(max, 1.0))
    yield Remedy(f"wheels.all.{field}", "The tyres have too little forward grip.", changes)


def _upset_by_braking(trial: Trial, intent: Intent) -> Sign | None:
    for speed in within_reach(trial, HUNDRED):
        scene = partial(_brake, speed=speed, level=0.1)
        run = scene(trial)
        if np.abs(run["pitch"]).max() > ROLLED:
            evidence = f"Full brake from {kmh(speed)} threw it over its nose."
            return Sign(Severity.ERROR, evidence, scene, (SCRIPT, CENTRE))
        angle = np.abs(run["sideslip"][run["speed"] > 5.0]).max(initial=0.0)
        if angle > SPUN and intent is not Intent.DRIFT:
            evidence = (
                f"Full brake in a slight bend at {kmh(speed)} swung the tail "
                f"{degrees(angle):.0f}°, against a limit of {degrees(SPUN):.0f}°."
            )
            return Sign(Severity.WARNING, evidence, scene, (SCRIPT, CENTRE))
    return None


def _balance_brakes(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    cause = "Braking takes too much load off the rear tyres."
    path = BRAKES[vehicle.model]
    if vehicle.model is Model.WHEEL_COLLIDER:
        for bias in (0.65, 0.75, 0.85):
            changes = edits.at_least(vehicle, {"car_controller.brake_bias": bias})
            yield Remedy("car_controller.brake_bias", cause, changes)
    else:
        for share in (0.6, 0.35, 0.2):
            changes = edits.scaled(vehicle, "pacejka.brake_friction_torque", share, "rear")
            yield Remedy(path.replace("all", "rear"), cause, changes)
    for level in (0.8, 0.6, 0.45):
        each = torque_for(vehicle, level) / len(vehicle.wheels)
        changes = {path: each}
        if vehicle.model is Model.WHEEL_COLLIDER:
            changes |= edits.at_least(vehicle, {"car_controller.brake_bias": 0.7})
        if each < max(paths.values_at(vehicle, path)):
            yield Remedy(path, "The brakes are stronger than the car can use.", changes)


def _coast(trial: Trial, speed: float) -> Run:
    trial.start(speed)
    return trial.drive(20.0)


def _coasts_for_ever(trial: Trial, _: Intent) -> Sign | None:
    for speed in within_reach(trial, 15.0):
        scene = partial(_coast, speed=speed)
        if (loss := 1.0 - scene(trial)["speed"][-1] / speed) < LEAST_COASTING_LOSS:
            evidence = (
                f"Coasting from {kmh(speed)} it lost {max(loss, 0.0):.1%} of its speed in 20 s; a "
                "real car loses a fifth."
            )
            return Sign(Severity.WARNING, evidence, scene, (SCRIPT,))
    return None


def _add_resistance(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    yield from edits.without_quirks(vehicle)
    yield Remedy(DRAG, "Nothing resists it: no drag, and no wheel damping.", {DRAG: 0.015})


def _creeps(trial: Trial, _: Intent) -> Sign | None:
    straight.slope_hold(trial)
    if (creep := trial.metrics["slope_creep_m"]) <= MOST_CREEP:
        return None
    evidence = (
        f"Braked on a {straight.SLOPE:.0%} slope it moved {100 * creep:.3g} cm in 10 s, against a "
        f"limit of {100 * MOST_CREEP:g}."
    )
    return Sign(Severity.WARNING, evidence, straight.slope_hold, (SCRIPT, CENTRE))


def _hold_still(vehicle: Vehicle, intent: Intent) -> Iterator[Remedy]:
    yield from edits.without_quirks(vehicle)
    if vehicle.model in WHEEL_DRIVEN:
        yield from _brake_harder(vehicle, intent)
    passes = "simulation.solver_iterations"
    yield Remedy(
        passes, "The solver lets parked tyres slip.", edits.at_least(vehicle, {passes: 20})
    )
    yield from edits.shorter_timesteps(vehicle, "A parked tyre slips a little in every step.")


RULES = (
    Rule(
        "weak_brakes",
        "It will not stop",
        _will_not_stop,
        _brake_harder,
        models=WHEEL_DRIVEN,
        may_be_error=True,
    ),
    Rule(
        "brake_balance",
        "It loses control under braking",
        _upset_by_braking,
        _balance_brakes,
        models=WHEEL_DRIVEN,
        may_be_error=True,
    ),
    Rule("no_resistance", "It rolls on for ever", _coasts_for_ever, _add_resistance),
    Rule("creep", "It creeps downhill", _creeps, _hold_still),
)
