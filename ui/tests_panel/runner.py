"""Keeps the outcomes of the standard tests in step with the cars, from a worker thread."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from physics.engine import Samples
from physics.vehicle import Vehicle
from workbench.manoeuvres import TESTS, Outcome, run_test

CALM_MILLISECONDS = 150  # A value that is being dragged starts no work.
POLL_MILLISECONDS = 60
WATCHED_STEP = 0.02  # Finer steps would cost memory and show nothing more, s.


class Result(NamedTuple):
    vehicle: Vehicle
    outcome: Outcome | None  # None if the test itself broke.
    reason: str


class _Job(NamedTuple):
    vehicle: Vehicle
    name: str
    future: Future[Result]


def _run(vehicle: Vehicle, name: str) -> Result:
    try:
        outcome = run_test(vehicle, name)
    except Exception as error:  # Nothing else would tell the user, and the other tests go on.
        sys.excepthook(type(error), error, error.__traceback__)
        return Result(vehicle, None, f"the test could not run: {error}")
    stride = max(round(WATCHED_STEP / vehicle.simulation.fixed_timestep), 1)
    samples = Samples(*(rows[::stride].copy() for rows in outcome.samples))
    return Result(vehicle, replace(outcome, samples=samples), outcome.reason)


class Runner(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, is_wanted: Callable[[], bool]) -> None:
        super().__init__(parent)
        self.vehicles: Sequence[Vehicle] = ()
        self.results: dict[tuple[int, str], Result] = {}  # By car and test. Some may be stale.
        self.due: list[tuple[int, str]] = []
        self._is_wanted = is_wanted
        self._pool = ThreadPoolExecutor(1, "standard-tests")
        self._jobs: list[_Job] = []
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._work)
        self._is_stopped = False

    def follow(self, vehicles: Sequence[Vehicle]) -> None:
        if vehicles != self.vehicles:
            self._drop_queue()
            self.vehicles, known = vehicles, self.results
            self.results = {key: each for key, each in known.items() if key[0] < len(vehicles)}
            self.due = [(car, name) for name in TESTS for car in range(len(vehicles))]
            for (_, name), result in known.items():  # After a swap or a pin, they still hold.
                self._take(name, result)
            self._timer.start(CALM_MILLISECONDS)
            self.changed.emit()
        elif self.due and not self._timer.isActive():
            self._timer.start(0)

    def stop(self) -> None:
        self._is_stopped = True
        self._timer.stop()
        self._pool.shutdown(cancel_futures=True)

    def _take(self, name: str, result: Result) -> None:
        for car, vehicle in enumerate(self.vehicles):
            if (car, name) in self.due and vehicle == result.vehicle:
                self.results[car, name] = result
                self.due.remove((car, name))

    def _drop_queue(self) -> None:
        """The test that is under way cannot be stopped, and may yet be of use."""
        self._jobs = [job for job in self._jobs if not job.future.cancel()]

    def _work(self) -> None:
        if done := [job for job in self._jobs if job.future.done()]:
            self._jobs = [job for job in self._jobs if all(job is not each for each in done)]
            for job in done:
                self._take(job.name, job.future.result())
            self.changed.emit()
        if self._is_stopped or not self._is_wanted():
            self._drop_queue()
            return
        for car, name in self.due:
            vehicle = self.vehicles[car]
            if not any(job.name == name and job.vehicle == vehicle for job in self._jobs):
                self._jobs.append(_Job(vehicle, name, self._pool.submit(_run, vehicle, name)))
        if self.due:
            self._timer.start(POLL_MILLISECONDS)
