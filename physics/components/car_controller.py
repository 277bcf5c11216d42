"""The script that most Unity cars use: the Standard Assets CarController, and its usual extras."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import atan2, degrees, radians, tan

from physics.core.compiling import kernel
from physics.core.params import Choice, Model, param
from physics.core.vectors import UP, Vec3, about, clamp, heading_of, length, put, rotate, scale, vec
from physics.parts.body import BodyState, Frame, add_force
from physics.parts.wheel import WheelSetup, WheelState

TRACTION_STEP = 10.0  # N·m for each wheel and step, whatever the step's length, as in the original.
LARGEST_HELPED_TURN = radians(10.0)
_COLLIDER = (Model.WHEEL_COLLIDER,)  # Pacejka wheels carry their own brakes and steering.


class DriveType(Choice):
    """Numbered as the Standard Assets script stores it."""

    FRONT_WHEEL_DRIVE = 0
    REAR_WHEEL_DRIVE = 1
    FOUR_WHEEL_DRIVE = 2


@dataclass(frozen=True)
class CarController:
    drive_type: DriveType = param(
        DriveType.FOUR_WHEEL_DRIVE,
        unity="m_CarDriveType",
        words=("FWD", "RWD", "AWD", "4WD", "driven wheels"),
        tip="Which wheels share the torque. Driven rear wheels can slide the tail under power.",
    )
    motor_torque: float = param(
        2000.0,
        unit="N·m",
        limits=(0.0, 1e12),
        slider=(200.0, 8000.0),
        unity="m_FullTorqueOverAllWheels",
        replaced_by="drivetrain",
        words=("power", "engine", "acceleration", "full torque over all wheels"),
        tip="Torque at full throttle, over all driven wheels together (Full Torque Over All "
        "Wheels).",
    )
    reverse_torque: float = param(
        300.0,
        unit="N·m",
        limits=(0.0, 1e12),
        slider=(50.0, 2000.0),
        unity="m_ReverseTorque",
        replaced_by="drivetrain",
        tip="Torque in reverse on each wheel, driven or not.",
    )
    brake_torque: float = param(
        1500.0,
        unit="N·m",
        limits=(0.0, 1e39),
        slider=(200.0, 6000.0),
        unity="m_BrakeTorque",
        models=_COLLIDER,
        words=("brakes", "braking", "stopping"),
        tip="Brake torque on each wheel at an even bias. Too much locks the wheels.",
    )
    brake_bias: float = param(
        0.5,
        unit="front",
        limits=(0.0, 1.0),
        slider=(0.0, 1.0),
        models=_COLLIDER,
        words=("brake balance",),
        tip="The front's share of the braking. If the rear locks first, the car spins.",
    )
    handbrake_torque: float = param(
        4000.0,
        unit="N·m",
        limits=(0.0, 1e39),
        slider=(0.0, 10e3),
        unity="m_MaxHandbrakeTorque",
        models=_COLLIDER,
        words=("e-brake", "parking brake", "drift"),
        tip="Torque on each rear wheel. Enough to lock them swings the tail out.",
    )
    maximum_steer_angle: float = param(
        30.0,
        unit="°",
        limits=(-180.0, 180.0),
        slider=(5.0, 60.0),
        unity="m_MaximumSteerAngle",
        models=_COLLIDER,
        words=("steering lock", "turning circle"),
        tip="Steering lock. More gives a tighter turning circle and a twitchier car.",
    )
    ackermann: float = param(
        0.0,
        unit="of full",
        limits=(0.0, 1.0),
        slider=(0.0, 1.0),
        models=_COLLIDER,
        tip="Turns the inner wheel further than the outer, so neither scrubs in a tight turn.",
    )
    speed_sensitive_steering: bool = param(
        False,
        models=_COLLIDER,
        tip="Narrows the lock as speed rises, so that a key press does not spin the car.",
    )
    high_speed_steer_angle: float = param(
        6.0,
        unit="°",
        limits=(0.01, 180.0),
        slider=(1.0, 30.0),
        switch="speed_sensitive_steering",
        models=_COLLIDER,
        tip="The lock left at High Speed and above.",
    )
    high_speed: float = param(
        35.0,
        unit="m/s",
        limits=(0.01, 1e6),
        slider=(5.0, 80.0),
        switch="speed_sensitive_steering",
        models=_COLLIDER,
        tip="The speed by which the lock has narrowed fully.",
    )
    steer_helper: float = param(
        0.0,
        unit="of turn",
        limits=(-1e3, 1e3),
        slider=(0.0, 1.0),
        unity="m_SteerHelper",
        models=_COLLIDER,
        words=("steering assist", "stability"),
        tip="Turns the velocity along with the nose, past the tyres. 1 runs on rails.",
    )
    traction_control: float = param(
        0.0,
        unit="of full",
        limits=(0.0, 1e3),
        slider=(0.0, 1.0),
        unity="m_TractionControl",
        models=_COLLIDER,
        replaced_by="drivetrain",
        words=("TCS", "wheelspin"),
        tip="How quickly torque is taken away while a driven wheel spins. 0 is off.",
    )
    slip_limit: float = param(
        0.3,
        unit="slip",
        limits=(-1e9, 1e9),
        slider=(0.05, 1.0),
        unity="m_SlipLimit",
        models=_COLLIDER,
        replaced_by="drivetrain",
        tip="The forward slip at which traction control steps in.",
    )
    top_speed: float = param(
        55.0,
        unit="m/s",
        limits=(0.0, 1e9),
        slider=(5.0, 100.0),
        unity="m_Topspeed",
        words=("max speed", "speed limit"),
        tip="A hard cap: above it the velocity is scaled back.",
    )
    downforce: float = param(
        0.0,
        unit="N·s/m",
        limits=(-1e9, 1e9),
        slider=(0.0, 500.0),
        unity="m_Downforce",
        models=_COLLIDER,
        tip="Presses the car down in proportion to its speed, for more grip in fast bends.",
    )


@dataclass(slots=True)
class ControllerState:
    torque_cut: float  # What traction control holds back, N·m.
    last_heading: float


def is_driven(p: CarController, is_front: bool) -> bool:
    idle = DriveType.REAR_WHEEL_DRIVE if is_front else DriveType.FRONT_WHEEL_DRIVE
    return p.drive_type is not idle


@kernel
def steering_lock(p: CarController, speed: float) -> float:
    """Degrees. It narrows with the square of speed, as the angle that the tyres can use does."""
    if not p.speed_sensitive_steering:
        return p.maximum_steer_angle
    share = min(speed / p.high_speed, 1.0)
    narrowing = abs(p.maximum_steer_angle) / p.high_speed_steer_angle - 1.0
    return p.maximum_steer_angle / (1.0 + max(narrowing, 0.0) * share * share)


@kernel
def steer_wheels(
    p: CarController,
    pivot: Vec3,
    wheelbase: float,
    wheels: Sequence[WheelSetup],
    states: Sequence[WheelState],
    angle: float,
) -> None:
    """`pivot` is the middle of the unsteered wheels: the turning centre lies level with it."""
    curvature = tan(radians(clamp(angle, -89.0, 89.0))) / wheelbase if p.ackermann > 0.0 else 0.0
    for i in range(len(wheels)):
        wheel, steer = wheels[i], 0.0
        if wheel.is_front:
            steer = angle
            if curvature != 0.0:
                ahead, across = wheel.rest_centre.z - pivot.z, wheel.rest_centre.x - pivot.x
                exact = degrees(atan2(ahead * curvature, 1.0 - across * curvature))
                steer += p.ackermann * (exact - angle)
        states[i].sample.steer_deg = steer


@kernel
def drive_wheels(
    p: CarController,
    state: ControllerState,
    wheels: Sequence[WheelSetup],
    states: Sequence[WheelState],
    throttle: float,
    reversing: bool,
) -> None:
    driven = 0
    for i in range(len(wheels)):
        driven += wheels[i].is_driven
    share = (p.motor_torque - state.torque_cut) / max(driven, 1)
    for i in range(len(wheels)):
        torque = -p.reverse_torque if reversing else share if wheels[i].is_driven else 0.0
        states[i].sample.motor_torque = torque * throttle


@kernel
def brake_wheels(
    p: CarController, wheels: Sequence[WheelSetup], states: Sequence[WheelState], pedal: float
) -> None:
    for i in range(len(wheels)):
        share = p.brake_bias if wheels[i].is_front else 1.0 - p.brake_bias
        states[i].sample.brake_torque = 2.0 * p.brake_torque * pedal * share


@kernel
def pull_handbrake(
    p: CarController, wheels: Sequence[WheelSetup], states: Sequence[WheelState], lever: float
) -> None:
    for i in range(len(wheels)):
        if not wheels[i].is_front:
            sample = states[i].sample
            sample.brake_torque = max(sample.brake_torque, p.handbrake_torque * lever)


@kernel
def control_traction(
    p: CarController,
    state: ControllerState,
    wheels: Sequence[WheelSetup],
    states: Sequence[WheelState],
) -> None:
    """Reads the last step's slips, and acts on the next step's torque."""
    if p.traction_control == 0.0:
        state.torque_cut = 0.0
        return
    change = TRACTION_STEP * p.traction_control
    for i in range(len(wheels)):
        if wheels[i].is_driven:
            if states[i].sample.long_slip >= p.slip_limit and state.torque_cut <= p.motor_torque:
                state.torque_cut += change
            else:
                state.torque_cut = max(state.torque_cut - change, 0.0)


@kernel
def help_steering(p: CarController, state: ControllerState, body: BodyState, frame: Frame) -> None:
    if p.steer_helper != 0.0:
        # Unity's heading runs from 0 to 360°, so the step that crosses north is not helped.
        heading = heading_of(frame.axes) % radians(360.0)
        turned = heading - state.last_heading
        if abs(turned) < LARGEST_HELPED_TURN:
            put(body.velocity, rotate(about(UP, turned * p.steer_helper), vec(body.velocity)))
        state.last_heading = heading


@kernel
def cap_speed(p: CarController, body: BodyState) -> float:
    """Returns the speed that is left."""
    speed = length(vec(body.velocity))
    if speed > p.top_speed:
        put(body.velocity, scale(vec(body.velocity), p.top_speed / speed))
    return min(speed, p.top_speed)


@kernel
def press_down(p: CarController, body: BodyState, frame: Frame, speed: float) -> None:
    add_force(body, scale(frame.axes.up, -p.downforce * speed))
