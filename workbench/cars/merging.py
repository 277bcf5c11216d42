"""Three-way merges of cars: the changes that led from one to another, made on a third."""

import operator
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from math import isclose
from typing import Any

from physics.car.paths import ROOT, edited
from physics.car.vehicle import Vehicle
from physics.core.groups import OwnGroup, children, with_child
from physics.core.params import Field, Kind
from workbench.cars.script_merging import Same, merged_scripts, under


def merged(
    base: Vehicle,
    changed: Vehicle,
    onto: Vehicle,
    same: Same = operator.eq,
    always: Collection[str] = (),
) -> Vehicle:
    """`onto` with every value in which `changed` differs from `base`, or whose path is `always`."""
    result: Vehicle = _merged(ROOT, base, changed, onto, same, always)
    if result.scripts is None and onto.scripts is not None:
        result = replace(result, code=None)
    elif onto.code is None and changed.code != base.code and result.scripts is not None:
        result = replace(result, code=changed.code)
    return edited(result, {})  # Completes the model's settings.


def same_in_a_file(a: object, b: object) -> bool:
    """Allows for a trip through a 32-bit float, with a scale divided out and multiplied in."""
    if isinstance(a, float) and isinstance(b, float):
        return isclose(a, b, rel_tol=1e-6, abs_tol=1e-6)
    return a == b


def _merged(
    field: Field, base: Any, changed: Any, onto: Any, same: Same, always: Collection[str]
) -> Any:
    if same(base, changed) and not always:
        return onto
    if field.type is OwnGroup and onto is None and base is not None:
        return None  # It was saved before scripts ran.
    if field.type is OwnGroup and changed and onto:
        return merged_scripts(field, base, changed, onto, same, always)
    if None in (base, changed, onto):
        return onto if base == changed else changed
    if field.kind is Kind.LIST and field.row.kind is Kind.GROUP:
        return _merged_rows(field.row, base, changed, onto, same, always)
    old, new, kept = (children(field, each) for each in (base, changed, onto))
    if not kept or not len(old) == len(new) == len(kept):
        return changed
    for name, (member, value) in kept.items():
        result = _merged(member, old[name][1], new[name][1], value, same, under(always, name))
        onto = onto if result is value else with_child(field, onto, name, result)
    return onto


def _merged_rows(
    field: Field,
    base: Sequence[Any],
    changed: Sequence[Any],
    onto: Sequence[Any],
    same: Same,
    always: Collection[str],
) -> tuple[Any, ...]:
    """In the order of `onto`. A changed row that `onto` has lost comes last, with the new ones."""
    ours = {old: new for new, old in _origins(changed, base).items()}
    theirs = _origins(onto, base)
    rows = []
    for index, row in enumerate(onto):
        if (old := theirs.get(index)) is None:
            rows.append(row)
        elif old in ours:
            rows.append(
                _merged(field, base[old], changed[ours[old]], row, same, under(always, ours[old]))
            )
    settled = {
        new for old, new in ours.items() if old in theirs.values() or base[old] == changed[new]
    }
    return (*rows, *(row for index, row in enumerate(changed) if index not in settled))


def _origins(rows: Sequence[Any], base: Sequence[Any]) -> dict[int, int]:
    """For each row, the row of `base` that it was. Moving a wheel can change their order."""
    names = [getattr(row, "name", None) for row in base]
    pairs: dict[int, int] = {}
    matches: tuple[Callable[[int, int], bool], ...] = (
        lambda new, old: new == old and rows[new] == base[old],
        lambda new, old: (
            names.count(names[old]) == 1 and getattr(rows[new], "name", "") == names[old]
        ),
        lambda new, old: rows[new] == base[old],
        lambda new, old: len(rows) == len(base),
    )
    for is_match in matches:
        for new in sorted(set(range(len(rows))) - set(pairs)):
            free = sorted(set(range(len(base))) - set(pairs.values()))
            if (old := next((old for old in free if is_match(new, old)), None)) is not None:
                pairs[new] = old
    return pairs
