"""One live plot: a few channels over the last seconds, under a title that is a drop-down."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QMenu, QSizePolicy, QToolButton, QWidget

from physics.telemetry import Run
from ui import theme
from ui.telemetry.chart import Chart, Line
from ui.telemetry.quantities import Quantity
from ui.widgets import column, keep_keys_driving, legend, row, tooltip

RIVAL_POINTS = 250  # Dotted lines are slow to draw.
NARROW = 200  # Below this many pixels, a long legend goes under the title.


class Strip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.quantity = Quantity("", "", "", (0.0, 1.0), ())
        self.lines: dict[str, Line] = {}  # By channel.
        self.rival_lines: dict[str, Line] = {}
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
        self.lines, self.rival_lines = {}, {}
        self.title.setText(quantity.title)
        self.title.setToolTip(tooltip(f"{quantity.tip or quantity.title}. Click to plot another."))
        named = legend((trace.name, trace.colour) for trace in quantity.traces if trace.name)
        unit = f'<span style="color:{theme.DIM}">{quantity.unit}</span>'
        self.key.setText(f"{unit} <small>{named}</small>")
        self.plot.show_lines((), quantity.least_range)
        self._place_key()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_key()

    def _place_key(self) -> None:
        is_long, ways = sum(bool(t.name) for t in self.quantity.traces) > 2, QBoxLayout.Direction
        is_under = is_long and self.width() < NARROW
        self._top.setDirection(ways.TopToBottom if is_under else ways.LeftToRight)

    def show_rival(self, run: Run | None, now: float) -> None:
        """B's channels, dotted. The next `show_run` draws them."""
        self.rival_lines, traces = {}, self.quantity.traces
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
        ages = times - times[0]
        for trace in self.quantity.traces:
            if trace.channel in gained:  # Or else the drive has not had the latest edit yet.
                count = np.count_nonzero(times > gained[trace.channel])
                values = run[trace.channel][::-stride][:count] * trace.factor
                self.lines[trace.channel] = Line(ages[:count], values, trace.colour)
        lines = [*self.lines.values(), *self.rival_lines.values()]
        self.plot.show_lines(lines, self.quantity.least_range)
