"""What a car should sound like at one moment."""

from typing import NamedTuple

from physics.car.vehicle import Vehicle
from physics.core.vectors import clamp
from ui.sliding import body_skid
from workbench.cars.models import top_speed_of
from workbench.driving.drive import Moment

IDLE_RPM, SHIFT_RPM = 900.0, 6000.0
GEAR_TOPS = (0.25, 0.42, 0.6, 0.8, 1.0)  # Of the top speed.
TOP_SPEED_LIMITS = (1.0, 80.0)  # A controller's cap may be far beyond the car's reach, m/s.


class Tone(NamedTuple):
    rpm: float = IDLE_RPM
    throttle: float = 0.0
    skid: float = 0.0
    volume: float = 1.0
    pitch: float = 1.0  # Below 1 in slow motion.


def tone_of(vehicle: Vehicle, moment: Moment) -> Tone:
    body = moment.body
    skids = [float(wheel.skid * wheel.grounded) for wheel in moment.wheels]
    skids = skids or [0.0 if vehicle.wheels else float(body_skid(body))]
    skid = (max(skids) + sum(skids) / len(skids)) / 2  # One tyre is heard, and four are louder.
    if vehicle.uses("drivetrain"):
        return Tone(float(body.systems.rpm), float(body.systems.throttle_applied), skid)
    share = abs(float(body.forward_speed)) / clamp(top_speed_of(vehicle), *TOP_SPEED_LIMITS)
    gear_top = next((top for top in GEAR_TOPS if share < top), 1.0)
    rpm = IDLE_RPM + (SHIFT_RPM - IDLE_RPM) * share / gear_top
    return Tone(rpm, float(body.controls.throttle), skid)
