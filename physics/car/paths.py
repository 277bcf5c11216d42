"""Field paths, such as `wheels.rear.sideways_friction.stiffness`: reading and changing by name."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from itertools import groupby
from math import isinf
from typing import Any, cast

from physics.car.adapting import with_settings_for
from physics.car.overrides import (
    NAMES,
    is_override,
    overridden,
    override_field,
    overrides_in,
    with_overrides,
)
from physics.car.vehicle import Vehicle
from physics.core.groups import OwnGroup, child, children, members, with_child
from physics.core.own_choices import OwnChoice
from physics.core.params import Choice, Field, InputError, Kind, Model, Spec, checked, declared
from physics.core.vectors import Vec3
from physics.parts.axles import SELECTORS, selected
from physics.parts.mass import with_automatic_values
from physics.parts.wheel import FEWEST_WHEELS, MOST_WHEELS, Wheel

ROOT = Field("", Kind.GROUP, Vehicle, Vehicle(), Spec(""))
_HOLDERS = (Kind.GROUP, Kind.VECTOR, Kind.LIST)
AUTOMATIC = {
    "automatic_center_of_mass": ("center_of_mass",),
    "automatic_tensor": ("inertia_tensor", "inertia_tensor_rotation"),
}
# They set the wheels' torques or steering, which a car's own scripts would do otherwise.
BUILT_IN_DRIVING = ("car_controller", "drivetrain", "traction_control", "anti_lock_brakes")
SCRIPTS_ENABLED = "scripts.enabled"


def field_at(vehicle: Vehicle, path: str) -> Field:
    """Also of a component or a row that the car lacks."""
    return fields_along(vehicle, path)[-1]


def fields_along(vehicle: Vehicle, path: str) -> list[Field]:
    """The field that each name of the path stands for."""
    found = [ROOT]
    value: Any = vehicle
    names = path.split(".")
    for end, name in enumerate(names, 1):
        parent = found[-1]
        if end > 1 and _is_override(vehicle, path):
            blank = OwnGroup() if end < len(names) else ""
            value = value.by_name.get(name, blank) if isinstance(value, OwnGroup) else blank
            found.append(override_field(".".join(names[1:end]), value))
            continue
        found.append(_field_under(parent, value, name, path))
        value = child(value, name) if value and parent.kind is Kind.GROUP else None
    return found[1:]


def _is_override(vehicle: Vehicle, path: str) -> bool:
    return is_override(path) and (vehicle.scripts is not None or vehicle.code is not None)


def _is_of_all_rows(parent: Field, name: str) -> bool:
    """`scripts.Wheel.spring` is short for `scripts.Wheel.all.spring`."""
    is_own_list = parent.kind is Kind.LIST and parent.type is OwnGroup
    return is_own_list and name != "all" and name in parent.new_row.by_name


def values_at(vehicle: Vehicle, path: str) -> list[Any]:
    """The value under each wheel or row that the path selects; none for a missing component."""
    parent = ROOT
    found: list[Any] = [vehicle]
    if _is_override(vehicle, path):
        for name in path.split("."):
            found = [v for held in found if (v := _if_set(held, name)) is not None]
        return found
    for name in path.split("."):
        field = _field_under(parent, found[0] if found else None, name, path)
        if _is_of_all_rows(parent, name):
            found = [child(row, name) for rows in found for row in rows]
        elif parent.kind is Kind.LIST:
            found = [rows[i] for rows in found for i in _rows(parent, rows, name, path)]
        else:
            found = [value for group in found if (value := child(group, name)) is not None]
        parent = field
    return found


def _if_set(held: Any, name: str) -> Any:
    if isinstance(held, Vehicle):
        return held.scripts
    return held.by_name.get(name) if isinstance(held, OwnGroup) else None


def expanded(vehicle: Vehicle, path: str) -> list[str]:
    """The path once for each wheel, or each row of a script's, that it selects, by index."""
    head, *rest = path.split(".")
    if head == "scripts" and vehicle.scripts and not is_override(path):
        return list(_by_index(members(ROOT)[head], vehicle.scripts, head, rest, path))
    if head != "wheels" or not rest:
        return [path]
    indices = _rows(members(ROOT)[head], vehicle.wheels, rest[0], path)
    return [".".join((head, str(index), *rest[1:])) for index in indices]


def _by_index(field: Field, value: Any, above: str, names: list[str], path: str) -> Iterator[str]:
    if not names:
        yield above
        return
    names = ["all", *names] if _is_of_all_rows(field, names[0]) else names
    inner = _field_under(field, value, names[0], path)
    is_list = field.kind is Kind.LIST
    for name in map(str, _rows(field, value, names[0], path)) if is_list else names[:1]:
        yield from _by_index(inner, child(value, name), f"{above}.{name}", names[1:], path)


def resolved(vehicle: Vehicle) -> Vehicle:
    """The car with its automatic centre of mass and inertia filled in."""
    return replace(vehicle, rigidbody=with_automatic_values(vehicle.rigidbody, vehicle.colliders))


def edited(vehicle: Vehicle, changes: Mapping[str, object]) -> Vehicle:
    """A new car with the changes made in order, or an InputError.

    A group takes a mapping, a list takes its rows, and None removes a component. The row after a
    list's last one is added by setting it. On a car with code, a change to what only a built-in
    controller uses hands the driving to that, unless `scripts.enabled` is given too.
    """
    leaves = list(_flattened(changes, ""))
    own = [(path, value) for path, value in leaves if _model_of(path)]
    result = _assigned_all(
        vehicle, [(path, value) for path, value in leaves if not _model_of(path)]
    )
    if 0 < len(result.wheels) < FEWEST_WHEELS:
        raise InputError(f"wheels has 1 entry; give {FEWEST_WHEELS} to {MOST_WHEELS}, or none")
    for switch, names in AUTOMATIC.items():
        given = [(path, value) for path, value in leaves if _rigidbody_field(path) in names]
        switch_given = any(_rigidbody_field(path) == switch for path, _ in leaves)
        turned_off = not getattr(result.rigidbody, switch) if switch_given else bool(given)
        if turned_off and getattr(vehicle.rigidbody, switch):
            # What is not given starts from its automatic value, so that the car does not jump.
            automatic = resolved(_assigned_all(result, [(f"rigidbody.{switch}", True)])).rigidbody
            kept: dict[str, Any] = {name: getattr(automatic, name) for name in names}
            body = replace(result.rigidbody, **{**kept, switch: False})
            result = _assigned_all(replace(result, rigidbody=body), given)
    # A model's settings come last, over first ones that suit the car as it is now.
    for path, value in own:
        if (model := _model_of(path)) and value is not None:
            result = with_settings_for(result, model)
        result = _assigned_all(result, [(path, value)])
    if any(wheel.pacejka for wheel in result.wheels):  # Either every wheel has them, or none.
        result = with_settings_for(result, Model.PACEJKA)
    if _hands_over(vehicle, result, dict(leaves)):
        result = _assigned_all(result, [(SCRIPTS_ENABLED, False)])
    return with_settings_for(result, result.model)


def _hands_over(old: Vehicle, new: Vehicle, changes: Mapping[str, object]) -> bool:
    if not (old.code and new.scripts and new.wheels) or {"scripts", SCRIPTS_ENABLED} & {*changes}:
        return False
    if new.model not in (old.model, Model.WHEEL_COLLIDER):
        return True
    named = {path.partition(".")[0] for path in changes if "." in path}
    return any(
        name in named or getattr(new, name) not in (None, getattr(old, name))
        for name in BUILT_IN_DRIVING
    )


def _model_of(path: str) -> Model | None:
    """The model whose own settings the path lies in."""
    names = path.split(".")
    name = names[2] if names[0] == "wheels" and len(names) > 2 else names[0]
    return {"arcade": Model.ARCADE, "pacejka": Model.PACEJKA}.get(name)


def leaves(value: Any, declaration: Field = ROOT, prefix: str = "") -> dict[str, Any]:
    """Every single value under a car or a part of one by its path, with rows by index."""
    if declaration.kind not in _HOLDERS:
        return {} if value is None else {prefix[:-1]: value}
    found = {}
    for name, (field, member) in children(declaration, value).items():
        found.update(leaves(member, field, f"{prefix}{name}."))
    return found


def differences(a: Vehicle, b: Vehicle) -> dict[str, tuple[Any, Any]]:
    """The single values that differ, with None where one car lacks the field."""
    ours, theirs = leaves(a), leaves(b)
    pairs = {path: (ours.get(path), theirs.get(path)) for path in ours | theirs}
    return {path: pair for path, pair in pairs.items() if pair[0] != pair[1]}


def plain(value: Any) -> Any:
    """A value as numbers, text, lists and dictionaries, which `edited` takes back."""
    if isinstance(value, Choice):
        is_unnamed = isinstance(value, OwnChoice) and value.key == str(int(value))
        return int(value) if is_unnamed else value.key
    if isinstance(value, float) and isinf(value):  # JSON has no such number.
        return "Infinity" if value > 0 else "-Infinity"
    if isinstance(value, Vec3):
        return {axis: plain(number) for axis, number in value._asdict().items()}
    if isinstance(value, tuple):
        return [plain(row) for row in value]
    if isinstance(value, OwnGroup):
        return {name: plain(member) for name, member in value.by_name.items()}
    if hasattr(value, "__dataclass_fields__"):
        found = {name: getattr(value, name) for name in declared(value.__class__)}
        return {name: plain(member) for name, member in found.items() if member is not None}
    return value


def _rigidbody_field(path: str) -> str:
    return path.split(".")[1] if path.startswith("rigidbody.") else ""


def _flattened(changes: Mapping[Any, object], prefix: str) -> Iterator[tuple[str, object]]:
    for name, value in changes.items():
        if isinstance(value, Mapping) and value:
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _assigned_all(vehicle: Vehicle, changes: Sequence[tuple[str, object]]) -> Vehicle:
    for are_overrides, like in groupby(changes, lambda change: is_override(change[0])):
        if are_overrides and (vehicle.scripts is not None or vehicle.code is not None):
            vehicle = replace(vehicle, scripts=overridden(vehicle.scripts, like))
        else:
            for path, value in like:
                vehicle = _with_value(vehicle, path, value)
    return vehicle


def _with_value(vehicle: Vehicle, path: str, value: object) -> Vehicle:
    if path == "scripts" and isinstance(value, OwnGroup):
        vehicle = cast(Vehicle, _assigned(ROOT, vehicle, [path], with_overrides(value, {}), path))
        return replace(vehicle, scripts=with_overrides(vehicle.scripts, overrides_in(value)))
    return cast(Vehicle, _assigned(ROOT, vehicle, path.split("."), value, path))


def _assigned(declaration: Field, old: Any, names: list[str], value: object, path: str) -> Any:
    if not names:
        return assigned_whole(declaration, old, value, path)
    name, *rest = ["all", *names] if _is_of_all_rows(declaration, names[0]) else names
    field, targets = _field_under(declaration, old, name, path), [name]
    if declaration.kind is Kind.LIST:
        if name == str(len(old)) and len(old) < declaration.spec.limits[1]:
            old = (*old, field.default)
        targets = [str(index) for index in _rows(declaration, old, name, path)]
    new = declaration.type() if old is None else old
    for each in targets:
        member = _assigned(field, child(new, each), rest, value, path)
        new = with_child(declaration, new, each, member)
    return new


def assigned_whole(declaration: Field, old: Any, value: object, path: str) -> Any:
    """The checked new value of the very field that the path names."""
    kind = declaration.kind
    if kind not in _HOLDERS:
        return checked(declaration, value, path)
    if declaration.optional and (value is None or value == "none"):
        return None
    if kind is Kind.GROUP and isinstance(value, declaration.type):
        # Only the outermost own group brings new fields. Taken apart, each value is checked.
        old = (declaration.default or value) if declaration.type is OwnGroup else None
        value = plain(value)
    if isinstance(value, Mapping):
        group = declaration.type() if old is None else old
        for name, member in _flattened(value, ""):
            group = _assigned(declaration, group, name.split("."), member, f"{path}.{name}")
        return group
    if kind is Kind.GROUP and (axes := _axes_of(declaration)):
        if len(numbers := _items(value, path)) != len(axes):
            raise InputError(f"{path} has {len(numbers)} entries; give {', '.join(axes)}")
        return assigned_whole(declaration, old, dict(zip(axes, numbers, strict=True)), path)
    if kind is Kind.GROUP:
        example = next((f", such as {path}.{name}" for name in members(declaration, old)), "")
        raise InputError(f"{path} is a group; set a field in it{example}")
    items = _items(value, path)
    low, high = (3, 3) if kind is Kind.VECTOR else declaration.spec.limits
    if not low <= len(items) <= high:
        wanted = "x, y and z" if kind is Kind.VECTOR else f"{low:g} to {high:g}"
        raise InputError(f"{path} has {len(items)} entries; give {wanted}")
    row = declaration.row
    names = "xyz" if kind is Kind.VECTOR else range(len(items))
    rows = [
        assigned_whole(row, row.default, v, f"{path}.{n}")
        for n, v in zip(names, items, strict=True)
    ]
    return Vec3(*rows) if kind is Kind.VECTOR else tuple(rows)


def _axes_of(group: Field) -> list[str]:
    """Of a script's Vector2 and its like, which are groups."""
    names = list(members(group)) if group.type is OwnGroup else []
    return names if "".join(names) in ("xy", "xyz", "xyzw") else []


def _items(value: Any, path: str) -> list[Any]:
    if isinstance(value, str):
        return re.findall(r"[^\s,()\[\]]+", value)
    try:
        return list(value)
    except TypeError:
        raise InputError(f"{path} is {value!r:.60}; give a list of values") from None


def _field_under(parent: Field, value: Any, name: str, path: str) -> Field:
    if parent.kind is Kind.GROUP and name in (found := members(parent, value)):
        return found[name]
    if parent.kind is Kind.VECTOR and name in ("x", "y", "z"):
        return parent.row
    if parent.kind is Kind.LIST and (
        name in _selectors(parent) or re.fullmatch("[0-9]{1,9}", name)
    ):
        return parent.row
    if _is_of_all_rows(parent, name):
        return members(parent.row)[name]
    known: Iterable[str] = patterns()
    if parent.type is OwnGroup:
        group, held = (parent, value) if parent.kind is Kind.GROUP else (parent.row, None)
        above = f"{path}.".rpartition(f".{name}.")[0]
        own = [pattern for pattern, _ in _patterns(group, held, f"{above}.")]
        known = own + [f"scripts.{each}" for each in NAMES if own and above == "scripts"] or known
    raise unknown_field(path, known)


def unknown_field(path: str, known: Iterable[str]) -> InputError:
    return InputError(f"unknown field {path}; the nearest are {', '.join(_nearest(path, known))}")


def _selectors(declaration: Field) -> tuple[str, ...]:
    return SELECTORS if declaration.type is Wheel else ("all",)


def _rows(declaration: Field, rows: Sequence[Any], selector: str, path: str) -> Sequence[int]:
    if selector == "all":
        found: Sequence[int] = range(len(rows))
    elif selector in SELECTORS:
        found = selected(rows, selector)
    else:
        found = [int(selector)] if int(selector) < len(rows) else []
    if not found:
        name = declaration.name.replace("_", " ")
        have = (
            f"the car has {len(rows)} {name}, counted from 0" if rows else f"the car has no {name}"
        )
        raise InputError(f"{path}: '{selector}' selects nothing; {have}")
    return found


def _nearest(path: str, among: Iterable[str]) -> list[str]:
    selector = next((n for n in path.split(".") if n in SELECTORS or n.isdigit()), "all")
    known = [pattern.replace("*", selector) for pattern in among]
    ending = [name for name in known if name.endswith("." + path.rpartition(".")[2])]
    close = get_close_matches(path[:200], known, n=3, cutoff=0.0)
    found = close[:1] + get_close_matches(path[:200], ending, 2, 0.0) + close
    return list(dict.fromkeys(found))[:3]


@cache
def patterns() -> Mapping[str, Field]:
    """Every field that a class declares, in the inspector's order, with * for a list's selector."""
    return dict(_patterns(ROOT, None, ""))


def _patterns(group: Field, value: Any, prefix: str) -> Iterator[tuple[str, Field]]:
    for name, field in members(group, value).items():
        if field.kind is Kind.GROUP and not members(field):
            continue
        yield prefix + name, field
        if field.kind is Kind.GROUP:
            yield from _patterns(field, None, f"{prefix}{name}.")
        elif field.kind is Kind.LIST and field.row.kind is Kind.GROUP:
            yield from _patterns(field.row, None, f"{prefix}{name}.*.")
