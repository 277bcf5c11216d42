"""The layers of a picture. Each owns its programs and buffers, and draws one kind of thing."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from math import hypot, isfinite
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from physics.ground import cast_ray
from physics.vectors import Vec3, clamp, cross, unit
from ui.viewport.camera import View
from ui.viewport.gl import GL
from ui.viewport.gpu import MeshBuffer, Program
from ui.viewport.mesh import SQUARE
from ui.viewport.scene import Scene, SceneCar
from ui.viewport.transforms import Array, ease, placement
from ui.viewport.wheel_mesh import WHEEL

DOWN = Vec3(0.0, -1.0, 0.0)
X_RAY_OPACITY, GHOST_OPACITY = 0.22, 0.4
PATTERN_PERIOD = 40.0  # In cells. Every marking in ground.frag repeats within this.


@dataclass(frozen=True)
class Frame:
    scene: Scene
    view: View
    to_screen: Array
    pixel_size: float  # What one pixel of the interface spans at a depth of 1.

    def from_eye(self, in_world: Array) -> Array:
        """A placement in the world, as the shaders' `model`."""
        model = in_world.copy()
        model[:3, 3] -= self.view.eye
        return model

    def use(self, program: Program, in_world: Array, **uniforms: ArrayLike) -> None:
        program.use(to_screen=self.to_screen, model=self.from_eye(in_world), **uniforms)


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


class CarLayer:
    def __init__(self) -> None:
        self._body_program = Program("mesh.vert", "body.frag")
        self._wheel_program = Program("mesh.vert", "wheel.frag")
        self._bodies: defaultdict[int, MeshBuffer] = defaultdict(MeshBuffer)
        self._wheel = MeshBuffer()

    def draw(self, frame: Frame) -> None:
        for index, car in enumerate(frame.scene.cars):
            with translucent() if car.is_x_rayed or car.is_ghost else nullcontext():
                self._draw_car(car, self._bodies[index], frame)

    def _draw_car(self, car: SceneCar, body: MeshBuffer, frame: Frame) -> None:
        in_world, style = car.in_world, car.proportions.style
        opacity = X_RAY_OPACITY if car.is_x_rayed else GHOST_OPACITY if car.is_ghost else 1.0
        if car.is_ghost and car.proportions == (leader := frame.scene.cars[0]).proportions:
            # Two bodies of one shape in one place would flicker through each other.
            opacity *= float(ease(0.02, 0.4, float(np.linalg.norm(car.centre - leader.centre))))
        frame.use(
            self._body_program,
            in_world,
            paint=car.paint,
            opacity=opacity,
            braking=car.is_braking,
            reversing=car.is_in_reverse,
            side_glass_from=style.side_glass_from,
            door_pillar=style.door_pillar,
            door=style.door,
            bed_to=2.0 * style.bed_to - 1.0,
        )
        body.draw(car.body)
        frame.use(self._wheel_program, in_world, opacity=opacity**0.5)
        for pose in car.wheel_poses():
            # Sharp spokes would seem to stand still or run backwards at speed.
            blur = ease(10.0, 45.0, abs(pose.spin_rate))
            self._wheel_program.use(model=frame.from_eye(in_world @ pose.in_body), blur=blur)
            self._wheel.draw(WHEEL)


class GroundLayer:
    def __init__(self) -> None:
        self._program = Program("ground.vert", "ground.frag")
        self._plane, self._patches, self._blocks = MeshBuffer(), MeshBuffer(), MeshBuffer()

    def draw(self, frame: Frame) -> None:
        ground, view = frame.scene.ground, frame.view
        right, up, forward = axes = np.array(ground.plane.axes)
        across, height, along = axes @ (view.eye - np.array(ground.plane.center))
        cell = 1.0 if frame.scene.cars[0].proportions.size.z > 1.2 else 0.1
        frame.use(
            self._program,
            placement(view.eye - height * up, axes, 0.6 * view.far),
            base_colour=ground.plane_colour,
            pattern_x=(*right / cell, across / cell % PATTERN_PERIOD),
            pattern_z=(*forward / cell, along / cell % PATTERN_PERIOD),
            haze_distance=0.07 * view.far,
            lanes=1.0,
        )
        # Patches lie exactly in the plane, so their order decides and not their depth.
        GL.glDepthFunc(GL.GL_ALWAYS)
        self._plane.draw(SQUARE)
        frame.use(self._program, np.eye(4), base_colour=(0.0, 0.0, 0.0), lanes=0.0)
        self._patches.draw(ground.patches)
        GL.glDepthFunc(GL.GL_LEQUAL)
        self._blocks.draw(ground.blocks)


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
            strength=0.8 * (1.0 - gap / 4.0) / (1.0 + 2.0 * gap),
        )
        self._square.draw(SQUARE)
