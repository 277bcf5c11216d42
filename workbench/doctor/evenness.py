"""A wheel that was left out of an edit, and so differs from its twin across the car."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from physics import paths
from physics.axles import corners
from physics.vehicle import Vehicle
from workbench.components import PLACEMENT
from workbench.doctor.bends import WAYS, tighten
from workbench.doctor.figures import kmh, within_reach
from workbench.doctor.rule import WHEEL_DRIVEN, Remedy, Rule, Severity, Sign
from workbench.intent import Intent
from workbench.manoeuvres.trial import Trial

MOST_BIAS = 0.02


def _odd_values(vehicle: Vehicle) -> dict[str, tuple[Any, Any]]:
    """By path, a value and its twin's. Of two twins, the odd one has the rarer value."""
    places, field = corners(vehicle.wheels), paths.field_at("wheels.all")
    rows = [paths.leaves(wheel, field) for wheel in vehicle.wheels]
    twins = {(at.axle, at.side): index for index, at in enumerate(places)}
    found = {}
    for (axle, side), left in twins.items():
        right = twins.get((axle, 1), left) if side < 0 else left
        for name, value in rows[left].items():
            if value != rows[right][name] and not name.startswith(PLACEMENT):
                values = [row[name] for row in rows]
                odd, usual = sorted((right, left), key=lambda i: values.count(values[i]))
                found[f"wheels.{odd}.{name}"] = values[odd], paths.plain(values[usual])
    return found


def _turns_unevenly(trial: Trial, _: Intent) -> Sign | None:
    for speed in within_reach(trial, 15.0):
        right, left = (_mean_turn(trial, speed, way) for way in WAYS)
        if (bias := abs(right - left) / max(right, left, 1e-9)) > MOST_BIAS:
            evidence = (
                f"With the same steering at {kmh(speed)} it turns {bias:.0%} less to the "
                f"{'left' if left < right else 'right'}, against a limit of {MOST_BIAS:.0%}."
            )
            return Sign(Severity.WARNING, evidence, partial(tighten, speed=speed))
    return None


def _mean_turn(trial: Trial, speed: float, way: float) -> float:
    """Over the gentle first quarter of the bend."""
    yaw_rate = tighten(trial, speed, way)["yaw_rate"]
    return abs(float(yaw_rate[: len(yaw_rate) // 4 + 1].mean()))


def _match_twins(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    odd = _odd_values(vehicle)
    path, (value, usual) = next(iter(odd.items()))
    cause = f"One wheel has {paths.plain(value)} where its twin has {usual}."
    yield Remedy(path, cause, {path: usual for path, (_, usual) in odd.items()})


RULES = (
    Rule(
        "uneven_wheels",
        "It turns better one way than the other",
        _turns_unevenly,
        _match_twins,
        lambda vehicle: bool(_odd_values(vehicle)),
        WHEEL_DRIVEN,
    ),
)
