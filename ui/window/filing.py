"""Opening and saving, with the questions that keep edits from being lost."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QMainWindow

from ui.settings import settings
from ui.window.choosing import CarChooser, choose_among
from ui.window.dialogs import Button, ask, complain, reporting
from ui.window.jobs import Job
from ui.window.preset_watch import PresetWatch
from workbench import Car, InputError
from workbench.car import UNITY_SUFFIXES
from workbench.document import ChangedElsewhereError, Document
from workbench.importing import import_again
from workbench.library import Preset, add_preset, unused_name
from workbench.loading import cars_in
from workbench.progress import Progress
from workbench.unity import find_cars

MOST_RECENT = 8


def recent_files() -> list[Path]:
    stored = settings().value("recent", [], list)
    names = stored if isinstance(stored, list) else []
    return [Path(name) for name in names if isinstance(name, str) and os.path.lexists(name)]


class Filing(QObject):
    done = Signal(str)  # For the status bar.
    files_changed = Signal()  # The user's presets, or the recent files.
    imported = Signal()  # A car has come in from a Unity file.

    def __init__(self, window: QMainWindow, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document
        self.job: Job | None = None
        self.watch = PresetWatch(window, document)
        self.watch.noted.connect(self.done)

    def start_job(
        self,
        text: str,
        work: Callable[[Progress], Any],
        then: Callable[[Any], None],
        otherwise: Callable[[InputError], None],
        may_cancel: bool = True,
    ) -> None:
        """One thing at a time: a new job takes the place of a read, and never of a write."""
        if self.is_writing():
            return
        self.stop()
        job = self.job = Job(self._window, text, may_cancel)
        self._window.statusBar().addPermanentWidget(job)
        job.ended.connect(self._forget_job)
        job.succeeded.connect(then)
        job.failed.connect(otherwise)
        job.start(work)

    def _forget_job(self) -> None:
        if self.job:
            self._window.statusBar().removeWidget(self.job)
            self.job.deleteLater()
        self.job = None

    def is_writing(self) -> bool:
        """If so, tells the user to wait."""
        writing = bool(self.job and not self.job.cancel_button.isEnabled())
        if writing:
            self.done.emit("Wait until the Unity file is written.")
        return writing

    def stop(self) -> None:
        if self.job:
            self.job.cancel()

    def remember(self, path: Path) -> None:
        if not Preset(path).is_bundled:
            others = [each for each in recent_files() if each != path.absolute()]
            recent = [path.absolute(), *others][:MOST_RECENT]
            settings().setValue("recent", [str(each) for each in recent])
        self.files_changed.emit()

    def is_open(self, path: Path) -> bool:
        return self._document.path is not None and path.resolve() == self._document.path.resolve()

    def may_discard(self) -> bool:
        if self.is_writing():
            return False
        if not self._document.modified:
            return True
        question = f"Save the changes to {self._document.car.name}?"
        choices = Button.Save | Button.Discard | Button.Cancel
        answer = ask(self._window, "Unsaved changes", question, choices, Button.Save)
        return answer == Button.Discard or (answer == Button.Save and self.save())

    def choose_and_open(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (".toml", *UNITY_SUFFIXES))
        name, _ = QFileDialog.getOpenFileName(
            self._window, "Open", str(self._folder()), f"Cars ({patterns});;All files (*)"
        )
        if name:
            self.open(Path(name))

    def choose_project(self) -> None:
        title = "Open Project Folder"
        if name := QFileDialog.getExistingDirectory(self._window, title, str(self._folder())):
            self.open(Path(name))

    def open(self, path: Path) -> None:
        """Reads first and asks afterwards, so that a bad file changes nothing."""
        if not path.is_dir():
            self._read(path, partial(cars_in, path))
        elif car := CarChooser(self._window, path).choose(partial(find_cars, path)):
            source = car.unity_source
            self._read(source.file, lambda progress: [import_again(source, progress)])

    def _read(self, path: Path, read: Callable[[Progress], list[Car]]) -> None:
        refuse = partial(complain, self._window, "Cannot open")
        self.start_job(f"Reading {path.name}…", read, partial(self._take, path), refuse)

    def _take(self, path: Path, cars: list[Car]) -> None:
        car = choose_among(self._window, path, cars)
        saved_before = self._document.saved
        if car and self.may_discard():
            if self._document.saved is not saved_before and self.is_open(path):
                return  # The answer was to save into this very file.
            self._document.open(car, path)
            self.announce(path)
            self.done.emit(f"Opened {path.name}")

    def announce(self, path: Path) -> None:
        """The open car has just come from this file."""
        self.remember(path)
        if path.suffix.lower() in UNITY_SUFFIXES:
            self.imported.emit()

    def save(self) -> bool:
        """A bundled preset or a Unity file is left alone: the car joins the user's presets."""
        document = self._document
        with reporting(self._window, "Cannot save"):
            if path := document.own_file:
                if not self._save_into(path):
                    return False
                self.done.emit(f"Saved {path.name}")
            else:
                bundled = document.path and Preset(document.path).is_bundled
                name = unused_name(document.car.name + (" copy" if bundled else ""))
                path = add_preset(document.car, name).path
                document.mark_saved(path, name)
                hint = (
                    " Apply to Unity File writes it into the game." if document.car.source else ""
                )
                self.done.emit(f"Saved among your presets as {name}.{hint}")
            self.remember(path)
            return True
        return False

    def save_as(self) -> None:
        path = self.ask_path("Save As", "Preset", ".toml")
        if path:
            with reporting(self._window, "Cannot save"):
                if self._save_into(path, path.stem):
                    self.remember(path)
                    self.done.emit(f"Saved {path.name}")

    def _save_into(self, path: Path, name: str | None = None) -> bool:
        try:
            self._document.save(path, name)
        except ChangedElsewhereError:
            text = (
                f"Another program has changed {path.name}. Overwrite its changes?\n\n"
                "To keep both, cancel and use Save As."
            )
            choices = Button.Yes | Button.Cancel
            if ask(self._window, "Changed on disk", text, choices, Button.Cancel) != Button.Yes:
                return False
            self._document.save(path, name, overwrite=True)
        return True

    def ask_path(
        self, title: str, label: str, suffix: str, start: Path | None = None
    ) -> Path | None:
        stem = "".join(c if c.isalnum() or c in " -_" else "_" for c in self._document.car.name)
        dialog = QFileDialog(self._window, title, filter=f"{label} (*{suffix})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(str(start or self._folder() / f"{stem}{suffix}"))
        accepted = dialog.exec()
        dialog.deleteLater()
        if not accepted:
            return None
        path = Path(dialog.selectedFiles()[0])
        with reporting(self._window, title):
            if path.suffix.lower() != suffix.lower():
                raise InputError(f"{path.name}: the name must end in {suffix}")
            if Preset(path).is_bundled:
                raise InputError(f"{path}: that folder belongs to the app; choose another")
            return path
        return None

    def _folder(self) -> Path:
        return next((path.parent for path in recent_files()), Path.cwd())
