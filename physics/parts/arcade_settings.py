"""The arcade model's declaration."""

from dataclasses import dataclass

from physics.core.params import param
from physics.core.vectors import Vec3

_SPRING = {"unit": "N", "limits": (0.0, 1e12), "slider": (4e3, 60e3)}
_TURN = {"unit": "× 0.1 rad/s", "limits": (-10_000, 10_000), "slider": (1, 30)}

FULL_GRIP = 300.0  # The tyres' extremum value, from which the square of side speed is taken.


@dataclass(frozen=True)
class Arcade:
    original_quirks: bool = param(
        False,
        tip="Keeps the accidents of the Car Tutorial's script: the throttle is on or off, lifting "
        "off does not stop the car, and Top Speed is never reached.",
    )
    suspension_range: float = param(
        0.1,
        unit="m",
        limits=(0.0, 1e4),
        slider=(0.02, 0.5),
        unity="suspensionRange",
        words=("ride height", "travel"),
        tip="The whole travel. More makes the same springs softer.",
    )
    suspension_damper: float = param(
        50.0,
        unit="% critical",
        limits=(0.0, 1e12),
        slider=(10.0, 120.0),
        unity="suspensionDamper",
        tip="More damping stops the bouncing sooner.",
    )
    suspension_spring_front: float = param(
        18_500.0,
        **_SPRING,
        unity="suspensionSpringFront",
        tip="Each front spring's force at full compression. More rides higher and stiffer.",
    )
    suspension_spring_rear: float = param(
        9_000.0,
        **_SPRING,
        unity="suspensionSpringRear",
        tip="Each rear spring's force at full compression. More rides higher and stiffer.",
    )
    drag_multiplier: Vec3 = param(
        Vec3(2.0, 5.0, 1.0),
        unit="×",
        limits=(0.0, 1e9),
        unity="dragMultiplier",
        words=("grip", "drift", "slide"),
        tip="Drag on each of the body's axes. X is the real cornering grip: less slides wider.",
    )
    top_speed: float = param(
        71.5264,
        unit="m/s",
        limits=(0.01, 1e4),
        slider=(10.0, 110.0),
        unity="topSpeed",
        words=("max speed", "power", "acceleration"),
        tip="Sets the gears and the engine, so a faster car also pulls and brakes harder.",
    )
    number_of_gears: int = param(
        5,
        unit="gears",
        limits=(1, 100),
        slider=(1, 10),
        unity="numberOfGears",
        tip="Each gear covers a quarter of the speed that is left. Fewer pull harder from rest.",
    )
    maximum_turn: int = param(
        15,
        **_TURN,
        unity="maximumTurn",
        words=("steering",),
        tip="The fastest turn, which a slow car gets.",
    )
    minimum_turn: int = param(
        10,
        **_TURN,
        unity="minimumTurn",
        words=("steering",),
        tip="The turn that is left from half of Top Speed up.",
    )
