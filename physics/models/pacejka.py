"""The Car Tutorial's alternate model: raycast wheels on Magic Formula tyres.

Forces act at each wheel's mount. The spring has no preload and no bump stop, and it alone is the
tyre's load.
"""

from collections.abc import Sequence
from math import asin, ceil, cos, inf, radians, sin, sqrt
from typing import NamedTuple

from physics.core.channels import Controls
from physics.core.compiling import kernel
from physics.core.vectors import (
    ZERO,
    Vec3,
    add,
    along,
    clamp,
    cross,
    dot,
    length,
    put,
    scale,
    sign,
    to_world,
    unit,
    vec,
)
from physics.parts.body import BodyState, Frame, add_force_at, velocity_at
from physics.parts.wheel import (
    LEAST_SLIP_DIVISOR,
    WheelSetup,
    WheelState,
    ask_to_hold,
    leave_ground,
)
from physics.tyres.magic_formula import (
    Curve,
    combined_forces,
    lateral_curve,
    longitudinal_curve,
)
from physics.world.ground import Ground, cast_ray
from physics.world.scene_casts import colliding_with

FULL_ANGLE_SPEED = 2.0  # Below this the slip angle fades, m/s.
LOCKED_SLIP = -0.8
LONGEST_SUBSTEP = 0.005  # Without the quirks, s.
PARKING_SPEED = 0.5  # Without the quirks, a slower tyre has static friction, m/s.


class Contact(NamedTuple):
    """What stays the same through a wheel's substeps. Speeds are the mount's."""

    forward_curve: Curve
    sideways_curve: Curve
    grip: float
    ahead: float
    across: float
    angle: float


@kernel
def steer_and_brake(
    wheels: Sequence[WheelSetup], states: Sequence[WheelState], controls: Controls
) -> None:
    for i in range(len(wheels)):
        p, sample = wheels[i].pacejka, states[i].sample
        sample.steer_deg = controls.steer * p.max_steering_angle
        sample.brake_torque = controls.brake * p.brake_friction_torque


@kernel
def pull_handbrake(
    wheels: Sequence[WheelSetup], states: Sequence[WheelState], lever: float
) -> None:
    for i in range(len(wheels)):
        states[i].sample.brake_torque += lever * wheels[i].pacejka.handbrake_friction_torque


@kernel
def find_ground(wheel: WheelSetup, state: WheelState, ground: Ground, frame: Frame) -> None:
    """Leaves the jounce in the sample, counted from half travel."""
    start = add(frame.centre, to_world(frame.axes, vec(wheel.force_point)))
    reach = wheel.declared.radius + wheel.bump_travel + wheel.droop_travel
    hit = cast_ray(
        ground, start, scale(frame.axes.up, -1.0), reach, colliding_with(wheel.declared.layer)
    )
    state.ray_hit, state.surface = hit.distance < inf, hit.surface
    put(state.ground_normal, hit.normal)
    state.sample.jounce = max(reach - hit.distance, 0.0) - wheel.droop_travel
    state.sample.grounded = 1.0 if state.ray_hit else 0.0


@kernel
def update_wheel(
    wheel: WheelSetup,
    state: WheelState,
    body: BodyState,
    frame: Frame,
    mass: float,
    quirks: bool,
    dt: float,
) -> None:
    """Spins the wheel, and adds its suspension and tyre forces to the body."""
    sample, up, normal = state.sample, frame.axes.up, vec(state.ground_normal)
    arm, steer = to_world(frame.axes, vec(wheel.force_point)), radians(sample.steer_deg)
    if not state.ray_hit:
        leave_ground(state)
        state.spin = _spun(wheel, state, 0.0, dt)
    else:
        load = wheel.declared.suspension_spring.spring * (sample.jounce + wheel.droop_travel)
        velocity = velocity_at(frame, arm)
        sample.load, state.rolling_speed = load, dot(velocity, _heading(frame, steer))
        if quirks:
            tyre = _grip_as_shipped(wheel, state, frame, velocity, mass, dt)
        else:
            tyre = _grip(wheel, state, frame, velocity, dt)
        # The original pushes along the strut, so a car that sits nose-down drives itself.
        strut = load - wheel.pacejka.damping * dot(velocity, normal)
        sample.mean_load = strut
        add_force_at(body, along(tyre, up if quirks else normal, strut), arm)
        sample.long_slip_speed = state.spin * wheel.declared.radius - state.rolling_speed
        sample.skid = clamp(abs(sample.long_slip) - 0.2, 0.0, 1.0)
        if not quirks:  # The original leaves no mark for side slip alone.
            sliding = min(3.0 * abs(sample.lat_slip) - 0.4, abs(sample.lat_slip_speed) - 1.0)
            sample.skid = max(sample.skid, min(sliding, 1.0))
    state.last_steer = steer
    sample.omega = state.spin
    sample.angle += state.spin * dt


@kernel
def _heading(frame: Frame, steer: float) -> Vec3:
    return along(scale(frame.axes.forward, cos(steer)), frame.axes.right, sin(steer))


@kernel
def _contact(
    wheel: WheelSetup, state: WheelState, frame: Frame, velocity: Vec3, steer: float
) -> Contact:
    heading = _heading(frame, steer)
    ahead, across = dot(velocity, heading), dot(velocity, cross(frame.axes.up, heading))
    level, fade = (
        sqrt(ahead * ahead + across * across),
        min(length(velocity) / FULL_ANGLE_SPEED, 1.0),
    )
    angle = asin(clamp(across / level, -1.0, 1.0)) * fade * fade if level > 0.0 else 0.0
    state.sample.lat_slip, state.sample.lat_slip_speed = angle, across
    p, load = wheel.pacejka, state.sample.load
    forward, sideways = longitudinal_curve(p.longitudinal, load), lateral_curve(p.lateral, load)
    return Contact(forward, sideways, p.grip * state.sample.grip, ahead, across, angle)


@kernel
def _slip_ratio(wheel: WheelSetup, state: WheelState, ahead: float) -> float:
    return (state.spin * wheel.declared.radius - ahead) / max(abs(ahead), LEAST_SLIP_DIVISOR)


@kernel
def _resisting_torque(wheel: WheelSetup, state: WheelState) -> float:
    return state.sample.brake_torque + wheel.pacejka.friction_torque + state.drive_friction


@kernel
def _spun(wheel: WheelSetup, state: WheelState, tyre_force: float, h: float) -> float:
    """The spin after a substep. Friction pulls it towards zero without crossing."""
    inertia = wheel.spin_inertia + state.drive_inertia
    spin = (
        state.spin + h * (state.sample.motor_torque - wheel.declared.radius * tyre_force) / inertia
    )
    return sign(spin) * max(abs(spin) - h * _resisting_torque(wheel, state) / inertia, 0.0)


@kernel
def _skidding(pull: float, side: float, ahead: float, across: float) -> tuple[float, float]:
    """A locked wheel's force lies against its motion."""
    factor = -(abs(pull) + abs(side)) / max(sqrt(ahead * ahead + across * across), 1e-12)
    return factor * ahead, factor * across


@kernel
def _rolling_direction(state: WheelState, right: Vec3) -> Vec3:
    return unit(cross(right, vec(state.ground_normal)))


@kernel
def _grip_as_shipped(
    wheel: WheelSetup, state: WheelState, frame: Frame, velocity: Vec3, mass: float, dt: float
) -> Vec3:
    """Explicit substeps, fewer as the wheel spins faster. The slip angle lags a step behind."""
    sample, contact = state.sample, _contact(wheel, state, frame, velocity, state.last_steer)
    parts = max(int((100.0 - min(abs(state.spin), 100.0)) / 10.0), 1)
    total, sample.long_force, sample.lat_force = ZERO, 0.0, 0.0
    for part in range(parts):
        steer = state.last_steer + (radians(sample.steer_deg) - state.last_steer) * part / parts
        heading = _heading(frame, steer)
        right, ahead = cross(frame.axes.up, heading), dot(velocity, heading)
        sample.long_slip = _slip_ratio(wheel, state, ahead) if ahead != 0.0 else 0.0
        pull, side, _ = combined_forces(
            contact.forward_curve,
            contact.sideways_curve,
            wheel.peak_slips,
            sample.long_slip,
            -contact.angle,
            True,
        )
        if sample.long_slip < LOCKED_SLIP:
            pull, side = _skidding(pull, side, ahead, dot(velocity, right))
        pull, side = contact.grip * pull, contact.grip * side
        state.spin = _spun(wheel, state, pull, dt / parts)
        force = along(scale(_rolling_direction(state, right), pull), right, side)
        velocity = along(velocity, force, dt / (mass * parts * parts))
        total = along(total, force, 1.0 / parts)
        sample.long_force += pull / parts
        sample.lat_force += side / parts
    return total


@kernel
def _grip(wheel: WheelSetup, state: WheelState, frame: Frame, velocity: Vec3, dt: float) -> Vec3:
    """Implicit substeps, which do not chatter, and static friction for a car that stands."""
    sample, steer = state.sample, radians(state.sample.steer_deg)
    contact = _contact(wheel, state, frame, velocity, steer)
    parts = ceil(dt / LONGEST_SUBSTEP - 1e-9)
    h, radius, ahead = dt / parts, wheel.declared.radius, contact.ahead
    most = contact.grip * abs(contact.forward_curve.peak)
    mean_pull = mean_side = 0.0
    for _ in range(parts):
        ratio = _slip_ratio(wheel, state, ahead)
        pull, side, slope = combined_forces(
            contact.forward_curve,
            contact.sideways_curve,
            wheel.peak_slips,
            ratio,
            -contact.angle,
            False,
        )
        if ratio * sign(ahead) < LOCKED_SLIP:
            pull, side = _skidding(pull, side, ahead, contact.across)
            pull *= contact.grip
        else:
            # The force that matches the slip which it leaves, along the curve's secant.
            stiffness = contact.grip * max(slope, 0.0) / max(abs(ahead), LEAST_SLIP_DIVISOR)
            pull = _implicit_pull(wheel, state, ahead, stiffness, most, h)
        state.spin = _spun(wheel, state, pull, h)
        mean_pull += pull / parts
        mean_side += contact.grip * side / parts
    sample.long_slip = _slip_ratio(wheel, state, ahead)

    # At low speed a tyre is stiff enough to throw the body back and forth within a step.
    gentlest = wheel.side_mass * abs(contact.across) / dt
    mean_side = clamp(mean_side, -gentlest, gentlest)
    if state.spin == 0.0:
        gentlest = wheel.side_mass * abs(ahead) / dt
        mean_pull = clamp(mean_pull, -gentlest, gentlest)
    right = cross(frame.axes.up, _heading(frame, steer))
    forward = _rolling_direction(state, right)
    right = cross(vec(state.ground_normal), forward)
    if abs(ahead) < PARKING_SPEED and abs(contact.across) < PARKING_SPEED:
        mean_side = 0.0
        ask_to_hold(
            state.sideways_hold, contact.grip * abs(contact.sideways_curve.peak), right, 0.0
        )
        if state.spin == 0.0:
            mean_pull = 0.0
            spare = _resisting_torque(wheel, state) - abs(sample.motor_torque)
            ask_to_hold(state.forward_hold, min(most, spare / radius), forward, 0.0)
    sample.long_force, sample.lat_force = mean_pull, mean_side
    return along(scale(forward, mean_pull), right, mean_side)


@kernel
def _implicit_pull(
    wheel: WheelSetup, state: WheelState, ahead: float, stiffness: float, most: float, h: float
) -> float:
    """`stiffness` is force over slip speed."""
    radius, inertia = wheel.declared.radius, wheel.spin_inertia + state.drive_inertia
    if_locked = clamp(-stiffness * ahead, -most, most)
    way = sign(_spun(wheel, state, if_locked, h))
    if way == 0.0:
        return if_locked
    torque = state.sample.motor_torque - way * _resisting_torque(wheel, state)
    free_slip = (state.spin + h * torque / inertia) * radius - ahead
    return clamp(
        stiffness * free_slip / (1.0 + stiffness * h * radius * radius / inertia), -most, most
    )
