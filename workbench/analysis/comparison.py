"""Two cars side by side: the parameters that differ, and every test's metrics."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from difflib import get_close_matches
from typing import Any

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from workbench.analysis.manoeuvres import METRICS, TEST_OF, TESTS, Outcome, run_test
from workbench.analysis.manoeuvres.trial import HUNDRED
from workbench.cars.differences import with_wheels_grouped


def chosen_tests(names: Iterable[str]) -> list[str]:
    """Each name is a test's or a metric's. None at all means every test."""
    owners = TEST_OF | {name: name for name in TESTS}
    chosen = []
    for name in names:
        if (key := name.lower().replace("-", "_")) not in owners:
            near = get_close_matches(key, owners, n=1)
            hint = f"did you mean {near[0]}?" if near else f"use one of {', '.join(TESTS)}"
            raise InputError(f"there is no test or metric called {name}; {hint}")
        chosen.append(owners[key])
    return list(dict.fromkeys(chosen)) or list(TESTS)


def outcomes_of(
    vehicle: Vehicle, tests: list[str], test_speed: float = HUNDRED
) -> dict[str, Outcome]:
    with ThreadPoolExecutor(2) as pool:
        outcomes = pool.map(lambda name: run_test(vehicle, name, test_speed), tests)
        return dict(zip(tests, outcomes, strict=True))


def metrics_of(outcomes: Mapping[str, Outcome]) -> dict[str, float | None]:
    return {name: value for outcome in outcomes.values() for name, value in outcome.metrics.items()}


def reasons_of(outcomes: Mapping[str, Outcome]) -> dict[str, str]:
    """Why each metric that has no number has none."""
    return {
        name: outcome.reason_for(name)
        for outcome in outcomes.values()
        for name, value in outcome.metrics.items()
        if value is None
    }


def shown(value: object) -> str:
    """A metric or a parameter, for people."""
    if isinstance(value, float):
        return f"{round(value, 4) + 0.0:.4g}" if abs(value) < 1e4 else f"{value:.7g}"
    return "—" if value is None else str(value)


def typical_range(name: str, factor: float = 1.0) -> str:
    typical = METRICS[name].typical
    return f"{typical[0] * factor:.3g} to {typical[1] * factor:.3g}" if typical else ""


def differing_parameters(a: Vehicle, b: Vehicle) -> list[dict[str, Any]]:
    """Every single value that differs. Wheels that differ alike are listed once."""
    return [
        {"path": path, "a": paths.plain(ours), "b": paths.plain(theirs)}
        for path, ours, theirs in with_wheels_grouped(a, b, paths.differences(a, b))
    ]
