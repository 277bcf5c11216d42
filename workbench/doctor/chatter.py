"""Wheels whose spin is unstable at the car's step, and the substeps that calm them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from physics import paths
from physics.engine import DivergedError
from physics.params import Model
from physics.vehicle import Vehicle
from workbench import derived
from workbench.doctor import edits
from workbench.doctor.figures import kmh, reach, resting_load, within_reach
from workbench.doctor.rule import SCRIPT, WHEEL_DRIVEN, Changes, Remedy, Rule, Severity, Sign
from workbench.intent import Intent
from workbench.manoeuvres.trial import HUNDRED, G, Trial, UnfinishedError
from workbench.rounding import significant

SPEEDS = (2.0, 3.0, 4.5, 6.0, 8.0, 11.0, 15.0, 20.0, HUNDRED)  # m/s
MOST_FLICKER = 0.3  # Of a wheel's resting load, from one step to the next.
ROAD_SPEED = 15.0  # Below this even Unity's own wheels lock at a touch, m/s.
LIGHT_BRAKING = 0.1  # g
MOST_EXCESS = 2.0  # Of the braking that the torque accounts for.
USUAL_WHEEL = 20.0 / 1500.0  # Unity's, as a share of the car.


def _roll(trial: Trial, speed: float, seconds: float = 0.6) -> None:
    trial.start(speed)
    trial.drive(0.2, throttle=0.1)  # Upsets the wheels' spin.
    trial.drive(0.4, throttle=0.02)
    trial.drive(seconds, throttle=0.02)


def _flicker(trial: Trial, speed: float) -> float:
    try:
        _roll(trial, speed)
    except DivergedError:
        return np.inf
    except UnfinishedError:
        return 0.0
    if len(force := trial.wheels("long_force")) < 2:
        return 0.0
    return float(np.median(np.abs(np.diff(force, axis=0)), axis=0).max()) / resting_load(trial)


def chattering_speeds(trial: Trial) -> list[float]:
    if trial.vehicle.model not in WHEEL_DRIVEN:
        return []
    fastest = trial.speed_cap
    with suppress(UnfinishedError):
        fastest = reach(trial.vehicle) or fastest
    return [s for s in SPEEDS if s <= fastest and _flicker(trial, s) > MOST_FLICKER]


def calming_substeps(vehicle: Vehicle) -> Changes | None:
    """The fewest at which no wheel chatters: empty if none does, and None if no count will do."""
    changes: dict[str, int] = {}
    while speeds := chattering_speeds(Trial(car := paths.edited(vehicle, changes))):
        threshold = car.simulation.speed_threshold
        for path in {edits.BELOW if speed < threshold else edits.ABOVE for speed in speeds}:
            more = [
                count for count in edits.SUBSTEP_COUNTS if count > paths.values_at(car, path)[0]
            ]
            if not more or vehicle.model is not Model.WHEEL_COLLIDER:
                return None
            changes[path] = more[0]
    return dict(sorted(changes.items()))


def _brake_lightly(trial: Trial, speed: float, pedal: float) -> None:
    trial.start(speed)
    trial.drive(1.0, brake=pedal)


def _braking_asked(trial: Trial) -> float:
    """What the wheels' torques and the drag account for over the last drive, in g."""
    car, speed = trial.vehicle, float(trial.last.body["speed"].mean())
    torques = (trial.wheels("brake_torque") - trial.wheels("motor_torque")).mean(axis=0)
    force = derived.drag_at(car, speed) + sum(
        (torque + wheel.wheel_damping_rate * speed / wheel.radius) / wheel.radius
        for torque, wheel in zip(torques, car.wheels, strict=True)
    )
    return float(force / car.rigidbody.mass + car.rigidbody.drag * speed) / G


def _brakes_too_hard(trial: Trial, speed: float) -> Sign | None:
    car = trial.vehicle
    full = sum(car.car_controller.brake_torque / wheel.radius for wheel in car.wheels)
    if car.model is not Model.WHEEL_COLLIDER or full <= 0.0:
        return None
    pedal = min(LIGHT_BRAKING * G * car.rigidbody.mass / full, 1.0)
    scene = partial(_brake_lightly, speed=speed, pedal=pedal)
    scene(trial)
    asked, got = _braking_asked(trial), -float(trial.last.body["long_accel"].mean()) / G
    if got <= MOST_EXCESS * max(asked, LIGHT_BRAKING):
        return None
    evidence = (
        f"A touch of the brake at {kmh(speed)} stops it at {got:.2f} g, where the torque accounts "
        f"for {asked:.2f} g: the chattering wheels lock."
    )
    return Sign(Severity.ERROR, evidence, scene)


def _chatters(trial: Trial, _: Intent) -> Sign | None:
    if not (speeds := chattering_speeds(trial)):
        return None
    for speed in within_reach(trial, HUNDRED):
        if speed > ROAD_SPEED and (sign := _brakes_too_hard(trial, speed)):
            return sign
    span = kmh(speeds[0]) if len(speeds) == 1 else f"{3.6 * speeds[0]:.0f} to {kmh(speeds[-1])}"
    evidence = f"At {span} a tyre's force grows from step to step until the simulation diverges."
    if np.isfinite(flicker := _flicker(trial, speeds[-1])):
        evidence = (
            f"At {span} a tyre's force flips by {flicker:.2g} times its load from step to step, "
            f"against a limit of {MOST_FLICKER:g}. Slip, rpm and skid effects flicker."
        )
    scene = partial(_roll, speed=speeds[len(speeds) // 2], seconds=5.0)
    return Sign(Severity.WARNING, evidence, scene, (SCRIPT,))  # Which may set the substeps.


def _calm_wheels(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    rate = f"{1.0 / vehicle.simulation.fixed_timestep:.0f} Hz physics"
    if vehicle.model is Model.WHEEL_COLLIDER:
        lightest, usual = min(w.mass for w in vehicle.wheels), USUAL_WHEEL * vehicle.rigidbody.mass
        cause = f"A wheel of {lightest:g} kg is too light to spin steadily in {rate}."
        heavier = edits.on_wheels(vehicle, "mass", partial(max, significant(usual, 2)))
        tries = [heavier, {}] if lightest < usual / 2 else [{}, heavier]
        for changes in [*tries, edits.scaled(vehicle, "mass", 4.0)]:
            if (substeps := calming_substeps(paths.edited(vehicle, changes))) is not None:
                if changes:
                    yield Remedy("wheels.all.mass", cause, {**changes, **substeps})
                elif substeps:
                    few = f"The wheels take too few substeps for their mass and grip in {rate}."
                    yield Remedy(next(iter(substeps)), few, substeps)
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
