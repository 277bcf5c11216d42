"""Where the scene is seen from."""

from dataclasses import dataclass
from enum import Enum
from math import atan, atan2, exp, hypot, radians, remainder, sqrt, tan, tau

import numpy as np

from physics.core.vectors import UP, Axes, Vec3, about, axes_of, clamp, compose
from physics.world.ground import FLAT, Terrain, height_above
from ui.viewport.scene import SceneCar
from ui.viewport.sight import clear_share
from ui.viewport.transforms import Array, ease, perspective, placement
from ui.viewport.wheel_poses import AXLE

FIELD_OF_VIEW = radians(42.0)  # Across the narrower way of the picture.
PICTURE_SPAN = 2.0 * tan(FIELD_OF_VIEW / 2)  # The same, as a length at a depth of 1.
PITCH_LIMITS = (radians(1.0), radians(89.9))
ZOOM_LIMITS = (0.4, 30.0)
ROAD_CAR_SPAN = 5.0  # The size of car for which the rates below are given, m.
TURN_LAG = 0.7  # Trailing the car's heading shows its side in a bend, s.
FASTEST_TURN = 2.0  # rad/s
HEIGHT_LAG = 0.25  # Lets the body be seen to bounce, s.
CLEARANCE = 0.3  # Between the eye and the ground, in heights of the car.
RISES = tuple(
    radians(each) for each in (0, 6, 12, 20, 30, 42)
)  # Tried in turn, to see over a hill.
RISE_LAG, SINK_LAG = 0.15, 0.8  # s
SCENE_SIGHT = 2000.0  # A scene is as large round a small car, m.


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


class Mode(Enum):
    CHASE = "Chase"
    BONNET = "Bonnet"
    TOP = "Top"
    ORBIT = "Orbit"


# The yaw from behind the car and the pitch, in degrees, and the zoom.
_FRAMINGS = {
    Mode.CHASE: (0.0, 10.5, 1.0),
    Mode.BONNET: (0.0, 4.0, 1.0),
    Mode.TOP: (0.0, 89.9, 1.7),
    Mode.ORBIT: (-125.0, 20.0, 1.0),
}


class Camera:
    """Goes with the car. Only on the bonnet does it roll and pitch, and in orbit it never turns."""

    def __init__(self) -> None:
        self._heading = self._height = self._rise = 0.0
        self.covered = 0.0  # The share of the picture's height that instruments take under the car.
        self.set_mode(Mode.CHASE)

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self.frame()
        self.snap()

    def frame(self) -> None:
        """Puts the car back in the middle, at its usual size. An orbit keeps its angle."""
        self._zoom = _FRAMINGS[self.mode][2]
        self._pan, self._gaze = np.zeros(2), np.zeros(2)
        if self.mode is not Mode.ORBIT:
            self._swing_back()

    def snap(self) -> None:
        """Goes straight to its place by the car when it is next followed."""
        self._swing_back()
        self._gaze, self._is_placed = np.zeros(2), False

    def _swing_back(self) -> None:
        self._yaw, self._pitch = map(radians, _FRAMINGS[self.mode][:2])

    def zoom(self, factor: float) -> None:
        self._zoom = clamp(self._zoom * factor, *ZOOM_LIMITS)

    def orbit(self, right: float, down: float) -> None:
        """Swings round the car, in radians."""
        self._yaw += right
        self._pitch = clamp(self._pitch + down, *PITCH_LIMITS)

    def look(self, right: float, down: float) -> None:
        """Turns where it stands, in radians."""
        self._gaze = np.array([self._gaze[0] + right, clamp(self._gaze[1] + down, -1.5, 1.5)])

    def pan(self, right: float, down: float) -> None:
        """Slides the picture by these shares of its narrower side."""
        self._pan += np.array([-right, down]) * PICTURE_SPAN * self._zoom

    def follow(self, car: SceneCar, seconds: float, terrain: Terrain = FLAT) -> None:
        was_placed = self._is_placed
        self._trail(car, seconds)
        wanted = 0.0
        if terrain.is_scene and self.mode is not Mode.BONNET:
            sights = (self._sight(car, rise) for rise in RISES)
            shares = (clear_share(terrain, *each[:2], _clearance(car)) for each in sights)
            wanted = next((rise for rise, s in zip(RISES, shares, strict=True) if s == 1.0), 0.0)
        lag = RISE_LAG if wanted > self._rise else SINK_LAG
        self._rise = wanted + (self._rise - wanted) * exp(-seconds / lag) * was_placed

    def _trail(self, car: SceneCar, seconds: float) -> None:
        height, span = float(car.centre[1]), hypot(*car.proportions.size)
        if car.moment is None or not self._is_placed:
            forward = car.in_world[:3, 2]
            self._heading, self._height = atan2(forward[0], forward[2]), height
            self._is_placed = car.moment is not None
            return
        pace = sqrt(ROAD_CAR_SPAN / span)  # Small things move faster, like short pendulums.
        seconds *= pace
        x, z = (0.0, 0.0) if self.mode is Mode.ORBIT else _way_to_face(car, brisk_speed=5.0 / pace)
        error = remainder(atan2(x, z) - self._heading, tau) * min(hypot(x, z), 1.0)
        lag = TURN_LAG / (1.0 + 3.0 * error**2)  # A hairpin must not leave the view side on.
        most = FASTEST_TURN * seconds
        self._heading += clamp(error * (1.0 - exp(-seconds / lag)), -most, most)
        behind = (self._height - height) * exp(-seconds / HEIGHT_LAG)
        self._height = height + clamp(behind, -0.15 * span, 0.15 * span)

    def view(self, car: SceneCar, terrain: Terrain) -> View:
        least_far = SCENE_SIGHT if terrain.is_scene else 0.0
        if self.mode is Mode.BONNET:
            return self._from_bonnet(car, far=max(400.0 * _usual_distance(car), least_far))
        focus, eye, distance = self._sight(car, self._rise)
        if terrain.is_scene:
            share = clear_share(terrain, focus, eye, _clearance(car))
            eye = focus + share * (eye - focus)
        else:  # A slope behind the car would otherwise swallow the camera.
            share, height = 1.0, height_above(terrain.plane, Vec3(*eye))
            eye += np.array(terrain.plane.axes.up) * max(_clearance(car) - height, 0.0)
        x, y, z = focus - eye
        axes = _facing(atan2(x, z) + self._gaze[0], atan2(-y, hypot(x, z)) + self._gaze[1])
        return View(eye, axes, 0.05 * share * distance, far=max(400.0 * distance, least_far))

    def _sight(self, car: SceneCar, rise: float) -> tuple[Array, Array, float]:
        """What is looked at, from where, and how far that is, if nothing is in the way."""
        size, usual = car.proportions.size, _usual_distance(car)
        distance, focus = self._zoom * usual * (1.0 + 0.4 * self.covered), car.centre
        if self._is_placed:
            focus[1] = self._height
        if self.mode is Mode.CHASE:
            focus[1] += 0.45 * size.y * min(self._zoom, 1.0) ** 2  # To show more of the road ahead.
        focus[1] -= 0.4 * self.covered * PICTURE_SPAN * distance
        pitch = min(self._pitch + rise, PITCH_LIMITS[1])
        right, up, forward = np.array(_facing(self._heading + self._yaw, pitch))
        focus += usual * (self._pan[0] * right + self._pan[1] * up)
        return focus, focus - distance * forward, distance

    def _from_bonnet(self, car: SceneCar, far: float) -> View:
        body, in_world = car.proportions, car.in_world
        windscreen = body.tail + body.style.cabin_base[1] * body.size.z
        seat = body.centre_x, body.belt + 0.6 * (body.roof - body.belt), windscreen, 1.0
        if car.model:
            seat = *car.model.seat, 1.0
        turn = np.array(_facing(self._yaw + self._gaze[0], self._pitch + self._gaze[1]))
        axes = Axes(*(Vec3(*axis) for axis in (turn @ in_world[:3, :3].T).tolist()))
        return View(in_world[:3] @ seat, axes, near=0.06 * body.size.z, far=far)


def _usual_distance(car: SceneCar) -> float:
    return 1.15 * hypot(*car.proportions.size) + 1.5 * car.proportions.size.y


def _clearance(car: SceneCar) -> float:
    return CLEARANCE * car.proportions.size.y


def _facing(yaw: float, pitch: float) -> Axes:
    return axes_of(compose(about(UP, yaw), about(AXLE, pitch)))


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
