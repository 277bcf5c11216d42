"""The marked stretch, which is rerun whenever the car is edited."""

from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np
from PySide6.QtCore import QObject, Signal

from physics.car.vehicle import Vehicle
from physics.sim.telemetry import Run
from ui import theme
from ui.edit_context import EditContext
from ui.lazy import Lazy
from ui.tasks import Tasks
from ui.timeline.scrubber import Span
from ui.viewport import Viewport
from ui.viewport.proportions import proportions_of
from ui.viewport.strokes import Stroke
from workbench.driving.drive import Drive
from workbench.driving.tape import Tape
from workbench.driving.what_if import Outcome, Stretch
from workbench.tracks.surfaces import Surfaces

if TYPE_CHECKING:
    from ui.timeline.what_if_panel import WhatIfPanel

MOST_POINTS = 600  # In a path on the ground.
LEAP = 2.0  # A step that is this much longer than the distance driven was a reset, m.


class RangeSelection(QObject):
    began = Signal()

    def __init__(self, editing: EditContext, viewport: Viewport) -> None:
        super().__init__(viewport)
        self._document, self._viewport = editing.document, viewport
        self.dock = Lazy.of("ui.timeline.what_if_panel:WhatIfPanel", editing)
        self.span: Span | None = None
        self._stretch: Stretch | None = None
        self._tape: Tape | None = None
        self._tasks = Tasks(self)
        self._surfaces = editing.session.driving.surfaces
        editing.changed.connect(self._rerun)
        editing.surfaces_changed.connect(self._rerun)

    @property
    def panel(self) -> "WhatIfPanel":
        return cast("WhatIfPanel", self.dock.fill())

    def mark(self, drive: Drive, start: float, end: float) -> None:
        """With no step between the two, the marks wait for one of them to move."""
        if not (stretch := Stretch.of(drive, start, end)):
            self.clear()
        elif not self._stretch:
            self.began.emit()
        self.span, self._stretch, self._tape = (start, end), stretch, drive.tape
        self._rerun()

    def clear(self) -> None:
        self.span = self._stretch = self._tape = None
        self._rerun()
        if self.dock.panel:
            self.panel.show_outcomes(None)
        self._viewport.set_paths([])

    def follow_drive(self, drive: Drive) -> None:
        if self.span and drive.tape is not self._tape:
            self.clear()

    def forget_after(self, time: float) -> None:
        if self.span and self.span[1] > time:
            self.clear()

    def _rerun(self) -> None:
        vehicle = self._document.vehicle
        if self._stretch and len(vehicle.wheels) != len(self._stretch.vehicle.wheels):
            self.clear()
        elif not (stretch := self._stretch):
            self._tasks.cancel(*self._tasks.pending)
        elif not self._tasks.pending:  # Or a drag would never let a rerun finish.
            now = vehicle, self._surfaces.now
            show = partial(self._show, stretch, *now)
            self._tasks.submit(None, lambda _: (stretch.recorded(), stretch.rerun(*now)), show)

    def _show(
        self,
        stretch: Stretch,
        vehicle: Vehicle,
        surfaces: Surfaces,
        outcomes: tuple[Outcome, Outcome],
    ) -> None:
        is_stale = vehicle is not self._document.vehicle or surfaces is not self._surfaces.now
        if stretch is not self._stretch or is_stale:
            self._rerun()
        if stretch is not self._stretch:
            return
        recorded, rerun = outcomes
        self.panel.show_outcomes((recorded, rerun))
        ghost = _path(recorded.run, stretch.vehicle, theme.GHOST, 6.0)
        self._viewport.set_paths(ghost + _path(rerun.run, vehicle, theme.RERUN, 3.0))


def _path(run: Run, vehicle: Vehicle, colour: str, width: float) -> list[Stroke]:
    points = np.column_stack([run["px"], run["py"] + proportions_of(vehicle).ground, run["pz"]])
    gaps = np.linalg.norm(np.diff(points, axis=0), axis=1) - np.diff(run["distance"])
    stride = 1 + len(points) // MOST_POINTS
    pieces = np.split(points, np.flatnonzero(gaps > LEAP) + 1)
    return [Stroke(np.vstack([each[::stride], each[-1:]]), colour, width) for each in pieces]
