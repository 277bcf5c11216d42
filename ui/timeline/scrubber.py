"""The bar of the timeline: the drive's speed to scrub over, and a lane for the marked stretch."""

from bisect import bisect_left
from math import ceil
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from physics.sim.telemetry import Series
from ui import theme
from ui.axes import polyline, tick_font
from ui.driving.watched import Plotted, Watched
from ui.widgets import tooltip

HEIGHT, LANE, MARGIN, REACH = 32, 12, 6, 8  # In pixels.
SHORTEST_VIEW = 2.0  # s
ZOOM_PER_EIGHTH_DEGREE = 0.998
MOST_POINTS = 200
MARKING_HINT = "Drag here to mark a stretch for What If"
WATCHING_HINT = "Watching a recorded run. Drag to scrub"
Span = tuple[float, float]
Times = TypeVar("Times", float, Series)


class Scrubber(QWidget):
    scrubbed = Signal(float)
    marked = Signal(float, float)
    marking_done = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(HEIGHT)
        self.setMinimumWidth(60)
        self.setToolTip(
            tooltip(
                "The line is the car's speed. Drag to rewind, and scroll to zoom. Drag in the "
                "lower lane to mark a stretch, or to move its ends."
            )
        )
        self._whole: Span = (0.0, 0.0)
        self._zoomed: Span | None = None
        self._marks: Span | None = None
        self._time = 0.0
        self._speeds = np.zeros((0, 2))  # With their times.
        self._anchor: float | None = None  # The end of the stretch that is not in hand.
        self._drive: Plotted | None = None

    def show_drive(self, drive: Plotted, marks: Span | None) -> None:
        body = drive.recorded().body
        if drive is not self._drive:
            self._zoomed = None
        self._drive, self._marks, self._time = drive, marks, drive.time
        if len(body):
            self._whole = float(body["t"][0]), float(body["t"][-1])
            if self._zoomed:
                self._zoom_to(*self._zoomed)
            first, last = (bisect_left(body["t"], time) for time in self._view)
            seen = body[first : last + 1 : ceil((last - first + 1) / MOST_POINTS)]
            self._speeds = np.column_stack([seen["t"], seen["speed"]])
        self.update()

    @property
    def _view(self) -> Span:
        return self._zoomed or (self._whole[0], max(self._whole[1], self._whole[0] + SHORTEST_VIEW))

    def x_of(self, time: Times) -> Times:
        start, end = self._view
        return MARGIN + (time - start) / (end - start) * (self.width() - 2 * MARGIN)

    def _time_at(self, x: float) -> float:
        time = np.interp(x, (MARGIN, self.width() - MARGIN), self._view)
        return min(float(time), self._whole[1])

    def _zoom_to(self, start: float, end: float) -> None:
        """Slides as far as it must to keep the moment shown in view."""
        length, (oldest, newest) = end - start, self._whole
        start = min(max(start, self._time - length, oldest), self._time, newest - length)
        self._zoomed = (start, start + length) if length < newest - oldest else None

    def wheelEvent(self, event: QWheelEvent) -> None:
        start, end = self._view
        scale = max(ZOOM_PER_EIGHTH_DEGREE ** event.angleDelta().y(), SHORTEST_VIEW / (end - start))
        self._zoom_to(*(self._time + (time - self._time) * scale for time in (start, end)))
        if self._drive:
            self.show_drive(self._drive, self._marks)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        x, self._anchor = event.position().x(), None
        if event.position().y() < HEIGHT - LANE or isinstance(self._drive, Watched):
            self.scrubbed.emit(self._time_at(x))
            return
        self._anchor = self._time_at(x)
        if self._marks:
            near, far = sorted(self._marks, key=lambda time: abs(self.x_of(time) - x))
            if abs(self.x_of(near) - x) <= REACH:
                self._anchor = far

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            time = self._time_at(event.position().x())
            if self._anchor is not None:
                self.marked.emit(*sorted((self._anchor, time)))
            self.scrubbed.emit(time)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._anchor is not None:
            self._anchor = None
            self.marking_done.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        floor = HEIGHT - LANE
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(0, 0, self.width(), floor, QColor(theme.FIELD))
            painter.fillRect(0, floor + 1, self.width(), LANE, QColor(theme.FIELD))
            if len(self._speeds):
                scale = (floor - 3) / max(self._speeds[:, 1].max(), 5.0)
                times, speeds = self._speeds.T
                line = polyline(self.x_of(times), floor - 1 - scale * speeds)
                painter.setPen(QColor(theme.DIM))
                painter.drawPolyline(line)
            if self._marks:
                left, right = map(self.x_of, self._marks)
                tint = QColor(theme.WARNING)
                for x in (left, right):
                    painter.fillRect(QRectF(x - 3, floor + 1, 6, LANE), tint)
                tint.setAlpha(55)
                painter.fillRect(QRectF(left, 0, right - left, HEIGHT), tint)
            else:
                painter.setFont(tick_font())
                painter.setPen(QColor(theme.DIM))
                hint = WATCHING_HINT if isinstance(self._drive, Watched) else MARKING_HINT
                lane = QRectF(0, floor, self.width(), LANE)
                painter.drawText(lane, Qt.AlignmentFlag.AlignCenter, hint)
            painter.fillRect(QRectF(self.x_of(self._time) - 1, 0, 2, floor), QColor("#FFFFFF"))
