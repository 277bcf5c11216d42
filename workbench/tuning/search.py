"""The tuner: the smallest change to some fields that meets some targets.

Least squares starts from the car as it is, with a light pull back towards it. If that misses, it
starts again from the best of a seeded sample of the bounds, and differential evolution then works
on a near miss, as steps and noise stop a method that follows slopes. Last, each change is taken
back and rounded as far as the targets allow.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.sim.telemetry import Series
from workbench.analysis.manoeuvres.trial import HUNDRED
from workbench.analysis.measures import ROLLS_OVER
from workbench.common.progress import Progress, never_falling
from workbench.tuning.obstacles import FELT, Bound, bounds_in_the_way, is_unaffected
from workbench.tuning.ranges import Range, handing_over, require_apart
from workbench.tuning.space import CHANGE_WEIGHT, Candidate, Space, best_of, softened
from workbench.tuning.targets import STEPS, Target
from workbench.tuning.workers import Workers

SLOPE_STEP, COARSE_SLOPE_STEP = 0.02, 0.15
MOST_STEPS = 20
ROUGH_STEPS = 4
RESTARTS = 3
GENERATIONS = 15
NEAR_MISS = 15.0  # In tolerances.
ROUND_DIGITS = (2, 3, 4)
ON_AIM = 0.25  # Taking back and rounding may spend this much of a tolerance.


@dataclass(frozen=True)
class TargetResult:
    target: Target
    before: float | None
    after: float | None
    met: bool
    bounds: tuple[Bound, ...] = ()  # Those in the way of a missed target.
    why: str = ""  # Why it was missed, as a clause.


@dataclass(frozen=True)
class Tuning:
    vehicle: Vehicle
    changes: dict[str, float]  # The edits that make `vehicle` from the car that was given.
    targets: tuple[TargetResult, ...]
    cars_tried: int

    @property
    def met(self) -> bool:
        return all(each.met for each in self.targets)

    @property
    def bounds(self) -> tuple[Bound, ...]:
        return tuple(dict.fromkeys(bound for each in self.targets for bound in each.bounds))


def tune(
    vehicle: Vehicle,
    targets: Sequence[Target],
    ranges: Sequence[Range],
    *,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress | None = None,
    test_speed: float = HUNDRED,
) -> Tuning:
    """The result depends on the seed, and not on the workers, which are all cores unless given."""
    if not targets or not ranges:
        raise InputError("choose at least one target, and one field that may move")
    if seed < 0:
        raise InputError(f"the seed is {seed}; use 0 or more")
    require_apart(vehicle, ranges)
    report, handed = never_falling(progress), handing_over(vehicle, ranges)
    vehicle = paths.edited(vehicle, handed) if handed else vehicle
    with Workers(workers) as pool:
        space = Space(vehicle, targets, ranges, pool, report, test_speed)
        (before,) = space.measured([{}])
        best = _search(space, np.random.default_rng(seed))
        report(0.85)
        best = _rounded(space, _taken_back(space, best))
        report(0.95)
        results = tuple(
            _result(space, best, index, before.values[target.name])
            for index, target in enumerate(targets)
        )
    report(1.0)
    changes = handed | space.changes(best.values)
    return Tuning(paths.edited(vehicle, changes), changes, results, len(space.tried))


def roughly_tuned(
    vehicle: Vehicle,
    targets: Sequence[Target],
    ranges: Sequence[Range],
    *,
    insists: bool,
    progress: Progress,
    test_speed: float = HUNDRED,
) -> Vehicle:
    """For a user who waits: the first car that meets the targets, with nothing taken back.

    Unless it `insists`, it follows the slopes for a few steps, and settles for what that finds.
    """
    with Workers(1) as pool:
        space = Space(vehicle, targets, ranges, pool, never_falling(progress), test_speed)
        (best,) = space.at([np.zeros(len(space.axes))])
        for step in range(ROUGH_STEPS):
            space.progress(0.0 if insists else step / ROUGH_STEPS)
            if best.is_met or (found := _newton_step(space, best)) is best:
                break
            best = found
        if insists and not best.is_met:
            best = _search(space, np.random.default_rng(0))
    return paths.edited(vehicle, space.changes(best.values))


def _newton_step(space: Space, start: Candidate) -> Candidate:
    """The shortest step that the slopes say will do, or a part of it, if that is any nearer."""
    slopes = _slopes(space, start.point)
    step = np.linalg.solve(slopes.T @ slopes + np.eye(len(start.point)), -slopes.T @ start.misses)
    points = (np.clip(start.point + k * step, space.low, space.high) for k in (0.4, 1.0, 2.0))
    return best_of([start, *space.at(points)])


def _search(space: Space, random: np.random.Generator) -> Candidate:
    (start,) = space.at([np.zeros(len(space.axes))])
    if start.is_met:
        return start
    space.progress(0.05)
    if (found := _descended(space, start)).is_met:
        return found
    space.progress(0.25)
    samples = sorted(space.at(_sample(space, random)), key=lambda each: each.rank)
    for count, sample in enumerate(samples[:RESTARTS]):
        space.progress(0.35 + 0.3 * count / RESTARTS)
        if (found := _descended(space, sample)).is_met:
            return found
    best = best_of(space.tried.values())
    if not best.is_met and np.abs(best.misses).max() < NEAR_MISS:
        _evolve(space, best, random)
    return best_of(space.tried.values())


def _descended(space: Space, start: Candidate) -> Candidate:
    """With the pull towards the car as it was, and then with less of it if that misses."""
    end = _least_squares(space, start, 1.0)
    return end if end.is_met else best_of([start, end, _least_squares(space, end, CHANGE_WEIGHT)])


def _least_squares(space: Space, start: Candidate, pull: float) -> Candidate:
    from scipy.optimize import least_squares  # Slow to import.

    # Its first step is as long as its first point, so it counts from 1.
    def residuals(shifted: Series) -> Series:
        return np.append(space.at([shifted - 1.0])[0].misses, pull * (shifted - 1.0))

    def slopes(shifted: Series) -> Series:
        return np.vstack([_slopes(space, shifted - 1.0), pull * np.eye(len(shifted))])

    fit = least_squares(
        residuals,
        np.clip(start.point, space.low, space.high) + 1.0,
        slopes,
        bounds=(space.low + 1.0, space.high + 1.0),
        method="dogbox",
        ftol=1e-3,
        xtol=2e-4,
        max_nfev=MOST_STEPS,
    )
    return space.at([fit.x - 1.0])[0]


def _slopes(space: Space, point: Series) -> Series:
    """Of each miss along each axis, from runs to both sides, or to one if the other fails."""
    is_coarse = any(target.name in STEPS for target in space.targets)
    (here,) = space.at([point])
    sides = []
    for index, axis in enumerate(space.axes):
        step = COARSE_SLOPE_STEP if is_coarse else SLOPE_STEP
        if axis.span.is_integer:
            step = max(step, axis.place(axis.at(point[index]) + 1.0) - point[index])
        sides += [point + way * step * np.eye(len(point))[index] for way in (-1.0, 1.0)]
    runs, slopes = space.at(sides), np.zeros((len(space.targets), len(point)))
    for row, target in enumerate(space.targets):
        value = here.measured.values[target.name]
        if target.name == ROLLS_OVER or value is None:
            continue
        if here.misses[row] == 0.0 and value != target.value:  # Well inside a limit.
            continue
        for index in range(len(point)):
            line = [
                (run.point[index], reading)
                for run in (runs[2 * index], here, runs[2 * index + 1])
                if (reading := run.measured.values[target.name]) is not None
            ]
            if apart := line[-1][0] - line[0][0]:
                slopes[row, index] = (line[-1][1] - line[0][1]) / apart / target.allowed
        miss = target.miss(value)
        slopes[row] *= softened(miss + 0.5) - softened(miss - 0.5)
    return slopes


def _sample(space: Space, random: np.random.Generator) -> list[Series]:
    """Each field alone on its way to each bound, then all at once, both near and far."""
    from scipy.stats.qmc import LatinHypercube

    count = len(space.axes)
    alone = [
        share * ends * only
        for only in np.eye(count)
        for ends in (space.low, space.high)
        for share in (0.3, 0.6, 1.0)
    ]
    spread = LatinHypercube(count, seed=random).random(16 + 8 * count)
    reach = np.resize([1.0, 0.5, 1.0, 0.25], len(spread))[:, None]
    return [*alone, *(reach * (space.low + spread * (space.high - space.low)))]


def _evolve(space: Space, best: Candidate, random: np.random.Generator) -> None:
    from scipy.optimize import Bounds, differential_evolution

    generations = iter(np.linspace(0.65, 0.85, GENERATIONS + 1))

    def costs(points: Any) -> Any:
        space.progress(next(generations))
        return np.array([each.rank[1] for each in space.at(points.T)])

    def stop_if_met(*_: object) -> None:
        if best_of(space.tried.values()).is_met:
            raise StopIteration

    count = len(space.axes)
    around = best.point + random.normal(0.0, COARSE_SLOPE_STEP, (8 + 2 * count, count))
    differential_evolution(
        costs,
        Bounds(space.low, space.high),
        maxiter=GENERATIONS,
        init=np.clip(np.vstack([best.point, around]), space.low, space.high),
        seed=random,
        callback=stop_if_met,
        polish=False,
        updating="deferred",
        vectorized=True,
    )


def _is_as_good(new: Candidate, old: Candidate) -> bool:
    allowed = np.maximum(np.abs(old.misses) + (0.0 if old.is_met else FELT), ON_AIM)
    keeps = all(now or not was for now, was in zip(new.met, old.met, strict=True))
    return keeps and bool((np.abs(new.misses) <= allowed).all())


def _taken_back(space: Space, found: Candidate) -> Candidate:
    """Leaves alone each field that does not help, and shortens the other changes."""
    best, count = found, len(space.axes)
    for index in np.argsort(np.abs(found.point), kind="stable"):
        (without,) = space.at([np.where(np.arange(count) == index, 0.0, best.point)])
        best = without if _is_as_good(without, found) else best
    for moving in [np.ones(count), *np.eye(count)] if found.is_met else []:
        for shares in ((0.75, 0.5, 0.25, 0.12), (0.18, 0.12, 0.06, 0.03)):
            shorter = space.at(best.point * (1.0 - share * moving) for share in shares)
            best = next((each for each in shorter if _is_as_good(each, found)), best)
    return best


def _rounded(space: Space, found: Candidate) -> Candidate:
    """Gives each value as few digits as will do."""
    runs = space.of([space.values_at(found.point, digits) for digits in ROUND_DIGITS])
    best = next((each for each in runs if _is_as_good(each, found)), found)
    for index in range(len(space.axes)):
        rounder = [space.values_at(best.point, digits)[index] for digits in ROUND_DIGITS]
        runs = space.of([(*best.values[:index], v, *best.values[index + 1 :]) for v in rounder])
        best = next((each for each in runs if _is_as_good(each, found)), best)
    return best


def _result(space: Space, best: Candidate, index: int, before: float | None) -> TargetResult:
    target = space.targets[index]
    after = best.measured.values[target.name]
    if best.met[index]:
        return TargetResult(target, before, after, True)
    bounds = bounds_in_the_way(space, best, index)
    if bounds:
        why = " and ".join(map(str, bounds)) + f" {'are' if len(bounds) > 1 else 'is'} in the way"
    elif is_unaffected(space, index):
        why = "none of the fields affects it"
    elif any(each.met[index] for each in space.tried.values()):
        why = "it can be met, but not together with the other targets"
    else:
        why = "no bound is in the way, but these fields bring it no nearer; let others move too"
    if after is None:
        why = f"the car {best.measured.reasons[target.name]}, and {why}"
    return TargetResult(target, before, after, False, bounds, why)
