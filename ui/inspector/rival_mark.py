"""The mark, in the other car's colour, on a field whose value is not that car's."""

from itertools import cycle
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QMenu, QWidget

from physics.car import paths
from ui import theme
from ui.inspector.binding import FieldBinding
from workbench import Car


class RivalMark(QLabel):
    def __init__(self, binding: FieldBinding, parent: QWidget) -> None:
        super().__init__(parent)
        self._binding = binding
        self.setObjectName(f"differs {binding.pattern}")
        self.setGeometry(3, 0, 10, 20)
        binding.editing.changed.connect(self._refresh)
        binding.editing.b_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _theirs(self) -> list[Any]:
        """The other car's values where they differ, one for each of ours."""
        other = self._binding.editing.other_car
        if not (other and self._binding.is_stored):
            return []
        ours, theirs = self._binding.values(), self._binding.values(other.vehicle)
        if len(set(theirs)) == 1:  # It may have another number of wheels.
            theirs = theirs[:1] * len(ours)
        return theirs if len(theirs) == len(ours) and theirs != ours else []

    def _refresh(self) -> None:
        differs = self.isVisible() and bool(self._theirs())
        other = self._binding.editing.other_letter
        self.setText(f'<b style="color:{theme.CAR_COLOURS[other]}">≠</b>' if differs else "")
        self.setToolTip(f"{other} has another value. Right-click to copy it." if differs else "")

    def add_actions(self, menu: QMenu) -> None:
        binding, theirs = self._binding, self._theirs()
        if car := binding.editing.other_car:
            other = binding.editing.other_letter
            taking = menu.addAction(f"Copy from {other}", lambda: binding.set_each(theirs))
            giving = menu.addAction(f"Copy to {other}", lambda: self._copy_to(car))
            for action in (taking, giving):
                action.setEnabled(bool(theirs))

    def _copy_to(self, other: Car) -> None:
        binding = self._binding.whole
        targets = paths.expanded(other.vehicle, binding.path)
        binding.editing.copy_to_other(dict(zip(targets, cycle(binding.values()))))
