"""The What If dock: the marked stretch as it was driven, and as the edited car drives it."""

from math import degrees

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from physics.car.adapting import STANDARD_GRAVITY
from ui import theme
from ui.edit_context import EditContext
from ui.plots import still_plot
from ui.widgets import column, legend, plain_label, row, tooltip
from workbench.driving.what_if import Outcome

MOST_POINTS = 600
TABLE_WIDTH, PLOT_WIDTH = 280, 130  # In pixels.
HINT = (
    "Mark a stretch in the timeline's lower lane, or with I and O. Then edit any value, and the "
    "stretch is driven again with the same inputs."
)
MARKED_HINT = "Edit any value to drive this stretch again. U clears the marks."
METRICS = {
    "Time": "To cover the recorded distance. A car that falls short goes on at its exit speed.",
    "Exit speed": "When the inputs end.",
    "Peak g": "Forward and lateral acceleration together.",
    "Peak slip angle": "Between the body's nose and its direction of travel.",
    "End point moved": "From where the recorded stretch ended.",
}


class WhatIfPanel(QWidget):
    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self._editing = editing
        self.outcomes: tuple[Outcome, Outcome] | None = None
        self.note = plain_label(HINT, wrap=True)
        table = QGridLayout()
        table.setHorizontalSpacing(12)
        for place, entry in enumerate((("Driven", theme.GHOST), ("Now", theme.RERUN)), 1):
            heading = plain_label(legend([entry]))
            heading.setTextFormat(Qt.TextFormat.RichText)
            table.addWidget(heading, 0, place, Qt.AlignmentFlag.AlignRight)
            table.setColumnMinimumWidth(place, 66)
        self.cells = {name: (plain_label(), plain_label()) for name in METRICS}
        for line, (name, meaning) in enumerate(METRICS.items(), 1):
            label = plain_label(name)
            label.setToolTip(tooltip(meaning))
            table.addWidget(label, line, 0)
            for place, cell in enumerate(self.cells[name], 1):
                table.addWidget(cell, line, place, Qt.AlignmentFlag.AlignRight)
        table.setRowStretch(len(METRICS) + 1, 1)
        body = row(spacing=10)
        body.addLayout(table)
        self._plots = [(plain_label(), still_plot()) for _ in self._channels()]
        self._lines = []
        self._boxes: list[QWidget] = []
        for title, plot in self._plots:
            pens = pg.mkPen(theme.GHOST, style=Qt.PenStyle.DashLine), pg.mkPen(theme.RERUN)
            self._lines.append([plot.plot(pen=pen) for pen in pens])
            plot.setMinimumWidth(60)
            title.setMinimumWidth(1)
            self._boxes.append(QWidget())
            stack = column(self._boxes[-1], spacing=2)
            stack.addWidget(title)
            stack.addWidget(plot, 1)
            body.addWidget(self._boxes[-1], 1)
        layout = column(self, spacing=4, margin=6)
        layout.addLayout(body, 1)
        layout.addWidget(self.note)
        self.show_outcomes(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A narrow dock shows fewer plots, so that each can be read."""
        room = max((self.width() - TABLE_WIDTH) // PLOT_WIDTH, 1)
        for place, box in enumerate(self._boxes):
            box.setVisible(place < room)

    def _channels(self) -> list[tuple[str, str, float]]:
        unit = self._editing.speed_unit
        return [
            ("speed", f"Speed, {unit.name}", unit.factor),
            ("lat_accel", "Lateral accel., g", 1 / STANDARD_GRAVITY),
            ("sideslip", "Body slip angle, °", degrees(1.0)),
        ]

    def show_outcomes(self, outcomes: tuple[Outcome, Outcome] | None) -> None:
        self.outcomes = outcomes
        failure = outcomes[1].failure if outcomes else ""
        hint = MARKED_HINT if outcomes else HINT
        self.note.setText(f"The rerun stopped: {failure}." if failure else hint)
        colour = theme.WARNING if failure else theme.DIM if outcomes else theme.TEXT
        self.note.setStyleSheet(f"color: {colour}")
        for side in range(2):
            texts = self._texts(outcomes[side] if outcomes else None)
            for cells, text in zip(self.cells.values(), texts, strict=True):
                cells[side].setText(text)
        for (name, heading, factor), (title, plot), lines in zip(
            self._channels(), self._plots, self._lines, strict=True
        ):
            title.setText(heading)
            for edge in ("left", "bottom"):  # An empty plot has no scale to show.
                plot.getAxis(edge).setStyle(showValues=bool(outcomes))
            if not outcomes:
                for line in lines:
                    line.setData([], [])
                continue
            values = [outcome.run[name] * factor for outcome in outcomes]
            for line, outcome, series in zip(lines, outcomes, values, strict=True):
                stride = 1 + len(series) // MOST_POINTS
                line.setData(outcome.run["t"][::stride], series[::stride])
            seen = values[0] if failure else np.concatenate(values)
            times = outcomes[0].run["t"]
            plot.setRange(xRange=times[[0, -1]], yRange=(seen.min() - 0.05, seen.max() + 0.05))

    def _texts(self, outcome: Outcome | None) -> list[str]:
        if not (outcome and (metrics := outcome.metrics)):
            return ["—"] * len(METRICS)
        unit = self._editing.speed_unit
        return [
            "stops short" if metrics.time is None else f"{metrics.time:.2f} s",
            f"{metrics.exit_speed * unit.factor:.1f} {unit.name}",
            f"{metrics.peak_g:.2f} g",
            f"{metrics.peak_slip_angle:.1f}°",
            f"{metrics.end_moved:.2f} m",
        ]
