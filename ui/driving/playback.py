"""Watching a test or a doctor's finding: the player, tied to the window's view and drive."""

from PySide6.QtCore import QObject, Signal

from physics.car.vehicle import Vehicle
from ui.driving.live import LiveDrive
from ui.driving.player import Player
from ui.driving.view_settings import ViewSettings
from ui.driving.watched import Watched
from ui.edit_context import EditContext
from ui.viewport import Viewport
from ui.viewport.loading import Looks
from workbench.analysis.manoeuvres import Outcome
from workbench.driving.drive import Drive
from workbench.tracks.track import FLAT_GROUND, Track


class PlaybackController(QObject):
    plots_due = Signal(object)  # The run that is watched, or else A's drive.
    watching = Signal(bool)

    def __init__(
        self, editing: EditContext, live: LiveDrive, viewport: Viewport, view: ViewSettings
    ) -> None:
        super().__init__(viewport)
        self._editing, self._live, self._viewport, self._view = editing, live, viewport, view
        self.player: Player | None = None  # Made for the first run that is watched.
        self._left_at: object = None  # Where the drive stood when the watching began.
        live.plots_due.connect(self._follow_drive)

    @property
    def watched(self) -> Watched | None:
        return self.player.watched if self.player else None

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
        looks: Looks | None = None,
        track: Track | None = None,
    ) -> None:
        self.player = self.player or self._new_player()
        self.player.screen.set_track(track or FLAT_GROUND, self._live.driving.place)
        self.player.play(caption, vehicle, outcome, beside, looks)
        self._left_at = _standing(self._live.drive)
        self._follow_view()
        self.watching.emit(True)
        if x_ray:
            self.player.screen.set_x_ray(True)

    def _new_player(self) -> Player:
        player = Player(self._viewport, self._live)
        self._editing.cars_changed.connect(player.stop)
        player.stopped.connect(lambda: self.watching.emit(False))
        player.plots_due.connect(self.plots_due)
        self._view.changed.connect(self._follow_view)
        self._view.framing_asked.connect(player.screen.frame_car)
        return player

    def _follow_drive(self, drive: Drive) -> None:
        """A reset, a step or a scrub is something that the user wants to see."""
        if self.player and self.player.is_playing and _standing(drive) != self._left_at:
            (self.player.stop_paused if drive.is_rewound else self.player.stop)()
        self.plots_due.emit(self.watched or drive)

    def _follow_view(self) -> None:
        if self.player:
            self.player.screen.set_speed_unit(self._editing.speed_unit)
            self.player.screen.set_x_ray(self._view.x_ray)
            self.player.screen.set_generic_body(self._view.generic_body)
            self.player.screen.set_camera(self._view.camera)


def _standing(drive: Drive | None) -> object:
    return drive and (drive.resets, drive.time)
