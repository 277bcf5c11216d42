"""The values in which A and B differ, and buttons that copy them across."""

import re
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QHeaderView, QPushButton, QTreeWidget, QTreeWidgetItem, QWidget

from physics.car import paths
from physics.core.params import Choice, Field, Kind
from ui import theme
from ui.edit_context import EditContext
from ui.inspector.binding import FieldBinding, wheels_title
from ui.widgets import column, keep_keys_driving, plain_label, row, tooltip
from workbench.cars.differences import Difference, acting_differences, taken_from
from workbench.cars.labels import value_in_words

PATH = Qt.ItemDataRole.UserRole
VALUE_WIDTH = 102


class DifferenceList(QWidget):
    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self._editing = editing
        self._found: dict[str, Difference] = {}
        self.summary = plain_label(role="hint")
        self.table = QTreeWidget()
        self.table.setHeaderLabels(["Field", "A", "B"])
        self.table.setRootIsDecorated(False)
        self.table.setTextElideMode(Qt.TextElideMode.ElideLeft)  # The end tells fields apart.
        self.table.setMinimumHeight(130)
        self.table.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.table.itemSelectionChanged.connect(self._enable_buttons)
        header = self.table.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for index, colour in ((1, theme.CAR_A), (2, theme.CAR_B)):
            header.resizeSection(index, VALUE_WIDTH)
            self.table.headerItem().setForeground(index, QColor(colour))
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
        return [self._found[item.data(0, PATH)] for item in self.table.selectedItems()]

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
        a, b = self._editing.session.a.document.car, self._editing.session.b.car
        found = acting_differences(a.vehicle, b.vehicle) if b else []
        count = {0: "No value differs", 1: "1 value differs"}.get(
            len(found), f"{len(found)} values differ"
        )
        self.summary.setText(count)
        self.table.setVisible(bool(found))
        before, self._found = list(self._found), {each.path: each for each in found}
        if before != list(self._found):
            self.table.clear()
            for path in self._found:
                QTreeWidgetItem(self.table).setData(0, PATH, path)
        wheels = wheels_title(a.vehicle, (b or a).vehicle)
        for index, (path, *values) in enumerate(found):
            if item := self.table.topLevelItem(index):
                title = _title(paths.fields_along(a.vehicle, path), path, wheels)
                lines = re.sub(r" › ([^›]+(?: › [XYZ])?)$", r" ›\n\1", title)
                # A long line loses its start, so one ends after the wheels' name.
                item.setText(0, re.sub(rf"^({wheels} › \w+ ›) ", r"\1\n", lines))
                link = FieldBinding(self._editing, path)
                for place, value in enumerate(values, 1):
                    item.setText(place, _written(link, value))
                item_tip = tooltip(f"{title}\nA: {item.text(1)}\nB: {item.text(2)}")
                for place in range(3):  # A narrow dock cuts the cells short.
                    item.setToolTip(place, item_tip)
        self._enable_buttons()


def _title(fields: list[Field], path: str, wheels: str) -> str:
    names = path.split(".")
    first, *rest = (
        field.label if parent.kind is Kind.GROUP else name.title()
        for name, field, parent in zip(names, fields, [paths.ROOT, *fields], strict=False)
    )
    return " › ".join([wheels if names[0] == "wheels" else first, *rest])


def _written(link: FieldBinding, value: Any) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool | Choice):
        return f"{value * link.factor:z.6g} {link.unit}"
    if value is not None and link.field.kind is Kind.LIST:
        return f"{len(value)} in the list"
    return value_in_words(value)
