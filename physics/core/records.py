"""The form that kernels read: numpy records, laid out after the dataclasses that annotate them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from operator import attrgetter
from types import UnionType
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

Records = np.ndarray[Any, Any]
Member = TypeVar("Member")
_RESTARTS = "restarts"
# A member of the state that goes back to zero when the car's scripts start afresh.
Restarting = Annotated[Member, _RESTARTS]


@cache
def layout(group: type) -> np.dtype[Any]:
    """np.record keeps `wheel.radius` working with compilation off."""
    members = [(name, *_member_layout(hint)) for name, hint in _members(group)]
    return np.dtype((np.record, np.dtype(members, align=True)))


def zeroed(group: type, shape: int | tuple[int, int]) -> Records:
    return np.zeros(shape, layout(group))


def packed(group: type, rows: Any) -> Any:
    """An array of records that holds the given instances of a group."""
    numbers_of, flat = _flattening(group)
    return np.array([numbers_of(row) for row in rows], flat).view(layout(group))


def raw(records: Records) -> Records:
    """The same memory without its fields, which numpy would copy one at a time, far slower."""
    return records.view(_opaque(records.itemsize))


def copied(records: Records) -> Records:
    return raw(records).copy().view(records.dtype)


def joined(parts: Sequence[Records]) -> Records:
    """A single part is given back as it is."""
    if len(parts) == 1:
        return parts[0]
    return np.concatenate([raw(part) for part in parts]).view(parts[0].dtype)


@cache
def restarting_words(group: type) -> Records:
    """Which of a record's numbers, all of eight bytes, are in members marked `Restarting`."""
    marked = zeroed(group, 1)
    _mark_restarting(group, marked)
    return np.flatnonzero(marked.view(np.int64))


def _mark_restarting(group: type, records: Records) -> None:
    hints = get_type_hints(group, include_extras=True)
    for name, hint in _members(group):
        inner = _rows_in(hint)[0] if get_origin(hint) is Annotated else hint
        if _RESTARTS in get_args(hints[name]):
            records[name] = 1
        elif isinstance(inner, type) and is_dataclass(inner):
            _mark_restarting(inner, records[name])


@cache
def _opaque(size: int) -> np.dtype[np.void]:
    return np.dtype((np.void, size))


@cache
def _members(group: type) -> list[tuple[str, Any]]:
    """Text, optional parts and lists of no fixed length stay outside a record."""
    hints = get_type_hints(group, include_extras=True)
    names = [member.name for member in fields(group)] if is_dataclass(group) else list(hints)
    return [
        (name, _unmarked(hints[name]))
        for name in names
        if hints[name] is not str and get_origin(hints[name]) not in (tuple, UnionType)
    ]


def _unmarked(hint: Any) -> Any:
    if _RESTARTS not in (arguments := get_args(hint)):
        return hint
    return Annotated[arguments[:2]] if len(arguments) > 2 else arguments[0]


def _rows_in(hint: Any) -> tuple[Any, int]:
    """The class and the count in Annotated[list[Row], count]."""
    rows, count = get_args(hint)
    return get_args(rows)[0], count


def _member_layout(hint: Any) -> tuple[Any, ...]:
    if get_origin(hint) is Annotated:
        row, count = _rows_in(hint)
        return _member_layout(row)[0], (count,)
    if _is_group(hint):
        return (layout(hint),)
    return ("i8" if issubclass(hint, int) else "f8",)  # Switches too, so that all stays aligned.


@cache
def _is_group(hint: type) -> bool:
    return is_dataclass(hint) or issubclass(hint, tuple)


@cache
def _flattening(group: type) -> tuple[Callable[[Any], Any], np.dtype[Any]]:
    """How to get all of an instance's numbers at once, and a layout of them with no nesting."""
    numbers = list(_numbers(group, ""))
    return attrgetter(*(path for path, _ in numbers)), np.dtype(numbers)


def _numbers(group: type, prefix: str) -> Iterator[tuple[Any, ...]]:
    for name, hint in _members(group):
        if _is_group(hint):
            yield from _numbers(hint, f"{prefix}{name}.")
        else:
            yield (prefix + name, *_member_layout(hint))
