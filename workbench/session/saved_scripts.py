"""Notices that a car's .cs files have been saved, and compiles them again."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from workbench.cars.car import Car
from workbench.common.files import stamp_of
from workbench.scripting.code import Scripts
from workbench.scripting.remarks import Remark
from workbench.session.scripts import own_scripts
from workbench.unity.scripts.reloading import (
    BrokenScriptError,
    script_files_of,
    with_scripts_reloaded,
)


class Reloaded(NamedTuple):
    car: Car  # The very one that was given, if its scripts are the same or the new ones broken.
    broken: Remark | None = None
    changed: tuple[str, ...] = ()  # The names of the files.


@dataclass(eq=False)
class SavedScripts:
    """For one version of a car's code. It polls, as editors replace a file to save it."""

    code: Scripts
    prepare: Callable[[Vehicle], None]
    is_compiling: bool = False
    _files: list[Path] | None = None
    _seen: list[object] = field(default_factory=list)
    _handled: list[object] | None = None

    def look(self, car: Car) -> Reloaded | None:
        """None while there is no news. A file that is still changing may be half written."""
        if self._files is None:
            files = script_files_of(car)
            self._files = [*files, *dict.fromkeys(each.parent for each in files)]  # For new ones.
        earlier, self._seen = self._seen, list(map(stamp_of, self._files))
        if not earlier == self._seen != self._handled:
            return None
        self._handled = self._seen
        try:
            return self._reloaded(car)
        finally:
            self.is_compiling = False

    def _reloaded(self, car: Car) -> Reloaded:
        try:
            fresh = with_scripts_reloaded(car)
        except BrokenScriptError as error:
            return Reloaded(car, error.remark)
        if fresh is car or not isinstance(new := fresh.vehicle.code, Scripts):
            return Reloaded(car)
        self.is_compiling = True
        if own_scripts(car.vehicle):
            failure = new.build(fresh.vehicle).failure
            if failure and not self.code.build(car.vehicle).failure:
                return Reloaded(car, failure)
        self.prepare(fresh.vehicle)
        was, watched = self.code.files.texts, {each.name for each in self._files or ()}
        changed = (PurePosixPath(n).name for n, t in new.files.texts.items() if was.get(n) != t)
        return Reloaded(fresh, None, tuple(name for name in changed if name in watched))


def check_saved_scripts(car: Car) -> None:
    """Writing reads the project again, and would find no fields in a script that is broken."""
    try:
        with_scripts_reloaded(car)
    except BrokenScriptError as error:
        raise InputError(f"{error}, so its fields cannot be written; mend it first") from None
