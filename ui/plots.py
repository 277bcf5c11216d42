"""Plots that look and behave alike in every panel."""

from math import ceil, floor, log10

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont

LABEL_PIXELS = 14
AXIS_COLOUR = "#5A5A5A"
ROUND_STEPS = 1, 1.5, 2, 3, 4, 6, 8, 10


class RoomyAxis(pg.AxisItem):
    """Thins its ticks out on a short plot, where their labels would overlap."""

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        least = abs(high - low) * LABEL_PIXELS / max(size, 1.0)
        roomy = [level for level in super().tickSpacing(low, high, size) if level[0] >= least]
        return roomy or [(round_up(least), 0.0)]


def still_plot() -> pg.PlotWidget:
    """A plot with fixed axes, which is several times cheaper to redraw than one that scrolls."""
    plot = pg.PlotWidget(enableMenu=False, axisItems={"left": RoomyAxis("left")})
    plot.setMouseEnabled(False, False)
    style_plot(plot)
    return plot


def style_plot(plot: pg.PlotWidget) -> None:
    plot.hideButtons()
    plot.disableAutoRange()
    plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    plot.setMinimumSize(100, 50)
    plot.getPlotItem().setContentsMargins(0, 6, 10, 0)
    for side in ("left", "bottom"):
        axis = plot.getAxis(side)
        axis.setStyle(tickFont=tick_font(), maxTickLevel=1, maxTextLevel=1, tickLength=-3)
        axis.setPen(AXIS_COLOUR)
        axis.setTextPen("#9A9A9A")
        axis.enableAutoSIPrefix(False)
        axis.setZValue(-1000)  # Its grid goes behind the data.
    plot.getAxis("left").setWidth(32)


def tick_font() -> QFont:
    font = QFont()
    font.setPixelSize(10)
    return font


def round_ticks(low: float, high: float, least_gap: float) -> list[float]:
    decade = 10.0 ** floor(log10(least_gap))
    step = next(each * decade for each in (1, 2, 5, 10) if each * decade >= least_gap)
    return [step * count for count in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]


def round_down(value: float) -> float:
    decade = 10.0 ** floor(log10(max(value, 1e-9)))
    return max((step * decade for step in ROUND_STEPS if step * decade <= value), default=decade)


def round_up(value: float) -> float:
    """The next round number, so that an axis changes seldom."""
    decade = 10.0 ** floor(log10(max(value, 1e-9)))
    return next(step * decade for step in ROUND_STEPS if step * decade >= value)
