"""One drive that shows a symptom, what it reveals, and the search for a change that eases it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf
from typing import NamedTuple

from physics.car.scripted import program_of
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from workbench.analysis.manoeuvres.trial import Trial
from workbench.cars.car import Car
from workbench.cars.intent import Intent
from workbench.doctor import edits
from workbench.doctor.complaints.drive_log import DriveLog
from workbench.doctor.examination import diagnose
from workbench.doctor.finding import Finding
from workbench.doctor.rule import Changes, Evidence, Remedy, Rule, Scenario, Severity
from workbench.scripting.overwritten import script_numbers, source_label

MORE, LESS = (1.15, 1.3, 1.6, 2.0, 3.0), (0.85, 0.7, 0.55, 0.4, 0.25)
MUCH_MORE = (*MORE, 5.0, 10.0, 30.0, 100.0)
MOST_FIELDS = 8  # Of the scripts', that are tried for one cause.
Figure = Callable[[DriveLog], float]  # Less is better, and infinite is a drive that went wrong.


class Cure(NamedTuple):
    figure: Figure
    enough: float  # The figure at which the symptom has eased.
    remedies: Callable[[], Iterable[Remedy]]  # The smallest change first.
    result: Callable[[DriveLog], str]  # Follows "With the fix, ".
    usual: float = (
        inf  # A usual car's figure. A car that is far from it is taken there if it can be.
    )


class Reading(NamedTuple):
    text: str  # What happened and why, with figures.
    cure: Cure | None = None  # None where the car is not the cause.
    rests_on: tuple[str, ...] = ()


class Case:
    """`rerun` makes the same drive with another car. It gives None if that cannot be done."""

    def __init__(self, before: DriveLog, rerun: Callable[[Vehicle], DriveLog | None]) -> None:
        self.before, self.vehicle, self._rerun = before, before.vehicle, rerun
        self._logs: dict[Vehicle, DriveLog | None] = {self.vehicle: before}

    def log_of(self, vehicle: Vehicle) -> DriveLog | None:
        if vehicle not in self._logs:
            self._logs[vehicle] = self._rerun(vehicle)
        return self._logs[vehicle]

    def figure_with(self, changes: Changes, figure: Figure) -> float:
        with suppress(InputError):
            if after := self.log_of(edits.applied(self.vehicle, changes)):
                return figure(after)
        return inf

    def scaling(
        self, path: str | None, factors: Iterable[float], wheels: str = "all", cause: str = ""
    ) -> Iterator[Remedy]:
        return edits.scaling(self.vehicle, path, factors, wheels, cause)

    def script_field(self, words: Sequence[str], figure: Figure) -> tuple[str, bool] | None:
        """The one that eases the symptom most when it is tried, and whether more of it does.

        Only fields that are named for the job are tried: less power would also end a slide.
        """
        if not program_of(self.vehicle):
            return None
        numbers = {p: value for p, value in script_numbers(self.vehicle).items() if value}
        named = (p for word in words for p in numbers if word in p.split(".", 2)[-1].lower())
        tried = {
            (path, factor > 1.0): self.figure_with(remedy.changes, figure)
            for path in list(dict.fromkeys(named))[:MOST_FIELDS]
            for factor in (1.6, 0.55)
            for remedy in self.scaling(path, [factor])
        }
        best, now = min(tried, key=tried.__getitem__, default=None), figure(self.before)
        return best if best and (tried[best] < now - 0.02 * abs(now)) else None

    def by_script(self, words: Sequence[str], figure: Figure) -> Iterator[Remedy]:
        if found := self.script_field(words, figure):
            path, more = found
            cause = f"Of its scripts' fields, {source_label(path)} changes that most."
            yield from self.scaling(path, (*MORE, 5.0, 10.0) if more else LESS, cause=cause)


def finding_of(
    car: Car,
    case: Case,
    reading: Reading,
    name: str,
    symptom: str,
    scenario: Scenario | None,
    between_runs: Callable[[], None],
) -> Finding:
    """The cure goes through the examination as a rule that this car breaks by definition."""
    if not (cure := reading.cure):
        return remark(car, name, symptom, reading.text, scenario)
    # With a drive as its evidence, the examination names no cause that it has tried in vain.
    evidence = Evidence(Severity.WARNING, reading.text, lambda _: None, reading.rests_on)

    def look(aim: float, trial: Trial, _: Intent) -> Evidence | None:
        after = trial.vehicle != car.vehicle and case.log_of(trial.vehicle)
        return None if after and cure.figure(after) <= aim else evidence

    found = remark(car, name, symptom, reading.text, scenario)
    for aim in sorted({min(cure.usual, cure.enough), cure.enough}):
        rule = Rule(
            f"{name} complaint",
            symptom,
            partial(look, aim),
            lambda *_: cure.remedies(),
            needs_wheels=False,
        )
        if (found := diagnose(car, rule, between_runs) or found).fix:
            break
    text = found.explanation
    if found.fix and (after := case.log_of(car.with_values(found.fix).vehicle)):
        text += " With the fix, " + cure.result(after) + "."
    return replace(found, rule=name, severity=Severity.ADVICE, explanation=text, scenario=scenario)


def remark(car: Car, name: str, symptom: str, text: str, scenario: Scenario | None) -> Finding:
    return Finding(name, Severity.ADVICE, symptom, "", text, {}, scenario, car.vehicle)
