"""A car's scripts read afresh, without its scene, for when the user saves a .cs file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from operator import eq
from pathlib import Path

from physics.car.vehicle import Vehicle
from physics.core.groups import OwnGroup
from physics.core.params import InputError, declared
from workbench.cars.car import Car
from workbench.cars.script_merging import merged_scripts
from workbench.scripting.code import Scripts
from workbench.scripting.csharp.project import Project, SourceFiles
from workbench.scripting.limits import MOST_FILES
from workbench.scripting.remarks import Remark, ScriptError, Where
from workbench.scripting.world import Component, Reference, World
from workbench.unity.script_files import ScriptFiles
from workbench.unity.scripts.attaching import SCRIPTS, notes_on, with_code

_NAME = re.compile(rb"[A-Za-z_]\w*")


class BrokenScriptError(InputError):
    """The car is better off with the scripts that it has."""

    def __init__(self, remark: Remark) -> None:
        super().__init__(str(remark))
        self.remark = remark


def script_files_of(car: Car) -> list[Path]:
    """The files whose change may change the car: its scripts, and those that they name."""
    if not (car.source and isinstance(code := car.vehicle.code, Scripts)):
        return []
    root = ScriptFiles(car.source.file.parent).root
    return [root / name for name in _used(code.world, code.files)]


def with_scripts_reloaded(car: Car) -> Car:
    """With the user's edits and overrides. It is the same car if no script has changed.

    A BrokenScriptError if one that the car uses could be parsed before, and cannot now.
    """
    if not (car.source and isinstance(old := car.vehicle.code, Scripts)):
        return car
    files = ScriptFiles(car.source.file.parent)
    components = {key: _located(each, files) for key, each in old.world.components.items()}
    world = replace(old.world, components=components)
    if broken := next(_newly_broken(old, world, files.files), None):
        raise BrokenScriptError(broken)
    fresh, fields = with_code(
        old.imported, world, old.digest.partition(":")[0], files, old.is_known
    )
    if fresh.code == old:
        return car
    notes = [note for note in car.report.notes if note.path != SCRIPTS]
    report = replace(car.report, notes=(*notes, *([] if old.is_known else notes_on(fields))))
    source = car.source
    if source.baseline:
        source = replace(source, baseline=with_code_of(fresh, source.baseline, old))
    return replace(car, vehicle=with_code_of(fresh, car.vehicle), source=source, report=report)


def with_code_of(newer: Vehicle, vehicle: Vehicle, had: object = None) -> Vehicle:
    """The vehicle with the other's scripts and their fields, but with its own edits.

    `had` is the code that its values go with, if it does not carry that.
    """
    old, new = vehicle.code or had, newer.code
    if not isinstance(new, Scripts) or not (old or vehicle.scripts):
        return vehicle
    if vehicle.scripts is None:
        return replace(vehicle, code=new)
    base = old.imported.scripts if isinstance(old, Scripts) else None
    field, onto = declared(Vehicle)["scripts"], new.imported.scripts or OwnGroup()
    return replace(
        vehicle, scripts=merged_scripts(field, base, vehicle.scripts, onto, eq), code=new
    )


def _located(component: Component, files: ScriptFiles) -> Component:
    """A script may have been moved, or given another execution order."""
    script = component.data.get("m_Script")
    if not (component.script and isinstance(script, Reference)):
        return component
    name = files.file_of(script.key.partition(":")[0]) or component.script
    return replace(component, script=name, order=files.order_of(name))


def _newly_broken(old: Scripts, world: World, files: SourceFiles) -> Iterator[Remark]:
    running = {world.components[key].script for key in world.scripts}
    for name in dict.fromkeys([*_used(world, files), *sorted(running)]):
        was, now = old.files.texts.get(name), files.texts.get(name)
        if was == now or (was is not None and _fault(old.world, old.files, name)):
            continue
        if was and not now and name in running:  # An editor may empty it before it writes.
            yield Remark("The script", "is missing or empty", Where(name))
        elif fault := _fault(world, files, name):
            yield fault


def _fault(world: World, files: SourceFiles, name: str) -> Remark | None:
    try:
        Project(files, world.symbols).script_in(name)
    except ScriptError as error:
        return error.remark
    return None


def _used(world: World, files: SourceFiles) -> list[str]:
    own = (each for each in world.components.values() if each.path)
    scripts = (*(world.components[key] for key in world.scripts), *own)
    found = dict.fromkeys(each.script for each in scripts)
    waiting = list(found)
    for name in waiting:
        for word in dict.fromkeys(_NAME.findall(files.texts.get(name, b""))):
            named = (
                *files.declaring.get(word.decode(), ()),
                *files.extending.get(word.decode(), ()),
            )
            new = [each for each in dict.fromkeys(named) if each not in found]
            if len(found) + len(new) <= MOST_FILES:
                found |= dict.fromkeys(new)
                waiting += new
    return list(found)
