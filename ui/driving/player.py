"""Plays a finished run over the viewport, and leaves the drive beneath it as it was."""

from time import perf_counter

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from physics.car.vehicle import Vehicle
from physics.core.vectors import Quat, Vec3
from physics.sim.engine import Samples
from ui.driving.live import FRAME_MILLISECONDS, PLOT_SECONDS, LiveDrive
from ui.driving.watched import Watched
from ui.viewport import create_viewport
from ui.viewport.loading import Looks
from workbench.analysis.manoeuvres import Outcome
from workbench.driving.drive import Moment


def moment_at(samples: Samples, time: float) -> Moment:
    after = min(int(np.searchsorted(samples.body["t"], time)), len(samples.body) - 1)
    pair = samples.body[max(after - 1, 0) : after + 1]
    names = "px", "py", "pz", "qx", "qy", "qz", "qw"
    ends = np.array([pair[name] for name in names])
    ends[3:, 0] *= np.copysign(1.0, ends[3:, 0] @ ends[3:, -1])  # Scripts may flip all four signs.
    pose = np.array([np.interp(time, pair["t"], row) for row in ends])
    turn = pose[3:] / np.linalg.norm(pose[3:])
    return Moment(Vec3(*pose[:3].tolist()), Quat(*turn.tolist()), pair[-1], samples.wheels[after])


class Player(QObject):
    stopped = Signal()
    plots_due = Signal(object)  # The watched run.

    def __init__(self, viewport: QWidget, live: LiveDrive) -> None:
        super().__init__(viewport)
        self._viewport, self._live = viewport, live
        self.screen = create_viewport()
        self.screen.hide()
        self.screen.setParent(viewport)
        self.screen.setFocusProxy(viewport)
        viewport.installEventFilter(self)
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._frame)
        self._escape = QShortcut(QKeySequence(Qt.Key.Key_Escape), viewport, self.stop)
        self._escape.setContext(Qt.ShortcutContext.ApplicationShortcut)
        self._escape.setEnabled(False)
        self._was_paused = False
        self.watched: Watched | None = None
        self._clock = self._last_plots = 0.0
        live.pause_changed.connect(self._follow_pause)

    @property
    def is_playing(self) -> bool:
        """Also while it is paused, or waits at its end."""
        return self.watched is not None

    @property
    def paused(self) -> bool:
        return not self._timer.isActive()

    def play(
        self,
        caption: str,
        vehicle: Vehicle,
        outcome: Outcome,
        beside: tuple[Vehicle, Outcome] | None,
        looks: Looks | None = None,
    ) -> None:
        """A car beside it is shown as B, in a split view because the two may part far."""
        if not self.is_playing:
            self._was_paused = self._live.paused
            self._live.set_paused(True)
        self._samples, self._steps_shown = outcome.samples, 0
        self.time = float(outcome.samples.body["t"][0])
        screen = self.screen
        screen.show_moment(None, 0.0)  # The last car may have had other wheels.
        screen.show_rival(None, 0.0)
        self._rival = beside[1].samples if beside and len(beside[1].samples.body) else None
        other = Watched(beside[0], self._rival) if beside and self._rival else None
        self.watched = Watched(vehicle, outcome.samples, other)
        screen.set_rival(beside[0] if beside else None, looks)
        screen.set_split(True)
        screen.set_vehicle(vehicle, looks)
        screen.set_terrain(outcome.terrain)
        screen.set_message(f"{caption} · Esc returns")
        self.seek(self.time)
        screen.setGeometry(self._viewport.rect())
        screen.show()
        screen.raise_()
        self._escape.setEnabled(True)
        self.set_paused(False)

    def set_paused(self, paused: bool) -> None:
        """Playing on from the end starts again."""
        if not self.watched:
            return
        self._timer.stop()
        if not paused:
            if self.time >= self.watched.end:
                self.seek(self.watched.start)
            self._clock = perf_counter()
            self._timer.start()
        self.plots_due.emit(self.watched)

    def seek(self, time: float) -> None:
        if watched := self.watched:
            self.time = min(max(time, watched.start), watched.end)
            self.screen.erase_skid_marks_after(self.time)
            for pane in self.screen.panes.values():
                pane.rewind_skid_marks(self.time)  # Which clears the smoke.
                pane.rewind_skid_marks(None)
            self.screen.snap_camera()
            self._last_plots = 0.0
            self.advance(0.0)

    def advance(self, seconds: float) -> None:
        """It waits at the end, so that the run can still be read and scrubbed."""
        if not (watched := self.watched):
            return
        self.time = min(self.time + seconds, watched.end)
        watched.seek(self.time)
        times = self._samples.body["t"]
        start, self._steps_shown = self._steps_shown, int(np.searchsorted(times, self.time))
        self.screen.show_steps(
            Samples(*(rows[start : self._steps_shown] for rows in self._samples))
        )
        self.screen.show_moment(moment_at(self._samples, self.time), seconds)
        if self._rival:
            self.screen.show_rival(moment_at(self._rival, self.time), seconds)
        self.screen.set_lap_text(f"{self.time - times[0]:.1f} of {times[-1] - times[0]:.1f} s")
        if self.time >= watched.end:
            self.set_paused(True)
        elif (now := perf_counter()) - self._last_plots >= PLOT_SECONDS:
            self._last_plots = now
            self.plots_due.emit(watched)

    def stop(self) -> None:
        if self.is_playing:
            self.watched = None
            self._timer.stop()
            self._escape.setEnabled(False)
            self.screen.hide()
            self._live.set_paused(self._was_paused)
            self.stopped.emit()

    def stop_paused(self) -> None:
        self._was_paused = True
        self.stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.screen.setGeometry(self._viewport.rect())
        return False

    def _follow_pause(self, is_paused: bool) -> None:
        if not is_paused:
            self._was_paused = False
            self.stop()

    def _frame(self) -> None:
        before, self._clock = self._clock, perf_counter()
        self.advance(self._live.driving.pace * (self._clock - before))
