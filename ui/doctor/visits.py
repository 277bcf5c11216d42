"""Keeps the result of some slow work in step with a car, from a worker thread."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from workbench import Car

CALM_MILLISECONDS = 250  # A value that is being dragged starts no work.
POLL_MILLISECONDS = 60
Result = TypeVar("Result")


class _StaleError(Exception):
    pass


class Visits(QObject, Generic[Result]):
    """The work calls its second argument now and then, and is stopped there once it is stale."""

    changed = Signal()

    def __init__(self, parent: QObject, work: Callable[[Car, Callable[[], None]], Result]) -> None:
        super().__init__(parent)
        self.result: Result | None = None
        self.failure = ""
        self.examined: Car | None = None  # The car that the result is about.
        self._wanted: Car | None = None
        self._work, self._pool = work, ThreadPoolExecutor(1, "doctor")
        self._job: tuple[Car, Future[Result]] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._poll)

    @property
    def is_current(self) -> bool:
        return self.examined is not None and self.examined is self._wanted

    def follow(self, car: Car) -> None:
        if not (self._wanted and _is_same_patient(car, self._wanted)):
            self._wanted = car
            self._timer.start(CALM_MILLISECONDS)
            self.changed.emit()

    def stop(self) -> None:
        self._wanted = None
        self._timer.stop()
        self._pool.shutdown(cancel_futures=True)

    def _visit(self, car: Car) -> Result:
        def go_on() -> None:
            if car is not self._wanted:
                raise _StaleError

        return self._work(car, go_on)

    def _poll(self) -> None:
        if self._job and self._job[1].done():
            (car, future), self._job = self._job, None
            error = future.exception()
            # Two swaps bring back the very car whose work was stopped.
            if car is self._wanted and not isinstance(error, _StaleError):
                self.examined, self.failure = car, f"{error!r}" if error else ""
                self.result = None if error else future.result()
                self.changed.emit()
                if error:
                    sys.excepthook(type(error), error, error.__traceback__)
        if self._wanted and not (self._job or self.is_current):
            self._job = self._wanted, self._pool.submit(self._visit, self._wanted)
        if self._job:
            self._timer.start(POLL_MILLISECONDS)


def _is_same_patient(a: Car, b: Car) -> bool:
    return (a.vehicle, a.intent, a.muted, a.report) == (b.vehicle, b.intent, b.muted, b.report)
