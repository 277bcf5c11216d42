"""Looks for the fewest overrides with which a car's scripts drive it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from pathlib import PurePosixPath
from time import process_time

import numpy as np

from physics.car.paths import edited
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from workbench.common.progress import Progress
from workbench.scripting.build import Findings
from workbench.scripting.candidates import (
    LIKELY,
    POSSIBLE,
    BindingChanges,
    Change,
    Setting,
    state_changes,
)
from workbench.scripting.checks import Checks, Trials
from workbench.scripting.compiler import Compiler
from workbench.scripting.decision import Attempt, Decision, decide
from workbench.scripting.verdict import Suggestion

MOST_TRIALS, MOST_CHANGES, MOST_SUGGESTIONS = 200, 3, 3
# Trials that are still spent on better sets, once one passes every check, or all but the brake's.
_AFTER_SUCCESS, _AFTER_DRIVING = 6, 30
_LEAST_LOCK = 2.0  # Degrees.
_MOST_SECONDS = 30.0  # A backstop, in process time because the compiler has its own thread.
Changes = tuple[Change, ...]
Prove = Callable[[Mapping[str, Setting]], Checks | None]  # None unless the scripts then drive.


@dataclass(frozen=True)
class _Outcome:
    decision: Decision
    findings: Findings
    signs: int = 0  # Of life, such as a torque that is still too small to move the car.
    ignores_throttle: bool = False
    goes_backwards: bool = False

    @property
    def live_members(self) -> set[str]:
        return {each.name for each in self.findings.members if each.has_a_say}

    @property
    def passes(self) -> int:
        return sum(self.decision.checks)


def _size(changes: Changes) -> int:
    return len({each.idea for each in changes})


def _skips_input(changes: Changes) -> bool:
    """Such a set leaves out some of the user's code, so any other is better."""
    return any(each.is_to_member and each.subject in ("throttle", "steer") for each in changes)


def _signs(trials: Trials, findings: Findings, ignores_throttle: bool) -> int:
    launch, checks = trials.launch, Checks() if ignores_throttle else trials.checks
    pulls = (launch.most("motor_torque").any() or launch.best_speed > 0.3) and not ignores_throttle
    right, left = (trials.from_rest(0.5, steer=way).samples.wheels["steer_deg"] for way in (1, -1))
    turns = trials.checks.steers or not np.array_equal(right, left)
    is_free = not launch.samples.wheels["brake_torque"][-1:].any()
    small = (pulls, turns, is_free, bool(findings.sources), not findings.faults)
    return 1 + 2 * checks.goes + sum(checks) + sum(map(bool, small))


class Search:
    """Likeliest first, and then onwards from whatever brought the car nearer to driving."""

    def __init__(self, compiler: Compiler, vehicle: Vehicle, progress: Progress | None) -> None:
        self._compiler, self._vehicle, self._progress = compiler, vehicle, progress
        self._outcomes: dict[frozenset[Change], _Outcome] = {}
        self._waiting: list[tuple[int, int, Changes]] = []
        self._serials, self._limit = count(), MOST_TRIALS
        self._deadline = process_time() + _MOST_SECONDS
        self._root = self._outcome(())

    @property
    def _is_late(self) -> bool:
        return process_time() > self._deadline

    def suggestions(self, prove: Prove) -> list[Suggestion]:
        found: dict[frozenset[Change], Changes] = {}
        if self._root.decision.checks.drives:
            self._limit = _AFTER_DRIVING
        self._expand((), self._root)
        while self._waiting and len(self._outcomes) < self._limit and not self._is_late:
            changes = heappop(self._waiting)[2]
            is_superset = any(f <= set(changes) and self._outcomes[f].passes == 3 for f in found)
            if frozenset(changes) in self._outcomes or is_superset:
                continue
            outcome = self._outcome(changes)
            if self._is_better(outcome):
                changes = self._completed(self._trimmed(changes))
                outcome = self._outcome(changes)
                if _size(changes) <= MOST_CHANGES:
                    found[frozenset(changes)] = changes
                    is_best = outcome.passes == 3 and not _skips_input(changes)
                    more = _AFTER_SUCCESS if is_best else _AFTER_DRIVING
                    self._limit = min(self._limit, len(self._outcomes) + more)
            is_astray = self._is_stuck(outcome) and not self._root.ignores_throttle
            if outcome.passes < 3 and outcome.signs >= self._root.signs and not is_astray:
                self._expand(changes, outcome)
        return list(self._proven(list(found.values()), prove))[:MOST_SUGGESTIONS]

    def _outcome(self, changes: Changes) -> _Outcome:
        key = frozenset(changes)
        if key not in self._outcomes:
            if len(self._outcomes) > MOST_TRIALS or self._is_late:
                return _Outcome(Decision(), Findings())
            if self._progress:
                self._progress(len(self._outcomes) / MOST_TRIALS)
            self._outcomes[key] = self._tried(changes)
        return self._outcomes[key]

    def _tried(self, changes: Changes) -> _Outcome:
        try:
            vehicle = edited(self._vehicle, {each.path: each.value for each in changes})
            root = self._outcomes.get(frozenset())
            earlier = Attempt(root.decision, root.findings) if root else None
            decision, findings, trials = decide(self._compiler, vehicle, earlier)
        except InputError:  # A member whose name cannot be part of a path.
            return _Outcome(Decision(), Findings())
        if not trials:
            return _Outcome(decision, findings)
        ignores = trials.goes and trials.from_rest().distance > 0.9 * trials.launch.distance
        signs = _signs(trials, findings, ignores)
        return _Outcome(decision, findings, signs, ignores, trials.launch.distance < -1.0)

    def _is_better(self, outcome: _Outcome) -> bool:
        root = self._root
        is_more = outcome.passes > root.passes or not root.decision.checks.drives
        return outcome.decision.checks.drives and is_more and not self._is_stuck(outcome)

    def _is_stuck(self, outcome: _Outcome) -> bool:
        """A pin that holds the throttle down cures nothing. But some games have no throttle."""
        has_none = self._root.ignores_throttle and not self._root.decision.bindings.throttle
        return outcome.ignores_throttle and not has_none

    def _expand(self, changes: Changes, outcome: _Outcome) -> None:
        checks, bound = outcome.decision.checks, outcome.decision.bindings
        world, inputs = self._compiler.world, BindingChanges(outcome.findings)
        files = (PurePosixPath(world.components[key].script).stem for key in world.scripts)
        running = [name for name in dict.fromkeys(files) if name not in outcome.findings.disabled]
        states = list(state_changes(outcome.findings, running, self._vehicle.rigidbody.mass))
        steps: list[tuple[int, Sequence[Change]]] = [
            (each.cost, [other for other in states if other.idea == each.idea]) for each in states
        ]
        rebound = inputs.for_next_check(checks, bound, outcome.goes_backwards)
        steps += [(each.cost, [each]) for each in rebound]
        unbound = [name for name in ("throttle", "steer") if not getattr(bound, name)]
        steps.append((LIKELY, inputs.by_name(unbound, bound)))
        # Several gates give no sign of life until all are open. Those that are spare go later.
        gates = [e for e in states if e.cost <= LIKELY and isinstance(e.value, bool)]
        gates = sorted(gates, key=lambda each: each.cost)[: 2 * MOST_CHANGES]
        spent = sum(each.cost for each in changes) + _size(changes)
        spent -= (1 if _skips_input(changes) else 3) * (outcome.signs - self._root.signs)
        if (
            changes
            and outcome.live_members
            - self._outcomes.get(frozenset(changes[:-1]), outcome).live_members
        ):
            spent -= LIKELY + POSSIBLE  # It has opened the way to more of the code.
        for cost, step in [*steps, (LIKELY + 1, gates)]:
            new = [each for each in step if all(each.subject != old.subject for old in changes)]
            if new and (step is gates or _size((*changes, *new)) <= MOST_CHANGES):
                heappush(self._waiting, (spent + cost, next(self._serials), (*changes, *new)))

    def _trimmed(self, changes: Changes) -> Changes:
        for spare in changes[::-1]:
            rest = tuple(each for each in changes if each != spare)
            outcome = self._outcome(rest)
            if self._is_better(outcome) and outcome.passes >= self._outcome(changes).passes:
                changes = rest
        return changes

    def _completed(self, changes: Changes) -> Changes:
        """Where members stand for some controls, they do for those that no check needs, too."""
        if not any(each.is_to_member for each in changes):
            return changes
        before = self._outcome(changes)
        steer, lock = before.decision.bindings.steer, before.decision.steering_lock or 0.0
        if steer and steer.names[0].startswith("member:") and lock < _LEAST_LOCK:
            wider = BindingChanges(before.findings).in_degrees(steer)
            more = (*(each for each in changes if each.path != wider.path), wider)
            changes = more if self._is_better(self._outcome(more)) else changes
        for control in ("brake", "reverse", "handbrake"):
            before = self._outcome(changes)
            bound = before.decision.bindings
            if not (now := getattr(bound, control)) or now.is_inverted:
                more = (*changes, *BindingChanges(before.findings).by_name([control], bound))
                after = self._outcome(more)
                if self._is_better(after) and after.passes >= before.passes:
                    changes = more
        return changes

    def _proven(self, sets: list[Changes], prove: Prove) -> Iterator[Suggestion]:
        def rank(changes: Changes) -> tuple[int, ...]:
            passes, cost = self._outcome(changes).passes, sum(each.cost for each in changes)
            return _skips_input(changes), -passes, _size(changes), cost

        best = None
        for changes in sorted(sets, key=rank):
            values = {each.path: each.value for each in changes}
            if best in (None, rank(changes)[:3]) and (checks := prove(values)):
                best = rank(changes)[:3]
                yield Suggestion(_label(changes), values, checks)


def _label(changes: Changes) -> str:
    parts = list(dict.fromkeys(each.label for each in changes if not each.is_binding))
    if bindings := [each.label for each in changes if each.is_binding]:
        parts.append(f"Use {', '.join(bindings)}")
    return ", and ".join([parts[0], *(part[0].lower() + part[1:] for part in parts[1:])])
