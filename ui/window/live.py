"""The frame loop: keeps the drive in step with the wall clock and with the document."""

from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from physics.models.adapting import as_simulated
from ui.editing import Editing
from ui.viewport import Viewport
from workbench.drive import Drive
from workbench.keyboard import Key

FRAME_MILLISECONDS = 16
PLOT_SECONDS = 0.08  # Plots cost more than the scene, so they are redrawn less often.


class LiveDrive(QObject):
    started = Signal()
    plots_due = Signal(object)  # The drive.

    def __init__(self, editing: Editing, viewport: Viewport) -> None:
        super().__init__(viewport)
        self._document, self._viewport = editing.document, viewport
        self.drive: Drive | None = None  # None until the engine is ready.
        self.paused = False
        self._held: set[Key] = set()
        self._opened = self._resets = 0
        self._clock = self._last_frame = self._last_plots = perf_counter()
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._frame)
        editing.changed.connect(self._follow_document)
        self._follow_document()

    def start(self) -> None:
        self._new_drive()
        self.set_paused(self.paused)
        self.started.emit()

    def stop(self) -> None:
        self._catch_up()
        self._timer.stop()

    def set_paused(self, paused: bool) -> None:
        self.stop()
        self.paused, self._clock = paused, perf_counter()
        if self.drive and not paused:
            self._timer.start()
        self.redraw()

    def step(self) -> None:
        if self.drive:
            self.drive.step()
            self.redraw()

    def reset(self) -> None:
        if self.drive:
            self.drive.reset()
            self.redraw()

    def hold(self, keys: set[Key]) -> None:
        """A key acts from the moment of its event, however slowly frames come."""
        self._catch_up()
        self._held = keys
        if self.drive:
            self.drive.keyboard.held = keys

    def redraw(self) -> None:
        self._last_plots = 0.0
        self._frame()

    def _new_drive(self) -> None:
        self.drive = Drive(self._document.vehicle)
        self.drive.keyboard.held = self._held
        self._opened, self._resets, self._clock = self._document.opened, 0, perf_counter()
        self._viewport.set_terrain(self.drive.engine.terrain)

    def _follow_document(self) -> None:
        vehicle = self._document.vehicle
        self._viewport.set_vehicle(as_simulated(vehicle))
        if self.drive and self._opened != self._document.opened:
            self._new_drive()
        elif self.drive and vehicle != self.drive.vehicle:
            self._catch_up()
            self.drive.change(vehicle)
        if self.paused:
            QTimer.singleShot(0, self, self.redraw)  # Once every panel has seen the edit.

    def _catch_up(self) -> None:
        now = perf_counter()
        if self.drive and self._timer.isActive():
            self.drive.advance(now - self._clock)
        self._clock = now

    def _frame(self) -> None:
        if not (drive := self.drive):
            return
        self._catch_up()
        now, viewport = self._clock, self._viewport
        if drive.resets != self._resets:
            self._resets = drive.resets
            viewport.snap_camera()
        failure = (
            drive.failure and f"{drive.failure[0].upper()}{drive.failure[1:]}.\nUndo, or press R."
        )
        viewport.set_message(failure or ("Paused" if self.paused else ""))
        viewport.show_moment(drive.moment(), now - self._last_frame)
        self._last_frame = now
        if now - self._last_plots >= PLOT_SECONDS:
            self._last_plots = now
            self.plots_due.emit(drive)
