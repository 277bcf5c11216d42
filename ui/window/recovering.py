"""Keeps unsaved edits on disk while the window runs, and offers those of one that has died."""

import time
import uuid
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from ui.window.dialogs import choose
from workbench import InputError
from workbench.document import Document
from workbench.files import make_folder
from workbench.recovery import (
    Unsaved,
    read_recovery,
    recovery_files,
    recovery_folder,
    write_recovery,
)

if TYPE_CHECKING:
    from ui.window.main_window import MainWindow

DELAY_MILLISECONDS = 500  # From an edit to its copy. A long drag is copied this often.
RESTORE, DISCARD, LATER = "Restore", "Discard", "Not Now"


def _lock_of(file: Path) -> QLockFile:
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # Only its owner's death frees it, never its age.
    return lock


def _remove(file: Path) -> None:
    with suppress(OSError):
        file.unlink()


class Recovery(QObject):
    noted = Signal(str)

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.file = recovery_folder() / f"{uuid.uuid4().hex}.json"
        self._lock = _lock_of(self.file)
        self._writer = ThreadPoolExecutor(1, "recovery")
        self._writing: Future[bool] | None = None
        self._is_touched = self._has_complained = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._keep_in_background)
        window.comparison.changed.connect(self.keep_soon)
        self.noted.connect(window.filing.done)

    def keep_soon(self) -> None:
        self._is_touched = True
        if not self._timer.isActive():
            # What has just been saved or discarded must not come back.
            self._timer.start(DELAY_MILLISECONDS if self._unsaved() else 0)

    def finish(self, *, keep: bool) -> None:
        """`keep` is for a window that closes without asking about its edits."""
        self._window.comparison.changed.disconnect(self.keep_soon)
        self._timer.stop()
        self._writer.shutdown()
        self._keep(self._unsaved() if keep and self._is_touched else [])
        self._lock.unlock()

    def offer(self) -> None:
        """Asks about what dead windows have left, the newest first, until one is restored."""
        for file in recovery_files():
            if file == self.file or not (lock := _lock_of(file)).tryLock(0):
                continue
            try:
                if file.exists() and not self._settle(file):
                    return
            except InputError as error:
                self.noted.emit(f"Cannot restore unsaved edits from {error}")
            finally:
                lock.unlock()

    def _settle(self, file: Path) -> bool:
        """Whether to go on to an older file."""
        cars = read_recovery(file)
        names = " and ".join(f"{car.edited.name} ({car.letter})" for car in cars)
        when = time.strftime("%d %B at %H:%M", time.localtime(file.stat().st_mtime))
        text = f"The workbench stopped with unsaved edits to {names}, made on {when}."
        answer = choose(self._window, "Restore unsaved edits", text, RESTORE, DISCARD, LATER)
        if answer == DISCARD or (answer == RESTORE and self._restore(cars)):
            _remove(file)
        return answer == DISCARD

    def _restore(self, cars: list[Unsaved]) -> bool:
        """Whether they are back, and safe in this window's own file."""
        window = self._window
        filings = {"A": window.filing, "B": window.filing_b}
        if not all(filings[letter].may_discard() for letter in sorted({c.letter for c in cars})):
            return False
        free = {"A": window.document, "B": window.comparison.other}
        for car in cars:
            if not (document := free.pop(car.letter, None)):
                window.tune.proposal.put_aside(document := Document(car.saved))
            document.recover(car.saved, car.edited, car.path)
        self.noted.emit("Restored your unsaved edits.")
        return self._writer.submit(self._keep, self._unsaved()).result()

    def _unsaved(self) -> list[Unsaved]:
        window = self._window
        others = [window.comparison.other, *window.tune.proposal.unsaved()]
        documents = [("A", window.document), *(("B", each) for each in others)]
        return [Unsaved(letter, d.path, d.saved, d.car) for letter, d in documents if d.modified]

    def _keep_in_background(self) -> None:
        if self._writing and not self._writing.done():  # A slow disk gets no queue.
            self._timer.start(DELAY_MILLISECONDS)
            return
        earlier, self._writing = self._writing, self._writer.submit(self._keep, self._unsaved())
        if earlier:
            earlier.result()  # Raises what nobody expected.

    def _keep(self, cars: list[Unsaved]) -> bool:
        if not cars:
            _remove(self.file)
            return True
        try:
            make_folder(self.file.parent)
            if not (self._lock.isLocked() or self._lock.tryLock(0)):
                raise InputError(f"{self.file.parent}: cannot write there")
            write_recovery(self.file, cars)
        except InputError as error:
            if not self._has_complained:
                self.noted.emit(f"Unsaved edits would not survive a crash. {error}")
            self._has_complained = True
            return False
        self._has_complained = False
        return True
