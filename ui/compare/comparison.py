"""Which two cars are compared. A is the open car, which the live drive and the files are about."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from physics.params import Model
from workbench import Car
from workbench.document import Document


class Comparison(QObject):
    changed = Signal()  # Either car.
    b_changed = Signal()

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.other = Document(document.car)  # B's file and undo history. Opening a car sets B.
        self._cleared = self.other.opened
        document.subscribe(self.changed.emit)
        self.other.subscribe(self.b_changed.emit)
        self.b_changed.connect(self.changed)

    @property
    def a(self) -> Car:
        return self.document.car

    @property
    def b(self) -> Car | None:
        return None if self.other.opened == self._cleared else self.other.car

    def pin(self) -> None:
        name = self.a.name.removesuffix(" (pinned)")
        self.other.open(replace(self.a, name=f"{name} (pinned)"), None)

    def use_model(self, model: Model) -> None:
        car = self.a.with_values({"model": model})
        self.other.open(replace(car, name=f"{car.name} ({model.label})"), None)

    def clear(self) -> None:
        self._cleared = self.other.opened + 1
        self.other.open(self.a, None)

    def swap(self) -> None:
        if self.b:
            self.document.swap_with(self.other)
