"""Every number that can be measured on a car, by name: the tests' metrics, and some at rest."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import cache, partial
from math import isfinite
from statistics import fmean
from typing import NamedTuple

from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.parts.axles import selected
from physics.sim.telemetry import Run
from workbench.analysis.manoeuvres import METRICS, TEST_OF, Metric, Outcome, run_test
from workbench.analysis.manoeuvres.trial import HUNDRED, UnfinishedError, require_upright
from workbench.cars import derived

ROLLS_OVER = "rolls_over"
Reading = tuple[float | None, str]


class Measured(NamedTuple):
    values: dict[str, float | None]
    reasons: dict[str, str]  # For each value that is None, why. It reads after "the car".


def _at_rest(
    of_wheels: Callable[[Vehicle], list[float]], selector: str, vehicle: Vehicle
) -> Reading:
    wheels, values = selected(vehicle.wheels, selector), of_wheels(vehicle)
    if not wheels:
        return None, f"has no {selector} wheels" if vehicle.wheels else "has no WheelColliders"
    mean = fmean(values[index] for index in wheels)
    return (mean, "") if isfinite(mean) else (None, "has a wheel with no spring or no weight on it")


_AT_REST = {
    Metric(prefix + name, (prefix.replace("_", " ") + label).capitalize(), unit): partial(
        _at_rest, of_wheels, selector
    )
    for name, label, unit, of_wheels in (
        ("ride_frequency_hz", "ride frequency", "Hz", derived.ride_frequencies),
        ("damping_ratio", "damping ratio", "", derived.damping_ratios),
    )
    for prefix, selector in (("", "all"), ("front_", "front"), ("rear_", "rear"))
}
MEASURES = METRICS | {
    metric.name: metric for metric in (*_AT_REST, Metric(ROLLS_OVER, "Rolls over", ""))
}


def measure_named(name: str) -> Metric:
    if name not in MEASURES:
        word = name.lower()[:200]
        holding = [known for known in MEASURES if word in known]
        nearest = list(dict.fromkeys(holding + get_close_matches(word, MEASURES, 3, 0.0)))[:3]
        raise InputError(f"unknown metric {name!r:.60}; the nearest are {', '.join(nearest)}")
    return MEASURES[name]


def measure(vehicle: Vehicle, names: Iterable[str], test_speed: float = HUNDRED) -> Measured:
    """Runs each test that these names need, once."""
    metrics, found = [measure_named(name) for name in names], Measured({}, {})
    keeps_run = any(metric.name == ROLLS_OVER for metric in metrics)
    outcome_of = cache(partial(run_test, vehicle, test_speed=test_speed, keeps_run=keeps_run))
    for metric in metrics:
        if metric in _AT_REST:
            value, reason = _AT_REST[metric](vehicle)
        elif metric.name == ROLLS_OVER:
            value, reason = _rolls_over(vehicle, outcome_of)
        else:
            outcome = outcome_of(TEST_OF[metric.name])
            value, reason = outcome.metrics[metric.name], outcome.reason_for(metric.name)
        found.values[metric.name] = value
        if value is None:
            found.reasons[metric.name] = reason
    return found


def _rolls_over(vehicle: Vehicle, outcome_of: Callable[[str], Outcome]) -> Reading:
    """A car that cannot be driven through the fishhook has not shown that it stays upright."""
    for test in ("fishhook", "constant_radius"):
        try:
            require_upright(Run(vehicle, outcome_of(test).samples))
        except UnfinishedError:
            return 1.0, ""
    reason = outcome_of("fishhook").reason
    return (None, reason) if reason else (0.0, "")
