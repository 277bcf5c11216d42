"""WheelColliders, which every conversion goes through, and their older friction curves."""

from physics.car.vehicle import Vehicle
from physics.tyres.curves import CurveType
from workbench.tuning.conversion import tyres
from workbench.tuning.conversion.models.common import (
    LEAST_DROOP,
    REAR_MARGIN,
    WHEEL_SHARE,
    Converted,
    Metrics,
    friction_values,
    resting_wheels,
    safe_force_height,
    stages_on_tyres,
    used_grip,
)
from workbench.tuning.conversion.values import of_wheel, with_tidy_values

HEAVIEST_WHEEL = 0.3  # A heavier one swamps the load filter.
STAGES = stages_on_tyres(
    {"wheels.all.forward_friction.extremum_value": 1.8},
    {"car_controller.brake_torque": 2.0, "wheels.all.forward_friction.asymptote_value": 1.5},
    {
        "wheels.all.sideways_friction.stiffness": 1.6,
        "wheels.front.sideways_friction.extremum_slip": 2.5,
        "wheels.rear.sideways_friction.extremum_slip": 1.5,
    },
)


def to_colliders(vehicle: Vehicle, measured: Metrics, test_speed: float) -> Converted:
    if not _has_older_curves(vehicle):
        return Converted(vehicle, [])
    changes: dict[str, object] = {}
    ahead, across = used_grip(measured, test_speed)
    found, rim_mass, raised = resting_wheels(vehicle), 0.0, False
    for index, corner in enumerate(found):
        wheel, margin = corner.wheel, 1.0 if corner.is_front else REAR_MARGIN
        factor = corner.load_factor(wheel.mass)
        forward = tyres.collider_tread(wheel.forward_friction, factor, ahead)
        sideways = tyres.collider_tread(wheel.sideways_friction, factor, across * margin)
        mass = (
            wheel.mass if wheel.mass <= HEAVIEST_WHEEL * corner.mass else WHEEL_SHARE * corner.mass
        )
        rim_mass += mass / 2
        height = safe_force_height(vehicle, wheel, across)
        raised |= height > wheel.force_app_point_distance
        values = friction_values(corner, mass, forward, sideways) | {
            "force_app_point_distance": height
        }
        # Unity 4's Target Position is usually 0, which now leaves a wheel no travel to droop into.
        if wheel.suspension_spring.target_position < LEAST_DROOP:
            values["suspension_distance"] = wheel.bump_travel / (1.0 - LEAST_DROOP)
            values["suspension_spring.target_position"] = LEAST_DROOP
        changes |= of_wheel(index, values)
    # Lighter wheels leave more of each torque to move the body.
    body = vehicle.rigidbody.mass
    share = (body + rim_mass) / (body + sum(wheel.mass / 2 for wheel in vehicle.wheels))
    for name in ("motor_torque", "reverse_torque", "brake_torque"):
        changes[f"car_controller.{name}"] = share * getattr(vehicle.car_controller, name)
    notes = ["The older friction curves are now Unity 5 curves, which slip a little at any force."]
    if raised:
        notes.append("Force App Point Distance is raised, so that the car slides before it tips.")
    return Converted(with_tidy_values(vehicle, changes), notes)


def _has_older_curves(vehicle: Vehicle) -> bool:
    curves = [c for w in vehicle.wheels for c in (w.forward_friction, w.sideways_friction)]
    return any(curve.curve is not CurveType.WHEEL_COLLIDER for curve in curves)
