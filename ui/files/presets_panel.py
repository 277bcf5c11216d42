"""The Presets dock: the bundled cars, the user's own, and recent files."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtWidgets import QGridLayout, QListWidget, QListWidgetItem, QPushButton, QWidget

from ui import theme
from ui.dialogs import Button, ask, ask_name, reporting
from ui.edit_context import EditContext
from ui.files.file_controller import FileController
from ui.files.recent import recent_files
from ui.widgets import column, keep_keys_driving, tooltip
from workbench import Car, InputError, load
from workbench.common.folders import BUNDLED_FOLDER
from workbench.preset_file import read_title
from workbench.session.document import Document
from workbench.storage import library
from workbench.storage.library import Preset

_PATH = Qt.ItemDataRole.UserRole


class _CarList(QListWidget):
    def selectionCommand(
        self, index: QModelIndex | QPersistentModelIndex, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        """The mouse never moves the highlight off the open car, which the buttons act on."""
        if isinstance(event, QMouseEvent):
            return QItemSelectionModel.SelectionFlag.NoUpdate
        return QItemSelectionModel.SelectionFlag.ClearAndSelect


class PresetsPanel(QWidget):
    def __init__(self, editing: EditContext, files: Mapping[str, FileController]) -> None:
        super().__init__()
        self._editing, self._files = editing, files
        self.list = _CarList()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(self._open)
        self.list.itemActivated.connect(self._open)
        grid = QGridLayout()
        grid.setSpacing(2)
        self.buttons: dict[str, QPushButton] = {}
        actions = {
            "New": (self._new, "Start a preset of your own from the sedan"),
            "Duplicate": (self._duplicate, "Copy the open car, with its edits, to a new preset"),
            "Rename": (self._rename, "Rename the open preset, if it is your own"),
            "Delete": (self._delete, "Delete the open preset, if it is your own"),
        }
        for place, (name, (action, tip)) in enumerate(actions.items()):
            self.buttons[name] = QPushButton(name)
            self.buttons[name].setToolTip(tip)
            self.buttons[name].clicked.connect(action)
            grid.addWidget(self.buttons[name], *divmod(place, 2))
        keep_keys_driving(self.list, *self.buttons.values())
        layout = column(self, spacing=4, margin=4)
        layout.addWidget(self.list, 1)
        layout.addLayout(grid)
        for each in files.values():
            each.files_changed.connect(self.reload)
        editing.changed.connect(self._mark_open_car)
        self.reload()

    @property
    def _document(self) -> Document:
        return self._editing.document

    @property
    def _filing(self) -> FileController:
        return self._files[self._editing.letter]

    def sizeHint(self) -> QSize:
        return QSize(176, 300)

    def reload(self) -> None:
        scrolled = self.list.verticalScrollBar().value()
        self.list.clear()
        bundled = [preset.path for preset in library.bundled_presets()]
        self._own = [preset.path for preset in library.user_presets()]
        recent = [path for path in recent_files() if path not in self._own]
        for title, files in (("Bundled", bundled), ("Yours", self._own), ("Recent", recent)):
            if files:
                heading = QListWidgetItem(title.upper(), self.list)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setForeground(QColor(theme.DIM))
            for path in files:
                name, tip = (path.name, str(path)) if files is recent else _described(path)
                item = QListWidgetItem(f"  {name}", self.list)
                item.setData(_PATH, str(path))
                item.setToolTip(tooltip(tip))
        self.list.doItemsLayout()  # Or the second click of a double one would meet another car.
        self.list.verticalScrollBar().setValue(scrolled)
        self._mark_open_car()

    def _mark_open_car(self) -> None:
        path = self._document.path and self._document.path.absolute()
        rows = [self.list.item(row).data(_PATH) for row in range(self.list.count())]
        row = rows.index(str(path)) if str(path) in rows else -1
        self.list.setCurrentRow(row, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        for name in ("Rename", "Delete"):
            self.buttons[name].setEnabled(path in self._own)

    def _open(self, item: QListWidgetItem) -> None:
        name = item.data(_PATH)  # A heading has none.
        if name and not self._filing.is_open(Path(name)):
            self._filing.open(Path(name))
        self._mark_open_car()

    def _added(self, car: Car, title: str, suggestion: str) -> tuple[Preset, str] | None:
        name = ask_name(self, title, library.unused_name(suggestion))
        with reporting(self, "Cannot make the preset"):
            return None if name is None else (library.add_preset(car, name), name)
        return None

    def _new(self) -> None:
        if self._filing.may_discard() and (
            added := self._added(load("sedan"), "New Preset", "My car")
        ):
            self._document.open(load(added[0].path), added[0].path)
            self.reload()

    def _duplicate(self) -> None:
        car = self._document.car
        if added := self._added(car, "Duplicate Preset", f"{car.name} copy"):
            self._document.mark_saved(added[0].path, added[1])
            self.reload()

    def _rename(self) -> None:
        name = ask_name(self, "Rename Preset", self._document.car.name)
        if name is not None and self._document.path:
            with reporting(self, "Cannot rename"):
                renamed = library.rename_preset(Preset(self._document.path), name)
                self._document.follow_rename(renamed.path, name)
            self.reload()

    def _delete(self) -> None:
        question = f"Delete {self._document.car.name}? This cannot be undone."
        answer = ask(self, "Delete Preset", question, Button.Yes | Button.Cancel, Button.Cancel)
        if answer == Button.Yes and self._document.path:
            with reporting(self, "Cannot delete"):
                library.delete_preset(Preset(self._document.path))
                self._document.open(load("sedan"), BUNDLED_FOLDER / "sedan.toml")
            self.reload()


def _described(path: Path) -> tuple[str, str]:
    if Preset(path).is_bundled:
        return library.bundled_title(Preset(path))
    try:
        name, description = read_title(path)
    except InputError as error:
        return f"⚠ {path.stem}", str(error)
    return name, description or path.name
