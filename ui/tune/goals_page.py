"""Plain goals: one click, and the result as B."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QTreeWidgetItem

from physics.car import paths
from physics.core.params import Choice
from ui import theme
from ui.edit_context import EditContext
from ui.tune.numbers import field_unit, metric_title, reading
from ui.tune.page import ProposingPage, Work, action_button
from ui.tune.table import GOOD, NUMBER_WIDTH, Table, put, put_number
from ui.widgets import tooltip
from workbench.analysis.comparison import shown
from workbench.cars.differences import edits_between
from workbench.cars.labels import label_of
from workbench.session.proposal import Proposal
from workbench.tuning.goals import GOALS, Pursuit, pursue

NAME, BEFORE, AFTER = range(3)
ROWS = 5
TITLE_WIDTH = 140


class GoalsPage(ProposingPage):
    title, busy_text, undo_label = "Goals", "Searching…", "Tune"
    hint = "Click what you want of the car. The result comes as B, to drive before you accept it."

    def __init__(self, editing: EditContext, proposal: Proposal) -> None:
        super().__init__(editing, proposal)
        self.pursuit: Pursuit | None = None
        self.chosen = ""
        self.goals = {
            name: action_button(goal.title, partial(self.choose, name))
            for name, goal in GOALS.items()
        }
        grid = QGridLayout()
        grid.setSpacing(4)
        grid.setContentsMargins(0, 8, 0, 0)  # Or they would pass for more page switches.
        for place, (name, button) in enumerate(self.goals.items()):
            button.setCheckable(True)
            button.setMinimumWidth(button.sizeHint().width())
            button.setToolTip(tooltip(GOALS[name].tip))
            grid.addWidget(button, place % ROWS, place // ROWS)
        grid.setRowStretch(ROWS, 1)
        numbers = {"A": NUMBER_WIDTH, "B": NUMBER_WIDTH}
        self.metrics, self.fields = (Table({each: None, **numbers}) for each in ("Metric", "Field"))
        self.tips = Table({"Goal": TITLE_WIDTH, "What it does": None})
        for goal in GOALS.values():
            item = QTreeWidgetItem(self.tips)
            put(item, 0, goal.title, theme.DIM)
            put(item, 1, goal.tip, theme.DIM, goal.tip)
        self.body.addLayout(grid)
        for table, share in ((self.tips, 1), (self.metrics, 5), (self.fields, 6)):
            self.body.addWidget(table, share)
        self._show_tables()

    def choose(self, name: str) -> None:
        self.chosen = name
        self.run()

    def prepare(self) -> Work:
        car, goal = self.editing.document.car, GOALS[self.chosen]
        return lambda progress: pursue(car, goal, progress=progress)

    def finish(self, result: Pursuit) -> None:
        self.pursuit = result
        self.offer(result.vehicle, result.changes, "tuned")

    def forget(self) -> None:
        self.pursuit = None

    def show_state(self) -> None:
        super().show_state()
        self.run_button.hide()  # Each goal is its own Run.
        on_show = self.pursuit.brief.goal if self.pursuit else None
        for name, button in self.goals.items():
            button.setChecked(name == self.chosen if self.job else GOALS[name] is on_show)
            button.setEnabled(self.can_measure)

    def refresh(self) -> None:
        if self.subject and not self.offered and self.subject.was_edited:
            self.pursuit = self.subject = None
        self.metrics.clear()
        self.fields.clear()
        self._show_tables()
        if self.pursuit and self.subject:
            self._fill_metrics(self.pursuit)
            before = self.subject.car.vehicle
            for path, was, now in edits_between(before, self.pursuit.vehicle):
                item = QTreeWidgetItem(self.fields)
                put(item, NAME, label_of(path), tip=label_of(path))
                put_number(item, BEFORE, self._value(path, was))
                put_number(item, AFTER, self._value(path, now), theme.CAR_B)

    def news(self) -> tuple[str, bool]:
        if self.job or not self.pursuit:
            return super().news()
        if caveat := self.caveat():
            return caveat, True
        advice = "Drive it beside A, then Accept or Discard."
        if self.pursuit.met:
            return f"B meets the goal, and the doctor finds no new fault. {advice}", False
        nearest = f" B is the closest that was found. {advice}" if self.offered else ""
        return self.editing.units.worded(self.pursuit.why) + nearest, True

    def _show_tables(self) -> None:
        self.tips.setHidden(self.pursuit is not None)
        self.metrics.setHidden(self.pursuit is None)
        self.fields.setHidden(not (self.pursuit and self.pursuit.changes))

    def _fill_metrics(self, pursuit: Pursuit) -> None:
        brief = pursuit.brief
        for name in brief.shown:
            item, colour = QTreeWidgetItem(self.metrics), theme.DIM
            label = metric_title(self.editing, name, brief.label(name))
            if name in brief.moving:
                colour = GOOD if pursuit.met else theme.WARNING
            put(item, NAME, label, theme.TEXT if name in brief.moving else theme.DIM, label)
            put_number(item, BEFORE, reading(self.editing, name, brief.before.values[name]))
            if pursuit.changes:
                put_number(item, AFTER, reading(self.editing, name, pursuit.after[name]), colour)

    def _value(self, path: str, value: object) -> str:
        if isinstance(value, float):
            return field_unit(self.editing, path).exact(value, 4)
        return value.label if isinstance(value, Choice) else shown(paths.plain(value))
