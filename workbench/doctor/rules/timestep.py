"""Cars whose handling comes from their timestep, or that cannot be examined in full."""

from collections.abc import Iterator

from physics.car.scripted import as_started, program_of
from physics.car.vehicle import Vehicle
from workbench.analysis.manoeuvres import METRICS, TEST_OF, TESTS
from workbench.analysis.manoeuvres.trial import Trial, UnfinishedError
from workbench.cars.intent import Intent
from workbench.common.sentences import Sentence
from workbench.doctor import edits
from workbench.doctor.figures import reach
from workbench.doctor.rule import (
    SCRIPT,
    Evidence,
    Remedy,
    Rule,
    Severity,
)
from workbench.doctor.timesteps import (
    CHECKED,
    MOST_CHANGE,
    RATES,
    at_rate,
    departure,
    figure_text,
    rate_figures,
)


def _depends_on_rate(trial: Trial, _: Intent) -> Evidence | None:
    own, finest = rate_figures(trial.vehicle), rate_figures(at_rate(trial.vehicle, RATES[-1]))
    # A script that sets the speed reaches 100 km/h in a step, however long that is.
    is_instant = (own.values.get("zero_to_100_s") or 1.0) < 0.5
    name = max(CHECKED[is_instant:], key=lambda name: departure(own, finest, name))
    if departure(own, finest, name) <= MOST_CHANGE:
        return None
    here, there = (figure_text(each, name, "{:.4g} {unit}") for each in (own, finest))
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
        evidence = "It has no WheelColliders, so the rules for tyres and suspension were left out."
        return Evidence(Severity.ADVICE, evidence, None)
    if not trial.vehicle.wheels:
        return Evidence(
            Severity.WARNING, "It has no WheelColliders, and the other rules need them.", None
        )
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
