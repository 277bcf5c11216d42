"""Draws a scene into part of the current framebuffer."""

from ui.viewport.batch_buffers import BatchBuffers
from ui.viewport.camera import PICTURE_SPAN, View
from ui.viewport.car_layer import CarLayer
from ui.viewport.effect_layers import GizmoLayer, SkidMarkLayer, SmokeLayer
from ui.viewport.gl import GL
from ui.viewport.layers import Frame, GroundLayer, Layer, ShadowLayer, SkyLayer
from ui.viewport.path_layer import PathLayer
from ui.viewport.scene import Scene
from ui.viewport.scenery_layers import PropLayer, SignLayer
from ui.viewport.track_layer import TrackGlassLayer, TrackLayer


class Renderer:
    """Holds nothing but OpenGL objects, so a new context just needs a new renderer."""

    def __init__(self, buffers: BatchBuffers) -> None:
        self._buffers, track = buffers, TrackLayer()
        self._layers: list[Layer] = [
            *(GroundLayer(), PropLayer(), SignLayer(), track, SkyLayer()),
            *(SkidMarkLayer(), ShadowLayer(), PathLayer()),
            *(CarLayer(), TrackGlassLayer(track), SmokeLayer(), GizmoLayer()),
        ]

    def draw(
        self,
        scene: Scene,
        view: View,
        area: tuple[int, int, int, int],
        pixel_ratio: float,
        triangles: float,
    ) -> None:
        """`area` is left, bottom, width and height, in device pixels."""
        GL.glViewport(*area)
        GL.glScissor(*area)
        for feature in (GL.GL_SCISSOR_TEST, GL.GL_DEPTH_TEST, GL.GL_CULL_FACE):
            GL.glEnable(feature)
        GL.glDisable(GL.GL_BLEND)
        GL.glFrontFace(GL.GL_CW)
        GL.glDepthFunc(GL.GL_LEQUAL)
        # The picture's own alpha stays 1, or the window would show through it.
        GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ONE)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        pixel_size = pixel_ratio * PICTURE_SPAN / min(area[2:])
        frame = Frame(
            scene, view, view.to_screen(area[2] / area[3]), pixel_size, self._buffers, triangles
        )
        for layer in self._layers:
            layer.draw(frame)
        GL.glDisable(GL.GL_SCISSOR_TEST)
