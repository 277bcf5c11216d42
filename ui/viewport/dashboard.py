"""The instruments: a g-g dot, the pedals, the steering, the gear, the speed and the revs."""

from math import hypot
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from physics.car.adapting import STANDARD_GRAVITY
from ui import theme
from ui.units import SPEED_UNITS, Unit
from ui.viewport.scene import SceneCar
from ui.widgets import plain_label

PANEL, TRACK, WHITE = QColor(20, 22, 26, 185), QColor(255, 255, 255, 50), QColor("#F2F2F2")
THROTTLE_COLOUR, BRAKE_COLOUR = theme.SERIES[2], theme.SERIES[5]
G_CENTRE, PIXELS_PER_G, MOST_G = QPointF(35.0, 34.0), 18.0, 1.5
PEDALS = [QRectF(72.0 + 12.0 * place, 8.0, 7.0, 42.0) for place in range(3)]
STEERING, REVS = QRectF(146.0, 55.0, 100.0, 5.0), QRectF(114.0, 41.0, 74.0, 5.0)
RED_LINE = 0.9  # Of the highest rpm.
Align = Qt.AlignmentFlag


class Needles(NamedTuple):
    throttle: float = 0.0
    brake: float = 0.0
    handbrake: float = 0.0
    steer: float = 0.0
    right_g: float = 0.0
    forward_g: float = 0.0
    revs: float = 0.0  # Of the highest rpm.


def _needles(car: SceneCar) -> Needles:
    if not car.moment:
        return Needles()
    body, engine = car.moment.body, car.vehicle.drivetrain
    controls = body.controls
    per_g = max(STANDARD_GRAVITY, hypot(body.lat_accel, body.long_accel) / MOST_G)
    revs = min(car.rpm / engine.max_rpm, 1.0) if engine and car.rpm else 0.0
    inputs = controls.throttle, controls.brake, controls.handbrake, controls.steer
    values = *inputs, body.lat_accel / per_g, body.long_accel / per_g, revs
    return Needles(*(round(float(value), 2) for value in values))  # Finer would not show.


class Dashboard(QWidget):
    """Small and of a fixed size, and painted again only when a reading changes."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setFixedSize(256, 68)
        self._gear = self._label("gear", "", QRect(114, 4, 26, 34), Align.AlignLeft)
        self._speed = self._label("speed", "0", QRect(134, 2, 80, 36), Align.AlignRight)
        self._speed_unit = SPEED_UNITS[0]
        self._unit = self._label(
            "unit", self._speed_unit.name, QRect(218, 16, 34, 18), Align.AlignLeft
        )
        self._rpm = self._label("rpm", "", QRect(188, 36, 58, 14), Align.AlignRight)
        self._rpm.hide()
        self._label("caption", "steer", QRect(114, 50, 32, 14), Align.AlignLeft)
        self._label("caption", "g", QRect(6, 51, 10, 14), Align.AlignLeft)
        for letter, bar in zip("TBH", PEDALS, strict=True):
            self._label("caption", letter, QRect(int(bar.x()) - 2, 51, 11, 13), Align.AlignHCenter)
        self._needles, self._metres_per_second = Needles(), 0.0

    def show_car(self, car: SceneCar) -> None:
        self._metres_per_second = car.moment.body.speed if car.moment else 0.0
        self._write_speed()
        self._gear.setText(car.gear)
        rpm, needles = car.rpm, _needles(car)
        self._rpm.setText("" if rpm is None else f"{round(rpm, -1):.0f} rpm")
        if needles != self._needles or self._rpm.isHidden() != (rpm is None):
            self._needles = needles
            self._rpm.setHidden(rpm is None)
            self.update()

    def set_speed_unit(self, unit: Unit) -> None:
        self._speed_unit = unit
        self._unit.setText(unit.name)
        self._write_speed()

    def paintEvent(self, event: QPaintEvent) -> None:
        needles = self._needles
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(PANEL)
            painter.drawRoundedRect(self.rect(), 6, 6)
            colours = THROTTLE_COLOUR, BRAKE_COLOUR, WHITE
            for bar, pressed, colour in zip(PEDALS, needles[:3], colours, strict=True):
                painter.fillRect(bar, TRACK)
                painter.fillRect(bar.adjusted(0, bar.height() * (1.0 - pressed), 0, 0), colour)
            painter.fillRect(STEERING, TRACK)
            lock = needles.steer * STEERING.width() / 2
            left = STEERING.center().x() + min(lock, 0.0) - 1.0
            painter.fillRect(QRectF(left, STEERING.y(), abs(lock) + 2.0, STEERING.height()), WHITE)
            if not self._rpm.isHidden():
                painter.fillRect(REVS, TRACK)
                filled = REVS.adjusted(0, 0, REVS.width() * (needles.revs - 1.0), 0)
                painter.fillRect(filled, BRAKE_COLOUR if needles.revs > RED_LINE else WHITE)
            self._paint_g(painter)

    def _paint_g(self, painter: QPainter) -> None:
        painter.setPen(TRACK)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        edge = MOST_G * PIXELS_PER_G
        for radius in (PIXELS_PER_G, edge):
            painter.drawEllipse(G_CENTRE, radius, radius)
        for arm in (QPointF(edge, 0.0), QPointF(0.0, edge)):
            painter.drawLine(G_CENTRE - arm, G_CENTRE + arm)
        painter.setBrush(QColor(theme.WARNING))
        dot = QPointF(self._needles.right_g, -self._needles.forward_g) * PIXELS_PER_G
        painter.drawEllipse(G_CENTRE + dot, 3.5, 3.5)

    def _write_speed(self) -> None:
        shown = self._metres_per_second * self._speed_unit.factor
        self._speed.setText(f"{shown:.0f}")

    def _label(self, name: str, text: str, place: QRect, side: Align) -> QLabel:
        label = plain_label(text, name)
        label.setParent(self)
        label.setGeometry(place)
        label.setAlignment(side | Align.AlignVCenter)
        return label
