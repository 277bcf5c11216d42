"""Keeps the doctor's results in step with car A."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject

from ui.results import ResultTasks
from workbench import Car
from workbench.common.progress import Progress
from workbench.doctor import Finding
from workbench.doctor.complaints import Recording, explain, what_happened
from workbench.session.concern import Concern
from workbench.session.slot import CarSlot, Result

CALM_MILLISECONDS = 250
Value = TypeVar("Value")


def _subject(car: Car) -> object:
    return car.vehicle, car.intent, car.muted, car.report


class DoctorTask(ResultTasks, Generic[Value]):
    def __init__(
        self, parent: QObject, slot: CarSlot, name: str, work: Callable[[Car, Progress], Value]
    ) -> None:
        super().__init__(parent, CALM_MILLISECONDS, _subject)
        self._slot, self._name, self._work = slot, name, work

    @property
    def result(self) -> Value | None:
        """It may be for the car as it was before an edit."""
        found = self._slot.results.get(self._name)
        return found.value if found else None

    @property
    def failure(self) -> str:
        found = self._slot.results.get(self._name)
        return found.failure if found else ""

    @property
    def is_current(self) -> bool:
        return self.holds(self._slot, self._name)

    def follow_car(self) -> None:
        self.follow([self._slot], {self._name: self._work})


class AnswerTask(ResultTasks):
    """The doctor's answer to the user's concern. It follows the car's edits too."""

    NAME = "answer"

    def __init__(self, parent: QObject, concern: Concern) -> None:
        super().__init__(parent, CALM_MILLISECONDS, lambda car: (_subject(car), concern.asked))
        self._concern, self._slot = concern, concern.slot

    @property
    def _found(self) -> Result | None:
        """It may be for the car as it was before an edit, but never for another question."""
        found = self._slot.results.get(self.NAME)
        is_ours = (
            found and isinstance(found.subject, tuple) and found.subject[1] == self._concern.asked
        )
        return found if is_ours else None

    @property
    def result(self) -> list[Finding]:
        return (self._found.value or []) if self._found else []

    @property
    def failure(self) -> str:
        return self._found.failure if self._found else ""

    @property
    def is_current(self) -> bool:
        return not self._concern.asked or self.holds(self._slot, self.NAME)

    def follow_car(self) -> None:
        asked = self._concern.asked
        self.follow([self._slot], {self.NAME: partial(_answer, asked)} if asked else {})


def _answer(asked: str | Recording, car: Car, progress: Progress) -> Sequence[Finding]:
    if isinstance(asked, Recording):
        return what_happened(car, asked, lambda: progress(0.0))
    return explain(car, asked, lambda: progress(0.0))
