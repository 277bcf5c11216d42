"""A WheelCollider car from a spec sheet. Every value is a formula, so no engine is needed."""

from collections.abc import Sequence
from math import degrees, pi, sqrt
from statistics import fmean
from typing import NamedTuple

from physics.car.adapting import STANDARD_GRAVITY
from physics.car.vehicle import Vehicle
from physics.components.car_controller import DriveType
from physics.components.drivetrain import RPM
from physics.core.vectors import Vec3, clamp, sub
from physics.parts.mass import sprung_masses
from workbench.building.feels import Feel, Tyre
from workbench.building.spec_sheet import BODY_WIDTH, ROLLING, SpecSheet
from workbench.cars.car import Car
from workbench.common.rounding import significant
from workbench.tuning.conversion.models.common import WHEEL_SHARE
from workbench.tuning.conversion.stepping import with_enough_substeps, with_steady_springs
from workbench.tuning.conversion.values import of_wheel, with_tidy_values

FRONT_SHARE = {  # Of the weight. Some of it goes with the driven axle.
    DriveType.FRONT_WHEEL_DRIVE: 0.57,
    DriveType.REAR_WHEEL_DRIVE: 0.51,
    DriveType.FOUR_WHEEL_DRIVE: 0.53,
}
TARGET_POSITION = 0.45
REAR_STIFFER = 1.06  # In ride frequency, so that the rear catches up with the front after a bump.
HIGH_SPEED = 35.0  # m/s
SLEEKEST_CD = 0.2  # Of a real car.
Values = dict[str, object]


class Hub(NamedTuple):
    """A wheel at rest. The origin is on the ground, in the middle of the wheelbase."""

    centre: Vec3
    radius: float


def usual_hubs(sheet: SpecSheet) -> list[Hub]:
    x, radius, z = sheet.track_width / 2, _radius(sheet), sheet.wheelbase / 2
    return [Hub(Vec3(side * x, radius, end * z), radius) for end in (1, -1) for side in (-1, 1)]


def ground_clearance(sheet: SpecSheet) -> float:
    return sheet.character.clearance * _size(sheet)


def build_car(sheet: SpecSheet, hubs: Sequence[Hub] = ()) -> Car:
    """The hubs go from front to rear."""
    hubs = hubs or usual_hubs(sheet)
    values = _body(sheet, hubs) | _wheels(sheet, hubs)
    values |= _controller(sheet, hubs) | _drivetrain(sheet, hubs)
    bare = Vehicle(wheels=Vehicle().wheels[:1] * len(hubs))
    vehicle = with_tidy_values(bare, values | dict(sheet.character.extras))
    vehicle = with_enough_substeps(with_steady_springs(vehicle)[0])
    car = Car(sheet.name, vehicle, sheet.character.summary, intent=sheet.character.intent)
    # What was asked for is kept to the last digit.
    exact = {"rigidbody.mass": sheet.mass, "drivetrain.max_power": sheet.power}
    return car.with_values(exact)


def compromises(sheet: SpecSheet) -> list[str]:
    notes = []
    if (cd := sheet.drag_coefficient) < SLEEKEST_CD:
        notes.append(
            f"To reach this top speed, the car has less air drag than a real one (Cd {cd:.2f})."
        )
    if sheet.feel is Feel.DRIFT and sheet.drive is DriveType.FRONT_WHEEL_DRIVE:
        notes.append("With front-wheel drive, the handbrake starts a slide but power ends it.")
    return notes


def _size(sheet: SpecSheet) -> float:
    """What heights are shares of. A short, wide car would pitch over if it were the track."""
    return min(sheet.track_width, 0.65 * sheet.wheelbase)


def _radius(sheet: SpecSheet) -> float:
    typical = sheet.character
    return round(typical.radius * _size(sheet) / typical.track_width, 2)


def _centre_of_mass(sheet: SpecSheet, hubs: Sequence[Hub]) -> Vec3:
    """It moves towards an end that has more wheels."""
    ahead = (FRONT_SHARE[sheet.drive] - 0.5) * sheet.wheelbase
    height = sheet.character.centre_height * _size(sheet)
    return Vec3(0.0, height, ahead + fmean(hub.centre.z for hub in hubs))


def _body(sheet: SpecSheet, hubs: Sequence[Hub]) -> Values:
    feel, size, front = sheet.character, _size(sheet), FRONT_SHARE[sheet.drive]
    width, length = BODY_WIDTH * sheet.track_width, sheet.wheelbase + 5.0 * _radius(sheet)
    floor, roof = ground_clearance(sheet), feel.height * size
    waist = floor + 0.56 * (roof - floor)
    at_axles = sheet.mass * front * (1.0 - front) * sheet.wheelbase**2

    def box(across: float, low: float, high: float, along: float, z: float) -> Values:
        centre, extent = (0.0, (low + high) / 2, z), (across, high - low, along)
        return {"center": [round(v, 2) for v in centre], "size": [round(v, 2) for v in extent]}

    return {
        "rigidbody.mass": sheet.mass,
        "rigidbody.drag": 0.0,
        **{
            f"rigidbody.center_of_mass.{axis}": round(value, 3)
            for axis, value in _centre_of_mass(sheet, hubs)._asdict().items()
        },
        "rigidbody.inertia_tensor.x": significant(0.9 * at_axles, 3),
        "rigidbody.inertia_tensor.y": significant(feel.yaw_inertia * at_axles, 3),
        "rigidbody.inertia_tensor.z": significant(sheet.mass * (0.41 * sheet.track_width) ** 2, 3),
        "rigidbody.inertia_tensor_rotation": (0.0, 0.0, 0.0),
        "colliders": [
            box(width, floor, waist, length, 0.0),
            box(0.82 * width, waist, roof, 0.45 * length, -0.07 * length),
        ],
        "aerodynamics.dimensions": [
            round(v, 2) for v in (width, feel.height * sheet.track_width, length)
        ],
        "aerodynamics.frontal_cd": significant(sheet.drag_coefficient, 3),
        "flip_reset.reset_time": 3.0,
        "simulation.steps_above_threshold": 6,
    }


def _wheels(sheet: SpecSheet, hubs: Sequence[Hub]) -> Values:
    feel, size, centre = sheet.character, _size(sheet), _centre_of_mass(sheet, hubs)
    travel = round(feel.travel * size, 2)
    # Less travel needs stiffer springs, and a large car's long travel allows softer ones.
    frequency = feel.ride_frequency * max(feel.track_width / size, 0.85) ** 0.5
    values: Values = {
        "wheels.all.mass": significant(WHEEL_SHARE * sheet.mass / len(hubs), 2),
        "wheels.all.suspension_distance": travel,
        "wheels.all.suspension_spring.target_position": TARGET_POSITION,
        "wheels.all.force_app_point_distance": round(
            (feel.centre_height - feel.roll_lever) * size, 3
        ),
        "wheels.all.forward_friction": _curve(feel.forward),
    }
    offsets = [sub(hub.centre._replace(x=0.0), centre) for hub in hubs]
    shares = sprung_masses(sheet.mass, offsets)
    for index, ((x, y, z), radius) in enumerate(hubs):
        is_front, sprung = z > 0.1 * sheet.wheelbase, shares[index]
        rate = 2.0 * pi * frequency * (1.0 if is_front else REAR_STIFFER)
        losses = (
            ROLLING
            * STANDARD_GRAVITY
            * sheet.mass
            / len(hubs)
            * radius**2
            / max(sheet.top_speed, 40.0)
        )
        own = {
            "radius": radius,
            "wheel_damping_rate": significant(losses, 2),
            "sideways_friction": _curve(feel.front if is_front else feel.rear),
            "suspension_spring.spring": significant(sprung * rate**2, 3),
            "suspension_spring.damper": significant(2.0 * feel.damping_ratio * sprung * rate, 3),
            "transform.position": (x, round(y + (1.0 - TARGET_POSITION) * travel, 4), z),
        }
        values |= of_wheel(index, own)
    return values


def _curve(tyre: Tyre) -> Values:
    return {
        "extremum_slip": tyre.extremum_slip,
        "extremum_value": tyre.grip,
        "asymptote_slip": round(min(4.0 * tyre.extremum_slip, 1.0), 2),
        "asymptote_value": round(tyre.grip * tyre.sliding, 2),
        "stiffness": 1.0,
    }


def _controller(sheet: SpecSheet, hubs: Sequence[Hub]) -> Values:
    feel, grip = sheet.character, sheet.character.forward.grip
    radius = fmean(hub.radius for hub in hubs)
    locking = (
        grip * STANDARD_GRAVITY * sheet.mass / len(hubs) * radius
    )  # A wheel at its resting load.
    transfer = grip * feel.centre_height * _size(sheet) / sheet.wheelbase
    tightest = degrees(sheet.wheelbase * feel.front.grip * STANDARD_GRAVITY / HIGH_SPEED**2)
    return {
        "car_controller": {
            "drive_type": sheet.drive,
            "brake_torque": significant(1.05 * locking, 3),
            "brake_bias": round(min(FRONT_SHARE[sheet.drive] + transfer + 0.03, 0.85), 2),
            "handbrake_torque": significant(3.0 * locking, 2),
            "maximum_steer_angle": feel.lock,
            "ackermann": 1.0,
            "speed_sensitive_steering": True,
            "high_speed_steer_angle": round(tightest + feel.spare_lock, 1),
            "high_speed": HIGH_SPEED,
            "top_speed": round(sheet.top_speed, 3),
        },
        "anti_lock_brakes.target_slip": 0.8,
    }


def _drivetrain(sheet: SpecSheet, hubs: Sequence[Hub]) -> Values:
    """Top gear gives the full power at the top speed, and first pulls as hard as the tyres can."""
    feel, front = sheet.character, FRONT_SHARE[sheet.drive]
    ends = {DriveType.FRONT_WHEEL_DRIVE: hubs[:2], DriveType.REAR_WHEEL_DRIVE: hubs[-2:]}
    radius = fmean(hub.radius for hub in ends.get(sheet.drive, hubs))
    power_rpm = round(6000.0 * min(feel.mass / sheet.mass, 1.5) ** 0.3, -2)
    torque_rpm = round(0.65 * power_rpm, -2)
    # With this much more at its peak, the torque curve gives its greatest power at Power RPM.
    torque = sheet.power * RPM / power_rpm * (1.5 - 0.5 * torque_rpm / power_rpm)
    driven = {DriveType.FRONT_WHEEL_DRIVE: 0.85 * front, DriveType.REAR_WHEEL_DRIVE: 1.2 - front}
    traction = feel.forward.grip * STANDARD_GRAVITY * sheet.mass * driven.get(sheet.drive, 0.9)
    pull = traction * (1.5 if sheet.feel is Feel.DRIFT else 1.0)
    top = power_rpm / RPM * radius / (1.08 * sheet.top_speed)  # The driven tyres slip a little.
    spread = clamp(pull * radius / torque / top, 1.5, 7.0)
    gears = 3 if spread < 2.0 else 5 if spread < 4.0 else 6
    # The steps narrow towards top gear, as in a real gearbox.
    ratios = [round(spread ** ((1 - n / (gears - 1)) ** 1.2), 2) for n in range(gears)]
    spin_inertia = 0.5 * WHEEL_SHARE * sheet.mass / len(hubs) * radius**2
    return {
        "drivetrain": {
            "gear_ratios": ratios,
            "reverse_ratio": round(sqrt(ratios[0] * max(0.6 * ratios[0], 1.0)), 2),
            "final_drive_ratio": significant(top, 3),
            "min_rpm": round(0.14 * power_rpm, -1),
            "max_rpm": round(1.12 * power_rpm, -2),
            "max_torque": significant(torque, 4),
            "torque_rpm": torque_rpm,
            "max_power": sheet.power,
            "power_rpm": power_rpm,
            "engine_inertia": significant(1e-3 * torque, 2),
            "engine_base_friction": significant(0.04 * torque, 2),
            "engine_rpm_friction": significant(0.1 * torque / power_rpm, 2),
            "differential_lock_coefficient": significant(
                spin_inertia * (5.0 if sheet.feel is Feel.ROAD else 25.0), 2
            ),
        },
        "traction_control": {"cut_time": 0.25, "restore_time": 0.6},
    }
