"""The dialog that makes a car from a spec sheet, a model file or both."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from ui import theme
from ui.files.model_rows import ModelRows
from ui.inspector.editors import UnitField
from ui.units import POWER_UNITS, remembered_units
from ui.widgets import column, plain_label, row, sentence
from workbench import Car, InputError
from workbench.building.build import build_car, compromises
from workbench.building.feels import CHARACTERS, Feel
from workbench.building.from_model import Fitted, car_from, fitted
from workbench.building.spec_sheet import DRIVES, UNITS, SpecSheet, spec_sheet
from workbench.common.arithmetic import evaluate
from workbench.common.files import blaming

HINT = "Fill in what you know. The grey figures follow the rest."
DRIVE_LABELS = {"fwd": "Front-Wheel Drive", "rwd": "Rear-Wheel Drive", "awd": "All-Wheel Drive"}
TIPS = {
    "mass": "The Rigidbody's mass",
    "power": "The engine's peak power",
    "top_speed": "On a flat road",
    "wheelbase": "From the front wheels to the rear wheels",
    "track_width": "From the left wheels to the right wheels",
}
WIDTH = 400


def ask_new_car(parent: QWidget, model: Path | None = None) -> Car | None:
    dialog = NewCarDialog(parent, model)
    car = dialog.car() if dialog.exec() else None
    dialog.model.tasks.stop(waits=False)
    dialog.deleteLater()
    return car


def _number_in(box: QLineEdit) -> float | None:
    with blaming(box.accessibleName()):
        return evaluate(box.text(), 0.0) if box.text().strip() else None


class NewCarDialog(QDialog):
    def __init__(self, parent: QWidget, model: Path | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("New Car")
        self._speed, power = remembered_units()
        self.name = QLineEdit()
        self.feel, self.drive, self.power_unit = QComboBox(), QComboBox(), QComboBox()
        self.feel.addItems([feel.label for feel in Feel])
        self.feel.setCurrentText(Feel.ROAD.label)
        self.drive.addItems(["", *DRIVE_LABELS.values()])
        self.power_unit.addItems([unit.name for unit in POWER_UNITS])
        self.power_unit.setCurrentText(power.name)
        self.power_unit.setAccessibleName("Power unit")
        self.boxes = {name: UnitField() for name in TIPS}
        self.summary, self.message = plain_label(role="hint", wrap=True), plain_label(wrap=True)
        # Room for the longest text, so that the fields stay where they are.
        for label, lines in ((self.summary, 2), (self.message, 4)):
            label.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 2)
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self.create_button = buttons.button(kinds.Ok)
        self.create_button.setText("Create")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = column(self, spacing=8, margin=12)
        layout.addLayout(self._form())
        layout.addWidget(self.message)
        layout.addWidget(buttons)
        self.setFixedWidth(WIDTH)
        for choice in (self.feel, self.drive, self.power_unit):
            choice.currentIndexChanged.connect(self._refresh)
        for box in self.boxes.values():
            box.textChanged.connect(self._refresh)
        self.model.changed.connect(self._refresh)
        self.model.use(model)

    def _form(self) -> QFormLayout:
        form = QFormLayout(verticalSpacing=6, horizontalSpacing=12)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Name", self.name)
        self.model = ModelRows(self, form)
        form.addRow("Feel", self.feel)
        form.addRow("", self.summary)
        form.addRow("Drive", self.drive)
        for name, box in self.boxes.items():
            line, label = row(), name.replace("_", " ").title()
            box.setToolTip(TIPS[name])
            box.setAccessibleName(label)
            line.addWidget(box, 1)
            if name == "power":
                line.addWidget(self.power_unit)
            form.addRow(label, line)
        return form

    def car(self) -> Car:
        fit = self._fit()
        car = car_from(fit) if fit else build_car(self._sheet())
        return replace(car, name=self.name.text().strip() or car.name)

    def _units(self) -> dict[str, tuple[str, float]]:
        return {
            **UNITS,
            "power": POWER_UNITS[self.power_unit.currentIndex()],
            "top_speed": self._speed,
        }

    def _feel(self) -> Feel:
        return list(Feel)[self.feel.currentIndex()]

    def _sheet(self) -> SpecSheet:
        return spec_sheet(self._feel(), **self._given())

    def _fit(self) -> Fitted | None:
        if not (posed := self.model.posed):
            return None
        return fitted(posed, self._feel(), scale=_number_in(self.model.scale), **self._given())

    def _given(self) -> dict[str, Any]:
        units = self._units()
        given: dict[str, Any] = {"drive": [None, *DRIVES.values()][self.drive.currentIndex()]}
        for name, box in self.boxes.items():
            if (number := _number_in(box)) is not None:
                given[name] = number / units[name][1]
        return given | {"units": units}

    def _refresh(self) -> None:
        units, usual = self._units(), spec_sheet(self._feel())
        file, problem = self.model.file, self.model.problem
        self.name.setPlaceholderText(file.stem if file else usual.name)
        self.summary.setText(CHARACTERS[usual.feel].summary)
        self.drive.setItemText(0, f"Automatic ({DRIVE_LABELS[usual.drive_key]})")
        for name, box in self.boxes.items():
            box.unit = "" if name == "power" else units[name][0]
            box.update()
        self.setFixedHeight(self.sizeHint().height())
        if file and not self.model.posed:
            self._say(f"{problem}." if problem else f"Reading {file.name}…", may_create=False)
            return
        try:
            sheet = fit.sheet if (fit := self._fit()) else self._sheet()
        except InputError as error:
            self._say(sentence(str(error)), may_create=False)
            return
        for name, box in self.boxes.items():
            value = getattr(sheet, name) * units[name][1]
            box.setPlaceholderText(f"{value:.2f}" if units[name][0] == "m" else f"{value:.0f}")
        if fit:
            self.model.show_fit(fit)
        self._say(" ".join(fit.notes if fit else compromises(sheet)), may_create=True)

    def _say(self, warning: str, *, may_create: bool) -> None:
        self.message.setText(warning or HINT)
        self.message.setStyleSheet(f"color: {theme.WARNING if warning else theme.DIM}")
        self.create_button.setEnabled(may_create)
