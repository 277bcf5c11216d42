"""Long reads and writes, done in a thread while the window stays alive."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from ui.tasks import Tasks
from ui.widgets import keep_keys_driving, plain_label, row
from workbench import InputError
from workbench.common.progress import Progress

UNSEEN_SECONDS = 0.15  # Work that ends this soon never shows its bar.
BAR_MILLISECONDS = 40


class Job(QWidget):
    """A bar with a Cancel button, which is there while its work runs."""

    succeeded = Signal(object)
    failed = Signal(object)  # An InputError.
    ended = Signal()  # In any way, and before either of those.

    def __init__(self, parent: QWidget | None, text: str, may_cancel: bool = True) -> None:
        super().__init__(parent)
        self.bar = QProgressBar(maximum=100, textVisible=False)
        self.bar.setFixedWidth(200)
        self.cancel_button = QPushButton("Cancel", autoDefault=False)
        self.cancel_button.setEnabled(may_cancel)
        self.cancel_button.clicked.connect(self.cancel)
        keep_keys_driving(self.cancel_button)
        layout = row(self, spacing=8)
        layout.addWidget(plain_label(text), 1)
        layout.addWidget(self.bar)
        layout.addWidget(self.cancel_button)
        self._tasks, self._timer = Tasks(self), QTimer(self, interval=BAR_MILLISECONDS)
        self._timer.timeout.connect(self._show_progress)
        self.hide()

    @property
    def is_running(self) -> bool:
        return self._timer.isActive()

    def start(self, work: Callable[[Progress], Any], *, shows_at_once: bool = False) -> None:
        self._timer.start()
        self._task = self._tasks.submit(None, work, self._succeed, self._fail)
        self._tasks.wait_for(None, 0.0 if shows_at_once else UNSEEN_SECONDS)
        if self._tasks.pending:
            self._show_progress()
            self.show()

    def cancel(self) -> None:
        """The thread stops at its next report of progress, and nobody waits for that.

        Work that may not be cancelled, such as a write, is waited for.
        """
        if self.is_running:
            self._tasks.stop(waits=not self.cancel_button.isEnabled())
            self._end()

    def _show_progress(self) -> None:
        done = self._task.progress
        self.bar.setMaximum(100 if 0 < done < 1 else 0)  # With no figure, it shows as busy.
        self.bar.setValue(round(100 * done))

    def _succeed(self, result: object) -> None:
        self._end()
        self.succeeded.emit(result)

    def _fail(self, error: Exception) -> None:
        self._end()
        if isinstance(error, InputError):
            self.failed.emit(error)

    def _end(self) -> None:
        self._timer.stop()
        self._tasks.stop(waits=False)
        self.hide()
        self.ended.emit()
