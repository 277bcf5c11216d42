"""Which of a car's fields does each job, so that advice and tuning need not know its model."""

from typing import NamedTuple

CONTROLLER_PARTS = ("car_controller", "drivetrain", "traction_control", "anti_lock_brakes")


class Roles(NamedTuple):
    """Field paths, with `wheels.all` for a wheel's own. None where a car has no such field."""

    top_speed: str | None
    support: str  # Carries the weight. More of it also makes the ride firmer.
    damper: str
    stiffness: str  # Sets the ride frequency, and changes as little else as it can.
    travel: str | None = None  # Of each wheel.
    rest_position: str | None = None  # Where in its travel a preloaded spring holds the wheel.
    force_height: str | None = None  # Where the tyres push the body.
    wheel_mass: str | None = None
    grip: str | None = None  # Scales a tyre's sideways grip.
    forward_grip: str | None = None
    peak_slip: str | None = None  # The sideways slip at which a tyre grips most.
    cornering_stiffness: str | None = None
    forward_curve: str | None = None
    sideways_curve: str | None = None
    magic_formula: str | None = None  # The group that holds a tyre's coefficients.
    motor_torque: str | None = None
    drive_type: str | None = None
    brake: str | None = None
    brake_bias: str | None = None
    handbrake: str | None = None
    side_drag: str | None = None  # Holds a body that no tyre holds in a bend.
    steering_lock: str | None = None
    slow_turn: str | None = None  # How fast the body itself is turned, at low speed.
    fast_turn: str | None = None
    substeps: str | None = None  # At road speed.
    quirks: str | None = None


def is_of_controller(path: str) -> bool:
    """Whether it is the built-in controller's, or a component's that works through that."""
    return path.partition(".")[0] in CONTROLLER_PARTS


def is_in_a_prefab(path: str) -> bool:
    """Substeps, the timestep and our own components are not, so Apply could not write them."""
    groups = ("rigidbody", "wheels", "colliders", "scripts", "car_controller", "arcade")
    return path.partition(".")[0] in groups


def is_per_wheel(path: str) -> bool:
    return path.startswith("wheels.")


def on_wheels(path: str, selector: str | int) -> str:
    """The same field on these wheels alone. A field of the whole car stays as it is."""
    return path.replace("wheels.all.", f"wheels.{selector}.", 1)
