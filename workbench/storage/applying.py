"""Putting the user's edits into a Unity file, without undoing what was changed there meanwhile."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from physics.car import paths
from physics.car.overrides import with_overrides
from physics.car.vehicle import Code, Vehicle
from physics.core.params import InputError
from workbench import unity
from workbench.cars.car import Car, UnitySource
from workbench.cars.differences import grouped_differences
from workbench.cars.merging import merged, same_in_a_file
from workbench.common.files import digest_of, read_bytes
from workbench.common.folders import write_lock
from workbench.common.outputs import write_output
from workbench.common.progress import Progress, never_falling
from workbench.unity.changes import Change
from workbench.unity.overrides import Override
from workbench.unity.reader import imported_cars
from workbench.unity.sources import Sources
from workbench.unity.writer import patch_for_cars


class ChangedOnDiskError(InputError):
    def __init__(self, file: Path) -> None:
        super().__init__(
            f"{file}: it, or a prefab or setting that the car uses, has changed since it was "
            "read, so nothing was written"
        )


@dataclass(frozen=True)
class Applied:
    """The car as its file held it before the edits were written, and as it holds it now."""

    before: Car
    car: Car
    backup: Path | None  # None if no byte had to change.

    def known_to(self, source: UnitySource) -> UnitySource:
        """Another import of the same car, told of this write and of no other change."""
        if not source.baseline:
            return source
        baseline = merged(self.before.vehicle, self.car.vehicle, source.baseline)
        if source.has_changed_by(self.before.unity_source):
            return replace(source, baseline=baseline)
        return replace(self.car.unity_source, baseline=baseline, edited=source.edited)


@dataclass(frozen=True)
class ApplyPlan:
    """A car's edits, as a change to its Unity file as that is now."""

    fresh: Car
    tuned: Vehicle
    patch: unity.Patch
    is_stale: bool  # The file is not as it was when the car was read.
    conflicts: tuple[Change, ...]  # Values that were changed in Unity and not edited here.
    code: Code | None = None  # The car's, if its file is still as it was read.

    def write(self) -> Applied:
        patch = self.patch
        backup, now = None, self.fresh
        with write_lock():
            if self.is_stale or read_bytes(patch.file) != patch.before:
                raise ChangedOnDiskError(patch.file)
            if patch.after != patch.before:
                backup = write_output(patch.file, patch.after)
        if backup:
            now = unity.import_again(now.unity_source)
        held = self._held(now.vehicle)
        if held.code and self.code:  # The values that were written are the car's own already.
            held = replace(held, code=self.code)
        source = replace(now.unity_source, digest=digest_of(patch.after), baseline=held)
        return Applied(self.fresh, replace(now, vehicle=held, source=source), backup)

    def _held(self, read_back: Vehicle) -> Vehicle:
        """The edits that reached the file, as the user typed them and not as they were rounded."""
        if self.tuned.scripts is None and not self.tuned.code:
            read_back = replace(read_back, scripts=None, code=None)
        unrounded = merged(self.tuned, read_back, self.tuned, same_in_a_file)
        # A guess may follow an edit, as torque follows mass. The old guess is no edit for that.
        with_new_guesses = merged(self.fresh.vehicle, self.tuned, unrounded)
        return merged(with_new_guesses, self.tuned, unrounded)


def plan_apply(
    car: Car,
    progress: Progress | None = None,
    reload: bool = False,
    overwrite: bool = False,
    only: tuple[str, ...] | None = None,
) -> ApplyPlan:
    """Writes nothing. With `reload`, a change to the file up to now is no reason to refuse.

    With `overwrite` it is none either, and the car's values win over such changes.
    With `only`, edits outside those paths are not written, and stay edits.
    """
    source = car.unity_source
    stored = unity.read_car(source, progress)
    fresh = stored.car
    tuned = car.vehicle if overwrite else car.edits_on(fresh.vehicle)
    has_changed = source.has_changed_by(fresh.unity_source)
    is_stale = has_changed and not (reload or overwrite)
    conflicts = _conflicts(car.vehicle, tuned, fresh.guesses)
    patch, code = unity.patch_for(stored, tuned, only), car.vehicle.code
    is_current = not has_changed and _fields_of(car.vehicle) == _fields_of(fresh.vehicle)
    return ApplyPlan(fresh, tuned, patch, is_stale, conflicts, code if is_current else None)


def _fields_of(vehicle: Vehicle) -> object:
    return with_overrides(vehicle.scripts, {}).fields


def plan_override(car: Car, overrides: Iterable[Override]) -> list[ApplyPlan]:
    """Puts the car's values into those overrides: one plan for each file, for all its instances."""
    values = paths.leaves(paths.resolved(car.vehicle))
    files: defaultdict[Path, dict[str, dict[str, object]]] = defaultdict(dict)
    for each in overrides:
        changes = files[each.scene].setdefault(each.car_key, {})
        changes[each.path_there or each.path] = each.wanted(values)
    plans = []
    for file, wanted in files.items():
        found = imported_cars(file, Sources(file.parent), never_falling(None))
        stored = {each.car.unity_source.car: each for each in found}
        if wanted.keys() - stored.keys():
            raise ChangedOnDiskError(file)
        cars = [(stored[key], _with_only(stored[key].car.vehicle, wanted[key])) for key in wanted]
        first, tuned = cars[0]
        plans.append(ApplyPlan(first.car, tuned, patch_for_cars(cars), False, ()))
    return plans


def _with_only(vehicle: Vehicle, changes: dict[str, object]) -> Vehicle:
    """Setting a centre of mass must not add an override of its Automatic switch."""
    switches = {f"rigidbody.{name}": getattr(vehicle.rigidbody, name) for name in paths.AUTOMATIC}
    return paths.edited(vehicle, switches | changes)


def _conflicts(shown: Vehicle, tuned: Vehicle, guesses: frozenset[str]) -> tuple[Change, ...]:
    """Neither rounding nor a guess that the import has made anew is a value of the file's."""
    return tuple(
        Change(path, b, a, "Unity's value is kept")
        for path, a, b in grouped_differences(shown, tuned)
        if path != "scripts"  # Its fields have changed with the source, and no value has.
        and not (same_in_a_file(a, b) or guesses.issuperset(paths.expanded(tuned, path)))
    )
