"""What differs between two cars, in as few lines as will say it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from physics import paths
from physics.axles import selected
from physics.params import InputError, Kind
from physics.vehicle import Vehicle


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


def with_wheels_grouped(
    a: Vehicle, b: Vehicle, pairs: Mapping[str, tuple[Any, Any]]
) -> list[Difference]:
    """Wheels that differ alike go under the widest selector that names them."""
    groups = [(name, selected(a.wheels, name)) for name in ("all", "front", "rear")]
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
    """The component that one of the cars lacks, or the list that it lacks a row of."""
    parent, *names = path.split(".")
    for name in names:
        if _value(a, parent) is None or _value(b, parent) is None:
            break
        child = f"{parent}.{name}"
        if paths.field_at(parent).kind is Kind.LIST and None in (
            _value(a, child),
            _value(b, child),
        ):
            break
        parent = child
    return parent
