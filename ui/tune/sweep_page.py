"""A metric over one or two fields, drawn as the results come."""

import numpy as np
from PySide6.QtCore import QTimer

from physics.car import paths
from ui.edit_context import EditContext
from ui.tune import starters
from ui.tune.fields import EXTRA, FieldTable, short_label
from ui.tune.fields_page import FieldsPage
from ui.tune.numbers import NumberBox, field_unit, metric_label, metric_title, metric_unit, reading
from ui.tune.page import CarSnapshot, Work
from ui.tune.picker import MetricPicker
from ui.tune.sweep_plot import SweepPlot
from ui.units import Unit
from ui.widgets import column, plain_label, row
from workbench import InputError
from workbench.cars.labels import label_of
from workbench.common.progress import Progress
from workbench.tuning.ranges import Range, range_of
from workbench.tuning.sweep import Axis, Grid, Row, rows_of
from workbench.tuning.workers import Workers

FIRST_STEPS, MOST_STEPS = 11, 200
STEPS_WIDTH = 46
DRAW_MILLISECONDS = 100


class SweepPage(FieldsPage):
    title, busy_text = "Sweep", "Sweeping…"
    hint = "Run tests the car at every step: one field draws a curve, and two a heat map."

    def __init__(self, editing: EditContext) -> None:
        super().__init__(editing)
        self.grid: Grid | None = None
        self.rows: list[Row] = []  # The work's thread adds to it.
        self._steps: dict[str, NumberBox] = {}
        self._hovered: int | None = None
        self._is_outdated = False
        self.picker = MetricPicker(editing, starters.first_metric(editing.document.vehicle))
        self.fields = FieldTable(editing, "Steps")
        self.fields.setColumnWidth(EXTRA, STEPS_WIDTH)
        self.fields.picked.connect(self._add_field)
        self.fields.touched.connect(self._follow_user)
        self.fields.refused.connect(self.complain)
        self.picker.picked.connect(lambda: self.grid and self.run())
        self.plot = SweepPlot()
        self.plot.hovered.connect(self._hover)
        self.plot.clicked.connect(self._load)
        self._timer = QTimer(self, interval=DRAW_MILLISECONDS)
        self._timer.timeout.connect(self._draw_results)
        choice, left = row(spacing=6), column(spacing=4)
        choice.addWidget(plain_label("Metric"))
        choice.addWidget(self.picker)
        choice.addStretch()
        left.addLayout(choice)
        left.addWidget(self.fields, 1)
        left.addWidget(self.message)
        self.body.addLayout(left, 8)
        self.body.addWidget(self.plot, 7)

    def take(self, metric: str, path: str) -> None:
        """The field joins the last one that the user chose."""
        self.picker.choose(metric)
        others = [each for each in self.fields.rows if each != path]
        self.fields.remove(*(others[:-1] if self._is_users else others))
        self._add_field(path)
        self.run()

    def prepare(self) -> Work:
        if not self.fields.rows:
            raise InputError("Add a field to sweep.")
        axes = tuple(self._axis(span) for span in self.fields.ranges())
        grid = self.grid = Grid(self.vehicle, axes, (self.picker.name,))
        rows: list[Row] = []
        self.rows, self.subject, self._hovered = rows, CarSnapshot(self.editing.document), None
        self._draw()
        self._timer.start()

        def work(progress: Progress) -> None:
            with Workers() as pool:
                for each in rows_of(grid, pool):
                    progress((len(rows) + 1) / grid.size)
                    rows.append(each)

        return work

    def refresh(self) -> None:
        if self.subject and not self.subject.is_a:
            self.grid = self.subject = self._hovered = None
        if self._needs_new_lists:
            self.fields.remove(*self.fields.rows)
            self._start_fields(starters.sweep_fields)
        self.fields.refresh()
        self.fields.adder.setEnabled(len(self.fields.rows) < 2)
        self._draw()

    def news(self) -> tuple[str, bool]:
        if not self.grid:
            return super().news()
        if self._hovered is not None:
            return self._described(self.grid, self._hovered), False
        if self._is_outdated:
            return "Other fields of A have been edited since this sweep. Run it again.", True
        done, size = len(self.rows), self.grid.size
        count = f"{size:,} cars" if done == size else f"{done:,} of {size:,} cars"
        return f"{count}. Point at one for its values, and click to apply them to A.", False

    def _add_row(self, span: Range) -> None:
        if span.path not in self.fields.rows:
            steps = self._steps[span.path] = self.fields.new_box("Steps")
            steps.show_value(FIRST_STEPS, Unit())
            self.fields.add(starters.near_the_car(span), steps)

    def _axis(self, span: Range) -> Axis:
        steps = self._steps[span.path].value or 0
        if steps != round(steps) or not 2 <= steps <= MOST_STEPS:
            raise InputError(f"Steps is {steps:g}; use a whole number from 2 to {MOST_STEPS}.")
        count = min(steps, span.high - span.low + 1) if span.is_integer else steps
        return Axis(span, span.low, span.high, round(count))

    def _draw(self) -> None:
        if not (grid := self.grid):
            self.plot.lay_out([], [])
            return
        axes, titles, (metric,) = [], [], grid.metrics
        for axis in grid.axes:
            unit = field_unit(self.editing, axis.span.path)
            axes.append(unit.factor * np.array([axis.value(i) for i in range(axis.count)]))
            titles.append(unit.title(short_label(axis.span.path)))
        titles.append(metric_title(self.editing, metric))
        self.plot.lay_out(axes, titles)
        self._is_outdated = self._differs_elsewhere(grid)
        self._draw_results()

    def _draw_results(self) -> None:
        if not self.job:
            self._timer.stop()
        if grid := self.grid:
            (metric,) = grid.metrics
            values = np.array([each.metrics[metric] for each in self.rows[:]], dtype=float)
            self.plot.show_results(values * metric_unit(self.editing, metric).factor)
            self.plot.mark_present(self._present(grid))
            self.show_state()

    def _present(self, grid: Grid) -> list[float] | None:
        try:
            spans = [range_of(self.vehicle, axis.span.path) for axis in grid.axes]
        except InputError:
            return None
        return [span.present * field_unit(self.editing, span.path).factor for span in spans]

    def _differs_elsewhere(self, grid: Grid) -> bool:
        corner = grid.changes(grid.values_at(0))
        try:
            return paths.edited(self.vehicle, corner) != paths.edited(grid.vehicle, corner)
        except InputError:
            return True

    def _described(self, grid: Grid, car: int) -> str:
        lines, (metric,) = [], grid.metrics
        for axis, value in zip(grid.axes, grid.values_at(car), strict=True):
            unit = field_unit(self.editing, axis.span.path)
            lines.append(f"{label_of(axis.span.path)}: {unit.after(unit.exact(value))}")
        if car >= len(self.rows):
            result = "not tested yet"
        elif (found := self.rows[car].metrics[metric]) is None:
            result = f"no result; {self.rows[car].reason.removeprefix(f'{metric}: ')}"
        else:
            result = metric_unit(self.editing, metric).after(reading(self.editing, metric, found))
        return "\n".join([*lines, f"{metric_label(self.editing, metric)}: {result}"])

    def _hover(self, car: int | None) -> None:
        if car != self._hovered:
            self._hovered = car
            self.complain()

    def _load(self, car: int) -> None:
        if self.grid and self.subject and self.subject.is_a:
            self.editing.edit(self.grid.changes(self.grid.values_at(car)), "Load from Sweep")
