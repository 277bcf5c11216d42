"""Turns keys, which are on or off, into controls that a car can be driven with."""

from enum import Enum, auto

from physics.engine import controls_of
from physics.records import Records
from physics.vectors import clamp

PEDAL_RATE = 4.0  # Of full travel each second.
STEER_RATE = 2.5
CENTRING_RATE = 4.0
REST_SPEED = 0.5  # Below this the brake key selects reverse, and the other one first gear, m/s.


class Key(Enum):
    ACCELERATE = auto()
    BRAKE = auto()
    LEFT = auto()
    RIGHT = auto()
    HANDBRAKE = auto()


class Keyboard:
    def __init__(self) -> None:
        self.held: set[Key] = set()
        self._throttle = self._brake = self._steer = 0.0
        self._reverse = False

    def controls(self, dt: float, forward_speed: float) -> Records:
        """The controls for the next step. Ramps run on the car's clock, not the screen's."""
        ahead, back = Key.ACCELERATE in self.held, Key.BRAKE in self.held
        if back and not ahead and forward_speed < REST_SPEED:
            self._select(reverse=True)
        elif ahead and not back and forward_speed > -REST_SPEED:
            self._select(reverse=False)
        go, stop = (back, ahead) if self._reverse else (ahead, back)
        # A pedal lets go at once: any brake torque at all would hold a stopped wheel.
        self._throttle = min(self._throttle + PEDAL_RATE * dt, 1.0) if go else 0.0
        self._brake = min(self._brake + PEDAL_RATE * dt, 1.0) if stop else 0.0

        target = (Key.RIGHT in self.held) - (Key.LEFT in self.held)
        centring = (target - self._steer) * self._steer < 0.0
        reach = (CENTRING_RATE if centring else STEER_RATE) * dt
        self._steer += clamp(target - self._steer, -reach, reach)
        return controls_of(
            throttle=self._throttle,
            brake=self._brake,
            steer=self._steer,
            handbrake=Key.HANDBRAKE in self.held,
            reverse=self._reverse,
        )

    def _select(self, reverse: bool) -> None:
        if reverse != self._reverse:
            self._reverse, self._throttle, self._brake = reverse, 0.0, 0.0
