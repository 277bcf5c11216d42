"""The values in which A and B differ, and buttons that copy them across."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QHeaderView, QPushButton, QTableWidget, QTableWidgetItem, QWidget

from physics.core.params import Choice, Kind
from ui import theme
from ui.edit_context import EditContext
from ui.inspector.binding import FieldBinding
from ui.widgets import column, keep_keys_driving, plain_label, row
from workbench.cars.differences import Difference, acting_differences, taken_from
from workbench.cars.labels import label_of, value_in_words
from workbench.session.report import idle_components

VALUE_WIDTH = 82


class DifferenceList(QWidget):
    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self._editing = editing
        self.found: list[Difference] = []
        self._subject: object = None
        self.summary = plain_label(role="hint")
        self.table = QTableWidget(0, 3)  # Its cells wrap, unlike a tree's.
        self.table.setShowGrid(False)
        self.table.setMinimumHeight(130)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.table.setTabKeyNavigation(False)
        self.table.verticalHeader().hide()
        self.table.itemSelectionChanged.connect(self._enable_buttons)
        header = self.table.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setDefaultSectionSize(VALUE_WIDTH)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.sectionResized.connect(lambda: self.table.resizeRowsToContents())
        for index, (title, colour) in enumerate({"Field": theme.TEXT, **theme.CAR_COLOURS}.items()):
            self.table.setHorizontalHeaderItem(index, heading := QTableWidgetItem(title))
            heading.setForeground(QColor(colour))
        self.from_b, self.to_b = QPushButton("Copy from B"), QPushButton("Copy to B")
        top = row()
        top.addWidget(self.summary, 1)
        for button in (self.from_b, self.to_b):
            button.setToolTip("Copy the values that are selected in the list")
            button.clicked.connect(partial(self._copy, button))
            top.addWidget(button)
        keep_keys_driving(self.table, self.from_b, self.to_b)
        layout = column(self, spacing=4)
        layout.addLayout(top)
        layout.addWidget(self.table, 1)
        layout.addStretch()
        editing.changed.connect(self._refresh)
        editing.b_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _selected(self) -> list[Difference]:
        return [self.found[each.row()] for each in self.table.selectionModel().selectedRows()]

    def _enable_buttons(self) -> None:
        for button in (self.from_b, self.to_b):
            button.setEnabled(bool(self.table.selectedItems()))

    def _copy(self, button: QPushButton) -> None:
        session, chosen = self._editing.session, self._selected()
        if button is self.from_b:
            self._editing.edit(taken_from(session.b.document.vehicle, chosen), "Copy from B")
        else:
            self._editing.copy_to_other(taken_from(session.a.document.vehicle, chosen))

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        a, b = self._editing.session.a, self._editing.session.b
        cars, idle = (a.document.vehicle, b.document.vehicle), [*map(idle_components, (a, b))]
        if (subject := (cars, idle, bool(b.car), self._editing.units)) == self._subject:
            return  # Qt shows it several times whenever the docks are arranged.
        self._subject = subject
        found = acting_differences(*cars, *idle) if b.car else []
        count = {0: "No value differs", 1: "1 value differs"}.get(
            len(found), f"{len(found)} values differ"
        )
        self.summary.setText(count)
        self.table.setVisible(bool(found))
        if [each.path for each in found] != [each.path for each in self.found]:
            self.table.setRowCount(0)
            self.table.setRowCount(len(found))
        self.found = found
        for line, (path, *values) in enumerate(found):
            link = FieldBinding(self._editing, path)
            for place, text in enumerate([label_of(path), *(_written(link, v) for v in values)]):
                self.table.setItem(line, place, QTableWidgetItem(text))
        self.table.resizeRowsToContents()
        self._enable_buttons()


def _written(link: FieldBinding, value: Any) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool | Choice):
        return f"{value * link.factor:z.6g} {link.unit}"
    if value is not None and link.field.kind is Kind.LIST:
        return f"{len(value)} in the list"
    return value_in_words(value)
