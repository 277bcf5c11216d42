"""Starts the Tune panel once the physics engine is ready."""

from PySide6.QtWidgets import QWidget

from ui.driving.live import LiveDrive
from ui.edit_context import EditContext
from ui.lazy import Lazy
from workbench.session.proposal import Proposal


class TuneDock(Lazy):
    def __init__(self, editing: EditContext, live: LiveDrive, proposal: Proposal) -> None:
        super().__init__(self._new_panel)
        self._editing, self._live, self._proposal = editing, live, proposal

    def _new_panel(self) -> QWidget:
        from ui.tune.panel import TunePanel  # With the tuner, which few starts need.

        panel = TunePanel(self._editing, self._proposal)
        if self._live.drive:
            panel.begin()
        else:
            self._live.started.connect(panel.begin)
        return panel
