"""The frame loop: runs the session's drives, and shows and sounds them."""

from collections.abc import Mapping
from dataclasses import replace
from math import sqrt

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from ui.actions import Action
from ui.driving.captions import write_captions
from ui.driving.gamepad import Gamepad
from ui.driving.practice import PracticeTasks
from ui.edit_context import EditContext
from ui.settings import settings
from ui.sound.speaker import Speaker
from ui.sound.tone import tone_of
from ui.viewport import Viewport
from ui.viewport.loading import Looks
from ui.viewport.tyre_contacts import scrub_beneath
from workbench import InputError
from workbench.driving.drive import Drive, Moment
from workbench.driving.follower import time_of
from workbench.driving.keyboard import Key
from workbench.driving.pad import PadState
from workbench.session.document import Document
from workbench.session.slot import CarSlot
from workbench.tracks.track import Place

FRAME_MILLISECONDS = 16
PLOT_SECONDS = 0.08  # Plots cost more than the scene, so they are redrawn less often.
QUIET_SECONDS = 0.3  # Loading SDL takes a moment, which the first frames should not wait for.
MUTED_SETTING = "sound/muted"


def _drawn(slot: CarSlot) -> tuple[Vehicle, Looks | None]:
    """The wheels that stand in on a bare body come from its program, which may not be ready."""
    vehicle = slot.document.vehicle
    if not vehicle.wheels:
        vehicle = slot.scripts.for_drive(vehicle) or as_started(vehicle)
    return vehicle, slot.document.car.looks


class LiveDrive(QObject):
    started = Signal()
    plots_due = Signal(object)  # A's drive.
    noted = Signal(str)  # For the status bar. Empty when the last note no longer holds.
    shown = Signal(object, float)  # A's moment, and the car's seconds since the last one.
    rewound = Signal(float)  # The time from which the user has driven on.
    pause_changed = Signal(bool)
    auto_changed = Signal(bool)
    course_changed = Signal()  # The track, its marks, or the lap that a driver would follow.

    def __init__(self, editing: EditContext, viewport: Viewport) -> None:
        super().__init__(viewport)
        self._session, self._viewport = editing.session, viewport
        self.driving = editing.session.driving
        self.driving.practise = PracticeTasks(self).result
        self.muted = bool(settings().value(MUTED_SETTING, False, bool))
        self._speaker = Speaker()
        self._problem = editing.problem
        self._shown: dict[str, tuple[Drive, int]] = {}  # Each pane's drive, and its resets.
        self._was_auto = False
        self._course: object = None
        self._last_frame = self._last_plots = self._began = self.driving.clock
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._frame)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.redraw)
        self.gamepad = Gamepad(self)
        self.gamepad.moved.connect(self._follow_pad)
        self.gamepad.noted.connect(self.noted)
        self.shown.connect(viewport.show_moment)
        viewport.marker_moved.connect(self._move_marker)
        viewport.marker_dropped.connect(lambda: self._dragged.finish())
        viewport.move_cancelled.connect(lambda: self._dragged.cancel())
        viewport.set_track(self.driving.track, self.driving.place)
        editing.cars_changed.connect(self._follow_a)
        editing.b_changed.connect(self._follow_b)
        self._follow_a()

    @property
    def drive(self) -> Drive | None:
        """A's. None until the engine is ready."""
        return self._session.a.drive

    @property
    def paused(self) -> bool:
        return self.driving.paused

    def commands(self) -> list[Action]:
        driving = self.driving
        return [
            Action(
                "auto_drive",
                "Auto Drive",
                lambda: self.set_auto(not driving.is_auto),
                ("G",),
                enabled=lambda: driving.lap,
                checked=lambda: driving.is_auto,
                tip="Let a driver lap the circuit, or follow your last lap of a scene",
            )
        ]

    def set_auto(self, is_on: bool) -> None:
        if is_on:
            self.take_over()
        self.driving.set_auto(is_on)
        self.set_paused(self.paused and not is_on)

    def start(self) -> None:
        self.driving.start()
        self._began = self.driving.clock
        self.set_paused(self.paused)
        self.gamepad.start(after_seconds=QUIET_SECONDS)
        self.started.emit()

    def stop(self) -> None:
        self.driving.set_paused(True)
        self._timer.stop()
        self._soon.stop()
        self._speaker.close()
        self.gamepad.stop()

    def set_pace(self, pace: float) -> None:
        self.driving.set_pace(pace)
        self.redraw()

    def set_muted(self, muted: bool) -> None:
        self.muted = muted
        settings().setValue(MUTED_SETTING, muted)

    def set_paused(self, paused: bool) -> None:
        was_paused = self.paused
        self.driving.set_paused(paused)
        self._timer.stop()
        if self.drive and not paused:
            self._timer.start()
        if paused != was_paused:
            self.pause_changed.emit(paused)
        self.redraw()

    def step(self) -> None:
        self.driving.step()
        self.set_paused(True)

    def reset(self, place: Place | None = None) -> None:
        self.driving.reset(place)
        self.redraw()

    def scrub(self, time: float) -> None:
        self.driving.seek(time)
        self._viewport.snap_camera()
        self.redraw()

    def take_over(self) -> None:
        if self.driving.take_over() and self.drive:
            self._viewport.erase_skid_marks_after(time := self.drive.time)
            self.rewound.emit(time)
            self.set_paused(False)

    def rejoin(self, takes_path: bool) -> None:
        self.driving.rejoin(takes_path)
        self.redraw()

    def hold(self, keys: set[Key]) -> None:
        if keys - self.driving.held:
            self.driving.catch_up()
            self.take_over()
        self.driving.hold(keys)

    def redraw(self) -> None:
        self._last_plots = 0.0
        self._frame()

    def redraw_soon(self) -> None:
        """Once, after every panel has seen what is changing."""
        self._soon.start()

    @property
    def _dragged(self) -> Document:
        session = self._session
        return (session.a if self._viewport.pressed.letter == "A" else session.b).document

    def _move_marker(self, changes: Mapping[str, object], label: str) -> None:
        try:
            self._dragged.edit(changes, label, final=False)
        except InputError as error:
            self._problem.emit(str(error))
        else:
            self._problem.emit("")

    def _follow_pad(self, state: PadState) -> None:
        if any(state):
            self.take_over()
        self.driving.move_pad(state)

    def follow_drives(self) -> None:
        """For an edit that has reached a drive later than its document."""
        if any(not slot.document.vehicle.wheels for slot in self._session.slots):
            self._follow_b()
            self._viewport.set_vehicle(*_drawn(self._session.a))
        self._follow_drive()
        if self.paused:
            self.redraw()

    def _follow_a(self) -> None:
        self._viewport.set_vehicle(*_drawn(self._session.a))
        self._follow_drive()
        if self.paused:
            self.redraw_soon()

    def _follow_b(self) -> None:
        b = self._session.b
        self._viewport.set_rival(*_drawn(b) if b.car else (None, None))
        self.redraw_soon()

    def _follow_drive(self) -> None:
        if (drive := self.drive) and drive is not self._shown.get("A", (None,))[0]:
            self._shown = {"A": (drive, 0)}
            self._viewport.set_terrain(drive.engine.terrain)

    def _frame(self) -> None:
        if not (drive := self.drive):
            return
        self._follow_drive()
        driving, viewport = self.driving, self._viewport
        driving.catch_up()
        now, pace, follower = driving.clock, driving.pace, driving.follower
        viewport.set_track(driving.track, driving.place)
        viewport.follow_terrain(drive.shown_surfaces.terrain)
        for slot in self._session.slots:
            self._show_steps(slot)
        moment, seconds = drive.moment(), pace * (now - self._last_frame)
        beside = follower.moment_beside(moment) if follower and moment else None
        self._show_laps(self._session.a, moment)
        self._show_laps(self._session.b, beside)
        self.shown.emit(moment, seconds)
        viewport.show_rival(beside, seconds)
        write_captions(viewport, self._session, drive)
        is_running = self._timer.isActive() and now - self._began > QUIET_SECONDS
        if moment and is_running and not self.muted and (drive.is_rewound or not drive.failure):
            tone = tone_of(drive.vehicle, moment)
            skid = tone.skid and tone.skid * scrub_beneath(moment.position, drive.engine.terrain)
            # At the pace itself, a slowed engine would fall below hearing.
            self._speaker.play(tone._replace(skid=skid, pitch=sqrt(pace)))
        else:
            self._speaker.silence()
        if driving.is_auto != self._was_auto:
            self._was_auto = driving.is_auto
            self.auto_changed.emit(driving.is_auto)
        if self._course != (course := (driving.track, driving.lap, driving.course.marks)):
            self._course = course
            viewport.set_lap(driving.lap, driving.course.marks.lap_line)
            self.course_changed.emit()
        self._last_frame = now
        if now - self._last_plots >= PLOT_SECONDS:
            self._last_plots = now
            self.plots_due.emit(drive)

    def _show_steps(self, slot: CarSlot) -> None:
        if not (slot.drive and (leader := self.drive)):
            return
        drive, pane = slot.drive, self._viewport.panes[slot.letter]
        shown, resets = self._shown.get(slot.letter, (drive, 0))
        if shown is not drive:
            pane.wipe()
        if shown is not drive or resets != drive.resets:
            pane.camera.snap()
            self._viewport.break_skid_marks(slot.letter)
        self._shown[slot.letter] = drive, drive.resets
        pane.show_steps(self.driving.take_steps(slot.letter))
        pane.rewind_skid_marks(leader.time if leader.is_rewound else None)

    def _show_laps(self, slot: CarSlot, moment: Moment | None) -> None:
        pane, laps = self._viewport.panes[slot.letter], slot.laps
        pane.hud.set_lap_text(laps.text() if laps else "")
        pose = laps.ghost_at(time_of(moment)) if laps and moment else None
        ghost = pose and moment and replace(moment, position=pose[0], rotation=pose[1], wheels=())
        pane.best_lap.moment = ghost
