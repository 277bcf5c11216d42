"""The Add Component button, and the components that a search offers."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QMenu, QPushButton, QWidget

from physics.core.params import Field, InputError
from ui.edit_context import EditContext
from ui.inspector.rows import MARGIN
from ui.widgets import column, keep_keys_driving, plain_label
from workbench.cars.components import addable, additions, component_in
from workbench.cars.searching import Entry, component_entries

WIDTH = 220


class AddComponent(QPushButton):
    added = Signal(str)  # The component's field name.

    def __init__(self, editing: EditContext) -> None:
        super().__init__("Add Component")
        self._editing = editing
        self._menu = QMenu(self)
        self._menu.setMinimumWidth(WIDTH)
        self._menu.aboutToShow.connect(self._list_components)
        self.setMenu(self._menu)
        self.setFixedSize(WIDTH, 24)
        keep_keys_driving(self)

    def add(self, name: str) -> None:
        for each in additions(self._editing.document.vehicle):
            if each.name == name:
                self._add(each.field, each.value, each.label)
                return
        self._editing.problem.emit(f"The car has {name} already, or its model cannot use it.")

    def _list_components(self) -> None:
        self._menu.clear()
        vehicle = self._editing.document.vehicle
        for each in additions(vehicle):  # A tab starts the menu's second column.
            self._menu.addAction(f"{each.label}\t{each.tip}", partial(self.add, each.name))
        with suppress(InputError):
            field, values = component_in(QApplication.clipboard().text())
            if field in addable(vehicle):
                self._menu.addSeparator()
                self._menu.addAction(
                    f"Paste {field.label} As New", partial(self._add, field, values, field.label)
                )
        if self._menu.isEmpty():
            self._menu.addAction("The car has all that its model can use").setEnabled(False)

    def _add(self, field: Field, component: object, label: str) -> None:
        if self._editing.edit({field.name: component}, f"Add {label}"):
            self.added.emit(field.name)


class Offers(QWidget):
    """A button for each component that the car lacks and that has what is searched for."""

    chosen = Signal(str)

    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self._editing = editing
        self._entries: list[Entry] = []
        self._widgets: list[QWidget] = []
        self._layout = column(self, spacing=3)
        self._layout.setContentsMargins(MARGIN, 8, MARGIN, 0)

    def refresh(self) -> None:
        words = self._editing.search
        known = component_entries(self._editing.document.vehicle) if words else []
        entries = [entry for entry in known if entry.has_words(words)]
        self.setVisible(bool(entries))
        if entries == self._entries:
            return
        for widget in self._widgets:
            widget.hide()
            widget.deleteLater()
        self._entries, self._widgets = entries, []
        for entry in entries:
            button, tip = QPushButton(f"Add {entry.label}"), plain_label(entry.tip, "hint", True)
            button.setObjectName(f"add {entry.key}")
            button.clicked.connect(lambda _=False, key=entry.key: self.chosen.emit(key))
            keep_keys_driving(button)
            tip.setContentsMargins(0, 0, 0, 6)
            self._widgets += [button, tip]
        for widget in self._widgets:
            self._layout.addWidget(widget)
