"""The user's question, the findings, and the timestep check."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QMenu,
    QPushButton,
    QScrollArea,
    QStackedWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ui import theme
from ui.coupled_notice import CoupledNotice
from ui.doctor.asking import AskingRow
from ui.doctor.card import Card
from ui.doctor.task import AnswerTask, DoctorTask
from ui.edit_context import EditContext
from ui.lazy import WhenSeen
from ui.widgets import column, keep_keys_driving, literal, plain_label, row
from workbench.cars.intent import Intent
from workbench.doctor import RULES, Finding, intent_of
from workbench.doctor.complaints import in_order_for
from workbench.doctor.timesteps import MOST_CHANGE, RATES, Cell

RECALL_KEY = "J"
RECALL_TIP = "Examine the last seconds of your own drive"
HEALTHY = (
    "No fault was found. The doctor has parked car A, launched it, braked it, and thrown it "
    "into bends; it does so again after every edit."
)
TIMESTEP_HINT = (
    f"Yellow is over {MOST_CHANGE:.0%} from the result at {RATES[-1]} Hz (the gradients, which "
    "may be near zero, are not judged), chatter, or a substep count that would have to rise."
)
RateRows = list[tuple[str, list[Cell]]]


class DoctorPanel(QWidget):
    show_asked = Signal(object)  # A finding.
    field_asked = Signal(str)

    def __init__(
        self,
        editing: EditContext,
        findings: DoctorTask[list[Finding]],
        rates: DoctorTask[RateRows],
        answer: AnswerTask,
    ) -> None:
        super().__init__()
        self._editing, self._findings, self._rates = editing, findings, rates
        self._answer, self.asking = answer, AskingRow()
        self.cards: list[Card] = []
        self._units = editing.units  # Those that the cards are in.
        self.intent = QComboBox()
        self.intent.addItems([intent.label for intent in Intent])
        self.intent.setToolTip("Decides what is unrealistic. Saved with the preset")
        self.intent.activated.connect(self._set_intent)
        self.muted = QPushButton()
        self.unmute = QMenu(self.muted)
        self.muted.setMenu(self.unmute)
        self.recall = QPushButton("It Just Happened")
        self.recall.setToolTip(f"{RECALL_TIP} ({RECALL_KEY})")
        self.timesteps = QPushButton("Timestep Check")
        self.timesteps.setCheckable(True)
        self.timesteps.setToolTip("The same tests at 30, 50, 100 and 200 Hz")
        self.status = plain_label(role="hint", wrap=True)  # Or a long name widens the dock.
        self.status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.status.setMinimumWidth(1)
        top = row(spacing=6)
        top.addWidget(self.recall)
        top.addWidget(self.timesteps)
        top.addStretch()
        below = row(spacing=6)
        for widget in (plain_label("Meant as"), self.intent, self.muted):
            below.addWidget(widget)
        below.addWidget(self.status, 1)

        self.pages = QStackedWidget()
        self.pages.addWidget(self._findings_page())
        self.pages.addWidget(self._timestep_page())
        self.timesteps.toggled.connect(self.pages.setCurrentIndex)
        keep_keys_driving(self.recall, self.intent, self.muted, self.timesteps, self.table)
        layout = column(self, spacing=4, margin=4)
        layout.addWidget(self.asking)
        layout.addLayout(top)
        layout.addLayout(below)
        self.coupled = CoupledNotice(editing, self)
        layout.addWidget(self.coupled)
        layout.addWidget(self.pages, 1)
        refreshing = WhenSeen(self, self._refresh)
        changes = findings.changed, rates.changed, answer.changed
        for news in (*changes, self.timesteps.toggled, editing.unit_chosen):
            news.connect(refreshing.request)
        self._refresh()

    def _findings_page(self) -> QWidget:
        area, holder = QScrollArea(widgetResizable=True), QWidget()
        self.asking.chosen.connect(lambda: area.ensureVisible(0, 0))
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(holder)
        self.nothing = plain_label(role="hint", wrap=True)
        self.nothing.setMargin(6)
        self._list = column(holder, spacing=4)
        self._list.addWidget(self.nothing)
        self._list.addStretch()
        return area

    def _timestep_page(self) -> QWidget:
        page, self.table = QWidget(), QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.table.setHeaderLabels(["", *(f"{rate} Hz" for rate in RATES)])
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        layout = column(page, spacing=3)
        layout.addWidget(self.table, 1)
        layout.addWidget(plain_label(TIMESTEP_HINT, role="hint", wrap=True))
        return page

    def _set_intent(self, index: int) -> None:
        document = self._editing.document
        document.instruct_doctor(Intent(index), document.car.muted)

    def _set_muted(self, rule: str, is_muted: bool) -> None:
        document = self._editing.document
        others = tuple(name for name in document.car.muted if name != rule)
        document.instruct_doctor(document.car.intent, (*others, rule) if is_muted else others)

    def _fix(self, finding: Finding) -> None:
        self._editing.edit(finding.fix, f"Fix “{finding.symptom}”")

    def _refresh(self) -> None:
        car = self._editing.document.car
        self.intent.setCurrentIndex(intent_of(car))
        self.muted.setText(f"{len(car.muted)} Muted")
        self.muted.setVisible(bool(car.muted))
        self.unmute.clear()
        for name in car.muted:
            title = RULES[name].symptom if name in RULES else literal(name)
            action = self.unmute.addAction(f"Unmute “{title}”")
            # Queued, because the menu is rebuilt under the action.
            unmute = partial(self._set_muted, name, False)
            action.triggered.connect(lambda _=False, unmute=unmute: QTimer.singleShot(0, unmute))
        self.asking.show_asked(self._editing.session.concern.asked)
        for widget in (self.asking, self.recall):
            widget.setEnabled(not car.why_not_measured)
        tasks: list[DoctorTask[Any] | AnswerTask] = [self._findings, self._answer]
        tasks = [self._rates] if self.timesteps.isChecked() else tasks
        failure = next((task.failure for task in tasks if task.failure), "")
        failure = failure and f"The doctor could not finish: {failure:.100}"
        self.status.setHidden(bool(car.why_not_measured))
        self.status.setText(
            (failure or f"Up to date for A, {car.name:.40}")
            if all(task.is_current for task in tasks)
            else "Running the car…"
        )
        self._show_findings()
        self._show_rates()

    def _show_findings(self) -> None:
        findings, units = self._findings.result, self._editing.units
        asked, first, rest = self._editing.session.concern.asked, list[Finding](), findings or []
        if isinstance(asked, str):
            first, rest = in_order_for(asked, rest)
        groups = (first, False), (self._answer.result, True), (rest, False)
        wanted = [(finding, is_answer) for group, is_answer in groups for finding in group]
        if [(c.finding, c.is_answer) for c in self.cards] != wanted or units != self._units:
            self._units = units
            for card in self.cards:
                card.hide()
                card.deleteLater()
            self.cards = [self._add_card(*each) for each in wanted]
        for card in self.cards:  # A fix holds only for the car that it was tried on.
            card.setEnabled((self._answer if card.is_answer else self._findings).is_current)
        self.nothing.setText(HEALTHY)
        self.nothing.setVisible(findings == [] and not asked)

    def _add_card(self, finding: Finding, is_answer: bool) -> Card:
        card = Card(finding, self._units, is_answer)
        card.fix.clicked.connect(lambda: self._fix(finding))
        card.show_me.clicked.connect(lambda: self.show_asked.emit(finding))
        card.mute.clicked.connect(lambda: self._set_muted(finding.rule, True))
        card.field.linkActivated.connect(lambda _: self.field_asked.emit(finding.field))
        self._list.insertWidget(self._list.count() - 1, card)
        return card

    def _show_rates(self) -> None:
        self.table.clear()
        self.table.setEnabled(self._rates.is_current)
        if rows := self._rates.result:
            for title, cells in rows:
                texts = title, *(cell.text for cell in cells)
                item = QTreeWidgetItem(self.table, list(map(self._editing.units.worded, texts)))
                for place, cell in enumerate(cells, 1):
                    item.setToolTip(place, item.text(place))
                    if cell.stands_out:
                        item.setForeground(place, QColor(theme.WARNING))
