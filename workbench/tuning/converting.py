"""The same handling on another model, timestep or mass, as near as it can be had."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from physics import paths
from physics.params import InputError, Model, checked
from physics.vehicle import Vehicle
from workbench import comparison
from workbench.differences import grouped_differences, taken_from
from workbench.manoeuvres import METRICS, TESTS, Outcome
from workbench.tuning import keeping
from workbench.tuning.carrying import stepping
from workbench.tuning.carrying.mass import at_mass
from workbench.tuning.carrying.models import Carried, Metrics, on_model
from workbench.tuning.keeping import HEADLINE, Reading
from workbench.tuning.stages import StageProgress, fitted


@dataclass(frozen=True)
class Conversion:
    vehicle: Vehicle
    changes: Mapping[str, Any]  # The one edit that turns the original into it.
    metrics: Mapping[str, Reading]
    notes: tuple[str, ...]  # What could not be kept, a sentence at a time.
    new_faults: tuple[str, ...]  # Among the notes too.

    @property
    def missed(self) -> tuple[str, ...]:
        """The headline metrics that were not kept."""
        return tuple(name for name in HEADLINE if self.metrics[name].kept is False)

    @property
    def succeeded(self) -> bool:
        return not (self.missed or self.new_faults)


def convert(
    vehicle: Vehicle,
    *,
    model: Model | str | None = None,
    timestep: float | None = None,
    mass: float | None = None,
    progress: StageProgress | None = None,
) -> Conversion:
    """Any of the three may be given, and at least one must be."""
    if model is None and timestep is None and mass is None:
        raise InputError("say what to convert to: a model, a timestep or a mass")
    model = _checked("model", model, vehicle.model)
    timestep = _checked("simulation.fixed_timestep", timestep, vehicle.simulation.fixed_timestep)
    mass = _checked("rigidbody.mass", mass, vehicle.rigidbody.mass)
    report = progress or (lambda share, doing: None)

    report(0.0, "Testing the car as it is")
    before = comparison.outcomes_of(vehicle, list(TESTS))
    converted, notes = _first_guess(vehicle, model, timestep, mass, comparison.metrics_of(before))
    old_faults = keeping.faults(before)
    if converted != vehicle:
        converted, dropped = fitted(
            converted, _aims(before), lambda share, doing: report(0.1 + 0.8 * share, doing)
        )
        notes += dropped
    report(0.9, "Testing the converted car")
    changes = taken_from(converted, grouped_differences(vehicle, converted))
    converted = paths.edited(vehicle, changes)
    after = comparison.outcomes_of(converted, list(TESTS)) if changes else before
    metrics = _readings(before, after, mass / vehicle.rigidbody.mass)
    new_faults = [text for test, text in keeping.faults(after).items() if test not in old_faults]
    notes += [f"New fault. {text}" for text in new_faults] + _misses(metrics, after)
    report(1.0, "Done")
    return Conversion(converted, changes, metrics, tuple(notes), tuple(new_faults))


def _checked(path: str, value: object, otherwise: Any) -> Any:
    return otherwise if value is None else checked(paths.field_at(path), value, path)


def _first_guess(
    vehicle: Vehicle, model: Model, timestep: float, mass: float, measured: Metrics
) -> Carried:
    guess = vehicle if mass == vehicle.rigidbody.mass else at_mass(vehicle, mass)
    scaled, (guess, notes) = guess, on_model(guess, model, measured)
    if timestep != vehicle.simulation.fixed_timestep:
        guess = stepping.at_timestep(guess, timestep)
    if guess == scaled:  # Mass alone changes nothing that a step has to follow.
        return Carried(guess, notes)
    guess, softened = stepping.with_steady_springs(guess)
    return Carried(stepping.with_enough_substeps(guess), notes + softened)


def _aims(before: Mapping[str, Outcome]) -> Metrics:
    """Oversteer is not copied from a car that could not finish its circle."""
    aims = comparison.metrics_of(before)
    if "constant_radius" in keeping.faults(before) and (aims["understeer_deg_per_g"] or 0.0) < 0.0:
        aims["understeer_deg_per_g"] = None
    return aims


def _readings(
    before: Mapping[str, Outcome], after: Mapping[str, Outcome], mass_ratio: float
) -> dict[str, Reading]:
    old, new = comparison.metrics_of(before), comparison.metrics_of(after)
    return {name: keeping.reading(name, old[name], new[name], mass_ratio) for name in METRICS}


def _misses(metrics: Mapping[str, Reading], after: Mapping[str, Outcome]) -> list[str]:
    reasons, missed = (
        comparison.reasons_of(after),
        [n for n, m in metrics.items() if m.kept is False],
    )
    lines = [
        keeping.miss_in_words(name, metrics[name], reasons.get(name, ""))
        for name in missed
        if name in HEADLINE
    ]
    if lesser := [METRICS[name].label for name in missed if name not in HEADLINE]:
        lines.append(f"Also not kept: {'; '.join(lesser)}.")
    return lines
