"""The picture in a live plot. pyqtgraph's takes several times as long to build and to redraw."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QWidget

from physics.sim.telemetry import Series
from ui import theme
from ui.axes import AXIS_COLOUR, LABEL_PIXELS, polyline, prefixed, round_ticks, round_up, tick_font
from ui.telemetry.readout import Readout
from ui.units import figure
from ui.widgets import blank_picture

SECONDS = 10.0
MARKED_AGES = (-8.0, -4.0)
LEFT, TOP, BOTTOM, TICK = 32, 4, 13, 3  # In pixels.
PADDING = 0.06  # Above and below, as a share of the range.
MOST_TICKS = 6
ZERO_COLOUR = "#484848"
NO_DATA = "No data yet"
NEAR = 0.25  # A line has no value further than this from its steps, s.
Align = Qt.AlignmentFlag


class Line(NamedTuple):
    ages: Series  # In seconds, from 0 for the newest value back to −SECONDS.
    values: Series
    colour: str
    style: Qt.PenStyle = Qt.PenStyle.SolidLine

    def value_at(self, age: float) -> float | None:
        """Of the nearest step."""
        if not len(self.ages):
            return None
        nearest = int(np.abs(self.ages - age).argmin()) if age else 0
        return float(self.values[nearest]) if abs(self.ages[nearest] - age) <= NEAR else None


class Chart(QWidget):
    pointed = Signal(object)  # The age under the pointer, or None.

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setMinimumSize(100, 40)
        self.cursor_age: float | None = None
        self._rows: Sequence[Sequence[Line | None]] = ()
        self._lines: Sequence[Line] = ()
        self._readout, self.wanted_width = Readout(), 0  # Of the readout.
        self.shared_width = 0  # So that plots above one another have one time axis.
        self._range = (0.0, 1.0)
        self._axes, self._axes_for = QPixmap(), object()

    def show_lines(
        self,
        rows: Sequence[Sequence[Line | None]],
        readout: Readout,
        least_range: tuple[float, float],
    ) -> None:
        """A row for each of the readout's names, with a line for each car."""
        if readout != self._readout:
            self._readout, self.wanted_width = readout, readout.width
        self._rows, lines = rows, [line for row in rows for line in row if line]
        low, high = least_range
        for line in lines:
            low, high = float(line.values.min(initial=low)), float(line.values.max(initial=high))
        self._lines = [line for line in lines if len(line.ages)]
        self._range = -round_up(-low) if low < 0 else 0.0, round_up(high)
        self.update()

    def show_cursor(self, age: float | None) -> None:
        self.cursor_age = age
        self.update()

    @property
    def readings(self) -> list[list[str]]:
        """Each row's values under the cursor, or else now."""
        age, size = self.cursor_age or 0.0, max(-self._range[0], self._range[1])
        rows = ([line.value_at(age) if line else None for line in row] for row in self._rows)
        return [["—" if value is None else _reading(value, size) for value in row] for row in rows]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        age = self.to_pixels.inverted()[0].map(event.position()).x()
        self.pointed.emit(age if -SECONDS <= age <= 0.0 else None)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    @property
    def to_pixels(self) -> QTransform:
        """From an age and a value."""
        area, (low, high) = self._area, self._range
        per_unit = area.height() / ((1 + 2 * PADDING) * (high - low))
        zero = area.center().y() + per_unit * (low + high) / 2
        return QTransform(area.width() / SECONDS, 0.0, 0.0, -per_unit, area.right(), zero)

    @property
    def _readout_width(self) -> int:
        return max(self.wanted_width, self.shared_width)

    @property
    def _area(self) -> QRectF:
        width = max(self.width() - LEFT - self._readout_width, 1)
        return QRectF(LEFT, TOP, width, self.height() - TOP - BOTTOM)

    @property
    def _beside(self) -> QRectF:
        return QRectF(self.width() - self._readout_width, 1, self._readout_width, self.height() - 1)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def paintEvent(self, event: QPaintEvent) -> None:
        wanted = self.size(), self.devicePixelRatioF(), self._range, self._readout, self._area
        if wanted != self._axes_for:
            self._axes, self._axes_for = self._drawn_axes(), wanted
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._axes)
            painter.setFont(tick_font())
            self._readout.paint_values(painter, self._beside, self.readings)
            if not self._lines:
                painter.setPen(QColor(theme.DIM))
                painter.drawText(self._area, Align.AlignHCenter | Align.AlignTop, NO_DATA)
            elif self.cursor_age is not None:
                self._paint_cursor(painter, self.cursor_age)
            painter.setClipRect(self._area.adjusted(0, 0, 1, 0))
            painter.setTransform(self.to_pixels)
            for ages, values, colour, style in self._lines:
                painter.setPen(QPen(QColor(colour), 0.0, style))  # One pixel, whatever the scale.
                painter.drawPolyline(polyline(ages, values))

    def _paint_cursor(self, painter: QPainter, age: float) -> None:
        area, x = self._area, self.to_pixels.map(QPointF(age, 0.0)).x()
        painter.fillRect(QRectF(LEFT, area.bottom() + 1, area.width(), BOTTOM), QColor(theme.FIELD))
        painter.setPen(QColor(theme.TEXT))
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        box = QRectF(min(x - LEFT, area.right() - 1.6 * LEFT), area.bottom(), 2 * LEFT, BOTTOM)
        painter.drawText(box, Align.AlignCenter, f"−{-age:.1f} s")

    def _drawn_axes(self) -> QPixmap:
        picture, area, to_pixels = blank_picture(self, theme.FIELD), self._area, self.to_pixels
        left, bottom = area.left(), area.bottom()
        marks = [
            QLineF(area.topLeft(), area.bottomLeft()),
            QLineF(left, bottom, area.right(), bottom),
        ]
        with QPainter(picture) as painter:
            painter.setFont(tick_font())
            painter.setPen(QColor(theme.DIM))
            for value in ticks(*self._range, area.height()):
                y = to_pixels.map(QPointF(0.0, value)).y()
                marks.append(QLineF(left, y, left + TICK, y))
                box = QRectF(0, y - LABEL_PIXELS / 2, left - TICK, LABEL_PIXELS)
                painter.drawText(box, Align.AlignRight | Align.AlignVCenter, _short(value))
            for age in MARKED_AGES if area.width() > 3 * LEFT else (-SECONDS / 2,):
                x = to_pixels.map(QPointF(age, 0.0)).x()
                marks.append(QLineF(x, bottom, x, bottom - TICK))
                box = QRectF(x - LEFT, bottom, 2 * LEFT, BOTTOM)
                painter.drawText(box, Align.AlignCenter, f"−{-age:g} s")
            painter.setPen(QColor(ZERO_COLOUR))
            painter.drawLine(to_pixels.map(QLineF(-SECONDS, 0.0, 0.0, 0.0)))
            painter.setPen(QColor(AXIS_COLOUR))
            painter.drawLines(marks)
            self._readout.paint_names(painter, self._beside)
        return picture


def ticks(low: float, high: float, pixels: float) -> list[float]:
    """Round values, as many as have room for their labels."""
    least = (high - low) * max((1 + 2 * PADDING) * LABEL_PIXELS / pixels, 1 / MOST_TICKS)
    return round_ticks(low, high, least)


def _reading(value: float, size: float) -> str:
    """To the third digit of the axis, and short enough for its column."""
    if abs(value) >= 1e4:
        return prefixed(value, 2)
    return figure(value, max(size * 0.999, 1.0) if size >= 0.5 else size)


def _short(value: float) -> str:
    return f"{value:g}" if abs(value) < 1e4 else prefixed(value)
