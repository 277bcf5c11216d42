"""The rows of the New Car dialog that choose a model file, and turn and scale it."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QFormLayout, QPushButton, QWidget

from physics.parts.mass import Floats
from ui.files.side_view import SideView, outline_of
from ui.inspector.editors import UnitField
from ui.tasks import Tasks
from ui.widgets import plain_label, row
from workbench.building.from_model import Fitted, Posed, posed_model
from workbench.building.orientation import UPS
from workbench.meshes.model import MODEL_SUFFIXES


def ask_model(parent: QWidget) -> Path | None:
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in MODEL_SUFFIXES)
    name, _ = QFileDialog.getOpenFileName(parent, "Choose a Model", "", f"Models ({patterns})")
    return Path(name) if name else None


class ModelRows(QObject):
    changed = Signal()

    def __init__(self, dialog: QWidget, form: QFormLayout) -> None:
        super().__init__(dialog)
        self._dialog, self._form, self.tasks = dialog, form, Tasks(self)
        self.file: Path | None = None
        self.posed: Posed | None = None  # None while it is being read, too.
        self.problem = ""
        self._outline: Floats = np.zeros((0, 3, 2))
        self._name, self.side_view = plain_label(), SideView()
        self._name.setMinimumWidth(1)
        self.choose = QPushButton("Choose…", autoDefault=False)
        self.remove = QPushButton("Remove", autoDefault=False)
        self.up, self.turn, self.scale = QComboBox(), QCheckBox("Turn Round"), UnitField()
        self.up.addItems(["Automatic", *(f"{axis.upper()} Up" for axis in UPS)])
        self.scale.setAccessibleName("Scale")
        self.scale.setToolTip("From the model's own size. A wheelbase sets it too")
        files, self._turning = row(spacing=4), row(spacing=8)
        files.addWidget(self._name, 1)
        files.addWidget(self.remove)
        files.addWidget(self.choose)
        self._turning.addWidget(self.up, 1)
        self._turning.addWidget(self.turn)
        form.addRow("Model", files)
        form.addRow(self.side_view)
        form.addRow("Axes", self._turning)
        form.addRow("Scale", self.scale)
        self.choose.clicked.connect(self._choose)
        self.remove.clicked.connect(lambda: self.use(None))
        self.up.currentIndexChanged.connect(self._read)
        self.turn.toggled.connect(self._read)
        self.scale.textChanged.connect(self.changed)

    def _choose(self) -> None:
        if file := ask_model(self._dialog):
            self.use(file)

    def use(self, file: Path | None) -> None:
        self.file = None
        self.up.setCurrentIndex(0)
        self.turn.setChecked(False)
        self.scale.clear()
        self.file = file
        self._name.setText(file.name if file else "None")
        self.remove.setVisible(bool(file))
        self._form.setRowVisible(self._turning, bool(file))
        for each in (self.side_view, self.scale):
            self._form.setRowVisible(each, bool(file))
        self._read()

    def _read(self) -> None:
        self.posed, self.problem = None, ""
        self.side_view.show_car(np.zeros((0, 3, 2)), np.zeros((0, 3)))
        self.tasks.cancel(None)
        if file := self.file:
            turn, up = 180.0 * self.turn.isChecked(), [None, *UPS][self.up.currentIndex()]

            def work(_: object) -> tuple[Posed, Floats]:
                return (posed := posed_model(file, turn, up)), outline_of(posed.split)

            self.tasks.submit(None, work, self._take, self._refuse)
        self.changed.emit()

    def _take(self, found: tuple[Posed, Floats]) -> None:
        self.posed, self._outline = found
        self.changed.emit()

    def _refuse(self, error: Exception) -> None:
        self.problem = str(error)
        self.changed.emit()

    def show_fit(self, fit: Fitted) -> None:
        link, wheels = fit.link, [(hub.centre.z, hub.centre.y, hub.radius) for hub in fit.hubs]
        self.scale.setPlaceholderText(f"{link.scale.z:.4g}")
        outline = self._outline * link.scale.z + (link.position.z, link.position.y)
        self.side_view.show_car(outline, np.array(wheels))
