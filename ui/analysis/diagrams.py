"""Views of the stretch on show that have no time axis."""

from collections.abc import Sequence
from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from ui import theme
from ui.analysis.capture import Capture, thinned
from ui.analysis.lane import CURSOR_COLOURS, figure
from ui.analysis.overlay import LEG, of_b
from ui.axes import round_up
from ui.plots import still_plot
from ui.telemetry.quantities import Quantity, trace_name
from ui.widgets import column, legend

MOST_DOTS, MOST_SEGMENTS, SHADES, BINS = 1500, 4000, 12, 21
GG_CAPTION = "Acceleration, g: lateral across, forward up"
JUMP = 2.0  # A car that moves this much further than it drove has been reset, m.


class Diagram(QWidget):
    def __init__(self, quantity: Quantity) -> None:
        super().__init__()
        self.quantity = quantity
        self.plot = still_plot()
        self.plot.getAxis("bottom").setHeight(16)
        self.caption = QLabel(wordWrap=True)
        self.caption.setStyleSheet("font-size: 10px")
        layout = column(self, spacing=2)
        layout.addWidget(self.plot, 1)
        layout.addWidget(self.caption)

    def show_rows(self, data: Capture, rows: slice) -> None:
        """There are at least two rows."""
        raise NotImplementedError

    def show_cursors(self, data: Capture, rows: Sequence[int]) -> None:
        """Only a diagram in which a step is a point has anywhere to put them."""


class _Plane(Diagram):
    """Two channels against each other, to one scale."""

    def __init__(self, quantity: Quantity, axes: tuple[str, str], factor: float) -> None:
        super().__init__(quantity)
        self._axes, self._factor = axes, factor
        self.plot.setAspectLocked()
        self.marks = pg.ScatterPlotItem(size=9, pen="w")
        self.marks_of_b = pg.ScatterPlotItem(size=9, pen=theme.CAR_B, symbol="d")
        for marks in (self.marks_of_b, self.marks):
            marks.setZValue(1)
            self.plot.addItem(marks)

    def _points(self, data: Capture, rows: slice | list[int]) -> list[np.ndarray]:
        return [data[name][rows] * self._factor for name in self._axes]

    def _points_of_b(self, data: Capture, rows: slice | list[int]) -> tuple[np.ndarray, np.ndarray]:
        """Those that B has, as two rows, and which of the rows asked for they are."""
        if of_b(self._axes[0]) not in data:
            return np.empty((2, 0)), np.empty(0, int)
        points = np.array([data[of_b(name)][rows] * self._factor for name in self._axes])
        known = np.flatnonzero(np.isfinite(points[0]))
        return points[:, known], known

    def show_cursors(self, data: Capture, rows: Sequence[int]) -> None:
        self.marks.setData(*self._points(data, list(rows)), brush=list(CURSOR_COLOURS))
        points, known = self._points_of_b(data, list(rows))
        self.marks_of_b.setData(*points, brush=[CURSOR_COLOURS[index] for index in known])


def _key_to_b(data: Capture) -> str:
    return " &nbsp;" + legend([("B", theme.CAR_B)]) if LEG in data else ""


class GG(_Plane):
    def __init__(self, acceleration: Quantity, note: str = "") -> None:
        super().__init__(acceleration, ("lat_accel", "long_accel"), acceleration.traces[0].factor)
        self._note = note
        turn = np.linspace(0, 2 * np.pi, 65)
        for g in (0.5, 1.0):
            self.plot.addItem(pg.PlotCurveItem(g * np.cos(turn), g * np.sin(turn), pen="#5A5A5A"))
        self.dots = pg.ScatterPlotItem(size=3, pen=None, brush="#E8E8E890")
        self.dots_of_b = pg.ScatterPlotItem(size=3, pen=None, brush=f"{theme.CAR_B}90")
        self.plot.addItem(self.dots)
        self.plot.addItem(self.dots_of_b)
        self.caption.setTextFormat(Qt.TextFormat.RichText)

    def show_rows(self, data: Capture, rows: slice) -> None:
        points = self._points(data, thinned(rows, MOST_DOTS))
        theirs, _ = self._points_of_b(data, thinned(rows, MOST_DOTS))
        self.dots.setData(*points)
        self.dots_of_b.setData(*theirs)
        self.caption.setText(f"{self._note}{GG_CAPTION}{_key_to_b(data)}")
        # A crash must not shrink the driving to a dot.
        reach = round_up(max(float(np.percentile(np.hypot(*np.hstack((points, theirs))), 99)), 1.0))
        self.plot.setRange(xRange=(-reach, reach), yRange=(-reach, reach), padding=0.04)


class TrackMap(_Plane):
    def __init__(self, quantity: Quantity) -> None:
        super().__init__(quantity, ("px", "pz"), 1.0)
        self._colours = pg.colormap.get("turbo").map(np.linspace(0.12, 0.92, SHADES), "qcolor")
        self.shades = [pg.PlotCurveItem(pen=pg.mkPen(each, width=2)) for each in self._colours]
        self.path_of_b = pg.PlotCurveItem(pen=pg.mkPen(theme.CAR_B, style=Qt.PenStyle.DotLine))
        self.unknown = pg.PlotCurveItem(pen=pg.mkPen(theme.DIM))  # Where the channel has no value.
        for curve in (self.unknown, *self.shades, self.path_of_b):
            self.plot.addItem(curve)

    def show_rows(self, data: Capture, rows: slice) -> None:
        rows, (trace,) = thinned(rows, MOST_SEGMENTS), self.quantity.traces
        (x, z), values = self._points(data, rows), data[trace.channel][rows] * trace.factor
        low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        levels = np.minimum((values[1:] - low) / (high - low or 1.0) * SHADES, SHADES - 1)
        is_driven = np.hypot(np.diff(x), np.diff(z)) < np.diff(data["distance"][rows]) + JUMP
        for level, shade in enumerate((self.unknown, *self.shades), -1):
            starts = np.flatnonzero(is_driven & (np.nan_to_num(levels, nan=-1) // 1 == level))
            ends = np.column_stack((starts, starts + 1)).ravel()
            shade.setData(x[ends], z[ends], connect="pairs")
        theirs, known = self._points_of_b(data, rows)
        legs = data[LEG][rows][known] if len(known) else known
        is_joined = (np.diff(legs, append=-1) == 0) & (np.diff(known, append=-1) == 1)
        self.path_of_b.setData(*theirs, connect=is_joined)
        x, z = np.hstack(((x, z), theirs))
        self.plot.setRange(xRange=(x.min() - 5, x.max() + 5), yRange=(z.min() - 5, z.max() + 5))
        bar = "".join(f'<span style="color:{each.name()}">█</span>' for each in self._colours[::2])
        title, unit = escape(self.quantity.title), escape(self.quantity.unit)
        self.caption.setText(f"{title} {figure(low)} {bar} {figure(high)} {unit}{_key_to_b(data)}")


class Histogram(Diagram):
    """The share of the steps that each wheel spends at each travel, or at each rate of it."""

    def __init__(self, travel: Quantity, of_rate: bool) -> None:
        super().__init__(travel)
        self._of_rate = of_rate
        self.curves = [pg.PlotCurveItem(pen=trace.colour) for trace in travel.traces]
        for curve in self.curves:
            self.plot.addItem(curve)
        key = legend((trace_name(trace, travel), trace.colour) for trace in travel.traces)
        self.caption.setText(f"% of time by compression, {travel.unit}{'/s' * of_rate}<br>{key}")

    def show_rows(self, data: Capture, rows: slice) -> None:
        wheels = np.array([data[each.channel][rows] * each.factor for each in self.quantity.traces])
        if self._of_rate:
            wheels = np.diff(wheels) / np.diff(data["t"][rows])
        reach = round_up(max(float(np.percentile(np.abs(wheels), 99)), 1.0))
        tallest = 0.0
        for curve, values in zip(self.curves, wheels, strict=True):
            counts, edges = np.histogram(values.clip(-reach, reach), BINS, (-reach, reach))
            shares = 100 * counts / len(values)
            curve.setData(edges, shares, stepMode="center")
            tallest = max(tallest, shares.max())
        self.plot.setRange(xRange=(-reach, reach), yRange=(0, tallest), padding=0.04)
