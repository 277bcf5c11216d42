"""Field paths, such as `wheels.rear.sideways_friction.stiffness`: reading and changing by name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from typing import Any

from physics.axles import SELECTORS, selected
from physics.mass import with_automatic_values
from physics.models.adapting import with_settings_for
from physics.params import Choice, Field, InputError, Kind, Model, Spec, checked, declared
from physics.vectors import Vec3
from physics.vehicle import Vehicle
from physics.wheel import Wheel

ROOT = Field("", Kind.GROUP, Vehicle, Vehicle(), Spec(""))
AUTOMATIC = {
    "automatic_center_of_mass": ("center_of_mass",),
    "automatic_tensor": ("inertia_tensor", "inertia_tensor_rotation"),
}


def field_at(path: str) -> Field:
    declaration = ROOT
    for name in path.split("."):
        declaration = _child(declaration, name, path)
    return declaration


def values_at(vehicle: Vehicle, path: str) -> list[Any]:
    """The value under each wheel or row that the path selects; none for a missing component."""
    declaration = ROOT
    found: list[Any] = [vehicle]
    for name in path.split("."):
        child = _child(declaration, name, path)
        if declaration.kind is Kind.LIST:
            found = [rows[i] for rows in found for i in _rows(declaration, rows, name, path)]
        else:
            found = [value for group in found if (value := getattr(group, name)) is not None]
        declaration = child
    return found


def expanded(vehicle: Vehicle, path: str) -> list[str]:
    """The path once for each wheel that it selects, by index."""
    head, *rest = path.split(".")
    if head != "wheels" or not rest:
        return [path]
    indices = _rows(field_at(head), vehicle.wheels, rest[0], path)
    return [".".join((head, str(index), *rest[1:])) for index in indices]


def resolved(vehicle: Vehicle) -> Vehicle:
    """The car with its automatic centre of mass and inertia filled in."""
    return replace(vehicle, rigidbody=with_automatic_values(vehicle.rigidbody, vehicle.colliders))


def edited(vehicle: Vehicle, changes: Mapping[str, object]) -> Vehicle:
    """A new car with the changes made in order, or an InputError.

    A group takes a mapping, a list takes its rows, and None removes a component. The row after a
    list's last one is added by setting it.
    """
    leaves = list(_flattened(changes, ""))
    own = [(path, value) for path, value in leaves if _model_of(path)]
    result = _assigned_all(
        vehicle, [(path, value) for path, value in leaves if not _model_of(path)]
    )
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
    return with_settings_for(result, result.model)


def _model_of(path: str) -> Model | None:
    """The model whose own settings the path lies in."""
    names = path.split(".")
    name = names[2] if names[0] == "wheels" and len(names) > 2 else names[0]
    return {"arcade": Model.ARCADE, "pacejka": Model.PACEJKA}.get(name)


def leaves(value: Any, declaration: Field = ROOT, prefix: str = "") -> dict[str, Any]:
    """Every single value under a car or a part of one by its path, with rows by index."""
    if value is None:
        return {}
    if declaration.kind is Kind.LIST:
        children = [(str(i), row, declaration.row) for i, row in enumerate(value)]
    elif declaration.kind is Kind.VECTOR:
        children = [(axis, getattr(value, axis), declaration.row) for axis in "xyz"]
    elif declaration.kind is Kind.GROUP:
        children = [(n, getattr(value, n), f) for n, f in declared(declaration.type).items()]
    else:
        return {prefix[:-1]: value}
    found = {}
    for name, child, child_declaration in children:
        found.update(leaves(child, child_declaration, f"{prefix}{name}."))
    return found


def differences(a: Vehicle, b: Vehicle) -> dict[str, tuple[Any, Any]]:
    """The single values that differ, with None where one car lacks the field."""
    ours, theirs = leaves(a), leaves(b)
    pairs = {path: (ours.get(path), theirs.get(path)) for path in ours | theirs}
    return {path: pair for path, pair in pairs.items() if pair[0] != pair[1]}


def plain(value: Any) -> Any:
    """A value as numbers, text, lists and dictionaries, which `edited` takes back."""
    if isinstance(value, Choice):
        return value.key
    if isinstance(value, Vec3):
        return value._asdict()
    if isinstance(value, tuple):
        return [plain(row) for row in value]
    if hasattr(value, "__dataclass_fields__"):
        members = {name: getattr(value, name) for name in declared(value.__class__)}
        return {name: plain(member) for name, member in members.items() if member is not None}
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
    for path, value in changes:
        vehicle = _assigned(ROOT, vehicle, path.split("."), value, path)
    return vehicle


def _assigned(declaration: Field, old: Any, names: list[str], value: object, path: str) -> Any:
    if not names:
        return _whole(declaration, old, value, path)
    name, rest = names[0], names[1:]
    child = _child(declaration, name, path)
    if declaration.kind is Kind.LIST:
        rows = list(old)
        if name == str(len(rows)) and len(rows) < declaration.spec.limits[1]:
            rows.append(child.default)
        for index in _rows(declaration, rows, name, path):
            rows[index] = _assigned(child, rows[index], rest, value, path)
        return tuple(rows)
    group = declaration.type() if old is None else old
    new = {name: _assigned(child, getattr(group, name), rest, value, path)}
    return group._replace(**new) if declaration.kind is Kind.VECTOR else replace(group, **new)


def _whole(declaration: Field, old: Any, value: object, path: str) -> Any:
    """The new value of the very field that the path names."""
    kind = declaration.kind
    if kind not in (Kind.GROUP, Kind.VECTOR, Kind.LIST):
        return checked(declaration, value, path)
    if declaration.optional and (value is None or value == "none"):
        return None
    if kind is Kind.GROUP and isinstance(value, declaration.type):
        old, value = None, plain(value)  # Taken apart so that every value in it is checked.
    if isinstance(value, Mapping):
        group = declaration.type() if old is None else old
        for name, member in _flattened(value, ""):
            group = _assigned(declaration, group, name.split("."), member, f"{path}.{name}")
        return group
    if kind is Kind.GROUP:
        example = next(iter(declared(declaration.type)))
        raise InputError(f"{path} is a group; set a field in it, such as {path}.{example}")
    items = _items(value, path)
    low, high = (3, 3) if kind is Kind.VECTOR else declaration.spec.limits
    if not low <= len(items) <= high:
        wanted = "x, y and z" if kind is Kind.VECTOR else f"{low:g} to {high:g}"
        raise InputError(f"{path} has {len(items)} entries; give {wanted}")
    row = declaration.row
    names = "xyz" if kind is Kind.VECTOR else range(len(items))
    rows = [_whole(row, row.default, v, f"{path}.{n}") for n, v in zip(names, items, strict=True)]
    return Vec3(*rows) if kind is Kind.VECTOR else tuple(rows)


def _items(value: Any, path: str) -> list[Any]:
    if isinstance(value, str):
        return re.findall(r"[^\s,()\[\]]+", value)
    try:
        return list(value)
    except TypeError:
        raise InputError(f"{path} is {value!r:.60}; give a list of values") from None


def _child(parent: Field, name: str, path: str) -> Field:
    if parent.kind is Kind.GROUP and name in declared(parent.type):
        return declared(parent.type)[name]
    if parent.kind is Kind.VECTOR and name in ("x", "y", "z"):
        return parent.row
    if parent.kind is Kind.LIST and (
        name in _selectors(parent) or re.fullmatch("[0-9]{1,9}", name)
    ):
        return parent.row
    raise InputError(f"unknown field {path}; the nearest are {', '.join(_nearest(path))}")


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
        have = f"the car has {len(rows)} {declaration.name.replace('_', ' ')}, counted from 0"
        raise InputError(f"{path}: '{selector}' selects nothing; {have}")
    return found


def _nearest(path: str) -> list[str]:
    selector = next((n for n in path.split(".") if n in SELECTORS or n.isdigit()), "all")
    known = [pattern.replace("*", selector) for pattern in patterns()]
    ending = [name for name in known if name.endswith("." + path.rpartition(".")[2])]
    close = get_close_matches(path[:200], known, n=3, cutoff=0.0)
    return list(dict.fromkeys(close[:1] + get_close_matches(path[:200], ending, 2, 0.0) + close))[
        :3
    ]


@cache
def patterns() -> Mapping[str, Field]:
    """Every declared field in the inspector's order, with * for a list's selector."""

    def walk(declaration: Field, prefix: str) -> Iterator[tuple[str, Field]]:
        for name, child in declared(declaration.type).items():
            yield prefix + name, child
            if child.kind is Kind.GROUP:
                yield from walk(child, f"{prefix}{name}.")
            elif child.kind is Kind.LIST and child.row.kind is Kind.GROUP:
                yield from walk(child.row, f"{prefix}{name}.*.")

    return dict(walk(ROOT, ""))
