"""The Pacejka model's declarations, for the car and for each wheel."""

from dataclasses import dataclass

from physics.core.params import param
from physics.tyres.magic_formula import Lateral, Longitudinal

_TORQUE = {"unit": "N·m", "limits": (0.0, 1e39)}


@dataclass(frozen=True)
class Pacejka:
    original_quirks: bool = param(
        False,
        tip="Keeps the accidents of the Car Tutorial's scripts: side force from the wrong formula, "
        "chattering wheels, creep when parked, and a gearbox that shifts up under braking.",
    )
    inertia_factor: float = param(
        1.0,
        unit="×",
        limits=(1e-6, 1e6),
        slider=(0.5, 3.0),
        unity="inertiaFactor",
        tip="Multiplies the body's inertia. More makes it slower to turn, and easier to catch.",
    )


@dataclass(frozen=True)
class PacejkaWheel:
    mass_fraction: float = param(
        0.25,
        unit="of car",
        limits=(0.0, 1e3),
        slider=(0.05, 0.6),
        unity="massFraction",
        words=("spring rate", "ride height"),
        tip="Sets the spring: this share of the car's weight presses it to half its travel.",
    )
    damping: float = param(
        5000.0,
        unit="N·s/m",
        limits=(0.0, 1e12),
        slider=(500.0, 15e3),
        unity="damping",
        words=("damper", "shock absorber"),
        tip="More damping stops the bouncing sooner; too much makes the car shake.",
    )
    inertia: float = param(
        2.2,
        unit="kg·m²",
        limits=(1e-12, 1e12),
        slider=(0.5, 10.0),
        unity="inertia",
        tip="A heavier wheel is slower to spin up and to lock.",
    )
    grip: float = param(
        1.0,
        unit="×",
        limits=(0.0, 1e6),
        slider=(0.2, 2.5),
        unity="grip",
        words=("traction", "tyre", "tire", "understeer", "oversteer"),
        tip="Multiplies every tyre force. Less at the rear gives oversteer.",
    )
    brake_friction_torque: float = param(
        4000.0,
        **_TORQUE,
        slider=(0.0, 10e3),
        unity="brakeFrictionTorque",
        words=("brakes", "braking"),
        tip="Brake torque at full pedal. If the rear locks first, the car spins.",
    )
    handbrake_friction_torque: float = param(
        0.0,
        **_TORQUE,
        slider=(0.0, 10e3),
        unity="handbrakeFrictionTorque",
        tip="Handbrake torque. On the rear wheels it swings the tail out.",
    )
    friction_torque: float = param(
        10.0,
        **_TORQUE,
        slider=(0.0, 100.0),
        unity="frictionTorque",
        words=("rolling resistance",),
        tip="Rolling resistance, which slows a coasting car.",
    )
    max_steering_angle: float = param(
        0.0,
        unit="°",
        limits=(-180.0, 180.0),
        slider=(0.0, 60.0),
        unity="maxSteeringAngle",
        words=("steering lock", "turning circle"),
        tip="This wheel's angle at full lock. Negative on the rear tightens the turn.",
    )
    longitudinal: Longitudinal = param(
        Longitudinal(),
        folded=True,
        words=("Magic Formula", "tyre", "tire"),
        tip="The Magic Formula for driving and braking.",
    )
    lateral: Lateral = param(
        Lateral(),
        folded=True,
        words=("Magic Formula", "tyre", "tire"),
        tip="The Magic Formula for cornering.",
    )
