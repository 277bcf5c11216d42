"""The search for a goal: each lever alone, ever harder, and then others on top of the best.

Every result has been through the doctor's rules, and has no fault that the car did not have.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from physics.car import paths
from physics.car.scripted import program_of
from physics.car.vehicle import Vehicle
from workbench.analysis.measures import ROLLS_OVER, measure
from workbench.cars.car import Car
from workbench.cars.intent import Intent
from workbench.cars.roles import is_in_a_prefab
from workbench.common.progress import Progress, never_falling
from workbench.doctor import RULES, Severity
from workbench.doctor.rule import SCRIPT
from workbench.tuning.goals import levers
from workbench.tuning.goals.brief import CURE, Brief, Verdict, brief_for, fault_of
from workbench.tuning.goals.catalogue import RESTORERS, Goal
from workbench.tuning.goals.ladder import FELT, Step, climb
from workbench.tuning.goals.levers import Lever
from workbench.tuning.search import TargetResult
from workbench.tuning.targets import Relation, Target
from workbench.tuning.workers import Workers, in_order

MOST_LEVERS = 3
MOST_EXAMINED = 10  # In one round.
ORDER_COST = 0.005  # For each place down the list of levers.
GOOD = 0.07  # A lever that costs less than this ends the search.


@dataclass(frozen=True)
class Pursuit:
    brief: Brief
    vehicle: Vehicle
    changes: dict[str, Any]  # The edits that make `vehicle` from the car that was given.
    after: dict[str, float | None]  # The goal's metric, and the headline ones.
    met: bool
    why: str  # What stands in the way, in sentences.

    @property
    def targets(self) -> list[TargetResult]:
        """As the tuner would put it. Where a fault was cured, a missed margin is left out."""
        brief, aim = self.brief, self.brief.aim
        relation = Relation.AT_LEAST if aim.way > 0.0 else Relation.AT_MOST
        wanted = [Target(ROLLS_OVER, 0.0)] * (ROLLS_OVER in brief.moving)
        found = []
        for target in [*wanted, Target(aim.metric, brief.enough, relation)]:
            before, after = brief.before.values[target.name], self.after[target.name]
            if (met := target.is_met(after)) or not self.met:
                found.append(TargetResult(target, before, after, met, (), "" if met else self.why))
        return found


def pursue(
    car: Car, goal: Goal, *, workers: int | None = None, progress: Progress | None = None
) -> Pursuit:
    """If the goal is out of reach, it gives the nearest sound car, which may be the same one."""
    report = never_falling(progress)
    with Workers(workers) as pool:
        search = _Search(car, brief_for(car, goal), pool, report)
        if not (why := search.why_not_start()):
            search.run()
    brief, best = search.brief, search.best
    vehicle = paths.edited(car.vehicle, best.changes) if best.changes else car.vehicle
    after = measure(vehicle, brief.before.values, brief.test_speed).values
    report(1.0)
    if best.verdict.is_met:
        return Pursuit(brief, vehicle, best.changes, after, True, "")
    why = why or search.why_short()
    if brief.before.values.get(ROLLS_OVER) == 0.0 and not brief.had_fault:
        why = f"It stays upright as it is, so this only looked for more margin. {why}"
    return Pursuit(brief, vehicle, best.changes, after, False, why)


class _Search:
    def __init__(self, car: Car, brief: Brief, pool: Workers, report: Progress) -> None:
        self.brief, self._car, self._pool, self._report = brief, car, pool, report
        self.best = self._start = Step({}, (), 0.0, Verdict(False, 0.0, {}))
        self._rules = [name for name in RULES if name not in car.muted]
        self._faults: dict[tuple[str, Vehicle], Severity | None] = {}
        self._climbed: dict[object, dict[Lever, tuple[list[Step], str]]] = {}  # By their base.
        self._refused: list[tuple[Step, str]] = []  # Each with the rule that it breaks.
        self._tried: list[Step] = []
        self._locks: dict[str, None] = {}
        self._rounds = 0

    def why_not_start(self) -> str:
        brief = self.brief
        for name in self._rules:
            if (
                RULES[name].hides_the_rest
                and self._fault(name, self._car.vehicle) is Severity.ERROR
            ):
                return f"The doctor's error comes first: {RULES[name].symptom}."
        if brief.had_fault:
            return ""
        if brief.start is None:
            reason = brief.before.reasons[brief.aim.metric]
            return f"{self.brief.label(brief.aim.metric)} cannot be measured: the car {reason}."
        return f"The car {brief.aim.at_end}." if brief.is_at_end else ""

    def run(self) -> None:
        """First with the goal's own levers and what a prefab can hold, and then with all."""
        own, car = self.brief.goal.levers, self._car
        self._stack(own, needs_prefab=car.source is not None)
        if not self.best.verdict.is_met and (car.source or car.vehicle.code):
            self._stack((*own, *levers.of_scripts(car.vehicle)), needs_prefab=False)

    def _stack(self, choice: Sequence[Lever], *, needs_prefab: bool) -> None:
        base = self._start
        for _ in range(MOST_LEVERS):
            restorers = [lever for name in base.verdict.astray for lever in RESTORERS[name]]
            unused = [lever for lever in (*restorers, *choice) if lever not in base.levers]
            found = []
            for each in self._climbs(base, list(dict.fromkeys(unused))):
                if needs_prefab and not all(map(is_in_a_prefab, each.changes)):
                    continue
                found.append(each)
                self._tried.append(each)
                if (
                    each.verdict.is_met
                    and each.cost < base.size + GOOD
                    and any(self._sound([each]))
                ):
                    self.best = each
                    return
            found.sort(key=lambda each: each.cost)
            near = (each for each in found if not each.verdict.astray and self._beats_best(each))
            self.best = next(self._sound(near), self.best)
            if self.best.verdict.is_met and self.best.verdict.gain >= CURE:
                return
            further = (each for each in found if each.cost < base.cost - FELT or not base.levers)
            if not (step := next(self._sound(further), None)):
                return
            helpful = {each.levers[-1] for each in found if each.verdict.gain > base.verdict.gain}
            own = self.brief.goal.levers
            base, choice = step, [lever for lever in choice if lever in own or lever in helpful]

    def _climbs(self, base: Step, choice: Sequence[Lever]) -> Iterator[Step]:
        """A few levers at a time, as the first may be all that is needed."""
        work = partial(climb, self.brief, self._car.vehicle, base)
        done, self._rounds = 1.0 - 0.6**self._rounds, self._rounds + 1
        known = self._climbed.setdefault(tuple(base.changes.items()), {})
        for order, lever in enumerate(choice):
            self._report(done + 0.4 * (1.0 - done) * order / len(choice))
            if lever not in known:
                batch = [each for each in choice[order:] if each not in known][: self._pool.size()]
                known |= zip(batch, in_order(self._pool, work, batch, self._report), strict=True)
            tries, lock = known[lever]
            self._locks |= {lock: None} if lock else {}
            order_cost = ORDER_COST * min(order, len(self.brief.goal.levers))
            yield from (each._replace(size=each.size + order_cost) for each in tries)

    def _beats_best(self, found: Step) -> bool:
        new, old = found.verdict, self.best.verdict
        return (new.is_met, new.gain) > (old.is_met, old.gain + 5 * FELT)

    def _sound(self, tries: Iterable[Step]) -> Iterator[Step]:
        """Those with no new fault. A lever that brought one is not pulled harder."""
        examined = 0
        for each in tries:
            if any(each.levers == bad.levers and each.size >= bad.size for bad, _ in self._refused):
                continue
            if rule := self._new_fault(each):
                self._refused.append((each, rule))
                if (examined := examined + 1) == MOST_EXAMINED:
                    return
            else:
                yield each

    def _new_fault(self, found: Step) -> str:
        vehicle = paths.edited(self._car.vehicle, found.changes)
        for name in dict.fromkeys([*(rule for _, rule in self._refused), *self._rules]):
            if (now := self._fault(name, vehicle)) is not None:
                was = self._fault(name, self._car.vehicle)
                if was is None or now < was:
                    return name
        return ""

    def _fault(self, rule: str, vehicle: Vehicle) -> Severity | None:
        if (key := (rule, vehicle)) not in self._faults:
            self._report(0.0)
            self._faults[key] = fault_of(rule, vehicle, self.brief.intent)
        return self._faults[key]

    def why_short(self) -> str:
        reasons = []
        if rules := [rule for each, rule in self._refused if self._beats_best(each)]:
            reasons.append(f"Going further brings a new fault: {RULES[rules[0]].symptom}.")
        if "oversteer" in rules and self.brief.aim.metric == "drift_hold_s":
            is_meant = self.brief.intent is Intent.DRIFT
            reasons += [] if is_meant else ["The intent Drift allows a looser tail."]
        if strays := [e for e in self._tried if e.verdict.astray and self._beats_best(e)]:
            nearest = min(strays, key=lambda each: (not each.verdict.is_met, each.cost))
            names = ", ".join(map(self.brief.label, nearest.verdict.astray))
            reasons.append(f"Going further changes too much else: {names}.")
        if not reasons:
            how = "any further" if self.best.changes else "enough"
            label = self.brief.label(self.brief.aim.metric)
            reasons.append(f"None of the fields that were tried moves {label} {how}.")
        if SCRIPT in self.brief.guesses and not program_of(self._car.vehicle):
            reasons.append("The Car Controller's guessed values were left alone.")
        return " ".join([*reasons, *list(self._locks)[:2]])
