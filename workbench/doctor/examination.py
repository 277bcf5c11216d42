"""Runs the rules on a car, and tries their remedies until one is shown to cure it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from physics import paths
from physics.engine import DivergedError
from physics.params import InputError, Model
from physics.vehicle import Vehicle
from workbench.car import Car
from workbench.comparison import shown
from workbench.doctor import (
    balance,
    chatter,
    evenness,
    going,
    rolling,
    settings,
    standing,
    stopping,
    suspension,
    timesteps,
)
from workbench.doctor.edits import tidied
from workbench.doctor.rule import (
    CENTRE,
    INERTIA,
    SCRIPT,
    Changes,
    Remedy,
    Rule,
    Scene,
    Severity,
    Sign,
)
from workbench.intent import Intent
from workbench.labels import label_of
from workbench.manoeuvres import Outcome
from workbench.manoeuvres.trial import Trial, UnfinishedError

_GROUPS = [standing, suspension, chatter, going, rolling, balance, stopping]
_GROUPS += [evenness, settings, timesteps]
# Causes come before their effects, and whatever may be an error before the rest.
RULES = {
    rule.name: rule
    for rule in sorted(
        (rule for group in _GROUPS for rule in group.RULES),
        key=lambda rule: not rule.may_be_error,
    )
}
UNCURED = "No change that was tried cures it."
MOST_FOLLOW_UPS = 4  # Further errors that one fix takes on, so as to leave none.
_GUESSES = {SCRIPT: "driving script", CENTRE: "centre of mass"}
_GUESSES |= {INERTIA: "inertia", "colliders": "body's shape"}


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    symptom: str
    field: str  # The path to blame.
    explanation: str
    fix: Changes  # Empty unless a run showed that it cures the fault.
    scene: Scene | None

    @property
    def message(self) -> str:
        return f"{self.symptom}. {self.explanation}"

    def fix_words(self) -> str:
        return "; ".join(
            f"{label_of(path)} = {shown(value)} {_unit(path)}".strip()
            for path, value in self.fix.items()
        )

    def shown_on(self, vehicle: Vehicle) -> Outcome:
        """The drive that shows the fault, for this car or for the fixed one."""
        trial = Trial(vehicle)
        with suppress(UnfinishedError, DivergedError), np.errstate(all="ignore"):
            if self.scene:
                self.scene(trial)
        return Outcome({}, "", trial.samples, trial.engine.terrain)


def intent_of(car: Car) -> Intent:
    if car.intent is not None:
        return car.intent
    return Intent.ARCADE if car.vehicle.model is Model.ARCADE else Intent.ROAD


def examine(car: Car, between_runs: Callable[[], None] = lambda: None) -> list[Finding]:
    """The worst first, and causes before effects. `between_runs` may raise, to stop the work."""
    doctor, vehicle, findings = _Doctor(car, between_runs), car.vehicle, []
    for rule in RULES.values():
        if (sign := doctor.sign(rule, vehicle)) and not doctor.is_explained(rule, sign, vehicle):
            findings.append(doctor.finding(rule, sign, vehicle))
            if sign.severity is Severity.ERROR and rule.hides_the_rest:
                break
    return sorted(findings, key=lambda finding: finding.severity)


class _Doctor:
    def __init__(self, car: Car, between_runs: Callable[[], None]) -> None:
        self._intent, self._muted, self._between_runs = intent_of(car), car.muted, between_runs
        self._doubts = set(car.guesses)
        if SCRIPT in car.report.guessed_fields and car.report.has_unknown_scripts:
            imported = car.source.baseline if car.source else None
            if imported and paths.values_at(imported, CENTRE) == paths.values_at(
                car.vehicle, CENTRE
            ):
                self._doubts.add(CENTRE)  # Most car scripts set it.
        self._cures_found: list[tuple[Severity, Remedy]] = []
        self._signs: dict[tuple[str, Vehicle], Sign | None] = {}
        self._unfinished: set[tuple[str, Vehicle]] = set()  # They show no sign, and no cure either.

    def sign(self, rule: Rule, vehicle: Vehicle) -> Sign | None:
        if rule.name in self._muted or not rule.applies_to(vehicle):
            return None
        sign = self._look(rule, vehicle)
        is_idle = sign and sign.severity is Severity.ADVICE and self._doubted(sign)
        return None if is_idle else sign

    def _look(self, rule: Rule, vehicle: Vehicle) -> Sign | None:
        if (key := (rule.name, vehicle)) not in self._signs:
            self._between_runs()
            try:
                with np.errstate(all="ignore"):
                    self._signs[key] = rule.look(Trial(vehicle), self._intent)
            except (UnfinishedError, DivergedError):
                self._signs[key] = None
                self._unfinished.add(key)
        return self._signs[key]

    def _doubted(self, sign: Sign) -> list[str]:
        return [path for path in sign.rests_on if path in self._doubts]

    def _errors(self, vehicle: Vehicle) -> Iterator[Rule]:
        for rule in RULES.values():
            sign = self.sign(rule, vehicle) if rule.may_be_error else None
            if sign and sign.severity is Severity.ERROR and not self._doubted(sign):
                yield rule

    def is_explained(self, rule: Rule, sign: Sign, vehicle: Vehicle) -> bool:
        """Whether it goes with the cure of something reported that is at least as bad."""
        return any(
            severity <= sign.severity and self._is_cured(rule, paths.edited(vehicle, cure.changes))
            for severity, cure in self._cures_found
        )

    def _is_cured(self, rule: Rule, vehicle: Vehicle) -> bool:
        return not self.sign(rule, vehicle) and (rule.name, vehicle) not in self._unfinished

    def _cures(self, rule: Rule, vehicle: Vehicle) -> Iterator[tuple[Remedy, Vehicle]]:
        """A lesser fault that has been found may be the cause, so its cure is tried last."""
        earlier = (cure for _, cure in self._cures_found)
        for remedy in chain(rule.remedies(vehicle, self._intent), earlier):
            try:
                remedy = remedy._replace(changes=_needed(vehicle, remedy.changes))
                fixed = paths.edited(vehicle, remedy.changes)
            except InputError:  # It would take a value past its limits.
                continue
            if remedy.changes and self._is_cured(rule, fixed):
                yield remedy, fixed

    def _without_errors(self, vehicle: Vehicle, changes: Changes) -> tuple[Vehicle, Changes]:
        """Goes on curing, for as long as there is an error and a cure for it."""
        for _ in range(MOST_FOLLOW_UPS):
            error = next(self._errors(vehicle), None)
            if not (cure := error and next(self._cures(error, vehicle), None)):
                break
            further, vehicle = cure[0].changes, cure[1]
            changes = {**{p: v for p, v in changes.items() if p not in further}, **further}
        return vehicle, changes

    def _prescribe(self, rule: Rule, vehicle: Vehicle) -> tuple[Remedy, Changes] | None:
        """No fix brings a new error. An error's leaves none, where the others can be cured too."""
        is_error, second_best = rule in self._errors(vehicle), None
        for remedy, fixed in self._cures(rule, vehicle):
            if not (second_best or self._look(rule, fixed)) and (
                set(self._errors(fixed)) <= set(self._errors(vehicle))
            ):
                second_best = remedy, remedy.changes
                if not is_error:
                    break
            fixed, changes = self._without_errors(fixed, remedy.changes)
            if not (any(self._errors(fixed)) or self._look(rule, fixed)):
                return remedy, changes
        return second_best

    def finding(self, rule: Rule, sign: Sign, vehicle: Vehicle) -> Finding:
        if prescribed := self._prescribe(rule, vehicle):
            blamed, fix = prescribed
            self._cures_found.append((sign.severity, blamed))
        else:
            suspects = list(rule.remedies(vehicle, self._intent)) or [Remedy("", "", {})]
            blamed, fix = next((each for each in suspects if each.changes), suspects[0]), {}
            if sign.scene:  # A cause whose remedy has been tried in vain is not given as the cause.
                blamed = blamed._replace(cause=UNCURED)
        severity, sentences = sign.severity, [sign.evidence, blamed.cause]
        if doubted := self._doubted(sign):
            severity = max(severity, Severity.WARNING)
            what = " or the ".join(_GUESSES[path] for path in doubted)
            sentences.append(f"Your game may differ: the import could not be sure of the {what}.")
        explanation = " ".join(filter(None, sentences))
        return Finding(
            rule.name, severity, rule.symptom, blamed.field, explanation, fix, sign.scene
        )


def _unit(path: str) -> str:
    unit = paths.field_at(path).spec.unit
    return "" if unit in ("×", "slip", "front", "substeps") else unit


def _needed(vehicle: Vehicle, changes: Changes) -> dict[str, Any]:
    """Tidy values, without those that the car has already."""
    now = paths.resolved(vehicle)

    def differs(path: str, value: Any) -> bool:
        return {paths.plain(each) for each in paths.values_at(now, path)} != {value}

    return {p: v for p, v in tidied(vehicle, changes).items() if differs(p, v)}
