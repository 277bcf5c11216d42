"""A model from the side, so that the user sees its wheels and which way it faces."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from physics.parts.mass import Floats
from ui import theme
from workbench.meshes.mesh import placed
from workbench.meshes.wheels import Split

HEIGHT, MARGIN = 96, 4
MOST_TRIANGLES = 3000  # The largest ones give the outline.


def outline_of(split: Split) -> Floats:
    """Triangles of the body, as z and y. It may take a while."""
    found = [np.zeros((0, 3, 2))]
    found += [placed(e.mesh.points, e.placement)[:, :0:-1][e.mesh.triangles] for e in split[0]]
    triangles = np.concatenate(found)
    areas = np.abs(np.linalg.det(triangles[:, 1:] - triangles[:, :1]))
    return triangles[np.argsort(areas)[-MOST_TRIANGLES:]]


class SideView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(HEIGHT)
        self.setAccessibleName("The model from the side")
        self._triangles: Floats = np.zeros((0, 3, 2))
        self.wheels: Floats = np.zeros((0, 3))

    def show_car(self, triangles: Floats, wheels: Floats) -> None:
        """Each wheel is its z, y and radius."""
        self._triangles, self.wheels = triangles, wheels
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not len(self.wheels):
            return
        hubs, radii = self.wheels[:, :2], self.wheels[:, 2:]
        points = np.concatenate([self._triangles.reshape(-1, 2), hubs - radii, hubs + radii])
        room = np.array([0.7 * self.width(), HEIGHT]) - 2 * MARGIN
        zoom = float((room / np.ptp(points, axis=0)).min())
        middle = (points.min(axis=0) + points.max(axis=0)) / 2

        def shown(point: Floats) -> QPointF:
            z, y = zoom * (point - middle)
            return QPointF(self.width() / 2 + z, HEIGHT / 2 - y)

        with QPainter(self) as painter:
            painter.setPen(QColor(theme.DIM))
            painter.setBrush(QColor(theme.DIM))
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(self.rect(), right, "Front →")
            for triangle in self._triangles:
                painter.drawPolygon(QPolygonF([shown(corner) for corner in triangle]))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.TEXT))
            painter.setBrush(QColor(Qt.GlobalColor.black))
            for hub, radius in zip(hubs, zoom * radii[:, 0], strict=True):
                painter.drawEllipse(shown(hub), radius, radius)
