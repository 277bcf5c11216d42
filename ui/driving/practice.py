"""Auto Drive's practice, which for some cars takes seconds, off the window's thread."""

from functools import partial

from PySide6.QtCore import QObject

from physics.car.vehicle import Vehicle
from physics.world.ground import Terrain
from ui.jobs import UNSEEN_SECONDS
from ui.tasks import Tasks
from workbench.common.recent import Recent
from workbench.driving.lap_practice import Practised, practise
from workbench.tracks.track import LapLine


class PracticeTasks(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks, self._found = Tasks(self), Recent[Practised](8)

    def result(self, vehicle: Vehicle, terrain: Terrain, lap: LapLine) -> Practised | None:
        """Starts the practice, and gives None until it has ended."""
        key, patience = (vehicle, terrain, lap), 0.0
        if not (self._found.kept(key) or key in self._tasks.pending):
            keep, patience = partial(self._keep, key), UNSEEN_SECONDS
            self._tasks.submit(key, lambda _: practise(*key), keep, lambda _: keep(Practised()))
        self._tasks.wait_for(key, patience)
        return self._found.kept(key)

    def _keep(self, key: tuple[Vehicle, Terrain, LapLine], found: Practised) -> None:
        self._found.get(key, lambda: found)
