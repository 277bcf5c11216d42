"""Plots that look and behave alike in every panel.

pyqtgraph is slow to import, so the window imports whatever uses this only as it is first shown.
"""

import pyqtgraph as pg
from PySide6.QtCore import Qt

from ui import theme
from ui.axes import AXIS_COLOUR, LABEL_PIXELS, round_up, tick_font

pg.setConfigOptions(background=theme.FIELD, foreground=theme.DIM)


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
