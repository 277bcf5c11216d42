"""The Add Component button, under the last component."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QMenu, QPushButton

from physics.params import Field, InputError
from ui.editing import Editing
from ui.widgets import keep_keys_driving, tooltip
from workbench.components import addable, component_in, suited

WIDTH = 220


class AddComponent(QPushButton):
    added = Signal(str)  # The component's field name.

    def __init__(self, editing: Editing) -> None:
        super().__init__("Add Component")
        self._editing = editing
        self._menu = QMenu(self, toolTipsVisible=True)
        self._menu.setMinimumWidth(WIDTH)
        self._menu.aboutToShow.connect(self._list_components)
        self.setMenu(self._menu)
        self.setFixedSize(WIDTH, 24)
        keep_keys_driving(self)

    def _list_components(self) -> None:
        self._menu.clear()
        vehicle = self._editing.document.vehicle
        for field in addable(vehicle):
            add = partial(self._add, field, suited(field, vehicle))
            self._menu.addAction(field.label, add).setToolTip(tooltip(field.spec.tip))
        with suppress(InputError):
            field, values = component_in(QApplication.clipboard().text())
            if field in addable(vehicle):
                self._menu.addSeparator()
                self._menu.addAction(
                    f"Paste {field.label} As New", partial(self._add, field, values)
                )
        if self._menu.isEmpty():
            self._menu.addAction("The car has all that its model can use").setEnabled(False)

    def _add(self, field: Field, component: object) -> None:
        if self._editing.edit({field.name: component}, f"Add {field.label}"):
            self.added.emit(field.name)
