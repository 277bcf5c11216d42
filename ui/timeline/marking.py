"""The marked stretch, which is rerun whenever the car is edited."""

from typing import cast

import numpy as np
from PySide6.QtCore import QObject, Signal

from physics.telemetry import Run
from physics.vehicle import Vehicle
from ui.editing import Editing
from ui.lazy import Lazy
from ui.timeline.reruns import Reruns
from ui.timeline.track import Span
from ui.timeline.what_if_panel import GHOST, MOST_POINTS, RERUN, WhatIfPanel
from ui.viewport import Viewport
from ui.viewport.proportions import proportions_of
from ui.viewport.strokes import Stroke
from workbench.drive import Drive
from workbench.tape import Tape
from workbench.what_if import Outcome, Stretch

LEAP = 2.0  # A step that is this much longer than the distance driven was a reset, m.


class Marking(QObject):
    began = Signal()

    def __init__(self, editing: Editing, viewport: Viewport) -> None:
        super().__init__(viewport)
        self._document, self._viewport = editing.document, viewport
        self.dock = Lazy(lambda: WhatIfPanel(editing))
        self.span: Span | None = None
        self._stretch: Stretch | None = None
        self._tape: Tape | None = None
        self.reruns = Reruns(self)
        self.reruns.done.connect(self._show)
        editing.changed.connect(self._rerun)

    @property
    def panel(self) -> WhatIfPanel:
        return cast(WhatIfPanel, self.dock.fill())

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
        else:
            self.reruns.request(self._stretch, vehicle)

    def _show(self, recorded: Outcome, rerun: Outcome) -> None:
        assert self._stretch
        self.panel.show_outcomes((recorded, rerun))
        ghost = _path(recorded.run, self._stretch.vehicle, GHOST, 6.0)
        self._viewport.set_paths(ghost + _path(rerun.run, self._document.vehicle, RERUN, 3.0))


def _path(run: Run, vehicle: Vehicle, colour: str, width: float) -> list[Stroke]:
    points = np.column_stack([run["px"], run["py"] + proportions_of(vehicle).ground, run["pz"]])
    gaps = np.linalg.norm(np.diff(points, axis=0), axis=1) - np.diff(run["distance"])
    stride = 1 + len(points) // MOST_POINTS
    pieces = np.split(points, np.flatnonzero(gaps > LEAP) + 1)
    return [Stroke(np.vstack([each[::stride], each[-1:]]), colour, width) for each in pieces]
