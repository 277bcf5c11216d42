"""The frame loop: keeps the drive in step with the wall clock and with the document."""

from functools import partial
from math import sqrt
from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from physics.ground import ASPHALT
from physics.models.adapting import as_simulated
from ui.editing import Editing
from ui.settings import settings
from ui.sound.speaker import Speaker
from ui.sound.tone import tone_of
from ui.viewport import Viewport
from ui.window.gamepad import Gamepad
from workbench.drive import Drive, longest_catch_up
from workbench.keyboard import Key
from workbench.pad import PadState
from workbench.proving_ground import PROVING_GROUND, START, Place
from workbench.proving_ground.lap_timer import LapTimer

FRAME_MILLISECONDS = 16
PLOT_SECONDS = 0.08  # Plots cost more than the scene, so they are redrawn less often.
QUIET_SECONDS = 0.3  # Loading SDL takes a moment, which the first frames should not wait for.
MUTED_SETTING = "sound/muted"


class LiveDrive(QObject):
    started = Signal()
    plots_due = Signal(object)  # The drive.
    noted = Signal(str)  # For the status bar. Empty when the last note no longer holds.
    caught_up = Signal()  # The drive has run all the steps that are due.
    keys_held = Signal(object)
    shown = Signal(object, float)  # A moment, and the car's seconds since the last one.
    rewound = Signal(float)  # The time from which the user has driven on.

    def __init__(self, editing: Editing, viewport: Viewport) -> None:
        super().__init__(viewport)
        self._document, self._viewport = editing.document, viewport
        self._comparison = editing.comparison
        self.drive: Drive | None = None  # None until the engine is ready.
        self.laps = LapTimer()
        self.paused = False
        self.pace = 1.0  # The car's seconds in one of the clock's.
        self.muted = bool(settings().value(MUTED_SETTING, False, bool))
        self._speaker, self._place = Speaker(), START
        self._held: set[Key] = set()
        self._opened = self._resets = 0
        self._clock = self._last_frame = self._last_plots = self._began = perf_counter()
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._frame)
        self.gamepad = Gamepad(self)
        self.gamepad.moved.connect(self._follow_pad)
        self.gamepad.noted.connect(self.noted)
        self.shown.connect(viewport.show_moment)
        viewport.marker_moved.connect(partial(editing.edit, final=False))
        viewport.marker_dropped.connect(self._document.finish)
        viewport.move_cancelled.connect(self._document.cancel)
        editing.changed.connect(self._follow_document)
        self._follow_document()

    def start(self) -> None:
        self._new_drive()
        self._began = perf_counter()
        self.set_paused(self.paused)
        self.gamepad.start(after_seconds=QUIET_SECONDS)
        self.started.emit()

    def stop(self) -> None:
        self._catch_up()
        self._timer.stop()
        self._speaker.close()
        self.gamepad.stop()

    def set_pace(self, pace: float) -> None:
        self._catch_up()
        self.pace = pace
        self.redraw()

    def set_muted(self, muted: bool) -> None:
        self.muted = muted
        settings().setValue(MUTED_SETTING, muted)

    def go_to(self, place: Place) -> None:
        """Resets, and other cars, then start from there too."""
        self._place = place
        if self.drive:
            self.drive.place = place
        self.reset()
        self._note_grip()

    def set_paused(self, paused: bool) -> None:
        self._catch_up()
        self._timer.stop()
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

    def scrub(self, time: float) -> None:
        if self.drive:
            self.drive.seek(time)
            self._viewport.snap_camera()
            self.redraw()

    def show_recording(self, drive: Drive) -> None:
        """A drive of the open car takes the place of the present one, at its first moment."""
        self.drive, drive.place = drive, self._place
        self._viewport.set_terrain(drive.engine.terrain)
        self.scrub(0.0)

    def take_over(self) -> None:
        if self.drive and self.drive.is_rewound:
            self.drive.take_over()
            self._viewport.erase_skid_marks_after(self.drive.time)
            self.laps.restart()
            self.rewound.emit(self.drive.time)

    def hold(self, keys: set[Key]) -> None:
        """A key acts from the moment of its event, however slowly frames come."""
        self._catch_up()
        if keys - self._held:
            self.take_over()
        self._held = keys
        self.keys_held.emit(keys)
        if self.drive:
            self.drive.keyboard.held = keys

    def redraw(self) -> None:
        self._last_plots = 0.0
        self._frame()

    def _follow_pad(self, state: PadState) -> None:
        if any(state):
            self.take_over()
        if self.drive:
            self.drive.pad.move(state)

    def _new_drive(self) -> None:
        self.drive = Drive(self._document.vehicle, PROVING_GROUND, self._place)
        self.drive.keyboard.held = self._held
        self.drive.pad.move(self.gamepad.state)
        self.laps = LapTimer()
        self._opened, self._resets, self._clock = self._document.opened, 0, perf_counter()
        self._viewport.set_terrain(self.drive.engine.terrain)
        if self._place is not START:
            self._note_grip()

    def _note_grip(self) -> None:
        surface = self._place.surface
        is_ignored = surface != ASPHALT and not self._document.vehicle.uses("surface_grip")
        note = (
            f"Tyres ignore surfaces without a Surface Grip component: {surface.name} will grip "
            "like asphalt until you add one."
        )
        self.noted.emit(note if is_ignored else "")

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
            cars = filter(None, (self._comparison.a, self._comparison.b))
            longest = min(longest_catch_up(car.vehicle) for car in cars)
            self.drive.advance(min(self.pace * (now - self._clock), longest))
        self._clock = now
        self.caught_up.emit()

    def _frame(self) -> None:
        if not (drive := self.drive):
            return
        self._catch_up()
        now, viewport = self._clock, self._viewport
        if drive.resets != self._resets:
            self._resets = drive.resets
            viewport.snap_camera()
            viewport.break_skid_marks()
            self.laps.restart()
        steps = drive.take_steps()
        viewport.show_steps(steps)
        viewport.rewind_skid_marks(drive.time if drive.is_rewound else None)
        self.laps.follow(steps.body)
        viewport.set_lap_text(self.laps.text())
        failure = (
            drive.failure and f"{drive.failure[0].upper()}{drive.failure[1:]}.\nUndo, or press R."
        )
        slowed = f"Slow motion, 1/{1 / self.pace:g} speed" if self.pace < 1.0 else ""
        if drive.is_rewound:
            failure, slowed = "", "Replay"
        viewport.set_message(failure or ("Paused" if self.paused else slowed))
        moment = drive.moment()
        self.shown.emit(moment, self.pace * (now - self._last_frame))
        is_running = self._timer.isActive() and not failure and now - self._began > QUIET_SECONDS
        if moment and is_running and not self.muted:
            # At the pace itself, a slowed engine would fall below hearing.
            self._speaker.play(tone_of(drive.vehicle, moment)._replace(pitch=sqrt(self.pace)))
        else:
            self._speaker.silence()
        self._last_frame = now
        if now - self._last_plots >= PLOT_SECONDS:
            self._last_plots = now
            self.plots_due.emit(drive)
