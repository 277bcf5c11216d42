"""The Car Tutorial's alternate model: raycast wheels on Magic Formula tyres.

Forces act at each wheel's mount. The spring has no preload and no bump stop, and it alone is the
tyre's load.

Even with the quirks, and unlike in the scripts, wing and drag act once a step, reverse is a control
of its own, and no key overrides traction control.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import asin, ceil, cos, degrees, inf, radians, sin, sqrt

from physics.core.channels import Controls
from physics.core.compiling import kernel
from physics.core.vectors import (
    ZERO,
    Vec3,
    VecSlot,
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
    CombinedSlip,
    Curve,
    bent_slip,
    combined_forces,
    combined_slip,
    force_of,
    lateral_curve,
    longitudinal_curve,
    phase_of,
    shared_out,
)
from physics.world.ground import Ground, cast_ray
from physics.world.scene_casts import colliding_with

FULL_ANGLE_SPEED = 2.0  # Below this the slip angle fades, m/s.
LOCKED_SLIP = -0.8
LONGEST_SUBSTEP = 0.005  # Without the quirks, s.
PARKING_SPEED = 0.5  # Without the quirks, a slower tyre has static friction, m/s.


@dataclass(slots=True)
class Lookup:
    """One of a tyre's curves at its load, and a value on its way through the formula's stages."""

    stiffness: float
    shape_factor: float  # A numpy record has a `shape` of its own.
    peak: float
    curvature: float
    shift: float
    value: float


@dataclass(slots=True)
class Contact:
    """A wheel's working memory for one step. Speeds are the mount's."""

    forward: Lookup
    sideways: Lookup
    velocity: VecSlot
    heading: VecSlot
    grip: float
    ahead: float
    across: float
    angle: float
    ratio: float  # The rest changes with each substep.
    slip: VecSlot  # A CombinedSlip.
    mean_pull: float
    mean_side: float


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
def update_wheels(
    wheels: Sequence[WheelSetup],
    states: Sequence[WheelState],
    contacts: Sequence[Contact],
    body: BodyState,
    frame: Frame,
    mass: float,
    quirks: bool,
    dt: float,
) -> None:
    """Spins the wheels, and adds their suspension and tyre forces to the body."""
    for i in range(len(wheels)):
        if states[i].ray_hit:
            _meet_ground(wheels[i], states[i], contacts[i], frame, quirks)
    if not quirks:
        _run_substeps(wheels, states, contacts, dt)
    for i in range(len(wheels)):
        wheel, state, sample = wheels[i], states[i], states[i].sample
        if not state.ray_hit:
            leave_ground(state)
            state.spin = _spun(wheel, state, 0.0, dt)
        elif quirks:
            tyre = _grip_as_shipped(wheel, state, contacts[i], frame, mass, dt)
            # The original pushes along the strut, so a car that sits nose-down drives itself.
            _push(wheel, state, contacts[i], body, frame, tyre, frame.axes.up)
        else:
            tyre = _grip(wheel, state, contacts[i], frame, dt)
            _push(wheel, state, contacts[i], body, frame, tyre, vec(state.ground_normal))
            # The original leaves no mark for side slip alone.
            sliding = min(3.0 * abs(sample.lat_slip) - 0.4, abs(sample.lat_slip_speed) - 1.0)
            sample.skid = max(sample.skid, min(sliding, 1.0))
        state.last_steer = radians(sample.steer_deg)
        sample.omega = state.spin
        sample.angle += state.spin * dt


@kernel
def _push(
    wheel: WheelSetup,
    state: WheelState,
    contact: Contact,
    body: BodyState,
    frame: Frame,
    tyre: Vec3,
    way_up: Vec3,
) -> None:
    sample, rising = state.sample, dot(vec(contact.velocity), vec(state.ground_normal))
    sample.mean_load = sample.load - wheel.pacejka.damping * rising
    arm = to_world(frame.axes, vec(wheel.force_point))
    add_force_at(body, along(tyre, way_up, sample.mean_load), arm)
    sample.long_slip_speed = state.spin * wheel.declared.radius - state.rolling_speed
    sample.skid = clamp(abs(sample.long_slip) - 0.2, 0.0, 1.0)


@kernel
def _heading(frame: Frame, steer: float) -> Vec3:
    if steer == 0.0:
        return frame.axes.forward
    return along(scale(frame.axes.forward, cos(steer)), frame.axes.right, sin(steer))


@kernel
def _meet_ground(
    wheel: WheelSetup, state: WheelState, contact: Contact, frame: Frame, quirks: bool
) -> None:
    sample, p = state.sample, wheel.pacejka
    sample.load = wheel.declared.suspension_spring.spring * (sample.jounce + wheel.droop_travel)
    velocity = velocity_at(frame, to_world(frame.axes, vec(wheel.force_point)))
    heading = _heading(frame, radians(sample.steer_deg))
    state.rolling_speed = dot(velocity, heading)
    if quirks:  # The slip angle lags a step behind.
        heading = _heading(frame, state.last_steer)
    ahead, across = dot(velocity, heading), dot(velocity, cross(frame.axes.up, heading))
    level = sqrt(ahead * ahead + across * across)
    fade = min(length(velocity) / FULL_ANGLE_SPEED, 1.0)
    angle = asin(clamp(across / level, -1.0, 1.0)) * fade * fade if level > 0.0 else 0.0
    sample.lat_slip, sample.lat_slip_speed = angle, across
    _put_curve(contact.forward, longitudinal_curve(p.longitudinal, sample.load))
    _put_curve(contact.sideways, lateral_curve(p.lateral, sample.load))
    put(contact.velocity, velocity)
    put(contact.heading, heading)
    contact.grip, contact.ahead, contact.across = p.grip * sample.grip, ahead, across
    contact.angle, contact.mean_pull, contact.mean_side = angle, 0.0, 0.0


@kernel
def _put_curve(slot: Lookup, curve: Curve) -> None:
    slot.stiffness, slot.shape_factor, slot.peak, slot.curvature, slot.shift = curve


@kernel
def _curve(slot: Lookup) -> Curve:
    return Curve(slot.stiffness, slot.shape_factor, slot.peak, slot.curvature, slot.shift)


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
    wheel: WheelSetup, state: WheelState, contact: Contact, frame: Frame, mass: float, dt: float
) -> Vec3:
    """Explicit substeps, fewer as the wheel spins faster."""
    sample, velocity = state.sample, vec(contact.velocity)
    parts = max(int((100.0 - min(abs(state.spin), 100.0)) / 10.0), 1)
    total, sample.long_force, sample.lat_force = ZERO, 0.0, 0.0
    for part in range(parts):
        steer = state.last_steer + (radians(sample.steer_deg) - state.last_steer) * part / parts
        heading = _heading(frame, steer)
        right, ahead = cross(frame.axes.up, heading), dot(velocity, heading)
        sample.long_slip = _slip_ratio(wheel, state, ahead) if ahead != 0.0 else 0.0
        pull, side, _ = combined_forces(
            _curve(contact.forward),
            _curve(contact.sideways),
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
def _run_substeps(
    wheels: Sequence[WheelSetup],
    states: Sequence[WheelState],
    contacts: Sequence[Contact],
    dt: float,
) -> None:
    """Implicit substeps, which do not chatter.

    Each stage waits for the one before. Taking all the wheels through it in turn gives the
    processor other work meanwhile.
    """
    parts = ceil(dt / LONGEST_SUBSTEP - 1e-9)
    for _ in range(parts):
        for i in range(len(wheels)):
            if states[i].ray_hit:
                _find_slips(wheels[i], states[i], contacts[i])
        for i in range(len(wheels)):
            if states[i].ray_hit:
                for slot in (contacts[i].forward, contacts[i].sideways):
                    slot.value = bent_slip(_curve(slot), slot.value)
        for i in range(len(wheels)):
            if states[i].ray_hit:
                for slot in (contacts[i].forward, contacts[i].sideways):
                    slot.value = phase_of(_curve(slot), slot.value)
        for i in range(len(wheels)):
            if states[i].ray_hit:
                for slot in (contacts[i].forward, contacts[i].sideways):
                    slot.value = force_of(_curve(slot), slot.value)
        for i in range(len(wheels)):
            if states[i].ray_hit:
                _pull(wheels[i], states[i], contacts[i], parts, dt / parts)


@kernel
def _find_slips(wheel: WheelSetup, state: WheelState, contact: Contact) -> None:
    contact.ratio, peaks = _slip_ratio(wheel, state, contact.ahead), wheel.peak_slips
    slip = combined_slip(peaks, contact.ratio, -contact.angle)
    contact.slip.x, contact.slip.y, contact.slip.z = slip
    contact.forward.value = 100.0 * slip.total * peaks.ratio
    contact.sideways.value = degrees(slip.total * peaks.angle)


@kernel
def _pull(wheel: WheelSetup, state: WheelState, contact: Contact, parts: int, h: float) -> None:
    slip, ahead = CombinedSlip(contact.slip.x, contact.slip.y, contact.slip.z), contact.ahead
    pull, side, slope = shared_out(
        slip, wheel.peak_slips, contact.forward.value, contact.sideways.value
    )
    if contact.ratio * sign(ahead) < LOCKED_SLIP:
        pull, side = _skidding(pull, side, ahead, contact.across)
        pull *= contact.grip
    else:
        # The force that matches the slip which it leaves, along the curve's secant.
        stiffness = contact.grip * max(slope, 0.0) / max(abs(ahead), LEAST_SLIP_DIVISOR)
        most = contact.grip * abs(contact.forward.peak)
        pull = _implicit_pull(wheel, state, ahead, stiffness, most, h)
    state.spin = _spun(wheel, state, pull, h)
    contact.mean_pull += pull / parts
    contact.mean_side += contact.grip * side / parts


@kernel
def _grip(wheel: WheelSetup, state: WheelState, contact: Contact, frame: Frame, dt: float) -> Vec3:
    """The substeps' mean force, and static friction for a car that stands."""
    sample, radius, ahead = state.sample, wheel.declared.radius, contact.ahead
    mean_pull, mean_side = contact.mean_pull, contact.mean_side
    sample.long_slip = _slip_ratio(wheel, state, ahead)

    # At low speed a tyre is stiff enough to throw the body back and forth within a step.
    gentlest = wheel.side_mass * abs(contact.across) / dt
    mean_side = clamp(mean_side, -gentlest, gentlest)
    if state.spin == 0.0:
        gentlest = wheel.side_mass * abs(ahead) / dt
        mean_pull = clamp(mean_pull, -gentlest, gentlest)
    forward = _rolling_direction(state, cross(frame.axes.up, vec(contact.heading)))
    right = cross(vec(state.ground_normal), forward)
    if abs(ahead) < PARKING_SPEED and abs(contact.across) < PARKING_SPEED:
        mean_side = 0.0
        ask_to_hold(state.sideways_hold, contact.grip * abs(contact.sideways.peak), right, 0.0)
        if state.spin == 0.0:
            mean_pull = 0.0
            spare = _resisting_torque(wheel, state) - abs(sample.motor_torque)
            most = contact.grip * abs(contact.forward.peak)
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
