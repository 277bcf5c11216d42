"""The strip under the viewport: play, the track, the time, and driving on."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from ui.actions import Action
from ui.driving.live import LiveDrive
from ui.driving.playback import PlaybackController
from ui.driving.player import Player
from ui.driving.watched import Plotted, Watched
from ui.timeline.range_selection import RangeSelection
from ui.timeline.scrubber import Scrubber
from ui.widgets import column, keep_keys_driving, plain_label, row, tooltip

JUMP_SECONDS = 1.0


class Timeline(QWidget):
    def __init__(
        self, live: LiveDrive, marking: RangeSelection, playback: PlaybackController
    ) -> None:
        super().__init__()
        self._live, self.marking, self._playback = live, marking, playback
        self.play, self.drive_on = QPushButton("Pause"), QPushButton("Drive On")
        self.play.setFixedWidth(52)
        self.drive_on.setEnabled(False)
        self.drive_on.setToolTip(
            tooltip("Take over from this moment, as any driving key does. What followed is lost.")
        )
        self.back = QPushButton("Stop Watching")
        self.back.setToolTip("Return to your own drive (Esc)")
        self.back.clicked.connect(playback.stop)
        keep_keys_driving(self.play, self.drive_on, self.back)
        self.track, self._clock = Scrubber(), plain_label()
        self._clock.setFixedWidth(52)
        self._clock.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        layout = row(self, spacing=5, margin=3)
        for widget in (self.play, self.track, self._clock, self.drive_on, self.back):
            layout.addWidget(widget, int(widget is self.track))
        self.back.hide()
        self.play.clicked.connect(lambda: self._running.set_paused(not self._running.paused))
        self.drive_on.clicked.connect(live.take_over)
        self.track.marked.connect(self._mark)
        self.track.marking_done.connect(self._show_start)
        self.track.scrubbed.connect(self._scrub)
        playback.plots_due.connect(self._show_drive)
        live.rewound.connect(marking.forget_after)

    def under(self, viewport: QWidget) -> QWidget:
        both = QWidget()
        layout = column(both)
        layout.addWidget(viewport, 1)
        layout.addWidget(self)
        return both

    def commands(self) -> list[Action]:
        return [
            Action("back", "Back a Second", lambda: self._jump(-JUMP_SECONDS), ("[",)),
            Action("forward", "Forward a Second", lambda: self._jump(JUMP_SECONDS), ("]",)),
            Action("mark_start", "Mark Start", lambda: self._mark_here(is_start=True), ("I",)),
            Action("mark_end", "Mark End", lambda: self._mark_here(is_start=False), ("O",)),
            Action("clear_marks", "Clear Marks", self._clear, ("U",)),
        ]

    @property
    def _running(self) -> Player | LiveDrive:
        player = self._playback.player
        return player if player and player.is_playing else self._live

    def _scrub(self, time: float) -> None:
        running = self._running
        running.set_paused(True)
        (running.seek if isinstance(running, Player) else running.scrub)(time)

    def _jump(self, seconds: float) -> None:
        if drive := self._playback.watched or self._live.drive:
            self._scrub(drive.time + seconds)

    def _mark(self, start: float, end: float) -> None:
        if drive := self._live.drive:
            self.marking.mark(drive, start, end)

    def _mark_here(self, *, is_start: bool) -> None:
        """The other end stays if it is on the right side, or else goes as far as the drive does."""
        self._playback.stop()
        if not (drive := self._live.drive) or not len(times := drive.recorded().body["t"]):
            return
        now, (start, end) = drive.time, self.marking.span or (times[0], times[-1])
        if is_start:
            self._mark(now, float(end if end > now else times[-1]))
        else:
            self._mark(float(start if start < now else times[0]), now)
        self._live.redraw()

    def _clear(self) -> None:
        self.marking.clear()
        self._live.redraw()

    def _show_start(self) -> None:
        """From there the whole stretch lies ahead of the camera."""
        if self.marking.span:
            self._scrub(self.marking.span[0])

    def _show_drive(self, drive: Plotted) -> None:
        self.play.setText("Play" if self._running.paused else "Pause")
        self.back.setVisible(isinstance(drive, Watched))
        self.drive_on.setHidden(isinstance(drive, Watched))
        if isinstance(drive, Watched):
            self.track.show_drive(drive, None)
            self._clock.setText(f"{drive.time - drive.start:.1f} s")
        else:
            self.marking.follow_drive(drive)
            self.track.show_drive(drive, self.marking.span)
            self.drive_on.setEnabled(drive.is_rewound)
            self._clock.setText(f"{drive.time:.1f} s")
