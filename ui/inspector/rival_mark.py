"""The mark, in B's colour, on a field whose value is not B's."""

from itertools import cycle
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QMenu, QWidget

from physics import paths
from ui import theme
from ui.inspector.link import Link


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
        """B's values where they differ, one for each of A's."""
        b = self._link.editing.comparison.b
        if not (b and self._link.is_stored):
            return []
        ours, theirs = self._link.values(), self._link.values(b.vehicle)
        if len(set(theirs)) == 1:  # B may have another number of wheels.
            theirs = theirs[:1] * len(ours)
        return theirs if len(theirs) == len(ours) and theirs != ours else []

    def _refresh(self) -> None:
        differs = self.isVisible() and bool(self._theirs())
        self.setText(f'<b style="color:{theme.CAR_B}">≠</b>' if differs else "")
        self.setToolTip("B has another value. Right-click to copy it." if differs else "")

    def add_actions(self, menu: QMenu) -> None:
        link, theirs = self._link, self._theirs()
        if link.editing.comparison.b:
            menu.addAction("Copy from B", lambda: link.set_each(theirs)).setEnabled(bool(theirs))
            menu.addAction("Copy to B", self._copy_to_b).setEnabled(bool(theirs))

    def _copy_to_b(self) -> None:
        editing, values = self._link.editing, self._link.values()
        targets = paths.expanded(editing.comparison.other.vehicle, self._link.path)
        editing.copy_to_b(dict(zip(targets, cycle(values))))
