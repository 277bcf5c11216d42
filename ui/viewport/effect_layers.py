"""The layers that lie over the solid scene: rubber, smoke and markers."""

import numpy as np

from ui.viewport.gpu import GL, MeshBuffer, Program
from ui.viewport.layers import Frame, translucent
from ui.viewport.mesh import BALL
from ui.viewport.transforms import placement

MARKER_RADIUS = 0.055  # Of the car's width.


class SkidMarkLayer:
    def __init__(self) -> None:
        self._program, self._buffer = Program("skid.vert", "skid.frag"), MeshBuffer()

    def draw(self, frame: Frame) -> None:
        with translucent():
            frame.use(self._program, np.eye(4))
            self._buffer.draw(frame.scene.marks.mesh)


class SmokeLayer:
    """Puffs are all of one colour, so they need no sorting."""

    def __init__(self) -> None:
        self._program, self._buffer = Program("smoke.vert", "smoke.frag"), MeshBuffer()

    def draw(self, frame: Frame) -> None:
        axes = frame.view.axes
        with translucent():
            frame.use(self._program, np.eye(4), right=axes.right, up=axes.up)
            self._buffer.draw(frame.scene.smoke.mesh)


class DownforceLayer:
    """The points are usually inside the body, so they are drawn through it."""

    def __init__(self) -> None:
        self._program, self._ball = Program("mesh.vert", "marker.frag"), MeshBuffer()

    def draw(self, frame: Frame) -> None:
        GL.glDisable(GL.GL_DEPTH_TEST)
        for car in frame.scene.cars:
            air, radius = car.vehicle.aerodynamics, MARKER_RADIUS * car.proportions.size.x
            for point in air.downforce_points if air else ():
                frame.use(
                    self._program, car.in_world @ placement(point.position, np.eye(3), radius)
                )
                self._ball.draw(BALL)
        GL.glEnable(GL.GL_DEPTH_TEST)
