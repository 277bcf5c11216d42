"""A point of a curve that can be dragged."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QTransform

from ui import theme
from ui.curves.kinds import Point
from ui.widgets import tooltip

HANDLES = {  # The symbol, the name, and what a drag changes.
    "static": ("t1", "Static Friction", "the grip at no slip"),
    "extremum": ("s", "Extremum Point", "its slip and its grip"),
    "asymptote": ("d", "Asymptote Point", "its slip and its grip"),
    "peak": ("s", "Peak", "its slip and its grip"),
    "sliding": ("d", "Sliding Grip", "the grip in a full slide"),
}
SIZE = 12


class Handle(pg.TargetItem):
    """Asks for a move; only the document's answer moves it."""

    def __init__(
        self,
        selector: str,
        point: str,
        colour: str,
        choose: Callable[["Handle"], None],
        drag: Callable[["Handle", Point, bool], None],
    ) -> None:
        self._symbol = HANDLES[point][0]
        super().__init__(size=SIZE, symbol=self._symbol)
        self.selector, self.point, self._colour = selector, point, colour
        self._choose, self._drag = choose, drag
        self._place, self._is_beyond, self._is_chosen = Point(0.0, 0.0), False, False
        self.setZValue(20)
        self.lock("")

    def lock(self, origin: str) -> None:
        """`origin` says which script sets the point; empty frees it."""
        self.origin, (_, name, effect) = origin, HANDLES[self.point]
        self.setCursor(Qt.CursorShape.ForbiddenCursor if origin else Qt.CursorShape.SizeAllCursor)
        free = f"{name}: drag to change {effect}, or click to nudge and type"
        self.setToolTip(tooltip(f"{name} is locked. {origin}") if origin else free)

    def put(self, place: Point, end: float) -> None:
        """One that lies past the end of the axis waits there, hollow, and can still be dragged."""
        self._place, self._is_beyond = place, place.slip > end * (1 + 1e-9)
        self.setPos(min(place.slip, end), place.grip)

    def mark(self, chosen: bool) -> None:
        self._is_chosen = chosen
        self.update()

    def paint(self, *_: object) -> None:
        """Nothing, since `paint_on_top` has to come after the tyres' dots."""

    def paint_on_top(self, painter: QPainter, to_pixels: QTransform) -> None:
        rim, width = (self._colour, 2) if self._is_beyond else ("#111111", 1)
        if self._is_chosen or self.mouseHovering:
            rim, width = (theme.OVERRIDE, 3) if self._is_chosen else ("#FFFFFF", 2)
        fill = theme.FIELD if self._is_beyond else theme.DIM if self.origin else self._colour
        painter.save()
        painter.translate(to_pixels.map(self.pos()))
        pg.graphicsItems.ScatterPlotItem.drawSymbol(
            painter, self._symbol, SIZE, pg.mkPen(rim, width=width), pg.mkBrush(fill)
        )
        painter.restore()

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self.origin:
            event.accept()
            self._choose(self)

    def mouseDragEvent(self, event: Any) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        event.accept()
        if self.origin:
            return
        box = self.getViewBox()
        if event.isStart():
            self._offset = QPointF(*self._place) - box.mapSceneToView(event.buttonDownScenePos())
            self._choose(self)
        if self._is_chosen:  # Or else Esc has called the drag off.
            target = box.mapSceneToView(event.scenePos()) + self._offset
            self._drag(self, Point(target.x(), target.y()), event.isFinish())
