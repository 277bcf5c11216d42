"""The picture in a live plot. pyqtgraph's takes several times as long to build and to redraw."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QWidget

from physics.telemetry import Series
from ui import theme
from ui.plots import AXIS_COLOUR, LABEL_PIXELS, round_up, tick_font

SECONDS = 10.0
MARKED_AGES = (-8.0, -4.0)
LEFT, TOP, RIGHT, BOTTOM, TICK = 36, 6, 10, 16, 3  # In pixels.
PADDING = 0.06  # Above and below, as a share of the range.
MOST_TICKS = 6
ZERO_COLOUR = "#484848"
Align = Qt.AlignmentFlag


class Line(NamedTuple):
    ages: Series  # In seconds, from 0 for the newest value back to −SECONDS.
    values: Series
    colour: str
    style: Qt.PenStyle = Qt.PenStyle.SolidLine


class Chart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(100, 50)
        self._lines: Sequence[Line] = ()
        self._range = (0.0, 1.0)
        self._axes, self._axes_for = QPixmap(), object()

    def show_lines(self, lines: Sequence[Line], least_range: tuple[float, float]) -> None:
        low, high = least_range
        for line in lines:
            low, high = float(line.values.min(initial=low)), float(line.values.max(initial=high))
        self._lines = [line for line in lines if len(line.ages)]  # pyqtgraph fails on an empty one.
        self._range = -round_up(-low) if low < 0 else 0.0, round_up(high)
        self.update()

    @property
    def to_pixels(self) -> QTransform:
        """From an age and a value."""
        area, (low, high) = self._area, self._range
        per_unit = area.height() / ((1 + 2 * PADDING) * (high - low))
        zero = area.center().y() + per_unit * (low + high) / 2
        return QTransform(area.width() / SECONDS, 0.0, 0.0, -per_unit, area.right(), zero)

    @property
    def _area(self) -> QRectF:
        return QRectF(LEFT, TOP, self.width() - LEFT - RIGHT, self.height() - TOP - BOTTOM)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (wanted := (self.size(), self.devicePixelRatioF(), self._range)) != self._axes_for:
            self._axes, self._axes_for = self._drawn_axes(), wanted
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._axes)
            painter.setClipRect(self._area.adjusted(0, 0, 1, 0))
            painter.setTransform(self.to_pixels)
            for ages, values, colour, style in self._lines:
                painter.setPen(QPen(QColor(colour), 0.0, style))  # One pixel, whatever the scale.
                painter.drawPolyline(pg.functions.arrayToQPolygonF(ages, values))

    def _drawn_axes(self) -> QPixmap:
        picture = QPixmap(self.size() * self.devicePixelRatioF())
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(QColor(theme.FIELD))
        area, to_pixels = self._area, self.to_pixels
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
            for age in MARKED_AGES:
                x = to_pixels.map(QPointF(age, 0.0)).x()
                marks.append(QLineF(x, bottom, x, bottom - TICK))
                box = QRectF(x - LEFT, bottom, 2 * LEFT, BOTTOM)
                painter.drawText(box, Align.AlignCenter, f"−{-age:g} s")
            painter.setPen(QColor(ZERO_COLOUR))
            painter.drawLine(to_pixels.map(QLineF(-SECONDS, 0.0, 0.0, 0.0)))
            painter.setPen(QColor(AXIS_COLOUR))
            painter.drawLines(marks)
        return picture


def ticks(low: float, high: float, pixels: float) -> list[float]:
    """Round values, as many as have room for their labels."""
    least = (high - low) * max((1 + 2 * PADDING) * LABEL_PIXELS / pixels, 1 / MOST_TICKS)
    decade = 10.0 ** floor(log10(least))
    step = next(each * decade for each in (1, 2, 5, 10) if each * decade >= least)
    return [step * count for count in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]


def _short(value: float) -> str:
    return f"{value:g}" if abs(value) < 1e4 else pg.siFormat(value, space=False)
