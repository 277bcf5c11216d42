"""The car that is open, and its history. Every edit comes in through `edit`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from physics.vehicle import Vehicle
from workbench.applying import Applied
from workbench.car import Car
from workbench.intent import Intent
from workbench.library import Preset
from workbench.preset_file import write_preset
from workbench.receipts import keep_receipt

MOST_UNDO_STEPS = 1000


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
        self.undo_steps: list[Step] = []
        self.redo_steps: list[Step] = []
        self._before_gesture: Step | None = None
        self.opened += 1
        self._notify()

    def swap_with(self, other: "Document") -> None:
        """Each takes the other's car, with its file, its unsaved edits and its history."""
        for each in (self, other):
            each.finish()
            each.opened += 1
        for name in ("car", "saved", "path", "undo_steps", "redo_steps"):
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
        return self.car != self.saved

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

    def save(self, path: Path, name: str | None = None) -> None:
        car = replace(self.car, name=name or self.car.name)
        write_preset(car, path)
        self.mark_saved(path, car.name)

    def mark_saved(self, path: Path | None, name: str) -> None:
        """Notes that the car as it stands is now in this file."""
        self.car = self.saved = replace(self.car, name=name)
        self.path = path
        self._notify()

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
