"""The circuit or the scene from above, with a dot for each car."""

from collections.abc import Sequence
from math import cos, sin

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from ui.viewport.dashboard import PANEL
from ui.viewport.models.top_view import TopView
from ui.viewport.scene import SceneCar
from workbench.tracks.track import LapLine

SIDE, BORDER = 104, 10  # In pixels.
AROUND = 400.0  # The most of a scene that is shown while it has no lap, m.
SECTOR_COLOURS = ("#F2F2F2", "#8E949C", "#C2C6CC")


class Minimap(QWidget):
    """Painted again only when a dot moves by a pixel."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setFixedSize(SIDE, SIDE)
        self.hide()
        self._lap: LapLine | None = None
        self._ground: TopView | None = None
        self._road: QPixmap | None = None
        self._centre, self._scale = np.zeros(2), np.ones(2)
        self.dots: list[tuple[int, int, tuple[float, ...]]] = []

    def set_lap(self, lap: LapLine | None) -> None:
        self._lap, self._road = lap, None
        if lap:
            low, high = lap.middle.min(axis=0), lap.middle.max(axis=0)
            self._centre = (low + high) / 2
            self._scale = np.array([1.0, -1.0]) * (SIDE - 2 * BORDER) / (high - low).max()

    def set_ground(self, ground: TopView | None) -> None:
        if ground is not self._ground:
            self._ground, self._road = ground, None
            self.update()

    def _centre_on(self, spot: np.ndarray, ground: TopView) -> None:
        """A large scene slides under the car, a pixel at a time."""
        shown = min(ground.span, AROUND)
        spot = np.round(spot * SIDE / shown) * shown / SIDE
        centre = spot.clip(ground.corner + shown / 2, ground.corner + ground.span - shown / 2)
        scale = np.array([1.0, -1.0]) * SIDE / shown
        if (centre != self._centre).any() or (scale != self._scale).any():
            self._centre, self._scale, self._road = centre, scale, None
            self.update()

    def follow(self, cars: Sequence[SceneCar]) -> bool:
        """Whether the first car, which is drawn on top, is on the map."""
        moments = [(car.moment, car.paint) for car in cars if car.moment]
        if not ((self._lap or self._ground) and cars[0].moment):
            return False
        if self._ground and not self._lap:
            self._centre_on(np.array(cars[0].moment.position[::2]), self._ground)
        dots = []
        for moment, paint in moments:
            x, y = self._pixel(np.array(moment.position[::2])).clip(-SIDE, 2 * SIDE).tolist()
            dots.append((round(x), round(y), paint))
        if dots != self.dots:
            self.dots = list(dots)
            self.update()
        return self.rect().contains(*dots[0][:2])

    def _pixel(self, points: np.ndarray) -> np.ndarray:
        return np.asarray((points - self._centre) * self._scale + SIDE / 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._road or self._road.devicePixelRatio() != self.devicePixelRatioF():
            self._road = self._draw_road()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._road)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor("#FFFFFF"))
            for x, y, paint in reversed(self.dots):
                painter.setBrush(QColor.fromRgbF(*paint))
                painter.drawEllipse(QPointF(x, y), 4.0, 4.0)

    def _draw_road(self) -> QPixmap:
        road = QPixmap(self.size() * self.devicePixelRatioF())
        road.setDevicePixelRatio(self.devicePixelRatioF())
        road.fill(Qt.GlobalColor.transparent)
        with QPainter(road) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(PANEL)
            painter.drawRoundedRect(self.rect(), 6, 6)
            if self._ground:
                self._draw_ground(painter, self._ground)
            if self._lap:
                self._draw_lap(painter, self._lap)
        return road

    def _draw_ground(self, painter: QPainter, ground: TopView) -> None:
        side, form = len(ground.pixels), QImage.Format.Format_RGBA8888
        image = QImage(ground.pixels.data, side, side, form)
        corners = self._pixel(np.array([ground.corner, ground.corner + ground.span]))
        painter.save()
        painter.setOpacity(0.6 if self._lap else 0.9)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setClipRect(self.rect().adjusted(2, 2, -2, -2))
        painter.translate(*corners[0].tolist())
        painter.scale(*((corners[1] - corners[0]) / side).tolist())
        painter.drawImage(0, 0, image)
        painter.restore()

    def _draw_lap(self, painter: QPainter, lap: LapLine) -> None:
        points = self._pixel(lap.middle)
        for index, sector in enumerate(np.array_split(points, lap.sectors)):
            painter.setPen(QPen(QColor(SECTOR_COLOURS[index % len(SECTOR_COLOURS)]), 2.5))
            painter.drawPolyline([QPointF(x, y) for x, y in sector[::3].tolist()])
        heading = lap.heading(0)
        start, arm = QPointF(*points[0].tolist()), QPointF(cos(heading), sin(heading)) * 4.0
        painter.setPen(QPen(QColor("#E64A3C"), 2.0))
        painter.drawLine(start - arm, start + arm)
