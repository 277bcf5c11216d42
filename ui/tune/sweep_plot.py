"""A sweep's picture: a curve for one field, and a heat map for two."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from physics.sim.telemetry import Series
from ui import theme
from ui.plots import still_plot
from ui.widgets import column

LABEL_STYLE = {"color": theme.LABEL, "font-size": "11px"}


class SweepPlot(QWidget):
    """Everything is in the units that are shown. A car is known by its place in the grid."""

    hovered = Signal(object)  # A car, or None.
    clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._axes: list[Series] = []
        self._floor = 0.0  # Where a curve marks the cars that gave no number.
        self.view = still_plot()
        self.view.getAxis("left").setWidth(52)
        self.image = pg.ImageItem(axisOrder="col-major")
        self.curve = pg.PlotDataItem(
            pen=pg.mkPen(theme.BOTH_AXLES),
            connect="finite",
            symbolSize=5,
            symbolPen=None,
            symbolBrush=theme.BOTH_AXLES,
        )
        self.gaps = pg.ScatterPlotItem(symbol="x", size=7, pen=None, brush=theme.DIM)
        self.present_line = pg.InfiniteLine(pen=pg.mkPen(theme.CAR_A))
        self.present_dot = pg.ScatterPlotItem(
            size=11, pen=pg.mkPen("w", width=2), brush=theme.CAR_A
        )
        self._letter = pg.TextItem("A", "w", anchor=(-0.2, 0.9))
        self._ring = pg.ScatterPlotItem(size=13, pen=pg.mkPen("w"), brush=None)
        self._items = self.image, self.curve, self.gaps, self.present_line, self.present_dot
        for item in (*self._items, self._letter, self._ring):
            self.view.addItem(item)
        self.colour_bar = pg.ColorBarItem(colorMap="viridis", interactive=False, width=10)
        self.colour_bar.setImageItem(self.image, insert_in=self.view.getPlotItem())
        self.colour_bar.axis.setStyle(tickFont=self.view.getAxis("left").style["tickFont"])
        self.view.viewport().installEventFilter(self)
        column(self).addWidget(self.view)
        self.lay_out([], [])

    def lay_out(self, axes: list[Series], titles: list[str]) -> None:
        """`titles` are the fields', and then the metric's."""
        self._axes, is_map = axes, len(axes) == 2
        self._results = np.full([len(axis) for axis in axes], np.nan)
        self.image.clear()
        self.curve.setData([], [])
        for marks in (self.gaps, self._ring):
            marks.clear()
        self.mark_present(None)
        self.colour_bar.setVisible(is_map)
        self.colour_bar.setMaximumWidth(1000 if is_map else 0)
        for place, side in enumerate(("bottom", "left")):
            self.view.getAxis(side).setVisible(bool(axes))
            self.view.setLabel(side, titles[place] if axes else "", **LABEL_STYLE)
        self.view.setTitle(titles[-1] if is_map else None, color=theme.LABEL, size="11px")
        if is_map:
            (left, right), (bottom, top) = map(_with_half_cells, axes)
            self._rect = QRectF(left, bottom, right - left, top - bottom)
            self.view.setRange(self._rect, padding=0.0)
        elif axes:
            self.view.setXRange(axes[0][0], axes[0][-1], padding=0.03)

    def show_results(self, values: Series) -> None:
        """Those so far, in the grid's order, with NaN for a car that gave no number."""
        self._results.flat[: len(values)] = values
        known = values[np.isfinite(values)]
        low, high = (known.min(), known.max()) if len(known) else (0.0, 1.0)
        if high - low < (least := max(1e-3 * abs(high), 1e-6)):  # Or noise would fill the plot.
            low, high = low - least, high + least
        self._floor = low
        if len(self._axes) == 2:
            self.image.setImage(self._results.copy(), autoLevels=False, rect=self._rect)
            self.colour_bar.setLevels((low, high))
        else:
            if len(known):  # pyqtgraph warns of a curve with no number in it.
                self.curve.setData(self._axes[0], self._results.copy())
            self.view.setYRange(low, high, padding=0.08)
        self.gaps.setData(pos=[self.place_of(int(i)) for i in np.flatnonzero(np.isnan(values))])

    def mark_present(self, values: list[float] | None) -> None:
        is_map = len(self._axes) == 2
        self.present_line.setVisible(bool(values) and not is_map)
        self.present_dot.setData(pos=[values] if values and is_map else [])
        self._letter.setVisible(bool(values))
        if values:
            self.present_line.setValue(values[0])
            self._letter.setPos(values[0], values[1] if is_map else self.view.viewRange()[1][0])

    def place_of(self, car: int) -> tuple[float, float]:
        cell = np.unravel_index(car, self._results.shape)
        x, *y = (axis[index] for axis, index in zip(self._axes, cell, strict=True))
        return x, y[0] if y else np.nan_to_num(self._results[cell], nan=self._floor)

    def eventFilter(self, watched: object, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hover(None)
        elif isinstance(event, QMouseEvent):
            car = self._car_at(event.position())
            self._hover(car)
            is_click = event.type() == QEvent.Type.MouseButtonPress
            if is_click and event.button() == Qt.MouseButton.LeftButton and car is not None:
                self.clicked.emit(car)
        return False

    def _car_at(self, position: QPointF) -> int | None:
        box, point = self.view.getViewBox(), self.view.mapToScene(position.toPoint())
        if not (self._axes and box.sceneBoundingRect().contains(point)):
            return None
        at = box.mapSceneToView(point)
        cell = [
            np.abs(axis - v).argmin() for axis, v in zip(self._axes, (at.x(), at.y()), strict=False)
        ]
        return int(np.ravel_multi_index(cell, self._results.shape))

    def _hover(self, car: int | None) -> None:
        self._ring.setData(pos=[] if car is None else [self.place_of(car)])
        shape = Qt.CursorShape.ArrowCursor if car is None else Qt.CursorShape.PointingHandCursor
        self.view.viewport().setCursor(shape)
        self.hovered.emit(car)


def _with_half_cells(axis: Series) -> tuple[float, float]:
    half = (axis[-1] - axis[0]) / (len(axis) - 1) / 2
    return axis[0] - half, axis[-1] + half
