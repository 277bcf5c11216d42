"""Three-way merges of cars: the changes that led from one to another, made on a third."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import is_dataclass, replace
from math import isclose
from typing import Any

from physics.params import declared
from physics.paths import edited
from physics.vectors import Vec3
from physics.vehicle import Vehicle

Same = Callable[[Any, Any], bool]


def merged(base: Vehicle, changed: Vehicle, onto: Vehicle, same: Same = operator.eq) -> Vehicle:
    """`onto` with every value in which `changed` differs from `base`."""
    return edited(_merged(base, changed, onto, same), {})  # Completes the model's settings.


def same_in_a_file(a: object, b: object) -> bool:
    """Allows for a trip through a 32-bit float, with a scale divided out and multiplied in."""
    if isinstance(a, float) and isinstance(b, float):
        return isclose(a, b, rel_tol=1e-6, abs_tol=1e-6)
    return a == b


def _merged(base: Any, changed: Any, onto: Any, same: Same) -> Any:
    if same(base, changed):
        return onto
    if None in (base, changed, onto):
        return changed
    if is_dataclass(onto):
        members = {
            name: _merged(getattr(base, name), getattr(changed, name), getattr(onto, name), same)
            for name in declared(onto.__class__)
        }
        return replace(onto, **members)  # type: ignore[type-var]
    if not isinstance(onto, tuple):
        return changed
    if any(map(is_dataclass, (*base, *changed))):
        return _merged_rows(base, changed, onto, same)
    if not len(base) == len(changed) == len(onto):
        return changed
    numbers = [_merged(a, b, c, same) for a, b, c in zip(base, changed, onto, strict=True)]
    return Vec3(*numbers) if isinstance(onto, Vec3) else tuple(numbers)


def _merged_rows(
    base: Sequence[Any], changed: Sequence[Any], onto: Sequence[Any], same: Same
) -> tuple[Any, ...]:
    """In the order of `onto`. A changed row that `onto` has lost comes last, with the new ones."""
    ours = {old: new for new, old in _origins(changed, base).items()}
    theirs = _origins(onto, base)
    rows = []
    for index, row in enumerate(onto):
        if (old := theirs.get(index)) is None:
            rows.append(row)
        elif old in ours:
            rows.append(_merged(base[old], changed[ours[old]], row, same))
    settled = {
        new for old, new in ours.items() if old in theirs.values() or base[old] == changed[new]
    }
    return (*rows, *(row for index, row in enumerate(changed) if index not in settled))


def _origins(rows: Sequence[Any], base: Sequence[Any]) -> dict[int, int]:
    """For each row, the row of `base` that it was. Moving a wheel can change their order."""
    names = [getattr(row, "name", None) for row in base]
    pairs: dict[int, int] = {}
    signs: tuple[Callable[[int, int], bool], ...] = (
        lambda new, old: new == old and rows[new] == base[old],
        lambda new, old: (
            names.count(names[old]) == 1 and getattr(rows[new], "name", "") == names[old]
        ),
        lambda new, old: rows[new] == base[old],
        lambda new, old: len(rows) == len(base),
    )
    for is_match in signs:
        for new in sorted(set(range(len(rows))) - set(pairs)):
            free = sorted(set(range(len(base))) - set(pairs.values()))
            if (old := next((old for old in free if is_match(new, old)), None)) is not None:
                pairs[new] = old
    return pairs
