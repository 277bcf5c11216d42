"""The mark, in the other car's colour, on a field whose value is not that car's."""

from itertools import cycle
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QMenu, QWidget

from physics import paths
from ui import theme
from ui.inspector.link import Link
from workbench import Car


class RivalMark(QLabel):
    def __init__(self, link: Link, parent: QWidget) -> None:
        super().__init__(parent)
        self._link = link
        self.setObjectName(f"differs {link.pattern}")
        self.setGeometry(3, 0, 10, 20)
        link.editing.changed.connect(self._refresh)
        link.editing.comparison.b_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _theirs(self) -> list[Any]:
        """The other car's values where they differ, one for each of ours."""
        other = self._link.editing.other_car
        if not (other and self._link.is_stored):
            return []
        ours, theirs = self._link.values(), self._link.values(other.vehicle)
        if len(set(theirs)) == 1:  # It may have another number of wheels.
            theirs = theirs[:1] * len(ours)
        return theirs if len(theirs) == len(ours) and theirs != ours else []

    def _refresh(self) -> None:
        differs = self.isVisible() and bool(self._theirs())
        other = self._link.editing.other_letter
        self.setText(f'<b style="color:{theme.CAR_COLOURS[other]}">≠</b>' if differs else "")
        self.setToolTip(f"{other} has another value. Right-click to copy it." if differs else "")

    def add_actions(self, menu: QMenu) -> None:
        link, theirs = self._link, self._theirs()
        if car := link.editing.other_car:
            other = link.editing.other_letter
            taking = menu.addAction(f"Copy from {other}", lambda: link.set_each(theirs))
            giving = menu.addAction(f"Copy to {other}", lambda: self._copy_to(car))
            for action in (taking, giving):
                action.setEnabled(bool(theirs))

    def _copy_to(self, other: Car) -> None:
        targets = paths.expanded(other.vehicle, self._link.path)
        self._link.editing.copy_to_other(dict(zip(targets, cycle(self._link.values()))))
