"""The list to choose a car from: those of a project folder, or of a file with several."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ui.jobs import Job
from ui.widgets import column, plain_label, tooltip
from workbench import Car
from workbench.common.progress import Progress
from workbench.session.report import model_label
from workbench.unity import FileOfCars

COLUMNS = ("Name", "File", "Wheels", "Handling Model")
WIDEST_COLUMN = 340
_INDEX = Qt.ItemDataRole.UserRole


class CarChooser(QDialog):
    def __init__(self, parent: QWidget | None, place: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Cars in {place.resolve().name}")
        self.resize(820, 440)
        self._folder = (place if place.is_dir() else place.parent).resolve()
        self._cars: list[Car] = []
        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.textChanged.connect(self._apply_filter)
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setHeaderLabels(COLUMNS)
        self.list.itemDoubleClicked.connect(lambda: self._open.click())
        self.list.itemSelectionChanged.connect(
            lambda: self._open.setEnabled(bool(self.list.selectedItems()))
        )
        self.job = Job(self, "Looking for cars…")
        self.job.cancel_button.hide()
        self.job.succeeded.connect(self.show_files)
        self.finished.connect(self.job.cancel)
        self.count = plain_label(role="hint", wrap=True)
        self.job.failed.connect(lambda error: self.count.setText(str(error)))
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Open | kinds.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._open: QPushButton = buttons.button(kinds.Open)
        self._open.setEnabled(False)
        self._open.setDefault(True)
        layout = column(self, spacing=8, margin=10)
        for widget in (self.filter, self.list, self.job, self.count, buttons):
            layout.addWidget(widget)

    def choose(self, find: Callable[[Progress], Sequence[FileOfCars]]) -> Car | None:
        self.job.start(find)
        accepted = self.exec()
        self.deleteLater()
        return self._cars[self.list.selectedItems()[0].data(0, _INDEX)] if accepted else None

    def show_files(self, files: Sequence[FileOfCars]) -> None:
        for found in sorted(files, key=lambda each: not each.cars):
            file = found.file.parent.resolve() / found.file.name
            place = str(file.relative_to(self._folder) if self._folder in file.parents else file)
            for car in found.cars:
                wheels = str(len(car.vehicle.wheels) or "")
                item = self._add(car.name, place, wheels, model_label(car.vehicle))
                item.setData(0, _INDEX, len(self._cars))
                self._cars.append(car)
            if found.problem:
                reason = found.problem.removeprefix(f"{found.file}: ")
                self._add(found.file.stem, place, "", reason).setDisabled(True)
        for index in range(len(COLUMNS) - 1):
            self.list.setColumnWidth(index, min(self._width_of(index) + 16, WIDEST_COLUMN))
        problems = sum(bool(each.problem) for each in files)
        unread = f" Files that cannot be opened: {problems}." if problems else ""
        self.count.setText(f"Cars found: {len(self._cars)}.{unread}")
        self._apply_filter()

    def _width_of(self, index: int) -> int:
        self.list.resizeColumnToContents(index)
        return self.list.columnWidth(index)

    def _add(self, *texts: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.list, texts)
        for index, text in enumerate(texts):
            item.setToolTip(index, tooltip(text))
        return item

    def _apply_filter(self) -> None:
        words = self.filter.text().casefold().split()
        self.list.clearSelection()
        for item in self.list.findItems("", Qt.MatchFlag.MatchContains):
            text = " ".join(item.text(index) for index in range(len(COLUMNS))).casefold()
            item.setHidden(not all(word in text for word in words))
            if not (item.isHidden() or item.isDisabled() or self.list.selectedItems()):
                self.list.setCurrentItem(item)
                item.setSelected(True)


def choose_among(parent: QWidget | None, path: Path, cars: Sequence[Car]) -> Car | None:
    """Asks only if there are several."""
    if len(cars) == 1:
        return cars[0]
    return CarChooser(parent, path).choose(lambda _: [FileOfCars(path, tuple(cars))])
