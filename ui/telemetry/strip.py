"""One live plot: a few channels over the last seconds, under a title that is a drop-down."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton, QWidget

from physics.sim.telemetry import Run
from ui import theme
from ui.telemetry.chart import Chart, Line
from ui.telemetry.quantities import Quantity, trace_name
from ui.telemetry.readout import Readout
from ui.widgets import column, keep_keys_driving, plain_label, row, tooltip

RIVAL_POINTS = 250  # Dotted lines are slow to draw.


class Strip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.quantity = Quantity("", "", "", (0.0, 1.0), ())
        self.lines: dict[str, Line] = {}  # By channel.
        self.rival_lines: dict[str, Line] = {}
        self._cars: tuple[str, ...] = ()
        self.plot = Chart()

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
        self.title.setFixedHeight(16)
        self.unit = plain_label(role="hint")
        top = row(spacing=2)
        top.addWidget(self.title)
        top.addWidget(self.unit, 1)
        layout = column(self)
        layout.addLayout(top)
        layout.addWidget(self.plot, 1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def set_quantity(self, quantity: Quantity) -> None:
        if quantity == self.quantity:
            return
        self.quantity = quantity
        self.lines, self.rival_lines = {}, {}
        self.title.setText(quantity.title)
        self.title.setToolTip(tooltip(f"{quantity.tip or quantity.title}. Click to plot another."))
        self.unit.setText(quantity.unit)
        self._draw()

    def show_rival(self, run: Run | None, now: float, cars: tuple[str, str]) -> None:
        """The second car's channels, dotted. The next `show_run` draws them."""
        self.rival_lines, traces = {}, self.quantity.traces
        self._cars = cars if run is not None else ()
        if run is not None:
            stride = len(run["t"]) // RIVAL_POINTS | 1
            ages = run["t"][::-stride] - now
            for trace in (each for each in traces if each.channel in run):
                colour = trace.colour if len(traces) > 1 else theme.CAR_B
                values = run[trace.channel][::-stride] * trace.factor
                self.rival_lines[trace.channel] = Line(ages, values, colour, Qt.PenStyle.DotLine)

    def show_run(self, run: Run, stride: int, gained: Mapping[str, float]) -> None:
        """Draws each channel from the time at which the car gained it."""
        times = run["t"][::-stride].copy()
        self.lines, ages = {}, times - times[0]
        for trace in self.quantity.traces:
            if trace.channel in gained:  # Or else the drive has not had the latest edit yet.
                count = np.count_nonzero(times > gained[trace.channel])
                values = run[trace.channel][::-stride][:count] * trace.factor
                self.lines[trace.channel] = Line(ages[:count], values, trace.colour)
        self._draw()

    def _draw(self) -> None:
        traces = self.quantity.traces
        cars = (self.lines, self.rival_lines) if self._cars else (self.lines,)
        rows = [[lines.get(trace.channel) for lines in cars] for trace in traces]
        names = tuple((trace_name(trace, self.quantity), trace.colour) for trace in traces)
        self.plot.show_lines(rows, Readout(names, self._cars), self.quantity.least_range)
