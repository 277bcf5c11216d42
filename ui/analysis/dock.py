"""Joins the Analysis panel to the live drive."""

from ui.analysis.panel import AnalysisPanel, AskPath
from ui.compare.side_by_side import SideBySide
from ui.editing import Editing
from ui.window.live import LiveDrive


def analysis_panel(
    editing: Editing, live: LiveDrive, pair: SideBySide, ask_path: AskPath
) -> AnalysisPanel:
    panel = AnalysisPanel(editing, ask_path)
    live.plots_due.connect(lambda drive: panel.show_drive(drive, live.paused, pair.rival))
    return panel
