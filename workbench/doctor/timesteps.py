"""The timestep check: the same tests at other physics rates."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from physics import paths
from physics.params import Model
from physics.vehicle import Vehicle
from workbench.comparison import shown
from workbench.doctor import edits
from workbench.doctor.chatter import calming_substeps, chattering_speeds
from workbench.doctor.figures import kmh, reach
from workbench.doctor.rule import SCRIPT, WHEEL_DRIVEN, Changes, Remedy, Rule, Severity, Sign
from workbench.intent import Intent
from workbench.manoeuvres import METRICS, TEST_OF, TESTS
from workbench.manoeuvres.trial import Trial, UnfinishedError
from workbench.measures import Measured, measure
from workbench.progress import Progress, tracked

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


@lru_cache(maxsize=32)
def _measured(vehicle: Vehicle) -> Measured:
    return measure(vehicle, SHOWN)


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


def timestep_rows(vehicle: Vehicle, results: list[RateResult]) -> list[tuple[str, list[Cell]]]:
    """A title and a cell for each rate."""
    rows, finest = [], results[-1].measured
    for name in SHOWN:
        cells = [
            Cell(
                each.measured.reasons.get(name) or shown(each.measured.values[name]),
                departure(each.measured, finest, name) > MOST_CHANGE,
            )
            for each in results
        ]
        rows.append((f"{METRICS[name].label}, {METRICS[name].unit}", cells))
    if vehicle.model in WHEEL_DRIVEN:
        speeds = [each.chatters_up_to for each in results]
        rows.append(
            ("Wheel chatter", [Cell(f"up to {kmh(s)}" if s else "none", s > 0) for s in speeds])
        )
    if vehicle.model is Model.WHEEL_COLLIDER:
        title = f"Calm substeps below, above {vehicle.simulation.speed_threshold:g} m/s"
        rows.append((title, [_substeps_cell(vehicle, each.substeps) for each in results]))
    return rows


def _substeps_cell(vehicle: Vehicle, changes: Changes | None) -> Cell:
    if changes is None:
        return Cell(f"over {edits.SUBSTEP_COUNTS[-1]}", True)
    then = paths.edited(vehicle, changes).simulation
    return Cell(f"{then.steps_below_threshold}, {then.steps_above_threshold}", bool(changes))


def _depends_on_rate(trial: Trial, _: Intent) -> Sign | None:
    own, finest = _measured(trial.vehicle), _measured(_at(trial.vehicle, RATES[-1]))
    name = max(CHECKED, key=lambda name: departure(own, finest, name))
    if departure(own, finest, name) <= MOST_CHANGE:
        return None
    metric = METRICS[name]
    here = own.reasons.get(name) or f"{shown(own.values[name])} {metric.unit}"
    evidence = (
        f"{metric.label} at its own {1.0 / trial.dt:.0f} Hz: {here}. At {RATES[-1]} Hz: "
        f"{shown(finest.values[name])} {metric.unit}, over {MOST_CHANGE:.0%} apart."
    )
    return Sign(Severity.ADVICE, evidence, TESTS[TEST_OF[name]].drive, (SCRIPT,))


def _finer_steps(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    cause = "Part of how it handles comes from the length of a step."
    for changes in edits.more_substeps(vehicle, (4, 12)):
        yield Remedy(edits.ABOVE, cause, changes)
    yield from edits.shorter_timesteps(vehicle, cause)


def _too_fine(trial: Trial, _: Intent) -> Sign | None:
    try:
        reach(trial.vehicle)
    except UnfinishedError:
        evidence = (
            "A minute's drive takes too many steps, so the rules that need one were left out."
        )
        return Sign(Severity.WARNING, evidence, None)
    return None


def _blame_steps(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    yield Remedy(edits.TIMESTEP, "Lengthen the timestep, or take fewer substeps.", {})


RULES = (
    Rule("not_examined", "It could not be examined in full", _too_fine, _blame_steps),
    Rule(
        "timestep",
        "It would handle differently at another timestep",
        _depends_on_rate,
        _finer_steps,
        lambda vehicle: vehicle.simulation.fixed_timestep >= 1.0 / RATES[-1],
    ),
)
