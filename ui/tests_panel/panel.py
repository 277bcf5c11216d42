"""The table of every metric for A and B."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QHeaderView,
    QLabel,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from physics.core.records import copied
from physics.sim.engine import Samples
from ui import theme
from ui.coupled_notice import CoupledNotice
from ui.edit_context import EditContext
from ui.results import ResultTasks
from ui.units import figure, shown_unit
from ui.widgets import column, keep_keys_driving, legend, plain_label, row, tooltip
from workbench import Car
from workbench.analysis.manoeuvres import TESTS, Metric, Outcome, run_test
from workbench.analysis.shared_runs import share
from workbench.common.progress import Progress
from workbench.session.slot import CarSlot

HEADINGS = "Test", "Watch", "Metric", "A", "B", "B − A", "Unit", "Road car"
TEST, WATCH, METRIC, A, B, DIFFERENCE, UNIT, TYPICAL = range(len(HEADINGS))
LETTERS = "AB"
STALE = "#6A6A6A"
NUMBER_WIDTH = 68
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CALM_MILLISECONDS = 150
FILL_MILLISECONDS = 500  # Drawing the table after each test would cost more than the tests.
WATCHED_STEP = 0.02  # Finer steps would cost memory and show nothing more, s.


def _tested(name: str, car: Car, _: Progress) -> Outcome:
    outcome = run_test(car.vehicle, name)
    share(car.vehicle, name, outcome)
    if (stride := round(WATCHED_STEP / car.vehicle.simulation.fixed_timestep)) <= 1:
        return outcome
    return replace(outcome, samples=Samples(*(copied(rows[::stride]) for rows in outcome.samples)))


class MetricsPanel(QWidget):
    watch_asked = Signal(str, object, object, object)  # A caption, vehicle, outcome and looks.

    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self._editing = editing
        self._slots = editing.session.a, editing.session.b
        self.runner = ResultTasks(self, CALM_MILLISECONDS)
        self.runner.changed.connect(self._follow_results)
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setItemsExpandable(False)
        self.table.setHeaderLabels(HEADINGS)
        self.table.setSelectionMode(QTreeWidget.SelectionMode.SingleSelection)
        keep_keys_driving(self.table)
        self.items: dict[str, QTreeWidgetItem] = {}  # By metric.
        self.reasons: dict[str, QTreeWidgetItem] = {}  # The row under each, for why it has none.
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
        self.coupled = CoupledNotice(editing, self, for_b_too=True)
        layout.addWidget(self.coupled)
        layout.addWidget(self.table, 1)
        self._looks: object = None  # What the table shows besides the results.
        self._due_shown: set[tuple[CarSlot, str]] = set()
        self._is_fill_owed = False
        self._fill()

    def _add_test(self, name: str, is_shaded: bool) -> None:
        test = TESTS[name]
        for metric in test.metrics:
            item = self.items[metric.name] = QTreeWidgetItem(self.table)
            for place in (A, B, DIFFERENCE):
                item.setTextAlignment(place, _RIGHT)
            for place in (UNIT, TYPICAL):
                item.setForeground(place, QColor(theme.DIM))
            why = self.reasons[metric.name] = QTreeWidgetItem(item)
            why.setFirstColumnSpanned(True)
            item.setExpanded(True)
            for place in range(len(HEADINGS) * is_shaded):
                for each in (item, why):
                    each.setBackground(place, QColor("#323232"))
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
        if self.visibleRegion().isEmpty():
            self.runner.follow([], {})
            return
        slots = self._editing.session.slots
        self.runner.follow(slots, {name: partial(_tested, name) for name in TESTS})
        names = [f"{slot.letter}: {slot.document.car.name}" for slot in slots]
        if (looks := (names, self._editing.speed_unit)) != self._looks:
            self._looks = looks
            self.cars.setText(legend(zip(names, theme.CAR_COLOURS.values(), strict=False)))
            self._fill()
            self.table.setIndentation(0)
            for place in (TEST, WATCH, METRIC, UNIT, TYPICAL):
                self.table.resizeColumnToContents(place)
            self.table.setIndentation(self.table.header().sectionPosition(METRIC))  # Of reasons.

    def show_metric(self, name: str) -> None:
        self.table.scrollToItem(self.items[name])
        for each, item in self.items.items():
            item.setSelected(each == name)

    def _watch(self, car: int, name: str) -> None:
        result = self._slots[car].results[name]
        caption = f"{TESTS[name].title}, car {LETTERS[car]}"
        looks = self._slots[car].document.car.looks
        self.watch_asked.emit(caption, result.subject, result.value, looks)

    def _follow_results(self) -> None:
        due = set(self.runner.due)
        if not (due and due < self._due_shown):  # Anything but one more result of several.
            self._fill()
        elif not self._is_fill_owed:
            self._is_fill_owed = True
            QTimer.singleShot(FILL_MILLISECONDS, self, self._fill_if_owed)

    def _fill_if_owed(self) -> None:
        if self._is_fill_owed:
            self._fill()

    def _fill(self) -> None:
        count, due = len(self._editing.session.slots), set(self.runner.due)
        self._due_shown, self._is_fill_owed = due, False
        for place in (B, DIFFERENCE):
            self.table.setColumnHidden(place, count < 2)
        for (car, name), button in self.watch_buttons.items():
            result = self._slots[car].results.get(name)
            has_run = bool(result and result.value and len(result.value.samples.body))
            button.setHidden(car >= count)
            button.setEnabled(has_run and (self._slots[car], name) not in due)
        for name, test in TESTS.items():
            stale = [(slot, name) in due for slot in self._slots]
            reasons = [self._fill_row(name, metric, stale) for metric in test.metrics]
            for metric, own, below in zip(test.metrics, reasons, [*reasons[1:], []], strict=True):
                why, text = self.reasons[metric.name], "\n".join(r for r in own if r not in below)
                why.setText(0, text)
                why.setToolTip(0, text and tooltip(text))
                why.setForeground(0, QColor(STALE if any(stale) else theme.WARNING))
                why.setHidden(not text)
        progress = f"Testing, {len(due)} to go…" if due else "Up to date"
        self.status.setText(progress if self._looks else "Waiting for the physics engine…")

    def _fill_row(self, name: str, metric: Metric, stale: list[bool]) -> list[str]:
        """Gives the reason for each missing number."""
        item, worded = self.items[metric.name], self._editing.units.worded
        item.setText(METRIC, worded(metric.label))
        unit, factor = shown_unit(metric.unit, self._editing.speed_unit)
        item.setText(UNIT, unit)
        item.setText(TYPICAL, "–".join(f"{end * factor:.3g}" for end in metric.typical or ()))
        values: list[float] = []
        reasons: list[str] = []
        for car, place in enumerate((A, B)):
            result = self._slots[car].results.get(name)
            value = result.value.metrics[metric.name] if result and result.value else None
            if value is not None:
                values.append(value * factor)
            elif result:
                why = f"the test could not run: {result.failure}"
                why = worded(result.value.reason_for(metric.name)) if result.value else why
                reasons.append(f"{LETTERS[car]}: {why}")
            missing = "—" if result else ""
            item.setText(place, missing if value is None else figure(values[-1], abs(values[-1])))
            item.setForeground(place, QColor(STALE if stale[car] else theme.TEXT))
        size = max(map(abs, values), default=0.0)
        item.setText(DIFFERENCE, figure(values[1] - values[0], size, "+") if values[1:] else "")
        item.setForeground(DIFFERENCE, QColor(STALE if any(stale) else theme.TEXT))
        return reasons
