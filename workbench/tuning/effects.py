"""What affects a metric: each of a car's numbers, nudged down and up in turn."""

from typing import NamedTuple

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from workbench.analysis.measures import ROLLS_OVER, measure_named
from workbench.common.progress import Progress, never_falling
from workbench.tuning.ranges import Range, movable
from workbench.tuning.targets import STEPS, tolerance_of
from workbench.tuning.workers import Workers

# Shares of `Range.size`. A metric that moves in steps needs more before it moves at all.
NUDGE, COARSE_NUDGE, ROLLOVER_NUDGE = 0.1, 0.25, 0.5
FELT = 0.05  # Less than this much of the metric's tolerance is no effect.


class Nudge(NamedTuple):
    value: float  # The field's.
    change: float | None  # The metric's, in its unit. None if the car then has no number.
    reason: str = ""


class Effect(NamedTuple):
    """A nudge is None where the field is at its limit."""

    path: str
    present: float
    down: Nudge | None
    up: Nudge | None

    @property
    def nudges(self) -> list[Nudge]:
        return [nudge for nudge in (self.down, self.up) if nudge]

    @property
    def change(self) -> float:
        """The larger nudge's effect, which is positive if the metric rises with the field."""
        rises = ((n.change or 0.0) * (1 if n.value > self.present else -1) for n in self.nudges)
        return max(rises, key=abs, default=0.0)


class Effects(NamedTuple):
    value: float  # The metric, of the car as it is.
    ranked: list[Effect]  # The largest first, without the fields that have no effect.
    fields_tried: int


def effects_on(
    vehicle: Vehicle, name: str, *, workers: int | None = None, progress: Progress | None = None
) -> Effects:
    measure_named(name)
    share = ROLLOVER_NUDGE if name == ROLLS_OVER else COARSE_NUDGE if name in STEPS else NUDGE
    spans, report = [span.unbounded() for span in movable(vehicle)], never_falling(progress)
    trials = [(span, value) for span in spans for value in _nudged(span, share)]
    nudges: dict[tuple[str, bool], Nudge] = {}
    with Workers(workers) as pool:
        (before,) = pool.measured([vehicle], [name], report)
        if (base := before.values[name]) is None:
            raise InputError(f"there is no {name} to start from: the car {before.reasons[name]}")
        cars = (paths.edited(vehicle, span.changes(value)) for span, value in trials)
        for (span, value), run in zip(trials, pool.measured(cars, [name], report), strict=True):
            after = run.values[name]
            nudges[span.path, value > span.present] = Nudge(
                value, None if after is None else after - base, run.reasons.get(name, "")
            )
            report(len(nudges) / len(trials))
    found = [
        Effect(s.path, s.present, nudges.get((s.path, False)), nudges.get((s.path, True)))
        for s in spans
    ]
    least = FELT * tolerance_of(name, base)
    felt = [e for e in found if any(n.change is None or abs(n.change) >= least for n in e.nudges)]
    return Effects(base, sorted(felt, key=lambda effect: -abs(effect.change)), len(spans))


def _nudged(span: Range, share: float) -> list[float]:
    step = max(share * span.size, 1.0) if span.is_integer else share * span.size
    values = (span.tidy(span.present + way * step) for way in (-1.0, 1.0))
    return [value for value in values if value != span.present]
