"""Reruns a stretch off the window's thread. Only the newest request ever waits its turn."""

from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, Qt, Signal

from physics.vehicle import Vehicle
from workbench.what_if import Outcome, Stretch


class Reruns(QObject):
    done = Signal(object, object)  # The outcomes, as recorded and as rerun.
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool: ThreadPoolExecutor | None = ThreadPoolExecutor(1)
        self._stretch: Stretch | None = None
        self._latest: Future[tuple[Outcome, Outcome]] | None = None
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def request(self, stretch: Stretch | None, vehicle: Vehicle) -> None:
        if self._latest:
            self._latest.cancel()
        self._stretch = stretch
        if stretch and self._pool:
            self._latest = self._pool.submit(lambda: (stretch.recorded(), stretch.rerun(vehicle)))
            self._latest.add_done_callback(lambda work: self._finished.emit(stretch, work))

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool = self._stretch = None

    def _deliver(self, stretch: Stretch, work: Future[tuple[Outcome, Outcome]]) -> None:
        if stretch is self._stretch and not work.cancelled():
            self.done.emit(*work.result())
