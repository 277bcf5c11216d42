"""To and from the arcade model."""

from statistics import fmean

from physics.car.rig import rig_of
from physics.car.vehicle import Vehicle
from physics.components.car_controller import DriveType
from physics.core.params import Model, declared
from physics.core.vectors import clamp
from physics.parts.arcade_settings import Arcade
from physics.sim.control import lock_at
from workbench.analysis.manoeuvres.trial import HUNDRED, G
from workbench.cars import derived
from workbench.tuning.conversion.arcade_launch import launch_values
from workbench.tuning.conversion.models.common import (
    REAR_MARGIN,
    ROAD_GRIP,
    TYPICAL_SPEED,
    WHEEL_SHARE,
    Converted,
    Metrics,
    Stage,
    friction_values,
    plain_controller,
    resting_wheels,
    safe_force_height,
    used_grip,
)
from workbench.tuning.conversion.tyres import Tread
from workbench.tuning.conversion.values import of_wheel, raised_centre, with_tidy_values

STAGES = (
    Stage(
        "Matching the acceleration",
        ("zero_to_100_s", "top_speed_mps"),
        {"arcade.drag_multiplier.z": 1.5, "arcade.top_speed": 1.1},
    ),
    Stage(
        "Matching the cornering",
        ("peak_lateral_g",),
        {"arcade.drag_multiplier.x": 4.0, "arcade.minimum_turn": 3.0},
    ),
)


def to_colliders(vehicle: Vehicle, measured: Metrics, test_speed: float) -> Converted:
    changes: dict[str, object] = {}
    (ahead, across), found = used_grip(measured, test_speed), resting_wheels(vehicle)
    for index, corner in enumerate(found):
        wheel, margin = corner.wheel, 1.0 if corner.is_front else REAR_MARGIN
        forward = Tread(ahead, 0.3, 0.9 * ahead)
        sideways = Tread(across * margin, 0.12, 0.9 * across * margin)
        values = friction_values(corner, WHEEL_SHARE * corner.mass, forward, sideways) | {
            "suspension_distance": wheel.suspension_distance,
            "force_app_point_distance": safe_force_height(vehicle, wheel, max(ahead / 2, across)),
            "wheel_damping_rate": 0.015 * corner.load * wheel.radius**2 / TYPICAL_SPEED,
        }
        values |= {f"suspension_spring.{n}": v for n, v in vars(wheel.suspension_spring).items()}
        changes |= of_wheel(index, values)
    # The torque on all wheels together for 1 m/s², their own spin included.
    torque = (
        vehicle.rigidbody.mass * (1 + WHEEL_SHARE / 2) * fmean(w.radius for w in vehicle.wheels)
    )
    braking = torque * G * (measured.get("braking_mean_g") or ROAD_GRIP) / len(found)
    motor = torque * test_speed / (measured.get("zero_to_100_s") or 10.0)
    setup, fast = rig_of(vehicle).setup[0], vehicle.car_controller.high_speed
    front_load = sum(corner.mass for corner in found if corner.is_front) / vehicle.rigidbody.mass
    changes |= plain_controller(
        drive_type=DriveType.FOUR_WHEEL_DRIVE,
        motor_torque=motor,
        reverse_torque=0.5 * motor / len(found),
        brake_torque=braking,
        brake_bias=clamp(front_load + 0.12, 0.5, 0.85),
        handbrake_torque=2.0 * ahead * torque * G / len(found),
        maximum_steer_angle=float(lock_at(setup, 0.0)),
        speed_sensitive_steering=True,
        high_speed_steer_angle=float(lock_at(setup, fast)),
        top_speed=measured.get("top_speed_mps") or (vehicle.arcade or Arcade()).top_speed,
    )
    # The arcade model ignored these, and the values above are for a car without them.
    changes |= {
        name: None
        for name, field in declared(Vehicle).items()
        if Model.WHEEL_COLLIDER in field.spec.models and field.optional
    }
    note = (
        "The arcade model turns and slows the body directly. Tyres do that now, so the car "
        "answers the steering later and coasts further."
    )
    return Converted(with_tidy_values(vehicle, changes), [note])


def to_model(vehicle: Vehicle, measured: Metrics, test_speed: float) -> Converted:
    """From any model."""
    found, lefts = resting_wheels(vehicle), derived.travel_left(vehicle)
    sags = [c.load / max(c.wheel.suspension_spring.spring, c.load / c.wheel.radius) for c in found]
    travel = max(sag + left for sag, left in zip(sags, lefts, strict=True))
    ratios = [ratio for ratio in derived.damping_ratios(vehicle) if ratio >= 0.0]
    top_speed = measured.get("top_speed_mps") or min(vehicle.car_controller.top_speed, 60.0)
    # In tenths of a radian a second, at about half of 100 km/h.
    turn = round(clamp(20.0 * G * (measured.get("peak_lateral_g") or ROAD_GRIP) / HUNDRED, 1, 30))
    changes: dict[str, object] = {
        "model": Model.ARCADE,
        "arcade": Arcade(maximum_turn=round(1.5 * turn), minimum_turn=turn),
        "arcade.top_speed": top_speed,
        "arcade.suspension_range": travel,
        "arcade.suspension_damper": 100.0 * fmean(ratios or [0.5]),
    }
    if seconds := measured.get("zero_to_100_s"):
        stopping = measured.get("braking_100_m")
        changes |= launch_values(vehicle, top_speed, test_speed, seconds, stopping)
    for end, is_front in (("front", True), ("rear", False)):
        rates = [c.load / sag for c, sag in zip(found, sags, strict=True) if c.is_front == is_front]
        changes[f"arcade.suspension_spring_{end}"] = travel * fmean(rates or [0.0])
    for index, (corner, sag, left) in enumerate(zip(found, sags, lefts, strict=True)):
        changes[f"wheels.{index}.center"] = raised_centre(corner.wheel, travel - sag - left)
    note = (
        "The arcade model turns the body directly, and takes its pull and its brakes from Top "
        "Speed and the gears, so the brakes may not match."
    )
    return Converted(with_tidy_values(vehicle, changes), [note])
