"""One live plot: a few channels over the last seconds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from physics.telemetry import Run, Series
from ui import theme
from ui.plots import round_up, still_plot
from ui.widgets import column, legend

SECONDS = 10.0


@dataclass(frozen=True)
class Trace:
    channel: str
    colour: str
    name: str = ""  # For the plot's own legend.


@dataclass(frozen=True)
class Quantity:
    title: str
    unit: str
    factor: float  # From SI to that unit.
    least_range: tuple[float, float]  # The axis grows from this as the values need.


class Strip(QWidget):
    def __init__(self, quantity: Quantity, traces: Sequence[Trace]) -> None:
        super().__init__()
        self._quantity = quantity
        self._range = (0.0, 0.0)
        self.plot = still_plot()
        self.plot.setXRange(-SECONDS, 0.0, padding=0.0)
        self.plot.getAxis("bottom").setTicks([[(-8, "−8 s"), (-4, "−4 s")], []])
        self.plot.getAxis("bottom").setHeight(16)
        self.plot.addLine(y=0, pen="#484848")
        self.curves = {trace.channel: pg.PlotCurveItem(pen=trace.colour) for trace in traces}
        for curve in self.curves.values():
            self.plot.addItem(curve)
        named = legend((trace.name, trace.colour) for trace in traces if trace.name)
        unit = f'<span style="color:{theme.DIM}">{quantity.unit}</span>'
        self.title = QLabel(f"{quantity.title} {unit} &nbsp;<small>{named}</small>")
        self.title.setWordWrap(True)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = column(self, spacing=2)
        layout.addWidget(self.title)
        layout.addWidget(self.plot, 1)
        self._fit(*quantity.least_range)

    def show_run(self, run: Run, ages: Series, stride: int) -> None:
        low, high = self._quantity.least_range
        for channel, curve in self.curves.items():
            values = run[channel][::-stride] * self._quantity.factor
            curve.setData(ages, values, skipFiniteCheck=True)
            low, high = min(low, float(np.min(values))), max(high, float(np.max(values)))
        self._fit(low, high)

    def _fit(self, low: float, high: float) -> None:
        wanted = -round_up(-low) if low < 0 else 0.0, round_up(high)
        if wanted != self._range:
            self._range = wanted
            self.plot.setYRange(*wanted, padding=0.06)
