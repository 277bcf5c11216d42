"""Puts a car that has lain on its side or roof back on its wheels."""

from dataclasses import dataclass
from math import atan2, radians

from physics.core.compiling import kernel
from physics.core.params import param
from physics.core.vectors import (
    UP,
    ZERO,
    Vec3,
    about,
    along,
    axes_of,
    compose,
    put,
    put_quat,
    quat,
    vec,
)
from physics.parts.body import BodyState

FLIPPED_ROLL = radians(80.0)
LIFT = 0.5  # m


@dataclass(frozen=True)
class FlipReset:
    reset_time: float = param(
        5.0,
        unit="s",
        limits=(0.0, 1e9),
        slider=(0.5, 10.0),
        unity="resetTime",
        tip="How long the car lies rolled past 80° before it is righted.",
    )


@kernel
def watch(p: FlipReset, body: BodyState, flipped_seconds: float, dt: float) -> tuple[float, bool]:
    """Returns the time spent flipped, and whether the car was righted. Heading and pitch stay."""
    rotation = quat(body.rotation)
    axes = axes_of(rotation)
    roll = atan2(axes.right.y, axes.up.y)
    if abs(roll) <= FLIPPED_ROLL:
        return 0.0, False
    if flipped_seconds + dt <= p.reset_time:
        return flipped_seconds + dt, False
    put_quat(body.rotation, compose(rotation, about(Vec3(0.0, 0.0, 1.0), -roll)))
    put(body.position, along(vec(body.position), UP, LIFT))
    put(body.velocity, ZERO)
    put(body.angular_velocity, ZERO)
    return 0.0, True
