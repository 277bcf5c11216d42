"""From values that should be in force to the edits that put them there, through the scripts."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from math import isclose
from typing import Any

from physics.car import paths
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.core.params import InputError, Kind
from workbench.cars.labels import label_of
from workbench.common.rounding import significant
from workbench.scripting.build import Overwrite
from workbench.scripting.overwritten import findings_of, lock_on, origin_of

MOST_TRIES = 6
NEAR_ENOUGH = 0.02  # Of the change.


class OverwrittenError(InputError):
    """Only a change to a line of a script would give the field this value."""

    def __init__(self, path: str, overwrite: Overwrite) -> None:
        super().__init__(f"{label_of(path)} is locked. {origin_of(overwrite)}")
        self.path, self.overwrite = path, overwrite


def in_force(vehicle: Vehicle, path: str) -> Any:
    """The first value that the path selects, once the scripts have started; None for no value."""
    return next(iter(paths.values_at(paths.resolved(as_started(vehicle)), path)), None)


def redirected(vehicle: Vehicle, wanted: Mapping[str, Any]) -> dict[str, Any]:
    """A field that a script sets gives way to the script's field that it comes from."""
    if not findings_of(vehicle).overwritten and not _is_adjusted(vehicle):
        return dict(wanted)
    plain: dict[str, Any] = {}
    aims: dict[str, Any] = {}
    for path, value in wanted.items():
        singles = dict(single_values(vehicle, path, value))
        if any(_is_scripts_doing(vehicle, each) for each in singles):
            for each, single in singles.items():
                (aims if _is_scripts_doing(vehicle, each) else plain)[each] = single
        else:
            plain[path] = value
    solved: dict[str, Any] = {}
    for path, value in aims.items():
        if value != in_force(vehicle, path):
            solved |= _reaching(paths.edited(vehicle, plain | solved), path, value, solved)
    return plain | solved


def unless_locked(vehicle: Vehicle, wanted: Mapping[str, Any]) -> dict[str, Any]:
    """As `redirected`, but it leaves the scripts' fields to the user."""
    for path, value in wanted.items() if findings_of(vehicle).overwritten else ():
        for each, single in single_values(vehicle, path, value):
            if (lock := lock_on(vehicle, [each])) and single != in_force(vehicle, each):
                raise OverwrittenError(each, lock)
    return redirected(vehicle, wanted)


def _is_adjusted(vehicle: Vehicle) -> bool:
    return bool(vehicle.code and paths.differences(vehicle, as_started(vehicle)))


def single_values(vehicle: Vehicle, path: str, value: Any) -> Iterator[tuple[str, Any]]:
    """By wheel, and with a vector or a curve taken apart. A whole list is left as it is."""
    field = paths.field_at(vehicle, path)
    if field.kind is Kind.LIST or value is None or isinstance(value, Mapping):
        yield path, value
        return
    for each in paths.expanded(vehicle, path):
        yield from paths.leaves(value, field, f"{each}.").items()


def _is_scripts_doing(vehicle: Vehicle, path: str) -> bool:
    """Also where a script only scales or shifts the file's value."""
    if paths.field_at(vehicle, path).kind in (Kind.LIST, Kind.GROUP):
        return False
    if lock_on(vehicle, [path]):
        return True
    try:
        return paths.values_at(vehicle, path) != paths.values_at(as_started(vehicle), path)
    except InputError:  # A row that the edit adds.
        return False


def _reaching(vehicle: Vehicle, path: str, aim: Any, taken: Mapping[str, Any]) -> dict[str, Any]:
    """A field that was moved for another value stays, and this value comes as near as it may."""
    lock = lock_on(vehicle, [path])
    sources = list(lock.sources) if lock else [path]
    if any(source in taken for source in sources):
        return {}
    for source in sources:
        with suppress(InputError):
            if (value := _solved(vehicle, source, path, aim)) is not None:
                return {source: value}
    if lock:
        raise OverwrittenError(path, lock)
    return {path: aim}


def _solved(vehicle: Vehicle, source: str, path: str, aim: Any) -> Any:
    """By the secant method. A value that is no number can only be passed on as it is."""
    field = paths.field_at(vehicle, source)

    def result(value: Any) -> Any:
        return in_force(paths.edited(vehicle, {source: value}), path)

    if field.kind not in (Kind.NUMBER, Kind.INTEGER) or isinstance(aim, bool | str):
        return aim if result(aim) == aim else None
    before = next(iter(paths.values_at(paths.resolved(vehicle), source)), None)
    if before is None:
        return None
    was = in_force(vehicle, path)
    slack = NEAR_ENOUGH * abs(aim - was)
    value = before * aim / was if before and was and aim else before + aim - was
    for _ in range(MOST_TRIES):
        value = round(value) if field.kind is Kind.INTEGER else significant(value, 5)
        if isclose(now := result(value), aim, rel_tol=1e-4, abs_tol=slack):
            return value
        if now == was:
            return None
        before, was, value = value, now, value + (aim - now) * (value - before) / (now - was)
    return None
