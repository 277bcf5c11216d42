"""The Add Component button, under the last component."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton

from physics.params import Field
from ui.editing import Editing
from ui.widgets import keep_keys_driving, tooltip
from workbench.components import addable, suited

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
        for field in addable(self._editing.document.vehicle):
            action = self._menu.addAction(field.label, partial(self._add, field))
            action.setToolTip(tooltip(field.spec.tip))
        if self._menu.isEmpty():
            self._menu.addAction("The car has all that its model can use").setEnabled(False)

    def _add(self, field: Field) -> None:
        component = suited(field, self._editing.document.vehicle)
        if self._editing.edit({field.name: component}, f"Add {field.label}"):
            self.added.emit(field.name)
