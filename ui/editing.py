"""What the inspector and the curve editor share: which car, and which wheels, are in hand."""

from collections.abc import Mapping

from PySide6.QtCore import QObject, Signal

from physics.axles import selected
from ui.compare.comparison import Comparison
from ui.units import Unit, remember_speed_unit, remembered_speed_unit
from workbench import Car, InputError
from workbench.document import Document


class Editing(QObject):
    changed = Signal()  # The car, the choice of wheels, or the speed unit.
    problem = Signal(str)  # Why an edit was refused; empty once one is taken.
    typing_done = Signal()
    car_selected = Signal()
    unit_chosen = Signal(object)

    def __init__(
        self,
        document: Document,
        parent: QObject | None = None,
        comparison: Comparison | None = None,
    ) -> None:
        super().__init__(parent)
        self.document = document  # A's, or B's after `select_car`, so do not keep it.
        self.comparison = comparison or Comparison(document, self)
        self._selected_among = self._cars_opened
        self.wheels = "all"  # A selector, as in a field path.
        self.speed_unit = remembered_speed_unit()
        self.search: tuple[str, ...] = ()  # The words that narrow the inspector, in lower case.
        document.subscribe(self._follow_document)
        self.comparison.b_changed.connect(self._follow_b)

    def branch(self) -> "Editing":
        """One with its own choice of car and wheels, so that this one can stay on A."""
        branch = Editing(self.document, self, self.comparison)
        self.unit_chosen.connect(branch.set_speed_unit)
        self.problem.connect(branch.problem)
        branch.typing_done.connect(self.typing_done)
        return branch

    @property
    def edits_b(self) -> bool:
        return self.document is self.comparison.other

    @property
    def letter(self) -> str:
        return "B" if self.edits_b else "A"

    @property
    def other_letter(self) -> str:
        return "A" if self.edits_b else "B"

    @property
    def other_car(self) -> Car | None:
        return self.comparison.a if self.edits_b else self.comparison.b

    @property
    def _cars_opened(self) -> tuple[int, int]:
        return self.comparison.document.opened, self.comparison.other.opened

    def select_car(self, letter: str) -> None:
        """B stays selected until either car is replaced."""
        self.typing_done.emit()  # What is half typed or dragged belongs to the car that was shown.
        self.document.finish()
        cars = self.comparison
        self.document = cars.other if letter == "B" and cars.b else cars.document
        self._selected_among = self._cars_opened
        self._follow_document()
        self.car_selected.emit()

    @property
    def wheel_indices(self) -> list[int]:
        if self.wheels.isdigit():
            return [int(self.wheels)]
        return selected(self.document.vehicle.wheels, self.wheels)

    def set_speed_unit(self, unit: Unit) -> None:
        self.speed_unit = unit
        remember_speed_unit(unit)
        self.unit_chosen.emit(unit)
        self.changed.emit()

    def edit(self, changes: Mapping[str, object], label: str, *, final: bool = True) -> bool:
        return self._attempt(self.document, changes, label, final)

    def copy_to_other(self, changes: Mapping[str, object]) -> None:
        other = self.comparison.document if self.edits_b else self.comparison.other
        self._attempt(other, changes, "Copy from the Other Car", final=True)

    def _attempt(
        self, document: Document, changes: Mapping[str, object], label: str, final: bool
    ) -> bool:
        try:
            document.edit(changes, label, final=final)
        except InputError as error:
            self.problem.emit(str(error))
            return False
        self.problem.emit("")
        return True

    def select_wheels(self, selector: str) -> None:
        self.wheels = selector
        self._follow_document()

    def _follow_b(self) -> None:
        if self.edits_b:
            self._follow_document()

    def _follow_document(self) -> None:
        if self._selected_among != self._cars_opened:
            self.document = self.comparison.document
        wheels = self.document.vehicle.wheels
        is_index = self.wheels.isdigit()
        if not (int(self.wheels) < len(wheels) if is_index else selected(wheels, self.wheels)):
            self.wheels = "all"
        self.changed.emit()
