"""Changes to the text of one script in a Unity file, which touch as few lines as they can."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import isinf
from typing import Any

from physics.core.groups import children
from physics.core.params import Field, InputError, Kind
from workbench.scripting.field_types import Stored, is_curve
from workbench.scripting.stored_values import stored_value
from workbench.scripting.world import Reference
from workbench.unity.document import Scalar, Splice, UnityFile, UnityObject
from workbench.unity.floats import spelled
from workbench.unity.scripts.data import data_of

_REST_OF_LINE = re.compile(r"[^\r\n]*")
_MARGIN = re.compile(r"[ -]*")
_AXES = ("xy", "xyz", "xyzw")
_HEAD = "%YAML 1.1\n--- !u!114 &1"


class UnusualLayoutError(Exception):
    """The change would not read back as it should."""


@dataclass(frozen=True)
class Slot:
    """A field of a script, and its property path, whether or not the file has it yet."""

    source: UnityObject
    path: str
    field: Field
    stored: Stored

    @property
    def is_single(self) -> bool:
        return self.field.kind not in (Kind.GROUP, Kind.LIST, Kind.VECTOR)

    @property
    def is_stored(self) -> bool:
        return self.path in self.source.groups

    @property
    def scalar(self) -> Scalar:
        """Only its name and its object, which is all that an override needs."""
        return Scalar(self.source, self.path, "", 0, 0, self.source)

    @property
    def size(self) -> Scalar:
        return replace(self.scalar, property_path=f"{self.path}.Array.size")

    @property
    def scalars(self) -> list[Scalar]:
        return self.source.groups.get(self.path, [])

    def row(self, index: int) -> "Slot":
        return replace(self, path=f"{self.path}.Array.data[{index}]", field=self.field.row)


def slots_in(slot: Slot, value: Any) -> Iterator[tuple[str, Slot, Any]]:
    for name, (member, inner) in children(slot.field, value).items():
        if slot.field.kind is Kind.LIST:
            yield name, slot.row(int(name)), inner
            continue
        stored = slot.stored.members.get(name, Stored((name,)))
        spellings = [f"{slot.path}.{key}".lstrip(".") for key in stored.keys]
        path = next((each for each in spellings if each in slot.source.groups), spellings[0])
        yield name, Slot(slot.source, path, member, stored), inner


def text_of(stored: Stored, value: Any) -> str:
    if not isinstance(value, float):
        return str(int(value))
    if isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    return repr(value).removesuffix(".0") if stored.is_double else spelled(value)


class ScriptText:
    def __init__(self, source: UnityObject) -> None:
        self._source, self._text = source, source.file.text
        self._break = "\r\n" if "\r\n" in self._text[source.start : source.start + 200] else "\n"
        self._splices: list[Splice] = []

    def change(self, slot: Slot, old: Any, new: Any) -> None:
        """Of one of the script's own fields."""
        found = list(self._changed(replace(slot, path=""), slot, old, new))
        if self._read_back(slot, found) != _texts(slot, new):
            raise UnusualLayoutError
        self._splices += found

    def splices(self) -> list[Splice]:
        return _in_order(self._splices)

    def _read_back(self, slot: Slot, splices: list[Splice]) -> object:
        pieces, done = [_HEAD], self._source.start
        for splice in _in_order(splices):
            pieces += [self._text[done : splice.start], splice.text]
            done = splice.end
        text = "".join([*pieces, self._text[done : self._source.end]])
        try:
            file = UnityFile(self._source.file.path, data=text.encode("utf-8", "surrogateescape"))
            data = data_of(file.objects[1], lambda file_id, guid: Reference())
            return _texts(slot, stored_value(slot.field, slot.stored, slot.field.default, data))
        except (InputError, ValueError, KeyError):
            return None

    def _changed(self, holder: Slot, slot: Slot, old: Any, new: Any) -> Iterator[Splice]:
        if old == new:
            return
        if not slot.is_stored:
            yield self._added(holder, slot, new)
        elif scalar := self._source.find(slot.path):
            yield from self._replaced(scalar, slot, new)
        elif slot.field.kind is Kind.LIST and len(old) != len(new):
            yield from self._resized(slot, old, new)
        else:
            before = children(slot.field, old)
            for name, inner, value in slots_in(slot, new):
                yield from self._changed(slot, inner, before[name][1], value)

    def _replaced(self, scalar: Scalar, slot: Slot, new: Any) -> Iterator[Splice]:
        if not (slot.is_single or _is_packed(slot)):
            raise UnusualLayoutError
        space = " " * (self._text[scalar.start - 1] == ":")
        end = self._line_end(scalar.end) if space else scalar.end
        yield Splice(scalar.start, end, space + _inline(slot, new))

    def _added(self, holder: Slot, slot: Slot, new: Any) -> Splice:
        """After the last value of the group that holds it."""
        key = slot.path.removeprefix(f"{holder.path}.")
        siblings = holder.scalars if holder.path else list(self._source.properties.values())
        depth = holder.path.count(".") + 1 if holder.path else 0
        own = next((s for s in siblings if s.property_path.count(".") == depth), None)
        if own and "{" in self._line_before(own.start):
            return Splice(siblings[-1].end, siblings[-1].end, f", {key}: {_inline(slot, new)}")
        usual = 2 * (slot.path.count(".") + 1) - 4 * slot.path.count(".Array.")
        margin = _MARGIN.match(self._line_before(own.start)) if own else None
        end = self._line_end(siblings[-1].end if siblings else self._source.end)
        return Splice(
            end, end, self._joined(_lines(key, slot, new), margin.end() if margin else usual)
        )

    def _resized(self, slot: Slot, old: Sequence[Any], new: Sequence[Any]) -> Iterator[Splice]:
        if not old:
            start, end = slot.scalars[0].start, slot.scalars[0].end
            line = self._line_before(start)
            start -= len(line) - len(line.rstrip())
            yield Splice(
                start, end, self._joined(_rows(slot, new), len(line) - len(line.lstrip(" -")))
            )
            return
        rows = [slot.row(index).scalars for index in range(len(old))]
        if not all(rows):
            raise UnusualLayoutError
        first = self._line_before(rows[0][0].start)
        if "[" in first and slot.row(0).is_single:
            texts = (text_of(slot.stored, each) for each in new)
            yield Splice(rows[0][0].start, rows[-1][-1].end, ", ".join(texts))
            return
        # The rows after the change keep their lines, with whatever else Unity has in them.
        fewer, kept = min(len(old), len(new)), 0
        while kept < fewer and old[-1 - kept] == new[-1 - kept]:
            kept += 1
        split = fewer - kept
        for index in range(split):
            yield from self._changed(slot, slot.row(index), old[index], new[index])
        dash = self._text.rfind("- ", self._source.start, rows[0][0].start)
        if dash < 0:
            raise UnusualLayoutError
        above = len(self._text[self._source.start : dash].rstrip()) + self._source.start
        ends = [above, *(self._line_end(row[-1].end) for row in rows)]
        added = self._joined(
            _rows(slot, new[split : len(new) - kept]), len(self._line_before(dash))
        )
        yield Splice(ends[split], ends[len(old) - kept], added if new else " []")

    def _joined(self, lines: list[str], indent: int) -> str:
        return "".join(f"{self._break}{' ' * indent}{line}" for line in lines)

    def _line_before(self, offset: int) -> str:
        return self._text[self._text.rfind("\n", 0, offset) + 1 : offset]

    def _line_end(self, offset: int) -> int:
        rest = _REST_OF_LINE.match(self._text, offset)
        return rest.end() if rest else offset


def _in_order(splices: list[Splice]) -> list[Splice]:
    """Where several add at one place, the rest of that line comes first, then the deeper lines."""
    ordered = sorted(splices, key=lambda s: (s.start, s.end, s.text[:1] in "\r\n", s.text))
    places = groupby(ordered, lambda splice: splice[:2])
    return [Splice(at[0], at[1], "".join(each.text for each in same)) for at, same in places]


def _texts(slot: Slot, value: Any) -> object:
    if slot.is_single:
        return text_of(slot.stored, value)
    return [_texts(inner, member) for _, inner, member in slots_in(slot, value)]


def _is_packed(slot: Slot) -> bool:
    return slot.field.kind is Kind.LIST and bool(slot.stored.width)


def _is_inline(slot: Slot, value: Any) -> bool:
    is_vector = slot.field.kind is not Kind.LIST and "".join(children(slot.field, value)) in _AXES
    return slot.is_single or _is_packed(slot) or is_vector


def _inline(slot: Slot, value: Any) -> str:
    if slot.is_single:
        return text_of(slot.stored, value)
    if _is_packed(slot):
        width = slot.stored.width
        return "".join((int(row) % 256**width).to_bytes(width, "little").hex() for row in value)
    pairs = (f"{name}: {_inline(inner, member)}" for name, inner, member in slots_in(slot, value))
    return f"{{{', '.join(pairs)}}}"


def _lines(key: str, slot: Slot, value: Any) -> list[str]:
    if _is_inline(slot, value):
        return [f"{key}: {_inline(slot, value)}"]
    if slot.field.kind is Kind.LIST:
        return [f"{key}:", *_rows(slot, value)] if value else [f"{key}: []"]
    return [f"{key}:", *(f"  {line}" for line in _members(slot, value))]


def _members(slot: Slot, value: Any) -> list[str]:
    found = slots_in(slot, value)
    lines = [line for _, inner, v in found for line in _lines(inner.stored.keys[0], inner, v)]
    if is_curve(slot.field):
        return ["serializedVersion: 2", *lines, "m_RotationOrder: 4"]
    if slot.path.rpartition(".Array.")[0].endswith("m_Curve"):
        return ["serializedVersion: 3", *lines[:4], "tangentMode: 0", lines[6], *lines[4:6]]
    return lines


def _rows(slot: Slot, rows: Sequence[Any]) -> list[str]:
    row, lines = slot.row(0), []
    for value in rows:
        first, *rest = [_inline(row, value)] if _is_inline(row, value) else _members(row, value)
        lines += [f"- {first}", *(f"  {line}" for line in rest)]
    return lines
