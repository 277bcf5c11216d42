"""The few figures that a car is made from, and those that are left out, in proportion."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import ceil, floor

from physics.car.adapting import STANDARD_GRAVITY
from physics.components.aerodynamics import AIR_DENSITY, FRONTAL_FILL
from physics.components.car_controller import DriveType
from physics.core.params import InputError
from physics.core.vectors import clamp
from workbench.building.feels import CHARACTERS, Character, Feel
from workbench.common.rounding import significant

DRIVES = {
    "fwd": DriveType.FRONT_WHEEL_DRIVE,
    "rwd": DriveType.REAR_WHEEL_DRIVE,
    "awd": DriveType.FOUR_WHEEL_DRIVE,
}
# How each figure grows with mass, from a small hatchback to a truck.
GROWTH = {"wheelbase": 0.26, "track_width": 0.17, "power": 0.7}
BODY_WIDTH = 1.15  # Of the track width.
ROLLING = 0.012  # What the wheels lose at top speed, as a share of the weight.
USABLE = 0.8  # The share of the power that tyre slip and a reserve leave for the top speed.
LEAST_CD = 0.05
LONGEST_RUN_UP = 200.0  # To the top speed, were there no drag, s.
LEAST_POWER, MOST_POWER = 4.0, 3000.0  # W/kg
LIMITS = {
    "mass": (50.0, 50_000.0),
    "power": (1e3, 1e7),
    "wheelbase": (1.0, 10.0),
    "track_width": (0.8, 4.0),
    "top_speed": (20 / 3.6, 500 / 3.6),
}
Units = Mapping[str, tuple[str, float]]  # Each figure's unit, and its factor from SI.
UNITS: Units = {
    "mass": ("kg", 1.0),
    "power": ("kW", 1e-3),
    "wheelbase": ("m", 1.0),
    "track_width": ("m", 1.0),
    "top_speed": ("km/h", 3.6),
}


@dataclass(frozen=True)
class SpecSheet:
    """In SI units, with every figure filled in."""

    feel: Feel
    mass: float
    power: float
    drive: DriveType
    wheelbase: float
    track_width: float
    top_speed: float

    @property
    def character(self) -> Character:
        return CHARACTERS[self.feel]

    @property
    def name(self) -> str:
        return f"New {self.feel.label} Car"

    @property
    def drive_key(self) -> str:
        return next(key for key, each in DRIVES.items() if each is self.drive)

    @property
    def drag_coefficient(self) -> float:
        """The feel's own, or less where the power would not reach the top speed against that."""
        spare = USABLE * self.power / self.top_speed - ROLLING * STANDARD_GRAVITY * self.mass
        drag = _drag(self.character, self.track_width, self.top_speed)
        grip = (
            0.15 * self.character.forward.grip * STANDARD_GRAVITY * self.mass
        )  # More would spin the tyres.
        return min(self.character.drag_coefficient, spare / drag, grip / drag)


def spec_sheet(
    feel: Feel = Feel.ROAD,
    *,
    mass: float | None = None,
    power: float | None = None,
    drive: DriveType | None = None,
    wheelbase: float | None = None,
    track_width: float | None = None,
    top_speed: float | None = None,
    likely_mass: float | None = None,
    units: Units = UNITS,
) -> SpecSheet:
    """Raises InputError for figures that no car can have together, in words that use `units`."""
    typical = CHARACTERS[feel]
    given = {"wheelbase": wheelbase, "track_width": track_width, "power": power}
    for name, value in (given | {"mass": mass, "top_speed": top_speed}).items():
        _check(name, value, *units[name])
    mass = mass or (_suited(likely_mass, power) if likely_mass else _mass_for(typical, given))

    def usual(name: str, digits: int) -> float:
        return significant(getattr(typical, name) * (mass / typical.mass) ** GROWTH[name], digits)

    wheelbase = wheelbase or max(usual("wheelbase", 3), round(1.2 * (track_width or 0.0), 2))
    track_width = track_width or min(usual("track_width", 3), max(round(wheelbase / 1.2, 2), 0.8))
    if not power:
        needed = _power_for(typical, mass, track_width, top_speed or 0.0, typical.drag_coefficient)
        power = 1e3 * min(
            ceil(max(usual("power", 2), needed) / 1e3), floor(MOST_POWER * mass / 1e3)
        )

    def shown(name: str, value: float, rounded: Callable[[float], int] = round) -> str:
        return f"{rounded(value * units[name][1])} {units[name][0]}"

    if not LEAST_POWER * mass <= power <= MOST_POWER * mass:
        raise InputError(
            f"the power is {shown('power', power)}; for {shown('mass', mass)} use "
            f"{shown('power', LEAST_POWER * mass, ceil)} to "
            f"{shown('power', MOST_POWER * mass, floor)}"
        )

    def fastest(drag_coefficient: float) -> int:
        """In km/h."""
        speeds = range(500, 0, -5)
        needs = (_power_for(typical, mass, track_width, v / 3.6, drag_coefficient) for v in speeds)
        return next(kmh for kmh, need in zip(speeds, needs, strict=True) if need <= power)

    if (
        top_speed
        and (needed := _power_for(typical, mass, track_width, top_speed, LEAST_CD)) > power
    ):
        raise InputError(
            f"{shown('power', power)} cannot take {shown('mass', mass)} to "
            f"{shown('top_speed', top_speed)}; give at least {shown('power', needed, ceil)}, or a "
            f"top speed of at most {shown('top_speed', fastest(LEAST_CD) / 3.6, floor)}"
        )
    top_speed = top_speed or min(fastest(typical.drag_coefficient), typical.top_speed) / 3.6
    drive = typical.drive if drive is None else drive
    return SpecSheet(feel, mass, round(power, 6), drive, wheelbase, track_width, top_speed)


def _check(name: str, value: float | None, unit: str, factor: float) -> None:
    low, high = LIMITS[name]
    if value is not None and not low <= value <= high:
        raise InputError(
            f"the {name.replace('_', ' ')} is {value * factor:g} {unit}; "
            f"use {low * factor:.5g} to {high * factor:.5g}"
        )


def _mass_for(typical: Character, given: dict[str, float | None]) -> float:
    """From the size, or else the power, which says less: a strong engine may be in a light car."""
    for name, value in given.items():
        if value:
            exponent = 0.5 if name == "power" else 1.0 / GROWTH[name]
            mass = typical.mass * (value / getattr(typical, name)) ** exponent
            return _suited(mass, given["power"])
    return typical.mass


def _suited(mass: float, power: float | None) -> float:
    mass = clamp(mass, 100.0, 20e3)
    if power:
        mass = clamp(mass, 1.1 * power / MOST_POWER, max(power / 20.0, 50.0))
    return significant(mass, 2)


def _drag(typical: Character, track_width: float, speed: float) -> float:
    """At a drag coefficient of 1, N."""
    area = FRONTAL_FILL * BODY_WIDTH * typical.height * track_width**2
    return 0.5 * AIR_DENSITY * area * speed**2


def _power_for(
    typical: Character, mass: float, track_width: float, speed: float, drag_coefficient: float
) -> float:
    """To hold this speed, and to get there in a bearable time."""
    force = (
        drag_coefficient * _drag(typical, track_width, speed) + ROLLING * STANDARD_GRAVITY * mass
    )
    return max(force * speed / USABLE, 0.5 * mass * speed**2 / LONGEST_RUN_UP)
