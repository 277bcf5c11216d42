"""What the conversions of all models share."""

from collections.abc import Mapping
from typing import NamedTuple

from physics.car import paths
from physics.car.adapting import STANDARD_GRAVITY, as_simulated, shares_of
from physics.car.vehicle import Vehicle
from physics.core.params import Model
from physics.core.vectors import length
from physics.parts.axles import corners
from physics.parts.tyre_law import filtered_load
from physics.parts.wheel import Wheel
from workbench.analysis.manoeuvres.trial import G
from workbench.tuning.conversion import tyres
from workbench.tuning.conversion.tyres import Tread

Metrics = Mapping[str, float | None]
WHEEL_SHARE = 0.1  # A new wheel's mass, against what rests on it.
LEAST_BUMP, LEAST_DROOP = 0.25, 0.4  # Of the travel.
SOFTEST_BITE = 0.15  # A forward curve that peaks sooner costs substeps and changes little.
REAR_MARGIN = 1.15  # The rear tyres' grip and stiffness over the front's, on new curves.
TIPPING_MARGIN = 0.6  # The share of the tipping moment that full grip may use.
ROAD_GRIP = 0.9  # For a car whose own could not be measured, g.
TYPICAL_SPEED = 25.0  # At which forces that grow differently with speed are matched, m/s.
_ENGINE = {
    "car_controller.motor_torque": 2.0,
    "drivetrain.max_torque": 1.5,
    "drivetrain.max_power": 1.3,
    "traction_control.slip_limit": 3.0,
}


class Converted(NamedTuple):
    vehicle: Vehicle
    notes: list[str]


class RestingWheel(NamedTuple):
    """A wheel at rest, with its suspension in a WheelCollider's terms."""

    wheel: Wheel
    is_front: bool
    mass: float
    load: float

    def load_factor(self, wheel_mass: float) -> float:
        return filtered_load(1.0 + wheel_mass / self.mass, 1.0)


def resting_wheels(vehicle: Vehicle) -> list[RestingWheel]:
    least = 0.1 * vehicle.rigidbody.mass / len(vehicle.wheels)
    gravity = length(vehicle.simulation.gravity) or STANDARD_GRAVITY
    found = zip(
        as_simulated(vehicle).wheels, corners(vehicle.wheels), shares_of(vehicle), strict=True
    )
    return [
        RestingWheel(w, at.is_front, max(m, least), max(m, least) * gravity) for w, at, m in found
    ]


class Stage(NamedTuple):
    doing: str
    metrics: tuple[str, ...]
    fields: Mapping[str, float]  # Each may be multiplied or divided by this, if the car uses it.


def stages_on_tyres(
    launch: dict[str, float], stop: dict[str, float], bend: dict[str, float]
) -> tuple[Stage, ...]:
    """Cornering comes last, as forward grip bears on it and not the other way round."""
    return (
        Stage("Matching the acceleration", ("zero_to_100_s", "top_speed_mps"), _ENGINE | launch),
        Stage("Matching the braking", ("braking_100_m",), stop),
        Stage("Matching the cornering", ("peak_lateral_g", "understeer_deg_per_g"), bend),
    )


def friction_values(
    corner: RestingWheel, mass: float, forward: Tread, sideways: Tread
) -> dict[str, object]:
    forward = forward._replace(reach=max(forward.reach, SOFTEST_BITE))
    return {"mass": mass} | {
        f"{name}_friction.{key}": value
        for name, tread in (("forward", forward), ("sideways", sideways))
        for key, value in tyres.collider_curve(tread, corner.load_factor(mass)).items()
    }


def plain_controller(**values: object) -> dict[str, object]:
    """On WheelColliders, with none of the aids that the other models ignore."""
    off = {"steer_helper": 0.0, "traction_control": 0.0, "downforce": 0.0, "ackermann": 0.0}
    return {"model": Model.WHEEL_COLLIDER, "simulation.suspension_expansion_limited": False} | {
        f"car_controller.{name}": value for name, value in (off | values).items()
    }


def used_grip(measured: Metrics, test_speed: float) -> tuple[float, float]:
    """Forward and sideways grip that let a car do what it was seen to do, with some to spare."""
    seconds = measured.get("zero_to_100_s")
    forward = max(
        measured.get("braking_mean_g") or 0.0, test_speed / G / seconds if seconds else 0.0
    )
    return max(1.4 * forward, 1.0), 1.1 * (measured.get("peak_lateral_g") or ROAD_GRIP)


def safe_force_height(vehicle: Vehicle, wheel: Wheel, grip: float) -> float:
    """High enough that the tyres slide before the car tips."""
    centre = paths.resolved(vehicle).rigidbody.center_of_mass
    height = centre.y - (wheel.mount.y - wheel.bump_travel - wheel.radius)
    half_track = max(abs(each.mount.x - centre.x) for each in vehicle.wheels)
    lever = TIPPING_MARGIN * half_track / max(grip, 0.1)
    return max(height - lever, wheel.force_app_point_distance)
