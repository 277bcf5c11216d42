"""Cars that lean oddly in a bend, or roll over."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from math import isfinite
from operator import mul

from physics.car import paths
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.sim.telemetry import Run
from workbench.analysis.efforts import Effort
from workbench.analysis.manoeuvres.trial import Trial, UnfinishedError
from workbench.cars import derived
from workbench.cars.intent import Intent
from workbench.cars.models import roles_of
from workbench.common.sentences import kmh
from workbench.doctor import edits
from workbench.doctor.bends import (
    WAYS,
    circle,
    gradient_of,
    hold_a_key,
    rolled,
    seconds_lifted,
    swerve,
    tighten,
)
from workbench.doctor.figures import height_of_mass, sideways_grip, within_reach
from workbench.doctor.rule import (
    CENTRE,
    WHEEL_DRIVEN,
    Evidence,
    Remedy,
    Rule,
    Severity,
)
from workbench.doctor.rules.layout import is_underground

SPEEDS, ORDINARY_SPEED = (14.0, 22.0, 33.0), 22.0  # The fishhook test also ends at 22, m/s.
LEAST_LIFT = 0.3  # A shorter hop is hardly seen, s.
MOST_ROLL = {Intent.ROAD: 8.0, Intent.SPORT: 5.0, Intent.DRIFT: 5.0, Intent.RACE: 3.0}  # °/g


def _drives(trial: Trial) -> Iterator[tuple[Severity, str, Callable[..., Run], float]]:
    """Each with how bad it is to roll in it, which goes by how easily a player comes to do it."""
    speeds = within_reach(trial, *SPEEDS)
    for speed in speeds:
        yield Severity.ERROR, "a steadily tightening bend to the {}", tighten, speed
    for drive, words, when_fast in (
        (hold_a_key, "a bend with the {} key held", Severity.WARNING),
        (swerve, "a swerve to the {} and back at full lock", Severity.ADVICE),
    ):
        for speed in speeds:
            yield Severity.ERROR if speed <= ORDINARY_SPEED else when_fast, words, drive, speed


def _rolls(trial: Trial, _: Intent) -> Evidence | None:
    worst: Evidence | None = None
    unfinished, has_driven = None, False
    for (severity, words, drive, speed), way in product(_drives(trial), WAYS):
        if worst and worst.severity <= severity:
            continue
        scenario = partial(drive, speed=speed, way=way)
        try:
            run, has_driven = scenario(trial), True
        except UnfinishedError as error:  # Scripts may hold one speed and not another.
            unfinished = error
            continue
        where = words.format(WAYS[way]) + " at " + kmh(speed)
        lift = 0.0 if drive is swerve else seconds_lifted(trial, way)
        if rolled(run) is not None:
            text = "It rolled over in " + where + ", on the flat."
            worst = Evidence(severity, text, scenario, (CENTRE,))
        elif lift > LEAST_LIFT and not worst:
            text = "In " + where + f", its inner wheels left the ground for {lift:.1f} s."
            worst = Evidence(Severity.WARNING, text, scenario, (CENTRE,))
    if unfinished and not has_driven:
        raise unfinished
    return worst


def _may_roll(vehicle: Vehicle) -> bool:
    return not as_started(vehicle).rigidbody.constraints.freeze_rotation.z


def _lowering(
    vehicle: Vehicle, size: float, shares: Iterable[float], cause: str
) -> Iterator[Remedy]:
    return (Remedy(edits.HEIGHT, cause, edits.mass_lowered(vehicle, s * size)) for s in shares)


def _steady_the_body(vehicle: Vehicle) -> Iterator[Remedy]:
    cause = "The centre of mass is high for how hard it turns."
    yield from _lowering(vehicle, height_of_mass(vehicle) or 0.5, (0.2, 0.4, 0.7, 1.0), cause)
    yield from edits.of_scripts(vehicle, Effort.LOCK, (0.7, 0.5, 0.3), "It turns too hard.")


def _stay_upright(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    if not vehicle.wheels:
        yield from _steady_the_body(vehicle)
        return
    grip, limit = sideways_grip(vehicle), derived.rollover_limit(vehicle)
    if not (isfinite(limit) and limit > 0.0):
        return
    cause = f"Its tyres grip {grip:.2f} g, and it tips at {limit:.2f} g, or sooner as it leans."
    if not (field := roles_of(vehicle).grip):
        cause = f"It tips at {limit:.2f} g."

    def less_grip(least: float) -> Iterator[Remedy]:
        for share in (0.9, 0.8, 0.7, 0.6, 0.5):
            if field and least <= share * limit < grip:
                yield Remedy(field, cause, edits.scaled(vehicle, field, share * limit / grip))

    yield from less_grip(least=0.75)  # A tall car should not be made to feel as though on ice.
    yield from _lowering(vehicle, height_of_mass(vehicle), (0.15, 0.3, 0.45, 0.6, 0.8), cause)
    yield from less_grip(least=0.3)


def _leans_oddly(trial: Trial, intent: Intent) -> Evidence | None:
    if (most := MOST_ROLL.get(intent)) is None:
        return None
    roll = gradient_of(trial.vehicle, "roll_deg_per_g")
    if -0.3 <= roll <= most or is_underground(trial.vehicle):  # That has a rule of its own.
        return None
    evidence = f"It rolls {roll:.1f} °/g, and a {intent.key} car up to {most:g}."
    if roll < 0.0:
        evidence = f"It leans into a bend like a boat, by {-roll:.1f} °/g."
    return Evidence(Severity.ADVICE, evidence, circle, (CENTRE,))


def _lean_usually(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    if path := roles_of(vehicle).force_height:
        height = height_of_mass(vehicle)
        lever = height - paths.values_at(as_started(vehicle), path)[0]
        where = "below" if lever > 0.0 else "above"
        cause = f"Its tyres push {abs(lever):.2f} m {where} the centre of mass."
        for share in (0.25, 0.45, 0.65, 0.8):
            yield Remedy(path, cause, {path: round(height - (1 - share) * abs(height), 2)})
    for factor in (1.15, 1.3, 1.6):
        changes = edits.ride(vehicle, partial(mul, factor))
        yield Remedy(roles_of(vehicle).support, "The springs are soft for its height.", changes)


RULES = (
    Rule(
        "rollover",
        "It flips in corners",
        _rolls,
        _stay_upright,
        _may_roll,
        suits_scripted_bodies=True,
        may_be_error=True,
    ),
    Rule("body_roll", "It leans oddly", _leans_oddly, _lean_usually, models=WHEEL_DRIVEN),
)
