"""A car's `scripts`: the serialized fields of its scripts, with the values that its file has."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from physics.car.overrides import NAMES
from physics.core.groups import OwnGroup, own_field
from physics.core.params import Field, InputError, Kind, unity_label
from workbench.scripting.csharp.project import Project, SourceFiles
from workbench.scripting.field_types import Declarations, Stored, is_curve
from workbench.scripting.limits import MOST_FILES
from workbench.scripting.remarks import Remark, ScriptError, Where
from workbench.scripting.stored_values import stored_value
from workbench.scripting.world import Data, Reference, World, references_in

MOST_VALUES = 20_000  # Of one car. A field past that has no path, and keeps the file's value.
_MOST_IN_A_FIELD = 2000  # More are a table, such as a recorded lap, and nothing to tune.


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
        for other in references_in(world.components[key].data):
            asset = world.components.get(other)
            if other not in seen and asset and asset.script and not asset.owner:
                seen.add(other)
                found.append(other)
    return found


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
