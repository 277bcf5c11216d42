"""The fit that follows a conversion's first guess: a few fields for each test, in turn."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from physics.params import InputError, Model
from physics.vehicle import Vehicle
from workbench import comparison
from workbench.manoeuvres import METRICS
from workbench.tuning import keeping
from workbench.tuning.carrying.models import Carried, Metrics
from workbench.tuning.carrying.stepping import with_enough_substeps
from workbench.tuning.ranges import Range, range_of
from workbench.tuning.search import tune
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
_ENGINE = {
    "car_controller.motor_torque": 2.0,
    "drivetrain.max_torque": 1.5,
    "drivetrain.max_power": 1.3,
    "traction_control.slip_limit": 3.0,
}


# Is told the share that is done and what is going on. Whatever it raises ends the conversion.
StageProgress = Callable[[float, str], object]


class Stage(NamedTuple):
    doing: str
    metrics: tuple[str, ...]
    fields: Mapping[str, float]  # Each may be multiplied or divided by this, if the car uses it.


def _on_tyres(
    launch: dict[str, float], stop: dict[str, float], bend: dict[str, float]
) -> tuple[Stage, ...]:
    """Cornering comes last, as forward grip bears on it and not the other way round."""
    return (
        Stage("Matching the acceleration", ("zero_to_100_s", "top_speed_mps"), _ENGINE | launch),
        Stage("Matching the braking", ("braking_100_m",), stop),
        Stage("Matching the cornering", ("peak_lateral_g", "understeer_deg_per_g"), bend),
    )


STAGES = {
    Model.WHEEL_COLLIDER: _on_tyres(
        {"wheels.all.forward_friction.extremum_value": 1.8},
        {"car_controller.brake_torque": 2.0, "wheels.all.forward_friction.asymptote_value": 1.5},
        {
            "wheels.all.sideways_friction.stiffness": 1.6,
            "wheels.front.sideways_friction.extremum_slip": 2.5,
            "wheels.rear.sideways_friction.extremum_slip": 1.5,
        },
    ),
    Model.PACEJKA: _on_tyres(
        {"wheels.all.pacejka.longitudinal.b2": 1.4},
        {
            "wheels.all.pacejka.brake_friction_torque": 2.0,
            "wheels.all.pacejka.longitudinal.b0": 1.3,
        },
        {
            "wheels.all.pacejka.lateral.a2": 1.6,
            "wheels.front.pacejka.lateral.a3": 2.5,
            "wheels.rear.pacejka.lateral.a3": 1.5,
        },
    ),
    Model.ARCADE: (
        Stage(
            "Matching the pull and the brakes",
            ("zero_to_100_s", "braking_100_m"),
            {"arcade.drag_multiplier.z": 4.0, "arcade.number_of_gears": 4.0},
        ),
        Stage(
            "Matching the cornering",
            ("peak_lateral_g",),
            {"arcade.drag_multiplier.x": 4.0, "arcade.minimum_turn": 3.0},
        ),
    ),
}


def fitted(vehicle: Vehicle, wanted: Metrics, progress: StageProgress) -> Carried:
    """A stage is dropped if it makes the car roll or spin where it did not."""
    stages, notes = STAGES[vehicle.model], []
    outcomes = comparison.outcomes_of(vehicle, _QUICK_TESTS)
    for index, stage in enumerate(stages):

        def report(done: float, index: int = index, doing: str = stage.doing) -> None:
            progress((index + done) / len(stages), doing)

        targets, ranges = list(_targets(stage, wanted)), list(_ranges(stage, vehicle))
        now = comparison.metrics_of(outcomes)
        if not ranges or all(target.is_met(now[target.name]) for target in targets):
            continue
        found = tune(vehicle, targets, ranges, workers=WORKERS, progress=report).vehicle
        found = with_enough_substeps(found)
        tried = comparison.outcomes_of(found, _QUICK_TESTS)
        if keeping.faults(tried).keys() <= keeping.faults(outcomes).keys():
            vehicle, outcomes = found, tried
        else:
            labels = " and ".join(METRICS[target.name].label for target in targets)
            notes.append(f"{labels}: a nearer match made the car roll or spin, so it is not used.")
    return Carried(vehicle, notes)


def _targets(stage: Stage, wanted: Metrics) -> Iterator[Target]:
    for name in stage.metrics:
        if (value := wanted[name]) is not None and (allowed := keeping.allowance(name, value)):
            yield Target(name, value, tolerance=AIM * allowed)


def _ranges(stage: Stage, vehicle: Vehicle) -> Iterator[Range]:
    for path, factor in stage.fields.items():
        with suppress(InputError):  # The car does not use it.
            span = range_of(vehicle, path)
            if not span.is_absent and span.present > 0.0:
                least, most = span.field.spec.limits
                ends = [max(span.present / factor, least), min(span.present * factor, most)]
                yield range_of(vehicle, path, *(map(round, ends) if span.is_integer else ends))
