"""A on another model, as B: an estimate at first, which a matched car then replaces."""

from dataclasses import replace

from physics.car.vehicle import Vehicle
from physics.core.params import Model
from workbench.session.session import Session
from workbench.session.slot import Result

MATCH = "match"


def model_name(model: Model) -> str:
    """As Unity spells it."""
    return model.label.replace(" ", "")


class ModelMatch:
    def __init__(self, session: Session, model: Model) -> None:
        from workbench.tuning.conversion.convert import estimated  # Slow to import.

        self._session, self.original, self.model = session, session.a.document.car, model
        self._show(estimated(self.original.vehicle, model))

    @property
    def is_wanted(self) -> bool:
        """Until either car is replaced, or B is edited: the user's edits are never overwritten."""
        b = self._session.b.document
        return self._opened == self._cars_opened() and b.car == b.saved and not b.redo_steps

    def finish(self, vehicle: Vehicle) -> None:
        if self.is_wanted:
            self._session.b.results[MATCH] = Result((self.original.vehicle, vehicle), self.model)
            self._show(vehicle)

    def _show(self, vehicle: Vehicle) -> None:
        self._session.show_as_b(replace(self.original, vehicle=vehicle), model_name(self.model))
        self._opened = self._cars_opened()

    def _cars_opened(self) -> tuple[int, int]:
        return self._session.a.document.opened, self._session.b.document.opened


def is_matched(session: Session) -> bool:
    """Whether B is a finished match of A, and neither has been edited since."""
    result, b = session.b.results.get(MATCH), session.b.car
    return bool(result and b and result.subject == (session.a.document.vehicle, b.vehicle))
