"""Keeps unsaved edits on disk while the window runs, and offers those of one that has died."""

import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from ui.dialogs import choose, complain
from ui.edit_context import EditContext
from ui.files.file_controller import FileController
from ui.scripts.status import COMPILING
from ui.tasks import Tasks
from workbench import InputError
from workbench.common.files import delete, make_folder
from workbench.session.document import Document
from workbench.session.proposal import Proposal
from workbench.session.recovery import (
    Unsaved,
    read_recovery,
    recovery_files,
    recovery_folder,
    write_recovery,
)
from workbench.session.scripts import compile_scripts, own_scripts

DELAY_MILLISECONDS = 500  # From an edit to its copy. A long drag is copied this often.
RESTORE, DISCARD, LATER = "Restore", "Discard", "Not Now"


def _lock_of(file: Path) -> QLockFile:
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # Only its owner's death frees it, never its age.
    return lock


def _remove(file: Path) -> None:
    with suppress(InputError):
        delete(file)


class Recovery(QObject):
    noted = Signal(str)

    def __init__(
        self,
        window: QWidget,
        editing: EditContext,
        files: Mapping[str, FileController],
        proposal: Proposal,
    ) -> None:
        super().__init__(window)
        self._window, self._editing, self._files, self._proposal = window, editing, files, proposal
        self.file = recovery_folder() / f"{uuid.uuid4().hex}.json"
        self._lock = _lock_of(self.file)
        self._writer = Tasks(self)
        self._is_touched = self._has_complained = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._keep_in_background)
        editing.cars_changed.connect(self.keep_soon)
        self.noted.connect(files["A"].done)

    def keep_soon(self) -> None:
        self._is_touched = True
        if not self._timer.isActive():
            # What has just been saved or discarded must not come back.
            self._timer.start(DELAY_MILLISECONDS if self._unsaved() else 0)

    def finish(self, *, keep: bool) -> None:
        """`keep` is for a window that closes without asking about its edits."""
        self._editing.cars_changed.disconnect(self.keep_soon)
        self._timer.stop()
        self._writer.stop()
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
        letters = sorted({car.letter for car in cars})
        if not (self._compile(cars) and all(self._files[each].may_discard() for each in letters)):
            return False
        free = {letter: files.document for letter, files in self._files.items()}
        for car in cars:
            if not (document := free.pop(car.letter, None)):
                self._proposal.put_aside(document := Document(car.saved))
            document.recover(car.saved, car.edited, car.path)
        self._files["A"].opened.emit()
        self.noted.emit("Restored your unsaved edits.")
        self._writer.wait_for(None)
        return self._keep(self._unsaved())

    def _compile(self, cars: list[Unsaved]) -> bool:
        """Panels would do it on the window's thread. False if the user cancels."""
        files, loop, done = self._files["A"], QEventLoop(), list[object]()
        vehicles = [each.vehicle for car in cars for each in (car.saved, car.edited)]
        if not any(map(own_scripts, vehicles)):
            return True
        refuse = partial(complain, self._window, "Cannot restore")
        files.start_job(COMPILING, lambda _: [*map(compile_scripts, vehicles)], done.append, refuse)
        if files.job:
            files.job.ended.connect(loop.quit)
            loop.exec()
        return bool(done)

    def _unsaved(self) -> list[Unsaved]:
        documents = [(letter, files.document) for letter, files in self._files.items()]
        documents += [("B", each) for each in self._proposal.unsaved()]
        return [Unsaved(letter, d.path, d.saved, d.car) for letter, d in documents if d.modified]

    def _keep_in_background(self) -> None:
        if self._writer.pending:  # A slow disk gets no queue.
            self._timer.start(DELAY_MILLISECONDS)
        else:
            cars = self._unsaved()
            self._writer.submit(None, lambda _: self._keep(cars))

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
