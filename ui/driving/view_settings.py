"""How the scene is looked at, for the live viewport and for the one that plays a finished run."""

from PySide6.QtCore import QObject, Signal

from ui.viewport import Viewport
from ui.viewport.camera import Mode


class ViewSettings(QObject):
    changed = Signal()
    framing_asked = Signal()

    def __init__(self, viewport: Viewport) -> None:
        super().__init__(viewport)
        self._viewport = viewport
        self.camera, self.x_ray, self.is_split = next(iter(Mode)), False, True
        self.generic_body = False
        viewport.set_split(self.is_split)
        self.framing_asked.connect(viewport.frame_car)

    def set_camera(self, mode: Mode) -> None:
        self.camera = mode
        self._viewport.set_camera(mode)
        self.changed.emit()

    def next_camera(self) -> None:
        modes = list(Mode)
        self.set_camera(modes[(modes.index(self.camera) + 1) % len(modes)])

    def toggle_x_ray(self) -> None:
        self.x_ray = not self.x_ray
        self._viewport.set_x_ray(self.x_ray)
        self.changed.emit()

    def toggle_generic_body(self) -> None:
        self.generic_body = not self.generic_body
        self._viewport.set_generic_body(self.generic_body)
        self.changed.emit()

    def toggle_split(self) -> None:
        self.is_split = not self.is_split
        self._viewport.set_split(self.is_split)
