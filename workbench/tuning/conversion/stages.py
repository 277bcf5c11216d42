"""The fit that follows a conversion's first guess: a few fields for each test, in turn."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from workbench.analysis import comparison
from workbench.analysis.efforts import field_for
from workbench.tuning.conversion import checks
from workbench.tuning.conversion.models import CONVERTERS
from workbench.tuning.conversion.models.common import Converted, Metrics, Stage
from workbench.tuning.conversion.scripted import EFFORT_FIELDS, in_force_edited
from workbench.tuning.conversion.stepping import with_enough_substeps
from workbench.tuning.ranges import Range, or_sources, range_of
from workbench.tuning.search import roughly_tuned, tune
from workbench.tuning.targets import Target

AIM = 0.5  # The share of each metric's allowance that a stage may use; later stages need the rest.
WORKERS = 2  # A stage is over before processes would have started.
_QUICK_TESTS = [
    "acceleration",
    "braking",
    "constant_radius",
    "step_steer",
    "frequency_response",
    "fishhook",
    "handbrake_turn",
]


# Is told the share that is done and what is going on. Whatever it raises ends the conversion.
StageProgress = Callable[[float, str], object]


def fitted(
    vehicle: Vehicle,
    wanted: Metrics,
    test_speed: float,
    progress: StageProgress,
    *,
    quickly: bool = False,
) -> Converted:
    """A stage is dropped if it makes the car roll or spin where it did not.

    `quickly` insists on the acceleration alone, and comes back to it in case it has moved.
    """
    stages, notes = CONVERTERS[vehicle.model].stages, []
    stages = (*stages, stages[0]) if quickly else stages
    outcomes = comparison.outcomes_of(vehicle, _QUICK_TESTS, test_speed)
    for index, stage in enumerate(stages):

        def report(done: float, index: int = index, doing: str = stage.doing) -> None:
            progress((index + done) / len(stages), doing)

        targets, ranges = list(_targets(stage, wanted)), list(_ranges(stage, vehicle))
        now = comparison.metrics_of(outcomes)
        if not ranges or all(target.is_met(now[target.name]) for target in targets):
            continue
        if quickly:
            insists = stage is stages[0]
            found = roughly_tuned(
                vehicle, targets, ranges, insists=insists, progress=report, test_speed=test_speed
            )
        else:
            found = tune(
                vehicle, targets, ranges, workers=WORKERS, progress=report, test_speed=test_speed
            ).vehicle
        found = in_force_edited(found, with_enough_substeps)
        tried = comparison.outcomes_of(found, _QUICK_TESTS, test_speed)
        if checks.faults(tried).keys() <= checks.faults(outcomes).keys():
            vehicle, outcomes = found, tried
        else:
            labels = " and ".join(checks.label_at(target.name, test_speed) for target in targets)
            notes.append(f"{labels}: a nearer match made the car roll or spin, so it is not used.")
    return Converted(vehicle, notes)


def _targets(stage: Stage, wanted: Metrics) -> Iterator[Target]:
    for name in stage.metrics:
        if (value := wanted[name]) is not None and (allowed := checks.allowance(name, value)):
            yield Target(name, value, tolerance=AIM * allowed)


def _fields(stage: Stage, vehicle: Vehicle) -> dict[str, float]:
    """Where scripts do a field's job, their own field moves in its place."""
    found: dict[str, float] = {}
    for path, factor in stage.fields.items():
        own = field_for(vehicle, EFFORT_FIELDS[path]) if path in EFFORT_FIELDS else None
        found |= dict.fromkeys([own] if own else or_sources(vehicle, path)[:1], factor)
    return found


def _ranges(stage: Stage, vehicle: Vehicle) -> Iterator[Range]:
    for path, factor in _fields(stage, vehicle).items():
        with suppress(InputError):  # The car does not use it.
            span = range_of(vehicle, path)
            if not span.is_absent and span.present > 0.0:
                least, most = span.field.spec.limits
                ends = [max(span.present / factor, least), min(span.present * factor, most)]
                yield range_of(vehicle, path, *(map(round, ends) if span.is_integer else ends))
