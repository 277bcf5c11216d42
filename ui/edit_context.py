"""What panels share: the session's changes as signals, the car shown and its selected wheels."""

from collections.abc import Callable, Hashable, Mapping

from PySide6.QtCore import QObject, Signal

from physics.car.paths import values_at
from physics.car.vehicle import Vehicle
from physics.parts.axles import selected
from ui.jobs import UNSEEN_SECONDS
from ui.tasks import Tasks
from ui.units import Unit, Units, remember_units, remembered_units
from workbench import Car, InputError
from workbench.session.document import Document, Step
from workbench.session.in_force import InForce
from workbench.session.scripts import differs_in_program, is_slow_to_take, needs_compiling
from workbench.session.session import Session
from workbench.session.slot import CarSlot


class EditContext(QObject):
    changed = Signal()  # The car, the selected wheels, or the units.
    b_changed = Signal()
    cars_changed = Signal()  # Either of them.
    surfaces_changed = Signal()  # The ground's, or which of them is selected.
    scripts_changed = Signal()  # What is known of either car's scripts.
    problem = Signal(str)  # Why an edit was refused; empty once one is taken.
    typing_done = Signal()
    scripts_asked = Signal()  # For a preset that does not run its project's scripts.
    field_asked = Signal(str)  # A path, for the inspector to go to.
    car_selected = Signal()
    unit_chosen = Signal(object)  # The speed unit, after any change of units.

    def __init__(
        self, session: Session, parent: QObject | None = None, *, stays_on_a: bool = False
    ) -> None:
        super().__init__(parent)
        self.session, self._stays_on_a = session, stays_on_a
        self._shown = session.a
        self.wheels = "all"  # A selector, as in a field path.
        # Which use of a class is edited, by the class's path. One that is not here has "all".
        self.instances: dict[str, str] = {}
        self._in_force = InForce(self.document.vehicle)
        self._compiling = Tasks(self)
        self.units = remembered_units()
        self.search: tuple[str, ...] = ()  # The words that narrow the inspector, in lower case.
        session.a.document.subscribe(self._follow_a)
        session.b.document.subscribe(self._follow_b)
        session.driving.surfaces.subscribe(lambda: self.surfaces_changed.emit())

    def for_selected_car(self) -> "EditContext":
        """One with its own selected wheels, so that this one can stay on A."""
        other = EditContext(self.session, self)
        self.unit_chosen.connect(lambda _: other.set_units(self.units))
        self.problem.connect(other.problem)
        self.scripts_changed.connect(other.scripts_changed)
        other.typing_done.connect(self.typing_done)
        return other

    @property
    def slot(self) -> CarSlot:
        return self.session.a if self._stays_on_a else self.session.selected

    @property
    def document(self) -> Document:
        return self.slot.document

    @property
    def car_identity(self) -> object:
        """The same for as long as the same car is shown, however it is edited."""
        return self.document, self.document.opened

    @property
    def in_force(self) -> InForce:
        if self._in_force.stored is not self.document.vehicle:
            self._in_force = InForce(self.document.vehicle)
        return self._in_force

    @property
    def is_compiling(self) -> bool:
        """Whether an edit waits for that."""
        return bool(self._compiling.pending)

    @property
    def edits_b(self) -> bool:
        return self.slot is self.session.b

    @property
    def letter(self) -> str:
        return self.slot.letter

    @property
    def other_letter(self) -> str:
        return self.session.other_than(self.slot).letter

    @property
    def other_car(self) -> Car | None:
        return self.session.other_than(self.slot).car

    def select_car(self, letter: str) -> None:
        self.typing_done.emit()  # What is half typed or dragged belongs to the car that was shown.
        self.session.select(letter)
        self._refresh()
        self.car_selected.emit()

    @property
    def wheel_indices(self) -> list[int]:
        if self.wheels.isdigit():
            return [int(self.wheels)]
        return selected(self.document.vehicle.wheels, self.wheels)

    @property
    def speed_unit(self) -> Unit:
        return self.units.speed

    def set_units(self, units: Units) -> None:
        self.units = units
        remember_units(units)
        self.unit_chosen.emit(units.speed)
        self.changed.emit()

    def edit(self, changes: Mapping[str, object], label: str, *, final: bool = True) -> bool:
        return self._attempt(self.document, changes, label, final)

    def copy_to_other(self, changes: Mapping[str, object]) -> None:
        other = self.session.other_than(self.slot).document
        self._attempt(other, changes, "Copy from the Other Car", final=True)

    def _attempt(
        self, document: Document, changes: Mapping[str, object], label: str, final: bool
    ) -> bool:
        car = document.car
        # An earlier value of these fields must not come after this one.
        self._compiling.cancel((document, *changes))
        if (final and needs_compiling(car.vehicle, changes)) or is_slow_to_take(car, changes):
            self._edit_once_compiled(document, changes, label, final)
            return True
        try:
            document.edit(changes, label, final=final)
        except InputError as error:
            self.problem.emit(str(error))
            return False
        self.problem.emit("")
        return True

    def _edit_once_compiled(
        self, document: Document, changes: Mapping[str, object], label: str, final: bool
    ) -> None:
        car = document.car

        def edit() -> None:
            # Another edit may have come first, and the two together may open another branch.
            if document.vehicle != car.vehicle and is_slow_to_take(document.car, changes):
                self._edit_once_compiled(document, changes, label, final)
            else:
                document.edit(changes, label, final=final or not document.is_being_dragged)

        self._once_compiled(
            document,
            lambda: car.with_values(changes).vehicle,
            edit,
            (document, *changes),
            UNSEEN_SECONDS if final else 0.0,
        )

    def go_back(self, *, redo: bool = False) -> None:
        """Undo or Redo."""
        if isinstance(history := self.session.history(redo=redo), Document):
            self._go_back_in(history, redo)
        else:
            (history.redo if redo else history.undo)()

    def _go_back_in(self, document: Document, redo: bool, compiled: Step | None = None) -> None:
        """It looks again after compiling, since another edit or undo may have come first."""
        document.finish()
        steps = document.redo_steps if redo else document.undo_steps
        step = steps[-1] if steps else None
        if step and step is not compiled and differs_in_program(document.vehicle, step.vehicle):
            vehicle = document.with_present_code(step.vehicle)
            self._once_compiled(
                document, lambda: vehicle, lambda: self._go_back_in(document, redo, step)
            )
        else:
            (document.redo if redo else document.undo)()

    def _once_compiled(
        self,
        document: Document,
        vehicle: Callable[[], Vehicle],
        change: Callable[[], None],
        key: Hashable = None,
        patience: float = UNSEEN_SECONDS,
    ) -> None:
        """Panels compile whatever car they are shown, and would hold up the window."""
        opened, key = document.opened, key or object()

        def edit(_: object) -> None:
            try:
                if document.opened == opened:
                    change()
            except InputError as error:
                refuse(error)
            self.scripts_changed.emit()

        def refuse(error: Exception) -> None:
            self.scripts_changed.emit()
            self.problem.emit(str(error))

        self._compiling.submit(key, lambda _: self.session.prepare(vehicle()), edit, refuse)
        self._compiling.wait_for(key, patience)
        self.scripts_changed.emit()

    def select_instance(self, script: str, selector: str) -> None:
        self.instances[script] = selector
        self._refresh()

    def select_wheels(self, selector: str) -> None:
        self.wheels = selector
        self._refresh()

    def _follow_a(self) -> None:
        self._refresh()
        self.cars_changed.emit()

    def _follow_b(self) -> None:
        if self._shown is self.session.b:
            self._refresh()
        self.b_changed.emit()
        self.cars_changed.emit()

    def _refresh(self) -> None:
        self._shown, wheels = self.slot, self.document.vehicle.wheels
        is_index = self.wheels.isdigit()
        if not (int(self.wheels) < len(wheels) if is_index else selected(wheels, self.wheels)):
            self.wheels = "all"
        self.instances = {s: i for s, i in self.instances.items() if self._has(f"{s}.{i}")}
        self.changed.emit()

    def _has(self, path: str) -> bool:
        try:
            return bool(values_at(self.document.vehicle, path))
        except InputError:
            return False
