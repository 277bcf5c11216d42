"""Cars whose left and right differ: a wheel unlike its twin, or weight to one side."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from statistics import fmean
from typing import Any

import numpy as np

from physics.car import paths
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.core.vectors import ZERO
from physics.parts.axles import corners
from physics.parts.probes import bounds_of, probes_of
from workbench.analysis.manoeuvres.trial import Trial
from workbench.cars.components import PLACEMENT
from workbench.cars.intent import Intent
from workbench.common.sentences import kmh
from workbench.doctor import edits
from workbench.doctor.bends import WAYS, tighten
from workbench.doctor.drives import held
from workbench.doctor.figures import within_reach
from workbench.doctor.rule import CENTRE, WHEEL_DRIVEN, Evidence, Remedy, Rule, Severity
from workbench.scripting.redirecting import OverwrittenError

MOST_BIAS = 0.02
MOST_PULL = 0.01  # Sideways for each metre ahead.
OUT_OF_PLACE = 0.005  # Of the track.


def _odd_values(vehicle: Vehicle) -> dict[str, tuple[Any, Any]]:
    """By path, a value and its twin's. Of two twins, the odd one has the rarer value."""
    vehicle = as_started(vehicle)
    field, found = paths.field_at(vehicle, "wheels.all"), {}
    rows = [paths.leaves(wheel, field) for wheel in vehicle.wheels]
    for left, right in _twins(vehicle):
        for name, value in rows[left].items():
            if value != rows[right][name] and not name.startswith(PLACEMENT):
                values = [row[name] for row in rows]
                odd, usual = sorted((right, left), key=lambda i: values.count(values[i]))
                found[f"wheels.{odd}.{name}"] = values[odd], paths.plain(values[usual])
    return found


def _twins(vehicle: Vehicle) -> list[tuple[int, int]]:
    places = {(at.axle, at.side): index for index, at in enumerate(corners(vehicle.wheels))}
    lefts = [(axle, index) for (axle, side), index in places.items() if side < 0]
    return [(left, places[axle, 1]) for axle, left in lefts if (axle, 1) in places]


def _middle(vehicle: Vehicle) -> float:
    """Of the car, across it. The body and the other axles outvote a wheel that is out of place."""
    xs = [wheel.mount.x for wheel in vehicle.wheels]
    axles = [(xs[left] + xs[right]) / 2 for left, right in _twins(vehicle)] or [fmean(xs)]
    body = bounds_of(probes_of(vehicle.colliders, ZERO)).centre.x
    return min(axles, key=lambda x: sum(abs(x - other) for other in (*axles, body)))


def _misplaced(vehicle: Vehicle) -> Iterator[tuple[int, str, float]]:
    """Each wheel that does not mirror its twin, with the axis and the move that would mend it."""
    mounts, middle = np.array([wheel.mount for wheel in vehicle.wheels]), _middle(vehicle)
    slack, sides = OUT_OF_PLACE * np.ptp(mounts[:, 0]), np.sign(mounts[:, 0] - middle)
    mounts[:, 0] = np.abs(mounts[:, 0] - middle)
    for pair, axis in product(_twins(vehicle), range(3)):
        values = mounts[:, axis] if axis < 2 else np.abs(mounts[:, 2])
        usual, odd = sorted(pair, key=lambda i: np.abs(values - values[i]).sum())
        if abs(move := float(mounts[usual, axis] - mounts[odd, axis])) > slack:
            yield odd, "xyz"[axis], move * (1.0 if axis else float(sides[odd]))


def _even_it_up(vehicle: Vehicle, _: Intent | None = None) -> Iterator[Remedy]:
    """Each difference alone, and then all together."""
    vehicle, found = as_started(vehicle), []
    labels = [at.label.lower() for at in corners(vehicle.wheels)]
    for path, (value, usual) in _odd_values(vehicle).items():
        name, label = paths.field_at(vehicle, path).label, labels[int(path.split(".")[1])]
        cause = f"The {label} wheel's {name} is {paths.plain(value)}, and its twin's is {usual}."
        found.append(Remedy(path, cause, {path: usual}))
    for index, axis, move in _misplaced(vehicle):
        path = f"wheels.{index}.transform.position.{axis}"
        cause = f"The {labels[index]} wheel is {100 * abs(move):.2g} cm from mirroring its twin."
        found.append(Remedy(path, cause, {path: paths.values_at(vehicle, path)[0] + move}))
    off = paths.resolved(vehicle).rigidbody.center_of_mass.x - (middle := _middle(vehicle))
    if abs(off) > OUT_OF_PLACE * np.ptp([wheel.mount.x for wheel in vehicle.wheels]) > 0.0:
        side = "right" if off > 0.0 else "left"
        cause = f"The centre of mass is {100 * abs(off):.2g} cm to the {side} of the middle."
        found.append(Remedy(f"{CENTRE}.x", cause, {f"{CENTRE}.x": round(middle, 4) + 0.0}))
    yield from found[:6]
    if len(found) > 1:
        changes = {path: value for each in found for path, value in each.changes.items()}
        yield Remedy(found[0].field, " ".join(each.cause for each in found[:3]), changes)


def _hands_off(trial: Trial) -> float:
    """How far it strays to the right, for each metre that it goes."""
    run = held(trial, 0.0, 8.0, throttle=1.0)
    return float(run["px"][-1] - run["px"][0]) / max(float(run["distance"][-1]), 1.0)


def _pulls(trial: Trial, _: Intent) -> Evidence | None:
    if abs(pull := _hands_off(trial)) <= MOST_PULL:
        return None
    *_others, even = _even_it_up(trial.vehicle)
    with suppress(OverwrittenError):  # A car that spins its wheels strays whatever its shape.
        if abs(_hands_off(Trial(edits.applied(trial.vehicle, even.changes)))) > MOST_PULL:
            return None
    evidence = (
        f"Under full throttle and no steering it strays {100 * abs(pull):.2g} m to the "
        f"{'right' if pull > 0.0 else 'left'} in 100 m, against a limit of {100 * MOST_PULL:g}."
    )
    return Evidence(Severity.WARNING, evidence, _hands_off, (CENTRE,))


def _turns_unevenly(trial: Trial, _: Intent) -> Evidence | None:
    for speed in within_reach(trial, 15.0):
        right, left = (_mean_turn(trial, speed, way) for way in WAYS)
        if (bias := abs(right - left) / max(right, left, 1e-9)) > MOST_BIAS:
            evidence = (
                "With the same steering at " + kmh(speed) + f" it turns {bias:.0%} less to the "
                f"{'left' if left < right else 'right'}, against a limit of {MOST_BIAS:.0%}."
            )
            return Evidence(Severity.WARNING, evidence, partial(tighten, speed=speed))
    return None


def _mean_turn(trial: Trial, speed: float, way: float) -> float:
    """Over the gentle first quarter of the bend."""
    yaw_rate = tighten(trial, speed, way)["yaw_rate"]
    return abs(float(yaw_rate[: len(yaw_rate) // 4 + 1].mean()))


RULES = (
    Rule(
        "pulls",
        "It pulls to one side",
        _pulls,
        _even_it_up,
        lambda vehicle: any(_even_it_up(vehicle)),
        WHEEL_DRIVEN,
    ),
    Rule(
        "uneven_wheels",
        "It turns better one way than the other",
        _turns_unevenly,
        _even_it_up,
        lambda vehicle: bool(_odd_values(vehicle)),
        WHEEL_DRIVEN,
    ),
)
