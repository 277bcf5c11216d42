"""How A and B differ on the road: a few sentences, and then the figures behind them."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QGridLayout, QLabel, QProgressBar, QPushButton, QWidget

from ui import theme
from ui.compare.comparer import Comparer
from ui.coupled_notice import CoupledNotice
from ui.edit_context import EditContext
from ui.results import ResultTasks
from ui.widgets import column, keep_keys_driving, plain_label, row, tooltip, unbroken
from workbench.analysis import contrast
from workbench.analysis.contrast import TRAITS
from workbench.analysis.measures import Measured
from workbench.session.model_match import is_matched

FIGURES = "contrast"
CALM_MILLISECONDS, BAR_MILLISECONDS = 250, 80
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Verdict(QWidget):
    def __init__(self, editing: EditContext, comparer: Comparer) -> None:
        super().__init__()
        self._editing, self._comparer = editing, comparer
        self._slots = editing.session.a, editing.session.b
        self._runner = ResultTasks(self, CALM_MILLISECONDS)
        self._shown_for: object = None  # The cars whose figures may stay, dimmed, after an edit.
        self.sentences = plain_label(wrap=True)
        self.bar = QProgressBar(maximum=100, textVisible=False)
        self.stop_button = QPushButton("Stop")
        self.stop_button.setToolTip("Keep B as it is now")
        self.stop_button.clicked.connect(comparer.stop)
        keep_keys_driving(self.stop_button)
        self._timer = QTimer(self, interval=BAR_MILLISECONDS)
        self._timer.timeout.connect(self._show_progress)
        busy, layout = row(spacing=6), column(self, spacing=6)
        busy.addWidget(self.bar, 1)
        busy.addWidget(self.stop_button)
        layout.addWidget(CoupledNotice(editing, self, for_b_too=True))
        layout.addWidget(self.sentences)
        layout.addLayout(busy)
        self.figures = QWidget()
        self._labels = [plain_label() for _ in TRAITS]
        self.cells = {trait.metric: (plain_label(), plain_label()) for trait in TRAITS}
        self._fill_grid(QGridLayout(self.figures))
        layout.addWidget(self.figures)
        self._runner.changed.connect(self._show)

    def _fill_grid(self, grid: QGridLayout) -> None:
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        headings = [QLabel(f'<b style="color:{c}">{n}</b>') for n, c in theme.CAR_COLOURS.items()]
        for line, pair in enumerate((headings, *self.cells.values())):
            for place, cell in enumerate(pair, 1):
                cell.setAlignment(_RIGHT)
                cell.setMinimumWidth(72)
                grid.addWidget(cell, line, place)
        for line, label in enumerate(self._labels, 1):
            grid.addWidget(label, line, 0)
        grid.setColumnStretch(0, 1)

    def follow(self, is_seen: bool) -> None:
        """The cars are tested only while somebody looks, and not while B is about to change."""
        a, b = self._slots
        slots = [a] if self._comparer.match else [a, b]
        works = {FIGURES: lambda car, _: contrast.figures_of(car.vehicle)}
        self._runner.follow(slots if is_seen and b.car and a.drive else [], works)
        (self._timer.start if is_seen and self._comparer.match else self._timer.stop)()
        if is_seen and b.car:
            self._show()

    def _show_progress(self) -> None:
        self.bar.setValue(round(100 * self._comparer.progress))

    def _show(self) -> None:
        speed, match = self._editing.speed_unit, self._comparer.match
        fresh = [self._runner.holds(slot, FIGURES) for slot in self._slots]
        opened = [slot.document.opened for slot in self._slots]
        self._shown_for = opened if all(fresh) else self._shown_for
        found: list[Measured | None] = []
        for place, slot in enumerate(self._slots):
            result = slot.results.get(FIGURES)
            may_show = result and (fresh[place] or self._shown_for == opened)
            found.append(result.value if result and may_show else None)
            self._show_column(place, found[place], fresh[place])
        for label, trait in zip(self._labels, TRAITS, strict=True):
            label.setText(contrast.worded(trait.label, speed))
        is_coupled = any(slot.document.car.why_not_measured for slot in self._slots)
        self.sentences.setText(unbroken(self._text(*found)))
        self.sentences.setStyleSheet("" if all(fresh) and not match else f"color: {theme.DIM}")
        for widget in (self.sentences, self.figures):
            widget.setVisible(not is_coupled)
        for widget in (self.bar, self.stop_button):
            widget.setVisible(bool(match))
        self._show_progress()

    def _show_column(self, place: int, found: Measured | None, is_fresh: bool) -> None:
        for trait in TRAITS:
            cell, speed = self.cells[trait.metric][place], self._editing.speed_unit
            cell.setText(
                contrast.written(trait, found.values[trait.metric], speed) if found else "…"
            )
            cell.setEnabled(is_fresh)
            reason = found.reasons.get(trait.metric) if found else ""
            cell.setToolTip(
                tooltip(f"No result: {self._editing.units.worded(reason)}") if reason else ""
            )

    def _text(self, a: Measured | None, b: Measured | None) -> str:
        if not self._slots[0].drive:
            return "Waiting for the physics engine…"
        if self._comparer.match:
            return "Matching B to A's acceleration, braking and grip… You can drive meanwhile."
        if a and b:
            was_matched = is_matched(self._editing.session)
            lines = contrast.sentences(a, b, self._editing.speed_unit, was_matched=was_matched)
            return "\n".join(filter(None, [self._comparer.failure, *lines]))
        for slot in self._slots:
            if self._runner.holds(slot, FIGURES) and (failure := slot.results[FIGURES].failure):
                return f"{slot.letter} could not be tested: {failure}"
        return "Testing both cars…"
