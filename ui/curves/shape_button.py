"""The menu of ready shapes."""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from physics.params import Model
from ui.editing import Editing
from ui.widgets import keep_keys_driving, tooltip
from workbench.curve_shapes import SHAPES, shape_changes


class ShapeButton(QPushButton):
    def __init__(self, editing: Editing) -> None:
        super().__init__("Shape")
        self._editing = editing
        self.setToolTip(tooltip("Gives the wheels in hand a ready tyre, forward and sideways."))
        self.setMenu(QMenu(self))
        for name in SHAPES:
            self.menu().addAction(name).triggered.connect(partial(self._apply, name))
        keep_keys_driving(self)
        editing.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.setEnabled(self._editing.document.vehicle.model is not Model.ARCADE)

    def _apply(self, name: str) -> None:
        changes = shape_changes(self._editing.document.vehicle, self._editing.wheels, SHAPES[name])
        self._editing.edit(changes, f"{name} Tyres")
