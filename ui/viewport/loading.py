"""Gets users' models ready to draw, off the window's thread."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from physics.core.vectors import Vec3
from ui.tasks import Tasks
from ui.viewport.models.cached_scenery import CachedScenery
from ui.viewport.models.car import CarModel, car_model
from ui.viewport.models.scenery import SceneryModel
from ui.viewport.models.top_view import TopView, top_view
from ui.viewport.transforms import Array
from workbench.meshes.looks import CarLooks, Piece

Looks = Callable[[], CarLooks]
QUICK_TRIANGLES = 200_000  # Of a larger scene, what is near the start comes first.
KEPT = 3  # Models that are at hand, so that swapping A and B never shows our body.


class Models(QObject):
    """Each is None until it is ready."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._car_tasks, self._scene_tasks = Tasks(self), Tasks(self)
        self._looks: dict[str, Looks | None] = {}
        self._lately: dict[Looks | None, CarModel | None] = {}
        self._pieces: tuple[Piece, ...] = ()
        self.cars: dict[str, CarModel | None] = {}  # By letter.
        self.scenery: SceneryModel | None = None
        self.top_view: TopView | None = None

    @property
    def awaits_scenery(self) -> bool:
        return "scenery" in self._scene_tasks.pending

    def set_looks(self, letter: str, looks: Looks | None) -> None:
        if looks == self._looks.get(letter):
            return
        self._car_tasks.cancel(letter)
        self._looks[letter], self.cars[letter] = looks, self._lately.get(looks)
        if looks and looks not in self._lately:
            take = partial(self._take_car, letter, looks)
            self._car_tasks.submit(letter, lambda _: car_model(looks()), take)

    def set_scenery(self, pieces: tuple[Piece, ...], start: Vec3) -> None:
        if pieces is self._pieces:
            return
        tasks, spot = self._scene_tasks, np.array(start)
        tasks.cancel(*tasks.pending)
        self._pieces, self.scenery, self.top_view = pieces, None, None
        scenery = CachedScenery(pieces)
        if sum(len(piece.mesh.triangles) for piece in pieces) > QUICK_TRIANGLES:
            tasks.submit("nearby", partial(scenery.nearby, spot), self._take_nearby)
        if pieces:
            tasks.submit("scenery", scenery.whole, partial(self._take_scenery, spot))

    def wait(self) -> None:
        """For a picture that must show them."""
        for tasks in (self._car_tasks, self._scene_tasks):
            while tasks.pending:
                tasks.wait_for(next(iter(tasks.pending)))

    def _take_car(self, letter: str, looks: Looks, model: CarModel | None) -> None:
        self.cars[letter] = model
        self._lately = dict([*self._lately.items(), (looks, model)][-KEPT:])
        self.changed.emit()

    def _take_nearby(self, model: SceneryModel | None) -> None:
        self.scenery = self.scenery or model
        self.changed.emit()

    def _take_scenery(self, start: Array, model: SceneryModel) -> None:
        self.scenery, work = model, partial(top_view, model, start)
        self._scene_tasks.submit("top view", work, self._take_top_view)
        self.changed.emit()

    def _take_top_view(self, view: TopView) -> None:
        self.top_view = view
        self.changed.emit()
