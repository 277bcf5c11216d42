"""Asks how to read a table whose header leaves it unclear."""

from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from ui.dialogs import reporting
from workbench import InputError
from workbench.common.arithmetic import evaluate
from workbench.common.tables import Table
from workbench.tyres.layout import Layout, SlipUnit, holds_forces, is_force

LEAST_LOAD = 0.01


class TableDialog(QDialog):
    def __init__(self, parent: QWidget, table: Table, guess: Layout, rest_load: float) -> None:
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
        self.load_column = QComboBox()
        self.load_column.addItems(["None", *table.filled()])
        self.load_column.currentIndexChanged.connect(lambda index: self.load.setEnabled(not index))

        def suggest_load(name: str) -> None:
            in_newtons = holds_forces(table[name]) and is_force(table, name)
            self.load.setText(f"{rest_load:.6g}" if in_newtons else "1")
            has_column = isinstance(guess.load, str) and is_force(table, name)
            self.load_column.setCurrentText(str(guess.load) if has_column else "None")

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
        form.addRow("Load column", self.load_column)
        form.addRow("Or a load of", self.load)
        form.addRow(buttons)
        self.unit.setFocus()

    def accept(self) -> None:
        with reporting(self, "Cannot divide by that load"):
            self._chosen_load()
            super().accept()

    def _chosen_load(self) -> float | str:
        if self.load_column.currentIndex():
            return self.load_column.currentText()
        if (load := evaluate(self.load.text(), 1.0)) < LEAST_LOAD:
            raise InputError(f"the load is {load:g}; use {LEAST_LOAD:g} or more")
        return load

    def chosen(self) -> Layout:
        unit = list(SlipUnit)[self.unit.currentIndex()]
        return Layout(self.slip.currentText(), self.grip.currentText(), unit, self._chosen_load())
