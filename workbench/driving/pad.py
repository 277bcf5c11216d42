"""From a gamepad's sticks and buttons to controls, which are analogue and pass through no ramp."""

from math import copysign
from typing import NamedTuple

from physics.core.records import Records
from physics.sim.engine import controls_of
from workbench.driving.keyboard import Pedals

STICK_DEAD_ZONE, TRIGGER_DEAD_ZONE = 0.15, 0.05


class PadState(NamedTuple):
    ahead: float = 0.0
    back: float = 0.0
    steer: float = 0.0
    handbrake: float = 0.0
    shift: float = 0.0


def past_dead_zone(value: float, dead_zone: float) -> float:
    """Rises from 0 at the zone's edge, so that there is no jump there, to ±1."""
    return copysign(min(max(abs(value) - dead_zone, 0.0) / (1.0 - dead_zone), 1.0), value)


class Pad:
    def __init__(self, pedals: Pedals) -> None:
        self._pedals, self._state, self._tapped_shift = pedals, PadState(), 0.0

    @property
    def is_touched(self) -> bool:
        return any(self._state) or bool(self._tapped_shift)

    def move(self, state: PadState) -> None:
        self._state = state
        self._tapped_shift = state.shift or self._tapped_shift  # A tap between two steps counts.

    def controls(self, forward_speed: float) -> Records:
        state = self._state
        shift, self._tapped_shift = state.shift or self._tapped_shift, 0.0
        return controls_of(
            **self._pedals.press(state.ahead, state.back, forward_speed),
            steer=state.steer,
            handbrake=state.handbrake,
            shift=shift,
        )
