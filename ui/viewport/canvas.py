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
        self._scene, self._camera = scene, camera
        self._renderer: Renderer | None = None

    def initializeGL(self) -> None:
        """Runs again, with a new context, if the widget moves to another window."""
        try:
            self._renderer = Renderer()
        except ShaderError as error:
            self._renderer = None
            self.failed.emit(f"the graphics driver rejected a shader ({error})")

    def paintGL(self) -> None:
        pixels = self.size() * self.devicePixelRatioF()
        if self._renderer and not pixels.isEmpty():
            view = self._camera.view(self._scene.cars[0], self._scene.ground.plane)
            area = 0, 0, pixels.width(), pixels.height()
            self._renderer.draw(self._scene, view, area, self.devicePixelRatioF())
