"""The timestep check: the same tests at other physics rates."""

from typing import NamedTuple

from physics.car import paths
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from workbench.analysis.comparison import metrics_of, reasons_of, shown
from workbench.analysis.manoeuvres import METRICS, TEST_OF
from workbench.analysis.manoeuvres.trial import Trial
from workbench.analysis.measures import Measured
from workbench.analysis.shared_runs import shared_outcome
from workbench.cars.models import roles_of
from workbench.common.progress import Progress, tracked
from workbench.common.sentences import amount, kmh
from workbench.doctor import edits
from workbench.doctor.chatter import calming_substeps, chattering_speeds
from workbench.doctor.rule import (
    WHEEL_DRIVEN,
    Changes,
)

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


def at_rate(vehicle: Vehicle, rate: int) -> Vehicle:
    return paths.edited(vehicle, {edits.TIMESTEP: 1.0 / rate})


def rate_figures(vehicle: Vehicle) -> Measured:
    outcomes = {TEST_OF[name]: shared_outcome(vehicle, TEST_OF[name]) for name in SHOWN}
    metrics, reasons = metrics_of(outcomes), reasons_of(outcomes)
    return Measured({name: metrics[name] for name in SHOWN}, reasons)


def check_timesteps(vehicle: Vehicle, progress: Progress | None = None) -> list[RateResult]:
    results = []
    for rate in tracked(RATES, progress, every=1):
        car = at_rate(vehicle, rate)
        fastest = max(chattering_speeds(Trial(car)), default=0.0)
        results.append(RateResult(rate, rate_figures(car), fastest, calming_substeps(car)))
    return results


def departure(measured: Measured, finest: Measured, metric: str) -> float:
    """From the result at the finest rate, as a share of that. A test that fails counts as 1."""
    value, exact = measured.values[metric], finest.values[metric]
    if metric not in CHECKED or not exact:
        return 0.0
    return 1.0 if value is None else abs(value / exact - 1.0)


def figure_text(measured: Measured, metric: str, template: str) -> str:
    value, unit = measured.values[metric], METRICS[metric].unit
    text = f"{shown(value)} {unit}" if "{unit}" in template else shown(value)
    return text if value is None else amount(text, value, unit, template)


def timestep_rows(vehicle: Vehicle, results: list[RateResult]) -> list[tuple[str, list[Cell]]]:
    """A title and a cell for each rate."""
    rows, finest = list[tuple[str, list[Cell]]](), results[-1].measured
    for name in SHOWN:
        cells = [
            Cell(
                each.measured.reasons.get(name) or figure_text(each.measured, name, "{:.4g}"),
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
