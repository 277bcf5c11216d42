"""The What If dock: the marked stretch as it was driven, and as the edited car drives it."""

from math import degrees

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from physics.models.adapting import STANDARD_GRAVITY
from ui import theme
from ui.editing import Editing
from ui.plots import still_plot
from ui.widgets import column, legend, plain_label, row, tooltip
from workbench.what_if import Outcome

GHOST, RERUN = "#B8B8B8", theme.WARNING
MOST_POINTS = 600
HINT = (
    "Mark a stretch in the timeline's lower lane, or with I and O. Then drag any value, and the "
    "stretch is driven again with the same inputs."
)
METRICS = {
    "Time": "To cover the recorded distance. A car that falls short goes on at its exit speed.",
    "Exit speed": "When the inputs end.",
    "Peak g": "Forward and sideways acceleration together.",
    "Peak slip angle": "Between the body's nose and its direction of travel.",
    "End point moved": "From where the recorded stretch ended.",
}


class WhatIfPanel(QWidget):
    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing = editing
        self.outcomes: tuple[Outcome, Outcome] | None = None
        self.note = plain_label(HINT, wrap=True)
        table = QGridLayout()
        table.setHorizontalSpacing(12)
        for place, entry in enumerate((("Driven", GHOST), ("Now", RERUN)), 1):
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
        for title, plot in self._plots:
            pens = pg.mkPen(GHOST, style=Qt.PenStyle.DashLine), pg.mkPen(RERUN)
            self._lines.append([plot.plot(pen=pen) for pen in pens])
            plot.setMinimumWidth(60)
            title.setMinimumWidth(1)
            stack = column(spacing=2)
            stack.addWidget(title)
            stack.addWidget(plot, 1)
            body.addLayout(stack, 1)
        layout = column(self, spacing=4, margin=6)
        layout.addLayout(body, 1)
        layout.addWidget(self.note)
        self.show_outcomes(None)

    def _channels(self) -> list[tuple[str, str, float]]:
        unit = self._editing.speed_unit
        return [
            ("speed", f"Speed, {unit.name}", unit.factor),
            ("lat_accel", "Lateral, g", 1 / STANDARD_GRAVITY),
            ("sideslip", "Slip angle, °", degrees(1.0)),
        ]

    def show_outcomes(self, outcomes: tuple[Outcome, Outcome] | None) -> None:
        self.outcomes = outcomes
        failure = outcomes[1].failure if outcomes else ""
        self.note.setText(f"The rerun stopped: {failure}." if failure else HINT)
        self.note.setStyleSheet(f"color: {theme.WARNING if failure else theme.DIM}")
        for side in range(2):
            texts = self._texts(outcomes[side] if outcomes else None)
            for cells, text in zip(self.cells.values(), texts, strict=True):
                cells[side].setText(text)
        for (name, heading, factor), (title, plot), lines in zip(
            self._channels(), self._plots, self._lines, strict=True
        ):
            title.setText(heading)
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
