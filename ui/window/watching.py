"""Watching a test or a doctor's finding: the player, tied to the window's view and drive."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from physics.vehicle import Vehicle
from ui.viewport.camera import Mode
from ui.window.player import Player
from workbench.drive import Drive
from workbench.manoeuvres import Outcome

if TYPE_CHECKING:
    from ui.window.main_window import MainWindow


class Watching(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.player: Player | None = None  # Made for the first run that is watched.
        self._left_at: object = None  # Where the drive stood when the watching began.

    def stop(self) -> None:
        if self.player:
            self.player.stop()

    def watch(
        self,
        caption: str,
        vehicle: Vehicle,
        outcome: Outcome,
        beside: tuple[Vehicle, Outcome] | None = None,
        *,
        x_ray: bool = False,
    ) -> None:
        self.player = self.player or self._new_player()
        self.player.play(caption, vehicle, outcome, beside)
        self._left_at = _standing(self._window.live.drive)
        self._follow_view()
        if x_ray:
            self.player.screen.set_x_ray(True)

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
