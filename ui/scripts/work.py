"""Gets each car's scripts ready for its drive, and finds the verdict and the suggestions."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from physics.car.vehicle import Vehicle
from ui.edit_context import EditContext
from ui.tasks import Tasks
from workbench.scripting.checks import Checks
from workbench.scripting.code import Scripts
from workbench.scripting.verdict import DrivenBy, Suggestion, Verdict
from workbench.session.scripts import (
    ScriptState,
    grounds_of,
    own_scripts,
    scripts_drive,
    suggestions_for,
)
from workbench.session.slot import CarSlot

CALM_MILLISECONDS = 300  # The verdict waits for a drag to rest.


class ScriptWork(QObject):
    """Three threads, so that a drag never waits for a verdict, nor that for a search."""

    first_ready = Signal()  # A can be driven.
    readied = Signal()  # A drive has taken a newer version of its car.
    noted = Signal(str)

    def __init__(self, editing: EditContext) -> None:
        super().__init__(editing)
        self._editing, self._session = editing, editing.session
        self._session.driving.waits_for_scripts = True
        self._readying, self._searching = Tasks(self), Tasks(self, CALM_MILLISECONDS)
        self._judging = Tasks(self, CALM_MILLISECONDS)
        self._has_engine = self._has_begun = False
        editing.cars_changed.connect(self._follow)

    def start(self) -> None:
        """Call it once the engine is ready."""
        self._has_engine = True
        self._follow()

    def _follow(self) -> None:
        if not self._has_engine:
            return
        wanted = set[object]()
        for slot in self._session.slots:
            if isinstance(code := slot.document.vehicle.code, Scripts):
                wanted |= self._follow_car(slot, code)
        for tasks in (self._readying, self._judging, self._searching):
            tasks.cancel(*tasks.pending.keys() - wanted)
        a = self._session.a
        if not self._has_begun and a.scripts.for_drive(a.document.vehicle):
            self._has_begun = True
            self.first_ready.emit()

    def _follow_car(self, slot: CarSlot, code: Scripts) -> set[object]:
        """Starts whatever is due, and gives the keys of all that is still wanted."""
        state, vehicle = slot.scripts, slot.document.vehicle
        grounds = grounds_of(vehicle)
        if not own_scripts(vehicle):
            state.tried, state.ready, state.drives = vehicle, vehicle, False
        if state.tried != vehicle:
            if state not in self._readying.pending:  # Or a drag would never let one finish.
                done = partial(self._take_ready, state, vehicle)
                failed = partial(self._give_up, state, vehicle)
                is_scene = self._session.driving.track.terrain.is_scene
                self._readying.submit(
                    state, lambda _: scripts_drive(vehicle, is_scene), done, failed
                )
        elif state.judged != vehicle:
            if (state, vehicle) not in self._judging.pending:
                judged = partial(self._take_verdict, state, vehicle)
                refused = partial(self._give_up, state, vehicle)
                self._judging.submit(
                    (state, vehicle), lambda _: code.verdict(vehicle), judged, refused
                )
        elif state.searched != grounds and (state, grounds) not in self._searching.pending:
            found = partial(self._take_suggestions, state, grounds)
            search = partial(suggestions_for, vehicle)
            self._searching.submit((state, grounds), search, found, lambda _: found(()))
        return {state, (state, vehicle), (state, grounds)}

    def _take_ready(self, state: ScriptState, vehicle: Vehicle, drives: bool) -> None:
        code = own_scripts(vehicle)
        if state.drives and not drives and code and (why := code.why_built_in(vehicle)):
            self.noted.emit(f"A built-in controller drives now, {why}.")
        is_news = drives != state.drives
        state.tried, state.ready, state.drives = vehicle, vehicle, drives
        self._hand_to_drives()
        if is_news:
            self._editing.scripts_changed.emit()

    def _hand_to_drives(self) -> None:
        self._session.driving.follow_documents()
        self._follow()
        self.readied.emit()

    def _give_up(self, state: ScriptState, vehicle: Vehicle, error: Exception) -> None:
        headline = f"The scripts cannot be run: {error}"
        state.give_up(vehicle, Verdict(DrivenBy.GUESS, headline, Checks()))
        self._hand_to_drives()
        self._editing.scripts_changed.emit()

    def _take_verdict(self, state: ScriptState, vehicle: Vehicle, verdict: Verdict) -> None:
        state.verdict, state.judged = verdict, vehicle
        self._follow()
        self._editing.scripts_changed.emit()

    def _take_suggestions(
        self, state: ScriptState, grounds: object, found: Sequence[Suggestion]
    ) -> None:
        state.suggestions, state.searched = tuple(found), grounds
        self._editing.scripts_changed.emit()
