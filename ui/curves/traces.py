"""What the tyres do, painted over a curve: a dot and a trail each, and where the time went."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTransform

from physics.core.records import Records
from ui.curves.kinds import Graph

TIME_SPENT = "#7C9CBC"
BAR_ALPHA = 70
DOT_SIZES = (16, 13, 10, 6)  # Each inside the last, so tyres at one slip all stay in sight.
TRAIL_POINTS, TRAIL_SIZE = 8, 5
FADING = 255, *np.linspace(150, 25, TRAIL_POINTS).astype(int).tolist()
BINS = 40
TALLEST_BAR = 0.3  # Of the plot's height.


class Spot(NamedTuple):
    slip: float
    grip: float
    colour: QColor
    size: int


class TyreTraces:
    def __init__(self) -> None:
        self.dots: list[Spot] = []
        self.trails: list[Spot] = []
        self.edges, self.shares = np.zeros(BINS + 1), np.zeros(BINS)  # Of the tallest bar.
        self._recent: Records | None = None
        self._driven: Records | None = None
        self._graphs: Sequence[Graph | None] = ()

    def follow(
        self,
        graphs: Sequence[Graph | None],
        colours: Sequence[str],
        selected: Sequence[int],
        end: float,
    ) -> None:
        """A tyre with no graph is left out. `end` is the last slip on the axis."""
        if len(graphs) != len(self._graphs):
            self._recent = self._driven = None
        self._graphs, self._selected, self._end = graphs, selected, end
        self._colours = [[QColor(f"#{alpha:02X}{c[1:]}") for alpha in FADING] for c in colours]
        self.show_recent(self._recent)
        self.show_driven(self._driven)

    def show_recent(self, wheels: Records | None) -> None:
        """Newest first. A tyre past the end of the axis waits at its edge; in the air, nowhere."""
        self._recent, self.dots, self.trails = wheels, [], []
        if wheels is None:
            return
        columns = wheels.view(np.ndarray).T
        for graph, steps, colours, size in zip(
            self._graphs, columns, self._colours, cycle(DOT_SIZES)
        ):
            if not graph:
                continue
            slips = np.minimum(np.abs(steps[graph.axis.channel]), self._end).tolist()
            for age in np.flatnonzero(steps["grounded"]).tolist():
                place = slips[age], graph.working_grip(slips[age]), colours[age]
                (self.trails if age else self.dots).append(
                    Spot(*place, TRAIL_SIZE if age else size)
                )

    def show_driven(self, wheels: Records | None) -> None:
        """The last bar also holds all that lies past the axis."""
        self._driven = wheels
        self.edges, counts = np.linspace(0.0, self._end, BINS + 1), np.zeros(BINS)
        for index in self._selected:
            if wheels is not None and (graph := self._graphs[index]):
                steps = wheels[:, index]
                slips = np.abs(steps[graph.axis.channel][steps["grounded"] > 0])
                counts += np.histogram(np.minimum(slips, self._end), self.edges)[0]
        self.shares = counts / max(counts.max(), 1.0)

    def paint(self, painter: QPainter, to_pixels: QTransform, area: QRectF) -> None:
        tint, floor = QColor(TIME_SPENT), to_pixels.dy()
        tint.setAlpha(BAR_ALPHA)
        edges = np.rint(self.edges * to_pixels.m11() + to_pixels.dx()).tolist()
        heights = (TALLEST_BAR * area.height() * self.shares).tolist()
        for left, right, height in zip(edges, edges[1:], heights, strict=False):
            if height >= 0.5:
                painter.fillRect(QRectF(left, floor - height, right - left, height), tint)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for slip, grip, colour, size in (*self.trails, *self.dots):
            painter.setBrush(colour)
            painter.drawEllipse(to_pixels.map(QPointF(slip, grip)), size / 2, size / 2)
