"""What the pages that vary fields share: a starting list, which the user may take over."""

from ui.tune.page import CarSnapshot, Page
from workbench import InputError
from workbench.tuning.ranges import Range, range_of


class FieldsPage(Page):
    _started_for: CarSnapshot | None = None
    _is_users = False  # The lists are no longer the ones that we began with.

    @property
    def _needs_new_lists(self) -> bool:
        """A is another car, or on another model, and the user has not taken them over."""
        started = self._started_for
        fits = started and started.is_a and started.car.vehicle.model is self.vehicle.model
        return not (fits or self._is_users)

    def _add_row(self, span: Range) -> None:
        raise NotImplementedError

    def _add_field(self, path: str) -> None:
        try:
            self._add_row(range_of(self.vehicle, path))
        except InputError as error:
            self.complain(error)
        else:
            self._follow_user()

    def _follow_user(self) -> None:
        self._is_users = True
        self.refresh()
        self.complain()
