"""What a goal asks of one car, and how near a changed car comes."""

from dataclasses import dataclass
from math import inf, isfinite
from typing import NamedTuple

import numpy as np

from physics.car.vehicle import Vehicle
from physics.sim.engine import DivergedError
from workbench.analysis.manoeuvres.trial import Trial, UnfinishedError
from workbench.analysis.measures import ROLLS_OVER, Measured, measure
from workbench.cars.car import Car
from workbench.cars.intent import Intent
from workbench.common.rounding import significant
from workbench.doctor import RULES, Severity, intent_of
from workbench.tuning.conversion.checks import label_at, speed_to_judge
from workbench.tuning.goals.catalogue import BRAKING, GRIP, LAUNCH, TOP_SPEED, UNDERSTEER, Aim, Goal

ENOUGH = 0.1  # Of the metric.
KEPT = {LAUNCH: 0.05, TOP_SPEED: 0.05, BRAKING: 0.05, GRIP: 0.1, UNDERSTEER: 0.25}  # As shares.
LEAST_UNDERSTEER_SLACK, OVERSTEER_SLACK = 0.5, 0.05  # °/g
CURE = 0.7  # Of the gain.
FAR_ASTRAY = 4.0  # In allowances.


class Verdict(NamedTuple):
    is_met: bool
    gain: float  # 0 for the car as it was, and 1 for all that the search goes for.
    astray: dict[str, float]  # Headline metrics, by how many allowances too far.


@dataclass(frozen=True)
class Brief:
    goal: Goal
    intent: Intent
    test_speed: float
    before: Measured
    aim: Aim
    had_fault: bool  # It has the fault that the goal cures.
    guesses: frozenset[str]

    @property
    def start(self) -> float | None:
        return self.before.values[self.aim.metric]

    @property
    def enough(self) -> float:
        return significant(
            (self.start or 0.0) + self.aim.way * self._change(ENOUGH, self.aim.step / 3), 4
        )

    @property
    def is_at_end(self) -> bool:
        return isfinite(self.aim.end) and self.aim.way * (self.enough - self.aim.end) >= 0.0

    @property
    def kept(self) -> list[str]:
        moving = (self.aim.metric, *self.goal.frees)
        return [n for n in KEPT if n not in moving and self.before.values[n] is not None]

    @property
    def moving(self) -> list[str]:
        """What the user is shown as the goal's own."""
        return [ROLLS_OVER] * (ROLLS_OVER in self.before.values) + [self.aim.metric]

    @property
    def shown(self) -> list[str]:
        return list(dict.fromkeys([*self.moving, *KEPT]))

    def label(self, name: str) -> str:
        return label_at(name, self.test_speed)

    def bounds(self, name: str) -> tuple[float, float]:
        """Of a headline metric. Understeer never turns into oversteer, nor does that grow."""
        was = self.before.values[name] or 0.0
        allowed = self.goal.slack * KEPT[name] * abs(was)
        if name != UNDERSTEER:
            return was - allowed, was + allowed
        allowed = max(allowed, LEAST_UNDERSTEER_SLACK)
        return max(was - allowed, min(was, 0.0) - OVERSTEER_SLACK), max(was + allowed, 0.0)

    def verdict_on(self, vehicle: Vehicle) -> Verdict:
        """A car that gains nothing is spared the other tests."""
        (value,) = measure(vehicle, [self.aim.metric], self.test_speed).values.values()
        gain, is_met = self._gain(value), self._is_enough(value)
        if self.had_fault:  # The cure is what counts, and the metric only adds a margin.
            if self.start is None:  # It cannot get worse, and some cars never have a figure.
                gain = max(gain, 0.0)
            is_met = gain >= 0.0 and not _has_fault(
                self.goal, vehicle, self.intent, self.test_speed
            )
            gain = CURE * is_met + (1.0 - CURE) * gain
        astray = {}
        if gain > 0.0:
            values = measure(vehicle, self.kept, self.test_speed).values
            astray = {name: far for name in self.kept if (far := self._astray(name, values[name]))}
        return Verdict(is_met, gain, astray)

    def _change(self, share: float, step: float) -> float:
        return max(share * abs(self.start or 0.0), step, 1e-9)

    def _is_enough(self, value: float | None) -> bool:
        return value is not None and self._gain(value) > 0.0 <= self.aim.way * (value - self.enough)

    def _gain(self, value: float | None) -> float:
        aim, start = self.aim, self.start or 0.0
        if value is None or (aim.metric == UNDERSTEER and aim.way < 0.0 and value < 0.0):
            return -1.0
        room = abs(aim.end - start) or inf
        return min(aim.way * (value - start) / min(self._change(aim.share, aim.step), room), 1.0)

    def _astray(self, name: str, value: float | None) -> float:
        if value is None:
            return FAR_ASTRAY
        low, high = self.bounds(name)
        return min(max(low - value, value - high, 0.0) / max((high - low) / 2, 1e-9), FAR_ASTRAY)


def brief_for(car: Car, goal: Goal) -> Brief:
    vehicle, intent = car.vehicle, intent_of(car)
    speed = speed_to_judge(vehicle)
    names = [*KEPT, *(aim.metric for aim in goal.aims)] + [ROLLS_OVER] * (goal.cures == "rollover")
    before = measure(vehicle, names, speed)
    aim = next((aim for aim in goal.aims if before.values[aim.metric] is not None), goal.aims[0])
    had_fault = _has_fault(goal, vehicle, intent, speed)
    return Brief(goal, intent, speed, before, aim, had_fault, car.guesses)


def fault_of(rule: str, vehicle: Vehicle, intent: Intent) -> Severity | None:
    """What the doctor's rule sees, whether or not another finding would hide it."""
    if not RULES[rule].applies_to(vehicle):
        return None
    try:
        with np.errstate(all="ignore"):
            evidence = RULES[rule].look(Trial(vehicle), intent)
    except (UnfinishedError, DivergedError):
        return None
    return evidence.severity if evidence else None


def _has_fault(goal: Goal, vehicle: Vehicle, intent: Intent, test_speed: float) -> bool:
    if goal.cures == "rollover" and measure(vehicle, [ROLLS_OVER], test_speed).values[ROLLS_OVER]:
        return True
    return bool(goal.cures) and fault_of(goal.cures, vehicle, intent) is not None
