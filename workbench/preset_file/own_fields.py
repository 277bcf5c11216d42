"""The declarations of a car's own fields as a tree, so that a file needs no script to be read."""

import re
from dataclasses import replace
from typing import Any

from physics.car import paths
from physics.core.groups import OwnGroup, own_field
from physics.core.own_choices import options_of, own_choice
from physics.core.params import Field, InputError, Kind, Spec
from physics.core.vectors import ZERO
from workbench.common.trees import require_known
from workbench.scripting.field_types import CURVE, is_curve

KEY = "script_fields"
_BLANKS = {"number": 0.0, "integer": 0, "switch": False, "text": "", "vector": ZERO}
_KINDS = (*_BLANKS, "choice", "curve", "group", "list")
_TEXTS, _SPANS = ("tip", "unit", "label", "header"), ("limits", "slider")
_SWITCHES = ("hidden", "infinite")
_KEYS = ("name", "kind", "default", "fields", "row", "options", *_TEXTS, *_SPANS, *_SWITCHES)


def declarations_of(group: OwnGroup) -> list[dict[str, Any]]:
    return [{"name": field.name, **_entry(field)} for field in group.fields]


def _entry(field: Field) -> dict[str, Any]:
    entry: dict[str, Any] = {"kind": "curve" if is_curve(field) else field.kind.name.lower()}
    for key in (*_TEXTS, *_SPANS, *_SWITCHES):
        if (value := getattr(field.spec, key)) != getattr(Spec(""), key):
            entry[key] = paths.plain(value)
    if field.kind is not Kind.GROUP or field.default != OwnGroup.of(*field.default.fields):
        entry["default"] = paths.plain(field.default)
    if entry["kind"] == "group":
        entry["fields"] = declarations_of(field.default)
    if field.kind is Kind.CHOICE:
        entry["options"] = dict(options_of(field.type))
    if field.kind is Kind.LIST:
        row = own_field(field.name, field.new_row)
        entry["row"] = _entry(replace(row, spec=field.row_spec or row.spec))
    return entry


def group_of(entries: object, path: str = KEY) -> OwnGroup:
    """With every value at its default."""
    if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
        raise InputError(f"{path} must be a list of tables, one for each field")
    fields: dict[str, Field] = {}
    for entry in entries:
        name = entry.get("name")
        if not (isinstance(name, str) and re.fullmatch(r"[^\W\d]\w{0,199}", name)):
            raise InputError(f"{path} has a field named {name!r:.60}; spell it as in C#")
        if name in fields:
            raise InputError(f"{path}.{name} is declared twice")
        fields[name] = _field(name, entry, f"{path}.{name}")
    return OwnGroup.of(*fields.values())


def _field(name: str, entry: dict[str, Any], path: str) -> Field:
    require_known(entry, _KEYS, f"{path}.")
    if (kind := entry.get("kind")) not in _KINDS:
        raise InputError(f"{path}.kind is {kind!r:.60}; use one of {', '.join(_KINDS)}")
    spec = _spec(entry, path)
    blank = _blank(kind, entry, path)
    if kind == "list":
        if not isinstance(row := entry.get("row"), dict) or row.get("kind") == "list":
            raise InputError(f"{path}.row must be a table that declares a value or a group")
        first = _field(name, row, f"{path}.row")
        spec |= {
            "new_row": first.default,
            "row_spec": None if first.spec == Spec("") else first.spec,
        }
    given = entry.get("default", blank)
    default = paths.assigned_whole(own_field(name, blank, **spec), blank, given, f"{path}.default")
    return own_field(name, default, **spec)


def _blank(kind: str, entry: dict[str, Any], path: str) -> Any:
    if kind == "group":
        return group_of(entry.get("fields"), path)
    if kind != "choice":
        return {**_BLANKS, "curve": CURVE}.get(kind, ())
    options = entry.get("options")
    if not (isinstance(options, dict) and {type(number) for number in options.values()} == {int}):
        raise InputError(f"{path}.options must be a table of names, each with a whole number")
    return own_choice(tuple(options.items()))(0)


def _spec(entry: dict[str, Any], path: str) -> dict[str, Any]:
    spec = {key: entry[key] for key in (*_TEXTS, *_SPANS, *_SWITCHES) if key in entry}
    for key, value in spec.items():
        if key in _SWITCHES and not isinstance(value, bool):
            raise InputError(f"{path}.{key} is {value!r:.60}; use true or false")
        if key in _TEXTS and not isinstance(value, str):
            raise InputError(f"{path}.{key} is {value!r:.60}; use text in quotes")
        if key in _SPANS:
            if not _is_span(value, is_list=entry["kind"] == "list"):
                raise InputError(f"{path}.{key} is {value!r:.60}; give a low and a high number")
            spec[key] = tuple(value)
    return spec


def _is_span(ends: object, is_list: bool) -> bool:
    if not (isinstance(ends, list) and len(ends) == 2):
        return False
    are_numbers = all(type(end) in (int, float) and abs(end) < 1e300 for end in ends)
    return are_numbers and (ends[0] < ends[1] or (is_list and ends[0] == ends[1]))
