"""A driver who holds a speed and follows a line, inside the stepper. It suits every model."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import atan2, cos, pi, sin, sqrt, tau
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from physics.core.channels import Controls
from physics.core.compiling import kernel
from physics.core.records import Records, zeroed
from physics.core.vectors import clamp, dot, length, scale
from physics.parts.body import Frame, velocity_at

NOT_HELD = -1.0
LINE_FREQUENCY = 1.7  # How briskly the driver returns to the line, rad/s.
PREVIEW = 0.18  # How early the driver turns in, s.
YAW_GAIN, YAW_SUMMING = 0.8, 2.5  # On the error in curvature; the second is in 1/s.
YAW_SMOOTHING = 0.08  # Or the driver saws at a car that answers within one step, s.
PEDAL_GAIN, PEDAL_SUMMING = 0.8, 0.8  # Pedal for each m/s of error; the second is in 1/m.
SCRIPTS_GAIN, SCRIPTS_SUMMING, SPEED_SMOOTHING = 0.4, 0.4, 0.2  # Likewise; the third is in s.
SLIDE_BEGINS, SLIDE_FULL = 0.12, 0.3  # The rear axle's slip angle, rad.
SLOWEST = 3.0  # Steering sums are divided by the speed, m/s.


@dataclass(frozen=True)
class Driver:
    """The driver works the pedals if there is a speed to hold, and steers if there is a line."""

    speed: float = NOT_HELD  # m/s
    acceleration: float = 0.0  # Of that speed, counted from when the driver took over.
    keeps_lines_speed: bool = False
    glance_steps: int = 0  # If given, coasts, unless the last glance found the car under the speed.
    urgency: float = 0.0  # For slow steering: asks for this many times what the wheels still lack.
    taps: bool = False  # For scripts that take any steer as all of it: steers in full pulses.


@dataclass(frozen=True)
class LinePoint:
    x: float
    z: float
    heading: float  # rad
    curvature: float  # Positive to the right, 1/m.
    speed: float


@dataclass(slots=True)
class DriverState:
    seconds: float
    nearest: int  # On the line. It only moves on, so set it to 0 with a line that starts elsewhere.
    pedal_sum: float
    curvature_sum: float
    curvature_lacking: float
    steps_to_glance: int
    was_too_slow: bool
    scripted_lacking: float  # Speed. Saved runs hold these last two only where scripts drive.
    scripted_owed: float  # Steer.


def line_through(x: ArrayLike, z: ArrayLike, speed: ArrayLike = 0.0) -> Records:
    """From two or more points for the centre of mass, each apart from the one before."""
    line = zeroed(LinePoint, np.size(x))
    line["x"], line["z"], line["speed"] = x, z, speed
    dx, dz = _slope(line["x"]), _slope(line["z"])
    heading = np.arctan2(dx, dz)
    if np.abs(heading).max() >= pi / 2:  # Or else it cannot have wrapped.
        heading = np.unwrap(heading)
    line["heading"] = heading
    line["curvature"] = _slope(heading) / np.maximum(np.hypot(dx, dz), 1e-9)
    return line


def _slope(values: Any) -> Any:
    """np.gradient, without the set-up that is most of its time on a short line."""
    slope = np.empty(len(values))
    slope[1:-1] = (values[2:] - values[:-2]) / 2.0
    slope[0], slope[-1] = values[1] - values[0], values[-1] - values[-2]
    return slope


@kernel
def _gap_squared(point: LinePoint, x: float, z: float) -> float:
    return (point.x - x) ** 2 + (point.z - z) ** 2


@kernel
def _nearest_from(line: Sequence[LinePoint], index: int, x: float, z: float) -> int:
    index = min(index, len(line) - 1)
    while index + 1 < len(line) and _gap_squared(line[index + 1], x, z) <= _gap_squared(
        line[index], x, z
    ):
        index += 1
    return index


@kernel
def curvature_to_steer(
    state: DriverState, line: Sequence[LinePoint], frame: Frame, yaw_rate: float, dt: float
) -> float:
    """The bend to ask of the steering: the line's own, a return to it, and what the car lacks."""
    x, z, velocity = frame.centre.x, frame.centre.z, frame.velocity
    state.nearest = _nearest_from(line, state.nearest, x, z)
    here = line[state.nearest]
    ahead = line[
        _nearest_from(line, state.nearest, x + PREVIEW * velocity.x, z + PREVIEW * velocity.z)
    ]
    true_speed = sqrt(velocity.x * velocity.x + velocity.z * velocity.z)
    going = velocity if true_speed > 1.0 else frame.axes.forward
    speed, sine, cosine = max(true_speed, SLOWEST), sin(here.heading), cos(here.heading)
    offset, past = (
        (x - here.x) * cosine - (z - here.z) * sine,
        (x - here.x) * sine + (z - here.z) * cosine,
    )
    astray = (atan2(going.x, going.z) - here.heading - here.curvature * past + pi) % tau - pi
    rate = min(LINE_FREQUENCY / speed, 0.3)
    wanted = ahead.curvature - rate * (1.8 * astray + clamp(rate * offset, -1.0, 1.0))
    lacking = state.curvature_lacking
    lacking += (wanted - yaw_rate / speed - lacking) * dt / (dt + YAW_SMOOTHING)
    state.curvature_lacking = lacking
    state.curvature_sum = clamp(state.curvature_sum + YAW_SUMMING * lacking * dt, -0.05, 0.05)
    return wanted + YAW_GAIN * lacking + state.curvature_sum


@kernel
def tapped(state: DriverState, steer: float) -> float:
    """Full lock or none, which comes to `steer` on average."""
    state.scripted_owed += steer
    tap = 1.0 if state.scripted_owed >= 0.5 else -1.0 if state.scripted_owed <= -0.5 else 0.0
    state.scripted_owed -= tap
    return tap


@kernel
def is_coasting(state: DriverState, p: Driver, frame: Frame) -> bool:
    if p.glance_steps == 0:
        return False
    if state.steps_to_glance == 0:
        state.steps_to_glance = p.glance_steps
        state.was_too_slow = length(frame.velocity) < p.speed
    state.steps_to_glance -= 1
    return not state.was_too_slow


@kernel
def work_pedals(
    state: DriverState, controls: Controls, frame: Frame, speed: float, dt: float
) -> None:
    lacking = speed - dot(frame.velocity, frame.axes.forward)
    if abs(lacking) < 1.0:  # Or a long pull would wind the sum up.
        state.pedal_sum = clamp(state.pedal_sum + PEDAL_SUMMING * lacking * dt, -0.3, 1.0)
    pedal = PEDAL_GAIN * lacking + state.pedal_sum
    controls.throttle, controls.brake = clamp(pedal, 0.0, 1.0), clamp(-0.5 * pedal, 0.0, 1.0)


@kernel
def work_scripts_pedals(
    state: DriverState, controls: Controls, frame: Frame, speed: float, dt: float
) -> None:
    """Gently, for a script may make the pedal the speed itself, or need all of it to hold one."""
    now = speed - dot(frame.velocity, frame.axes.forward)
    lacking = state.scripted_lacking + (now - state.scripted_lacking) * dt / (dt + SPEED_SMOOTHING)
    state.scripted_lacking = lacking
    pedal = SCRIPTS_GAIN * lacking + state.pedal_sum
    if -2.0 < pedal < 1.0 or pedal * lacking < 0.0:
        state.pedal_sum = clamp(state.pedal_sum + SCRIPTS_SUMMING * lacking * dt, -0.3, 1.0)
    controls.throttle, controls.brake = clamp(pedal, 0.0, 1.0), clamp(-pedal - 0.1, 0.0, 1.0)


@kernel
def ease_off_in_a_slide(controls: Controls, frame: Frame, rear_axle: float) -> None:
    """Either pedal would take grip from rear tyres that have none to spare."""
    velocity = velocity_at(frame, scale(frame.axes.forward, rear_axle))
    slide = abs(dot(velocity, frame.axes.right)) / max(dot(velocity, frame.axes.forward), SLOWEST)
    ease = clamp((SLIDE_FULL - slide) / (SLIDE_FULL - SLIDE_BEGINS), 0.0, 1.0)
    controls.throttle *= ease
    controls.brake *= ease
