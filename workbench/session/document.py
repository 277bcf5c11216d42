"""The car that is open, and its history. Every edit comes in through `edit`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import perf_counter
from typing import Any

from physics.car.overrides import overrides_in, with_overrides
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from workbench.cars.car import UNITY_SUFFIXES, Car
from workbench.cars.intent import Intent
from workbench.cars.merging import merged
from workbench.common.files import write_bytes
from workbench.common.folders import write_lock
from workbench.common.outputs import write_output
from workbench.preset_file import preset_text, read_preset
from workbench.storage.applying import Applied
from workbench.storage.library import Preset
from workbench.storage.linked_scripts import with_project
from workbench.storage.receipts import keep_receipt, with_receipt
from workbench.unity.scripts.reloading import with_code_of

MOST_UNDO_STEPS = 1000
LONGEST_NAME = 100
_BESIDE_VALUES = ("name", "description", "intent", "muted", "uncoupled", "model_file")


class ChangedElsewhereError(InputError):
    """Saving would overwrite what another program has written."""


@dataclass(frozen=True)
class Step:
    """A state to go back, or forward, to."""

    label: str
    vehicle: Vehicle
    time: float = field(default_factory=perf_counter, compare=False)  # Orders it among others'.
    # The name or the description, only if the step changed it: Save As renames with no step.
    texts: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Original:
    """What a document with no file was copied from."""

    path: Path | None
    vehicle: Vehicle


def _with_overrides_of(other: Vehicle, vehicle: Vehicle) -> Vehicle:
    overrides = overrides_in(other.scripts)
    if overrides == overrides_in(vehicle.scripts):
        return vehicle
    return replace(vehicle, scripts=with_overrides(vehicle.scripts, overrides))


def rebased(vehicle: Vehicle, fresh: Vehicle) -> Vehicle:
    """With every value kept, and the code of a new import."""
    if not (vehicle.code and fresh.code):
        return vehicle
    return replace(with_code_of(fresh, replace(vehicle, code=None)), code=fresh.code)


class Document:
    def __init__(self, car: Car, path: Path | None = None) -> None:
        self._listeners: list[Callable[[], None]] = []
        self.opened = 0  # Goes up when another car takes this one's place.
        self.open(car, path)

    def subscribe(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def open(self, car: Car, path: Path | None, copy_of: "Document | None" = None) -> None:
        self.car = self.saved = car
        self.path = path
        self.original = copy_of and Original(copy_of.path, copy_of.vehicle)
        # No file holds `saved`: its preset was deleted or changed, or it copies unsaved edits.
        self.is_detached = bool(copy_of and not copy_of.has_saved(copy_of.vehicle))
        self.undo_steps: list[Step] = []
        self.redo_steps: list[Step] = []
        self._before_gesture: Step | None = None
        self.opened += 1
        self._notify()

    def recover(self, saved: Car, edited: Car, path: Path | None) -> None:
        """Opens a car with the unsaved edits that it once had, as one undo step."""
        self.open(saved, path)
        self.is_detached = edited == saved or not path
        self._become(edited, "Restored Edits")

    def swap_with(
        self, other: "Document", before_notifying: Callable[[], None] = lambda: None
    ) -> None:
        """Each takes the other's car, with its file, its unsaved edits and its history."""
        for each in (self, other):
            each.finish()
        self.opened, other.opened = self.opened + 1, other.opened + 1
        for name in ("car", "saved", "path", "original", "is_detached", "undo_steps", "redo_steps"):
            ours = getattr(self, name)
            setattr(self, name, getattr(other, name))
            setattr(other, name, ours)
        before_notifying()
        self._notify()
        other._notify()

    @property
    def vehicle(self) -> Vehicle:
        return self.car.vehicle

    @property
    def versions(self) -> list[Vehicle]:
        """The car as it is, as it was before each edit from the latest back, and as saved."""
        earlier = (step.vehicle for step in reversed(self.undo_steps))
        return [self.vehicle, *earlier, self.saved.vehicle]

    @property
    def is_being_dragged(self) -> bool:
        return self._before_gesture is not None

    @property
    def modified(self) -> bool:
        return self.is_detached or self.car != self.saved

    def has_saved(self, vehicle: Vehicle) -> bool:
        return not self.is_detached and self.saved.vehicle == vehicle

    def can_restore(self, copy: "Document", *, by_undoing: bool) -> bool:
        """Whether an unedited copy was made from the present values, or from an undo step's."""
        steps = (*self.undo_steps, *self.redo_steps) if by_undoing else ()
        held = [self.vehicle, *(step.vehicle for step in steps)]
        return bool(copy.original and copy.car == copy.saved and copy.original.vehicle in held)

    def follow_original(self, other: "Document") -> None:
        """A copy is saved for just as long as its original's file holds what was copied."""
        if not (self.original and other.path):
            return
        if other.has_saved(self.original.vehicle):
            self.original = replace(self.original, path=other.path)
            self.set_detached(False)
        elif other.path == self.original.path:
            self.set_detached(True)

    @property
    def own_file(self) -> Path | None:
        """The preset that Save may overwrite: neither a bundled one nor a Unity file."""
        is_preset = self.path and self.path.suffix.lower() == ".toml"
        return self.path if self.path and is_preset and not Preset(self.path).is_bundled else None

    def edit(self, changes: Mapping[str, object], label: str, *, final: bool = True) -> None:
        """Applies all the changes, or raises InputError and applies none.

        The edits of a drag are not final, and make one undo step when `finish` ends it.
        """
        edited = self.car.with_values(changes)
        self._before_gesture = self._before_gesture or Step(label, self.vehicle)
        self.car = edited
        if final:
            self.finish()
        else:
            self._notify()

    def finish(self) -> None:
        before, self._before_gesture = self._before_gesture, None
        if before and self.with_present_code(before.vehicle) != self.vehicle:
            self._remember(before)
        if before:
            self._notify()

    def _remember(self, before: Step) -> None:
        self.undo_steps = [*self.undo_steps[1 - MOST_UNDO_STEPS :], before]
        self.redo_steps = []

    def rename(self, name: str) -> None:
        """The car's own name. Its file keeps the one that it has."""
        name = " ".join(name.split())
        if not any(letter.isalnum() for letter in name):
            raise InputError("a car's name needs at least one letter or digit")
        if len(name) > LONGEST_NAME:
            raise InputError(f"the name has {len(name)} characters; use up to {LONGEST_NAME}")
        self._edit_texts("Rename", name=name)

    def describe(self, description: str) -> None:
        self._edit_texts("Description", description=description.strip())

    def _edit_texts(self, label: str, **texts: Any) -> None:
        self.finish()
        if (edited := replace(self.car, **texts)) != self.car:
            self._remember(self._step_back(label, texts))
            self.car = edited
            self._notify()

    def _step_back(self, label: str, texts: Mapping[str, Any]) -> Step:
        return Step(label, self.vehicle, texts={name: getattr(self.car, name) for name in texts})

    def cancel(self) -> None:
        """Puts back what was there before the drag."""
        before, self._before_gesture = self._before_gesture, None
        if before:
            self._show(before)

    def undo(self) -> None:
        self.finish()
        self._move(self.undo_steps, self.redo_steps)

    def redo(self) -> None:
        self.finish()
        self._move(self.redo_steps, self.undo_steps)

    def instruct_doctor(self, intent: Intent | None, muted: tuple[str, ...]) -> None:
        """These are saved with the preset. They change no value, so they make no undo step."""
        self.car = replace(self.car, intent=intent, muted=muted)
        self._notify()

    def uncouple(self) -> None:
        self.car = replace(self.car, uncoupled=True)
        self._notify()

    def save(self, path: Path, name: str | None = None, *, overwrite: bool = False) -> None:
        car = replace(self.car, name=name or self.car.name)
        with write_lock():
            if not overwrite and self._would_overwrite_a_change(path):
                raise ChangedElsewhereError(f"another program has changed {path.name}")
            text = preset_text(car, path)
            # An ordinary Save replaces only what the user has seen, and so needs no backup.
            write = write_bytes if self._is_own(path) and not overwrite else write_output
            write(path, text.encode())
        self.mark_saved(path, car.name, text)

    def mark_saved(self, path: Path | None, name: str, text: str | None = None) -> None:
        """Notes that the car as it stands is now in this file, which has that text if a preset."""
        text = self.car.preset_text if text is None else text
        self.car = replace(self.car, name=name, preset_text=text)
        self.path, self.original, self.is_detached = path, None, False
        self.saved = self.car
        self._notify()

    def changed_on_disk(self) -> Car | None:
        """The preset's car, if no longer the saved one. InputError if it is gone or invalid."""
        if not (path := self.own_file):
            return None
        theirs, ours = read_preset(path), self.saved
        names = ("vehicle", "source", *_BESIDE_VALUES)  # Saving keeps new comments anyway.
        ours = replace(ours, vehicle=replace(ours.vehicle, code=None))
        is_same = all(getattr(theirs, name) == getattr(ours, name) for name in names)
        is_untouched = theirs.preset_text == ours.preset_text
        return None if is_same or is_untouched else with_project(with_receipt(theirs, path))

    def _is_own(self, path: Path) -> bool:
        return bool(self.own_file and path.resolve() == self.own_file.resolve())

    def _would_overwrite_a_change(self, path: Path) -> bool:
        if not (self._is_own(path) and path.is_file()):
            return False
        try:
            return self.changed_on_disk() is not None
        except InputError:
            return True

    def set_detached(self, is_detached: bool) -> None:
        if is_detached != self.is_detached:
            self.is_detached = is_detached
            self._notify()

    def take_from_disk(self, theirs: Car, *, keep_edits: bool) -> None:
        """What another program saved, as an undo step. Where both changed a value, ours wins."""
        self.finish()
        car, ours, base = theirs, self.car, self.saved
        if keep_edits:
            own = {
                n: getattr(ours, n) for n in _BESIDE_VALUES if getattr(ours, n) != getattr(base, n)
            }
            car = replace(theirs, vehicle=merged(base.vehicle, ours.vehicle, theirs.vehicle), **own)
        self.saved, self.is_detached = theirs, False
        self._become(car, "Reload")

    def _become(self, car: Car, label: str) -> None:
        self._before_gesture, self.car = Step(label, self.vehicle), car
        self.finish()

    def reload(self, fresh: Car) -> None:
        """Takes a new import of the car, and makes the edits and their history again on that."""
        self.finish()
        for steps in (self.undo_steps, self.redo_steps):
            steps[:] = [
                replace(s, vehicle=replace(self.car, vehicle=s.vehicle).edits_on(fresh.vehicle))
                for s in steps
            ]
        self.car = replace(self.car, vehicle=self.car.edits_on(fresh.vehicle))
        self._follow_source(fresh)

    def rebase(self, fresh: Car) -> None:
        """Takes a new import and keeps every value, so that each that differs is an edit."""
        self.car = replace(self.car, vehicle=rebased(self.vehicle, fresh.vehicle))
        self._follow_source(fresh)

    def take_scripts(self, reloaded: Car) -> None:
        """Newer code for the car. That is no edit, and no undo step brings back the old."""
        newer, old = reloaded.vehicle, self.vehicle.code

        def renewed(car: Car) -> Car:
            source = car.source
            if source and source.baseline:
                source = replace(source, baseline=with_code_of(newer, source.baseline, old))
            if not car.vehicle.code:  # As it was saved, before its scripts were turned on.
                return replace(car, source=source)
            vehicle = with_code_of(newer, car.vehicle)
            return replace(car, vehicle=vehicle, source=source, report=reloaded.report)

        self.car, self.saved = renewed(self.car), renewed(self.saved)
        if original := self.original:
            self.original = replace(original, vehicle=self.with_present_code(original.vehicle))
        self._notify()

    def with_present_code(self, vehicle: Vehicle) -> Vehicle:
        is_older = vehicle.code and self.vehicle.code and vehicle.code != self.vehicle.code
        return with_code_of(self.vehicle, vehicle) if is_older else vehicle

    def turn_scripts_on(self, scripted: Car) -> None:
        self.finish()
        self._become(scripted, "Use My Scripts")

    def mark_overrides_saved(self, remembered: Vehicle) -> None:
        """A car from a Unity file gets these back when it is opened, so closing loses nothing."""
        saved = self.saved.vehicle
        if saved.code and self.path and self.path.suffix.lower() in UNITY_SUFFIXES:
            self.saved = replace(self.saved, vehicle=_with_overrides_of(remembered, saved))
            self._notify()

    def follow_write(self, applied: Applied) -> None:
        """Another document has written to this car's file, so its own values are edits now."""
        if self.car.source != applied.car.source:
            return
        if self.own_file:
            keep_receipt(self.own_file, applied)
        else:
            self.is_detached |= self.saved.vehicle != applied.car.vehicle
        source = applied.known_to(self.car.unity_source)
        self.car, self.saved = (replace(car, source=source) for car in (self.car, self.saved))
        self._notify()

    def mark_applied(self, applied: Applied) -> None:
        """What the Unity file could not hold stays unsaved, and so do a preset's own changes."""
        if self.own_file:
            keep_receipt(self.own_file, applied)
        self._follow_source(applied.car)

    def _follow_source(self, stored: Car) -> None:
        self.car, self.saved = (
            replace(car, source=stored.source, report=stored.report)
            for car in (self.car, self.saved)
        )
        if not self.own_file:
            vehicle = _with_overrides_of(self.saved.vehicle, stored.vehicle)
            self.saved = replace(self.saved, vehicle=self.with_present_code(vehicle))
            self.original, self.is_detached = None, False
        self._notify()

    def follow_rename(self, path: Path, name: str) -> None:
        """The saved file has another name now; unsaved edits stay unsaved."""
        self.car, self.saved = replace(self.car, name=name), replace(self.saved, name=name)
        self.path = path
        self._notify()

    def _move(self, source: list[Step], destination: list[Step]) -> None:
        if source:
            step = source.pop()
            destination.append(self._step_back(step.label, step.texts))
            self._show(step)

    def _show(self, step: Step) -> None:
        self.car = replace(self.car, vehicle=self.with_present_code(step.vehicle), **step.texts)
        self._notify()

    def _notify(self) -> None:
        for listener in self._listeners:
            listener()
