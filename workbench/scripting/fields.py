"""A car's `scripts`: the serialized fields of its scripts, with the values that its file has."""

import re
import struct
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isnan
from typing import Any

from physics.car.overrides import NAMES
from physics.core.groups import OwnGroup, own_field
from physics.core.params import Field, InputError, Kind, checked, unity_label
from physics.core.vectors import Vec3
from workbench.scripting.csharp.project import Project, SourceFiles
from workbench.scripting.field_literals import rounded
from workbench.scripting.field_types import Declarations, Stored, is_curve
from workbench.scripting.limits import MOST_FILES, MOST_ITEMS
from workbench.scripting.remarks import Remark, ScriptError, Where
from workbench.scripting.world import Component, Data, Reference, World

MOST_VALUES = 20_000  # Of one car. A field past that has no path, and keeps the file's value.
_MOST_IN_A_FIELD = 2000  # More are a table, such as a recorded lap, and nothing to tune.
_BITS = re.compile(r"0[xX]([0-9a-fA-F]{8})")


@dataclass(frozen=True)
class Script:
    """A class as a car has it."""

    name: str = ""
    blank: OwnGroup = OwnGroup()
    stored: Stored = Stored()
    problem: Remark | None = None  # Why it has no fields.


@dataclass(frozen=True)
class ScriptFields:
    world: World  # Its components have their paths.
    values: OwnGroup
    stored: Mapping[str, Stored]  # By the key of each component that has a path.
    problems: tuple[Remark, ...]


class FieldReader:
    """Keeps each class that it has read, for a project's other cars."""

    def __init__(self, files: SourceFiles) -> None:
        self._files = files
        self._scripts: dict[tuple[str, bool, frozenset[str]], Script] = {}

    def read(self, world: World) -> ScriptFields:
        project, symbols = Project(self._files, world.symbols), world.symbols
        users: defaultdict[str, list[str]] = defaultdict(list)
        for key in _tunable(world):
            users[world.components[key].script].append(key)
        fields: dict[str, Field] = {}
        values, stored, problems, paths, room = [], {}, [], {}, MOST_VALUES
        for file, keys in list(users.items())[:MOST_FILES]:
            rows = [world.components[key].data for key in keys]
            script = self._script(project, file, any(map(_has_infinity, rows)), symbols)
            problems += [script.problem] if script.problem else []
            groups = _groups(script, rows, room)
            if not groups[0].fields:
                continue
            room -= sum(map(_size, groups))
            name = script.name
            while name in fields or name in NAMES:
                name += "_"
            fields[name] = _class_field(name, groups)
            values.append(tuple(groups) if keys[1:] else groups[0])
            for index, key in enumerate(keys):
                paths[key] = f"scripts.{name}.{index}" if keys[1:] else f"scripts.{name}"
                stored[key] = script.stored
        components = {
            key: each if each.path == paths.get(key, "") else replace(each, path=paths.get(key, ""))
            for key, each in world.components.items()
        }
        scripts = OwnGroup(tuple(fields.values()), tuple(values))
        found = tuple(dict.fromkeys(problems))
        return ScriptFields(replace(world, components=components), scripts, stored, found)

    def _script(
        self, project: Project, file: str, infinite: bool, symbols: frozenset[str]
    ) -> Script:
        """A problem is not kept, since it may be a limit that only this car is past."""
        key = file, infinite, symbols
        try:
            if key not in self._scripts:
                if not (owner := project.script_in(file)):
                    return Script()
                blank, stored = Declarations(project, infinite).of(owner)
                self._scripts[key] = Script(owner.name, blank, Stored(members=stored))
        except ScriptError as error:
            return Script(problem=error.remark)
        except RecursionError:
            return Script(problem=Remark("The script", "is nested too deep", Where(file)))
        return self._scripts[key]


def _tunable(world: World) -> list[str]:
    """The running scripts, and then the ScriptableObjects that they lead to."""
    found, seen = list(world.scripts), set(world.scripts)
    for key in found:
        for leaf in _leaves(world.components[key].data):
            if isinstance(leaf, Reference) and leaf.key not in seen:
                seen.add(leaf.key)
                asset = world.components.get(leaf.key, Component(""))
                found += [leaf.key] if asset.script and not asset.owner else []
    return found


def _leaves(data: Data) -> Iterator[str | Reference]:
    if isinstance(data, str | Reference):
        yield data
    else:
        for member in data.values() if isinstance(data, Mapping) else data:
            yield from _leaves(member)


def _has_infinity(data: Data) -> bool:
    """Outside a curve, whose tangents may be so anyway."""
    if isinstance(data, Mapping):
        return any(_has_infinity(member) for key, member in data.items() if key != "m_Curve")
    if isinstance(data, str | Reference):
        return data in ("Infinity", "-Infinity")
    return any(map(_has_infinity, data))


def _groups(script: Script, rows: Sequence[Mapping[str, Data]], room: int) -> list[OwnGroup]:
    """One for each use of a class. A field that cannot be read in one is left out of all."""
    columns: dict[Field, list[Any]] = {}
    for declaration in script.blank.fields:
        stored = script.stored.members[declaration.name]
        try:
            column = [stored_value(declaration, stored, declaration.default, row) for row in rows]
        except (InputError, ValueError):
            continue
        sizes = list(map(_size, column))
        if max(sizes) <= _MOST_IN_A_FIELD and sum(sizes) <= room:
            columns[_with_fixed_rows(declaration, column)] = column
            room -= sum(sizes)
    fields = tuple(columns)
    return [OwnGroup(fields, tuple(c[i] for c in columns.values())) for i in range(len(rows))]


def _with_fixed_rows(declaration: Field, column: Sequence[Any]) -> Field:
    """The rows of a list of classes may hold references, which go by their index."""
    if declaration.kind is not Kind.LIST or declaration.type is not OwnGroup:
        return declaration
    if len(counts := set(map(len, column))) > 1 or is_curve(declaration.row):
        return declaration
    count = counts.pop()
    spec = replace(declaration.spec, limits=(count, count))
    return replace(declaration, default=(declaration.new_row,) * count, spec=spec)


def _size(value: Any) -> int:
    inner = value.values if isinstance(value, OwnGroup) else value
    return sum(map(_size, inner)) if isinstance(inner, tuple) else 1


def _class_field(name: str, groups: Sequence[OwnGroup]) -> Field:
    blank, count = OwnGroup.of(*groups[0].fields), len(groups)
    if count == 1:
        return own_field(name, blank, label=unity_label(name))
    rows = [blank] * count
    return own_field(name, rows, new_row=blank, limits=(count, count), label=unity_label(name))


def stored_value(declaration: Field, stored: Stored, default: Any, data: Data) -> Any:
    """A field of the group that has this data. A ValueError if it cannot be told."""
    if not isinstance(data, Mapping):
        raise ValueError
    if key := next((key for key in stored.keys if key in data), None):
        return _value(declaration, stored, default, data[key])
    if stored.is_computed:
        raise ValueError
    return default


def _value(declaration: Field, stored: Stored, default: Any, data: Data) -> Any:
    match declaration.kind:
        case Kind.GROUP:
            pairs = zip(default.fields, default.values, strict=True)
            values = (stored_value(f, stored.members[f.name], value, data) for f, value in pairs)
            return OwnGroup(default.fields, tuple(values))
        case Kind.VECTOR:
            axes = zip("xyz", default, strict=True)
            return Vec3(*(stored_value(declaration.row, Stored((a,)), n, data) for a, n in axes))
        case Kind.LIST:
            row = declaration.row
            is_signed = row.spec.limits[0] < 0
            rows = unpacked(data, stored.width, is_signed) if isinstance(data, str) else data
            if not isinstance(rows, list) or len(rows) > MOST_ITEMS:
                raise ValueError
            return tuple(
                _value(row, stored, row.default, each) if each != "" else row.default
                for each in rows
            )
    if not isinstance(data, str):
        raise ValueError
    bits = _BITS.match(data)
    number = struct.unpack(">f", bytes.fromhex(bits[1]))[0] if bits else float(data)
    if isnan(number):
        raise ValueError
    if declaration.kind is Kind.NUMBER:
        return checked(declaration, number if stored.is_double else rounded(number), "")
    whole = int(data) if data.lstrip("-").isdecimal() else int(max(min(number, 1e30), -1e30))
    if declaration.kind is Kind.INTEGER:
        return checked(declaration, whole, "")
    return declaration.type(whole)


def unpacked(text: str, width: int = 0, is_signed: bool = True) -> list[str]:
    """Unity writes a list of whole numbers or bools as their bytes, the lowest first."""
    width = width or (1 if len(text) % 8 else 4)
    if not re.fullmatch(rf"(?:[0-9a-fA-F]{{{2 * width}}})*+", text):
        return []
    packed = bytes.fromhex(text[: 2 * width * (MOST_ITEMS + 1)])
    rows = (packed[start : start + width] for start in range(0, len(packed), width))
    return [str(int.from_bytes(row, "little", signed=is_signed)) for row in rows]
