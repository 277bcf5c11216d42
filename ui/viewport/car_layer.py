"""The layer of the cars, in our generic body or in their own models."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext

import numpy as np

from ui.viewport.gl import GL
from ui.viewport.gpu import MeshBuffer, Program
from ui.viewport.layers import Frame, translucent
from ui.viewport.models.car import CarModel
from ui.viewport.models.materials import Cover
from ui.viewport.scene import PAINT, SceneCar
from ui.viewport.transforms import Array, ease
from ui.viewport.wheel_mesh import WHEEL
from ui.viewport.wheel_poses import WheelPose

X_RAY_OPACITY, GHOST_OPACITY = 0.22, 0.4
TINT = 0.7  # How much of its paint a model takes on, unless it is A's.
BODY_GLOSS, WHEEL_GLOSS = 0.6, 0.15
GHOST_SHARE = 0.25  # Of the triangles that a car may have.


class CarLayer:
    def __init__(self) -> None:
        self._body_program = Program("mesh.vert", "body.frag")
        self._wheel_program = Program("mesh.vert", "wheel.frag")
        self._model_programs: dict[tuple[str, ...], Program] = {}
        self._bodies: defaultdict[int, MeshBuffer] = defaultdict(MeshBuffer)
        self._wheel = MeshBuffer()

    def draw(self, frame: Frame) -> None:
        def turn(car: SceneCar) -> tuple[bool, float]:
            is_clear = car.is_ghost or car.is_x_rayed
            return is_clear, -float(np.linalg.norm(car.centre - frame.view.eye))

        for index, car in sorted(enumerate(frame.scene.cars), key=lambda each: turn(each[1])):
            if (opacity := _opacity(car, frame)) < 0.01:
                continue
            poses = car.wheel_poses(frame.scene.ground.terrain)
            with translucent() if opacity < 1.0 else nullcontext():
                if not car.model:
                    self._draw_body(car, self._bodies[index], opacity, frame)
                self._draw_wheels(car, poses, opacity**0.5, frame)
            if car.model:
                self._draw_model(car, car.model, poses, opacity, frame)

    def _draw_body(self, car: SceneCar, body: MeshBuffer, opacity: float, frame: Frame) -> None:
        style = car.proportions.style
        frame.use(
            self._body_program,
            car.in_world,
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

    def _draw_wheels(
        self, car: SceneCar, poses: Sequence[WheelPose], opacity: float, frame: Frame
    ) -> None:
        in_world = car.in_world
        frame.use(self._wheel_program, in_world, opacity=opacity)
        for pose in poses:
            if pose.own is None:
                # Sharp spokes would seem to stand still or run backwards at speed.
                blur = ease(10.0, 45.0, abs(pose.spin_rate))
                self._wheel_program.use(model=frame.from_eye(in_world @ pose.in_body), blur=blur)
                self._wheel.draw(WHEEL)

    def _draw_model(
        self,
        car: SceneCar,
        model: CarModel,
        poses: Sequence[WheelPose],
        opacity: float,
        frame: Frame,
    ) -> None:
        in_world, batches = car.in_world, model.batches
        levels = model.levels_within(frame.triangles * (GHOST_SHARE if car.is_ghost else 1.0))
        wheels = [(1 + p.own, in_world @ p.in_body) for p in poses if p.own is not None]
        buffer = frame.buffers.bound(batches)
        tint = (*car.paint, 0.0 if car.paint == PAINT else TINT)

        def draw(parts: Sequence[tuple[int, Array]], covers: Sequence[Cover], alpha: float) -> None:
            for shape, place in parts:
                start, number = batches.spans[shape, levels[shape]]
                gloss, used = WHEEL_GLOSS if shape else BODY_GLOSS, None
                for material, first, count in batches.runs[start : start + number].tolist():
                    cover, picture = batches.materials[material]
                    if cover not in covers:
                        continue
                    if (program := self._program(bool(picture), cover)) is not used:
                        frame.use(used := program, place, tint=tint, opacity=alpha, gloss=gloss)
                    if picture:
                        buffer.bind_picture(picture)
                    buffer.draw(first, count)

        body, solid = [(0, in_world)], (Cover.OPAQUE, Cover.CUT_OUT)
        if opacity == 1.0:
            draw(body + wheels, solid, 1.0)
            with translucent():
                draw(body + wheels, [Cover.BLENDED], 1.0)
            return
        # Only the nearest surface is blended: a model's many layers would add up to a solid.
        for parts, alpha in ((wheels, opacity**0.5), (body, opacity)):
            GL.glColorMask(False, False, False, False)
            draw(parts, list(Cover), alpha)
            GL.glColorMask(True, True, True, True)
            with translucent():
                draw(parts, list(Cover), alpha)

    def _program(self, is_textured: bool, cover: Cover) -> Program:
        """Software OpenGL pays for a branch that is not taken, so each case has its own."""
        names = ("TEXTURED",) * is_textured + ("CUT_OUT",) * (cover is Cover.CUT_OUT)
        if names not in self._model_programs:
            self._model_programs[names] = Program("model.vert", "model.frag", *names)
        return self._model_programs[names]


def _opacity(car: SceneCar, frame: Frame) -> float:
    opacity = X_RAY_OPACITY if car.is_x_rayed else GHOST_OPACITY if car.is_ghost else 1.0
    if car.is_ghost:
        leader = frame.scene.cars[0]
        if car.proportions == leader.proportions:
            # Two bodies of one shape in one place would flicker through each other.
            opacity *= float(ease(0.02, 0.4, np.linalg.norm(car.centre - leader.centre)))
        # One at the lens would fill the picture.
        lengths_away = np.linalg.norm(car.centre - frame.view.eye) / car.proportions.size.z
        opacity *= float(ease(0.7, 1.4, lengths_away))
    return opacity
