"""Lines on the ground that show where a car went, and where a lap begins."""

import numpy as np

from ui.viewport.gl import GL
from ui.viewport.gpu import MeshBuffer, Program
from ui.viewport.layers import Frame, translucent


class PathLayer:
    """It comes before the cars. Only a scene's hills and walls hide it."""

    def __init__(self) -> None:
        self._program = Program("stroke.vert", "stroke.frag")
        self._buffers = MeshBuffer(), MeshBuffer()

    def draw(self, frame: Frame) -> None:
        meshes = frame.scene.paths, frame.scene.lap_line
        if all(mesh is None for mesh in meshes):
            return
        GL.glDisable(GL.GL_CULL_FACE)
        if not frame.lift:
            GL.glDisable(GL.GL_DEPTH_TEST)
        with translucent():
            frame.use(self._program, np.eye(4), pixel_size=frame.pixel_size, lift=frame.lift)
            for buffer, mesh in zip(self._buffers, meshes, strict=True):
                if mesh is not None:
                    buffer.draw(mesh)
        for feature in (GL.GL_DEPTH_TEST, GL.GL_CULL_FACE):
            GL.glEnable(feature)
