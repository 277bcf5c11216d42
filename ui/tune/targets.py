"""The tuner's targets, each beside car A's present value."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QTreeWidgetItem, QWidget

from ui import theme
from ui.edit_context import EditContext
from ui.tune.numbers import NumberBox, metric_label, metric_title, metric_unit, reading
from ui.tune.picker import Picker, metric_options
from ui.tune.table import GOOD, ListTable, put, put_number
from ui.widgets import keep_keys_driving
from workbench import InputError
from workbench.analysis.comparison import typical_range
from workbench.analysis.manoeuvres import METRICS
from workbench.analysis.measures import MEASURES, ROLLS_OVER, Measured
from workbench.tuning.search import Tuning
from workbench.tuning.targets import Relation, Target

NAME, NOW, RELATION, WANTED, RESULT = range(5)
SIGNS = {Relation.EQUAL: "=", Relation.AT_LEAST: "≥", Relation.AT_MOST: "≤"}


class TargetRow(NamedTuple):
    item: QTreeWidgetItem
    relation: QComboBox
    wanted: NumberBox
    first: Callable[[float], float] | None  # The first wanted value, from the present one.


class TargetTable(ListTable):
    touched = Signal()  # By the user.
    refused = Signal(str)

    def __init__(self, editing: EditContext) -> None:
        super().__init__({"Target": None, "A": 46, "": 42, "Wanted": 58, "B": 56})
        self._editing = editing
        self.rows: dict[str, TargetRow] = {}
        self.adder = Picker("Add Target…", lambda: metric_options(editing, self.rows))
        self.adder.picked.connect(self.add)
        self.adder.picked.connect(self.touched)
        self.set_adder(self.adder)

    def add(self, name: str, first: Callable[[float], float] | None = None) -> None:
        if name in self.rows:
            return
        relation, wanted = QComboBox(self), NumberBox(self._editing, MEASURES[name].label)
        relation.addItems(list(SIGNS.values()))
        relation.setToolTip("Equal to, at least or at most")
        relation.activated.connect(self.touched)
        keep_keys_driving(relation)
        wanted.entered.connect(self.touched)
        wanted.refused.connect(self.refused)
        widgets: dict[int, QWidget] = {RELATION: relation, WANTED: wanted}
        if name == ROLLS_OVER:  # Nobody wants anything else of it.
            widgets, wanted.value = {}, 0.0
            relation.hide()
        item = self.add_row(widgets, partial(self._remove_clicked, name))
        put(item, WANTED, "" if widgets else "no")
        self.rows[name] = TargetRow(item, relation, wanted, first)

    def remove(self, *names: str) -> None:
        for name in names:
            self.remove_row(self.rows.pop(name).item)

    def targets(self) -> list[Target]:
        found = []
        for name, row in self.rows.items():
            if row.wanted.value is None:
                label = metric_label(self._editing, name)
                raise InputError(f"Type the value that you want for {label}.")
            found.append(Target(name, row.wanted.value, list(SIGNS)[row.relation.currentIndex()]))
        return found

    def refresh(self, present: Measured, tuning: Tuning | None) -> None:
        self.setColumnHidden(RESULT, tuning is None)
        results = {each.target.name: each for each in tuning.targets} if tuning else {}
        for name, (item, _, wanted, first) in self.rows.items():
            unit, value = metric_unit(self._editing, name), present.values.get(name)
            label = metric_title(self._editing, name)
            typical = name in METRICS and typical_range(name, unit.factor)
            road_car = f"\nA road car has {typical} {unit.name}." if typical else ""
            put(item, NAME, label, tip=label + road_car)
            if name in present.reasons:
                why = f"No result: {self._editing.units.worded(present.reasons[name])}"
                put_number(item, NOW, reading(self._editing, name, None), theme.WARNING, why)
            else:
                put_number(item, NOW, "…" if value is None else reading(self._editing, name, value))
            if wanted.value is None and value is not None:
                text = unit.exact(first(value), 2) if first else unit.exact(value, 3)
                wanted.value = float(text) / unit.factor
            wanted.show_value(wanted.value, unit)
            if result := results.get(name):
                mark, colour = ("✓", GOOD) if result.met else ("✗", theme.WARNING)
                after = reading(self._editing, name, result.after)
                put_number(item, RESULT, f"{after} {mark}", colour, result.why)
            else:
                put(item, RESULT, "")

    def _remove_clicked(self, name: str) -> None:
        self.remove(name)
        self.touched.emit()
