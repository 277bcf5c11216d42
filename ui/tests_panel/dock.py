"""Joins the Tests panel to the window."""

from typing import TYPE_CHECKING

from physics.vehicle import Vehicle
from ui.lazy import Lazy
from ui.tests_panel.panel import MetricsPanel
from ui.tests_panel.watching import Player
from ui.viewport.camera import Mode
from workbench.drive import Drive
from workbench.manoeuvres import Outcome

if TYPE_CHECKING:
    from ui.window.main_window import MainWindow


class MetricsDock(Lazy):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(self._new_panel)
        self._window = window
        self.player: Player | None = None  # Made for the first test that is watched.
        self._left_at: object = None  # Where the drive stood when the watching began.
        self.built.connect(self._follow_cars)

    def stop_watching(self) -> None:
        if self.player:
            self.player.stop()

    def stop(self) -> None:
        self.stop_watching()
        if isinstance(self.panel, MetricsPanel):
            self.panel.runner.stop()

    def _new_panel(self) -> MetricsPanel:
        window = self._window
        panel = MetricsPanel(window.editing)
        panel.watch_asked.connect(self.watch)
        # Plots also fall due when the engine starts and when a dock comes into view.
        for news in (window.live.plots_due, window.comparison.changed):
            news.connect(self._follow_cars)
        return panel

    def _follow_cars(self) -> None:
        if self._window.live.drive and isinstance(self.panel, MetricsPanel):
            self.panel.follow_cars()

    def watch(
        self,
        caption: str,
        vehicle: Vehicle,
        outcome: Outcome,
        beside: tuple[Vehicle, Outcome] | None = None,
    ) -> None:
        self.player = self.player or self._new_player()
        self.player.play(caption, vehicle, outcome, beside)
        self._left_at = _standing(self._window.live.drive)
        self._follow_view()

    def _new_player(self) -> Player:
        window, actions = self._window, self._window.menus.actions
        player = Player(window.viewport, actions["Pause"])
        window.comparison.changed.connect(player.stop)
        window.live.plots_due.connect(self._follow_drive)
        for name in ("X-Ray", *(mode.value for mode in Mode)):
            actions[name].triggered.connect(self._follow_view)
        actions["Frame the Car"].triggered.connect(player.screen.frame_car)
        return player

    def _follow_drive(self, drive: Drive) -> None:
        """A reset, a step or a scrub is something that the user wants to see."""
        if self.player and self.player.is_playing:
            self.player.pace = self._window.live.pace
            if _standing(drive) != self._left_at:
                (self.player.stop_paused if drive.is_rewound else self.player.stop)()

    def _follow_view(self) -> None:
        window, actions = self._window, self._window.menus.actions
        if self.player:
            self.player.pace, screen = window.live.pace, self.player.screen
            screen.set_speed_unit(window.editing.speed_unit)
            screen.set_x_ray(actions["X-Ray"].isChecked())
            screen.set_camera(next(mode for mode in Mode if actions[mode.value].isChecked()))


def _standing(drive: Drive | None) -> object:
    return drive and (drive.resets, drive.time)
