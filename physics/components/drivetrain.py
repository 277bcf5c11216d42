"""An engine, a gearbox and a differential, for the WheelCollider and the Pacejka models."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import pi
from typing import NamedTuple

from physics.core.channels import Controls, SystemSample
from physics.core.compiling import kernel
from physics.core.params import Model, param
from physics.core.vectors import Vec3, clamp, scale, sign, to_world, vec
from physics.parts.body import BodyState, Frame, add_torque
from physics.parts.wheel import WheelSetup, WheelState, road_speed

RPM = 30.0 / pi  # For each rad/s.
REVERSE, NEUTRAL = -1, 0
LIMITER_RATE = 0.006  # The share of torque lost for each rpm over the limit.
CLUTCH_RPM = 3000.0  # What full throttle adds to idle in first gear.
SPIN_GUARD = 0.7  # The share of the upshift revs that must come from road speed, not wheelspin.
UPSHIFT_HOLD = 1.5  # How long an upshift stands before a downshift may undo it, s.
IDLING_SPEED = 1.0  # Below this a WheelCollider off the throttle gets no torque, and can park, m/s.
_RPM = {"unit": "rpm", "limits": (1.0, 1e6)}


@dataclass(frozen=True)
class Drivetrain:
    gear_ratios: tuple[float, ...] = param(
        (3.4, 2.1, 1.45, 1.08, 0.85),
        unit=": 1",
        limits=(1, 1000),
        words=("gears", "gearing"),
        tip="The forward gears, from 1st up. A larger ratio pulls harder and runs out sooner.",
    )
    reverse_ratio: float = param(
        3.2, unit=": 1", limits=(0.0, 1e6), slider=(1.0, 6.0), tip="The ratio of reverse gear."
    )
    final_drive_ratio: float = param(
        3.7,
        unit=": 1",
        limits=(0.0, 1e6),
        slider=(2.0, 7.0),
        unity="finalDriveRatio",
        words=("gearing", "axle ratio"),
        tip="Multiplies every gear. Larger gives more pull and a lower top speed.",
    )
    min_rpm: float = param(
        800.0,
        **_RPM,
        slider=(400.0, 2000.0),
        label="Min RPM",
        unity="minRPM",
        words=("idle",),
        tip="Idle. Below it the clutch slips, so the engine never stalls.",
    )
    max_rpm: float = param(
        6400.0,
        **_RPM,
        slider=(3000.0, 12e3),
        label="Max RPM",
        unity="maxRPM",
        words=("redline", "rev limiter"),
        tip="The limiter, and where the automatic shifts up at full throttle.",
    )
    max_torque: float = param(
        230.0,
        unit="N·m",
        limits=(0.0, 1e12),
        slider=(50.0, 1200.0),
        unity="maxTorque",
        words=("acceleration", "Nm"),
        tip="The engine's greatest torque, which sets the pull in each gear.",
    )
    torque_rpm: float = param(
        4000.0,
        **_RPM,
        slider=(1000.0, 9000.0),
        label="Torque RPM",
        unity="torqueRPM",
        tip="Where the torque peaks. Lower pulls sooner.",
    )
    max_power: float = param(
        120e3,
        unit="W",
        limits=(0.0, 1e15),
        slider=(30e3, 700e3),
        unity="maxPower",
        words=("horsepower", "hp", "bhp", "kW"),
        tip="The power at Power RPM, which sets the top speed. The curve need not peak there.",
    )
    power_rpm: float = param(
        5800.0,
        **_RPM,
        slider=(2000.0, 11e3),
        label="Power RPM",
        unity="powerRPM",
        tip="Where Max Power is given. Keep it above Torque RPM.",
    )
    engine_inertia: float = param(
        0.2,
        unit="kg·m²",
        limits=(1e-9, 1e9),
        slider=(0.05, 1.0),
        unity="engineInertia",
        words=("flywheel",),
        tip="A heavy engine revs slowly. On Pacejka wheels it also dulls the low gears.",
    )
    engine_base_friction: float = param(
        20.0,
        unit="N·m",
        limits=(0.0, 1e12),
        slider=(0.0, 80.0),
        unity="engineBaseFriction",
        tip="Engine braking at any speed.",
    )
    engine_rpm_friction: float = param(
        0.01,
        unit="N·m/rpm",
        limits=(0.0, 1e9),
        slider=(0.0, 0.05),
        label="Engine RPM Friction",
        unity="engineRPMFriction",
        tip="Engine braking that grows with the revs.",
    )
    engine_orientation: Vec3 = param(
        Vec3(0.0, 0.0, 1.0),
        unit="axis",
        limits=(-1e3, 1e3),
        unity="engineOrientation",
        models=(Model.PACEJKA,),
        tip="The crankshaft's axis, about which revving in neutral rocks the body.",
    )
    differential_lock_coefficient: float = param(
        0.0,
        unit="N·m·s",
        limits=(0.0, 1e12),
        slider=(0.0, 200.0),
        unity="differentialLockCoefficient",
        words=("LSD", "limited slip"),
        tip="Moves torque from a spinning wheel to a gripping one. 0 is an open differential.",
    )
    automatic: bool = param(
        True,
        unity="automatic",
        words=("manual",),
        tip="Shifts by itself. Off, only the driver shifts.",
    )
    shift_speed: float = param(
        0.4,
        unit="s",
        limits=(0.0, 1e3),
        slider=(0.0, 1.5),
        unity="shiftSpeed",
        words=("shift time",),
        tip="How long the throttle takes to come back after a manual shift.",
    )


@dataclass(slots=True)
class DrivetrainState:
    gear: int
    rpm: float
    demand: float  # How hard the automatic thinks that the driver is trying.
    shift_remaining: float  # s
    hold_remaining: float  # s
    last_lever: float
    was_reversing: bool


class Gearing(NamedTuple):
    """What the drivetrain needs to know of the rest of the car."""

    ratios: Sequence[float]
    coupled: bool  # The wheels can take the engine's inertia and friction; WheelColliders cannot.
    quirks: bool
    demand_seconds: float
    dt: float


@kernel
def engine_torque(p: Drivetrain, rpm: float) -> float:
    """At full throttle, net of friction: two parabolas that meet at the torque peak."""
    if rpm < p.torque_rpm:
        torque = p.max_torque * (1.0 - (1.0 - rpm / p.torque_rpm) ** 2)
    else:
        span = p.power_rpm - p.torque_rpm
        past = (rpm - p.torque_rpm) / span if span != 0.0 else 0.0
        at_power = p.max_power * RPM / p.power_rpm
        torque = max(p.max_torque - (p.max_torque - at_power) * past * past, 0.0)
    return torque * clamp(1.0 - LIMITER_RATE * (rpm - p.max_rpm), 0.0, 1.0)


def cruising_gear(p: Drivetrain, wheel_spin: float) -> int:
    """The lowest gear that leaves the engine room to pull."""
    revs = [wheel_spin * ratio * p.final_drive_ratio * RPM for ratio in p.gear_ratios]
    return next((n for n, rpm in enumerate(revs, 1) if rpm <= 0.75 * p.max_rpm), len(revs))


@kernel
def _move_lever(p: Drivetrain, state: DrivetrainState, gears: int, controls: Controls) -> None:
    """The reverse control, and one manual shift for each pull of the lever."""
    reversing = controls.reverse > 0.5
    lever = sign(controls.shift) if abs(controls.shift) > 0.5 else 0.0
    if reversing:
        state.gear = REVERSE
    elif state.was_reversing:
        state.gear = 1
    elif lever != 0.0 and lever != state.last_lever:
        wanted = state.gear + int(lever)
        if REVERSE <= wanted <= gears:
            state.gear, state.shift_remaining = wanted, p.shift_speed
    state.was_reversing, state.last_lever = reversing, lever
    state.gear = min(state.gear, gears)  # An edit may have taken a gear away.


@kernel
def _shift_automatically(
    p: Drivetrain, state: DrivetrainState, gearing: Gearing, controls: Controls, road_rpm: float
) -> None:
    reach = gearing.dt / max(gearing.demand_seconds, 1e-9)
    if not gearing.quirks:
        state.demand += clamp(controls.throttle - state.demand, -reach, reach)
    elif controls.brake > 0.0:  # So long braking shifts up, and with no pedal the demand stays.
        state.demand = max(state.demand - reach, -1.0)
    elif controls.throttle > 0.0:
        state.demand = min(max(state.demand, 0.0) + reach, max(controls.throttle, state.demand))
    if not p.automatic or state.gear < 1:
        return
    up, gear = p.max_rpm * (0.5 + 0.5 * state.demand), state.gear
    state.hold_remaining -= gearing.dt
    # The original has neither guard, and hunts in wheelspin or between wide ratios.
    if state.rpm >= up:
        if gear < len(gearing.ratios) and (gearing.quirks or road_rpm >= SPIN_GUARD * up):
            state.gear, state.hold_remaining = gear + 1, UPSHIFT_HOLD
    elif state.rpm <= p.max_rpm * (0.25 + 0.4 * state.demand) and gear > 1:
        has_room = state.rpm * gearing.ratios[gear - 2] < 0.95 * up * gearing.ratios[gear - 1]
        if gearing.quirks or (has_room and state.hold_remaining < 0.5 * gearing.dt):
            state.gear = gear - 1


@kernel
def drive_wheels(
    p: Drivetrain,
    state: DrivetrainState,
    gearing: Gearing,
    body: BodyState,
    frame: Frame,
    wheels: Sequence[WheelSetup],
    states: Sequence[WheelState],
    controls: Controls,
    systems: SystemSample,
) -> None:
    """Takes the throttle from `systems`, where traction control has left it."""
    _move_lever(p, state, len(gearing.ratios), controls)
    throttle = systems.throttle_applied
    if state.shift_remaining > 0.0:
        throttle *= clamp(1.0 - state.shift_remaining / max(p.shift_speed, 1e-9), 0.0, 1.0)
        state.shift_remaining -= gearing.dt
    ratio = -p.reverse_ratio if state.gear == REVERSE else 0.0
    if state.gear > NEUTRAL:
        ratio = gearing.ratios[state.gear - 1]
    ratio *= p.final_drive_ratio

    driven, mean_spin, road_spin = 0, 0.0, 0.0
    for i in range(len(wheels)):
        if wheels[i].is_driven:
            driven += 1
            mean_spin += states[i].sample.omega
            road_spin += road_speed(wheels[i], states[i], frame) / wheels[i].declared.radius
    mean_spin /= max(driven, 1)
    if state.gear != NEUTRAL:
        state.rpm = mean_spin * ratio * RPM
    state.rpm = max(state.rpm, _lowest_rpm(p, state.gear, throttle, gearing.quirks))
    friction = p.engine_base_friction + p.engine_rpm_friction * state.rpm
    gross = (engine_torque(p, state.rpm) + friction) * throttle
    if not gearing.quirks and state.gear != NEUTRAL:
        # Else friction alone would hold the wheels against a light throttle.
        gross += friction * (1.0 - throttle) * _clutch_slip(p, mean_spin * ratio * RPM, throttle)
    systems.gear, systems.rpm = float(state.gear), state.rpm
    systems.engine_torque, systems.throttle_applied = gross - friction, throttle

    if state.gear == NEUTRAL:
        state.rpm += (gross - friction) / p.engine_inertia * gearing.dt * RPM
        axis = vec(p.engine_orientation)
        if gearing.coupled:
            add_torque(body, scale(axis if gearing.quirks else to_world(frame.axes, axis), -gross))
        if gearing.quirks:  # The wheels keep what they were last given.
            return
    for i in range(len(wheels)):
        share = ratio / driven if wheels[i].is_driven else 0.0
        _feed_wheel(p, gearing, wheels[i], states[i], share, ratio, gross, friction, mean_spin)
    _shift_automatically(p, state, gearing, controls, road_spin / max(driven, 1) * ratio * RPM)


@kernel
def _lowest_rpm(p: Drivetrain, gear: int, throttle: float, quirks: bool) -> float:
    """The clutch slips to keep the engine at idle, or higher when pulling away."""
    if quirks:
        return p.min_rpm + (CLUTCH_RPM * throttle if gear == 1 else 0.0)
    room = clamp(0.45 * p.max_rpm - p.min_rpm, 0.0, CLUTCH_RPM)  # Short of any upshift.
    return p.min_rpm + (room * throttle if abs(gear) == 1 else 0.0)


@kernel
def _clutch_slip(p: Drivetrain, shaft_rpm: float, throttle: float) -> float:
    """1 for a car that pulls away from rest, falling to 0 once the shaft turns at idle."""
    return clamp(1.0 - shaft_rpm / p.min_rpm, 0.0, 1.0) if throttle > 0.0 else 0.0


@kernel
def _feed_wheel(
    p: Drivetrain,
    gearing: Gearing,
    wheel: WheelSetup,
    state: WheelState,
    share: float,
    ratio: float,
    gross: float,
    friction: float,
    mean_spin: float,
) -> None:
    sample = state.sample
    state.drive_friction = friction * abs(share) if gearing.coupled else 0.0
    state.drive_inertia = p.engine_inertia * ratio * share if gearing.coupled else 0.0
    # A stiffer lock than this would overshoot within a step.
    lock = min(
        p.differential_lock_coefficient, (wheel.spin_inertia + state.drive_inertia) / gearing.dt
    )
    sample.motor_torque = gross * share + (lock * (mean_spin - sample.omega) if share else 0.0)
    if not gearing.coupled:
        # Friction goes in as motor torque: as brake torque it would hold a stopped wheel for good.
        rolling = abs(mean_spin) * wheel.declared.radius >= IDLING_SPEED
        if rolling:
            sample.motor_torque -= friction * abs(share) * sign(mean_spin)
        else:
            sample.motor_torque = sample.motor_torque - friction * share if gross > 0.0 else 0.0
