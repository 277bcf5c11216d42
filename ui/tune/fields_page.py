"""What the pages that vary fields share: a starting list, which the user may take over."""

from collections.abc import Callable
from functools import cached_property

from physics.car.vehicle import Vehicle
from ui.tasks import Tasks
from ui.tune.page import CarSnapshot, Page
from workbench import InputError
from workbench.common.progress import Progress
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

    def _start_fields(self, find: Callable[[Vehicle], list[Range]]) -> None:
        """Finding a script's fields takes trial drives, and perhaps compiles."""
        vehicle = self.vehicle

        def fill(spans: list[Range]) -> None:
            if not self._is_users and self._started_for and self._started_for.is_a:
                for span in spans:
                    self._add_row(span)

        def fill_late(spans: list[Range]) -> None:
            fill(spans)
            self._catch_up()

        def work(progress: Progress) -> list[Range]:
            progress(0.0)
            return find(vehicle)

        self._started_for = CarSnapshot(self.editing.document)
        self._finding.cancel(None)
        if vehicle.code:
            self._finding.submit(None, work, fill_late, self.complain)
        else:
            fill(find(vehicle))

    @property
    def can_measure(self) -> bool:
        return super().can_measure and (self._is_users or not self._finding.pending)

    @cached_property
    def _finding(self) -> Tasks:
        return Tasks(self)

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
