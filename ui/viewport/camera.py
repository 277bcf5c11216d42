"""Where the scene is seen from."""

from dataclasses import dataclass
from math import atan, atan2, exp, hypot, radians, remainder, sqrt, tan, tau

import numpy as np

from physics.ground import GroundShape, height_above
from physics.vectors import UP, Axes, Vec3, about, axes_of, clamp, compose
from ui.viewport.scene import AXLE, SceneCar
from ui.viewport.transforms import Array, ease, perspective, placement

FIELD_OF_VIEW = radians(42.0)  # Across the narrower way of the picture.
RESTING_PITCH = radians(10.5)
PITCH_LIMITS = (radians(1.0), radians(85.0))
ZOOM_LIMITS = (0.6, 12.0)
ROAD_CAR_SPAN = 5.0  # The size of car for which the rates below are given, m.
TURN_LAG = 0.7  # Trailing the car's heading shows its side in a bend, s.
FASTEST_TURN = 2.0  # rad/s
HEIGHT_LAG = 0.25  # Lets the body be seen to bounce, s.


@dataclass(frozen=True)
class View:
    eye: Array
    axes: Axes
    near: float
    far: float

    def to_screen(self, aspect: float) -> Array:
        """For points measured from the eye, which keeps 32-bit floats exact far from the origin."""
        upright_angle = 2.0 * atan(tan(FIELD_OF_VIEW / 2) / min(aspect, 1.0))
        lens = perspective(upright_angle, aspect, self.near, self.far)
        return lens @ placement(0.0, self.axes).T


class ChaseCamera:
    """Follows from behind, and never rolls or pitches with the car."""

    def __init__(self) -> None:
        self._zoom = 1.0
        self._heading = self._height = 0.0
        self.snap()

    def snap(self) -> None:
        """Goes straight behind the car when it is next followed."""
        self._look_yaw, self._pitch = 0.0, RESTING_PITCH
        self._is_placed = False

    def zoom(self, factor: float) -> None:
        self._zoom = clamp(self._zoom * factor, *ZOOM_LIMITS)

    def look(self, right: float, down: float) -> None:
        """Swings round the car, in radians."""
        self._look_yaw += right
        self._pitch = clamp(self._pitch + down, *PITCH_LIMITS)

    def follow(self, car: SceneCar, seconds: float) -> None:
        height, span = float(car.centre[1]), hypot(*car.proportions.size)
        if car.moment is None or not self._is_placed:
            forward = car.in_world[:3, 2]
            self._heading, self._height = atan2(forward[0], forward[2]), height
            self._is_placed = car.moment is not None
            return
        pace = sqrt(ROAD_CAR_SPAN / span)  # Small things move faster, like short pendulums.
        seconds *= pace
        x, z = _way_to_face(car, brisk_speed=5.0 / pace)
        error = remainder(atan2(x, z) - self._heading, tau) * min(hypot(x, z), 1.0)
        lag = TURN_LAG / (1.0 + 3.0 * error**2)  # A hairpin must not leave the view side on.
        most = FASTEST_TURN * seconds
        self._heading += clamp(error * (1.0 - exp(-seconds / lag)), -most, most)
        behind = (self._height - height) * exp(-seconds / HEIGHT_LAG)
        self._height = height + clamp(behind, -0.15 * span, 0.15 * span)

    def view(self, car: SceneCar, plane: GroundShape) -> View:
        size = car.proportions.size
        distance = self._zoom * (1.15 * hypot(*size) + 1.5 * size.y)
        focus = car.centre
        if self._is_placed:
            focus[1] = self._height
        focus[1] += 0.45 * size.y * min(self._zoom, 1.0) ** 2  # To show more of the road ahead.
        yaw = about(UP, self._heading + self._look_yaw)
        eye = focus - distance * np.array(axes_of(compose(yaw, about(AXLE, self._pitch))).forward)
        # A slope behind the car would otherwise swallow the camera.
        eye += np.array(plane.axes.up) * max(0.3 * size.y - height_above(plane, Vec3(*eye)), 0.0)
        x, y, z = focus - eye
        axes = axes_of(compose(about(UP, atan2(x, z)), about(AXLE, atan2(-y, hypot(x, z)))))
        return View(eye, axes, near=0.05 * distance, far=400.0 * distance)


def _way_to_face(car: SceneCar, brisk_speed: float) -> tuple[float, float]:
    """A level direction as x and z, which is short when there is no good reason to turn.

    At speed the path counts for more than the nose, so a spin or a roll leaves the view steady.
    """
    axes = car.in_world[:3, :3]
    nose = axes[::2, 2] * ease(0.3, 0.8, axes[1, 1])
    if car.moment is None or car.is_in_reverse:
        return nose[0], nose[1]
    body = car.moment.body
    travel = np.array([body.vx, body.vz]) / brisk_speed
    sliding_backwards = ease(0.0, -brisk_speed, body.forward_speed)
    x, z = nose * (1.0 - sliding_backwards) + travel * ease(0.3, 1.5, hypot(*travel))
    return x, z
