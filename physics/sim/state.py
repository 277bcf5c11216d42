"""All that changes as a car runs, in one record: copy it and the run can go on from there."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

import numpy as np

from physics.components.car_controller import ControllerState
from physics.components.drivetrain import DrivetrainState
from physics.core.channels import Controls, SystemSample
from physics.core.records import Records, Restarting, layout
from physics.core.vectors import QuatSlot, VecSlot
from physics.models.arcade import ArcadeState
from physics.parts.body import BodyState
from physics.parts.wheel import MOST_WHEELS, WheelState
from physics.sim.driver import DriverState
from physics.vm.program import MOST_VARIABLES
from physics.vm.scene import Scene


@dataclass(slots=True)
class OwnMotion:
    """How fast scripts have been moving the pose themselves."""

    velocity: VecSlot
    angular_velocity: VecSlot


@dataclass(slots=True)
class BodyContact:
    """Where the body was nearest to the ground in the last step, if scripts ask."""

    touching: float
    point: VecSlot
    normal: VecSlot
    velocity: VecSlot  # Of the body, before the step.
    impulse: float  # Of all contacts, N s.
    surface: int


@dataclass(slots=True)
class ScriptState:
    scene: Scene
    step_ticks: float  # The time of the last fixed step, since the scripts started.
    frame_ticks: float  # That of the last frame.
    later_frames: float  # Start-up had the first.
    facing: QuatSlot  # Of a ball, in our world.
    in_frames: OwnMotion
    in_steps: OwnMotion
    contact: BodyContact


@dataclass(slots=True)
class State:
    time: float
    distance: float
    controls: Controls  # As they act, after any ramps.
    systems: Restarting[SystemSample]
    body: BodyState
    impact: float  # The change of speed that contacts gave the body in this step, m/s.
    dents: Restarting[float]  # Damage from impacts.
    throttle_cut: Restarting[float]  # By traction control.
    driver: Restarting[DriverState]
    controller: Restarting[ControllerState]
    drivetrain: Restarting[DrivetrainState]
    arcade: Restarting[ArcadeState]  # With the seed of the only random numbers that are drawn.
    wheels: Annotated[list[WheelState], MOST_WHEELS]
    scripts: ScriptState
    variables: Annotated[list[float], MOST_VARIABLES]  # Last, so that `resized` can cut it.


@cache
def state_layout(variables: int) -> np.dtype[Any]:
    """That of a state which has room for only so many."""
    whole = layout(State)
    members = [(name, whole[name]) for name in (whole.names or ())[:-1]]
    return np.dtype((np.record, [*members, ("variables", "f8", (variables,))]))


def resized(states: Records, variables: int = MOST_VARIABLES) -> Records:
    """A copy with room for so many. Most of a state is unused room, which many would waste."""
    new = np.zeros(len(states), state_layout(variables))
    ours, theirs = (each.view(np.int64).reshape(len(each), -1) for each in (new, states))
    ours[:, : theirs.shape[1]] = theirs[:, : ours.shape[1]]
    return new.view(layout(State)) if variables == MOST_VARIABLES else new
