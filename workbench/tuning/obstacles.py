"""Why a search missed a target: the bounds in the way, each shown by a run."""

from typing import NamedTuple

from workbench.tuning.space import Axis, Candidate, Space, miss_of

BEYOND = (0.1, 0.4, 1.0)  # How far past a bound to look, in the search's coordinates.
NEAR = 0.02  # A field this near a bound, as a share of its range, is at it.
FELT = 0.1  # The least change that counts, in tolerances.


class Bound(NamedTuple):
    path: str
    side: str  # "lower" or "upper".
    value: float
    is_limit: bool  # The field takes nothing beyond it.

    def __str__(self) -> str:
        word = "limit" if self.is_limit else "bound"
        return f"the {self.side} {word} of {self.path} ({self.value:g})"


def is_unaffected(space: Space, index: int) -> bool:
    """Whether every car tried that has a number for this target has much the same one."""
    target = space.targets[index]
    values = [each.measured.values[target.name] for each in space.tried.values()]
    numbers = [value for value in values if value is not None]
    return not numbers or max(numbers) - min(numbers) < FELT * target.allowed


def bounds_in_the_way(space: Space, best: Candidate, index: int) -> tuple[Bound, ...]:
    """The bounds past which a missed target comes nearer.

    Where the metric never changed, nothing led the search to a bound, so each one is tried.
    """
    target, found = space.targets[index], []
    is_flat, here = is_unaffected(space, index), abs(best.misses[index])
    for axis, place, low, high in zip(space.axes, best.point, space.low, space.high, strict=True):
        span = axis.span
        for side, end, way in (("lower", span.low, -1.0), ("upper", span.high, 1.0)):
            if not (is_flat or abs(place - axis.place(end)) <= NEAR * (high - low)):
                continue
            is_limit = end in span.field.spec.limits
            probes = _probes(axis, end, -way if is_limit else way)
            runs = space.measured(space.changes(best.values) | each for each in probes)
            misses = [abs(miss_of(target, run.values[target.name])) for run in runs]
            # Nothing can be run past a limit, so there it counts that backing off is worse.
            is_pressed = not is_flat and misses[0] > here + FELT
            if is_pressed if is_limit else min(misses) < here - FELT:
                found.append(Bound(span.path, side, end, is_limit))
    return tuple(found)


def _probes(axis: Axis, end: float, way: float) -> list[dict[str, float]]:
    free = axis.span.unbounded()
    return [free.changes(free.tidy(axis.at(axis.place(end) + way * far))) for far in BEYOND]
