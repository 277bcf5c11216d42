"""The car that is open, and its history. Every edit comes in through `edit`."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from physics.params import InputError
from physics.vehicle import Vehicle
from workbench.applying import Applied
from workbench.car import Car
from workbench.files import read_text
from workbench.intent import Intent
from workbench.library import Preset
from workbench.merging import merged
from workbench.preset_file import read_preset, write_preset
from workbench.receipts import keep_receipt, with_receipt

MOST_UNDO_STEPS = 1000
_BESIDE_VALUES = ("name", "description", "intent", "muted")


class ChangedElsewhereError(InputError):
    """Saving would overwrite what another program has written."""


@dataclass(frozen=True)
class Step:
    """A state to go back, or forward, to."""

    label: str
    vehicle: Vehicle


class Document:
    def __init__(self, car: Car, path: Path | None = None) -> None:
        self._listeners: list[Callable[[], None]] = []
        self.opened = 0  # Goes up when another car takes this one's place.
        self.open(car, path)

    def subscribe(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def open(self, car: Car, path: Path | None) -> None:
        self.car = self.saved = car
        self.path = path
        self.is_adrift = False  # Its preset has since been deleted, damaged or changed.
        self.undo_steps: list[Step] = []
        self.redo_steps: list[Step] = []
        self._before_gesture: Step | None = None
        self.opened += 1
        self._notify()

    def recover(self, saved: Car, edited: Car, path: Path | None) -> None:
        """Opens a car with the unsaved edits that it once had, as one undo step."""
        self.open(saved, path)
        self.is_adrift = edited == saved  # Nothing else leaves such a car unsaved.
        self._become(edited, "Restored Edits")

    def swap_with(self, other: "Document") -> None:
        """Each takes the other's car, with its file, its unsaved edits and its history."""
        for each in (self, other):
            each.finish()
            each.opened += 1
        for name in ("car", "saved", "path", "is_adrift", "undo_steps", "redo_steps"):
            ours = getattr(self, name)
            setattr(self, name, getattr(other, name))
            setattr(other, name, ours)
        self._notify()
        other._notify()

    @property
    def vehicle(self) -> Vehicle:
        return self.car.vehicle

    @property
    def modified(self) -> bool:
        return self.is_adrift or self.car != self.saved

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
        if before and before.vehicle != self.vehicle:
            self.undo_steps = [*self.undo_steps[1 - MOST_UNDO_STEPS :], before]
            self.redo_steps = []
        if before:
            self._notify()

    def cancel(self) -> None:
        """Puts back what was there before the drag."""
        before, self._before_gesture = self._before_gesture, None
        if before:
            self._show(before.vehicle)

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

    def save(self, path: Path, name: str | None = None, *, overwrite: bool = False) -> None:
        if not overwrite and self._would_overwrite_a_change(path):
            raise ChangedElsewhereError(f"another program has changed {path.name}")
        car = replace(self.car, name=name or self.car.name)
        write_preset(car, path)
        self.mark_saved(path, car.name)

    def mark_saved(self, path: Path | None, name: str) -> None:
        """Notes that the car as it stands is now in this file."""
        self.car = replace(self.car, name=name)
        self.path, self.is_adrift = path, False
        with suppress(InputError):
            if self.own_file:
                self.car = replace(self.car, preset_text=read_text(self.own_file))
        self.saved = self.car
        self._notify()

    def changed_on_disk(self) -> Car | None:
        """The preset's car, if no longer the saved one. InputError if it is gone or invalid."""
        if not (path := self.own_file):
            return None
        theirs, ours = read_preset(path), self.saved
        names = ("vehicle", "source", *_BESIDE_VALUES)  # Saving keeps new comments anyway.
        is_same = all(getattr(theirs, name) == getattr(ours, name) for name in names)
        is_untouched = theirs.preset_text == ours.preset_text
        return None if is_same or is_untouched else with_receipt(theirs, path)

    def _would_overwrite_a_change(self, path: Path) -> bool:
        if not (self.own_file and path.is_file() and path.resolve() == self.own_file.resolve()):
            return False
        try:
            return self.changed_on_disk() is not None
        except InputError:
            return True

    def set_adrift(self, is_adrift: bool) -> None:
        if is_adrift != self.is_adrift:
            self.is_adrift = is_adrift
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
        self.saved, self.is_adrift = theirs, False
        self._become(car, "Reload")

    def _become(self, car: Car, label: str) -> None:
        self._before_gesture, self.car = Step(label, self.vehicle), car
        self.finish()

    def reload(self, fresh: Car) -> None:
        """Takes a new import of the car, and makes the edits and their history again on that."""
        self.finish()
        for steps in (self.undo_steps, self.redo_steps):
            steps[:] = [
                Step(step.label, replace(self.car, vehicle=step.vehicle).edits_on(fresh.vehicle))
                for step in steps
            ]
        self.car = replace(self.car, vehicle=self.car.edits_on(fresh.vehicle))
        self._follow_source(fresh)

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
            self.saved = replace(self.saved, vehicle=stored.vehicle)
        self._notify()

    def follow_rename(self, path: Path, name: str) -> None:
        """The saved file has another name now; unsaved edits stay unsaved."""
        self.car, self.saved = replace(self.car, name=name), replace(self.saved, name=name)
        self.path = path
        self._notify()

    def _move(self, source: list[Step], destination: list[Step]) -> None:
        if source:
            step = source.pop()
            destination.append(Step(step.label, self.vehicle))
            self._show(step.vehicle)

    def _show(self, vehicle: Vehicle) -> None:
        self.car = replace(self.car, vehicle=vehicle)
        self._notify()

    def _notify(self) -> None:
        for listener in self._listeners:
            listener()
