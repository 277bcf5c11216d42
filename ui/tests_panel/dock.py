"""Joins the Tests panel to the live drive."""

from ui.driving.live import LiveDrive
from ui.driving.playback import PlaybackController
from ui.edit_context import EditContext
from ui.lazy import Lazy
from ui.tests_panel.panel import MetricsPanel


class MetricsDock(Lazy):
    def __init__(self, editing: EditContext, live: LiveDrive, playback: PlaybackController) -> None:
        super().__init__(self._new_panel)
        self._editing, self._live, self._playback = editing, live, playback
        self.built.connect(self._follow_cars)

    def _new_panel(self) -> MetricsPanel:
        panel = MetricsPanel(self._editing)
        panel.watch_asked.connect(
            lambda caption, vehicle, outcome, looks: self._playback.watch(
                caption, vehicle, outcome, looks=looks
            )
        )
        # Plots also fall due when the engine starts and when a dock comes into view.
        for news in (self._live.plots_due, self._editing.cars_changed):
            news.connect(self._follow_cars)
        return panel

    def _follow_cars(self) -> None:
        if self._live.drive and isinstance(self.panel, MetricsPanel):
            self.panel.follow_cars()
