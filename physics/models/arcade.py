"""The arcade model of Unity's Car Tutorial: the body is pushed and turned directly.

Its wheels only carry the car and resist sliding. Drive, brake and drag are accelerations.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import cos, radians, sqrt

from physics.core.channels import Controls, SystemSample
from physics.core.compiling import kernel
from physics.core.vectors import (
    Vec3,
    about,
    add,
    clamp,
    compose,
    length,
    normalised,
    rotate,
    scale,
    sign,
    sub,
    to_local,
    to_world,
    vec,
)
from physics.parts.arcade_settings import FULL_GRIP, Arcade
from physics.parts.body import BodySetup, BodyState, Frame, add_force, frame_of, set_pose
from physics.parts.wheel import WheelSetup, WheelState

# The original multiplies its forces by the timestep. Its own step keeps the feel at any other.
FORCE_SCALE = 0.02
HANDBRAKE_SIDE_DRAG = 0.5
LONGEST_RECOVERY = 5.0  # s
SLOW_SLIDE = 5.0  # Below this side speed the side drag is linear, m/s.
COASTING = 2.0  # Without the quirks, lifting off slows the car by this, m/s².
PARKING_SPEED = 0.3  # m/s


@dataclass(slots=True)
class ArcadeState:
    power: float
    slide: float  # 1 under the handbrake, and falling to 0 as the side drag recovers.
    recovery_seconds: float
    held_seconds: float
    slide_refused: bool
    yaw_rate: float  # What steering imposes, on top of the body's angular velocity.
    seed: int


@kernel
def gear_speed(p: Arcade, gear: int) -> float:
    return p.top_speed * (1.0 - 0.75**gear)


@kernel
def gear_power(p: Arcade, gear: int) -> float:
    """The most power in a gear. Without the quirks, top gear's matches the drag at Top Speed."""
    reach = 1.0 - 0.75**p.number_of_gears
    power = gear_speed(p, gear) ** 2 / reach
    return power if p.original_quirks else power * max(p.drag_multiplier.z, 1.0) / reach


@kernel
def gear_at(p: Arcade, forward_speed: float) -> int:
    gear = 1
    while gear < p.number_of_gears and forward_speed > gear_speed(p, gear):
        gear += 1
    return gear


@kernel
def _direction(value: float) -> float:
    """Unity's sign, for which zero is positive."""
    return -1.0 if value < 0.0 else 1.0


@kernel
def _follow_handbrake(p: Arcade, state: ArcadeState, pulled: bool, dt: float) -> None:
    if pulled:
        if state.held_seconds == 0.0:  # In the original, a pull during recovery only ends that.
            state.slide_refused = bool(p.original_quirks) and state.slide > 0.0
        state.held_seconds += dt
        state.slide = 0.0 if state.slide_refused else 1.0
        state.recovery_seconds = min(state.held_seconds, LONGEST_RECOVERY)
    else:
        state.held_seconds = 0.0
        if state.slide > 0.0:
            state.slide = max(state.slide - dt / state.recovery_seconds, 0.0)


@kernel
def _side_drag_multiplier(p: Arcade, state: ArcadeState) -> float:
    return p.drag_multiplier.x * (1.0 - (1.0 - HANDBRAKE_SIDE_DRAG) * state.slide)


@kernel
def _drag(p: Arcade, state: ArcadeState, frame: Frame, pulled: bool, dt: float) -> Vec3:
    """In the body's axes, and never enough to reverse the motion within a step."""
    v = to_local(frame.axes, frame.velocity)
    speed, side = max(length(v), 1e-9), _side_drag_multiplier(p, state)
    x = -side * v.x * abs(v.x) * p.top_speed / speed
    y = -p.drag_multiplier.y * v.y * abs(v.y)
    z = -p.drag_multiplier.z * v.z * abs(v.z)
    if state.slide > 0.0:
        # The original adds the world's velocity to a vector in the body's axes.
        carry = scale(frame.velocity if p.original_quirks else v, min(speed / p.top_speed, 1.0))
        x = x / (1.0 + 2.0 * HANDBRAKE_SIDE_DRAG) + carry.x
        y, z = y + carry.y, z * (1.0 + abs(v.z) / speed) + carry.z
    if abs(v.x) < SLOW_SLIDE and not pulled:
        x = -side * v.x
    return Vec3(
        _short_of_reversing(x, v.x, dt),
        _short_of_reversing(y, v.y, dt),
        _short_of_reversing(z, v.z, dt),
    )


@kernel
def _short_of_reversing(push: float, speed: float, dt: float) -> float:
    return -speed / (FORCE_SCALE * dt) if (speed + push * FORCE_SCALE * dt) * speed < 0.0 else push


@kernel
def _build_power(
    p: Arcade, state: ArcadeState, gear: int, axis: float, speed: float, dt: float
) -> None:
    if axis == 0.0:
        rate = -200.0
    elif _direction(axis) == _direction(speed) or (speed == 0.0 and not p.original_quirks):
        share = 2.0 * state.power / gear_power(p, p.number_of_gears)
        rate = 200.0 * (10.0 - 9.0 * share if share < 1.0 else 1.9 - 0.9 * share)
    else:
        rate = -300.0
    state.power = clamp(state.power + rate * dt, gear_power(p, gear - 1), gear_power(p, gear))


@kernel
def _thrust(
    p: Arcade, power: float, controls: Controls, axis: float, speed: float, drag: float, dt: float
) -> float:
    """Drive or brake along the nose, in the units of the drag."""
    pulled, braking = controls.handbrake > 0.5, gear_power(p, 1)
    if p.original_quirks:
        if controls.brake > 0.0:
            return _short_of_reversing(drag - sign(speed) * braking, speed, dt) - drag
        if _direction(axis) != _direction(speed):
            return braking * _direction(axis)
        return 0.0 if pulled else power * _direction(axis)

    # Lifting off leaves the whole drag, several g at speed, so the engine takes up most of it.
    coasting = -sign(speed) * COASTING / FORCE_SCALE - (0.0 if pulled else drag)
    if controls.brake > 0.0 or pulled or axis == 0.0:
        slowing = coasting * (1.0 - controls.brake) - sign(speed) * braking * controls.brake
        return _short_of_reversing(drag + slowing, speed, dt) - drag
    if axis * speed < 0.0:
        return braking * axis
    room = (p.top_speed - abs(speed)) / (FORCE_SCALE * dt) + abs(drag)
    return sign(axis) * min(max(power * abs(axis), coasting * sign(axis)), room)


@kernel
def _random(state: ArcadeState) -> float:
    """Uniform from −1 to 1. Unlike the original's it is seeded, so that a drive repeats."""
    state.seed = (state.seed * 1103515245 + 12345) % 2147483648
    return state.seed / 1073741824.0 - 1.0


@kernel
def _turn_about(setup: BodySetup, body: BodyState, pivot: Vec3, angle: float) -> None:
    """Turns the pose and leaves both velocities, so the car gains side speed."""
    frame = frame_of(setup, body)
    point, turn = add(vec(body.position), to_world(frame.axes, pivot)), about(frame.axes.up, angle)
    centre = add(point, rotate(turn, sub(frame.centre, point)))
    set_pose(setup, body, centre, normalised(compose(turn, frame.rotation)))


@kernel
def fastest_turn(p: Arcade, speed: float) -> float:
    slowness = max(1.0 - 2.0 * speed / p.top_speed, 0.0)
    return abs(p.minimum_turn + (p.maximum_turn - p.minimum_turn) * slowness) / 10.0


@kernel
def _steer(
    p: Arcade,
    state: ArcadeState,
    setup: BodySetup,
    body: BodyState,
    frame: Frame,
    steer: float,
    front_axle: Vec3,
    dt: float,
) -> None:
    speed, radius = length(frame.velocity), 3.0 / cos(radians(30.0 * steer))
    fastest = fastest_turn(p, speed)
    rate = steer * clamp(to_local(frame.axes, frame.velocity).z / radius, -fastest, fastest)
    if rate != 0.0:
        _turn_about(setup, body, Vec3(radius * steer, 0.0, 0.0), rate * dt)
    state.yaw_rate = rate
    if state.slide > 0.0:
        way, spinning = sign(steer), frame.angular_velocity.y
        if steer == 0.0:
            # The original's test has no sign, so a spin to the left never carries on.
            calm = (spinning if p.original_quirks else abs(spinning)) < 1.0
            way = _random(state) * sqrt(FORCE_SCALE / dt) if calm else spinning
        swing = radians(2.0 * speed * clamp(1.0 - speed / p.top_speed, 0.0, 1.0) * way)
        _turn_about(setup, body, scale(front_axle, 0.0 if p.original_quirks else 1.0), swing * dt)
        state.yaw_rate += swing


@kernel
def push_and_turn(
    p: Arcade,
    state: ArcadeState,
    setup: BodySetup,
    body: BodyState,
    wheels: Sequence[WheelSetup],
    states: Sequence[WheelState],
    controls: Controls,
    systems: SystemSample,
    dt: float,
) -> None:
    """All from the velocity at the start of the step, and the last step's contacts."""
    frame = frame_of(setup, body)
    side_speed, _, speed = to_local(frame.axes, frame.velocity)
    pulled = controls.handbrake > 0.5
    axis = -controls.throttle if controls.reverse > 0.5 else controls.throttle
    if controls.brake > 0.0:
        axis = -_direction(speed) * controls.brake
    resting = controls.brake > 0.0 or (not p.original_quirks and (pulled or axis == 0.0))
    parked = resting and abs(speed) < PARKING_SPEED

    can_drive = can_steer = False
    front_axle = vec(setup.center_of_mass)
    for i in range(len(wheels)):
        sample = states[i].sample
        if wheels[i].is_front:
            can_steer |= sample.grounded != 0.0
            front_axle = Vec3(0.0, 0.0, setup.center_of_mass.z + wheels[i].rest_centre.z)
        else:
            can_drive |= sample.grounded != 0.0
        sample.motor_torque = sample.steer_deg = 0.0
        sample.brake_torque = 1e9 if parked else 0.0
        states[i].grip_factor = max(1.0 - side_speed * side_speed / FULL_GRIP, 0.0)

    _follow_handbrake(p, state, pulled, dt)
    gear = gear_at(p, speed)
    _build_power(p, state, gear, axis, speed, dt)
    push = _drag(p, state, frame, pulled, dt)
    if can_drive and not parked:
        push = add(push, Vec3(0.0, 0.0, _thrust(p, state.power, controls, axis, speed, push.z, dt)))
    add_force(body, to_world(frame.axes, scale(push, setup.mass * FORCE_SCALE)))
    state.yaw_rate = 0.0
    if can_steer:
        _steer(p, state, setup, body, frame, controls.steer, front_axle, dt)

    systems.gear = -1.0 if controls.reverse > 0.5 else float(gear)
    systems.engine_power, systems.handbrake_slide = state.power, state.slide
    systems.can_drive, systems.can_steer = 1.0 if can_drive else 0.0, 1.0 if can_steer else 0.0


@kernel
def dress_wheels(
    p: Arcade, wheels: Sequence[WheelSetup], states: Sequence[WheelState], controls: Controls
) -> None:
    """The steer angle that is only drawn, and the original's rule for skids."""
    for i in range(len(wheels)):
        wheel, sample = wheels[i], states[i].sample
        sample.steer_deg = controls.steer * p.maximum_turn if wheel.is_front else 0.0
        across = abs(sample.lat_slip_speed)
        locked = controls.handbrake > 0.5 and not wheel.is_front
        dragged = 0.3 * sqrt(across * across + states[i].rolling_speed ** 2) if locked else 0.0
        spring = p.suspension_spring_front if wheel.is_front else p.suspension_spring_rear
        pressed = clamp(sample.load / max(spring, 1e-9), 0.0, 1.0)
        sample.skid = clamp((0.1 * (across - 15.0) + dragged) * pressed, 0.0, 1.0)
        if not p.original_quirks:  # The original's marks need a slide of 15 m/s.
            sample.skid = max(sample.skid, clamp((across - 5.0) / 8.0, 0.0, 1.0))
