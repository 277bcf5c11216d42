"""To and from the Pacejka model."""

from statistics import fmean

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.components.car_controller import CarController
from physics.core.params import Model, declared
from physics.core.vectors import clamp, scale
from physics.parts.pacejka_settings import PacejkaWheel
from workbench.tuning.conversion import tyres
from workbench.tuning.conversion.models.common import (
    LEAST_BUMP,
    ROAD_GRIP,
    TYPICAL_SPEED,
    Converted,
    Metrics,
    friction_values,
    plain_controller,
    resting_wheels,
    stages_on_tyres,
)
from workbench.tuning.conversion.values import of_wheel, raised_centre, with_tidy_values

STAGES = stages_on_tyres(
    {"wheels.all.pacejka.longitudinal.b2": 1.4},
    {
        "wheels.all.pacejka.brake_friction_torque": 2.0,
        "wheels.all.pacejka.longitudinal.b0": 1.3,
    },
    {
        "wheels.all.pacejka.lateral.a2": 1.6,
        "wheels.front.pacejka.lateral.a3": 2.5,
        "wheels.rear.pacejka.lateral.a3": 1.5,
    },
)


def to_colliders(vehicle: Vehicle, measured: Metrics, test_speed: float) -> Converted:
    assert vehicle.pacejka
    changes: dict[str, object] = {}
    axles: dict[bool, list[PacejkaWheel]] = {True: [], False: []}
    for index, corner in enumerate(resting_wheels(vehicle)):
        wheel, tyre = corner.wheel, corner.wheel.pacejka or PacejkaWheel()
        axles[corner.is_front].append(tyre)
        strut, travel = wheel.suspension_spring, wheel.suspension_distance
        sag = min(corner.load / strut.spring, travel + wheel.radius) if strut.spring else travel
        # These springs have no bump stop, so one that rests near the end of its travel gets more.
        extra = max(sag / (1.0 - LEAST_BUMP) - travel, 0.0)
        treads = tyres.magic_treads(tyre, corner.load, vehicle.pacejka.original_quirks)
        values = friction_values(corner, 2.0 * tyre.inertia / wheel.radius**2, *treads) | {
            "center": raised_centre(wheel, extra),
            "suspension_distance": travel + extra,
            "suspension_spring.spring": strut.spring,
            "suspension_spring.damper": strut.damper,
            "suspension_spring.target_position": sag / (travel + extra),
            "force_app_point_distance": wheel.radius + travel - sag,  # Where the mount was.
            "wheel_damping_rate": tyre.friction_torque * wheel.radius / TYPICAL_SPEED,
        }
        changes |= of_wheel(index, values)
    front, rear = axles[True] or axles[False], axles[False]
    ahead, behind = (fmean(tyre.brake_friction_torque for tyre in end) for end in (front, rear))
    changes |= plain_controller(
        brake_torque=(ahead + behind) / 2,
        brake_bias=ahead / (ahead + behind) if ahead + behind else 0.5,
        handbrake_torque=fmean(tyre.handbrake_friction_torque for tyre in rear),
        maximum_steer_angle=fmean(tyre.max_steering_angle for tyre in front),
        speed_sensitive_steering=False,
    )
    if (factor := vehicle.pacejka.inertia_factor) != 1.0:
        inertia = scale(paths.resolved(vehicle).rigidbody.inertia_tensor, factor)
        changes |= {f"rigidbody.inertia_tensor.{n}": v for n, v in inertia._asdict().items()}
    notes = []
    if any(tyre.max_steering_angle for tyre in rear):
        notes.append("Rear-wheel steering is lost: the Car Controller steers the front wheels.")
    if any(tyre.handbrake_friction_torque for tyre in axles[True]):
        notes.append("The handbrake now acts on the rear wheels alone.")
    return Converted(with_tidy_values(vehicle, changes), notes)


def to_model(vehicle: Vehicle, measured: Metrics, test_speed: float) -> Converted:
    """From WheelColliders.

    Tyre forces move to the top of the suspension, so the body rolls less. A centre of mass below
    that makes it lean into bends.
    """
    controller = vehicle.car_controller
    changes: dict[str, object] = {"model": Model.PACEJKA, "pacejka.original_quirks": False}
    changes["pacejka.inertia_factor"] = 1.0
    for index, corner in enumerate(resting_wheels(vehicle)):
        wheel, strut = corner.wheel, corner.wheel.suspension_spring
        # With no preload the spring sags by the weight, and forces act where its travel begins.
        sag = corner.load / max(strut.spring, corner.load / (2 * wheel.radius))
        wanted = wheel.force_app_point_distance - wheel.radius
        left = clamp(wanted, LEAST_BUMP * wheel.bump_travel, wheel.bump_travel)
        factor = corner.load_factor(wheel.mass)
        forward = tyres.collider_tread(wheel.forward_friction, factor, ROAD_GRIP)
        sideways = tyres.collider_tread(wheel.sideways_friction, factor, ROAD_GRIP)
        bias = controller.brake_bias if corner.is_front else 1.0 - controller.brake_bias
        tyre = tyres.magic_formulas(forward, sideways, corner.load) | {
            "mass_fraction": corner.mass * (sag + left) / (2 * sag * vehicle.rigidbody.mass),
            "damping": strut.damper,
            "inertia": 0.5 * wheel.mass * wheel.radius**2,
            "grip": 1.0,
            "brake_friction_torque": 2.0 * bias * controller.brake_torque,
            "handbrake_friction_torque": 0.0 if corner.is_front else controller.handbrake_torque,
            "friction_torque": wheel.wheel_damping_rate * TYPICAL_SPEED / wheel.radius,
            "max_steering_angle": controller.maximum_steer_angle if corner.is_front else 0.0,
        }
        values = {
            "suspension_distance": sag + left,
            "center": raised_centre(wheel, left - wheel.bump_travel),
        }
        changes |= of_wheel(index, values | {f"pacejka.{name}": v for name, v in tyre.items()})
    if controller.downforce and not vehicle.wing:
        changes["wing.lift_coefficient"] = -controller.downforce / TYPICAL_SPEED
        changes["wing.position"] = paths.resolved(vehicle).rigidbody.center_of_mass
    aids = ("speed_sensitive_steering", "ackermann", "steer_helper", "traction_control")
    lost = [declared(CarController)[name].label for name in aids if getattr(controller, name)]
    notes = [f"The Pacejka model has no {' or '.join(lost)}."] if lost else []
    return Converted(with_tidy_values(vehicle, changes), notes)
