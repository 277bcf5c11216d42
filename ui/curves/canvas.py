"""The plot under the curves: it zooms and pans, and keeps its picture while the tyres move."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap, QTransform

from ui import theme
from ui.plots import RoomyAxis, style_plot
from ui.widgets import blank_picture

# Given the transform from slip and grip to pixels, and the area inside the axes.
Painting = Callable[[QPainter, QTransform, QRectF], None]
SMALL = {"color": theme.DIM, "font-size": "10px"}


class ZoomBox(pg.ViewBox):
    reset_asked = Signal()

    def wheelEvent(self, event: Any, axis: int | None = None) -> None:
        """Only along the slip, unless Ctrl is held or the pointer is on the grip's axis."""
        both = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        super().wheelEvent(event, 0 if axis is None and not both else axis)

    def mouseClickEvent(self, event: Any) -> None:
        if event.double():
            event.accept()
            self.reset_asked.emit()


class CurveCanvas(pg.PlotWidget):
    pointed = Signal(object)  # The slip under the pointer, or None.

    def __init__(self, paint_live: Painting) -> None:
        box = ZoomBox(enableMenu=False)
        super().__init__(viewBox=box, enableMenu=False, axisItems={"left": RoomyAxis("left")})
        self._paint_live, self._still, self._is_stale = paint_live, QPixmap(), True
        style_plot(self)
        box.setMouseEnabled(True, True)
        self.showGrid(x=True, y=True, alpha=0.2)
        self.getPlotItem().setContentsMargins(0, 2, 4, 0)
        self.setLabel("left", "grip, × load", **SMALL)
        self.getAxis("left").setWidth(40)
        self.getAxis("bottom").setHeight(15)
        self.slip_label = pg.LabelItem(color=theme.LABEL, size="10px")
        self.slip_label.setParentItem(box)
        self.slip_label.anchor((1, 1), (1, 1), (0, -2))
        self.scene().changed.connect(self._forget_picture)

    def _forget_picture(self) -> None:
        self._is_stale = True
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        view, box = self.viewport(), self.getViewBox()
        if self._is_stale or self._still.size() != view.size() * view.devicePixelRatioF():
            self._is_stale, self._still = False, blank_picture(view, theme.FIELD)
            with QPainter(self._still) as painter:
                self.render(painter, QRectF(view.rect()), view.rect())
            self._to_pixels = box.childGroup.sceneTransform() * self.viewportTransform()
            self._area = self.viewportTransform().mapRect(box.sceneBoundingRect())
        with QPainter(view) as painter:
            painter.drawPixmap(0, 0, self._still)
            painter.setClipRect(self._area)
            self._paint_live(painter, self._to_pixels, self._area)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        box, place = self.getViewBox(), self.mapToScene(event.position().toPoint())
        is_pointing = box.sceneBoundingRect().contains(place) and not event.buttons()
        self.pointed.emit(max(box.mapSceneToView(place).x(), 0.0) if is_pointing else None)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.pointed.emit(None)
