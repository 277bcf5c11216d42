"""The script that drives the car: the Standard Assets CarController, or a stand-in for others.

With its source, the stock script runs as any other does. Without, the built-in controller takes
its values. Unlike that, the original always locks its handbrake, builds up torque at the start
under traction control, and reverses on the brake below 5 mph.
"""

from collections.abc import Sequence
from statistics import fmean

from physics.components.car_controller import CarController
from physics.core.params import declared
from physics.parts.wheel import Wheel
from physics.tyres.curves import CurveType
from workbench.cars.stock_controller import SIGNATURE
from workbench.common.rounding import significant
from workbench.unity.bindings import IN_CSHARP, Part
from workbench.unity.document import UnityObject
from workbench.unity.hierarchy import Body

MILE_AN_HOUR = 0.44704  # m/s
_SPEED_UNITS = {0: MILE_AN_HOUR, 1: 1 / 3.6}  # By m_SpeedType.
_HANDBRAKE = "the stock CarController replaces it with the largest float when the game starts"

# What the stand-in aims for, m/s².
_LAUNCH, _REVERSING, _BRAKING, _HANDBRAKING = 4.0, 2.0, 8.0, 30.0
_LEAST_CRUISE = 15.0  # m/s that it must reach against the wheels' damping.


def find_controller(body: Body) -> UnityObject | None:
    """The first enabled CarController, or else a disabled one: games often enable it later."""
    known = body.scripts_with(*SIGNATURE)
    return max(known, key=body.is_on).component if known else None


def read_controller(script: UnityObject) -> Part:
    part = Part(
        CarController, unwritable={"": f"the car's CarController has no such setting; {IN_CSHARP}"}
    )
    part.read_declared(script, skip=("top_speed",))
    speed_keys = declared(CarController)["top_speed"].spec.unity
    if top_speed := script.find(*speed_keys):
        part.read_number("top_speed", top_speed, _speed_unit(script))
    else:
        part.missing["top_speed"] = speed_keys[0]
    if "handbrake_torque" in part.values:
        part.add_caveat("handbrake_torque", _HANDBRAKE)
        part.ignore(
            f"Handbrake Torque is the stored value, but {_HANDBRAKE}, "
            "so in Unity the handbrake always locks the rear wheels.",
            "handbrake_torque",
        )
    if not script.flag("m_Enabled", True):
        part.ignore("The CarController is disabled in the file; it is used all the same.")
    return part


def _speed_unit(script: UnityObject) -> float:
    speed_type = script.find("m_SpeedType")
    if speed_type and speed_type.integer() not in _SPEED_UNITS:
        raise speed_type.error(f"it is {speed_type.text}; use 0 (mph) or 1 (km/h)")
    return _SPEED_UNITS[speed_type.integer() if speed_type else 0]


def stand_in_controller(mass: float, wheels: Sequence[Wheel]) -> Part:
    """Torques that give a road car's accelerations, whatever the mass and wheel size."""
    # Unity 4's wheels often weigh as much as the body, and spinning a disc up takes half its mass.
    mass += sum(w.mass / 2 for w in wheels if w.forward_friction.curve is CurveType.LEGACY)
    per_acceleration = mass * fmean(wheel.radius for wheel in wheels)
    damping = sum(wheel.wheel_damping_rate * _LEAST_CRUISE / wheel.radius for wheel in wheels)
    torques = {
        "motor_torque": max(per_acceleration * _LAUNCH, damping),
        "reverse_torque": per_acceleration * _REVERSING / len(wheels),
        "brake_torque": per_acceleration * _BRAKING / len(wheels),
        "handbrake_torque": per_acceleration * _HANDBRAKING / len(wheels),
    }
    values = {
        name: min(significant(torque, 3), declared(CarController)[name].spec.limits[1])
        for name, torque in torques.items()
    }
    part = Part(
        CarController,
        {**values, "brake_bias": 0.6, "speed_sensitive_steering": True},
        unwritable={"": f"the car has no known controller script; {IN_CSHARP}"},
    )
    part.guess(
        "No known controller script was found. Torque, brakes and steering are guessed from "
        "the mass and the wheel radius; enter your own script's values.",
        "",
    )
    return part
