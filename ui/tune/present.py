"""Car A's value of some metrics, measured in another thread."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, QTimer, Signal

from physics.vehicle import Vehicle
from ui.window.jobs import POLL_MILLISECONDS
from workbench.measures import Measured, measure


class Present(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.measured = Measured({}, {})  # It lacks a name that is still being measured.
        self._vehicle: Vehicle | None = None
        self._futures: dict[str, Future[Measured]] = {}
        self._pool = ThreadPoolExecutor(1, "present-values")
        self._timer = QTimer(self, interval=POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)

    def follow(self, vehicle: Vehicle, names: Iterable[str]) -> None:
        if vehicle != self._vehicle:
            for future in self._futures.values():
                future.cancel()
            self._vehicle, self._futures, self.measured = vehicle, {}, Measured({}, {})
        for name in names:
            if name not in self._futures and name not in self.measured.values:
                self._futures[name] = self._pool.submit(measure, vehicle, [name])
                self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _poll(self) -> None:
        if done := [name for name, future in self._futures.items() if future.done()]:
            for name in done:
                values, reasons = self._futures.pop(name).result()
                self.measured.values.update(values)
                self.measured.reasons.update(reasons)
            self.changed.emit()
        if not self._futures:
            self._timer.stop()
