"""The timestep check: the same tests at other physics rates."""

from collections.abc import Iterator
from typing import NamedTuple

from physics.car import paths
from physics.car.scripted import as_started, program_of
from physics.car.vehicle import Vehicle
from workbench.analysis.comparison import metrics_of, reasons_of, shown
from workbench.analysis.manoeuvres import METRICS, TEST_OF, TESTS
from workbench.analysis.manoeuvres.trial import Trial, UnfinishedError
from workbench.analysis.measures import Measured
from workbench.analysis.shared_runs import shared_outcome
from workbench.cars.intent import Intent
from workbench.cars.models import roles_of
from workbench.common.progress import Progress, tracked
from workbench.common.sentences import Sentence, amount, kmh
from workbench.doctor import edits
from workbench.doctor.figures import reach
from workbench.doctor.rule import (
    SCRIPT,
    WHEEL_DRIVEN,
    Changes,
    Evidence,
    Remedy,
    Rule,
    Severity,
)
from workbench.doctor.rules.chatter import calming_substeps, chattering_speeds

RATES = (30, 50, 100, 200)  # Hz
CHECKED = ("zero_to_100_s", "top_speed_mps", "braking_100_m", "peak_lateral_g", "yaw_gain_per_s")
SHOWN = (*CHECKED, "understeer_deg_per_g", "roll_deg_per_g")  # These two may be near zero.
MOST_CHANGE = 0.05


class RateResult(NamedTuple):
    rate: int
    measured: Measured
    chatters_up_to: float  # m/s; 0 for no chatter.
    substeps: Changes | None  # That cure the chatter, if any do.


class Cell(NamedTuple):
    text: str
    stands_out: bool


def _at(vehicle: Vehicle, rate: int) -> Vehicle:
    return paths.edited(vehicle, {edits.TIMESTEP: 1.0 / rate})


def _measured(vehicle: Vehicle) -> Measured:
    outcomes = {TEST_OF[name]: shared_outcome(vehicle, TEST_OF[name]) for name in SHOWN}
    metrics, reasons = metrics_of(outcomes), reasons_of(outcomes)
    return Measured({name: metrics[name] for name in SHOWN}, reasons)


def check_timesteps(vehicle: Vehicle, progress: Progress | None = None) -> list[RateResult]:
    results = []
    for rate in tracked(RATES, progress, every=1):
        car = _at(vehicle, rate)
        fastest = max(chattering_speeds(Trial(car)), default=0.0)
        results.append(RateResult(rate, _measured(car), fastest, calming_substeps(car)))
    return results


def departure(measured: Measured, finest: Measured, metric: str) -> float:
    """From the result at the finest rate, as a share of that. A test that fails counts as 1."""
    value, exact = measured.values[metric], finest.values[metric]
    if metric not in CHECKED or not exact:
        return 0.0
    return 1.0 if value is None else abs(value / exact - 1.0)


def _figure(measured: Measured, metric: str, template: str) -> str:
    value, unit = measured.values[metric], METRICS[metric].unit
    text = f"{shown(value)} {unit}" if "{unit}" in template else shown(value)
    return text if value is None else amount(text, value, unit, template)


def timestep_rows(vehicle: Vehicle, results: list[RateResult]) -> list[tuple[str, list[Cell]]]:
    """A title and a cell for each rate."""
    rows, finest = list[tuple[str, list[Cell]]](), results[-1].measured
    for name in SHOWN:
        cells = [
            Cell(
                each.measured.reasons.get(name) or _figure(each.measured, name, "{:.4g}"),
                departure(each.measured, finest, name) > MOST_CHANGE,
            )
            for each in results
        ]
        unit = METRICS[name].unit
        rows.append((METRICS[name].label + ", " + amount(unit, 0.0, unit, "{unit}"), cells))
    if vehicle.wheels and vehicle.model in WHEEL_DRIVEN:
        speeds = [each.chatters_up_to for each in results]
        rows.append(
            ("Wheel chatter", [Cell("up to " + kmh(s) if s else "none", s > 0) for s in speeds])
        )
    if vehicle.wheels and roles_of(vehicle).substeps:
        title = f"Calm substeps below, above {as_started(vehicle).simulation.speed_threshold:g} m/s"
        rows.append((title, [_substeps_cell(vehicle, each.substeps) for each in results]))
    return rows


def _substeps_cell(vehicle: Vehicle, changes: Changes | None) -> Cell:
    if changes is None:
        return Cell(f"over {edits.SUBSTEP_COUNTS[-1]}", True)
    then = paths.edited(as_started(vehicle), changes).simulation
    return Cell(f"{then.steps_below_threshold}, {then.steps_above_threshold}", bool(changes))


def _depends_on_rate(trial: Trial, _: Intent) -> Evidence | None:
    own, finest = _measured(trial.vehicle), _measured(_at(trial.vehicle, RATES[-1]))
    # A script that sets the speed reaches 100 km/h in a step, however long that is.
    is_instant = (own.values.get("zero_to_100_s") or 1.0) < 0.5
    name = max(CHECKED[is_instant:], key=lambda name: departure(own, finest, name))
    if departure(own, finest, name) <= MOST_CHANGE:
        return None
    here, there = (_figure(each, name, "{:.4g} {unit}") for each in (own, finest))
    evidence = Sentence(
        METRICS[name].label,
        f" at its own {1.0 / trial.dt:.0f} Hz: ",
        own.reasons.get(name) or here,
        f". At {RATES[-1]} Hz: ",
        there,
        f", over {MOST_CHANGE:.0%} apart.",
    )
    return Evidence(Severity.ADVICE, evidence, TESTS[TEST_OF[name]].drive, (SCRIPT,))


def _finer_steps(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    cause = "Part of how it handles comes from the length of a step."
    for changes in edits.more_substeps(vehicle, (4, 12)):
        yield Remedy(edits.ABOVE, cause, changes)
    yield from edits.shorter_timesteps(vehicle, cause)


def _not_examined(trial: Trial, _: Intent) -> Evidence | None:
    if not trial.vehicle.wheels and trial.is_scripted:
        evidence = "It has no wheels, so the rules for tyres and suspension were left out."
        return Evidence(Severity.ADVICE, evidence, None)
    if not trial.vehicle.wheels:
        return Evidence(Severity.WARNING, "It has no wheels, and the other rules need them.", None)
    try:
        reach(trial.vehicle)
    except UnfinishedError:
        evidence = (
            "A minute's drive takes too many steps, so the rules that need one were left out."
        )
        return Evidence(Severity.WARNING, evidence, None)
    return None


def _blame_steps_or_wheels(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    if vehicle.wheels:
        yield Remedy(edits.TIMESTEP, "Lengthen the timestep, or take fewer substeps.", {})
    elif not program_of(vehicle):
        yield Remedy("wheels", "", {})


RULES = (
    Rule(
        "not_examined",
        "It could not be examined in full",
        _not_examined,
        _blame_steps_or_wheels,
        needs_wheels=False,
    ),
    Rule(
        "timestep",
        "It would handle differently at another timestep",
        _depends_on_rate,
        _finer_steps,
        lambda vehicle: as_started(vehicle).simulation.fixed_timestep >= 1.0 / RATES[-1],
    ),
)
