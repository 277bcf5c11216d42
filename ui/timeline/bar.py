"""The strip under the viewport: play, the track, the time, and driving on."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from ui.timeline.marking import Marking
from ui.timeline.track import Track
from ui.widgets import column, keep_keys_driving, plain_label, row, tooltip
from ui.window.live import LiveDrive
from workbench.drive import Drive

JUMP_SECONDS = 1.0


class Timeline(QWidget):
    def __init__(self, live: LiveDrive, marking: Marking) -> None:
        super().__init__()
        self._live, self.marking = live, marking
        self.play, self.drive_on = QPushButton("Pause"), QPushButton("Drive On")
        self.play.setFixedWidth(52)
        self.drive_on.setEnabled(False)
        self.drive_on.setToolTip(
            tooltip("Take over from this moment, as any driving key does. What followed is lost.")
        )
        keep_keys_driving(self.play, self.drive_on)
        self.track, self._clock = Track(), plain_label()
        self._clock.setFixedWidth(52)
        self._clock.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        layout = row(self, spacing=5, margin=3)
        for widget in (self.play, self.track, self._clock, self.drive_on):
            layout.addWidget(widget, int(widget is self.track))
        self.drive_on.clicked.connect(live.take_over)
        self.track.marked.connect(self._mark)
        self.track.marking_done.connect(self._show_start)
        self.track.scrubbed.connect(self._scrub)
        live.plots_due.connect(self._show_drive)
        live.rewound.connect(marking.forget_after)

    def under(self, viewport: QWidget) -> QWidget:
        both = QWidget()
        layout = column(both)
        layout.addWidget(viewport, 1)
        layout.addWidget(self)
        return both

    def add_actions(self, menu: QMenu, add: Callable[..., QAction], pause: QAction) -> None:
        self._pause = pause
        self.play.clicked.connect(pause.toggle)
        self._live.rewound.connect(lambda: pause.setChecked(False))
        menu.addSeparator()
        add(menu, "Back a Second", lambda: self._jump(-JUMP_SECONDS), "[")
        add(menu, "Forward a Second", lambda: self._jump(JUMP_SECONDS), "]")
        add(menu, "Mark Start", lambda: self._mark_here(is_start=True), "I")
        add(menu, "Mark End", lambda: self._mark_here(is_start=False), "O")
        add(menu, "Clear Marks", self._clear, "U")

    def _scrub(self, time: float) -> None:
        self._pause.setChecked(True)
        self._live.scrub(time)

    def _jump(self, seconds: float) -> None:
        if drive := self._live.drive:
            self._scrub(drive.time + seconds)

    def _mark(self, start: float, end: float) -> None:
        if drive := self._live.drive:
            self.marking.mark(drive, start, end)

    def _mark_here(self, *, is_start: bool) -> None:
        """The other end stays if it is on the right side, or else goes as far as the drive does."""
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

    def _show_drive(self, drive: Drive) -> None:
        self.marking.follow_drive(drive)
        self.track.show_drive(drive, self.marking.span)
        self.play.setText("Play" if self._live.paused else "Pause")
        self.drive_on.setEnabled(drive.is_rewound)
        self._clock.setText(f"{drive.time:.1f} s")
