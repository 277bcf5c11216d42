"""Driver aids: traction control, anti-lock brakes and the traction helper."""

from collections.abc import Sequence
from dataclasses import dataclass

from physics.core.compiling import kernel
from physics.core.params import param
from physics.core.vectors import clamp, sign
from physics.parts.body import Frame, slip_angle_of
from physics.parts.wheel import LEAST_SLIP_DIVISOR, WheelSetup, WheelState, road_speed

SLOWEST_ANTI_LOCK = 2.5  # Below this the brakes may lock, so that the car stops, m/s.
ANTI_LOCK_GAIN = 0.6  # The share of its error in spin that a wheel makes up in a step.


@dataclass(frozen=True)
class TractionControl:
    slip_limit: float = param(
        1.0,
        unit="× peak slip",
        limits=(0.0, 1e3),
        slider=(0.2, 3.0),
        tip="The wheelspin at which the throttle closes. Less leaves more grip for cornering.",
    )
    cut_time: float = param(
        0.5,
        unit="s",
        limits=(1e-3, 1e3),
        slider=(0.05, 2.0),
        tip="How long it takes to close a wide-open throttle.",
    )
    restore_time: float = param(
        1.0,
        unit="s",
        limits=(1e-3, 1e3),
        slider=(0.05, 3.0),
        tip="How long it takes to give the whole throttle back.",
    )


@dataclass(frozen=True)
class AntiLockBrakes:
    target_slip: float = param(
        0.8,
        unit="× peak slip",
        limits=(0.01, 100.0),
        slider=(0.2, 1.5),
        tip="The slip that a braking wheel is held to. Less steers better; 1 stops soonest.",
    )


@dataclass(frozen=True)
class TractionHelper:
    compensation_factor: float = param(
        0.1,
        unit="s/rad",
        limits=(0.0, 1e6),
        slider=(0.0, 1.0),
        unity="compensationFactor",
        tip="Takes front grip away while you steer into a slide, so that it does not snap back.",
    )


@kernel
def drive_slip(
    wheels: Sequence[WheelSetup], states: Sequence[WheelState], frame: Frame, backwards: bool
) -> tuple[float, float]:
    """The driven wheels' mean slip, positive in wheelspin either way, and their peak slip."""
    slip, peak, count = 0.0, 0.0, 0
    for i in range(len(wheels)):
        if wheels[i].is_driven:
            speed = road_speed(wheels[i], states[i], frame)
            rim = states[i].sample.omega * wheels[i].declared.radius
            slip += (rim - speed) / max(abs(speed), LEAST_SLIP_DIVISOR)
            peak += wheels[i].peak_slips.useful_ratio
            count += 1
    return (-slip if backwards else slip) / max(count, 1), peak / max(count, 1)


@kernel
def throttle_cut(
    p: TractionControl, cut: float, pedal: float, slip: float, peak: float, dt: float
) -> float:
    """How far below wide open the throttle is held, from the last step's value."""
    if slip > p.slip_limit * peak:
        return min(max(cut, 1.0 - pedal) + dt / p.cut_time, 1.0)
    return max(cut - dt / p.restore_time, 0.0)


@kernel
def ease_brakes(
    p: AntiLockBrakes,
    wheels: Sequence[WheelSetup],
    states: Sequence[WheelState],
    frame: Frame,
    dt: float,
) -> float:
    """Holds each brake to the torque that keeps its wheel turning. Returns 1 if any was eased.

    The tyre's own torque is read off the last step: the brake then, and the change in spin.
    """
    eased = 0.0
    for i in range(len(wheels)):
        wheel, state = wheels[i], states[i]
        speed = road_speed(wheel, state, frame)
        way = sign(speed)
        spin, response = way * state.sample.omega, (wheel.spin_inertia + state.drive_inertia) / dt
        if abs(speed) > SLOWEST_ANTI_LOCK and state.sample.brake_torque > 0.0:
            slip = min(p.target_slip * wheel.peak_slips.useful_ratio, 0.9)
            target = (1.0 - slip) * abs(speed) / wheel.declared.radius
            tyre = state.last_brake + response * (spin - way * state.last_omega)
            # A locked WheelCollider turns again only with no brake torque at all.
            most = (
                max(tyre + ANTI_LOCK_GAIN * response * (spin - target), 0.0) if spin > 0.0 else 0.0
            )
            if most < state.sample.brake_torque:
                state.sample.brake_torque, eased = most, 1.0
        state.last_brake, state.last_omega = state.sample.brake_torque, state.sample.omega
    return eased


@kernel
def front_grip(p: TractionHelper, frame: Frame, steer: float) -> float:
    if steer * slip_angle_of(frame) <= 0.0:
        return 1.0
    return 1.0 - clamp(p.compensation_factor * abs(frame.angular_velocity.y), 0.0, 1.0)
