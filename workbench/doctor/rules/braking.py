"""Cars that stop badly, or do not stay put."""

from collections.abc import Iterator
from functools import partial
from math import degrees

import numpy as np

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.sim.driver import Driver
from physics.sim.telemetry import Run
from workbench.analysis.efforts import Effort
from workbench.analysis.manoeuvres import straight
from workbench.analysis.manoeuvres.trial import HUNDRED, ROLLED, SPUN, G, Trial
from workbench.cars.intent import Intent
from workbench.cars.models import roles_of
from workbench.cars.roles import is_per_wheel
from workbench.common.rounding import significant
from workbench.common.sentences import kmh
from workbench.doctor import edits
from workbench.doctor.drives import held
from workbench.doctor.figures import torque_for, within_reach
from workbench.doctor.rule import (
    CENTRE,
    SCRIPT,
    WHEEL_DRIVEN,
    Evidence,
    Remedy,
    Rule,
    Severity,
)
from workbench.doctor.rules.acceleration import DRAG

WEAK_BRAKING, NO_BRAKING = 0.3, 0.1  # g
NO_COASTING_LOSS, LEAST_COASTING_LOSS = 0.06, 0.12  # Of its speed, in 20 s.
MOST_CREEP = 0.02  # m in 10 s. PhysX's own sticky tyres give up to 0.011.


def _brake(trial: Trial, speed: float, level: float = 0.0) -> Run:
    trial.start(speed)
    steer = trial.neutral_steer(speed, level * G) if level else 0.0
    trial.drive(1.0, Driver(speed), steer=steer)
    return trial.drive(5.0, brake=1.0, steer=steer)


def _will_not_stop(trial: Trial, _: Intent) -> Evidence | None:
    for speed in within_reach(trial, HUNDRED):
        scenario = partial(_brake, speed=speed)
        speeds = scenario(trial)["speed"]
        crawl = max(trial.stopped_speed, 0.5)
        seconds = trial.dt * max(int((speeds > crawl).sum()), 1)
        if speeds[-1] > crawl and (level := (speeds[0] - speeds[-1]) / seconds / G) < WEAK_BRAKING:
            evidence = (
                "Full brake from " + kmh(speed) + f" slows it at {level:.2f} g, and should give "
                f"{WEAK_BRAKING:g} g at the least."
            )
            severity = Severity.ERROR if level < NO_BRAKING else Severity.WARNING
            return Evidence(severity, evidence, scenario, (SCRIPT,))
    return None


def _throttle_sticks(vehicle: Vehicle, brake: float) -> Iterator[Remedy]:
    """A WheelCollider keeps its torque until a script sets another."""
    trial = Trial(vehicle)
    if not (trial.is_scripted and vehicle.wheels):
        return
    held(trial, 0.0, 3.0, throttle=1.0)
    full = trial.wheels("motor_torque").sum(axis=1).max()
    trial.drive(3.0, brake=brake)
    if trial.wheels("motor_torque")[-1].sum() > 0.05 * full > 0.0:
        cause = "The wheels keep their motor torque after the throttle is let go."
        yield Remedy(
            "", cause, {}, f"Set motorTorque to 0 then, in {edits.driving_files(vehicle)}."
        )


def _brake_harder(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    yield from _throttle_sticks(vehicle, 1.0)
    cause = "Its scripts brake too weakly for this mass."
    yield from edits.of_scripts(vehicle, Effort.BRAKE, (2.0, 4.0, 8.0, 20.0, 100.0), cause)
    if not vehicle.wheels:
        return
    roles, each = roles_of(vehicle), torque_for(vehicle, 0.8) / len(vehicle.wheels)
    if (path := roles.brake) and min(paths.values_at(vehicle, path)) < each:
        yield Remedy(path, "The torque is too small for this mass and wheel radius.", {path: each})
    if field := roles.forward_grip:
        changes = edits.changed(vehicle, field, partial(max, 1.0))
        yield Remedy(field, "The tyres have too little forward grip.", changes)


def _upset_by_braking(trial: Trial, intent: Intent) -> Evidence | None:
    for speed in within_reach(trial, HUNDRED):
        scenario = partial(_brake, speed=speed, level=0.1)
        run = scenario(trial)
        if np.abs(run["pitch"]).max() > ROLLED:
            evidence = "Full brake from " + kmh(speed) + " threw it over its nose."
            return Evidence(Severity.ERROR, evidence, scenario, (SCRIPT, CENTRE))
        angle = np.abs(run["sideslip"][run["speed"] > 5.0]).max(initial=0.0)
        if angle > SPUN and intent is not Intent.DRIFT:
            evidence = (
                "Full brake in a slight bend at " + kmh(speed) + f" swung the tail "
                f"{degrees(angle):.0f}°, against a limit of {degrees(SPUN):.0f}°."
            )
            return Evidence(Severity.WARNING, evidence, scenario, (SCRIPT, CENTRE))
    return None


def _balance_brakes(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    cause = "Braking takes too much load off the rear tyres."
    roles = roles_of(vehicle)
    strong = "The brakes are stronger than the car can use."
    yield from edits.of_scripts(vehicle, Effort.BRAKE, (0.7, 0.5, 0.3, 0.15, 0.05, 0.01), strong)
    if not (path := roles.brake):
        return
    if bias := roles.brake_bias:
        for share in (0.65, 0.75, 0.85):
            yield Remedy(bias, cause, edits.at_least(vehicle, {bias: share}))
    elif is_per_wheel(path):
        yield from edits.scaling(vehicle, path, (0.6, 0.35, 0.2), "rear", cause)
    for level in (0.8, 0.6, 0.45):
        each = torque_for(vehicle, level) / len(vehicle.wheels)
        changes = {path: each} | edits.at_least(vehicle, {bias: 0.7} if bias else {})
        if each < max(paths.values_at(vehicle, path)):
            yield Remedy(path, strong, changes)


def _coasts_for_ever(trial: Trial, _: Intent) -> Evidence | None:
    for speed in within_reach(trial, 15.0):
        scenario = partial(held, speed=speed, seconds=20.0)
        if (loss := 1.0 - scenario(trial)["speed"][-1] / speed) < LEAST_COASTING_LOSS:
            evidence = (
                "Coasting from "
                + kmh(speed)
                + f" it lost {max(loss, 0.0):.1%} of its speed in 20 s; a "
                "real car loses a fifth."
            )
            severity = Severity.WARNING if loss < NO_COASTING_LOSS else Severity.ADVICE
            return Evidence(severity, evidence, scenario, (SCRIPT,))
    return None


def _add_resistance(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    if stuck := list(_throttle_sticks(vehicle, 0.0)):
        yield from stuck
        return
    yield from edits.without_quirks(vehicle)
    yield Remedy(DRAG, "Too little resists it: it has next to no drag.", {DRAG: 0.015})


def _creeps(trial: Trial, _: Intent) -> Evidence | None:
    straight.slope_hold(trial)
    if (creep := trial.metrics["slope_creep_m"]) <= MOST_CREEP:
        return None
    evidence = (
        f"Braked on a {straight.SLOPE:.0%} slope it moved {significant(100 * creep, 2):,g} cm in "
        f"10 s, against a limit of {100 * MOST_CREEP:g}."
    )
    return Evidence(Severity.WARNING, evidence, straight.slope_hold, (SCRIPT, CENTRE))


def _hold_still(vehicle: Vehicle, intent: Intent) -> Iterator[Remedy]:
    yield from edits.without_quirks(vehicle)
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
        suits_scripted_bodies=True,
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
    Rule(
        "no_resistance",
        "It rolls on for ever",
        _coasts_for_ever,
        _add_resistance,
        suits_scripted_bodies=True,
    ),
    Rule("creep", "It creeps downhill", _creeps, _hold_still),
)
