"""Joins the Tests panel to the window."""

from typing import TYPE_CHECKING

from ui.lazy import Lazy
from ui.tests_panel.panel import MetricsPanel

if TYPE_CHECKING:
    from ui.window.main_window import MainWindow


class MetricsDock(Lazy):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(self._new_panel)
        self._window = window
        self.built.connect(self._follow_cars)

    def stop(self) -> None:
        if isinstance(self.panel, MetricsPanel):
            self.panel.runner.stop()

    def _new_panel(self) -> MetricsPanel:
        window = self._window
        panel = MetricsPanel(window.editing)
        panel.watch_asked.connect(window.watching.watch)
        # Plots also fall due when the engine starts and when a dock comes into view.
        for news in (window.live.plots_due, window.comparison.changed):
            news.connect(self._follow_cars)
        return panel

    def _follow_cars(self) -> None:
        if self._window.live.drive and isinstance(self.panel, MetricsPanel):
            self.panel.follow_cars()
