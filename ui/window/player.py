"""Plays a finished run over the viewport, and leaves the drive beneath it as it was."""

from time import perf_counter

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from physics.engine import Samples
from physics.models.adapting import as_simulated
from physics.vectors import Quat, Vec3
from physics.vehicle import Vehicle
from ui.viewport import create_viewport
from ui.window.live import FRAME_MILLISECONDS
from workbench.drive import Moment
from workbench.manoeuvres import Outcome

LINGER = 1.0  # The last pose stays this long, s.


def moment_at(samples: Samples, time: float) -> Moment:
    after = min(int(np.searchsorted(samples.body["t"], time)), len(samples.body) - 1)
    pair = samples.body[max(after - 1, 0) : after + 1]
    names = "px", "py", "pz", "qx", "qy", "qz", "qw"
    pose = np.array([np.interp(time, pair["t"], pair[name]) for name in names])
    turn = pose[3:] / np.linalg.norm(pose[3:])
    return Moment(Vec3(*pose[:3].tolist()), Quat(*turn.tolist()), pair[-1], samples.wheels[after])


class Player(QObject):
    def __init__(self, viewport: QWidget, pause: QAction) -> None:
        super().__init__(viewport)
        self.pace = 1.0
        self._viewport, self._pause = viewport, pause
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
        pause.toggled.connect(self._follow_pause)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def play(
        self,
        caption: str,
        vehicle: Vehicle,
        outcome: Outcome,
        beside: tuple[Vehicle, Outcome] | None,
    ) -> None:
        """A car beside it is shown as B, in a split view because the two may part far."""
        if not self.is_playing:
            self._was_paused = self._pause.isChecked()
            self._pause.setChecked(True)
        self._samples, self._steps_shown = outcome.samples, 0
        self.time = float(outcome.samples.body["t"][0])
        screen = self.screen
        screen.show_moment(None, 0.0)  # The last car may have had other wheels.
        screen.show_rival(None, 0.0)
        self._rival = beside[1].samples if beside and len(beside[1].samples.body) else None
        screen.set_rival(as_simulated(beside[0]) if beside else None)
        screen.set_split(True)
        screen.set_vehicle(as_simulated(vehicle))
        screen.set_terrain(outcome.terrain)
        screen.set_message(f"{caption} · Esc returns")
        screen.snap_camera()
        self.advance(0.0)
        screen.setGeometry(self._viewport.rect())
        screen.show()
        screen.raise_()
        self._escape.setEnabled(True)
        self._clock = perf_counter()
        self._timer.start()

    def advance(self, seconds: float) -> None:
        self.time += seconds
        times = self._samples.body["t"]
        start, self._steps_shown = self._steps_shown, int(np.searchsorted(times, self.time))
        self.screen.show_steps(
            Samples(*(rows[start : self._steps_shown] for rows in self._samples))
        )
        self.screen.show_moment(moment_at(self._samples, self.time), seconds)
        if self._rival:
            self.screen.show_rival(moment_at(self._rival, self.time), seconds)
        self.screen.set_lap_text(
            f"{min(self.time, times[-1]) - times[0]:.1f} of {times[-1] - times[0]:.1f} s"
        )
        if self.time > times[-1] + LINGER:
            self.stop()

    def stop(self) -> None:
        if self.is_playing:
            self._timer.stop()
            self._escape.setEnabled(False)
            self.screen.hide()
            self._pause.setChecked(self._was_paused)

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
        self.advance(self.pace * (self._clock - before))
