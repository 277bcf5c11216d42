"""Opening and saving, with the questions that keep edits from being lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QMainWindow

from ui.dialogs import Button, ask, ask_name, complain, reporting
from ui.files.choosing import CarChooser, choose_among
from ui.files.model_rows import ask_model
from ui.files.new_car import ask_new_car
from ui.files.preset_watch import PresetWatch
from ui.files.recent import recent_folder, remember_opened
from ui.jobs import Job
from ui.saving import ask_output
from ui.scripts.status import COMPILING
from workbench import Car, InputError
from workbench.cars.car import UNITY_SUFFIXES
from workbench.common.file_names import file_stem
from workbench.common.progress import Progress
from workbench.meshes.model import MODEL_SUFFIXES
from workbench.session.document import ChangedElsewhereError
from workbench.session.scripts import own_scripts
from workbench.session.session import Session
from workbench.storage.library import Preset, add_preset, unused_name
from workbench.storage.linked_scripts import with_scripts_on
from workbench.storage.loading import cars_in
from workbench.storage.remembered import with_remembered
from workbench.unity import find_cars, import_again, materials
from workbench.unity.candidates import NoCarError, UnseenCarError


class FileController(QObject):
    done = Signal(str)  # For the status bar.
    files_changed = Signal()  # The user's presets, or the recent files.
    opened = Signal()
    imported = Signal()  # A car has come in from a Unity file.
    material_chosen = Signal(Path)
    scene_without_car = Signal(Path, object)  # With the InputError.

    def __init__(self, window: QMainWindow, session: Session, letter: str) -> None:
        super().__init__(window)
        document = (session.a if letter == "A" else session.b).document
        self._window, self.document, self._prepare = window, document, session.prepare
        self._original = None if letter == "A" else session.a.document  # B may be a copy of it.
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
        job.setMaximumWidth(job.sizeHint().width())  # Its words stay beside its bar.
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
            self.done.emit("Wait until the file is written.")
        return writing

    def stop(self) -> None:
        if self.job:
            self.job.cancel()

    def remember(self, path: Path) -> None:
        if not Preset(path).is_bundled:
            remember_opened(path)
        self.files_changed.emit()

    def is_open(self, path: Path) -> bool:
        return self.document.path is not None and path.resolve() == self.document.path.resolve()

    def may_discard(self, *, closing: bool = False) -> bool:
        if self.is_writing():
            return False
        original = self._original
        if not self.document.modified or (
            original and original.can_restore(self.document, by_undoing=not closing)
        ):
            return True
        car = self.document.car
        question = f"Save the changes to {car.name}?"
        if car.source:
            question = f"Save the changes to {car.name} as a preset? Only Export writes to Unity."
        if original and not closing:
            question += " It is B, which is about to be replaced."
        choices = Button.Save | Button.Discard | Button.Cancel
        answer = ask(self._window, "Unsaved changes", question, choices, Button.Save)
        return answer == Button.Discard or (answer == Button.Save and self.save())

    def choose_and_open(self) -> None:
        suffixes = ".toml", *UNITY_SUFFIXES, materials.SUFFIX, *MODEL_SUFFIXES
        patterns = " ".join(f"*{suffix}" for suffix in suffixes)
        name, _ = QFileDialog.getOpenFileName(
            self._window,
            "Open",
            str(recent_folder()),
            f"Cars, models and materials ({patterns});;All files (*)",
        )
        if name:
            self.open(Path(name))

    def choose_project(self) -> None:
        title = "Open Project Folder"
        if name := QFileDialog.getExistingDirectory(self._window, title, str(recent_folder())):
            self.open(Path(name))

    def open(self, path: Path) -> None:
        """Reads first and asks afterwards, so that a bad file changes nothing."""
        if materials.is_material(path):
            self.material_chosen.emit(path)
        elif path.suffix.lower() in MODEL_SUFFIXES and not path.is_dir():
            self.open_new(ask_new_car(self._window, path))
        elif not path.is_dir():
            self._read(path, partial(cars_in, path))
        elif car := CarChooser(self._window, path).choose(partial(find_cars, path)):
            source = car.unity_source
            self._read(source.file, lambda step: [with_remembered(import_again(source, step))])

    def _read(self, path: Path, read: Callable[[Progress], list[Car]]) -> None:
        def refuse(error: InputError) -> None:
            if path.suffix.lower() == ".unity" and isinstance(error, NoCarError | UnseenCarError):
                self.scene_without_car.emit(path, error)
            else:
                complain(self._window, "Cannot open", error)

        self.start_job(f"Reading {path.name}…", read, partial(self._take, path), refuse)

    def _take(self, path: Path, cars: list[Car]) -> None:
        car = choose_among(self._window, path, cars)
        if car and own_scripts(car.vehicle):
            refuse = partial(complain, self._window, "Cannot open")
            self.start_job(
                COMPILING,
                lambda _: self._prepare(car.vehicle),
                lambda _: self._show(path, car),
                refuse,
            )
        elif car:
            self._show(path, car)

    def _show(self, path: Path, car: Car) -> None:
        saved_before = self.document.saved
        if self.may_discard():
            if self.document.saved is not saved_before and self.is_open(path):
                return  # The answer was to save into this very file.
            self.document.open(car, path)
            self.announce(path)
            self.done.emit(". ".join((f"Opened {path.name}", *car.model_notes)))

    def turn_scripts_on(self) -> None:
        """For a preset that has none. It stays as it is on disk until it is saved."""
        car, opened = self.document.car, self.document.opened

        def work(progress: Progress) -> Car:
            self._prepare((scripted := with_scripts_on(car, progress)).vehicle)
            return scripted

        def take(scripted: Car) -> None:
            if self.document.car is car:
                self.document.turn_scripts_on(scripted)
            elif self.document.opened == opened:  # It was edited meanwhile.
                self.turn_scripts_on()

        refuse = partial(complain, self._window, "Cannot run the scripts")
        self.start_job(COMPILING, work, take, refuse)

    def open_new(self, car: Car | None) -> None:
        """A car that no file holds yet."""
        if car and self.may_discard():
            self.document.open(car, None)
            self.document.set_detached(True)
            self.opened.emit()

    def choose_model(self) -> None:
        if path := ask_model(self._window):
            self.open_new(ask_new_car(self._window, path))

    def announce(self, path: Path) -> None:
        """The open car has just come from this file."""
        self.opened.emit()
        self.remember(path)
        if path.suffix.lower() in UNITY_SUFFIXES:
            self.imported.emit()

    def save(self) -> bool:
        """A bundled preset or a Unity file is left alone: the car joins the user's presets."""
        document = self.document
        with reporting(self._window, "Cannot save"):
            if path := document.own_file:
                if not self._save_into(path):
                    return False
                self.done.emit(f"Saved {path.name}")
            else:
                bundled = document.path and Preset(document.path).is_bundled
                proposed = unused_name(document.car.name + (" copy" if bundled else ""))
                if (name := ask_name(self._window, "Save as a Preset", proposed)) is None:
                    return False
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
            self.document.save(path, name)
        except ChangedElsewhereError:
            text = (
                f"Another program has changed {path.name}. Overwrite its changes?\n\n"
                "To keep both, cancel and use Save As."
            )
            choices = Button.Yes | Button.Cancel
            if ask(self._window, "Changed on disk", text, choices, Button.Cancel) != Button.Yes:
                return False
            self.document.save(path, name, overwrite=True)
        return True

    def ask_path(
        self, title: str, label: str, suffix: str, start: Path | None = None
    ) -> Path | None:
        stem = file_stem(self.document.car.name)
        return ask_output(self._window, title, label, start or recent_folder() / f"{stem}{suffix}")
