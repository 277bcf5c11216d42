"""Keeps the results of slow work in step with the cars."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from ui.tasks import Tasks
from workbench import Car
from workbench.common.progress import Progress
from workbench.session.slot import CarSlot, Result

Work = Callable[[Car, Progress], Any]


def _is_awaited(slot: CarSlot, name: str) -> bool:
    """After a finished edit. A first result waits for the frames, and scripts for the drive."""
    document = slot.document
    return name in slot.results and not (document.is_being_dragged or document.vehicle.code)


class ResultTasks(QObject):
    """Each result goes into its car's slot. Two cars with the same subject share the work."""

    changed = Signal()

    def __init__(
        self,
        parent: QObject,
        delay_ms: int,
        subject_of: Callable[[Car], object] = lambda car: car.vehicle,
    ) -> None:
        super().__init__(parent)
        self._tasks, self._subject_of = Tasks(self, delay_ms), subject_of
        self._wanted: dict[tuple[CarSlot, str], object] = {}
        self._opened: dict[tuple[CarSlot, str], int] = {}

    @property
    def due(self) -> list[tuple[CarSlot, str]]:
        return [key for key in self._wanted if not self.holds(*key)]

    def holds(self, slot: CarSlot, name: str) -> bool:
        result = slot.results.get(name)
        return bool(result and slot.car and result.subject == self._subject_of(slot.car))

    def follow(self, slots: Sequence[CarSlot], works: Mapping[str, Work]) -> None:
        """Whatever is not named here is no longer wanted."""
        cars = {slot: slot.document.car for slot in slots}
        for slot in [slot for slot, car in cars.items() if car.why_not_measured]:
            del cars[slot]
            if slot.results:
                slot.results.clear()
                self.changed.emit()
        wanted = {(s, name): self._subject_of(car) for name in works for s, car in cars.items()}
        for slot, name in wanted:
            # A result stands in while its car is edited, but says nothing of another car.
            if self._opened.setdefault((slot, name), slot.document.opened) != slot.document.opened:
                self._opened[slot, name] = slot.document.opened
                if name in slot.results and not self.holds(slot, name):
                    del slot.results[name]
                    self.changed.emit()
        if wanted != self._wanted:
            self._want(wanted, cars, works)
        if self._tasks.pending and all(_is_awaited(*key) for key in self.due):
            self._tasks.skip_delay()

    def _want(
        self,
        wanted: dict[tuple[CarSlot, str], object],
        cars: Mapping[CarSlot, Car],
        works: Mapping[str, Work],
    ) -> None:
        self._wanted = wanted
        for slot, name in list(wanted):
            if result := slot.results.get(name):  # After a pin, it holds for the other car too.
                self._share(name, result)
        due = {(name, wanted[slot, name]): cars[slot] for slot, name in self.due}
        self._tasks.cancel(*self._tasks.pending.keys() - due.keys())
        for (name, subject), car in due.items():
            if (name, subject) not in self._tasks.pending:
                done, failed = (partial(each, name, subject) for each in (self._take, self._fail))
                self._tasks.submit((name, subject), partial(works[name], car), done, failed)
        self.changed.emit()

    def _take(self, name: str, subject: object, value: object, failure: str = "") -> None:
        self._share(name, Result(subject, value, failure))
        self.changed.emit()

    def _fail(self, name: str, subject: object, error: Exception) -> None:
        self._take(name, subject, None, str(error) or repr(error))

    def _share(self, name: str, result: Result) -> None:
        for (slot, each), subject in self._wanted.items():
            if each == name and subject == result.subject:
                slot.results[name] = result
