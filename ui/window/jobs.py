"""Long reads and writes, done in a thread while the window stays alive."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from ui.widgets import keep_keys_driving, plain_label, row
from workbench import InputError
from workbench.progress import Progress

UNSEEN_SECONDS = 0.15  # Work that ends this soon never shows its bar.
POLL_MILLISECONDS = 40


class _CancelledError(Exception):
    pass


class Job(QWidget):
    """A bar with a Cancel button, which is there while its work runs."""

    succeeded = Signal(object)
    failed = Signal(object)  # An InputError.
    ended = Signal()  # In any way, and before either of those.

    def __init__(self, parent: QWidget | None, text: str, may_cancel: bool = True) -> None:
        super().__init__(parent)
        self.bar = QProgressBar(maximum=100, textVisible=False)
        self.bar.setFixedSize(200, 14)
        self.cancel_button = QPushButton("Cancel", autoDefault=False)
        self.cancel_button.setEnabled(may_cancel)
        self.cancel_button.clicked.connect(self.cancel)
        keep_keys_driving(self.cancel_button)
        layout = row(self, spacing=8)
        layout.addWidget(plain_label(text), 1)
        layout.addWidget(self.bar)
        layout.addWidget(self.cancel_button)
        self._timer = QTimer(self, interval=POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)
        self._done, self._cancelled = 0.0, False
        self.hide()

    @property
    def is_running(self) -> bool:
        return self._timer.isActive()

    def start(self, work: Callable[[Progress], Any], *, shows_at_once: bool = False) -> None:
        pool = ThreadPoolExecutor(1)
        self._future = pool.submit(work, self._report)
        pool.shutdown(wait=False)
        self._timer.start()
        if not wait([self._future], 0.0 if shows_at_once else UNSEEN_SECONDS).done:
            self.show()
        self._poll()

    def cancel(self) -> None:
        """The thread stops at its next report of progress, and nobody waits for that."""
        if self.is_running:
            self._cancelled = True
            self._end()

    def _report(self, done: float) -> None:
        if self._cancelled:
            raise _CancelledError
        self._done = done

    def _poll(self) -> None:
        self.bar.setMaximum(100 if 0 < self._done < 1 else 0)  # With no figure, it shows as busy.
        self.bar.setValue(round(100 * self._done))
        if self._future.done():
            self._end()
            try:
                result = self._future.result()
            except InputError as error:
                self.failed.emit(error)
            else:
                self.succeeded.emit(result)

    def _end(self) -> None:
        self._timer.stop()
        self.hide()
        self.ended.emit()
