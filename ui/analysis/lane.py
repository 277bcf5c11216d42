"""One of the stacked plots, with its two cursors and the values under them."""

from collections.abc import Sequence
from html import escape
from math import isnan
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QWidget

from ui import theme
from ui.analysis.capture import Capture, envelope
from ui.analysis.overlay import GAIN, LEG, of_b
from ui.plots import still_plot
from ui.telemetry.quantities import Quantity, Trace, trace_name
from ui.widgets import legend, row

CURSOR_COLOURS = "#56B4E9", "#CC79A7"
FIGURE_WIDTH, LEAST_HEIGHT, AXIS_HEIGHT = 40, 44, 16
MARK_WIDTH = 12
MOST_ABREAST = 2  # With more lines than this, B's figures go under A's, to leave the plots wide.


def figure(value: float) -> str:
    if isnan(value):
        return "–"
    decimals = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2 if abs(value) >= 1 else 3
    return f"{round(value, decimals) + 0.0:.{decimals}f}"


class Lane(QWidget):
    moved = Signal(float, float)  # The user has zoomed or panned to this span.
    cursor_placed = Signal(int, float)

    def __init__(self, quantity: Quantity, has_axis: bool, most_traces: int, has_b: bool) -> None:
        super().__init__()
        self.quantity = quantity
        self.plot = still_plot()
        self.plot.setMinimumHeight(LEAST_HEIGHT + AXIS_HEIGHT * has_axis)
        self.plot.setMouseEnabled(True, False)
        self.plot.getPlotItem().setContentsMargins(0, 2, 4, 2)
        self.plot.getAxis("bottom").setHeight(AXIS_HEIGHT)
        self.plot.showAxis("bottom", has_axis)
        self.plot.addLine(y=0, pen="#484848")
        self.playhead = self.plot.addLine(x=0, pen=theme.WARNING)
        self.playhead.hide()
        self.curves = [pg.PlotCurveItem(pen=trace.colour) for trace in quantity.traces]
        self._colours_of_b = [
            trace.colour if len(quantity.traces) > 1 else theme.CAR_B
            for trace in quantity.traces
            if has_b and trace.channel != GAIN
        ]
        self.curves_of_b = [
            pg.PlotCurveItem(pen=pg.mkPen(colour, style=Qt.PenStyle.DotLine))
            for colour in self._colours_of_b
        ]
        self.joins = pg.PlotCurveItem(pen=pg.mkPen(theme.DIM, style=Qt.PenStyle.DashLine))
        for curve in (self.joins, *self.curves, *self.curves_of_b):
            self.plot.addItem(curve)
        self.cursors = [self.plot.addLine(x=0, pen=pen, movable=True) for pen in CURSOR_COLOURS]
        for index, cursor in enumerate(self.cursors):
            cursor.sigDragged.connect(lambda at, i=index: self.cursor_placed.emit(i, at.value()))
        box = self.plot.getViewBox()
        box.sigRangeChangedManually.connect(lambda: self.moved.emit(*box.viewRange()[0]))
        self.plot.scene().sigMouseClicked.connect(self._place_cursor)

        names = ((trace_name(trace, quantity), trace.colour) for trace in quantity.traces)
        unit = f'<span style="color:{theme.DIM}">{escape(quantity.unit)}</span>'
        key = legend(entry for entry in names if entry[0])
        if self.curves_of_b:
            key += " &nbsp;" + legend([("B", theme.CAR_B)], mark="···")
        title = QLabel(f"{escape(quantity.title)} {unit} &nbsp;{key}", self.plot)
        title.setStyleSheet("font-size: 10px; background: rgba(42, 42, 42, 170)")
        title.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        title.move(38, 0)
        self.readout = QLabel()
        self.readout.setStyleSheet("font-size: 10px")
        columns = max(most_traces, 2 * min(most_traces, MOST_ABREAST) * has_b)
        width = 4 + MARK_WIDTH * (1 + has_b) + FIGURE_WIDTH * columns
        self.readout.setFixedWidth(width)  # Alike, so the axes line up.
        layout = row(self)
        layout.addWidget(self.plot, 1)
        layout.addWidget(self.readout)

    def _place_cursor(self, click: Any) -> None:
        place = self.plot.getViewBox().mapSceneToView(click.scenePos()).x()
        self.cursor_placed.emit(int(click.button() == Qt.MouseButton.RightButton), place)

    def _traces(self) -> list[Trace]:
        """A's and then B's."""
        ours = self.quantity.traces
        pairs = zip(ours, self._colours_of_b, strict=False)
        return [*ours, *(Trace(of_b(each.channel), colour, each.factor) for each, colour in pairs)]

    def show_rows(self, data: Capture, axis: str, rows: slice, span: tuple[float, float]) -> None:
        rows = slice(max(rows.start - 1, 0), rows.stop + 1)  # The lines run on to both edges.
        low, high = (0.1 * end for end in self.quantity.least_range)
        for trace, curve in zip(self._traces(), self.curves + self.curves_of_b, strict=True):
            if trace.channel not in data:
                curve.setData([], [])
                continue
            places, values = envelope(data[axis][rows], data[trace.channel][rows] * trace.factor)
            curve.setData(places, values, connect="finite")
            low, high = np.fmin.reduce(values, initial=low), np.fmax.reduce(values, initial=high)
        if self.quantity.traces[0].channel == GAIN and LEG in data:
            places = data[axis][rows][1:][np.diff(np.nan_to_num(data[LEG][rows], nan=-1)) > 0]
            self.joins.setData(places.repeat(2), np.tile([low, high], len(places)), connect="pairs")
        headroom = 0.25 * (high - low)  # For the title.
        self.plot.setRange(xRange=span, yRange=(low - headroom / 5, high + headroom), padding=0.0)

    def show_cursors(self, data: Capture, axis: str, rows: Sequence[int]) -> None:
        for cursor, at in zip(self.cursors, rows, strict=True):
            cursor.setValue(float(data[axis][at]))
        marks = zip("12Δ", (*CURSOR_COLOURS, theme.DIM), strict=True)
        cell = f'<td width="{MARK_WIDTH}" align="right" style="color:{{}}">{{}}</td>'
        heads = [cell.format(colour, mark) for mark, colour in marks]
        lines, is_tall = heads.copy(), len(self.curves_of_b) > MOST_ABREAST
        if is_tall:
            lines = [head + cell.format(theme.CAR_A, "A") for head in heads]
        for column, trace in enumerate(self._traces()):
            if column == len(self.curves):
                lines += heads * is_tall
                lines[-3:] = [line + cell.format(theme.CAR_B, "B") for line in lines[-3:]]
            values = data[trace.channel][list(rows)] if trace.channel in data else [np.nan] * 2
            first, second = (float(value) * trace.factor for value in values)
            for index, value in enumerate((first, second, second - first), -3):
                style = f'width="{FIGURE_WIDTH}" align="right" style="color:{trace.colour}"'
                lines[index] += f"<td {style}>{figure(value)}</td>"
        table = "".join(f"<tr>{line}</tr>" for line in lines)
        self.readout.setText(f'<table cellspacing="0">{table}</table>')
