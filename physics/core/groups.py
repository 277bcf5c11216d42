"""The one way down into a car's values, whether a class declares their fields or they do."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from physics.core.params import Field, Kind, Spec, declared, kind_of

MOST_OWN_ROWS = 1000


@dataclass(frozen=True)
class OwnGroup:
    """A group that carries its own fields, such as those of a user's script."""

    fields: tuple[Field, ...] = ()
    values: tuple[Any, ...] = ()  # One for each field.

    @classmethod
    def of(cls, *fields: Field) -> "OwnGroup":
        """With every value at its default."""
        return cls(fields, tuple(field.default for field in fields))

    @cached_property
    def by_name(self) -> Mapping[str, Any]:
        return {field.name: value for field, value in zip(self.fields, self.values, strict=True)}

    @cached_property
    def _hash(self) -> int:
        return hash((self.fields, self.values))

    def __hash__(self) -> int:
        """Worked out once, since a car is a cache key."""
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        """Leaves the hash out: text hashes differently in each process."""
        return OwnGroup, (self.fields, self.values)


def own_field(
    name: str,
    default: Any,
    *,
    new_row: Any = None,
    row_spec: Spec | None = None,
    tip: str = "",
    **spec: Any,
) -> Field:
    """A field of an `OwnGroup`, of the same kind as its default. Giving `new_row` makes a list."""
    if new_row is not None:
        rows = Spec(tip, **{"limits": (0, MOST_OWN_ROWS), **spec})
        return Field(name, Kind.LIST, type(new_row), tuple(default), rows, False, new_row, row_spec)
    return Field(name, kind_of(type(default)), type(default), default, Spec(tip, **spec))


def members(field: Field, value: Any = None) -> Mapping[str, Field]:
    """The fields of a group by name, in the inspector's order. With no value, its default's."""
    if field.type is not OwnGroup:
        return declared(field.type)
    return {member.name: member for member in (value or field.default or OwnGroup()).fields}


def child(value: Any, name: str) -> Any:
    """A member of a group, an axis of a vector, or a row of a list by its index."""
    if isinstance(value, OwnGroup):
        return value.by_name[name]
    return value[int(name)] if name.isdigit() else getattr(value, name)


def children(field: Field, value: Any) -> Mapping[str, tuple[Field, Any]]:
    """Each field and value one level down. A single value has none, nor has a missing component."""
    if value is None:
        return {}
    if field.kind is Kind.GROUP:
        return {name: (each, child(value, name)) for name, each in members(field, value).items()}
    if field.kind not in (Kind.LIST, Kind.VECTOR):
        return {}
    row, names = field.row, "xyz" if field.kind is Kind.VECTOR else map(str, range(len(value)))
    return {name: (row, each) for name, each in zip(names, value, strict=True)}


def with_child(field: Field, value: Any, name: str, new: Any) -> Any:
    """A copy of the value with one child replaced. The new one is not checked."""
    if field.kind is Kind.LIST:
        return (*value[: int(name)], new, *value[int(name) + 1 :])
    if field.kind is Kind.VECTOR:
        return value._replace(**{name: new})
    if isinstance(value, OwnGroup):
        return OwnGroup(value.fields, tuple({**value.by_name, name: new}.values()))
    return replace(value, **{name: new})
