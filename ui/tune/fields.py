"""The fields that may move, each with its bounds."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from ui import theme
from ui.edit_context import EditContext
from ui.tune.numbers import NO_NUMBER, NumberBox, field_unit
from ui.tune.picker import Picker, field_options
from ui.tune.table import NUMBER_WIDTH, ListTable, put, put_number
from workbench import InputError
from workbench.cars.labels import label_of
from workbench.tuning.ranges import Range, caveats, range_of

NAME, NOW, LOW, HIGH, EXTRA = range(5)
BOX_WIDTH, PADDING = 62, 12


class FieldRow(NamedTuple):
    item: QTreeWidgetItem
    low: NumberBox
    high: NumberBox


class FieldTable(ListTable):
    """`extra` names one more column, which is the page's to fill."""

    picked = Signal(str)
    touched = Signal()  # By the user.
    refused = Signal(str)

    def __init__(self, editing: EditContext, extra: str) -> None:
        numbers = {"A": NUMBER_WIDTH, "From": BOX_WIDTH, "To": BOX_WIDTH, extra: NUMBER_WIDTH}
        super().__init__({"Field": None, **numbers})
        self._editing = editing
        self.rows: dict[str, FieldRow] = {}
        self.adder = Picker("Add Field…", lambda: field_options(editing, self.rows))
        self.adder.picked.connect(self.picked)
        self.set_adder(self.adder)
        self.header().sectionResized.connect(lambda: self.refresh())

    def new_box(self, name: str) -> NumberBox:
        box = NumberBox(self._editing, name)
        box.entered.connect(self.touched)
        box.refused.connect(self.refused)
        return box

    def add(self, span: Range, extra: QWidget | None = None) -> None:
        if span.path in self.rows:
            return
        low, high = self.new_box("From"), self.new_box("To")
        low.value, high.value = span.low, span.high
        widgets = {LOW: low, HIGH: high} | ({EXTRA: extra} if extra else {})
        item = self.add_row(widgets, partial(self._remove_clicked, span.path))
        self.rows[span.path] = FieldRow(item, low, high)
        self.refresh()

    def remove(self, *paths: str) -> None:
        for path in paths:
            self.remove_row(self.rows.pop(path).item)

    def ranges(self) -> list[Range]:
        vehicle = self._editing.document.vehicle
        try:
            return [range_of(vehicle, p, r.low.value, r.high.value) for p, r in self.rows.items()]
        except InputError as error:
            raise InputError(labelled(str(error), self.rows)) from None

    def refresh(self) -> None:
        for path, (item, *boxes) in self.rows.items():
            unit = field_unit(self._editing, path)
            full = unit.title(label_of(path))
            fits = self.fontMetrics().horizontalAdvance(full) + PADDING < self.columnWidth(NAME)
            label = full if fits else unit.title(short_label(path))
            try:
                span = range_of(self._editing.document.vehicle, path)
            except InputError as error:
                put(item, NAME, label, theme.WARNING, str(error))
                put_number(item, NOW, NO_NUMBER, theme.WARNING)
            else:
                warnings = caveats(self._editing.document.vehicle, [span])
                tip = "\n".join([full, *(warnings or [span.field.spec.tip])])
                put(item, NAME, label, theme.WARNING if warnings else theme.TEXT, tip)
                put_number(item, NOW, unit.exact(span.present, 4))
            for box in boxes:
                box.show_value(box.value, unit)

    def _remove_clicked(self, path: str) -> None:
        self.remove(path)
        self.touched.emit()


def labelled(text: str, paths: Iterable[str]) -> str:
    """With the inspector's labels in place of these paths."""
    for path in sorted(paths, key=len, reverse=True):
        text = text.replace(path, label_of(path))
    return text


def short_label(path: str) -> str:
    """With only the first word of each group's label, for an axis or a narrow table."""
    *groups, name = label_of(path).split(" › ")
    return " ".join([*(g if g[-1].isdigit() else g.split()[0] for g in groups), name])
