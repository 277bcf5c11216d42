"""The drop-down that gives the wheels in hand another type of curve."""

from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox

from physics import paths
from physics.tyres.curves import CurveType
from ui.curves.kinds import Direction
from ui.editing import Editing
from ui.widgets import keep_keys_driving, tooltip
from workbench.curve_shapes import example_curve


class TypePicker(QComboBox):
    def __init__(self, editing: Editing, direction: Direction) -> None:
        super().__init__()
        self._editing, self._direction = editing, direction
        self.addItems([kind.label for kind in CurveType])
        self.setPlaceholderText("—")
        tip = paths.field_at(f"{self._path}.curve").spec.tip
        self.setToolTip(tooltip(f"{tip}\nChoosing another type loads a drivable example of it."))
        keep_keys_driving(self)
        self.activated.connect(self._choose)
        editing.changed.connect(self._refresh)
        self._refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # A stray turn would replace a tuned curve.

    @property
    def _path(self) -> str:
        return f"wheels.{self._editing.wheels}.{self._direction.value}"

    def _refresh(self) -> None:
        vehicle = self._editing.document.vehicle
        kinds = set(paths.values_at(vehicle, f"{self._path}.curve"))
        self.setCurrentIndex(kinds.pop() if len(kinds) == 1 else -1)

    def _choose(self, index: int) -> None:
        """A wheel that has this type already keeps its values."""
        vehicle, kind = self._editing.document.vehicle, CurveType(index)
        example = example_curve(kind, self._direction is Direction.SIDEWAYS)
        others = [
            path
            for path in paths.expanded(vehicle, self._path)
            if paths.values_at(vehicle, path)[0].curve is not kind
        ]
        self._editing.edit(dict.fromkeys(others, example), "Curve Type")
