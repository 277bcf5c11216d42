"""Turns keys, which are on or off, into pedals and steering. Analogue controls skip this."""

from dataclasses import dataclass
from math import radians

from physics.core.channels import Controls
from physics.core.compiling import kernel
from physics.core.params import param
from physics.core.vectors import clamp, length, sign
from physics.parts.body import Frame, slip_angle_of

# For a car without the component, in full travels a second.
PEDAL_RATE = 4.0
STEER_RATE = 2.5
CENTRING_RATE = 4.0
STEER_SLOWING = 0.04  # Seconds added to the time to full lock, for each m/s.
_TIME = {"unit": "s", "limits": (0.0, 1e6)}
_PER_SPEED = {"unit": "s per m/s", "limits": (0.0, 1e6), "slider": (0.0, 0.2)}


@dataclass(frozen=True)
class InputRamps:
    throttle_time: float = param(
        1.0,
        **_TIME,
        slider=(0.0, 3.0),
        unity="throttleTime",
        tip="How long a key takes to press a pedal fully.",
    )
    throttle_time_traction: float = param(
        10.0,
        **_TIME,
        slider=(0.0, 15.0),
        unity="throttleTimeTraction",
        tip="The same while the driven wheels spin.",
    )
    throttle_release_time: float = param(
        0.5,
        **_TIME,
        slider=(0.0, 2.0),
        unity="throttleReleaseTime",
        tip="How long a pedal takes to come back.",
    )
    throttle_release_time_traction: float = param(
        0.1,
        **_TIME,
        slider=(0.0, 2.0),
        unity="throttleReleaseTimeTraction",
        tip="The same while the driven wheels spin.",
    )
    steer_time: float = param(
        1.2,
        **_TIME,
        slider=(0.0, 3.0),
        unity="steerTime",
        tip="How long a key takes to reach full lock at rest.",
    )
    velo_steer_time: float = param(
        0.1,
        **_PER_SPEED,
        unity="veloSteerTime",
        tip="Slows the steering as speed rises, so that a tap stays a small correction.",
    )
    steer_release_time: float = param(
        0.6,
        **_TIME,
        slider=(0.0, 2.0),
        unity="steerReleaseTime",
        tip="How long the steering takes to centre from full lock at rest.",
    )
    velo_steer_release_time: float = param(
        0.0, **_PER_SPEED, unity="veloSteerReleaseTime", tip="Slows the centring as speed rises."
    )
    steer_correction_factor: float = param(
        4.0,
        unit="×",
        limits=(0.0, 1e6),
        slider=(0.0, 10.0),
        unity="steerCorrectionFactor",
        tip="Speeds the steering up towards the direction of travel, which helps catch a slide.",
    )


@kernel
def _towards(value: float, target: float, seconds: float, dt: float) -> float:
    """`seconds` is the time for a full travel."""
    reach = dt / max(seconds, 1e-9)
    return value + clamp(target - value, -reach, reach)


@kernel
def follow_plainly(now: Controls, keys: Controls, twitchy_speed: float, dt: float) -> None:
    """`twitchy_speed` is the speed of a car that keeps its whole lock however fast it goes."""
    # A pedal lets go at once: any brake torque at all would hold a stopped WheelCollider.
    now.throttle = min(now.throttle + PEDAL_RATE * dt, keys.throttle)
    now.brake = min(now.brake + PEDAL_RATE * dt, keys.brake)
    now.handbrake = keys.handbrake
    seconds = 1.0 / STEER_RATE + STEER_SLOWING * twitchy_speed
    if (keys.steer - now.steer) * now.steer < 0.0:
        seconds = 1.0 / CENTRING_RATE
    now.steer = _towards(now.steer, keys.steer, seconds, dt)


@kernel
def follow(
    p: InputRamps,
    now: Controls,
    keys: Controls,
    frame: Frame,
    wheelspin: float,
    lock_deg: float,
    dt: float,
) -> None:
    release = p.throttle_release_time if wheelspin < 0.2 else p.throttle_release_time_traction
    press = p.throttle_time if wheelspin < 0.1 else p.throttle_time_traction
    now.throttle = _towards(now.throttle, keys.throttle, press if keys.throttle else release, dt)
    press = p.throttle_time if wheelspin < 0.2 else p.throttle_time_traction
    now.brake = _towards(now.brake, keys.brake, press if keys.brake else release, dt)
    if keys.brake > 0.0:
        now.throttle = 0.0
    elif keys.throttle > 0.0:
        now.brake = 0.0
    now.handbrake = _towards(now.handbrake, keys.handbrake, 1.0, dt)

    speed, way = length(frame.velocity), sign(keys.steer - now.steer)
    ideal = slip_angle_of(frame) / radians(lock_deg) if lock_deg != 0.0 else 0.0
    if way * now.steer < 0.0:
        seconds = p.steer_release_time + p.velo_steer_release_time * speed
    else:
        seconds = p.steer_time + p.velo_steer_time * speed
    haste = 1.0 + p.steer_correction_factor * max(way * (ideal - now.steer), 0.0)
    now.steer = _towards(now.steer, keys.steer, seconds / haste, dt)
