"""Unity's AnimationCurve."""

from collections.abc import Sequence
from math import inf

import numpy as np

from physics.core.compiling import kernel, separate_kernel
from physics.core.params import Choice

# Op.CURVE takes the time and the two wrap modes, and then these for each key, in order of time.
KEY_OPERANDS = ("time", "value", "in_tangent", "out_tangent", "in_weight", "out_weight")
UNWEIGHTED = 1.0 / 3.0  # With this on both sides, a Bézier segment is the Hermite one.
_HEAD, _KEY = 3, len(KEY_OPERANDS)
_HALVINGS = 30


class Wrap(Choice):
    """Numbered as a file stores it."""

    PING_PONG = 0
    LOOP = 1
    CLAMP = 2


@separate_kernel
def evaluate_curve(numbers: Sequence[float], at: Sequence[int], first: int, count: int) -> float:
    """Operand i is `numbers[at[first + i]]`."""
    keys, start = (count - _HEAD) // _KEY, first + _HEAD
    if keys <= 0:
        return 0.0
    last = start + (keys - 1) * _KEY
    t, begin, end = numbers[at[first]], numbers[at[start]], numbers[at[last]]
    wrap = numbers[at[first + 1]] if t < begin else numbers[at[first + 2]]
    if (t < begin or t > end) and end > begin and wrap != Wrap.CLAMP.value:
        span = end - begin
        t = np.float64(np.mod(t - begin, span if wrap == Wrap.LOOP.value else 2.0 * span))
        t = begin + (t if t <= span else 2.0 * span - t)
    if not t > begin:
        return numbers[at[start + 1]]
    if t >= end:
        return numbers[at[last + 1]]
    while start + _KEY < last and numbers[at[start + _KEY]] <= t:
        start += _KEY
    return np.float64(np.float32(_between(numbers, at, start, start + _KEY, t)))


@kernel
def _between(numbers: Sequence[float], at: Sequence[int], left: int, right: int, t: float) -> float:
    low, high = numbers[at[left + 1]], numbers[at[right + 1]]
    leaving, arriving = numbers[at[left + 3]], numbers[at[right + 2]]
    width = numbers[at[right]] - numbers[at[left]]
    if abs(leaving) == inf or abs(arriving) == inf or not width > 0.0:
        return low
    share = (t - numbers[at[left]]) / width
    out_weight, in_weight = numbers[at[left + 5]], numbers[at[right + 4]]
    if abs(out_weight - UNWEIGHTED) > 1e-6 or abs(in_weight - UNWEIGHTED) > 1e-6:
        wanted, share, step = share, 0.5, 0.25
        for _ in range(_HALVINGS):
            is_short = _bezier(0.0, out_weight, 1.0 - in_weight, 1.0, share) < wanted
            share += step if is_short else -step
            step *= 0.5
    second, third = low + leaving * out_weight * width, high - arriving * in_weight * width
    return _bezier(low, second, third, high, share)


@kernel
def _bezier(a: float, b: float, c: float, d: float, u: float) -> float:
    v = 1.0 - u
    return v * v * (v * a + 3.0 * u * b) + u * u * (3.0 * v * c + u * d)
