"""Each feel as proportions, which hold at any mass and size."""

from collections.abc import Mapping
from typing import NamedTuple

from physics.components.car_controller import DriveType
from physics.core.params import Choice
from workbench.cars.intent import Intent


class Feel(Choice):
    ARCADE = 0
    SPORT = 1
    ROAD = 2
    DRIFT = 3
    OFFROAD = 4

    @property
    def label(self) -> str:
        return "Off-Road" if self is Feel.OFFROAD else super().label


class Tyre(NamedTuple):
    extremum_slip: float
    grip: float
    sliding: float  # The share of the grip that is left in a slide.


class Character(NamedTuple):
    summary: str
    intent: Intent
    # A typical car of its kind, which the figures that are not given follow.
    mass: float
    power: float
    drive: DriveType
    wheelbase: float
    track_width: float
    radius: float
    top_speed: float  # The most that it gets unasked, km/h.
    # Heights are shares of the track width.
    height: float
    clearance: float
    centre_height: float
    roll_lever: float  # From where the tyres' forces act, up to the centre of mass.
    travel: float
    ride_frequency: float  # At the front, Hz.
    damping_ratio: float
    forward: Tyre
    front: Tyre
    rear: Tyre
    lock: float  # °
    spare_lock: float  # At speed, beyond what the tightest bend needs, °.
    yaw_inertia: float  # Against that of all the mass at the axles.
    drag_coefficient: float
    extras: Mapping[str, object]


CHARACTERS = {
    Feel.ARCADE: Character(
        "Huge grip and instant steering. It stays flat and is hard to spin.",
        Intent.ARCADE,
        *(1200.0, 260e3, DriveType.FOUR_WHEEL_DRIVE, 2.55, 1.65, 0.34, 250.0),
        height=0.76,
        clearance=0.11,
        centre_height=0.24,
        roll_lever=0.07,
        travel=0.13,
        ride_frequency=2.0,
        damping_ratio=0.6,
        forward=Tyre(0.35, 1.7, 0.95),
        front=Tyre(0.14, 1.55, 0.97),
        rear=Tyre(0.13, 2.0, 0.97),
        lock=36.0,
        spare_lock=4.0,
        yaw_inertia=0.7,
        drag_coefficient=0.6,
        extras={"car_controller.steer_helper": 0.3, "traction_control.slip_limit": 0.9},
    ),
    Feel.SPORT: Character(
        "Firm, grippy and quick to turn in, with traction control and ABS.",
        Intent.SPORT,
        *(1350.0, 240e3, DriveType.REAR_WHEEL_DRIVE, 2.6, 1.6, 0.33, 290.0),
        height=0.8,
        clearance=0.1,
        centre_height=0.27,
        roll_lever=0.19,
        travel=0.11,
        ride_frequency=1.9,
        damping_ratio=0.5,
        forward=Tyre(0.28, 1.2, 0.85),
        front=Tyre(0.13, 1.02, 0.88),
        rear=Tyre(0.12, 1.34, 0.9),
        lock=32.0,
        spare_lock=2.5,
        yaw_inertia=0.85,
        drag_coefficient=0.36,
        extras={"traction_control.slip_limit": 0.9},
    ),
    Feel.ROAD: Character(
        "Soft and calm. It leans in bends and runs wide at the limit.",
        Intent.ROAD,
        *(1400.0, 110e3, DriveType.FRONT_WHEEL_DRIVE, 2.7, 1.56, 0.32, 200.0),
        height=0.93,
        clearance=0.13,
        centre_height=0.33,
        roll_lever=0.26,
        travel=0.16,
        ride_frequency=1.4,
        damping_ratio=0.45,
        forward=Tyre(0.35, 0.95, 0.8),
        front=Tyre(0.16, 0.8, 0.88),
        rear=Tyre(0.15, 1.06, 0.9),
        lock=34.0,
        spare_lock=4.0,
        yaw_inertia=0.97,
        drag_coefficient=0.34,
        extras={"traction_control.slip_limit": 0.9},
    ),
    Feel.DRIFT: Character(
        "A wide steering lock and rear tyres that let go gently, so that a slide can be held.",
        Intent.DRIFT,
        *(1250.0, 220e3, DriveType.REAR_WHEEL_DRIVE, 2.6, 1.56, 0.32, 180.0),
        height=0.82,
        clearance=0.11,
        centre_height=0.29,
        roll_lever=0.17,
        travel=0.115,
        ride_frequency=1.8,
        damping_ratio=0.5,
        forward=Tyre(0.35, 1.0, 0.85),
        front=Tyre(0.19, 0.98, 0.94),
        rear=Tyre(0.145, 0.92, 0.98),
        lock=48.0,
        spare_lock=14.0,
        yaw_inertia=1.09,
        drag_coefficient=0.5,
        extras={
            "rigidbody.angular_drag": 0.6,
            "car_controller.steer_helper": 0.15,  # Without it, the car weaves at high speed.
            "traction_helper.compensation_factor": 0.1,
            "traction_control.slip_limit": 1.7,
        },
    ),
    Feel.OFFROAD: Character(
        "High, on big wheels and long, soft springs. Gravel, grass and ice change its grip.",
        Intent.ROAD,
        *(2000.0, 190e3, DriveType.FOUR_WHEEL_DRIVE, 2.85, 1.7, 0.42, 160.0),
        height=1.1,
        clearance=0.22,
        centre_height=0.42,
        roll_lever=0.22,
        travel=0.26,
        ride_frequency=1.15,
        damping_ratio=0.5,
        forward=Tyre(0.4, 0.95, 0.92),
        front=Tyre(0.21, 0.72, 0.95),
        rear=Tyre(0.19, 0.94, 0.95),
        lock=36.0,
        spare_lock=5.0,
        yaw_inertia=1.0,
        drag_coefficient=0.55,
        extras={"surface_grip.friction_combine": "multiply", "traction_control.slip_limit": 1.0},
    ),
}
