"""One car's WheelCollider tune, scaled to another's mass, wheel places and radii."""

from dataclasses import replace
from math import atan, copysign, degrees, radians, tan
from statistics import fmean

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.core.vectors import Vec3, sub
from physics.parts.wheel import Wheel
from workbench.tuning.conversion import stepping
from workbench.tuning.conversion.mass import at_mass
from workbench.tuning.conversion.models.common import Converted, RestingWheel, resting_wheels
from workbench.tuning.conversion.scripted import put_back, without_scripts
from workbench.tuning.conversion.values import of_wheel, with_tidy_values

WIDEST_LOCK = 50.0  # A longer car is not steered further than this to turn as tightly, °.
HARD_STOP = 0.9  # g
_SHORTEST = 1e-3  # Stands for a length of 0 in a ratio, m.
_SUBSTEPS = ("speed_threshold", "steps_below_threshold", "steps_above_threshold")


class _Chassis:
    def __init__(self, vehicle: Vehicle) -> None:
        self.wheels = resting_wheels(vehicle)
        self.centre = paths.resolved(vehicle).rigidbody.center_of_mass
        xs, _, zs = zip(*(wheel.mount for wheel in vehicle.wheels), strict=True)
        self.track, self.wheelbase = (max(max(v) - min(v), _SHORTEST) for v in (xs, zs))
        self.radius = fmean(wheel.radius for wheel in vehicle.wheels)
        self._least_x, self._least_z = min(xs), min(zs)

    def place(self, wheel: Wheel) -> complex:
        """From 0 to 1 along and across the car."""
        x, _, z = wheel.mount
        return complex((z - self._least_z) / self.wheelbase, (x - self._least_x) / self.track)

    def height_over(self, wheel: Wheel) -> float:
        """Of the centre of mass, above the resting tyre's base."""
        return self.centre.y - (wheel.mount.y - wheel.bump_travel - wheel.radius)

    def end(self, is_front: bool) -> list[RestingWheel]:
        return [each for each in self.wheels if each.is_front == is_front] or self.wheels

    def mean_mass(self, is_front: bool) -> float:
        return fmean(each.mass for each in self.end(is_front))

    def braked_mass(self, is_front: bool) -> float:
        """What rests on a wheel at that end during a hard stop."""
        wheels, end = [each.wheel for each in self.wheels], self.end(is_front)
        lever = fmean(self.height_over(w) - w.force_app_point_distance for w in wheels)
        moved = HARD_STOP * sum(each.mass for each in self.wheels) * lever / self.wheelbase
        rest = self.mean_mass(is_front)
        return max(rest + (moved if is_front else -moved) / len(end), 0.1 * rest)


def on_chassis(tune: Vehicle, target: Vehicle) -> Converted:
    """The same ride frequency, damping ratio, grip, accelerations and turning circle.

    The target keeps its centre of mass, its inertia, its ride height and its project's settings.
    """
    start = without_scripts(target)
    scaled, notes = _scaled(without_scripts(tune), start)
    scaled, unchanged = put_back(target, start, scaled)
    return Converted(scaled, notes + unchanged)


def _scaled(tune: Vehicle, target: Vehicle) -> Converted:
    tune = at_mass(tune, target.rigidbody.mass)
    tune = stepping.at_timestep(tune, target.simulation.fixed_timestep)
    old, new = _Chassis(tune), _Chassis(target)
    body, steps = tune.rigidbody, {name: getattr(tune.simulation, name) for name in _SUBSTEPS}
    vehicle = replace(
        tune,
        rigidbody=replace(target.rigidbody, drag=body.drag, angular_drag=body.angular_drag),
        simulation=replace(target.simulation, **steps),
        wheels=target.wheels,
        colliders=target.colliders,
        physics_material=target.physics_material,
        scripts=target.scripts,
        arcade=target.arcade,
        pacejka=target.pacejka,
    )
    changes, notes = _air(tune, old, new), list[str]()
    for index, ours in enumerate(new.wheels):
        place = new.place(ours.wheel)
        like = min(old.end(ours.is_front), key=lambda each: abs(old.place(each.wheel) - place))
        changes |= of_wheel(index, _wheel(like, ours, old, new))
        if ours.wheel.bump_travel < 0.7 * like.wheel.bump_travel and not notes:
            notes.append(
                f"To keep its ride height, the car has {ours.wheel.bump_travel:.2g} m of bump "
                f"travel where the tune had {like.wheel.bump_travel:.2g} m, and bottoms out sooner."
            )
    vehicle = with_tidy_values(vehicle, changes)
    new = _Chassis(vehicle)  # With its new travel and force heights.
    vehicle = with_tidy_values(vehicle, _controls(tune, old, new) | _bars(tune, old, new))
    vehicle, softened = stepping.with_steady_springs(vehicle)
    return Converted(stepping.with_enough_substeps(vehicle), notes + softened)


def _wheel(
    like: RestingWheel, ours: RestingWheel, old: _Chassis, new: _Chassis
) -> dict[str, object]:
    model, wheel, load = like.wheel, ours.wheel, ours.mass / like.mass
    droop = model.suspension_distance - model.bump_travel
    travel = wheel.bump_travel + droop
    # The same lever against the track moves the same share of the load, so it tips no sooner.
    lever = (old.height_over(model) - model.force_app_point_distance) * new.track / old.track
    size = wheel.radius / model.radius
    return {
        "mass": model.mass * load,
        "wheel_damping_rate": model.wheel_damping_rate * load * size**2,
        "suspension_distance": travel,
        "suspension_spring.target_position": droop / travel if travel else 0.5,
        "suspension_spring.spring": model.suspension_spring.spring * load,
        "suspension_spring.damper": model.suspension_spring.damper * load,
        "force_app_point_distance": max(round(new.height_over(wheel) - lever, 5), 0.0),
        **{
            f"{curve}.{name}": value
            for curve in ("forward_friction", "sideways_friction")
            for name, value in vars(getattr(model, curve)).items()
        },
    }


def _controls(tune: Vehicle, old: _Chassis, new: _Chassis) -> dict[str, object]:
    controller, size = tune.car_controller, new.radius / old.radius
    front, rear = (new.braked_mass(end) / old.braked_mass(end) for end in (True, False))
    # Each wheel brakes as hard for the load on it as it did.
    ahead, behind = controller.brake_bias * front, (1.0 - controller.brake_bias) * rear
    values = {
        "motor_torque": controller.motor_torque * size,
        "traction_control": controller.traction_control * size,
        "reverse_torque": controller.reverse_torque * size * len(old.wheels) / len(new.wheels),
        "brake_torque": controller.brake_torque * size * (ahead + behind),
        "brake_bias": ahead / (ahead + behind),
        "handbrake_torque": controller.handbrake_torque * size * rear,
    }
    for name in ("maximum_steer_angle", "high_speed_steer_angle"):
        angle = getattr(controller, name)
        alike = degrees(atan(abs(tan(radians(angle))) * new.wheelbase / old.wheelbase))
        values[name] = copysign(min(alike, max(abs(angle), WIDEST_LOCK)), angle)
    changes: dict[str, object] = {f"car_controller.{name}": v for name, v in values.items()}
    if engine := tune.drivetrain:
        lock = engine.differential_lock_coefficient
        changes["drivetrain.final_drive_ratio"] = engine.final_drive_ratio * size
        changes["drivetrain.differential_lock_coefficient"] = lock * size**2
    return changes


def _bars(tune: Vehicle, old: _Chassis, new: _Chassis) -> dict[str, object]:
    """A bar's force is that of a whole travel's difference, so its rate depends on the travel."""

    def scale(chassis: _Chassis, is_front: bool) -> float:
        travel = fmean(each.wheel.suspension_distance for each in chassis.end(is_front))
        return chassis.mean_mass(is_front) * max(travel, _SHORTEST)

    bars = vars(tune.anti_roll_bar) if tune.anti_roll_bar else {}
    return {
        f"anti_roll_bar.{end}": force * scale(new, end == "front") / scale(old, end == "front")
        for end, force in bars.items()
    }


def _air(tune: Vehicle, old: _Chassis, new: _Chassis) -> dict[str, object]:
    """Downforce keeps its place about the centre of mass."""
    points = {"wing.position": tune.wing.position} if tune.wing else {}
    for index, point in enumerate(tune.aerodynamics.downforce_points if tune.aerodynamics else ()):
        points[f"aerodynamics.downforce_points.{index}.position"] = point.position
    along = new.wheelbase / old.wheelbase
    scales = Vec3(new.track / old.track, along, along)
    return {
        f"{path}.{axis}": centre + offset * scale
        for path, point in points.items()
        for axis, centre, offset, scale in zip(
            "xyz", new.centre, sub(point, old.centre), scales, strict=True
        )
    }
