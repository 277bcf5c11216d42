"""The keys of an AnimationCurve, and the changes that its editor makes to them."""

from collections.abc import Iterable
from math import inf, isinf
from typing import NamedTuple

from physics.core.groups import OwnGroup
from physics.vm.curves import UNWEIGHTED, Wrap, evaluate_curve

IN, OUT = 1, 2  # A key's two sides, as the bits of Unity's WeightedMode.


class Key(NamedTuple):
    time: float
    value: float
    in_tangent: float = 0.0
    out_tangent: float = 0.0
    in_weight: float = UNWEIGHTED
    out_weight: float = UNWEIGHTED
    weighted_mode: int = 0

    def tangent(self, side: int) -> float:
        return self.in_tangent if side == IN else self.out_tangent

    def weight(self, side: int) -> float:
        stored = self.in_weight if side == IN else self.out_weight
        return stored if self.weighted_mode & side else UNWEIGHTED


Keys = tuple[Key, ...]


def keys_of(curve: OwnGroup) -> Keys:
    return tuple(Key(**row.by_name) for row in curve.by_name["keys"])


def values_at(keys: Keys, times: Iterable[float]) -> list[float]:
    """Between the first key and the last, exactly as the scripts get them."""
    numbers = [0.0, float(Wrap.CLAMP), float(Wrap.CLAMP)]
    for key in keys:
        numbers += [*key[:4], key.weight(IN), key.weight(OUT)]
    found = []
    for time in times:
        numbers[0] = time
        found.append(float(evaluate_curve(numbers, range(len(numbers)), 0, len(numbers))))
    return found


def with_key(keys: Keys, key: Key, replacing: int | None = None) -> tuple[Keys, int] | None:
    """In order of time, and the key's place among them. None if another key has that time."""
    others = [each for index, each in enumerate(keys) if index != replacing]
    if any(each.time == key.time for each in others):
        return None
    place = sum(each.time < key.time for each in others)
    return (*others[:place], key, *others[place:]), place


def key_on(keys: Keys, time: float) -> Key:
    """A key that leaves an unweighted curve as it was."""
    before, after = [k for k in keys if k.time < time], [k for k in keys if k.time > time]
    (value,) = values_at(keys, [time])
    if not (before and after):
        return Key(time, value)
    left, right = before[-1], after[0]
    if isinf(left.out_tangent) or isinf(right.in_tangent):
        return Key(time, value, inf, inf)
    width = right.time - left.time
    u = (time - left.time) / width
    slope = (  # Of the Hermite segment.
        6 * u * (1 - u) * (right.value - left.value) / width
        + (1 - u) * (1 - 3 * u) * left.out_tangent
        + u * (3 * u - 2) * right.in_tangent
    )
    return Key(time, value, slope, slope)


def _slope(a: Key, b: Key) -> float:
    return (b.value - a.value) / (b.time - a.time) if a.time != b.time else 0.0


def shapes_of(keys: Keys, index: int) -> dict[str, Key]:
    """The key with each of the usual pairs of tangents."""
    key, before, after = keys[index], keys[max(index - 1, 0)], keys[min(index + 1, len(keys) - 1)]
    tangents = {
        "Smooth": (_slope(before, after),) * 2,
        "Flat": (0.0, 0.0),
        "Linear": (_slope(before, key), _slope(key, after)),
        "Constant": (inf, inf),
    }
    return {name: key._replace(in_tangent=a, out_tangent=b) for name, (a, b) in tangents.items()}
