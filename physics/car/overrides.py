"""The values under `scripts` that are no script's fields, but what the user says of the game.

A car has a field for an override only while that is set.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import accumulate
from math import isfinite
from numbers import Integral, Real
from typing import Any

from physics.core.groups import OwnGroup, own_field
from physics.core.params import Field, InputError, checked

GROUPS = {
    "pin": "Every read of a member gives this value.",
    "start": "A member is given this value once, after Start.",
    "input": "What a control is in the game, such as axis:Gas or key:X.",
    "run": "Switches a script on or off.",
}
SINGLES = {
    "enabled": own_field("enabled", True, tip="Forces the scripts to drive, or not to."),
    "frame_rate": own_field(
        "frame_rate",
        60.0,
        unit="Hz",
        limits=(1.0, 1000.0),
        slider=(15.0, 240.0),
        tip="How often the scripts' Update runs.",
    ),
}
NAMES = (*GROUPS, *SINGLES)
MOST_OVERRIDES = 1000
_NAME = re.compile(r"[^.\x00-\x1f]{1,200}(?:\.[^.\x00-\x1f]{1,200}){0,11}")
_WORDS = {"true": True, "false": False, "on": True, "off": False, "yes": True, "no": False}


def is_override(path: str) -> bool:
    names = path.split(".", 2)
    return len(names) > 1 and names[0] == "scripts" and names[1] in NAMES


def override_field(name: str, value: Any = "") -> Field:
    """`name` lacks the leading "scripts."."""
    tip = GROUPS.get(name.partition(".")[0], "")
    last = name.rpartition(".")[2]
    if name in GROUPS or isinstance(value, OwnGroup):
        return own_field(last, OwnGroup.of(*getattr(value, "fields", ())), tip=tip)
    return SINGLES.get(name) or own_field(last, type(value)(), tip=tip, limits=(-3.5e38, 3.5e38))


def overrides_in(scripts: OwnGroup | None) -> dict[str, Any]:
    """By name, such as "pin.Car.canDrive"."""

    def walk(name: str, value: Any) -> Iterator[tuple[str, Any]]:
        if isinstance(value, OwnGroup):
            for inner, member in value.by_name.items():
                yield from walk(f"{name}.{inner}", member)
        else:
            yield name, value

    found = scripts.by_name if scripts else {}
    return dict(pair for name in NAMES if name in found for pair in walk(name, found[name]))


def with_overrides(scripts: OwnGroup | None, overrides: Mapping[str, Any]) -> OwnGroup:
    """In place of those that it had. Their order is fixed, so that equal cars compare equal."""
    scripts = scripts or OwnGroup()
    rows = [p for p in zip(scripts.fields, scripts.values, strict=True) if p[0].name not in NAMES]
    tree = _tree("", overrides)
    rows += zip(tree.fields, tree.values, strict=True)
    return replace(scripts, fields=tuple(f for f, _ in rows), values=tuple(v for _, v in rows))


def _tree(above: str, values: Mapping[str, Any]) -> OwnGroup:
    inner: dict[str, dict[str, Any]] = {}
    for name, value in values.items():
        head, _, rest = name.partition(".")
        inner.setdefault(head, {})[rest] = value
    found = {
        head: below[""] if "" in below else _tree(f"{above}{head}.", below)
        for head, below in sorted(inner.items())
    }
    fields = (override_field(above + name, value) for name, value in found.items())
    return OwnGroup(tuple(fields), tuple(found.values()))


def overridden(scripts: OwnGroup | None, changes: Iterable[tuple[str, object]]) -> OwnGroup:
    """With overrides set by their paths. None or "none" removes all at or below a path."""
    found = overrides_in(scripts)
    for path, value in changes:
        _set(found, path, value)
    return with_overrides(scripts, found)


def _set(found: dict[str, Any], path: str, value: object) -> None:
    name = path.removeprefix("scripts.")
    below = f"{name}."
    for each in [each for each in found if each == name or each.startswith(below)]:
        del found[each]
    if isinstance(value, OwnGroup):
        for inner, member in value.by_name.items():
            _set(found, f"{path}.{inner}", member)
    elif not (value is None or value == {} or str(value).strip() in ("none", "")):
        value = _checked(name, value, path)
        for above in accumulate(name.split("."), "{}.{}".format):
            found.pop(above, None)
        if len(found) >= MOST_OVERRIDES:
            raise InputError(f"a car may have up to {MOST_OVERRIDES:,} overrides under scripts")
        found[name] = value


def _checked(name: str, value: object, path: str) -> Any:
    group, _, rest = name.partition(".")
    if name in SINGLES:
        return checked(SINGLES[name], value, path)
    if group in SINGLES:
        raise InputError(f"unknown field {path}; the nearest are scripts.{group}")
    if not _NAME.fullmatch(rest):
        raise InputError(f"{path:.200} is a group; set a name in it, such as scripts.{group}.NAME")
    if group == "run":
        return checked(override_field(name, True), value, path)
    if group == "input":
        return checked(override_field(name), value, path).strip()
    value = _meaning(value.strip()) if isinstance(value, str) else value
    if isinstance(value, bool | str):
        return value
    if not isinstance(value, Real):
        raise InputError(f"{path} is {value!r:.60}; use true, false, a number or a name")
    return checked(override_field(name, 0 if isinstance(value, Integral) else 0.0), value, path)


def _meaning(text: str) -> bool | int | float | str:
    """Words in capitals stay text, since an enum may have an `Off`."""
    if text in _WORDS or text.lower() in ("true", "false"):
        return _WORDS[text.lower()]
    try:
        number = float(text)
    except ValueError:
        return text
    return int(number) if isfinite(number) and re.fullmatch(r"[-+]?\d+", text) else number
