"""The layers that lie over the solid scene: rubber, smoke, the x-ray, arrows and markers."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtGui import QColor

from ui.viewport.aero_arrows import aero_strokes
from ui.viewport.gl import GL
from ui.viewport.gpu import MeshBuffer, Program
from ui.viewport.handles import handle_strokes
from ui.viewport.layers import Frame, translucent
from ui.viewport.mesh import BALL
from ui.viewport.scene import SceneCar
from ui.viewport.strokes import Stroke, stroke_mesh
from ui.viewport.transforms import placement
from ui.viewport.x_ray import x_ray_strokes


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
        if any(car.is_x_rayed for car in frame.scene.cars):
            return  # It would hide the wheels just when they matter.
        axes = frame.view.axes
        with translucent():
            frame.use(self._program, np.eye(4), right=axes.right, up=axes.up)
            self._buffer.draw(frame.scene.smoke.mesh)


class GizmoLayer:
    """These lie mostly inside the body, so they are drawn through everything."""

    def __init__(self) -> None:
        self._ball_program, self._ball = Program("mesh.vert", "marker.frag"), MeshBuffer()
        self._line_program, self._lines = Program("stroke.vert", "stroke.frag"), MeshBuffer()

    def draw(self, frame: Frame) -> None:
        GL.glDisable(GL.GL_DEPTH_TEST)
        for car in frame.scene.cars:
            if car.is_ghost:
                continue
            if arrows := list(aero_strokes(car)):
                self._draw_lines(arrows, car, frame)
            if car.is_x_rayed:
                self._draw_lines(x_ray_strokes(car), car, frame)
            for marker in car.markers:
                tint = QColor(marker.colour)
                frame.use(
                    self._ball_program,
                    car.in_world @ placement(marker.position, np.eye(3), car.marker_radius),
                    tint=(tint.redF(), tint.greenF(), tint.blueF()),
                    quartered=marker.number is None,
                )
                self._ball.draw(BALL)
            if car.selected:
                self._draw_lines(handle_strokes(car, frame.view), car, frame)
        GL.glEnable(GL.GL_DEPTH_TEST)

    def _draw_lines(self, strokes: Iterable[Stroke], car: SceneCar, frame: Frame) -> None:
        GL.glDisable(GL.GL_CULL_FACE)
        with translucent():
            frame.use(self._line_program, car.in_world, pixel_size=frame.pixel_size)
            self._lines.draw(stroke_mesh(strokes))
        GL.glEnable(GL.GL_CULL_FACE)
