"""Which two cars are compared. A is always the one that the inspector edits."""

from PySide6.QtCore import QObject, Signal

from workbench import Car
from workbench.document import Document


class Comparison(QObject):
    changed = Signal()  # Either car.

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.other: Document | None = None  # B, with its own file and undo history.
        document.subscribe(self.changed.emit)

    @property
    def a(self) -> Car:
        return self.document.car

    @property
    def b(self) -> Car | None:
        return self.other.car if self.other else None

    def set_b(self, other: Document | None) -> None:
        self.other = other
        if other:
            other.subscribe(self.changed.emit)
        self.changed.emit()
