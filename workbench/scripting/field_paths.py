"""Checks a path under `scripts` against the source, which knows more names than the car does."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import PurePosixPath

from physics.car.overrides import is_override, overrides_in
from physics.car.paths import field_at, unknown_field, values_at
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from workbench.scripting.build import Findings
from workbench.scripting.csharp.classes import Class
from workbench.scripting.csharp.project import Project, SourceFiles
from workbench.scripting.csharp.syntax import Type
from workbench.scripting.overrides import CONTROLS
from workbench.scripting.remarks import ScriptError
from workbench.scripting.world import World

_OF_UNITY = ("", "MonoBehaviour", "ScriptableObject")
_TAKES = {
    "bool": "true or false",
    **dict.fromkeys(("float", "double", "int", "uint", "long", "short", "byte"), "a number"),
    **dict.fromkeys(("Vector2", "Vector3"), "a number for one axis, with .x or .y after the path"),
}
_INHERITED = ("enabled", "isActiveAndEnabled", "transform", "gameObject", "name", "tag")


def path_in_force(
    world: World, files: SourceFiles, vehicle: Vehicle, path: str, find: Callable[[], Findings]
) -> str:
    """The path itself, or the pin of a member that is no field. An unknown one is an InputError."""
    names = _Names(world, files)
    if not is_override(path):
        try:
            field_at(vehicle, path)
        except InputError:
            owner, member = (*path.split(".")[1:], "")[:2]
            if member not in names.members(owner) or _exists(vehicle, f"scripts.{owner}.{member}"):
                raise
            return path.replace("scripts.", "scripts.pin.", 1)
        return path
    _, group, *rest = path.split(".")
    if not rest or values_at(vehicle, path) or (known := names.instead_of(group, rest)) is None:
        return path
    if group in ("pin", "start"):  # The compiler has names of its own for what it does not know.
        found, name = find(), ".".join(rest)
        pins = {remark.pin for remark in (*found.guesses, *found.faults, *found.notes)}
        if path in pins or any(member.name == name for member in found.members):
            return path
    raise unknown_field(path, [f"scripts.{group}.{name}" for name in known])


def check_names(world: World, files: SourceFiles, vehicle: Vehicle) -> None:
    """Text suits only a string, and an enum that has such a name. Other text is an InputError."""
    for name, value in overrides_in(vehicle.scripts).items():
        group, *rest = name.split(".")
        if group in ("pin", "start") and isinstance(value, str) and len(rest) == 2:
            with suppress(ScriptError):
                if wanted := _Names(world, files).instead_of_text(rest[0], rest[1], value):
                    raise InputError(f"scripts.{name} is {value!r:.60}; use {wanted}")


def _exists(vehicle: Vehicle, path: str) -> bool:
    with suppress(InputError):
        return bool(field_at(vehicle, path))
    return False


class _Names:
    def __init__(self, world: World, files: SourceFiles) -> None:
        self._world, self._files = world, files
        self._project = Project(files, world.symbols)

    def members(self, name: str) -> list[str]:
        with suppress(ScriptError):
            lineages = (self._project.lineage(owner) for owner in self._classes(name))
            return [n for each in lineages for c in each for n in (*c.fields, *c.properties)]
        return []

    def instead_of(self, group: str, names: list[str]) -> Iterable[str] | None:
        """What may have been meant; None if the name is right, or may be."""
        scripts = {
            PurePosixPath(c.script).stem for c in self._world.components.values() if c.script
        }
        if group == "input":
            return None if ".".join(names) in CONTROLS else CONTROLS
        if group == "run":
            return None if ".".join(names) in {*scripts, *self._files.declaring} else scripts
        if group not in ("pin", "start"):
            return None
        try:
            return self._instead_of_member(group, names, scripts)
        except ScriptError:  # A broken file cannot say what it has.
            return None

    def _instead_of_member(
        self, group: str, names: list[str], scripts: set[str]
    ) -> list[str] | None:
        owner, member = (*names, "")[:2]
        if not (classes := self._classes(owner)):
            if group == "pin" and member and self._is_mentioned(owner):
                return None
            listed = [f"{name}.{each}" for name in sorted(scripts) for each in self.members(name)]
            return listed or sorted(scripts)
        known = self.members(owner)
        if group == "pin":
            methods = (n for c in classes for e in self._project.lineage(c) for n in e.methods)
            is_of_package = any(self._project.outside_base(c) not in _OF_UNITY for c in classes)
            if member in (*methods, *_INHERITED) or (is_of_package and member):
                return None
        return None if member in known else [f"{owner}.{name}" for name in known or _INHERITED]

    def instead_of_text(self, owner: str, name: str, text: str) -> str:
        for each in (c for found in self._classes(owner) for c in self._project.lineage(found)):
            if member := each.fields.get(name) or each.properties.get(name):
                own = self._project.find(member.type, each)
                if not (own and own.kind == "enum"):
                    return _TAKES.get(member.type.name, "")
                is_named = text.rpartition(".")[2].lower() in map(str.lower, own.fields)
                return "" if is_named else f"one of {', '.join(own.fields)}"
        return ""

    def _classes(self, name: str) -> list[Class]:
        """Also nested ones, and each part of a partial one."""
        self._project.find(Type(name), None)  # Opens the files that declare it.
        files = self._files.declaring.get(name, ())
        opened = (self._project.opened.get(file) for file in files)
        found = [each for classes in opened if isinstance(classes, list) for each in classes]
        for each in found:
            found += each.nested.values()
        return [each for each in found if each.name == name]

    def _is_mentioned(self, name: str) -> bool:
        word = re.compile(rb"\b%s\b" % re.escape(name.encode(errors="replace")))
        types = {each.type for each in self._world.components.values()}
        return name in types or any(map(word.search, self._files.texts.values()))
