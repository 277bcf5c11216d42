"""The Compare dock: the values in which A and B differ, and buttons that copy them across."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QHeaderView, QPushButton, QTreeWidget, QTreeWidgetItem, QWidget

from physics import paths
from physics.params import Choice, Kind
from ui import theme
from ui.editing import Editing
from ui.inspector.link import Link, wheels_title
from ui.widgets import column, keep_keys_driving, plain_label, row
from workbench.differences import Difference, grouped_differences, taken_from

NO_B = (
    "There is no B yet. Choose Compare ▸ Pin as B before an edit, or take a preset, a file or "
    "another handling model as B."
)
PATH = Qt.ItemDataRole.UserRole
VALUE_WIDTH = 130


class ComparePanel(QWidget):
    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing = editing
        self._found: dict[str, Difference] = {}
        self.summary = plain_label(role="hint", wrap=True)
        self.table = QTreeWidget()
        self.table.setHeaderLabels(["Parameter", "A", "B"])
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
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
            button.setToolTip("For the selected lines")
            button.clicked.connect(partial(self._copy, button))
            top.addWidget(button)
        keep_keys_driving(self.table, self.from_b, self.to_b)
        layout = column(self, spacing=4, margin=6)
        layout.addLayout(top)
        layout.addWidget(self.table, 1)
        editing.changed.connect(self._refresh)
        editing.comparison.b_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _selected(self) -> list[Difference]:
        return [self._found[item.data(0, PATH)] for item in self.table.selectedItems()]

    def _enable_buttons(self) -> None:
        for button in (self.from_b, self.to_b):
            button.setEnabled(bool(self.table.selectedItems()))

    def _copy(self, button: QPushButton) -> None:
        comparison, chosen = self._editing.comparison, self._selected()
        if button is self.from_b:
            self._editing.edit(taken_from(comparison.other.vehicle, chosen), "Copy from B")
        else:
            self._editing.copy_to_other(taken_from(comparison.a.vehicle, chosen))

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        a, b = self._editing.comparison.a, self._editing.comparison.b
        found = grouped_differences(a.vehicle, b.vehicle) if b else []
        count = {0: "nothing differs", 1: "1 difference"}.get(
            len(found), f"{len(found)} differences"
        )
        self.summary.setText(f"A is {a.name} and B is {b.name}: {count}." if b else NO_B)
        before, self._found = list(self._found), {each.path: each for each in found}
        if before != list(self._found):
            self.table.clear()
            for path in self._found:
                QTreeWidgetItem(self.table).setData(0, PATH, path)
        wheels = wheels_title(a.vehicle, (b or a).vehicle)
        for index, (path, *values) in enumerate(found):
            if item := self.table.topLevelItem(index):
                item.setText(0, _title(path, wheels))
                link = Link(self._editing, path)
                for place, value in enumerate(values, 1):
                    item.setText(place, _written(link, value))
        self._enable_buttons()


def _title(path: str, wheels: str) -> str:
    names = path.split(".")
    fields = (paths.field_at(".".join(names[:end])) for end in range(len(names))[1:])
    parents = [paths.ROOT, *fields]
    first, *rest = (
        paths.field_at(".".join(names[: index + 1])).label
        if parent.kind is Kind.GROUP
        else name.title()
        for index, (name, parent) in enumerate(zip(names, parents, strict=True))
    )
    return " › ".join([wheels if names[0] == "wheels" else first, *rest])


def _written(link: Link, value: Any) -> str:
    if value is None:
        return "none"
    if isinstance(value, Choice):
        return value.label
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int | float):
        return f"{value * link.factor:z.7g} {link.unit}"
    if link.field.kind is Kind.LIST:
        return f"{len(value)} in the list"
    return value if isinstance(value, str) else "present"
