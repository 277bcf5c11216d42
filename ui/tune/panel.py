"""The pages, and the switch between them."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from ui.coupled_notice import CoupledNotice
from ui.edit_context import EditContext
from ui.tune.convert_page import ConvertPage
from ui.tune.effects_page import EffectsPage
from ui.tune.goals_page import GoalsPage
from ui.tune.page import Page, action_button
from ui.tune.sweep_page import SweepPage
from ui.tune.tuner_page import TunerPage
from ui.widgets import column, row, tooltip
from workbench.session.proposal import Proposal


class TunePanel(QWidget):
    def __init__(self, editing: EditContext, proposal: Proposal) -> None:
        super().__init__()
        self._proposal = proposal
        self.goals = GoalsPage(editing, proposal)
        self.tuner, self.effects = TunerPage(editing, proposal), EffectsPage(editing)
        self.sweep, self.convert = SweepPage(editing), ConvertPage(editing, proposal)
        pages: tuple[Page, ...] = self.goals, self.tuner, self.effects, self.sweep, self.convert
        self.tabs = {page: action_button(page.title, partial(self.turn_to, page)) for page in pages}
        self.bring_back = action_button("Bring Back B", proposal.bring_back)
        self._stack, top = QStackedWidget(), row(spacing=1)
        for page, tab in self.tabs.items():
            tab.setCheckable(True)
            top.addWidget(tab)
            self._stack.addWidget(page)
        top.addSpacing(12)
        top.addWidget(self.bring_back)
        for page in pages:
            top.addWidget(page.bar, 1)
        layout = column(self, spacing=4, margin=6)
        layout.addLayout(top)
        self.coupled = CoupledNotice(editing, self)
        layout.addWidget(self.coupled)
        layout.addWidget(self._stack, 1)
        self.effects.tune_asked.connect(self._tune)
        self.effects.sweep_asked.connect(self._sweep)
        proposal.subscribe(self._show_waiting)
        self._show_waiting()
        self.turn_to(self.goals)

    def turn_to(self, chosen: Page) -> None:
        self._stack.setCurrentWidget(chosen)
        for page, tab in self.tabs.items():
            tab.setChecked(page is chosen)
            page.bar.setVisible(page is chosen)
        chosen.show_state()

    def begin(self) -> None:
        for page in self.tabs:
            page.begin()

    def _tune(self, metric: str, path: str) -> None:
        self.tuner.take(metric, path)
        self.turn_to(self.tuner)

    def _sweep(self, metric: str, path: str) -> None:
        self.sweep.take(metric, path)
        self.turn_to(self.sweep)

    def _show_waiting(self) -> None:
        car = self._proposal.waiting
        self.bring_back.setVisible(car is not None)
        if car:
            self.bring_back.setToolTip(tooltip(f"{car.name} was B, and has unsaved edits."))
