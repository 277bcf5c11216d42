"""Where the changed fields of a car's scripts go in its file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from math import isinf
from typing import Any

from physics.car.overrides import with_overrides
from physics.car.paths import field_at, leaves, values_at
from physics.car.vehicle import Vehicle
from physics.core.groups import children, with_child
from physics.core.params import Field, InputError, Kind, declared
from workbench.scripting.field_types import Stored
from workbench.unity.changes import Change
from workbench.unity.document import Scalar, Splice
from workbench.unity.floats import single
from workbench.unity.instances import InstanceObject
from workbench.unity.scripts.attaching import ScriptPlace
from workbench.unity.scripts.text import ScriptText, Slot, UnusualLayoutError, slots_in, text_of
from workbench.unity.selection import Selection

_SCRIPTS = declared(Vehicle)["scripts"]


@dataclass
class ScriptEdits:
    texts: dict[Scalar, str] = field(default_factory=dict)  # Values that an instance overrides.
    splices: list[Splice] = field(default_factory=list)
    written: list[Change] = field(default_factory=list)
    left_out: list[Change] = field(default_factory=list)


def script_edits(
    held: Vehicle, places: Mapping[str, ScriptPlace], tuned: Vehicle, selection: Selection
) -> ScriptEdits:
    """Overrides describe the game, so they are neither written nor left out."""
    edits = ScriptEdits()
    if tuned.scripts is None or not selection.has("scripts"):
        return edits
    for prefix, place in places.items():
        text = ScriptText(place.source)
        for path, slot, old in _fields(held, prefix, place):
            new = _chosen(slot.field, old, _value(tuned, path, old), path, selection)
            if changes := list(_changes(slot.field, old, new, path)):
                in_asset = (
                    f"it belongs to the ScriptableObject {place.asset}; set it there in Unity"
                )
                why = in_asset if place.asset else _write(edits, text, slot, old, new)
                edits.written += [] if why else changes
                edits.left_out += [Change(c.path, c.old, c.new, why) for c in changes if why]
        edits.splices += text.splices()
    known = _leaves(held)
    for path, value in _leaves(tuned).items():
        is_listed = any(name.isdigit() for name in path.split(".")[3:])  # Its list stands for it.
        if path not in known and not is_listed and selection.has(path):
            why = "none of the car's scripts in it has such a field"
            edits.left_out.append(Change(path, None, value, why))
    return edits


def stored_values(
    held: Vehicle, places: Mapping[str, ScriptPlace]
) -> Iterator[tuple[str, str, Scalar]]:
    """The script's path, the value's path within that, and what an override of it would name."""
    for prefix, place in places.items():
        for path, top, value in _fields(held, prefix, place) if not place.asset else ():
            for inner, slot, _ in _single_values(top, value, path):
                yield prefix, inner.removeprefix(f"{prefix}."), slot.scalar


def _leaves(vehicle: Vehicle) -> dict[str, Any]:
    return leaves(with_overrides(vehicle.scripts, {}), _SCRIPTS, "scripts.")


def _fields(held: Vehicle, prefix: str, place: ScriptPlace) -> Iterator[tuple[str, Slot, Any]]:
    (group,) = values_at(held, prefix)
    whole = Slot(place.source, "", field_at(held, prefix), place.stored)
    return ((f"{prefix}.{name}", slot, value) for name, slot, value in slots_in(whole, group))


def _single_values(slot: Slot, value: Any, path: str) -> Iterator[tuple[str, Slot, Any]]:
    if slot.is_single:
        yield path, slot, value
    for name, inner, member in slots_in(slot, value):
        yield from _single_values(inner, member, f"{path}.{name}")


def _value(tuned: Vehicle, path: str, otherwise: Any) -> Any:
    try:
        (found,) = values_at(tuned, path)
    except (InputError, ValueError):
        return otherwise
    return found


def _chosen(declaration: Field, old: Any, new: Any, path: str, selection: Selection) -> Any:
    """The old value, with those of the changes that are selected and that a file would show."""
    if type(old) is not type(new) or not selection.has(path):
        return old
    if declaration.kind is Kind.LIST and len(old) != len(new):
        row = declaration.row
        return tuple(_chosen(row, row.default, each, path, Selection()) for each in new)
    if isinstance(new, float):
        is_single = declaration.spec.limits[1] < 1e39
        return old if is_single and single(old) == single(new) else new
    if declaration.kind not in (Kind.GROUP, Kind.LIST, Kind.VECTOR):
        return new
    others = children(declaration, new)
    for name, (member, value) in children(declaration, old).items():
        if name in others:
            chosen = _chosen(member, value, others[name][1], f"{path}.{name}", selection)
            old = old if chosen is value else with_child(declaration, old, name, chosen)
    return old


def _changes(declaration: Field, old: Any, new: Any, path: str) -> Iterator[Change]:
    if old == new:
        return
    before, after = children(declaration, old), children(declaration, new)
    if not before or before.keys() != after.keys():
        yield Change(path, old, new)
        return
    for name, (member, value) in before.items():
        yield from _changes(member, value, after[name][1], f"{path}.{name}")


def _write(edits: ScriptEdits, text: ScriptText, slot: Slot, old: Any, new: Any) -> str:
    """Gives the reason why it could not."""
    numbers = ((s.stored, v) for _, s, v in _single_values(slot, new, ""))
    if any(_overflows(stored, number) for stored, number in numbers):
        return "it is too large for a 32-bit float"
    if isinstance(slot.source, InstanceObject):
        edits.texts |= _overrides(slot, old if slot.is_stored else None, new)
        return ""
    try:
        text.change(slot, old, new)
    except UnusualLayoutError:
        return "the script's values are not laid out as Unity saves them; save it again from Unity"
    return ""


def _overflows(stored: Stored, number: object) -> bool:
    if not isinstance(number, float) or stored.is_double:
        return False
    return isinf(single(number)) and not isinf(number)


def _overrides(slot: Slot, old: Any, new: Any) -> dict[Scalar, str]:
    """With no old value, all of the new one."""
    if old is not None and old == new:
        return {}
    if slot.is_single:
        return {slot.scalar: text_of(slot.stored, new)}
    found = {}
    if slot.field.kind is Kind.LIST and (old is None or len(old) != len(new)):
        found[slot.size] = str(len(new))
    before = children(slot.field, old)
    for name, inner, value in slots_in(slot, new):
        found |= _overrides(inner, before[name][1] if name in before else None, value)
    return found
