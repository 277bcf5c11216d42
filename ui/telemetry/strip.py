"""One live plot: a few channels over the last seconds, under a title that is a drop-down."""

from collections.abc import Mapping

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QMenu, QSizePolicy, QToolButton, QWidget

from physics.telemetry import Run
from ui import theme
from ui.plots import round_up, still_plot
from ui.telemetry.quantities import Quantity
from ui.widgets import column, keep_keys_driving, legend, row, tooltip

SECONDS = 10.0
RIVAL_POINTS = 250  # Dotted lines are slow to draw.
NARROW = 200  # Below this many pixels, a long legend goes under the title.


class Strip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.quantity = Quantity("", "", "", (0.0, 1.0), ())
        self.curves: dict[str, pg.PlotCurveItem] = {}
        self.rival_curves: dict[str, pg.PlotCurveItem] = {}
        self._range = self._rival_range = (0.0, 0.0)
        self.plot = still_plot()
        self.plot.setXRange(-SECONDS, 0.0, padding=0.0)
        self.plot.getAxis("bottom").setTicks([[(-8, "−8 s"), (-4, "−4 s")], []])
        self.plot.getAxis("bottom").setHeight(16)
        self.plot.addLine(y=0, pen="#484848")

        self.menu = QMenu(self)
        self.title = QToolButton()
        self.title.setIcon(theme.icon("open"))
        self.title.setIconSize(QSize(10, 10))
        self.title.setProperty("flat", True)
        self.title.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.title.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.title.setMenu(self.menu)
        self.title.setMinimumWidth(40)
        self.title.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        keep_keys_driving(self.title)
        self.key = QLabel(wordWrap=True)  # The unit and the legend.
        top = self._top = row(spacing=0)
        top.addWidget(self.title, 0, Qt.AlignmentFlag.AlignTop)
        top.addWidget(self.key, 1)
        layout = column(self, spacing=2)
        layout.addLayout(top)
        layout.addWidget(self.plot, 1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def set_quantity(self, quantity: Quantity) -> None:
        if quantity == self.quantity:
            return
        self.quantity = quantity
        self.show_rival(None, 0.0)
        for curve in self.curves.values():
            self.plot.removeItem(curve)
        self.curves = {each.channel: pg.PlotCurveItem(pen=each.colour) for each in quantity.traces}
        for curve in self.curves.values():
            self.plot.addItem(curve)
        self.title.setText(quantity.title)
        self.title.setToolTip(tooltip(f"{quantity.tip or quantity.title}. Click to plot another."))
        named = legend((trace.name, trace.colour) for trace in quantity.traces if trace.name)
        unit = f'<span style="color:{theme.DIM}">{quantity.unit}</span>'
        self.key.setText(f"{unit} <small>{named}</small>")
        self._fit(*quantity.least_range)
        self._place_key()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_key()

    def _place_key(self) -> None:
        is_long, ways = sum(bool(t.name) for t in self.quantity.traces) > 2, QBoxLayout.Direction
        is_under = is_long and self.width() < NARROW
        self._top.setDirection(ways.TopToBottom if is_under else ways.LeftToRight)

    def show_rival(self, run: Run | None, now: float) -> None:
        """B's channels, dotted. The next `show_run` makes room for them."""
        traces = {
            each.channel: each for each in self.quantity.traces if each.channel in (run or ())
        }
        for channel in self.rival_curves.keys() - traces.keys():
            self.plot.removeItem(self.rival_curves.pop(channel))
        low = high = 0.0
        if run:
            stride = len(run["t"]) // RIVAL_POINTS | 1
            for channel, trace in traces.items():
                if channel not in self.rival_curves:
                    colour = trace.colour if len(self.quantity.traces) > 1 else theme.CAR_B
                    pen = pg.mkPen(colour, style=Qt.PenStyle.DotLine)
                    self.rival_curves[channel] = pg.PlotCurveItem(pen=pen)
                    self.plot.addItem(self.rival_curves[channel])
                values = run[channel][::-stride] * trace.factor
                self.rival_curves[channel].setData(run["t"][::-stride] - now, values)
                low, high = float(values.min(initial=low)), float(values.max(initial=high))
        self._rival_range = low, high

    def show_run(self, run: Run, stride: int, gained: Mapping[str, float]) -> None:
        """Draws each channel from the time at which the car gained it."""
        (low, high), times = self.quantity.least_range, run["t"][::-stride]
        for trace in self.quantity.traces:
            if trace.channel not in gained:  # The drive has not had the latest edit yet.
                continue
            count = np.count_nonzero(times > gained[trace.channel])
            values = run[trace.channel][::-stride][:count] * trace.factor
            ages = times[:count] - times[0]
            self.curves[trace.channel].setData(ages, values, skipFiniteCheck=True)
            low, high = float(values.min(initial=low)), float(values.max(initial=high))
        self._fit(min(low, self._rival_range[0]), max(high, self._rival_range[1]))

    def _fit(self, low: float, high: float) -> None:
        wanted = -round_up(-low) if low < 0 else 0.0, round_up(high)
        if wanted != self._range:
            self._range = wanted
            self.plot.setYRange(*wanted, padding=0.06)
