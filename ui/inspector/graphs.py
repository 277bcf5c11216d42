"""Small graphs of what a component's numbers add up to, with handles to drag."""

from collections.abc import Callable
from math import dist

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLabel, QWidget

from physics.car.vehicle import Vehicle
from ui import theme
from ui.axes import round_up
from ui.dragging import DragWatch
from ui.edit_context import EditContext
from ui.inspector.drawings import Drawing, Handle
from ui.inspector.rows import MARGIN
from ui.plots import still_plot
from ui.units import Units
from ui.widgets import column, legend, plain_label, row

PLOT_HEIGHT = 132
HANDLE_SIZE, REACH = 8, 10  # In pixels.


def _looks(drawing: Drawing) -> object:
    return drawing._replace(handles=()), [handle.reading for handle in drawing.handles]


class Graph(QWidget):
    def __init__(
        self, editing: EditContext, title: str, draw: Callable[[Vehicle, Units], Drawing]
    ) -> None:
        super().__init__()
        self._editing, self._draw = editing, draw
        self._drawing: Drawing | None = None
        self.setObjectName(title)
        self.plot = still_plot()
        self.plot.setFixedHeight(PLOT_HEIGHT)
        self.plot.getAxis("bottom").setHeight(16)
        self.plot.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)  # For scrolling.
        self.curves = [
            pg.PlotCurveItem(pen=each, antialias=True) for each in theme.PLAIN_SERIES[:2]
        ]
        for curve in self.curves:
            self.plot.addItem(curve)
        self._dots = pg.ScatterPlotItem(size=HANDLE_SIZE, pen=theme.FIELD, brush=theme.OVERRIDE)
        self.plot.addItem(self._dots)
        self._pointed: int | None = None  # The handle under the pointer.
        self._held: Handle | None = None  # As it was when the drag began.
        self._grip = QPointF()  # From the pointer to that handle.
        self.setMouseTracking(True)
        self.reading = plain_label(role="hint")
        self.marks: list[pg.TextItem] = []
        self.key, self.across = QLabel(), plain_label(role="hint")
        top = row()
        top.addWidget(plain_label(title), 1)
        top.addWidget(self.key)
        layout = column(self, spacing=2)
        layout.setContentsMargins(MARGIN, 6, 6, 0)
        layout.addLayout(top)
        layout.addWidget(self.plot)
        foot = row()
        foot.addWidget(self.reading, 1)
        foot.addWidget(self.across)
        layout.addLayout(foot)

    def refresh(self) -> None:
        drawing = self._draw(self._editing.document.vehicle, self._editing.units)
        before, self._drawing, traces = self._drawing, drawing, drawing.traces
        self._show_reading()
        if before and _looks(before) == _looks(drawing):
            return
        for curve, trace in zip(self.curves, traces, strict=False):
            curve.setData(np.array(trace.xs), np.array(trace.ys), connect=drawing.connect)
        names = zip((trace.name for trace in traces), theme.PLAIN_SERIES, strict=False)
        self.key.setText(f"<small>{legend(names)}</small>")
        self.across.setText(drawing.across if traces[0].xs else "No gear drives a wheel")
        self._dots.setData([h.x for h in drawing.handles], [h.y for h in drawing.handles])
        self._mark(drawing.marks)
        if not self._held:  # Axes that moved would take the handle from under the pointer.
            self._fit_axes(drawing)

    def _fit_axes(self, drawing: Drawing) -> None:
        traces, handles = drawing.traces, drawing.handles
        xs = [1.0, *traces[0].xs, *(handle.x for handle in handles)]
        ys = [0.0, *(y for trace in traces for y in trace.ys), *(handle.y for handle in handles)]
        low = -round_up(-min(ys)) if min(ys) < 0 else 0.0
        headroom = 1.25 if drawing.marks or handles else 1.0
        self.plot.setYRange(low, round_up(max(headroom * max(ys), 0.1)), padding=0.06)
        self.plot.setXRange(0.0, (1.12 if handles else 1.05) * max(xs), padding=0.0)

    def _mark(self, points: tuple[tuple[float, float], ...]) -> None:
        while len(self.marks) > len(points):
            self.plot.removeItem(self.marks.pop())
        while len(self.marks) < len(points):
            self.marks.append(pg.TextItem(color=theme.TEXT, anchor=(0.9, 0.9)))
            self.marks[-1].setFont(self.plot.getAxis("left").style["tickFont"])
            self.plot.addItem(self.marks[-1])
        for mark, (x, y) in zip(self.marks, points, strict=True):
            mark.setText(f"{x:.0f}")
            mark.setPos(x, y)

    @property
    def handles(self) -> tuple[Handle, ...]:
        return self._drawing.handles if self._drawing else ()

    def place_of(self, handle: Handle) -> QPointF:
        """In this widget's pixels."""
        in_scene = self.plot.getViewBox().mapViewToScene(QPointF(handle.x, handle.y))
        place: QPointF = self.plot.viewportTransform().map(in_scene) + QPointF(self.plot.pos())
        return place

    def _point_at(self, at: QPointF | None) -> None:
        places = (self.place_of(handle) for handle in self.handles)
        gaps = [dist((p.x(), p.y()), (at.x(), at.y())) for p in places] if at is not None else []
        self._pointed = gaps.index(min(gaps)) if gaps and min(gaps) <= REACH else None
        if self._pointed is None:
            self.unsetCursor()
        else:
            shape, moves_up = Qt.CursorShape, self.handles[self._pointed].moves_up
            self.setCursor(shape.SizeAllCursor if moves_up else shape.SizeHorCursor)
        self._show_reading()

    def _show_reading(self) -> None:
        if self._pointed is not None and self._pointed < len(self.handles):
            self.reading.setText(self.handles[self._pointed].reading)
        else:
            self.reading.setText("Drag a dot" if self.handles else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._held:
            return
        self._point_at(event.position())
        if self._pointed is None or event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
            return
        self._held = self.handles[self._pointed]
        self._grip = self.place_of(self._held) - event.position()
        self.grabKeyboard()
        DragWatch(self, self._editing)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._held:
            self._point_at(event.position())
            return
        in_plot = event.position() + self._grip - QPointF(self.plot.pos())
        in_scene = self.plot.viewportTransform().inverted()[0].map(in_plot)
        point = self.plot.getViewBox().mapSceneToView(in_scene)
        self._editing.edit(self._held.changes(point.x(), point.y()), self._held.label, final=False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._end_drag(self._editing.document.finish)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._end_drag(self._editing.document.cancel)
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        if not self._held:
            self._point_at(None)

    def _end_drag(self, end: Callable[[], None]) -> None:
        if self._held:
            self._held = None
            self.releaseKeyboard()
            end()
            if self._drawing:
                self._fit_axes(self._drawing)
