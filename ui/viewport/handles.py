"""Axis handles on a marker: what is drawn, what the pointer is over, and where a drag leads."""

from collections.abc import Iterator
from math import floor, log10
from typing import NamedTuple

import numpy as np

from physics.core.vectors import Vec3
from ui.viewport.camera import View
from ui.viewport.scene import Marker, SceneCar
from ui.viewport.strokes import Stroke, arrow
from ui.viewport.transforms import Array

AXIS_COLOURS = ("#DB3E1D", "#9AF348", "#3A7AF8")  # Unity's.
HELD_COLOUR = "#F6F232"
HANDLE_LENGTH = 0.15  # Of the distance from the eye, so that it keeps its size on the screen.
REACH_PIXELS = 8.0
LONGEST_DRAG = 2.0  # In lengths of the car: near an axis's vanishing point a pixel is a long way.


class Grip(NamedTuple):
    marker: Marker
    axes: tuple[int, ...]  # One for an arrow; for the ball, the two that face the camera.


def _arrows(car: SceneCar, marker: Marker, view: View) -> Array:
    in_world = car.in_world[:3] @ (*marker.position, 1.0)
    return np.asarray(np.eye(3) * HANDLE_LENGTH * np.linalg.norm(in_world - view.eye))


def handle_strokes(car: SceneCar, view: View) -> Iterator[Stroke]:
    if (marker := car.selected_marker) and not marker.lock:
        for axis, reach in enumerate(_arrows(car, marker, view)):
            colour = HELD_COLOUR if axis in car.lit_axes else AXIS_COLOURS[axis]
            yield from arrow(np.array(marker.position), reach, colour, 0.22 * reach[axis])


class Lens:
    """From a car's own axes to the pixels of a picture, as they stood at one moment."""

    def __init__(self, car: SceneCar, view: View, width: int, height: int, left: int = 0) -> None:
        self.car, self._view = car, view
        model = car.in_world
        model[:3, 3] -= view.eye
        x, y = width / 2, height / 2
        to_pixels = np.array([[x, 0.0, 0.0, left + x], [0.0, -y, 0.0, y], [0.0, 0.0, 0.0, 1.0]])
        self._matrix = to_pixels @ view.to_screen(width / height) @ model

    def pixel(self, point: Vec3 | Array) -> Array:
        """NaN for a point behind the camera, which is then near to nothing."""
        seen = self._matrix @ (*point, 1.0)
        return np.asarray(seen[:2] / seen[2]) if seen[2] > self._view.near else np.full(2, np.nan)

    def grip_at(self, pointer: Array) -> Grip | None:
        found: list[tuple[float, Grip]] = []
        facing = tuple(sorted(np.argsort(np.abs(self._matrix[2, :3]))[:2].tolist()))
        for marker in self.car.markers:
            middle = self.pixel(marker.position)
            rim = self.car.marker_radius * np.eye(3)[facing[0]] + marker.position
            gap = np.linalg.norm(pointer - middle)
            if gap <= max(float(np.linalg.norm(self.pixel(rim) - middle)), REACH_PIXELS):
                found.append((float(gap), Grip(marker, facing)))
        if (selected := self.car.selected_marker) and not selected.lock:
            start = self.pixel(selected.position)
            for axis, reach in enumerate(_arrows(self.car, selected, self._view)):
                shaft = self.pixel(reach + selected.position) - start
                share = np.clip(
                    (pointer - start) @ shaft / max(float(shaft @ shaft), 1.0), 0.3, 1.0
                )
                if (gap := np.linalg.norm(pointer - start - share * shaft)) <= REACH_PIXELS:
                    found.append((float(gap), Grip(selected, (axis,))))
        return min(found, key=lambda each: each[0])[1] if found else None

    def dragged(self, grip: Grip, start: Array, end: Array) -> Vec3 | None:
        """The marker's new place; None when the pointer has left what can be seen of its axes."""
        moved, length = (
            self._along(grip, end) - self._along(grip, start),
            self.car.proportions.size.z,
        )
        if not np.linalg.norm(moved) < LONGEST_DRAG * length:
            return None
        place, digits = list(grip.marker.position), 3 - floor(log10(length))
        for axis, distance in zip(grip.axes, moved.tolist(), strict=True):
            place[axis] = round(place[axis] + distance, digits)
        return Vec3(*place)

    def _along(self, grip: Grip, pointer: Array) -> Array:
        """How far along each of the grip's axes lies the point that is seen nearest the pointer."""
        origin, steps = self._matrix @ (*grip.marker.position, 1.0), self._matrix[:, grip.axes]
        slopes = steps[:2] - np.outer(pointer, steps[2])
        distances = np.linalg.lstsq(slopes, pointer * origin[2] - origin[:2], rcond=None)[0]
        return np.asarray(distances if origin[2] + steps[2] @ distances > 0 else distances * np.nan)
