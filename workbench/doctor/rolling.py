"""Cars that lean oddly in a bend, or roll over."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from math import isfinite
from operator import mul

import numpy as np

from physics import paths
from physics.axles import selected
from physics.driver import Driver
from physics.params import Model
from physics.telemetry import Run
from physics.vehicle import Vehicle
from workbench import derived
from workbench.doctor import edits
from workbench.doctor.bends import WAYS, circle, gradient_of, rolled, tighten
from workbench.doctor.figures import kmh, sideways_grip, within_reach
from workbench.doctor.rule import CENTRE, WHEEL_DRIVEN, Remedy, Rule, Severity, Sign
from workbench.intent import Intent
from workbench.manoeuvres.trial import Trial, smoothed

LEAST_INNER_LOAD = 0.05  # Of all the load.
MOST_ROLL = {Intent.ROAD: 8.0, Intent.SPORT: 5.0, Intent.DRIFT: 5.0, Intent.RACE: 3.0}  # °/g


def _swerve(trial: Trial, speed: float, way: float) -> Run:
    """Full lock one way and then the other, as a player's keys give it."""
    trial.start(speed)
    steer = np.interp(trial.times(5.0), [0.5, 1.0, 1.5, 2.3], [0.0, way, way, -way])
    return trial.drive(5.0, steer=steer)


def _weave(trial: Trial, speed: float, way: float) -> Run:
    """From lock to lock every second, which rocks a soft car further each time."""
    trial.start(speed)
    steer = way * np.clip(3.0 * np.sin(np.pi * trial.times(6.0)), -1.0, 1.0)
    return trial.drive(6.0, Driver(speed), steer=steer)


def _lighter_side(trial: Trial) -> float:
    """The least share of the load that the wheels of one side carried for a fifth of a second."""
    # Not a share of the weight: a wheel reports its last substep's load, which reads low.
    loads = np.maximum(trial.wheels("load"), 0.0)
    left, right = (
        smoothed(loads[:, selected(trial.vehicle.wheels, side)].sum(axis=1), trial.dt, 0.2)
        for side in ("left", "right")
    )
    both = left + right
    return float((np.minimum(left, right)[both > 0.0] / both[both > 0.0]).min(initial=0.5))


def _rolls(trial: Trial, _: Intent) -> Sign | None:
    drives = {
        tighten: "a steadily tightening bend",
        _swerve: "a swerve at full lock",
        _weave: "a weave from lock to lock",
    }
    may_tip, close = sideways_grip(trial.vehicle) > derived.rollover_limit(trial.vehicle), None
    for drive, speed, way in product(drives, within_reach(trial, 14, 22, 33), WAYS):
        scene, where = partial(drive, speed=speed, way=way), f"{drives[drive]} at {kmh(speed)}"
        if rolled(scene(trial)) is not None:
            return Sign(
                Severity.ERROR, f"It rolled over in {where}, on the flat.", scene, (CENTRE,)
            )
        if may_tip and not close and (share := _lighter_side(trial)) < LEAST_INNER_LOAD:
            evidence = (
                f"It all but did: in {where}, the inner wheels kept {share:.1%} of the load, "
                f"against a limit of {LEAST_INNER_LOAD:.0%}. A kerb would do the rest."
            )
            close = Sign(Severity.WARNING, evidence, scene, (CENTRE,))
    return close


def _may_roll(vehicle: Vehicle) -> bool:
    return not vehicle.rigidbody.constraints.freeze_rotation.z


def _stay_upright(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    grip, limit = sideways_grip(vehicle), derived.rollover_limit(vehicle)
    if not (isfinite(limit) and limit > 0.0):
        return
    cause = f"Its tyres grip {grip:.2f} g, and it tips at {limit:.2f} g, or sooner as it leans."
    if vehicle.model is Model.ARCADE:
        cause = f"It tips at {limit:.2f} g."
    field = edits.grip_field(vehicle)

    def less_grip(least: float) -> Iterator[Remedy]:
        for share in (0.9, 0.8, 0.7, 0.6, 0.5) if vehicle.model in WHEEL_DRIVEN else ():
            if least <= share * limit < grip:
                changes = edits.scaled(vehicle, field, share * limit / grip)
                yield Remedy(f"wheels.all.{field}", cause, changes)

    yield from less_grip(least=0.75)  # A tall car should not be made to feel as though on ice.
    centre = paths.resolved(vehicle).rigidbody.center_of_mass
    height = centre.y - derived.ground_level(vehicle)
    for share in (0.15, 0.3, 0.45, 0.6, 0.8):
        yield Remedy(f"{CENTRE}.y", cause, {f"{CENTRE}.y": round(centre.y - share * height, 3)})
    yield from less_grip(least=0.3)


def _leans_oddly(trial: Trial, intent: Intent) -> Sign | None:
    if (most := MOST_ROLL.get(intent)) is None:
        return None
    roll = gradient_of(trial, "roll_deg_per_g")
    if -0.3 <= roll <= most:
        return None
    evidence = f"It rolls {roll:.1f} °/g, and a {intent.key} car up to {most:g}."
    if roll < 0.0:
        evidence = f"It leans into a bend like a boat, by {-roll:.1f} °/g."
    return Sign(Severity.ADVICE, evidence, circle, (CENTRE,))


def _lean_usually(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    if vehicle.model is Model.WHEEL_COLLIDER:
        centre = paths.resolved(vehicle).rigidbody.center_of_mass.y
        height, field = centre - derived.ground_level(vehicle), "force_app_point_distance"
        lever = height - vehicle.wheels[0].force_app_point_distance
        where = "below" if lever > 0.0 else "above"
        cause = f"Its tyres push {abs(lever):.2f} m {where} the centre of mass."
        for share in (0.25, 0.45, 0.65, 0.8):
            path = f"wheels.all.{field}"
            yield Remedy(path, cause, {path: round(height - (1 - share) * abs(height), 2)})
    for factor in (1.15, 1.3, 1.6):
        changes = edits.ride(vehicle, partial(mul, factor))
        yield Remedy(edits.spring_field(vehicle), "The springs are soft for its height.", changes)


RULES = (
    Rule("rollover", "It flips in corners", _rolls, _stay_upright, _may_roll, may_be_error=True),
    Rule("body_roll", "It leans oddly", _leans_oddly, _lean_usually, models=WHEEL_DRIVEN),
)
