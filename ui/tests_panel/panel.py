"""The table of every metric for A and B."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QHeaderView,
    QLabel,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ui import theme
from ui.editing import Editing
from ui.tests_panel.runner import Runner
from ui.units import figure, shown_unit
from ui.widgets import column, keep_keys_driving, legend, plain_label, row, tooltip
from workbench.manoeuvres import TESTS, Metric

HEADINGS = "Test", "Watch", "Metric", "A", "B", "B − A", "Unit", "Road car", "Why not"
TEST, WATCH, METRIC, A, B, DIFFERENCE, UNIT, TYPICAL, REASON = range(len(HEADINGS))
LETTERS = "AB"
STALE = "#6A6A6A"
NUMBER_WIDTH = 68
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class MetricsPanel(QWidget):
    watch_asked = Signal(str, object, object)  # A caption, a vehicle and its outcome.

    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing = editing
        self.runner = Runner(self, self._is_on_show)
        self.runner.changed.connect(self._fill)
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setHeaderLabels(HEADINGS)
        self.table.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        keep_keys_driving(self.table)
        self.items: dict[str, QTreeWidgetItem] = {}  # By metric.
        self.watch_buttons: dict[tuple[int, str], QToolButton] = {}
        for index, name in enumerate(TESTS):
            self._add_test(name, is_shaded=index % 2 == 1)
        header = self.table.header()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        for place in (A, B, DIFFERENCE):
            header.resizeSection(place, NUMBER_WIDTH)
            self.table.headerItem().setTextAlignment(place, _RIGHT)
        self.cars, self.status = QLabel(wordWrap=True), plain_label(role="hint")
        top = row()
        top.addWidget(self.cars, 1)
        top.addWidget(self.status)
        layout = column(self, spacing=3, margin=4)
        layout.addLayout(top)
        layout.addWidget(self.table, 1)
        self._looks: object = None  # What the table shows besides the results.
        self._fill()

    def _add_test(self, name: str, is_shaded: bool) -> None:
        test = TESTS[name]
        for metric in test.metrics:
            item = self.items[metric.name] = QTreeWidgetItem(self.table)
            item.setText(METRIC, metric.label)
            for place in (A, B, DIFFERENCE):
                item.setTextAlignment(place, _RIGHT)
            for place in (UNIT, TYPICAL):
                item.setForeground(place, QColor(theme.DIM))
            for place in range(len(HEADINGS) * is_shaded):
                item.setBackground(place, QColor("#323232"))
        first, holder = self.items[test.metrics[0].name], QWidget()
        first.setText(TEST, test.title)
        buttons = row(holder, spacing=2)
        for car, letter in enumerate(LETTERS):
            button = self.watch_buttons[car, name] = QToolButton()
            button.setText(f"▶ {letter}")
            button.setToolTip(f"Watch car {letter} in the viewport")
            button.setStyleSheet("QToolButton { padding: 0; font-size: 10px }")
            button.setFixedSize(32, 16)
            button.clicked.connect(partial(self._watch, car, name))
            keep_keys_driving(button)
            buttons.addWidget(button)
        buttons.addStretch()
        self.table.setItemWidget(first, WATCH, holder)

    def follow_cars(self) -> None:
        """Call it only once the engine is ready."""
        if not self._is_on_show():
            return
        comparison = self._editing.comparison
        cars = [car for car in (comparison.a, comparison.b) if car]
        self.runner.follow([car.vehicle for car in cars])
        names = [f"{letter}: {car.name}" for letter, car in zip(LETTERS, cars, strict=False)]
        if (looks := (names, self._editing.speed_unit)) != self._looks:
            self._looks = looks
            self.cars.setText(legend(zip(names, theme.CAR_COLOURS.values(), strict=False)))
            self._fill()
            for place in (TEST, WATCH, METRIC, UNIT, TYPICAL):
                self.table.resizeColumnToContents(place)

    def _is_on_show(self) -> bool:
        return not self.visibleRegion().isEmpty()

    def _watch(self, car: int, name: str) -> None:
        result = self.runner.results[car, name]
        caption = f"{TESTS[name].title}, car {LETTERS[car]}"
        self.watch_asked.emit(caption, result.vehicle, result.outcome)

    def _fill(self) -> None:
        runner = self.runner
        count = len(runner.vehicles)
        for place in (B, DIFFERENCE):
            self.table.setColumnHidden(place, count < 2)
        for (car, name), button in self.watch_buttons.items():
            result = runner.results.get((car, name))
            has_run = bool(result and result.outcome and len(result.outcome.samples.body))
            button.setHidden(car >= max(count, 1))
            button.setEnabled(has_run and (car, name) not in runner.due)
        for name, test in TESTS.items():
            for metric in test.metrics:
                self._fill_row(name, metric)
        progress = f"Testing, {len(runner.due)} to go…" if runner.due else "Up to date"
        self.status.setText(progress if count else "Waiting for the physics engine…")

    def _fill_row(self, name: str, metric: Metric) -> None:
        item = self.items[metric.name]
        unit, factor = shown_unit(metric.unit, self._editing.speed_unit)
        item.setText(UNIT, unit)
        item.setText(TYPICAL, "–".join(f"{end * factor:.3g}" for end in metric.typical or ()))
        values: list[float] = []
        reasons: dict[str, str] = {}
        stale = [(car, name) in self.runner.due for car in range(len(LETTERS))]
        for car, place in enumerate((A, B)):
            result = self.runner.results.get((car, name))
            value = result.outcome.metrics[metric.name] if result and result.outcome else None
            if value is not None:
                values.append(value * factor)
            elif result:
                reasons[LETTERS[car]] = result.reason
            missing = "—" if result else ""
            item.setText(place, missing if value is None else figure(values[-1], abs(values[-1])))
            item.setForeground(place, QColor(STALE if stale[car] else theme.TEXT))
        size = max(map(abs, values), default=0.0)
        item.setText(DIFFERENCE, figure(values[1] - values[0], size, "+") if values[1:] else "")
        item.setForeground(DIFFERENCE, QColor(STALE if any(stale) else theme.TEXT))
        why = "; ".join(f"{letter}: {reason}" for letter, reason in reasons.items())
        item.setText(REASON, why)
        item.setToolTip(REASON, why and tooltip(why))
        item.setForeground(REASON, QColor(STALE if any(stale) else theme.WARNING))
