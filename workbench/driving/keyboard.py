"""From held keys to controls. The stepper then ramps them, on the car's clock."""

from enum import Enum, auto

from physics.core.records import Records
from physics.sim.engine import controls_of

REST_SPEED = 0.5  # Below this the brake key selects reverse, and the other one first gear, m/s.


class Key(Enum):
    ACCELERATE = auto()
    BRAKE = auto()
    LEFT = auto()
    RIGHT = auto()
    HANDBRAKE = auto()
    SHIFT_UP = auto()
    SHIFT_DOWN = auto()


class Pedals:
    """Ahead and back are the throttle and the brake, and swap over in reverse."""

    def __init__(self) -> None:
        self.reverse = False

    def press(self, ahead: float, back: float, forward_speed: float) -> dict[str, float]:
        if back and not ahead and forward_speed < REST_SPEED:
            self.reverse = True
        elif ahead and not back and forward_speed > -REST_SPEED:
            self.reverse = False
        throttle, brake = (back, ahead) if self.reverse else (ahead, back)
        return {"throttle": throttle, "brake": brake, "reverse": self.reverse}


class Keyboard:
    def __init__(self) -> None:
        self._held: set[Key] = set()
        self._tapped: set[Key] = set()
        self.pedals = Pedals()

    @property
    def held(self) -> set[Key]:
        return self._held

    @held.setter
    def held(self, keys: set[Key]) -> None:
        self._held = keys
        self._tapped |= keys & {Key.SHIFT_UP, Key.SHIFT_DOWN}  # A tap between two steps counts.

    @property
    def is_touched(self) -> bool:
        return bool(self._held or self._tapped)

    def controls(self, forward_speed: float) -> Records:
        keys, self._tapped = self._held | self._tapped, set()
        return controls_of(
            **self.pedals.press(Key.ACCELERATE in keys, Key.BRAKE in keys, forward_speed),
            steer=(Key.RIGHT in keys) - (Key.LEFT in keys),
            handbrake=Key.HANDBRAKE in keys,
            shift=(Key.SHIFT_UP in keys) - (Key.SHIFT_DOWN in keys),
        )
