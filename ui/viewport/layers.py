"""The layers of a picture. Each owns its programs and buffers, and draws one kind of thing."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import hypot, isfinite
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from physics.core.vectors import Vec3, clamp, cross, unit
from physics.world.ground import cast_ray
from ui.viewport.batch_buffers import BatchBuffers
from ui.viewport.camera import View
from ui.viewport.gl import GL
from ui.viewport.gpu import MeshBuffer, Program
from ui.viewport.mesh import SQUARE
from ui.viewport.scene import Scene, SceneCar
from ui.viewport.transforms import Array, placement
from ui.viewport.zones import ZonedMesh

DOWN = Vec3(0.0, -1.0, 0.0)
BEHIND_ALL = 0.999999  # A depth that only the sky lies beyond.
PATTERN_PERIOD = 40.0  # In cells. Every marking in ground.frag repeats within this.


@dataclass(frozen=True)
class Frame:
    scene: Scene
    view: View
    to_screen: Array
    pixel_size: float  # What one pixel of the interface spans at a depth of 1.
    buffers: BatchBuffers
    triangles: float  # How many of a user's may be drawn for a car, and for a scene.

    @property
    def haze_distance(self) -> float:
        return 0.2 * self.view.far

    @property
    def lift(self) -> float:
        """How much nearer the eye flat things are drawn, so that uneven ground cuts none."""
        return 0.07 if self.scene.ground.terrain.is_scene else 0.0

    @property
    def ground_below(self) -> Array:
        """The point of the ground's plane that lies beneath the eye."""
        plane, eye = self.scene.ground.plane, self.view.eye
        up = np.array(plane.axes.up)
        return np.asarray(eye - up * (up @ (eye - plane.center)))

    def from_eye(self, in_world: Array) -> Array:
        """A placement in the world, as the shaders' `model`."""
        model = in_world.copy()
        model[:3, 3] -= self.view.eye
        return model

    def use(self, program: Program, in_world: Array, **uniforms: ArrayLike) -> None:
        program.use(to_screen=self.to_screen, model=self.from_eye(in_world), **uniforms)

    def draw_in_view(self, buffer: MeshBuffer, zones: ZonedMesh) -> None:
        buffer.draw(zones.mesh, zones.in_view(self.to_screen, self.view.eye))


class Layer(Protocol):
    def draw(self, frame: Frame) -> None:
        """Finds the depth test, depth writing and culling on and blending off; leaves them so."""


@contextmanager
def translucent() -> Iterator[None]:
    GL.glEnable(GL.GL_BLEND)
    GL.glDepthMask(GL.GL_FALSE)
    yield
    GL.glDepthMask(GL.GL_TRUE)
    GL.glDisable(GL.GL_BLEND)


class GroundLayer:
    def __init__(self) -> None:
        self._program = Program("ground.vert", "ground.frag")
        self._depth_program = Program("prop.vert", "prop.frag")
        self._shadow_program = Program("cast_shadow.vert", "cast_shadow.frag")
        self._plane, self._patches, self._blocks, self._shadows = (MeshBuffer() for _ in range(4))

    def draw(self, frame: Frame) -> None:
        ground, view = frame.scene.ground, frame.view
        if ground.terrain.is_scene:
            return
        right, _, forward = axes = np.array(ground.plane.axes)
        across, _, along = axes @ (view.eye - np.array(ground.plane.center))
        cell = 1.0 if frame.scene.cars[0].proportions.size.z > 1.2 else 0.1
        plane, black = placement(frame.ground_below, axes, 0.6 * view.far), (0.0, 0.0, 0.0)
        frame.use(
            self._program,
            np.eye(4),
            base_colour=black,
            pattern_x=(*right / cell, across / cell % PATTERN_PERIOD),
            pattern_z=(*forward / cell, along / cell % PATTERN_PERIOD),
            haze_distance=frame.haze_distance,
            lanes=0.0,
        )
        # Patches lie exactly in the plane. At one depth the first drawn wins, so each pixel is
        # shaded once, and the plane's true depth is written afterwards.
        GL.glDepthRange(BEHIND_ALL, BEHIND_ALL)
        GL.glDepthFunc(GL.GL_LESS)
        self._patches.draw(ground.patches)
        frame.use(self._program, plane, base_colour=ground.plane_colour, lanes=1.0)
        self._plane.draw(SQUARE)
        GL.glDepthRange(0.0, 1.0)
        GL.glDepthFunc(GL.GL_ALWAYS)
        with translucent():
            frame.use(self._shadow_program, np.eye(4), haze_distance=frame.haze_distance)
            frame.draw_in_view(self._shadows, ground.props.shadows)
        GL.glColorMask(False, False, False, False)
        frame.use(self._depth_program, plane)
        self._plane.draw(SQUARE)
        GL.glColorMask(True, True, True, True)
        GL.glDepthFunc(GL.GL_LEQUAL)
        frame.use(self._program, np.eye(4), base_colour=black, lanes=0.0)
        frame.draw_in_view(self._blocks, ground.blocks)


class SkyLayer:
    """Fills what is still empty, so it comes after the ground and before anything see-through."""

    def __init__(self) -> None:
        self._program = Program("sky.vert", "sky.frag")
        self._screen = MeshBuffer()

    def draw(self, frame: Frame) -> None:
        self._program.use(
            from_screen=np.linalg.inv(frame.to_screen), ground_up=frame.scene.ground.plane.axes.up
        )
        self._screen.draw(SQUARE)


class ShadowLayer:
    """A soft patch on whatever lies beneath each car."""

    def __init__(self) -> None:
        self._program = Program("shadow.vert", "shadow.frag")
        self._square = MeshBuffer()

    def draw(self, frame: Frame) -> None:
        with translucent():
            for car in frame.scene.cars:
                if not car.is_ghost:
                    self._draw_under(car, frame)

    def _draw_under(self, car: SceneCar, frame: Frame) -> None:
        centre, size = car.centre, car.proportions.size
        span = hypot(*size)
        start, reach = Vec3(*centre.tolist()), 4.0 * span
        hit = cast_ray(frame.scene.ground.terrain.near(start, reach), start, DOWN, reach)
        if not isfinite(hit.distance):
            return
        up, body_axes = np.array(hit.normal), car.in_world[:3, :3]
        lengthwise = body_axes[:, 2 if abs(body_axes[:, 2] @ up) < 0.95 else 1]
        right = unit(cross(hit.normal, Vec3(*lengthwise.tolist())))
        axes = np.array([right, up, cross(right, hit.normal)])
        half = np.linalg.norm(axes @ body_axes * np.array(size) / 2, axis=1)
        gap = clamp((hit.distance - half[1]) / span, 0.0, 4.0)
        softness = size.x * (0.13 + 0.5 * gap)
        # The lift grows with distance to stay clear of the depth buffer's grain.
        spot = centre + hit.distance * np.array(DOWN) + up * 0.01 * frame.view.near
        frame.use(
            self._program,
            placement(spot, axes, half + 2.0 * softness),
            half_size=half[::2] / softness,
            lift=frame.lift,
            strength=0.8 * (1.0 - gap / 4.0) / (1.0 + 2.0 * gap),
        )
        self._square.draw(SQUARE)
