"""What differs between two cars, in as few lines as will say it."""

import re
from collections.abc import Container, Iterable, Mapping
from math import isclose
from typing import Any, NamedTuple

from physics.car import paths
from physics.car.overrides import is_override
from physics.car.vehicle import Vehicle
from physics.core.groups import children
from physics.core.params import InputError, Kind
from physics.parts.axles import AXLE_SELECTORS, selected


class Difference(NamedTuple):
    """None stands for a part that the car lacks."""

    path: str
    a: Any
    b: Any


def grouped_differences(a: Vehicle, b: Vehicle) -> list[Difference]:
    """A part that one car lacks is one line, and so are wheels that differ alike."""
    wholes = dict.fromkeys(
        _whole_part(a, b, path) if None in pair else path
        for path, pair in paths.differences(a, b).items()
    )
    pairs = {
        path: (_value(a, path), _value(b, path))
        for path in wholes
        if not any(path[:end] in wholes for end, letter in enumerate(path) if letter == ".")
    }
    return with_wheels_grouped(a, b, pairs)


def edits_between(a: Vehicle, b: Vehicle) -> list[Difference]:
    """With all that an edit brought along, such as the rest of a new component."""
    before = paths.resolved(a)
    pairs = paths.differences(before, paths.resolved(b))
    kept = paths.differences(a, b)  # Not an inertia that only followed.
    return with_wheels_grouped(before, b, {p: pairs[p] for p in pairs if p in kept})


def acting_differences(
    a: Vehicle, b: Vehicle, idle_in_a: Container[str] = (), idle_in_b: Container[str] = ()
) -> list[Difference]:
    """Without rounding, and the values that neither car uses, such as another model's settings.

    An idle component is one whose work the car's scripts do.
    """
    return [
        each
        for each in grouped_differences(a, b)
        if not _is_rounding(each)
        and any(
            each.path.partition(".")[0] not in idle and acts_on(car, each.path)
            for car, idle in ((a, idle_in_a), (b, idle_in_b))
        )
    ]


def _is_rounding(difference: Difference) -> bool:
    """Unity's 32-bit numbers differ in digits that are never shown."""
    _, a, b = difference
    return isinstance(a, float) and isinstance(b, float) and isclose(a, b, rel_tol=1e-5)


def acts_on(vehicle: Vehicle, path: str) -> bool:
    """Whether the car has the value, and its model and its switches let it count."""
    names = path.split(".")
    try:
        for end, field in enumerate(paths.fields_along(vehicle, path)):
            holders = paths.values_at(vehicle, ".".join(names[:end])) if end else [vehicle]
            # The rows of a list and the axes of a vector carry their holder's conditions.
            is_member = holders and not isinstance(holders[0], tuple)
            if is_member and not any(field.in_use(each, vehicle) for each in holders):
                return False
        return bool(paths.values_at(vehicle, path))
    except InputError:
        return False


def with_wheels_grouped(
    a: Vehicle, b: Vehicle, pairs: Mapping[str, tuple[Any, Any]]
) -> list[Difference]:
    """Wheels that differ alike go under the widest selector that names them."""
    groups = [(name, selected(a.wheels, name)) for name in AXLE_SELECTORS]
    groups = [(name, wheels) for name, wheels in groups if wheels == selected(b.wheels, name)]
    found = {}
    for path, pair in pairs.items():
        alike: list[str] = []
        if re.match(r"wheels\.\d", path):
            _, index, field = path.split(".", 2)
            alike = [
                f"wheels.{name}.{field}"
                for name, wheels in groups
                if int(index) in wheels
                and all(pairs.get(f"wheels.{i}.{field}") == pair for i in wheels)
            ]
        found[alike[0] if alike else path] = pair
    return [Difference(path, *pair) for path, pair in found.items()]


def taken_from(source: Vehicle, differences: Iterable[Difference]) -> dict[str, Any]:
    """The changes that give the other car these of the source's values."""
    wanted = [each.path for each in differences]
    for switch, names in paths.AUTOMATIC.items():
        if f"rigidbody.{switch}" in wanted:  # Alone, it would keep the values that it worked out.
            wanted += [f"rigidbody.{name}" for name in names]
    return {path: _value(source, path) for path in wanted}


def _value(vehicle: Vehicle, path: str) -> Any:
    try:
        return next(iter(paths.values_at(vehicle, path)), None)
    except InputError:  # A row that only the other car has.
        return None


def _whole_part(a: Vehicle, b: Vehicle, path: str) -> str:
    """The component that one of the cars lacks or has other fields in, or the shorter list."""
    if is_override(path) and all(each.scripts is not None or each.code for each in (a, b)):
        return path
    names, field, ours, theirs = path.split("."), paths.ROOT, a, b
    for end, name in enumerate(names):
        here, there = children(field, ours), children(field, theirs)
        if name not in here or name not in there:
            is_own = field.kind is Kind.GROUP and None not in (ours, theirs)
            return names[0] if is_own else ".".join(names[:end])
        if here[name][0].kind is not there[name][0].kind:
            return names[0]
        (field, ours), (_, theirs) = here[name], there[name]
    return path
