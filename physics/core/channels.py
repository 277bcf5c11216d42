"""The driver's controls and the telemetry channels, each declared once."""

from dataclasses import dataclass, field, fields
from typing import Any


@dataclass(frozen=True)
class Channel:
    label: str
    unit: str = ""
    limits: tuple[float, float] | None = None  # For a control.
    needs: tuple[str, ...] = ()  # Only a car that uses one of these components has it.


def channel(label: str, unit: str = "", **more: Any) -> Any:
    return field(metadata={"channel": Channel(label, unit, **more)})


def channels_of(sample: type) -> dict[str, Channel]:
    return {member.name: member.metadata["channel"] for member in fields(sample) if member.metadata}


@dataclass(slots=True)
class Controls:
    throttle: float = channel("Throttle", limits=(0.0, 1.0))
    brake: float = channel("Brake", limits=(0.0, 1.0))
    handbrake: float = channel("Handbrake", limits=(0.0, 1.0))
    steer: float = channel("Steer, positive right", limits=(-1.0, 1.0))
    reverse: float = channel("Reverse selected", limits=(0.0, 1.0))
    shift: float = channel("Gear lever, positive up", limits=(-1.0, 1.0))


_ARCADE, _GEARED, _AIR = ("arcade",), ("drivetrain",), ("aerodynamics",)


@dataclass(slots=True)
class SystemSample:
    """What the models and components report."""

    gear: float = channel("Gear", needs=("drivetrain", "arcade"))
    rpm: float = channel("Engine speed", "rpm", needs=_GEARED)
    engine_torque: float = channel("Engine torque", "N·m", needs=_GEARED)
    throttle_applied: float = channel("Throttle applied", needs=("drivetrain", "traction_control"))
    abs_active: float = channel("Anti-lock brakes at work", needs=("anti_lock_brakes",))
    engine_power: float = channel("Arcade engine power, as its script counts it", "", needs=_ARCADE)
    handbrake_slide: float = channel("Handbrake slide", needs=_ARCADE)
    can_drive: float = channel("Can drive", needs=_ARCADE)
    can_steer: float = channel("Can steer", needs=_ARCADE)
    long_drag: float = channel("Longitudinal drag force", "N", needs=_AIR)
    lat_drag: float = channel("Lateral drag force", "N", needs=_AIR)
    downforce: float = channel("Downforce", "N", needs=_AIR)
    damage: float = channel("Damage", needs=_AIR)
    wing_lift: float = channel("Wing lift", "N", needs=("wing",))
    air_resistance: float = channel("Air resistance", "N", needs=("aerodynamic_resistance",))
    flipped_time: float = channel("Time spent flipped", "s", needs=("flip_reset",))


@dataclass(slots=True)
class BodySample:
    """The body after a step, with the controls that were applied during it."""

    controls: Controls
    systems: SystemSample
    t: float = channel("Time", "s")
    speed: float = channel("Speed", "m/s")
    forward_speed: float = channel("Forward speed", "m/s")
    side_speed: float = channel("Side speed, positive right", "m/s")
    long_accel: float = channel("Forward acceleration", "m/s²")
    lat_accel: float = channel("Lateral acceleration, positive right", "m/s²")
    vert_accel: float = channel("Vertical acceleration", "m/s²")
    yaw_rate: float = channel("Yaw rate, positive right", "rad/s")
    distance: float = channel("Distance travelled", "m")
    px: float = channel("World x of the body's origin", "m")
    py: float = channel("World y of the body's origin", "m")
    pz: float = channel("World z of the body's origin", "m")
    qx: float = channel("Rotation x")
    qy: float = channel("Rotation y")
    qz: float = channel("Rotation z")
    qw: float = channel("Rotation w")
    vx: float = channel("World x velocity of the centre of mass", "m/s")
    vy: float = channel("World y velocity of the centre of mass", "m/s")
    vz: float = channel("World z velocity of the centre of mass", "m/s")
    wx: float = channel("Angular velocity about world x", "rad/s")
    wy: float = channel("Angular velocity about world y", "rad/s")
    wz: float = channel("Angular velocity about world z", "rad/s")
    body_contact: float = channel("Body touches the ground")


@dataclass(slots=True)
class WheelSample:
    """A wheel after a step. Like Unity, it reports the last substep, except in `mean_load`."""

    mean_load: float = channel("Load, the suspension's force averaged over the step", "N")
    load: float = channel("Unity's load reading, WheelHit.force of the last substep", "N")
    jounce: float = channel("Compression from rest", "m")
    omega: float = channel("Spin rate", "rad/s")
    long_slip: float = channel("Forward slip, positive in wheelspin")
    lat_slip: float = channel("Sideways slip, positive right", "rad")
    grounded: float = channel("Touches the ground")
    long_slip_speed: float = channel("Forward slip speed", "m/s")
    lat_slip_speed: float = channel("Sideways slip speed", "m/s")
    long_force: float = channel("Forward tyre force", "N")
    lat_force: float = channel("Sideways tyre force", "N")
    motor_torque: float = channel("Motor torque", "N·m", needs=("car_controller",))
    brake_torque: float = channel("Brake torque", "N·m", needs=("car_controller",))
    steer_deg: float = channel("Steer angle", "°")
    angle: float = channel("Angle rolled", "rad")
    skid: float = channel("Skid, from 0 to 1")
    grip: float = channel("Grip factor of the surface and the aids")
    bar_force: float = channel("Anti-roll bar force", "N", needs=("anti_roll_bar",))
