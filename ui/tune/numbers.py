"""Metrics and fields in the units that the rest of the window shows."""

import re

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from ui.edit_context import EditContext
from ui.inspector.binding import FieldBinding
from ui.inspector.editors import UnitField
from ui.units import Unit, figure, shown_unit
from workbench import InputError
from workbench.analysis.measures import MEASURES, ROLLS_OVER
from workbench.common.arithmetic import evaluate

NO_NUMBER = "—"


def field_unit(editing: EditContext, path: str) -> Unit:
    parent, _, name = path.rpartition(".")
    try:
        binding = FieldBinding(editing, parent).child(name)
    except InputError:  # It is a field of another car's scripts.
        return Unit()
    return Unit(binding.unit, binding.factor)


def metric_unit(editing: EditContext, name: str) -> Unit:
    return shown_unit(MEASURES[name].unit, editing.speed_unit)


def metric_label(editing: EditContext, name: str) -> str:
    return editing.units.worded(MEASURES[name].label)


def with_metric_labels(editing: EditContext, text: str) -> str:
    """For a message that names metrics as the command line does."""
    words = re.split(r"(\w+)", text)
    return "".join(f"“{metric_label(editing, w)}”" if w in MEASURES else w for w in words)


def metric_title(editing: EditContext, name: str, label: str = "") -> str:
    """With its unit. `label` takes the place of its own."""
    return metric_unit(editing, name).title(editing.units.worded(label or MEASURES[name].label))


def reading(editing: EditContext, name: str, value: float | None) -> str:
    """A metric's value, without its unit."""
    if value is None:
        return NO_NUMBER
    if name == ROLLS_OVER:
        return "yes" if value else "no"
    shown = value * metric_unit(editing, name).factor
    return figure(shown, abs(shown))


class NumberBox(UnitField):
    """A number that is no field of the car. It takes arithmetic, as the inspector does."""

    entered = Signal()
    refused = Signal(str)

    def __init__(self, editing: EditContext, name: str) -> None:
        super().__init__()
        self._editing, self._scale = editing, Unit()
        self.value: float | None = None
        self.setAccessibleName(name)
        self.editingFinished.connect(self._commit)

    def show_value(self, value: float | None, unit: Unit) -> None:
        self.value, self._scale = value, unit
        if not self.isModified():
            self._restore()

    def _restore(self) -> None:
        text = "" if self.value is None else self._scale.exact(self.value)
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
        self.setModified(False)

    def _commit(self) -> None:
        if not self.isModified():
            return
        factor = self._scale.factor
        try:
            self.value = evaluate(self.text(), (self.value or 0.0) * factor) / factor
        except InputError as error:
            self._restore()
            self.refused.emit(f"{self.accessibleName()}: {error}")
        else:
            self._restore()
            self.entered.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.isModified() or self.hasSelectedText():
            super().mousePressEvent(event)
        else:
            self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._restore()
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()
            self._editing.typing_done.emit()
