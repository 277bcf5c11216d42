"""Merges of scripts' values, by name, since a script's fields change as its source does."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from physics.car.overrides import overrides_in, with_overrides
from physics.core.groups import OwnGroup, child, children, with_child
from physics.core.own_choices import OwnChoice
from physics.core.params import Field, InputError, Kind, checked

Same = Callable[[Any, Any], bool]
_ABSENT: Any = object()


def merged_scripts(
    field: Field,
    base: OwnGroup | None,
    changed: OwnGroup,
    onto: OwnGroup,
    same: Same,
    always: Collection[str] = (),
) -> OwnGroup:
    """It has the fields of `onto`. A value that `base` lacks counts as changed."""
    was, now = overrides_in(base), overrides_in(changed)
    overrides = {
        name: v for name, v in overrides_in(onto).items() if name in now or name not in was
    }
    overrides |= {name: v for name, v in now.items() if repr(v) != repr(was.get(name))}
    values = _merged(field, base, changed, with_overrides(onto, {}), same, always)
    return with_overrides(values, overrides)


def under(paths: Collection[str], name: object) -> list[str]:
    return [rest for head, _, rest in (p.partition(".") for p in paths) if head == str(name)]


def _merged(
    field: Field, base: Any, changed: Any, onto: Any, same: Same, always: Collection[str]
) -> Any:
    if changed is _ABSENT or changed is onto or (same(base, changed) and not always):
        return onto
    if field.kind not in (Kind.GROUP, Kind.LIST, Kind.VECTOR):
        with suppress(InputError):  # Its type has changed, and the old value is of no use.
            return checked(field, int(changed) if isinstance(changed, OwnChoice) else changed, "")
        return onto
    if type(changed) is not type(onto):
        return onto
    if field.kind is Kind.LIST and not (
        type(base) is tuple and len(base) == len(changed) == len(onto)
    ):
        if type(base) is tuple and _values(base) == _values(changed) and not always:
            return onto
        if field.spec.limits[0] != field.spec.limits[1]:  # Or else its rows stand for objects.
            row = field.row
            return tuple(_merged(row, _ABSENT, each, row.default, same, ()) for each in changed)
    for name, (member, value) in children(field, onto).items():
        old, new = _child(base, name), _child(changed, name)
        result = _merged(member, old, new, value, same, under(always, name))
        onto = onto if result is value else with_child(field, onto, name, result)
    return onto


def _child(value: Any, name: str) -> Any:
    with suppress(LookupError, AttributeError, TypeError):
        return child(value, name)
    return _ABSENT


def _values(value: Any) -> Any:
    """Without the declarations."""
    if isinstance(value, OwnGroup):
        return {name: _values(member) for name, member in value.by_name.items()}
    return list(map(_values, value)) if isinstance(value, tuple) else value
