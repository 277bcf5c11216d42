"""Chooses B, and matches A to another model while both are being driven."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from physics.car.vehicle import Vehicle
from physics.core.params import Model
from ui.actions import Action
from ui.dialogs import reporting
from ui.edit_context import EditContext
from ui.tasks import Tasks
from workbench.common.progress import Progress
from workbench.session.model_match import ModelMatch, model_name


class Comparer(QObject):
    """`editing` is the context that follows the selected car."""

    changed = Signal()  # Matching has begun or ended, or the engine has started.
    b_chosen = Signal()

    def __init__(
        self,
        window: QWidget,
        editing: EditContext,
        may_discard_b: Callable[[], bool],
        open_b: Callable[[Path], object],
    ) -> None:
        super().__init__(window)
        self._window, self._editing, self._session = window, editing, editing.session
        self._may_discard_b, self.open_b = may_discard_b, open_b
        self._tasks = Tasks(self)
        self.match: ModelMatch | None = None  # While it is under way.
        self.failure = ""  # Why the last one left B as an estimate.
        editing.cars_changed.connect(self.follow)

    def commands(self) -> list[Action]:
        return [
            Action(
                f"{model.key}_as_b",
                f"A on the {model_name(model)} Model",
                partial(self.compare_with, model),
                enabled=partial(self.can_compare_with, model),
            )
            for model in Model
        ]

    def can_compare_with(self, model: Model) -> bool:
        vehicle = self._session.a.document.vehicle
        return bool(vehicle.wheels) and model is not vehicle.model

    def compare_with(self, model: Model) -> None:
        if self._may_discard_b():
            with reporting(self._window, "Cannot compare"):
                self.stop()
                self.match = ModelMatch(self._session, model)
                self.follow()
                self.b_chosen.emit()

    def pin(self) -> None:
        if self._may_discard_b():
            self._session.pin()
            self.b_chosen.emit()

    @property
    def progress(self) -> float:
        return next((task.progress for task in self._tasks.pending.values()), 0.0)

    def stop(self) -> None:
        """B stays as it is."""
        self.match = None
        self._tasks.cancel(None)
        self.changed.emit()

    def follow(self) -> None:
        """Call it when the engine has started, too: until then a match waits."""
        self.failure, match = "", self.match
        if match and (not match.is_wanted or match.original.why_not_measured):
            self.stop()
            return
        if match and self._session.a.drive and not self._tasks.pending:
            work = partial(_matched, match.original.vehicle, match.model)
            self._tasks.submit(None, work, partial(self._finish, match), self._fail)
        self.changed.emit()

    def _finish(self, match: ModelMatch, vehicle: Vehicle) -> None:
        if edits_b := self._editing.edits_b:
            self._editing.typing_done.emit()  # A half-typed number counts as an edit of B.
        self.match = None
        match.finish(vehicle)
        if edits_b:  # Replacing a car selects A.
            self._editing.select_car("B")
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self.failure = f"B is only an estimate, because matching failed: {error}"
        self.stop()


def _matched(vehicle: Vehicle, model: Model, progress: Progress) -> Vehicle:
    from workbench.tuning.conversion.convert import matched  # Slow to import.

    return matched(vehicle, model, lambda share, _: progress(share))
