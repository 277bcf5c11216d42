"""What the tyres do, drawn on a curve: a dot and a trail each, and where the time went."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pyqtgraph as pg

from physics.records import Records
from ui.curves.kinds import Graph

TIME_SPENT = "#4A5866"
DOT_SIZES = (17, 14, 11, 7)  # Each inside the last, so tyres at one slip all stay in sight.
TRAIL_POINTS = 8
BINS = 40
TALLEST_BAR = 0.35  # Of the plot's height.


class TyreTraces:
    def __init__(self, plot: pg.PlotWidget) -> None:
        self.histogram = pg.PlotCurveItem(pen=None, brush=TIME_SPENT, fillLevel=0.0)
        self.trails, self.dots = pg.ScatterPlotItem(pen=None), pg.ScatterPlotItem(pen=None)
        for item, height in ((self.histogram, -5), (self.trails, 9), (self.dots, 10)):
            item.setZValue(height)
            plot.addItem(item)
        self._recent: Records | None = None
        self._driven: Records | None = None
        self._colours: Sequence[str] = ()

    def follow(
        self,
        graphs: Sequence[Graph],
        colours: Sequence[str],
        in_hand: Sequence[int],
        extent: tuple[float, float],
    ) -> None:
        self._graphs, self._in_hand, self._extent = graphs, in_hand, extent
        if colours != self._colours:  # pyqtgraph caches its symbols by the brush's identity.
            self._colours, self._recent, self._driven = colours, None, None
            fading = [255, *np.linspace(150, 25, TRAIL_POINTS).astype(int)]
            self._brushes = [[pg.mkBrush(f"{c}{alpha:02X}") for alpha in fading] for c in colours]
        self.show_recent(self._recent)
        self.show_driven(self._driven)

    def show_recent(self, wheels: Records | None) -> None:
        """Newest first. A tyre past the end of the axis waits at its edge; in the air, nowhere."""
        self._recent = wheels
        dots: list[tuple[float, float, object, int]] = []
        trails: list[tuple[float, float, object, int]] = []
        if wheels is not None:
            tyres = zip(self._graphs, wheels.T, self._brushes, cycle(DOT_SIZES))
            for graph, steps, brushes, size in tyres:
                slips = np.minimum(np.abs(steps[graph.axis.channel]), self._extent[0]).tolist()
                for age in np.flatnonzero(steps["grounded"]).tolist():
                    place = slips[age], graph.working_grip(slips[age]), brushes[age]
                    (trails if age else dots).append((*place, 6 if age else size))
        for item, spots in ((self.dots, dots), (self.trails, trails)):
            x, y, brush, sizes = ([spot[part] for spot in spots] for part in range(4))
            item.setData(x=x, y=y, brush=brush, size=sizes)

    def show_driven(self, wheels: Records | None) -> None:
        """The last bar also holds all that lies past the axis."""
        self._driven = wheels
        end, top = self._extent
        edges, counts = np.linspace(0.0, end, BINS + 1), np.zeros(BINS)
        if wheels is not None:
            for graph, steps in ((self._graphs[i], wheels[:, i]) for i in self._in_hand):
                slips = np.abs(steps[graph.axis.channel][steps["grounded"] > 0])
                counts += np.histogram(np.minimum(slips, end), edges)[0]
        heights = TALLEST_BAR * top * counts / max(counts.max(), 1.0)
        self.histogram.setData(edges, heights, stepMode="center")
