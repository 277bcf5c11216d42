"""Unity's WheelCollider: the update of PhysX 4.1's vehicle library, faults included.

The wheels run in substeps against a scratch copy of the body, without gravity. Only the scratch
velocities are kept: the real body then moves once, from where it stood.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import atan, cos, inf, radians, sin
from typing import NamedTuple

import numpy as np

from physics.car.rig import Setup
from physics.core.compiling import kernel
from physics.core.vectors import (
    ZERO,
    Quat,
    Vec3,
    VecSlot,
    add,
    along,
    axes_of,
    compose,
    cross,
    dot,
    normalised,
    put,
    scale,
    sign,
    sub,
    times,
    to_local,
    to_world,
    unit,
    vec,
)
from physics.parts.body import Frame, velocity_at
from physics.parts.solver import Motion
from physics.parts.tyre_law import Grip, Slip, tyre_forces
from physics.parts.wheel import (
    LEAST_SLIP_DIVISOR,
    Hold,
    WheelSetup,
    WheelState,
    ask_to_hold,
    leave_ground,
    lose_grip,
)
from physics.tyres.curves import CurveType, FrictionCurve, grip_limit
from physics.world.ground import Ground, cast_ray
from physics.world.scene_casts import colliding_with

STICKY_SPEED = 0.2  # Below this a tyre starts to stick, m/s.
STICKY_SECONDS = 1.0
STICKY_FORWARD_KEEP = 0.01  # The share of its speed that a stuck tyre keeps in a step.
STICKY_SIDEWAYS_KEEP = 0.1
BLEND_SPEED = 5.0  # Below this the reported spin is blended with that of pure rolling, m/s.


class Substep(NamedTuple):
    seconds: float
    share: float  # Of the whole step.
    is_first: bool
    driving: bool  # Some wheel has motor torque, and none at all has brake torque.


@dataclass(slots=True)
class Patch:
    """A wheel's contact patch during one substep."""

    touches: bool
    grips: bool
    forward: VecSlot
    right: VecSlot
    ahead: float  # The body's speeds there.
    across: float
    stuck: bool
    stuck_across: bool
    free_speed: float  # These two are as in `Slip`.
    compliance: float


@kernel
def update_wheels(
    setup: Setup,
    wheels: Sequence[WheelSetup],
    states: Sequence[WheelState],
    patches: Sequence[Patch],
    frame: Frame,
) -> Motion:
    """The body's velocities after one step's worth of suspension and tyre forces.

    A wheel's stages wait for each other. Taking all the wheels through each in turn gives the
    processor other work meanwhile.
    """
    motor = brake = False
    for i in range(len(wheels)):
        motor |= states[i].sample.motor_torque != 0.0
        brake |= states[i].sample.brake_torque != 0.0
    settings = setup.simulation
    slow = abs(dot(frame.velocity, frame.axes.forward)) < settings.speed_threshold
    substeps = settings.steps_below_threshold if slow else settings.steps_above_threshold
    h, motion = settings.fixed_timestep / substeps, Motion(frame.velocity, frame.angular_velocity)

    for n in range(substeps):
        substep = Substep(h, 1.0 / substeps, n == 0, motor and not brake)
        force = torque = normal = straight = ZERO
        for i in range(len(wheels)):
            found = vec(states[i].ground_normal)
            if found.x != normal.x or found.y != normal.y or found.z != normal.z:
                normal, straight = found, unit(cross(frame.axes.right, found))
            _suspend(setup, wheels[i], states[i], patches[i], frame, substep, straight)
        for i in range(len(wheels)):
            if patches[i].grips:
                _find_slips(wheels[i], states[i], patches[i], substep)
        for i in range(len(wheels)):
            if patches[i].grips:
                _grip(wheels[i], states[i], patches[i], substep)
        for i in range(len(wheels)):
            push = _push_on_body(states[i], patches[i])
            force = add(force, push)
            torque = add(torque, cross(to_world(frame.axes, vec(wheels[i].force_point)), push))
            _spin(wheels[i], states[i], h)
        motion = _sped_up(setup, frame, force, torque, h)
        if n + 1 < substeps:
            frame = _moved_scratch(frame, motion, h)
    for i in range(len(wheels)):
        _report_spin(wheels[i], states[i], settings.fixed_timestep)
        _report_skid(wheels[i], states[i])
    return motion


@kernel
def _ray_start(wheel: WheelSetup, frame: Frame) -> Vec3:
    """The top of the tyre at full compression, from the centre of mass."""
    rest = to_world(frame.axes, vec(wheel.rest_centre))
    return along(rest, frame.axes.up, wheel.declared.radius + wheel.bump_travel)


@kernel
def find_ground(wheel: WheelSetup, state: WheelState, ground: Ground, frame: Frame) -> None:
    """One ray a step. Every substep then takes the hit for an endless plane."""
    start, down = add(frame.centre, _ray_start(wheel, frame)), scale(frame.axes.up, -1.0)
    reach = 3.0 * wheel.declared.radius + wheel.bump_travel + wheel.droop_travel
    hit = cast_ray(ground, start, down, reach, colliding_with(wheel.declared.layer))
    state.ray_hit = hit.distance < inf
    if state.ray_hit:
        put(state.ground_normal, hit.normal)
        put(state.ground_point, along(start, down, hit.distance))
    state.surface = hit.surface
    steer = radians(state.sample.steer_deg)
    state.steer_cos, state.steer_sin = (cos(steer), sin(steer)) if steer != 0.0 else (1.0, 0.0)


@kernel
def _suspend(
    setup: Setup,
    wheel: WheelSetup,
    state: WheelState,
    patch: Patch,
    frame: Frame,
    substep: Substep,
    straight: Vec3,
) -> None:
    """Finds the load and the contact patch. Unsteered, the wheel would roll `straight`."""
    patch.touches = patch.grips = False
    p, sample, h = wheel.declared, state.sample, substep.seconds
    up, normal, start = frame.axes.up, vec(state.ground_normal), _ray_start(wheel, frame)
    upright = dot(normal, up)
    height = dot(normal, sub(add(frame.centre, start), vec(state.ground_point)))
    distance = height / upright if state.ray_hit and upright > 0.0 and height >= 0.0 else inf
    raw_jounce = 2.0 * p.radius + wheel.bump_travel - distance
    touching = raw_jounce > -wheel.droop_travel

    jounce = min(raw_jounce, wheel.bump_travel) if touching else -wheel.droop_travel
    before = state.last_jounce if state.has_jounce else jounce
    state.last_jounce = sample.jounce = jounce
    state.has_jounce = True
    if not touching:
        leave_ground(state)
        return
    if substep.is_first and raw_jounce > wheel.bump_travel:
        state.overtravel = upright * (raw_jounce - wheel.bump_travel)

    rate = (jounce - before) / h
    spring, gravity = p.suspension_spring, vec(setup.simulation.gravity)
    gravity_down = -dot(gravity, up)
    if setup.simulation.suspension_expansion_limited and rate < 0.0 and jounce <= 0.0:
        fastest = h * (spring.spring * (before + wheel.droop_travel) / p.mass + gravity_down)
        if rate < -fastest:
            leave_ground(state)
            return

    # The preload carries the weight. Only the spring is clamped: the damper may pull.
    strut = max(wheel.sprung_mass * max(gravity_down, 0.0) + spring.spring * jounce, 0.0)
    load = (strut + spring.damper * rate) * upright
    if gravity_down > 0.0:
        load -= wheel.sprung_mass * dot(normal, along(gravity, up, gravity_down))
    sample.load, sample.grounded = load, 1.0
    sample.mean_load += load * substep.share

    square = cross(normal, straight)
    forward = along(scale(straight, state.steer_cos), square, state.steer_sin)
    right = along(scale(square, state.steer_cos), straight, -state.steer_sin)
    velocity = velocity_at(frame, along(start, up, -distance))
    put(patch.forward, forward)
    put(patch.right, right)
    patch.ahead, patch.across = dot(velocity, forward), dot(velocity, right)
    state.rolling_speed, patch.touches = patch.ahead, True
    if sample.grip * wheel.rest_load <= 0.0:
        lose_grip(state)
    else:
        patch.grips = True


@kernel
def _push_on_body(state: WheelState, patch: Patch) -> Vec3:
    if not patch.touches:
        return ZERO
    sample, strut = state.sample, scale(vec(state.ground_normal), state.sample.load)
    lengthwise = along(strut, vec(patch.forward), sample.long_force)
    return along(lengthwise, vec(patch.right), sample.lat_force)


@kernel
def _find_slips(wheel: WheelSetup, state: WheelState, patch: Patch, substep: Substep) -> None:
    sample, ahead, across = state.sample, patch.ahead, patch.across
    rim = state.spin * wheel.declared.radius
    creeping = abs(ahead) < STICKY_SPEED and not substep.driving
    still = creeping and abs(rim) < STICKY_SPEED
    still_across = abs(across) < STICKY_SPEED and not substep.driving
    state.forward_timer = _ticked(state.forward_timer, substep.seconds) if still else 0.0
    state.sideways_timer = _ticked(state.sideways_timer, substep.seconds) if still_across else 0.0
    stuck = (creeping and state.spin == 0.0) or state.forward_timer > STICKY_SECONDS
    stuck_across = state.forward_timer > 0.0 and state.sideways_timer > STICKY_SECONDS

    fastest = max(abs(ahead), abs(rim))
    worked = sample.brake_torque != 0.0 or (substep.driving and sample.motor_torque != 0.0)
    divisor = fastest + 0.1 if worked else max(fastest, LEAST_SLIP_DIVISOR)
    p, free_speed, compliance = wheel.declared, 0.0, 0.0
    if p.forward_friction.curve != CurveType.WHEEL_COLLIDER:
        stuck = False
        free_speed, compliance = _free_slip(wheel, state, substep.seconds)
    stuck_across &= p.sideways_friction.curve == CurveType.WHEEL_COLLIDER
    sample.long_slip = 0.0 if stuck else (rim - ahead) / divisor
    sample.lat_slip = 0.0 if stuck_across else atan(across / (abs(ahead) + 1.0))
    sample.long_slip_speed, sample.lat_slip_speed = rim - ahead, across
    patch.stuck, patch.stuck_across = stuck, stuck_across
    patch.free_speed, patch.compliance = free_speed, compliance


@kernel
def _grip(wheel: WheelSetup, state: WheelState, patch: Patch, substep: Substep) -> None:
    """Leaves the tyre's forces in the wheel's sample."""
    sample, stuck, ahead, across = state.sample, bool(patch.stuck), patch.ahead, patch.across
    lengthwise, sideways = tyre_forces(
        wheel,
        Slip(sample.long_slip, sample.long_slip_speed, stuck, patch.free_speed, patch.compliance),
        Slip(-sample.lat_slip, -across, bool(patch.stuck_across), 0.0, 0.0),
        sample.load,
        sample.grip,
    )
    sample.long_force, sample.lat_force = lengthwise.force, sideways.force
    _hold(state.forward_hold, lengthwise, vec(patch.forward), STICKY_FORWARD_KEEP * ahead, substep)
    _hold(state.sideways_hold, sideways, vec(patch.right), STICKY_SIDEWAYS_KEEP * across, substep)


@kernel
def _free_slip(wheel: WheelSetup, state: WheelState, h: float) -> tuple[float, float]:
    """A wheel that is locked, or will be however its tyre pulls, is left to the solver."""
    sample, radius = state.sample, wheel.declared.radius
    if sample.brake_torque != 0.0:
        sliding = grip_limit(wheel.declared.forward_friction, abs(state.rolling_speed))
        turning = wheel.spin_inertia * abs(state.spin) / h + abs(sample.motor_torque)
        turning += radius * sliding * sample.grip * sample.load
        if state.spin == 0.0 or sample.brake_torque > turning:
            return 0.0, 0.0
    inertia = wheel.spin_inertia + h * wheel.declared.wheel_damping_rate
    torque = sample.motor_torque - sign(state.spin) * sample.brake_torque
    rim = radius * (wheel.spin_inertia * state.spin + h * torque) / inertia
    return rim - state.rolling_speed, h * (radius * radius / inertia + 1.0 / wheel.side_mass)


@kernel
def _hold(hold: Hold, grip: Grip, direction: Vec3, sticky_speed: float, substep: Substep) -> None:
    """PhysX's sticky tyres count in the first substep alone; a limit is averaged over them all."""
    if grip.hold < inf:
        ask_to_hold(hold, grip.hold * substep.share, direction, 0.0)
    elif substep.is_first:
        ask_to_hold(hold, inf, direction, sticky_speed)


@kernel
def _ticked(timer: float, seconds: float) -> float:
    """In single precision: rounding decides on which substep PhysX's timers pass one second."""
    return float(np.float32(timer) + np.float32(seconds))


@kernel
def _spin(wheel: WheelSetup, state: WheelState, h: float) -> None:
    """The tyre's torque is explicit, which is what makes a light wheel chatter."""
    sample, inertia = state.sample, wheel.spin_inertia
    torque = sample.motor_torque - wheel.declared.radius * sample.long_force
    torque -= sign(state.spin) * sample.brake_torque
    spin = (inertia * state.spin + h * torque) / (inertia + h * wheel.declared.wheel_damping_rate)
    # So any brake torque at all holds a stopped wheel against any motor torque.
    state.spin = 0.0 if sample.brake_torque != 0.0 and spin * state.spin <= 0.0 else spin


@kernel
def _sped_up(setup: Setup, frame: Frame, force: Vec3, torque: Vec3, h: float) -> Motion:
    """PhysX ignores the inertia tensor's rotation here."""
    body = setup.body
    velocity = along(frame.velocity, times(vec(body.free_axes), force), h / body.mass)
    turning = times(vec(body.inverse_inertia), to_local(frame.axes, torque))
    return Motion(velocity, along(frame.angular_velocity, to_world(frame.axes, turning), h))


@kernel
def _moved_scratch(frame: Frame, motion: Motion, h: float) -> Frame:
    velocity, spin = motion
    half = scale(spin, 0.5 * h)
    rotation = normalised(compose(Quat(half.x, half.y, half.z, 1.0), frame.rotation))
    return Frame(along(frame.centre, velocity, h), rotation, axes_of(rotation), velocity, spin)


@kernel
def _report_spin(wheel: WheelSetup, state: WheelState, dt: float) -> None:
    """A free wheel at low speed reports a blend that hides its chatter."""
    sample, spin = state.sample, state.spin
    free = sample.motor_torque == 0.0 and sample.brake_torque == 0.0
    if free and sample.jounce > -wheel.droop_travel and abs(state.rolling_speed) < BLEND_SPEED:
        share = abs(state.rolling_speed) / BLEND_SPEED
        spin = (1.0 - share) * state.rolling_speed / wheel.declared.radius + share * spin
    sample.omega = spin
    sample.angle += spin * dt


@kernel
def _report_skid(wheel: WheelSetup, state: WheelState) -> None:
    sample, p = state.sample, wheel.declared
    sample.skid = max(
        _skid(p.forward_friction, abs(sample.long_slip), abs(sample.long_slip_speed)),
        _skid(p.sideways_friction, abs(sample.lat_slip), abs(sample.lat_slip_speed)),
    )


@kernel
def _skid(curve: FrictionCurve, slip: float, speed: float) -> float:
    """Grows from the curve's peak to twice that slip. Slow chatter is no skid."""
    amount = slip if curve.curve == CurveType.WHEEL_COLLIDER else speed
    if amount <= curve.extremum_slip or speed <= 1.5:
        return 0.0
    return min(amount / max(curve.extremum_slip, 1e-9) - 1.0, 0.5 * (speed - 1.5), 1.0)
