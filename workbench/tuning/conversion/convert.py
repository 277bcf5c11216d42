"""The same handling on another model, timestep or mass, as near as it can be had."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from physics.car import paths
from physics.car.scripted import as_started, program_of
from physics.car.vehicle import Vehicle
from physics.core.params import InputError, Model, checked
from workbench.analysis import comparison
from workbench.analysis.manoeuvres import METRICS, TESTS, Outcome
from workbench.analysis.manoeuvres.trial import HUNDRED
from workbench.cars.differences import grouped_differences, taken_from
from workbench.common.sentences import kmh
from workbench.tuning.conversion import checks, stepping
from workbench.tuning.conversion.checks import HEADLINE, Reading
from workbench.tuning.conversion.mass import at_mass
from workbench.tuning.conversion.models import on_model
from workbench.tuning.conversion.models.common import Converted, Metrics
from workbench.tuning.conversion.scripted import put_back, without_scripts
from workbench.tuning.conversion.stages import StageProgress, fitted


@dataclass(frozen=True)
class Conversion:
    vehicle: Vehicle
    changes: Mapping[str, Any]  # The one edit that turns the original into it.
    metrics: Mapping[str, Reading]
    notes: tuple[str, ...]  # What could not be kept, a sentence at a time.
    new_faults: tuple[str, ...]  # Among the notes too.
    test_speed: float  # What stood for 100 km/h in the tests of both cars.

    @property
    def missed(self) -> tuple[str, ...]:
        """The headline metrics that were not kept."""
        return tuple(name for name in HEADLINE if self.metrics[name].kept is False)

    @property
    def not_compared(self) -> tuple[str, ...]:
        """The headline metrics that the original gave no number for."""
        return tuple(name for name in HEADLINE if self.metrics[name].kept is None)

    @property
    def succeeded(self) -> bool:
        return not (self.missed or self.not_compared or self.new_faults)

    def name(self, metric: str) -> str:
        return checks.name_at(metric, self.test_speed)

    def label(self, metric: str) -> str:
        return checks.label_at(metric, self.test_speed)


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
    if not vehicle.wheels:
        raise InputError("converting needs WheelColliders")
    model = _checked(vehicle, "model", model)
    timestep = _checked(vehicle, "simulation.fixed_timestep", timestep)
    mass = _checked(vehicle, "rigidbody.mass", mass)
    report = progress or (lambda share, doing: None)

    report(0.0, "Testing the car as it is")
    speed = checks.speed_to_judge(vehicle)
    before = comparison.outcomes_of(vehicle, list(TESTS), speed)
    measured = comparison.metrics_of(before)
    converted, notes = _first_guess(vehicle, model, timestep, mass, measured, speed)
    if speed != HUNDRED:
        notes.append(
            "The car cannot reach " + kmh(HUNDRED) + ", so it is judged at " + kmh(speed) + "."
        )
    old_faults = checks.faults(before)
    if converted != vehicle:
        converted, dropped = fitted(
            converted, _aims(before), speed, lambda share, doing: report(0.1 + 0.8 * share, doing)
        )
        notes += dropped
    report(0.9, "Testing the converted car")
    changes = taken_from(converted, grouped_differences(vehicle, converted))
    converted = paths.edited(vehicle, changes)
    after = comparison.outcomes_of(converted, list(TESTS), speed) if changes else before
    metrics = _readings(before, after, mass / as_started(vehicle).rigidbody.mass)
    new_faults = [text for test, text in checks.faults(after).items() if test not in old_faults]
    notes += [f"New fault. {text}" for text in new_faults] + _misses(metrics, after, speed)
    notes += _gaps(before, speed)
    report(1.0, "Done")
    return Conversion(converted, changes, metrics, tuple(notes), tuple(new_faults), speed)


def estimated(vehicle: Vehicle, model: Model) -> Vehicle:
    """The first guess on another model, from the car's values alone. It needs no engine."""
    if not vehicle.wheels:
        raise InputError("converting needs WheelColliders")
    return _on_model_alone(vehicle, model, {}, HUNDRED)


def matched(vehicle: Vehicle, model: Model, progress: StageProgress) -> Vehicle:
    """`convert` in a hurry: it fits less closely, and leaves the judging to the caller."""
    progress(0.0, "Testing the car as it is")
    speed = checks.speed_to_judge(vehicle)
    before = comparison.outcomes_of(vehicle, comparison.chosen_tests(HEADLINE), speed)
    guess = _on_model_alone(vehicle, model, comparison.metrics_of(before), speed)
    return fitted(guess, _aims(before), speed, progress, quickly=True).vehicle


def _on_model_alone(vehicle: Vehicle, model: Model, measured: Metrics, speed: float) -> Vehicle:
    started = as_started(vehicle)
    timestep, mass = started.simulation.fixed_timestep, started.rigidbody.mass
    return _first_guess(vehicle, model, timestep, mass, measured, speed).vehicle


def _checked(vehicle: Vehicle, path: str, value: object) -> Any:
    """None stands for the car's own value."""
    if value is None:
        return paths.values_at(as_started(vehicle), path)[0]
    return checked(paths.field_at(vehicle, path), value, path)


def _first_guess(
    vehicle: Vehicle, model: Model, timestep: float, mass: float, measured: Metrics, speed: float
) -> Converted:
    start = without_scripts(vehicle)
    guess, notes = _guess_from(start, model, timestep, mass, measured, speed)
    guess, unchanged = put_back(vehicle, start, guess)
    if program_of(vehicle) and not program_of(guess):
        notes.append("Your scripts do not drive this model. It is matched to what they did.")
    return Converted(guess, notes + unchanged)


def _guess_from(
    vehicle: Vehicle, model: Model, timestep: float, mass: float, measured: Metrics, speed: float
) -> Converted:
    guess = vehicle if mass == vehicle.rigidbody.mass else at_mass(vehicle, mass)
    scaled, (guess, notes) = guess, on_model(guess, model, measured, speed)
    if timestep != vehicle.simulation.fixed_timestep:
        guess = stepping.at_timestep(guess, timestep)
    if guess == scaled:  # Mass alone changes nothing that a step has to follow.
        return Converted(guess, notes)
    guess, softened = stepping.with_steady_springs(guess)
    return Converted(stepping.with_enough_substeps(guess), notes + softened)


def _aims(before: Mapping[str, Outcome]) -> Metrics:
    """Oversteer is not copied from a car that could not finish its circle."""
    aims = comparison.metrics_of(before)
    if "constant_radius" in checks.faults(before) and (aims["understeer_deg_per_g"] or 0.0) < 0.0:
        aims["understeer_deg_per_g"] = None
    return aims


def _readings(
    before: Mapping[str, Outcome], after: Mapping[str, Outcome], mass_ratio: float
) -> dict[str, Reading]:
    old, new = comparison.metrics_of(before), comparison.metrics_of(after)
    return {name: checks.reading(name, old[name], new[name], mass_ratio) for name in METRICS}


def _misses(
    metrics: Mapping[str, Reading], after: Mapping[str, Outcome], speed: float
) -> list[str]:
    reasons = comparison.reasons_of(after)
    missed = [name for name, reading in metrics.items() if reading.kept is False]
    lines = [
        checks.miss_in_words(name, metrics[name], reasons.get(name, ""), speed)
        for name in missed
        if name in HEADLINE
    ]
    if lesser := [METRICS[name].label for name in missed if name not in HEADLINE]:
        lines.append(f"Also not kept: {'; '.join(lesser)}.")
    return lines


def _gaps(before: Mapping[str, Outcome], speed: float) -> list[str]:
    """What could not be compared, and why."""
    labels: dict[str, list[str]] = {}
    for name, reason in comparison.reasons_of(before).items():
        labels.setdefault(reason, []).append(checks.label_at(name, speed))
    return [
        f"Not compared: {'; '.join(each)}. The original {reason.removeprefix('the simulation ')}."
        for reason, each in labels.items()
    ]
