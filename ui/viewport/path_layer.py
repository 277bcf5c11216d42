"""Lines on the ground that show where a car went."""

import numpy as np

from ui.viewport.gl import GL
from ui.viewport.gpu import MeshBuffer, Program
from ui.viewport.layers import Frame, translucent


class PathLayer:
    """Drawn over the ground whatever its shape, so it comes before the cars."""

    def __init__(self) -> None:
        self._program, self._buffer = Program("stroke.vert", "stroke.frag"), MeshBuffer()

    def draw(self, frame: Frame) -> None:
        if frame.scene.paths is None:
            return
        for feature in (GL.GL_DEPTH_TEST, GL.GL_CULL_FACE):
            GL.glDisable(feature)
        with translucent():
            frame.use(self._program, np.eye(4), pixel_size=frame.pixel_size)
            self._buffer.draw(frame.scene.paths)
        for feature in (GL.GL_DEPTH_TEST, GL.GL_CULL_FACE):
            GL.glEnable(feature)
