"""Runs the rules on a car, and tries their remedies until one is shown to cure it."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from physics.car import paths
from physics.car.scripted import as_started, program_of
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.sim.engine import DivergedError
from workbench.analysis.manoeuvres.trial import Trial, UnfinishedError
from workbench.cars.car import Car
from workbench.cars.intent import Intent
from workbench.cars.labels import own_label_of
from workbench.cars.models import formulas_of
from workbench.cars.notes import NoteKind
from workbench.cars.roles import is_in_a_prefab, is_of_controller
from workbench.common.sentences import Sentence
from workbench.doctor.edits import tidied
from workbench.doctor.finding import Finding, with_unit
from workbench.doctor.rule import (
    CENTRE,
    INERTIA,
    SCRIPT,
    Changes,
    Evidence,
    Remedy,
    Rule,
    Severity,
)
from workbench.doctor.rules.catalogue import RULES
from workbench.scripting.overwritten import findings_of, lock_on
from workbench.scripting.redirecting import OverwrittenError, redirected

# Among findings of one severity, these come last, for the player does not feel them.
_UNFELT = ("wheel_chatter", "material", "timestep")
UNCURED = "No change that was tried cures it."
MOST_FOLLOW_UPS = 4  # Other errors that one fix also corrects.
_GUESSES = {SCRIPT: "driving script", CENTRE: "centre of mass"}
_GUESSES |= {INERTIA: "inertia", "colliders": "body's shape"}


def intent_of(car: Car) -> Intent:
    return formulas_of(car.vehicle).intent if car.intent is None else car.intent


def examine(car: Car, between_runs: Callable[[], None] = lambda: None) -> list[Finding]:
    """The worst first, and causes before effects. `between_runs` may raise, to stop the work."""
    doctor, vehicle, findings = _Doctor(car, between_runs), car.vehicle, []
    lesser = []
    for rule in RULES.values():
        if not (evidence := doctor.evidence_of(rule, vehicle)):
            continue
        if evidence.severity is not Severity.ERROR:
            lesser.append((rule, evidence))
        elif not doctor.is_explained(rule, evidence, vehicle):
            findings.append(doctor.finding(rule, evidence, vehicle))
            if rule.hides_the_rest:
                lesser.clear()
                break
    for rule, evidence in sorted(lesser, key=lambda each: _rank(each[0].name, each[1].severity)):
        if not doctor.is_explained(rule, evidence, vehicle):
            findings.append(doctor.finding(rule, evidence, vehicle))
    return sorted(findings, key=lambda each: _rank(each.rule, each.severity))


def _rank(rule: str, severity: Severity) -> tuple[Severity, bool]:
    return severity, severity is not Severity.ERROR and rule in _UNFELT


def diagnose(
    car: Car, rule: Rule, between_runs: Callable[[], None] = lambda: None
) -> Finding | None:
    """One rule, which need not be among `RULES`, with the usual trial of its remedies."""
    doctor = _Doctor(car, between_runs)
    evidence = doctor.evidence_of(rule, car.vehicle)
    return doctor.finding(rule, evidence, car.vehicle) if evidence else None


class _Doctor:
    def __init__(self, car: Car, between_runs: Callable[[], None]) -> None:
        self._intent, self._muted, self._between_runs = intent_of(car), car.muted, between_runs
        self._doubts, self._guesses = set(car.guesses), car.guesses
        self._has_prefab = car.source is not None
        if SCRIPT in car.report.guessed_fields and car.report.has(NoteKind.UNKNOWN_SCRIPTS):
            imported = car.source.baseline if car.source else None
            if imported and paths.values_at(imported, CENTRE) == paths.values_at(
                car.vehicle, CENTRE
            ):
                self._doubts.add(CENTRE)  # Most car scripts set it.
        if lock_on(car.vehicle, [CENTRE]):
            self._doubts.discard(CENTRE)
        if program_of(car.vehicle):
            self._doubts -= {SCRIPT, *([] if CENTRE in car.guesses else [CENTRE])}
            self._doubts |= {SCRIPT} if findings_of(car.vehicle).guesses else set()
        self._cures_found: list[tuple[Severity, Remedy]] = []
        self._evidence: dict[tuple[str, Vehicle], Evidence | None] = {}
        self._unfinished = set[tuple[str, Vehicle]]()  # They show no fault, and no cure either.

    def evidence_of(self, rule: Rule, vehicle: Vehicle) -> Evidence | None:
        if rule.name in self._muted or not rule.applies_to(vehicle):
            return None
        evidence = self._look(rule, vehicle)
        is_idle = evidence and evidence.severity is Severity.ADVICE and self._doubted(evidence)
        return None if is_idle else evidence

    def _look(self, rule: Rule, vehicle: Vehicle) -> Evidence | None:
        if (key := (rule.name, vehicle)) not in self._evidence:
            self._between_runs()
            try:
                with np.errstate(all="ignore"):
                    self._evidence[key] = rule.look(Trial(vehicle), self._intent)
            except (UnfinishedError, DivergedError):
                self._evidence[key] = None
                self._unfinished.add(key)
        return self._evidence[key]

    def _doubted(self, evidence: Evidence) -> list[str]:
        return [path for path in evidence.rests_on if path in self._doubts]

    def _errors(self, vehicle: Vehicle) -> Iterator[Rule]:
        for rule in RULES.values():
            evidence = self.evidence_of(rule, vehicle) if rule.may_be_error else None
            if evidence and evidence.severity is Severity.ERROR and not self._doubted(evidence):
                yield rule

    def is_explained(self, rule: Rule, evidence: Evidence, vehicle: Vehicle) -> bool:
        """Whether it goes with the cure of something reported that is at least as bad."""
        return any(
            severity <= evidence.severity
            and self._is_cured(rule, paths.edited(vehicle, cure.changes))
            for severity, cure in self._cures_found
        )

    def _is_cured(self, rule: Rule, vehicle: Vehicle) -> bool:
        return not self.evidence_of(rule, vehicle) and (rule.name, vehicle) not in self._unfinished

    def _cures(self, rule: Rule, vehicle: Vehicle) -> Iterator[tuple[Remedy, Vehicle]]:
        """A lesser fault that has been found may be the cause, so its cure is tried last."""
        earlier = (cure for _, cure in self._cures_found)
        for remedy in chain(self._remedies(rule, vehicle), earlier):
            try:
                fixed = paths.edited(vehicle, remedy.changes)
            except InputError:  # It would take a value past its limits.
                continue
            if remedy.changes and fixed != vehicle and self._is_cured(rule, fixed):
                yield remedy, fixed

    def _remedies(self, rule: Rule, vehicle: Vehicle) -> Iterator[Remedy]:
        """As edits that count in the game, and that leave the driving to whoever has it."""
        later = []
        for remedy in rule.remedies(vehicle, self._intent):
            if any(map(is_of_controller, remedy.changes)) and program_of(vehicle):
                continue
            remedy = _as_edits(vehicle, remedy)
            if self._has_prefab and not all(map(is_in_a_prefab, remedy.changes)):
                later.append(remedy)
            else:
                yield remedy
        yield from later

    def _guessed_in(self, fix: Changes) -> bool:
        return any(
            path in self._guesses
            for path in fix
            if is_of_controller(path) or path.startswith("colliders.")
        )

    def _without_errors(self, vehicle: Vehicle, changes: Changes) -> tuple[Vehicle, Changes]:
        """Goes on curing, for as long as there is an error and a cure for it."""
        for _ in range(MOST_FOLLOW_UPS):
            error = next(self._errors(vehicle), None)
            if not (cure := error and next(self._cures(error, vehicle), None)):
                break
            further, vehicle = cure[0].changes, cure[1]
            changes = {**{p: v for p, v in changes.items() if p not in further}, **further}
        return vehicle, changes

    def _lingers(self, rule: Rule, vehicle: Vehicle) -> bool:
        """Also as advice that would be dropped for resting on a guess."""
        return rule.applies_to(vehicle) and self._look(rule, vehicle) is not None

    def _prescribe(self, rule: Rule, vehicle: Vehicle) -> tuple[Remedy, Changes] | None:
        """No fix brings a new error. An error's leaves none, where the others can be cured too.

        One remedy that does it all is better than one that needs others after it.
        """
        before = set(self._errors(vehicle))
        is_error, whole, partial = rule in before, None, None
        for tries, (remedy, fixed) in enumerate(self._cures(rule, vehicle)):
            if whole and tries > MOST_FOLLOW_UPS:
                break
            if self._lingers(rule, fixed):
                continue
            after = set(self._errors(fixed))
            if not after or (not is_error and after <= before):
                return remedy, remedy.changes
            # What a fault hid, such as how a car that fell over steers, is nothing new.
            if not partial and (after <= before or (is_error and rule.hides_the_rest)):
                partial = remedy, remedy.changes
            if is_error and not whole:
                fixed, changes = self._without_errors(fixed, remedy.changes)
                if not (any(self._errors(fixed)) or self._lingers(rule, fixed)):
                    whole = remedy, changes
        return whole or partial

    def finding(self, rule: Rule, evidence: Evidence, vehicle: Vehicle) -> Finding:
        if prescribed := self._prescribe(rule, vehicle):
            blamed, fix = prescribed
            self._cures_found.append((evidence.severity, blamed))
        else:
            suspects = list(self._remedies(rule, vehicle)) or [Remedy("", "", {})]
            untried = [each for each in suspects if each.by_hand]
            blamed = next(chain(untried, (each for each in suspects if each.changes), suspects))
            fix = {}
            # A cause whose remedy has been tried in vain is not given as the cause.
            if evidence.scenario and not untried:
                blamed = blamed._replace(cause=UNCURED)
        severity, sentences = evidence.severity, [evidence.text, blamed.cause, blamed.by_hand]
        if doubted := self._doubted(evidence):
            severity = max(severity, Severity.WARNING)
            what = " or the ".join(_GUESSES[path] for path in doubted)
            sentences.append(f"Your game may differ: the import could not be sure of the {what}.")
        if fix and (doubted or self._guessed_in(fix)):
            fix = {}
            sentences.append("A fix would rest on a guess, so settle that in the Import Report.")
        explanation = Sentence(" ").join(filter(None, sentences))
        return Finding(
            rule.name,
            severity,
            rule.symptom,
            blamed.field,
            explanation,
            fix,
            evidence.scenario,
            vehicle,
        )


def _as_edits(vehicle: Vehicle, remedy: Remedy) -> Remedy:
    """Where a script sets the field, the script's own field is changed, or else its line named."""
    try:
        needed = _needed(vehicle, remedy.changes)
        edits = redirected(vehicle, needed)
    except OverwrittenError as error:
        wanted = paths.values_at(paths.edited(as_started(vehicle), needed), error.path)[0]
        line = f"{error.overwrite.where} sets {own_label_of(error.path)}, so change that line; try "
        return remedy._replace(
            changes={}, by_hand=line + with_unit(vehicle, error.path, wanted) + "."
        )
    except InputError:  # It would take a value past its limits.
        return remedy
    own = [path for path in edits if path.startswith("scripts.") and path not in needed]
    return remedy._replace(field=own[0] if own else remedy.field, changes=edits)


def _needed(vehicle: Vehicle, changes: Changes) -> dict[str, Any]:
    """Tidy values, without those that the car has already."""
    now = paths.resolved(as_started(vehicle))

    def differs(path: str, value: Any) -> bool:
        return {paths.plain(each) for each in paths.values_at(now, path)} != {value}

    return {p: v for p, v in tidied(vehicle, changes).items() if differs(p, v)}
