"""The OpenGL widget that a scene is drawn in."""

from time import perf_counter

from PySide6.QtCore import Signal
from PySide6.QtOpenGLWidgets import QOpenGLWidget

from ui.viewport.batch_buffers import BatchBuffers
from ui.viewport.camera import Camera
from ui.viewport.context import surface_format
from ui.viewport.detail import Allowance
from ui.viewport.gl import GL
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
        self._buffers, self.allowance = BatchBuffers(), Allowance()
        self.drawn = 0  # The triangles of users' meshes in the last frame.

    def initializeGL(self) -> None:
        """Runs again, with a new context, if the widget moves to another window."""
        self._buffers = BatchBuffers()
        try:
            self._renderers = [Renderer(self._buffers)]
        except ShaderError as error:
            self._renderers = []
            self.failed.emit(f"the graphics driver rejected a shader ({error})")

    def paintGL(self) -> None:
        pixels = self.size() * self.devicePixelRatioF()
        if not self._renderers or pixels.isEmpty():
            return
        count, began = len(self.panes), perf_counter()
        self._renderers += [Renderer(self._buffers) for _ in range(count - len(self._renderers))]
        ratio, triangles = self.devicePixelRatioF(), self.allowance.triangles / count
        for index, (scene, camera) in enumerate(self.panes):
            left, right = (pixels.width() * edge // count for edge in (index, index + 1))
            view = camera.view(scene.cars[0], scene.ground.terrain)
            area = left, 0, right - left, pixels.height()
            self._renderers[index].draw(scene, view, area, ratio, triangles)
        self.drawn = self._buffers.end_frame()
        if self.drawn:
            GL.glFinish()  # Until then, most of the work has only been asked for.
            self.allowance.count(perf_counter() - began, self.drawn)
