"""One lever, pulled harder for as long as that helps."""

from math import log, sqrt
from typing import Any, NamedTuple

from physics.car import paths
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from workbench.cars.labels import own_label_of
from workbench.scripting.redirecting import OverwrittenError
from workbench.tuning.goals.brief import Brief, Verdict
from workbench.tuning.goals.levers import Lever, pulled

STRENGTHS = (1.12, 1.25, 1.4, 1.6, 1.85, 2.2, 2.6, 3.0)
HALVINGS = 2
FELT = 0.02  # Of the gain.
SIZE_COST, ASTRAY_COST = 0.06, 0.15  # Beside 1 for gaining nothing.


class Step(NamedTuple):
    changes: dict[str, Any]  # From the car that was given.
    levers: tuple[Lever, ...]
    size: float
    verdict: Verdict

    @property
    def cost(self) -> float:
        astray = sum(1.0 + far for far in self.verdict.astray.values())
        return 1.0 - self.verdict.gain + ASTRAY_COST * astray + self.size


def climb(brief: Brief, car: Vehicle, base: Step, lever: Lever) -> tuple[list[Step], str]:
    """The steps that gain something, and a sentence on the script's line that locks the lever."""
    ladder, lock = _Ladder(brief, car, base, lever), ""
    try:
        ladder.go_up()
        ladder.fill_in()
    except OverwrittenError as error:
        name = own_label_of(error.path)
        lock = f"{error.overwrite.where} sets {name}, so only that line can change it."
    except (InputError, ArithmeticError, ValueError, LookupError):
        pass  # A car that cannot be built or tested ends this lever, and not the search.
    return [step for step in ladder.steps.values() if step.verdict.gain > 0.0], lock


class _Ladder:
    def __init__(self, brief: Brief, car: Vehicle, base: Step, lever: Lever) -> None:
        self._brief, self._base, self._lever = brief, base, lever
        self._start = paths.edited(car, base.changes) if base.changes else car
        self._seen = {self._start}
        self.steps: dict[float, Step] = {}  # By strength.

    def go_up(self) -> None:
        goal, last = self._brief.goal, self._base
        is_coarse = goal.is_sudden and (last.levers or self._lever not in goal.levers)
        for strength in STRENGTHS[1::2] if is_coarse else STRENGTHS:
            if not (step := self._at(strength)):
                continue
            gain = step.verdict.gain
            if gain >= 1.0 and not step.verdict.astray:
                return
            helps = gain > last.verdict.gain + FELT / 4 or step.cost < last.cost
            if not (helps or (goal.is_sudden and gain < 1.0)):
                return
            last = step

    def fill_in(self) -> None:
        """Between a step that is too little and one that takes another metric too far."""
        verdicts = {strength: step.verdict for strength, step in self.steps.items()}
        too_far = [strength for strength, each in verdicts.items() if each.is_met]
        if not too_far or not all(verdicts[strength].astray for strength in too_far):
            return
        high = min(too_far)
        low = max((strength for strength in verdicts if strength < high), default=1.0)
        if verdicts.get(low, self._base.verdict).astray:
            return
        for _ in range(HALVINGS):
            step = self._at(middle := sqrt(low * high))
            if not step or (step.verdict.is_met and not step.verdict.astray):
                return
            low, high = (low, middle) if step.verdict.astray else (middle, high)

    def _at(self, strength: float) -> Step | None:
        """None for a car that has been tried, or that nobody would want."""
        more = pulled(self._start, self._lever, strength, self._brief.guesses)
        if not more or (vehicle := paths.edited(self._start, more)) in self._seen:
            return None
        self._seen.add(vehicle)
        if _is_spoilt(self._start, vehicle):
            return None
        base, size = self._base, SIZE_COST * (log(strength) + 0.2 * sqrt(len(self._lever)))
        levers, verdict = (*base.levers, self._lever), self._brief.verdict_on(vehicle)
        self.steps[strength] = Step(base.changes | more, levers, base.size + size, verdict)
        return self.steps[strength]


def _is_spoilt(car: Vehicle, changed: Vehicle) -> bool:
    """A script's field may meet a goal with another mass or gravity, or a higher centre of mass."""
    was, now = (paths.resolved(as_started(each)) for each in (car, changed))
    return (
        now.rigidbody.mass != was.rigidbody.mass
        or now.simulation.gravity != was.simulation.gravity
        or now.rigidbody.center_of_mass.y > was.rigidbody.center_of_mass.y + 1e-3
    )
