"""One of the stacked plots, with its two cursors and the values under them."""

from collections.abc import Sequence
from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QWidget

from ui import theme
from ui.analysis.capture import Capture, envelope
from ui.plots import still_plot
from ui.telemetry.quantities import Quantity, Trace
from ui.widgets import legend, row

CURSOR_COLOURS = "#56B4E9", "#CC79A7"
FIGURE_WIDTH, LEAST_HEIGHT, AXIS_HEIGHT = 40, 44, 16


def trace_name(trace: Trace, quantity: Quantity) -> str:
    is_wheel = not trace.name and len(quantity.traces) > 1
    return trace.channel.partition("_")[0].upper() if is_wheel else trace.name


def figure(value: float) -> str:
    decimals = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2 if abs(value) >= 1 else 3
    return f"{round(value, decimals) + 0.0:.{decimals}f}"


class Lane(QWidget):
    moved = Signal(float, float)  # The user has zoomed or panned to this span.
    cursor_placed = Signal(int, float)

    def __init__(self, quantity: Quantity, has_axis: bool, most_traces: int) -> None:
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
        for curve in self.curves:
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
        title = QLabel(f"{escape(quantity.title)} {unit} &nbsp;{key}", self.plot)
        title.setStyleSheet("font-size: 10px; background: rgba(42, 42, 42, 170)")
        title.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        title.move(38, 0)
        self.readout = QLabel()
        self.readout.setStyleSheet("font-size: 10px")
        self.readout.setFixedWidth(16 + FIGURE_WIDTH * most_traces)  # Alike, so the axes line up.
        layout = row(self)
        layout.addWidget(self.plot, 1)
        layout.addWidget(self.readout)

    def _place_cursor(self, click: Any) -> None:
        place = self.plot.getViewBox().mapSceneToView(click.scenePos()).x()
        self.cursor_placed.emit(int(click.button() == Qt.MouseButton.RightButton), place)

    def show_rows(self, data: Capture, axis: str, rows: slice, span: tuple[float, float]) -> None:
        rows = slice(max(rows.start - 1, 0), rows.stop + 1)  # The lines run on to both edges.
        low, high = (0.1 * end for end in self.quantity.least_range)
        for trace, curve in zip(self.quantity.traces, self.curves, strict=True):
            places, values = envelope(data[axis][rows], data[trace.channel][rows] * trace.factor)
            curve.setData(places, values, skipFiniteCheck=True)
            low, high = float(values.min(initial=low)), float(values.max(initial=high))
        headroom = 0.25 * (high - low)  # For the title.
        self.plot.setRange(xRange=span, yRange=(low - headroom / 5, high + headroom), padding=0.0)

    def show_cursors(self, data: Capture, axis: str, rows: Sequence[int]) -> None:
        for cursor, at in zip(self.cursors, rows, strict=True):
            cursor.setValue(float(data[axis][at]))
        marks = zip("12Δ", (*CURSOR_COLOURS, theme.DIM), strict=True)
        lines = [f'<td width="12" style="color:{colour}">{mark}</td>' for mark, colour in marks]
        for trace in self.quantity.traces:
            first, second = (float(data[trace.channel][at]) * trace.factor for at in rows)
            for index, value in enumerate((first, second, second - first)):
                style = f'width="{FIGURE_WIDTH}" align="right" style="color:{trace.colour}"'
                lines[index] += f"<td {style}>{figure(value)}</td>"
        table = "".join(f"<tr>{line}</tr>" for line in lines)
        self.readout.setText(f'<table cellspacing="0">{table}</table>')
