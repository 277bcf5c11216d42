"""Wheels whose spin is unstable at the car's step."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath

import numpy as np

from physics.car import paths
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from workbench.analysis.manoeuvres.trial import HUNDRED, G, Trial
from workbench.cars import derived
from workbench.cars.intent import Intent
from workbench.cars.models import roles_of
from workbench.cars.roles import is_per_wheel
from workbench.common.rounding import significant
from workbench.common.sentences import kmh
from workbench.doctor import edits
from workbench.doctor.chatter import calming_substeps, chattering_speeds, flicker_at, roll_gently
from workbench.doctor.drives import held
from workbench.doctor.figures import within_reach
from workbench.doctor.rule import (
    WHEEL_DRIVEN,
    Changes,
    Evidence,
    Remedy,
    Rule,
    Severity,
)
from workbench.scripting.code import Scripts
from workbench.scripting.overwritten import lock_on

FELT = 0.1  # A change in a launch or a coast.
HEAVIEST_WHEEL = 0.08  # Of the car.
ROAD_SPEED = 15.0  # Below this even Unity's own wheels lock at a touch, m/s.
LIGHT_BRAKING = 0.1  # g
MOST_EXCESS = 2.0  # Of the braking that the torque accounts for.
USUAL_WHEEL = 20.0 / 1500.0  # Unity's, as a share of the car.


def _braking_asked(trial: Trial) -> float:
    """What the wheels' torques and the drag account for over the last drive, in g."""
    car, speed = trial.started, float(trial.last.body["speed"].mean())
    torques = (trial.wheels("brake_torque") - trial.wheels("motor_torque")).mean(axis=0)
    force = derived.drag_at(car, speed) + sum(
        (torque + wheel.wheel_damping_rate * speed / wheel.radius) / wheel.radius
        for torque, wheel in zip(torques, car.wheels, strict=True)
    )
    return float(force / car.rigidbody.mass + car.rigidbody.drag * speed) / G


def _brakes_too_hard(trial: Trial, speed: float) -> Evidence | None:
    car = trial.started
    if not (brake := roles_of(trial.vehicle).brake) or is_per_wheel(brake):
        return None
    (torque,) = paths.values_at(car, brake)
    if (full := sum(torque / wheel.radius for wheel in car.wheels)) <= 0.0:
        return None
    pedal = min(LIGHT_BRAKING * G * car.rigidbody.mass / full, 1.0)
    scenario = partial(held, speed=speed, seconds=1.0, brake=pedal)
    scenario(trial)
    asked, got = _braking_asked(trial), -float(trial.last.body["long_accel"].mean()) / G
    if got <= MOST_EXCESS * max(asked, LIGHT_BRAKING):
        return None
    evidence = (
        "A touch of the brake at "
        + kmh(speed)
        + f" stops it at {got:.2f} g, where the torque accounts "
        f"for {asked:.2f} g: the chattering wheels lock."
    )
    return Evidence(Severity.ERROR, evidence, scenario)


def _chatters(trial: Trial, _: Intent) -> Evidence | None:
    if not (speeds := chattering_speeds(trial)):
        return None
    for speed in within_reach(trial, HUNDRED):
        if speed > ROAD_SPEED and (found := _brakes_too_hard(trial, speed)):
            return found
    span = kmh(speeds[0])
    if len(speeds) > 1:
        span = kmh(speeds[0], speeds[-1], template="{:.0f} to {:.0f} {unit}")
    scenario = partial(roll_gently, speed=speeds[len(speeds) // 2], seconds=5.0)
    if not np.isfinite(flicker_at(trial, speeds[-1])):
        evidence = "At " + span + " a tyre's force grows until the simulation diverges."
        return Evidence(Severity.WARNING, evidence, scenario)
    slip = float(np.abs(trial.wheels("long_slip")).mean(axis=0).max())
    evidence = "Rolling gently at " + span + f", a tyre slips by {slip:.2g} to and fro. "
    if felt := _read_by_scripts(trial.vehicle) or _felt(trial, speeds[-1]):
        return Evidence(Severity.WARNING, evidence + felt, scenario)
    harmless = "The car moves as it should, but slip, rpm and any skid effects flicker."
    return Evidence(Severity.ADVICE, evidence + harmless, scenario)


def _read_by_scripts(vehicle: Vehicle) -> str:
    if not isinstance(code := vehicle.code, Scripts):
        return ""
    files = sorted({code.world.components[key].script for key in code.world.scripts})
    readers = [name for name in files if b"forwardSlip" in code.files.texts.get(name, b"")]
    return f"{PurePosixPath(readers[0]).name} reads that slip." if readers else ""


def _motion(trial: Trial, speed: float) -> dict[str, float]:
    """What a player's keys do to it, in m/s."""
    runs = {"A launch": held(trial, 0.0, 2.0, throttle=1.0), "Coasting": held(trial, speed, 2.0)}
    return {name: float(run["speed"][-1]) for name, run in runs.items()}


def _felt(trial: Trial, speed: float) -> str:
    """How the motion differs from that of the same car with calm wheels, if it does."""
    if not (changes := calming_substeps(trial.vehicle)) or lock_on(trial.vehicle, changes):
        return ""
    calm = _motion(Trial(paths.edited(trial.vehicle, changes)), speed)
    for name, now in _motion(trial, speed).items():
        if abs(now - calm[name]) > FELT * calm[name] > 0.05:
            way = "slower" if now < calm[name] else "faster"
            return f"{name} ends {abs(now / calm[name] - 1):.0%} {way} for it."
    return ""


def _heavier_wheels(vehicle: Vehicle) -> Iterator[Changes]:
    """A wheel's mass counts only in its spin, so the car weighs the same."""
    started, mass = as_started(vehicle), roles_of(vehicle).wheel_mass
    lightest = min(wheel.mass for wheel in started.wheels)
    for share in (1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, HEAVIEST_WHEEL / USUAL_WHEEL):
        if (
            mass
            and (wanted := significant(share * USUAL_WHEEL * started.rigidbody.mass, 2)) > lightest
        ):
            yield edits.changed(vehicle, mass, partial(max, wanted))


def _calm_wheels(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    started = as_started(vehicle)
    rate = f"{1.0 / started.simulation.fixed_timestep:.0f} Hz physics"
    if mass := roles_of(vehicle).wheel_mass:
        lightest, usual = min(w.mass for w in started.wheels), USUAL_WHEEL * started.rigidbody.mass
        cause = f"A wheel of {lightest:g} kg is too light to spin steadily in {rate}."
        heavier = list(_heavier_wheels(vehicle))

        def with_substeps(changes: Changes) -> Iterator[Remedy]:
            car = started if lock_on(vehicle, changes) else vehicle
            if (substeps := calming_substeps(paths.edited(car, changes))) is not None:
                if changes:
                    yield Remedy(mass, cause, {**changes, **substeps})
                elif substeps:
                    few = f"The wheels take too few substeps for their mass and grip in {rate}."
                    yield Remedy(next(iter(substeps)), few, substeps)

        yield from with_substeps(heavier[0] if lightest < usual / 2 else {})
        yield from (Remedy(mass, cause, changes) for changes in heavier)
        for changes in heavier[-1:]:
            yield from with_substeps(changes)
    yield from edits.without_quirks(vehicle)
    yield from edits.shorter_timesteps(vehicle, f"The tyres are too stiff for {rate}.")


RULES = (
    Rule(
        "wheel_chatter",
        "The wheels chatter",
        _chatters,
        _calm_wheels,
        models=WHEEL_DRIVEN,
        may_be_error=True,
        needs_x_ray=True,
    ),
)
