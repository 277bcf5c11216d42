"""The OpenGL widget that a scene is drawn in."""

from PySide6.QtCore import Signal
from PySide6.QtOpenGLWidgets import QOpenGLWidget

from ui.viewport.camera import Camera
from ui.viewport.context import surface_format
from ui.viewport.gpu import ShaderError
from ui.viewport.renderer import Renderer
from ui.viewport.scene import Scene


class Canvas(QOpenGLWidget):
    failed = Signal(str)

    def __init__(self, scene: Scene, camera: Camera, samples: int) -> None:
        super().__init__()
        self.setFormat(surface_format(samples))
        self.panes = [(scene, camera)]  # From left to right.
        self._renderers: list[Renderer] = []  # One each, as they keep what they last drew.

    def initializeGL(self) -> None:
        """Runs again, with a new context, if the widget moves to another window."""
        try:
            self._renderers = [Renderer()]
        except ShaderError as error:
            self._renderers = []
            self.failed.emit(f"the graphics driver rejected a shader ({error})")

    def paintGL(self) -> None:
        pixels = self.size() * self.devicePixelRatioF()
        if not self._renderers or pixels.isEmpty():
            return
        count = len(self.panes)
        self._renderers += [Renderer() for _ in range(count - len(self._renderers))]
        for index, (scene, camera) in enumerate(self.panes):
            left, right = (pixels.width() * edge // count for edge in (index, index + 1))
            view = camera.view(scene.cars[0], scene.ground.plane)
            area = left, 0, right - left, pixels.height()
            self._renderers[index].draw(scene, view, area, self.devicePixelRatioF())
