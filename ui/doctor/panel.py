"""The findings, and the timestep check."""

from functools import partial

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
from ui.doctor.card import Card
from ui.doctor.visits import Visits
from ui.editing import Editing
from ui.lazy import WhenSeen
from ui.widgets import column, keep_keys_driving, literal, plain_label, row
from workbench.doctor import RULES, Finding, intent_of
from workbench.doctor.timesteps import MOST_CHANGE, RATES, RateResult, timestep_rows
from workbench.intent import Intent

HEALTHY = (
    "No fault was found. The doctor has parked car A, launched it, braked it, and thrown it "
    "into bends; it does so again after every edit."
)
TIMESTEP_HINT = (
    f"Yellow is over {MOST_CHANGE:.0%} from the result at {RATES[-1]} Hz (the gradients, which "
    "may be near zero, are not judged), chatter, or a substep count that would have to rise."
)


class DoctorPanel(QWidget):
    show_asked = Signal(object)  # A finding.
    field_asked = Signal(str)

    def __init__(
        self, editing: Editing, findings: Visits[list[Finding]], rates: Visits[list[RateResult]]
    ) -> None:
        super().__init__()
        self._editing, self._findings, self._rates = editing, findings, rates
        self.cards: list[Card] = []
        self.intent = QComboBox()
        self.intent.addItems([intent.label for intent in Intent])
        self.intent.setToolTip("Decides what is unrealistic. Saved with the preset")
        self.intent.activated.connect(self._set_intent)
        self.muted = QPushButton()
        self.unmute = QMenu(self.muted)
        self.muted.setMenu(self.unmute)
        self.timesteps = QPushButton("Timestep Check")
        self.timesteps.setCheckable(True)
        self.timesteps.setToolTip("The same tests at 30, 50, 100 and 200 Hz")
        self.status = plain_label(role="hint")
        top = row(spacing=6)
        for widget in (plain_label("Meant as"), self.intent, self.timesteps, self.muted):
            top.addWidget(widget)
        top.addStretch()
        top.addWidget(self.status)

        self.pages = QStackedWidget()
        self.pages.addWidget(self._findings_page())
        self.pages.addWidget(self._timestep_page())
        self.timesteps.toggled.connect(self.pages.setCurrentIndex)
        keep_keys_driving(self.intent, self.muted, self.timesteps, self.table)
        layout = column(self, spacing=4, margin=4)
        layout.addLayout(top)
        layout.addWidget(self.pages, 1)
        refreshing = WhenSeen(self, self._refresh)
        for news in (findings.changed, rates.changed, self.timesteps.toggled):
            news.connect(refreshing.request)
        self._refresh()

    def _findings_page(self) -> QWidget:
        area, holder = QScrollArea(widgetResizable=True), QWidget()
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
        visits = self._rates if self.timesteps.isChecked() else self._findings
        failure = visits.failure and f"The doctor could not finish: {visits.failure:.100}"
        self.status.setText(
            (failure or f"Up to date for A, {car.name:.40}")
            if visits.is_current
            else "Running the car…"
        )
        self._show_findings()
        self._show_rates()

    def _show_findings(self) -> None:
        findings = self._findings.result
        if [card.finding for card in self.cards] != (findings or []):
            for card in self.cards:
                card.hide()
                card.deleteLater()
            self.cards = [self._add_card(finding) for finding in findings or ()]
        for card in self.cards:  # A fix holds only for the car that it was tried on.
            card.setEnabled(self._findings.is_current)
        self.nothing.setText(HEALTHY)
        self.nothing.setVisible(findings == [])

    def _add_card(self, finding: Finding) -> Card:
        card = Card(finding)
        card.fix.clicked.connect(lambda: self._fix(finding))
        card.show_me.clicked.connect(lambda: self.show_asked.emit(finding))
        card.mute.clicked.connect(lambda: self._set_muted(finding.rule, True))
        card.field.linkActivated.connect(lambda _: self.field_asked.emit(finding.field))
        self._list.insertWidget(self._list.count() - 1, card)
        return card

    def _show_rates(self) -> None:
        self.table.clear()
        self.table.setEnabled(self._rates.is_current)
        if (car := self._rates.examined) and (results := self._rates.result):
            for title, cells in timestep_rows(car.vehicle, results):
                item = QTreeWidgetItem(self.table, [title, *(cell.text for cell in cells)])
                for place, cell in enumerate(cells, 1):
                    item.setToolTip(place, cell.text)
                    if cell.stands_out:
                        item.setForeground(place, QColor(theme.WARNING))
