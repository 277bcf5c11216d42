"""Starts the Tune panel once the physics engine is ready."""

from ui.driving.live import LiveDrive
from ui.edit_context import EditContext
from ui.lazy import Lazy
from ui.tune.panel import TunePanel
from workbench.session.proposal import Proposal


class TuneDock(Lazy):
    def __init__(self, editing: EditContext, live: LiveDrive, proposal: Proposal) -> None:
        super().__init__(self._new_panel)
        self._editing, self._live, self._proposal = editing, live, proposal

    def _new_panel(self) -> TunePanel:
        panel = TunePanel(self._editing, self._proposal)
        if self._live.drive:
            panel.begin()
        else:
            self._live.started.connect(panel.begin)
        return panel
