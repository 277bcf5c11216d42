"""A user's scripts as the machine runs them, and the registers through which they see the car.

The register file is the ports, then the variables, then the constants, then scratch. Scripts see
their own scene's coordinates: ours are turned about y and moved, so that the car starts at
`start_position` and `start_heading`, over ground at height 0. For a scene, see `sees_truly`.
"""

from dataclasses import dataclass
from typing import NamedTuple

from physics.core.vectors import ZERO, Vec3
from physics.parts.wheel import MOST_WHEELS
from physics.vm.operations import LABELS, Op

MOST_OPS, MOST_VARIABLES = 50_000, 4096


def _vector(name: str, axes: str = "xyz") -> tuple[str, ...]:
    return tuple(f"{name}.{axis}" for axis in axes)


CONTROL_PORTS = ("throttle", "brake", "handbrake", "steer", "reverse", "shift", "are_keys")
# Seconds since the scripts started, as of the running frame or step; and the frames so far.
CLOCK_PORTS = ("time", "fixed_time", "frame_count")
# Read before the scripts run, and taken back after them if they differ. The position is the
# origin's, and the velocity is that of the centre of mass.
BODY_PORTS = (
    *_vector("position"),
    *_vector("rotation", "xyzw"),
    *_vector("velocity"),
    *_vector("angular_velocity"),
)
# Zero when a step begins. The machine multiplies the last two by the mass and the inertia.
FORCE_PORTS = (
    *_vector("force"),
    *_vector("torque"),
    *_vector("acceleration"),
    *_vector("angular_acceleration"),
)
WHEEL_COMMANDS = ("motor_torque", "brake_torque", "steer_deg")  # They stay until written again.
# Of the last step. From `load` on, all are 0 in the air. The frictions are the surface's.
WHEEL_READINGS = (
    *("omega", "angle", "jounce", "sprung_mass", "grounded", "load", "long_slip", "lat_slip"),
    *_vector("point"),
    *_vector("normal"),
    *("dynamic_friction", "static_friction"),
)
# Of the body's colliders in the last step, for a car without wheels. The velocity is the ground's
# as the body saw it before they met.
CONTACT_PORTS = tuple(
    f"contact.{name}"
    for name in (
        *("touching", *_vector("point"), *_vector("normal"), *_vector("velocity")),
        *("impulse", "dynamic_friction", "static_friction"),
    )
)
# Of the surface that the body touched, and that each wheel did.
LABEL_PORTS = tuple(
    f"{owner}.{name}"
    for owner in ("contact", *(f"wheels.{wheel}" for wheel in range(MOST_WHEELS)))
    for name in LABELS
)
PORTS = {
    name: register
    for register, name in enumerate(
        (
            *CONTROL_PORTS,
            *CLOCK_PORTS,
            *BODY_PORTS,
            *FORCE_PORTS,
            *(
                f"wheels.{wheel}.{name}"
                for wheel in range(MOST_WHEELS)
                for name in (*WHEEL_COMMANDS, *WHEEL_READINGS)
            ),
            *CONTACT_PORTS,
            *LABEL_PORTS,  # New ports go last, so that saved runs keep their numbers.
        )
    )
}
POSE_PORTS = {PORTS[name] for name in BODY_PORTS if name.startswith(("position", "rotation"))}

# A variable with one of these names is a setting that scripts change in play. All but the first
# two are field paths, in the fields' units.
BODY_SETTINGS = (
    "rigidbody.is_kinematic",  # Then physics leaves the body where the scripts put it.
    "rigidbody.constraints",  # Unity's bits.
    *(f"rigidbody.{name}" for name in ("mass", "drag", "angular_drag", "use_gravity")),
    *_vector("rigidbody.center_of_mass"),
    *_vector("rigidbody.inertia_tensor"),
    *_vector("simulation.gravity"),
    "simulation.max_angular_velocity",
    "simulation.speed_threshold",
    "simulation.steps_below_threshold",
    "simulation.steps_above_threshold",
    "physics_material.dynamic_friction",
    "physics_material.static_friction",
)
FRICTION_SETTINGS = (
    *("extremum_slip", "extremum_value", "asymptote_slip", "asymptote_value", "stiffness"),
)
WHEEL_SETTINGS = (  # After "wheels.<index>."
    *("mass", "radius", "wheel_damping_rate", "suspension_distance", "force_app_point_distance"),
    *_vector("center"),
    *(f"suspension_spring.{name}" for name in ("spring", "damper", "target_position")),
    *(f"{side}_friction.{name}" for side in ("forward", "sideways") for name in FRICTION_SETTINGS),
)
# Variables with these names hold the way that the car faces, where its body is a rolling ball.
FACING = _vector("facing", "xyzw")


class Instruction(NamedTuple):
    """Each is a register, and 0 where the op takes fewer."""

    op: Op
    target: int
    a: int = 0
    b: int = 0
    c: int = 0


class Variable(NamedTuple):
    """A number that outlives a step. Its name is the same from one edit to the next."""

    name: str
    start: float
    given: float  # As Start left it. An edit that changes this puts the variable back to `start`.


class Ray(NamedTuple):
    """A cast that holds the car up, from the body's origin and in its axes, as the car starts."""

    origin: Vec3
    direction: Vec3
    reach: float


@dataclass(frozen=True)
class Program:
    """Each step runs `resume`, then `frame` for each frame that is due, and then `fixed`.

    Start-up has had the first frame and the first fixed step, so the clocks begin one step on.
    """

    resume: tuple[Instruction, ...] = ()  # What waited for the last physics step to end.
    frame: tuple[Instruction, ...] = ()
    fixed: tuple[Instruction, ...] = ()
    operands: tuple[int, ...] = ()
    variables: tuple[Variable, ...] = ()
    constants: tuple[float, ...] = ()
    scratch: int = 0  # How many registers.
    frame_rate: float = 60.0
    start_position: Vec3 = ZERO  # Its y counts only on a scene.
    start_heading: float = 0.0  # rad
    rays: tuple[Ray, ...] = ()
    # As the checks measured them, for the test driver.
    steering_lock: float = 30.0  # Degrees. Without wheels, the angle that would turn alike.
    driven: tuple[bool, ...] = ()  # For each wheel.
