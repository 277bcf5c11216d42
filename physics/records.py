"""The form that kernels read: numpy records, laid out after the dataclasses that annotate them."""

from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np

Records = np.ndarray[Any, Any]


@cache
def layout(group: type) -> np.dtype[Any]:
    """np.record keeps `wheel.radius` working with compilation off."""
    members = [(name, *_member_layout(hint)) for name, hint in _members(group)]
    return np.dtype((np.record, np.dtype(members, align=True)))


def zeroed(group: type, shape: int | tuple[int, int]) -> Records:
    return np.zeros(shape, layout(group))


def packed(group: type, rows: Any) -> Any:
    """An array of records that holds the given instances of a group."""
    return np.array([_as_tuple(group, row) for row in rows], layout(group))


@cache
def _members(group: type) -> list[tuple[str, Any]]:
    """Text, optional parts and lists of no fixed length stay outside a record."""
    hints = get_type_hints(group, include_extras=True)
    names = [member.name for member in fields(group)] if is_dataclass(group) else list(hints)
    return [
        (name, hints[name])
        for name in names
        if hints[name] is not str and get_origin(hints[name]) not in (tuple, UnionType)
    ]


def _member_layout(hint: Any) -> tuple[Any, ...]:
    if get_origin(hint) is Annotated:  # Annotated[list[Row], count]
        rows, count = get_args(hint)
        return layout(get_args(rows)[0]), (count,)
    if _is_group(hint):
        return (layout(hint),)
    return ("i8" if issubclass(hint, int) else "f8",)  # Switches too, so that all stays aligned.


@cache
def _is_group(hint: type) -> bool:
    return is_dataclass(hint) or issubclass(hint, tuple)


def _as_tuple(group: type, instance: object) -> tuple[Any, ...]:
    return tuple(
        _as_tuple(hint, getattr(instance, name)) if _is_group(hint) else getattr(instance, name)
        for name, hint in _members(group)
    )
