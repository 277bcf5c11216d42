"""Bars that join the two wheels of each axle."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from physics.core.compiling import kernel
from physics.core.params import param
from physics.core.vectors import clamp, scale, to_world, vec
from physics.parts.body import BodyState, Frame, add_force_at
from physics.parts.wheel import WheelSetup, WheelState

_BAR: dict[str, Any] = {"unit": "N", "limits": (-1e12, 1e12), "slider": (0.0, 30e3)}
_MEANING = "This is its force when one wheel is fully compressed and the other fully extended."


@dataclass(frozen=True)
class AntiRollBar:
    front: float = param(5000.0, **_BAR, tip=f"A stiffer front bar cuts body roll. {_MEANING}")
    rear: float = param(5000.0, **_BAR, tip=f"A stiffer rear bar cuts body roll. {_MEANING}")


@kernel
def _compression(wheel: WheelSetup, state: WheelState) -> float:
    """From 0 at full droop, or in the air, to 1."""
    travel = wheel.bump_travel + wheel.droop_travel
    if not state.sample.grounded or travel <= 0.0:
        return 0.0
    return clamp((state.sample.jounce + wheel.droop_travel) / travel, 0.0, 1.0)


@kernel
def push_body(
    p: AntiRollBar,
    wheels: Sequence[WheelSetup],
    states: Sequence[WheelState],
    body: BodyState,
    frame: Frame,
) -> None:
    """As in Unity's scripts, the force goes into the body and never straight into a tyre."""
    for i in range(len(wheels)):
        wheel, state, other = wheels[i], states[i], wheels[i].opposite
        twist = _compression(wheel, state) - _compression(wheels[other], states[other])
        force = (p.front if wheel.is_front else p.rear) * twist * state.sample.grounded
        state.sample.bar_force = force
        add_force_at(
            body, scale(frame.axes.up, force), to_world(frame.axes, vec(wheel.rest_centre))
        )
