"""A car on another model. Every conversion goes by way of WheelColliders."""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

from physics import paths
from physics.axles import corners
from physics.components.car_controller import CarController, DriveType
from physics.control import lock_at
from physics.models.adapting import STANDARD_GRAVITY, as_simulated, shares_of
from physics.models.arcade_settings import Arcade
from physics.models.pacejka_settings import PacejkaWheel
from physics.params import Model, declared
from physics.rig import rig_of
from physics.tyres.curves import CurveType
from physics.tyres.law import filtered_load
from physics.vectors import clamp, length, scale
from physics.vehicle import Vehicle
from physics.wheel import Wheel
from workbench import derived
from workbench.manoeuvres.trial import HUNDRED, G
from workbench.tuning.carrying import tyres
from workbench.tuning.carrying.tyres import Tread
from workbench.tuning.carrying.values import of_wheel, raised_centre, with_tidy_values

Metrics = Mapping[str, float | None]
WHEEL_SHARE = 0.1  # A new wheel's mass, against what rests on it.
HEAVIEST_WHEEL = 0.3  # A heavier one swamps the load filter.
LEAST_BUMP, LEAST_DROOP = 0.25, 0.4  # Of the travel.
SOFTEST_BITE = 0.15  # A forward curve that peaks sooner costs substeps and changes little.
REAR_MARGIN = 1.15  # The rear tyres' grip and stiffness over the front's, on new curves.
TIPPING_MARGIN = 0.6  # The share of the tipping moment that full grip may use.
ROAD_GRIP = 0.9  # For a car whose own could not be measured, g.
TYPICAL_SPEED = 25.0  # At which forces that grow differently with speed are matched, m/s.


class Carried(NamedTuple):
    vehicle: Vehicle
    notes: list[str]


class _Corner(NamedTuple):
    """A wheel at rest, with its suspension in a WheelCollider's terms."""

    wheel: Wheel
    is_front: bool
    mass: float
    load: float

    def load_factor(self, wheel_mass: float) -> float:
        return filtered_load(1.0 + wheel_mass / self.mass, 1.0)


def _corners(vehicle: Vehicle) -> list[_Corner]:
    least = 0.1 * vehicle.rigidbody.mass / len(vehicle.wheels)
    gravity = length(vehicle.simulation.gravity) or STANDARD_GRAVITY
    found = zip(
        as_simulated(vehicle).wheels, corners(vehicle.wheels), shares_of(vehicle), strict=True
    )
    return [_Corner(w, at.is_front, max(m, least), max(m, least) * gravity) for w, at, m in found]


def has_older_curves(vehicle: Vehicle) -> bool:
    curves = [c for w in vehicle.wheels for c in (w.forward_friction, w.sideways_friction)]
    older = any(curve.curve is not CurveType.WHEEL_COLLIDER for curve in curves)
    return older and vehicle.model is Model.WHEEL_COLLIDER


def on_model(vehicle: Vehicle, model: Model, measured: Metrics) -> Carried:
    """`measured` stands in for what the old model has no field for."""
    if model is vehicle.model and not has_older_curves(vehicle):
        return Carried(vehicle, [])
    if model is Model.ARCADE:
        return _to_arcade(vehicle, measured)
    carried = Carried(vehicle, [])
    if vehicle.model is Model.PACEJKA:
        carried = _from_pacejka(vehicle)
    elif vehicle.model is Model.ARCADE:
        carried = _from_arcade(vehicle, measured)
    elif has_older_curves(vehicle):
        carried = _from_older_curves(vehicle, measured)
    if model is Model.WHEEL_COLLIDER:
        return carried
    result = _to_pacejka(carried.vehicle)
    return Carried(result.vehicle, carried.notes + result.notes)


def _friction(corner: _Corner, mass: float, forward: Tread, sideways: Tread) -> dict[str, object]:
    forward = forward._replace(reach=max(forward.reach, SOFTEST_BITE))
    return {"mass": mass} | {
        f"{name}_friction.{key}": value
        for name, tread in (("forward", forward), ("sideways", sideways))
        for key, value in tyres.collider_curve(tread, corner.load_factor(mass)).items()
    }


def _plain_controller(**values: object) -> dict[str, object]:
    """On WheelColliders, with none of the aids that the other models ignore."""
    off = {"steer_helper": 0.0, "traction_control": 0.0, "downforce": 0.0, "ackermann": 0.0}
    return {"model": Model.WHEEL_COLLIDER, "simulation.suspension_expansion_limited": False} | {
        f"car_controller.{name}": value for name, value in (off | values).items()
    }


def _from_pacejka(vehicle: Vehicle) -> Carried:
    assert vehicle.pacejka
    changes: dict[str, object] = {}
    axles: dict[bool, list[PacejkaWheel]] = {True: [], False: []}
    for index, corner in enumerate(_corners(vehicle)):
        wheel, tyre = corner.wheel, corner.wheel.pacejka or PacejkaWheel()
        axles[corner.is_front].append(tyre)
        strut, travel = wheel.suspension_spring, wheel.suspension_distance
        sag = min(corner.load / strut.spring, travel + wheel.radius) if strut.spring else travel
        # These springs have no bump stop, so one that rests near the end of its travel gets more.
        extra = max(sag / (1.0 - LEAST_BUMP) - travel, 0.0)
        treads = tyres.magic_treads(tyre, corner.load, vehicle.pacejka.original_quirks)
        values = _friction(corner, 2.0 * tyre.inertia / wheel.radius**2, *treads) | {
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
    changes |= _plain_controller(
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
    return Carried(with_tidy_values(vehicle, changes), notes)


def _used_grip(measured: Metrics) -> tuple[float, float]:
    """Forward and sideways grip that let a car do what it was seen to do, with some to spare."""
    seconds = measured.get("zero_to_100_s")
    forward = max(measured.get("braking_mean_g") or 0.0, HUNDRED / G / seconds if seconds else 0.0)
    return max(1.4 * forward, 1.0), 1.1 * (measured.get("peak_lateral_g") or ROAD_GRIP)


def _safe_force_height(vehicle: Vehicle, wheel: Wheel, grip: float) -> float:
    """High enough that the tyres slide before the car tips."""
    centre = paths.resolved(vehicle).rigidbody.center_of_mass
    height = centre.y - (wheel.mount.y - wheel.bump_travel - wheel.radius)
    half_track = max(abs(each.mount.x - centre.x) for each in vehicle.wheels)
    lever = TIPPING_MARGIN * half_track / max(grip, 0.1)
    return max(height - lever, wheel.force_app_point_distance)


def _from_older_curves(vehicle: Vehicle, measured: Metrics) -> Carried:
    changes: dict[str, object] = {}
    ahead, across = _used_grip(measured)
    found, rim_mass, raised = _corners(vehicle), 0.0, False
    for index, corner in enumerate(found):
        wheel, margin = corner.wheel, 1.0 if corner.is_front else REAR_MARGIN
        factor = corner.load_factor(wheel.mass)
        forward = tyres.collider_tread(wheel.forward_friction, factor, ahead)
        sideways = tyres.collider_tread(wheel.sideways_friction, factor, across * margin)
        mass = (
            wheel.mass if wheel.mass <= HEAVIEST_WHEEL * corner.mass else WHEEL_SHARE * corner.mass
        )
        rim_mass += mass / 2
        height = _safe_force_height(vehicle, wheel, across)
        raised |= height > wheel.force_app_point_distance
        values = _friction(corner, mass, forward, sideways) | {"force_app_point_distance": height}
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
    return Carried(with_tidy_values(vehicle, changes), notes)


def _from_arcade(vehicle: Vehicle, measured: Metrics) -> Carried:
    changes: dict[str, object] = {}
    (ahead, across), found = _used_grip(measured), _corners(vehicle)
    for index, corner in enumerate(found):
        wheel, margin = corner.wheel, 1.0 if corner.is_front else REAR_MARGIN
        forward = Tread(ahead, 0.3, 0.9 * ahead)
        sideways = Tread(across * margin, 0.12, 0.9 * across * margin)
        values = _friction(corner, WHEEL_SHARE * corner.mass, forward, sideways) | {
            "suspension_distance": wheel.suspension_distance,
            "force_app_point_distance": _safe_force_height(vehicle, wheel, max(ahead / 2, across)),
            "wheel_damping_rate": 0.015 * corner.load * wheel.radius**2 / TYPICAL_SPEED,
        }
        values |= {f"suspension_spring.{n}": v for n, v in vars(wheel.suspension_spring).items()}
        changes |= of_wheel(index, values)
    # The torque on all wheels together for 1 m/s², their own spin included.
    torque = (
        vehicle.rigidbody.mass * (1 + WHEEL_SHARE / 2) * fmean(w.radius for w in vehicle.wheels)
    )
    braking = torque * G * (measured.get("braking_mean_g") or ROAD_GRIP) / len(found)
    motor = torque * HUNDRED / (measured.get("zero_to_100_s") or 10.0)
    setup, fast = rig_of(vehicle).setup[0], vehicle.car_controller.high_speed
    front_load = sum(corner.mass for corner in found if corner.is_front) / vehicle.rigidbody.mass
    changes |= _plain_controller(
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
    return Carried(with_tidy_values(vehicle, changes), [note])


def _to_pacejka(vehicle: Vehicle) -> Carried:
    controller = vehicle.car_controller
    changes: dict[str, object] = {"model": Model.PACEJKA, "pacejka.original_quirks": False}
    changes["pacejka.inertia_factor"] = 1.0
    for index, corner in enumerate(_corners(vehicle)):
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
    return Carried(with_tidy_values(vehicle, changes), notes)


def _to_arcade(vehicle: Vehicle, measured: Metrics) -> Carried:
    found, lefts = _corners(vehicle), derived.travel_left(vehicle)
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
    for end, is_front in (("front", True), ("rear", False)):
        rates = [c.load / sag for c, sag in zip(found, sags, strict=True) if c.is_front == is_front]
        changes[f"arcade.suspension_spring_{end}"] = travel * fmean(rates or [0.0])
    for index, (corner, sag, left) in enumerate(zip(found, sags, lefts, strict=True)):
        changes[f"wheels.{index}.center"] = raised_centre(corner.wheel, travel - sag - left)
    note = (
        "The arcade model turns the body directly, and takes its pull and its brakes from Top "
        "Speed and the gears, so they cannot be matched one by one."
    )
    return Carried(with_tidy_values(vehicle, changes), [note])
