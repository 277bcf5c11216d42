"""Joins the Tune panel to the window."""

from typing import TYPE_CHECKING

from ui.lazy import Lazy
from ui.tune.panel import TunePanel
from ui.tune.proposal import Proposal

if TYPE_CHECKING:
    from ui.window.main_window import MainWindow


class TuneDock(Lazy):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(self._new_panel)
        self._window = window
        self.proposal = Proposal(window.comparison, window.filing_b.may_discard)

    def stop(self) -> None:
        if isinstance(self.panel, TunePanel):
            self.panel.stop()

    def _new_panel(self) -> TunePanel:
        window = self._window
        panel = TunePanel(window.editing, self.proposal)
        if window.live.drive:
            panel.begin()
        else:
            window.loader.ready.connect(panel.begin)
        return panel
