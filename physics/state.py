"""All that changes as a car runs, in one record: copy it and the run can go on from there."""

from dataclasses import dataclass
from typing import Annotated

from physics.body import BodyState
from physics.channels import Controls, SystemSample
from physics.components.car_controller import ControllerState
from physics.components.drivetrain import DrivetrainState
from physics.driver import DriverState
from physics.models.arcade import ArcadeState
from physics.wheel import MOST_WHEELS, WheelState


@dataclass(slots=True)
class State:
    time: float
    distance: float
    controls: Controls  # As they act, after any ramps.
    systems: SystemSample
    body: BodyState
    impact: float  # The change of speed that contacts gave the body in this step, m/s.
    dents: float  # Damage from impacts.
    throttle_cut: float  # By traction control.
    driver: DriverState
    controller: ControllerState
    drivetrain: DrivetrainState
    arcade: ArcadeState  # With the seed of the only random numbers that are drawn.
    wheels: Annotated[list[WheelState], MOST_WHEELS]
