"""Asks how to read a table whose header leaves it unclear."""

from collections.abc import Mapping

from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from physics.telemetry import Series
from ui.window.dialogs import reporting
from workbench import InputError
from workbench.arithmetic import evaluate
from workbench.tyres.measured import Layout, SlipUnit, holds_forces

LEAST_LOAD = 0.01


class TableDialog(QDialog):
    def __init__(
        self, parent: QWidget, table: Mapping[str, Series], guess: Layout, rest_load: float
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Read the Table As")
        self.slip, self.grip, self.unit = QComboBox(), QComboBox(), QComboBox()
        for box, name in ((self.slip, guess.slip), (self.grip, guess.grip)):
            box.addItems(list(table))
            box.setCurrentText(name)
        self.unit.setPlaceholderText("Choose…")
        self.unit.addItems([unit.label for unit in SlipUnit])
        self.unit.setCurrentIndex(list(SlipUnit).index(guess.unit) if guess.unit else -1)
        self.load = QLineEdit()
        self.load.setToolTip("The load that forces were measured at, in their unit; 1 for grip.")

        def suggest_load(name: str) -> None:
            self.load.setText(f"{rest_load:.6g}" if holds_forces(table[name]) else "1")

        self.grip.currentTextChanged.connect(suggest_load)
        suggest_load(guess.grip)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        buttons.button(kinds.Ok).setEnabled(guess.unit is not None)
        self.unit.currentIndexChanged.connect(lambda: buttons.button(kinds.Ok).setEnabled(True))
        form = QFormLayout(self)
        form.addRow("Slip column", self.slip)
        form.addRow("Slip unit", self.unit)
        form.addRow("Grip or force column", self.grip)
        form.addRow("Divided by a load of", self.load)
        form.addRow(buttons)
        self.unit.setFocus()

    def accept(self) -> None:
        with reporting(self, "Cannot divide by that load"):
            self._typed_load()
            super().accept()

    def _typed_load(self) -> float:
        if (load := evaluate(self.load.text(), 1.0)) < LEAST_LOAD:
            raise InputError(f"the load is {load:g}; use {LEAST_LOAD:g} or more")
        return load

    def chosen(self) -> Layout:
        unit = list(SlipUnit)[self.unit.currentIndex()]
        return Layout(self.slip.currentText(), self.grip.currentText(), unit, self._typed_load())
