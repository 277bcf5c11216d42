"""The tuner: targets, the fields that may move, and the result as B."""

from ui import theme
from ui.edit_context import EditContext
from ui.tune import starters
from ui.tune.current_metrics import CurrentMetrics
from ui.tune.fields import EXTRA, FieldTable, labelled
from ui.tune.fields_page import FieldsPage
from ui.tune.numbers import field_unit, metric_label
from ui.tune.page import ProposingPage, Work
from ui.tune.table import put_number
from ui.tune.targets import TargetTable
from workbench import InputError
from workbench.cars.labels import label_of
from workbench.session.proposal import Proposal
from workbench.tuning.obstacles import Bound
from workbench.tuning.ranges import Range, range_of, require_apart
from workbench.tuning.search import TargetResult, Tuning, tune


class TunerPage(FieldsPage, ProposingPage):
    title, busy_text, undo_label = "Tuner", "Searching…", "Tune"
    hint = (
        "Run looks for the smallest change to these fields that meets these targets, "
        "and shows that car as B."
    )

    def __init__(self, editing: EditContext, proposal: Proposal) -> None:
        super().__init__(editing, proposal)
        self.tuning: Tuning | None = None
        self._ran_with: list[str] = []  # The fields of that search.
        self.current = CurrentMetrics(self, editing.session.a)
        self.current.changed.connect(self._fill)
        self.targets, self.fields = TargetTable(editing), FieldTable(editing, "B")
        self.fields.picked.connect(self._add_field)
        for table, share in ((self.targets, 6), (self.fields, 7)):
            table.touched.connect(self._follow_user)
            table.refused.connect(self.complain)
            self.body.addWidget(table, share)

    def take(self, metric: str, path: str) -> None:
        self.refresh()
        self.targets.add(metric)
        self._add_field(path)

    def prepare(self) -> Work:
        if not (self.targets.rows and self.fields.rows):
            raise InputError("Add at least one target, and one field to change.")
        vehicle, ranges, targets = self.vehicle, self.fields.ranges(), self.targets.targets()
        require_apart(vehicle, ranges)
        paths = list(self.fields.rows)
        return lambda progress: (tune(vehicle, targets, ranges, progress=progress), paths)

    def finish(self, result: tuple[Tuning, list[str]]) -> None:
        self.tuning, self._ran_with = result
        self.offer(self.tuning.vehicle, self.tuning.changes, "tuned")

    def show_state(self) -> None:
        super().show_state()
        known = self.current.measured.values
        if any(row.wanted.value is None and n not in known for n, row in self.targets.rows.items()):
            self.run_button.setEnabled(False)  # Its first value is on its way.

    def forget(self) -> None:
        self.tuning = None

    def refresh(self) -> None:
        if self.subject and not self.offered and self.subject.was_edited:
            self.tuning = self.subject = None
        if self._needs_new_lists and not (self.offered or self.job):
            self._start_afresh()
        if self.is_ready:
            self.current.follow_metrics(self.targets.rows)
        self._fill()

    def news(self) -> tuple[str, bool]:
        if not self.tuning:
            return super().news()
        lines = [self._miss(each) for each in self.tuning.targets if not each.met]
        if not self.tuning.changes:
            lines.append("No change came closer." if lines else "A already meets every target.")
        elif lines:
            lines.append("B is the closest that was found.")
        elif not self.caveat():
            lines.append("B meets every target. Drive it beside A, then Accept or Discard.")
        return " ".join([*lines, self.caveat()]).strip(), bool(self.caveat()) or not self.tuning.met

    def _start_afresh(self) -> None:
        self.targets.remove(*self.targets.rows)
        self.fields.remove(*self.fields.rows)
        for name, first in starters.tuner_targets(self.vehicle).items():
            self.targets.add(name, first)
        self._start_fields(starters.tuner_fields)

    def _add_row(self, span: Range) -> None:
        self.fields.add(span)

    def _fill(self) -> None:
        self.targets.refresh(self.current.measured, self.tuning)
        self.fields.refresh()
        tuning = self.tuning
        self.fields.setColumnHidden(EXTRA, tuning is None)
        blocking = {bound.path: bound for bound in tuning.bounds} if tuning else {}
        for path, row in self.fields.rows.items():
            text, colour, tip = "", theme.DIM, ""
            if tuning and self.subject and path in self._ran_with:
                before, after = (
                    range_of(car, path).present
                    for car in (self.subject.car.vehicle, tuning.vehicle)
                )
                text = field_unit(self.editing, path).exact(after, 4)
                colour, tip = (theme.DIM, "Unchanged") if after == before else (theme.CAR_B, "")
            if bound := blocking.get(path):
                colour, tip = theme.WARNING, f"In the way: {self._bound(bound)}"
            put_number(row.item, EXTRA, text, colour, tip)
            for side, box in (("lower", row.low), ("upper", row.high)):
                blocks = bound and bound.side == side and bound.value == box.value
                box.setStyleSheet(f"border-color: {theme.WARNING}" if blocks else "")
        self.show_state()

    def _miss(self, result: TargetResult) -> str:
        why = result.why
        for bound in result.bounds:
            why = why.replace(str(bound), self._bound(bound))
        label = metric_label(self.editing, result.target.name)
        return f"{label} is missed: {labelled(why, self.fields.rows)}."

    def _bound(self, bound: Bound) -> str:
        unit, word = field_unit(self.editing, bound.path), "limit" if bound.is_limit else "bound"
        value = unit.after(unit.exact(bound.value))
        return f"the {bound.side} {word} of {label_of(bound.path)} ({value})"
