"""From held keys to controls. The stepper then ramps them, on the car's clock."""

from enum import Enum, auto

from physics.engine import controls_of
from physics.records import Records

REST_SPEED = 0.5  # Below this the brake key selects reverse, and the other one first gear, m/s.


class Key(Enum):
    ACCELERATE = auto()
    BRAKE = auto()
    LEFT = auto()
    RIGHT = auto()
    HANDBRAKE = auto()
    SHIFT_UP = auto()
    SHIFT_DOWN = auto()


class Keyboard:
    def __init__(self) -> None:
        self._held: set[Key] = set()
        self._tapped: set[Key] = set()
        self.reverse = False

    @property
    def held(self) -> set[Key]:
        return self._held

    @held.setter
    def held(self, keys: set[Key]) -> None:
        self._held = keys
        self._tapped |= keys & {Key.SHIFT_UP, Key.SHIFT_DOWN}  # A tap between two steps counts.

    def controls(self, forward_speed: float) -> Records:
        keys, self._tapped = self._held | self._tapped, set()
        ahead, back = Key.ACCELERATE in keys, Key.BRAKE in keys
        if back and not ahead and forward_speed < REST_SPEED:
            self.reverse = True
        elif ahead and not back and forward_speed > -REST_SPEED:
            self.reverse = False
        return controls_of(
            throttle=back if self.reverse else ahead,
            brake=ahead if self.reverse else back,
            steer=(Key.RIGHT in keys) - (Key.LEFT in keys),
            handbrake=Key.HANDBRAKE in keys,
            reverse=self.reverse,
            shift=(Key.SHIFT_UP in keys) - (Key.SHIFT_DOWN in keys),
        )
