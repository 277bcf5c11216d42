"""An exception that nobody expected is logged and shown, and the window goes on."""

import logging
import sys
import threading
import time
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox

from workbench.common.folders import user_folder

LOG_BYTES = 500_000  # For the log, and again for the one before it.
LONGEST_ENTRY = 20_000
QUIET_SECONDS = 10.0  # After a dialog, whose fault often has others in its wake.


def log_file() -> Path:
    return user_folder() / "errors.log"


def _logged(details: str) -> bool:
    with suppress(OSError):
        log_file().parent.mkdir(parents=True, exist_ok=True)
        log = RotatingFileHandler(
            log_file(), maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8", errors="replace"
        )
        log.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.handle(logging.makeLogRecord({"msg": details}))
        log.close()
        return True
    return False


class Faults(QObject):
    """A line of code that keeps failing, as in a paint, is logged once and shown once."""

    _caught = Signal(object, str, str)

    def __init__(self, parent: QObject, *, shows: bool = True) -> None:
        super().__init__(parent)
        self._is_logged: dict[object, bool] = {}
        self._shown: set[object] = set()
        self._box: QMessageBox | None = None
        self._quiet_until = 0.0
        self._one_thread = threading.RLock()
        if shows:  # Queued, as no dialog may open inside a paint or another thread.
            self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = self.report
        threading.excepthook = lambda hook: self.report(
            hook.exc_type, hook.exc_value, hook.exc_traceback
        )

    def report(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        lines = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(trace)]
        place = kind, *lines[-1:]
        details = "".join(traceback.format_exception(kind, error, trace))[-LONGEST_ENTRY:]
        traceback.clear_frames(trace)  # A painter that lived on in them would crash Qt.
        with self._one_thread:
            if place not in self._is_logged:
                self._is_logged[place] = _logged(details)
                with suppress(OSError):
                    print(details, end="", file=sys.stderr)
        self._caught.emit(place, f"{kind.__name__}: {error}", details)

    def _show(self, place: object, summary: str, details: str) -> None:
        if self._box:
            self._shown.add(place)
        if place in self._shown or time.monotonic() < self._quiet_until:
            return
        self._shown.add(place)
        log = "The details are in" if self._is_logged[place] else "Nothing could be logged to"
        text = (
            f"Something went wrong in the workbench.\n\n{summary:.300}\n\n"
            f"Your car and its edits are still open, and you can save them. {log} {log_file()}"
        )
        box = self._box = QMessageBox(QApplication.activeWindow())
        box.setIcon(QMessageBox.Icon.Critical)
        box.setWindowTitle("Unexpected error")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(text)
        box.setDetailedText(details)
        box.setEscapeButton(box.addButton(QMessageBox.StandardButton.Ok))
        box.exec()
        self._box, self._quiet_until = None, time.monotonic() + QUIET_SECONDS
        box.deleteLater()
