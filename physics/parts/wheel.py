"""A wheel: what is declared, what follows from that, and what changes as it runs."""

from dataclasses import dataclass
from functools import cached_property
from math import cos, radians, sin

from physics.core.channels import WheelSample
from physics.core.compiling import kernel
from physics.core.params import Model, param
from physics.core.records import Restarting
from physics.core.vectors import (
    ZERO,
    Quat,
    Vec3,
    VecSlot,
    add,
    from_euler,
    put,
    rotate,
    to_local,
    to_world,
    vec,
)
from physics.parts.body import Frame, velocity_at
from physics.parts.chassis import REACH, TURN
from physics.parts.pacejka_settings import PacejkaWheel
from physics.tyres.curves import FrictionCurve
from physics.tyres.magic_formula import PeakSlips

FEWEST_WHEELS, MOST_WHEELS = 2, 16  # Unless the car has none at all.
LEAST_SLIP_DIVISOR = 4.0  # Keeps a slip ratio calm at low speed, m/s.
_COLLIDER = (Model.WHEEL_COLLIDER,)


@dataclass(frozen=True)
class Transform:
    position: Vec3 = param(
        ZERO,
        unit="m",
        limits=REACH,
        tip="Where the wheel's object sits in the body. A wider track resists rolling over; a "
        "longer wheelbase is calmer.",
    )
    rotation: Vec3 = param(
        ZERO,
        unit="°",
        limits=TURN,
        tip="Turns only the Center offset: a WheelCollider always follows the body's axes.",
    )


@dataclass(frozen=True)
class SuspensionSpring:
    spring: float = param(
        35_000.0,
        unit="N/m",
        limits=(0.0, 1e12),
        slider=(5e3, 150e3),
        unity="spring",
        words=("spring rate", "stiffness", "soft", "firm"),
        tip="Stiffer springs cut body roll but skip over bumps. They do not change ride height.",
    )
    damper: float = param(
        4_500.0,
        unit="N·s/m",
        limits=(0.0, 1e12),
        slider=(500.0, 15e3),
        unity="damper",
        words=("shock absorber", "damping", "bouncy"),
        tip="More damping stops the bouncing sooner; too much makes the car hop.",
    )
    target_position: float = param(
        0.5,
        unit="of travel",
        limits=(0.0, 1.0),
        slider=(0.0, 1.0),
        unity="targetPosition",
        words=("ride height", "preload", "sag"),
        tip="Where the wheel rests: 0 is fully extended and rides high, 1 is fully compressed.",
    )


@dataclass(frozen=True)
class Wheel:
    mass: float = param(
        20.0,
        unit="kg",
        limits=(1e-6, 1e9),
        slider=(5.0, 100.0),
        unity="m_Mass",
        models=_COLLIDER,
        tip="Sets how hard the wheel is to spin up. A light wheel chatters. It adds no weight.",
    )
    radius: float = param(
        0.5,
        unit="m",
        limits=(1e-5, 1e4),
        slider=(0.15, 1.0),
        unity=("m_Radius", "radius"),
        scaled=True,
        words=("wheel size", "tyre size", "tire size", "diameter"),
        tip="A larger wheel lifts the car and pushes less hard for the same torque.",
    )
    wheel_damping_rate: float = param(
        0.25,
        unit="N·m·s",
        limits=(0.0, 1e9),
        slider=(0.0, 5.0),
        unity="m_WheelDampingRate",
        models=_COLLIDER,
        words=("rolling resistance",),
        tip="Torque against the wheel's spin. It slows a coasting car, like rolling resistance.",
    )
    suspension_distance: float = param(
        0.3,
        unit="m",
        limits=(0.0, 1e4),
        slider=(0.02, 0.6),
        unity=("m_SuspensionDistance", "suspensionTravel"),
        models=(Model.WHEEL_COLLIDER, Model.PACEJKA),
        scaled=True,
        words=("ride height", "travel", "ground clearance"),
        tip="The whole travel. More soaks up landings, and raises the car.",
    )
    force_app_point_distance: float = param(
        0.0,
        unit="m",
        limits=REACH,
        slider=(0.0, 1.0),
        unity="m_ForceAppPointDistance",
        models=_COLLIDER,
        words=("roll center", "body roll"),
        tip="The height above the resting tyre's base at which forces act. Nearer the centre of "
        "mass gives less roll and pitch; above it, the car leans into bends.",
    )
    center: Vec3 = param(
        ZERO,
        unit="m",
        limits=REACH,
        unity="m_Center",
        scaled=True,
        tip="The hub at full compression, from the wheel's object. Higher lowers the car.",
    )
    suspension_spring: SuspensionSpring = param(
        SuspensionSpring(),
        unity="m_SuspensionSpring",
        models=_COLLIDER,
        tip="The spring and the damper.",
    )
    forward_friction: FrictionCurve = param(
        FrictionCurve(),
        unity="m_ForwardFriction",
        models=_COLLIDER,
        words=("grip", "traction", "tyre", "tire", "wheelspin", "longitudinal"),
        tip="Grip when driving and braking.",
    )
    sideways_friction: FrictionCurve = param(
        FrictionCurve(extremum_slip=0.2, asymptote_slip=0.5, asymptote_value=0.75),
        unity="m_SidewaysFriction",
        models=_COLLIDER,
        words=(
            "grip",
            "tyre",
            "tire",
            "cornering",
            "drift",
            "slide",
            "understeer",
            "oversteer",
            "lateral",
        ),
        tip="Grip when cornering.",
    )
    pacejka: PacejkaWheel | None = param(
        None,
        models=(Model.PACEJKA,),
        tip="The wheel's spring, brakes and tyre in the Pacejka model.",
    )
    transform: Transform = param(Transform(), folded=True, tip="Where the wheel is on the car.")
    name: str = param("", tip="The wheel's object in Unity.")
    layer: int = param(
        0,
        limits=(0, 31),
        hidden=True,
        tip="The layer of its object in Unity. On a scene, it stands on only the layers "
        "that collide with this one.",
    )

    @cached_property
    def mount(self) -> Vec3:
        """The hub at full compression, from the body's origin."""
        offset = rotate(from_euler(self.transform.rotation), self.center)
        return add(self.transform.position, offset)

    @property
    def bump_travel(self) -> float:
        return (1.0 - self.suspension_spring.target_position) * self.suspension_distance


@dataclass(frozen=True)
class WheelSetup:
    """A wheel as kernels read it. Points are from the centre of mass, in the body's axes."""

    declared: Wheel
    pacejka: PacejkaWheel
    peak_slips: PeakSlips
    rotation: Quat  # Of its object.
    rest_centre: Vec3
    force_point: Vec3
    bump_travel: float  # Above the rest position, m.
    droop_travel: float  # Below it, m.
    sprung_mass: float
    side_mass: float  # The most of the body that this tyre may stop in a step and stay stable.
    rest_load: float  # The load about which PhysX filters the tyre's, N.
    spin_inertia: float
    is_front: bool
    is_driven: bool
    opposite: int  # The wheel at the other end of its anti-roll bar.


@dataclass(slots=True)
class WheelCommand:
    """What a script sets on a WheelCollider. Torques are in N·m, and steer in degrees."""

    motor_torque: float
    brake_torque: float
    steer_deg: float


@dataclass(slots=True)
class Hold:
    """A request to the solver to keep a point of the body from moving along a direction."""

    force_limit: float  # 0 for no request.
    direction: VecSlot
    target_speed: float
    row: int  # Where the solver has put it.


@dataclass(slots=True)
class WheelState:
    sample: WheelSample  # This step's commands and results; scripts read the last step's.
    spin: float  # rad/s, positive rolling forward.
    last_jounce: float
    has_jounce: bool  # False until the first step, whose damper has no speed to measure.
    forward_timer: float  # Seconds spent nearly still, after which the tyre sticks.
    sideways_timer: float
    last_steer: float  # rad
    last_brake: Restarting[float]  # What the anti-lock brakes saw a step ago.
    last_omega: Restarting[float]
    drive_friction: Restarting[float]  # The engine's share on a Pacejka wheel, N·m.
    drive_inertia: Restarting[float]
    # The rest is rebuilt in every step.
    ray_hit: bool
    ground_normal: VecSlot
    ground_point: VecSlot
    surface: int
    grip_factor: float  # What a script has made of the grip.
    rolling_speed: float  # Of the body at the contact, along the wheel, m/s.
    steer_cos: float
    steer_sin: float
    overtravel: float  # How far the wheel is past its bump stop, m.
    forward_hold: Hold
    sideways_hold: Hold


@kernel
def lose_grip(state: WheelState) -> None:
    sample = state.sample
    state.forward_timer = state.sideways_timer = 0.0
    sample.long_slip = sample.lat_slip = sample.long_force = sample.lat_force = 0.0
    sample.long_slip_speed = sample.lat_slip_speed = sample.skid = 0.0


@kernel
def leave_ground(state: WheelState) -> None:
    lose_grip(state)
    state.sample.load = state.sample.grounded = state.rolling_speed = 0.0


@kernel
def ask_to_hold(hold: Hold, force: float, direction: Vec3, target_speed: float) -> None:
    """Adds to what has been asked for in this step."""
    if force > 0.0:
        hold.force_limit += force
        hold.target_speed = target_speed
        put(hold.direction, direction)


@kernel
def road_speed(wheel: WheelSetup, state: WheelState, frame: Frame) -> float:
    """The hub's speed along the steered wheel, which a Unity script can work out too."""
    velocity = velocity_at(frame, to_world(frame.axes, vec(wheel.rest_centre)))
    local, steer = to_local(frame.axes, velocity), radians(state.sample.steer_deg)
    return local.z * cos(steer) + local.x * sin(steer)
