"""Opening, saving and exporting, with the questions that keep edits from being lost."""

import os
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

from ui.settings import settings
from ui.window.dialogs import Button, DiffDialog, ask, reporting
from workbench import Car, InputError
from workbench.document import Document
from workbench.export import Format
from workbench.library import Preset, add_preset, unused_name
from workbench.loading import UNITY_SUFFIXES, cars_in

MOST_RECENT = 8


def recent_files() -> list[Path]:
    stored = settings().value("recent", [], list)
    names = stored if isinstance(stored, list) else []
    return [Path(name) for name in names if os.path.lexists(name)]


class Filing(QObject):
    done = Signal(str)  # For the status bar.
    files_changed = Signal()  # The user's presets, or the recent files.

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document

    def remember(self, path: Path) -> None:
        if not Preset(path).is_bundled:
            others = [each for each in recent_files() if each != path.absolute()]
            recent = [path.absolute(), *others][:MOST_RECENT]
            settings().setValue("recent", [str(each) for each in recent])
        self.files_changed.emit()

    def is_open(self, path: Path) -> bool:
        return self._document.path is not None and path.resolve() == self._document.path.resolve()

    def may_discard(self) -> bool:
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

    def open(self, path: Path) -> None:
        """Reads first and asks afterwards, so that a bad file changes nothing."""
        with reporting(self._window, "Cannot open"):
            car = self._chosen(cars_in(path))
            saved_before = self._document.saved
            if car and self.may_discard():
                if self._document.saved is not saved_before and self.is_open(path):
                    return  # The answer was to save into this very file.
                self._document.open(car, path)
                self.remember(path)
                self.done.emit(f"Opened {path.name}")

    def _chosen(self, cars: list[Car]) -> Car | None:
        if len(cars) == 1:
            return cars[0]
        names = [f"{number}. {car.name}" for number, car in enumerate(cars, 1)]
        name, accepted = QInputDialog.getItem(self._window, "Open", "Car:", names, editable=False)
        return cars[names.index(name)] if accepted else None

    def save(self) -> bool:
        """A bundled preset or a Unity file is left alone: the car joins the user's presets."""
        document = self._document
        with reporting(self._window, "Cannot save"):
            if path := document.own_file:
                document.save(path)
                self.done.emit(f"Saved {path.name}")
            else:
                bundled = document.path and Preset(document.path).is_bundled
                name = unused_name(document.car.name + (" copy" if bundled else ""))
                path = add_preset(document.car, name).path
                document.mark_saved(path, name)
                hint = (
                    " File ▸ Export writes it into the Unity file." if document.car.source else ""
                )
                self.done.emit(f"Saved among your presets as {name}.{hint}")
            self.remember(path)
            return True
        return False

    def save_as(self) -> None:
        path = self.ask_path("Save As", "Preset", ".toml")
        if path:
            with reporting(self._window, "Cannot save"):
                self._document.save(path, path.stem)
                self.remember(path)
                self.done.emit(f"Saved {path.name}")

    def export(self, kind: Format) -> None:
        car = self._document.car
        source = car.source.file if car.source and kind.needs_source else None
        suffix = source.suffix if source else kind.suffixes[0]
        path = self.ask_path(f"Export {kind.label}", kind.label, suffix, source)
        if path:
            with reporting(self._window, "Cannot export"):
                plan = kind.plan(car, path)
                shown = kind.needs_source or plan.notes
                title = f"Export to {path.name}"
                if not shown or DiffDialog(self._window, title, plan.diff(), plan.notes).exec():
                    plan.write()
                    if self.is_open(path) and not plan.notes:  # No edit is left to lose.
                        self._document.mark_saved(self._document.path, car.name)
                    self.done.emit(f"Exported {', '.join(each.name for each in plan.files)}")

    def ask_path(
        self, title: str, label: str, suffix: str, start: Path | None = None
    ) -> Path | None:
        stem = "".join(c if c.isalnum() or c in " -_" else "_" for c in self._document.car.name)
        dialog = QFileDialog(self._window, title, filter=f"{label} (*{suffix})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(str(start or self._folder() / f"{stem}{suffix}"))
        if not dialog.exec():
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
