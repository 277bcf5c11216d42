"""The menu of tyre presets."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from ui.curves.locks import edit_unless_locked
from ui.edit_context import EditContext
from workbench.cars.models import formulas_of
from workbench.tyres.curve_shapes import SHAPES, shape_changes


class ShapeMenu(QMenu):
    def __init__(self, editing: EditContext, parent: QWidget) -> None:
        super().__init__("Tyre Preset", parent)
        self._editing = editing
        for name in SHAPES:
            self.addAction(name).triggered.connect(partial(self._apply, name))
        editing.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.setEnabled(bool(formulas_of(self._editing.document.vehicle).roles.grip))

    def _apply(self, name: str) -> None:
        changes = shape_changes(self._editing.document.vehicle, self._editing.wheels, SHAPES[name])
        edit_unless_locked(self._editing, changes, f"{name} Tyres")
