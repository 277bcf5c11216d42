"""All that changes as a car runs, in one record: copy it and the run can go on from there."""

from dataclasses import dataclass
from typing import Annotated

from physics.body import BodyState
from physics.components.car_controller import ControllerState
from physics.wheel import MOST_WHEELS, WheelState


@dataclass(slots=True)
class State:
    time: float
    distance: float
    seed: int  # Of the random numbers that a model may draw.
    body: BodyState
    body_contact: bool
    controller: ControllerState
    wheels: Annotated[list[WheelState], MOST_WHEELS]
