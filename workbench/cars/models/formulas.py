"""The formulas that differ between handling models. A model overrides those that do not suit it."""

from collections.abc import Mapping
from math import isnan, nan, sqrt
from statistics import fmean
from typing import NamedTuple

import numpy as np

from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.components.car_controller import is_driven
from physics.components.drivetrain import RPM
from physics.core.params import InputError
from physics.parts.axles import corners
from physics.parts.tyre_law import filtered_load
from physics.parts.wheel import Wheel
from physics.tyres.curves import CurveType, grip_limit
from workbench.cars.intent import Intent
from workbench.cars.roles import Roles, on_wheels

NO_WEIGHT = "no weight rests on the wheel; check the centre of mass and gravity"


class Quarter(NamedTuple):
    """One wheel, and the part of the car that rests on it."""

    mass: float
    spring: float
    damper: float
    travel: float
    travel_left: float
    ground: float  # The height of the tyre's base, from the body's origin.
    is_front: bool

    @property
    def critical_damper(self) -> float:
        return 2.0 * sqrt(self.spring * self.mass) if self.spring * self.mass > 0.0 else nan


class Formulas:
    roles: Roles
    intent = Intent.ROAD  # Of a car that names none.
    wheels_title = "Wheels"
    springs_follow_mass = False  # A heavier car gets stiffer springs with no other edit.

    def travel_left(self, vehicle: Vehicle, simulated: Wheel, mass: float) -> float:
        """From where the wheel rests under this mass to full compression."""
        return simulated.bump_travel

    def for_spring(self, vehicle: Vehicle, index: int, q: Quarter, rate: float) -> dict[str, float]:
        """The edits that give a wheel this spring rate, at the same damping ratio."""
        edits = {on_wheels(self.roles.support, index): self.support_for(vehicle, q, rate)}
        if q.spring:
            edits[on_wheels(self.roles.damper, index)] = q.damper * sqrt(rate / q.spring)
        return edits

    def support_for(self, vehicle: Vehicle, q: Quarter, rate: float) -> float:
        return rate

    def for_damping(self, wanted: Mapping[int, tuple[Quarter, float]]) -> dict[str, float]:
        """The edits that give these wheels their damping ratios."""
        if any(isnan(q.critical_damper) for q, _ in wanted.values()):
            raise InputError("the wheel needs a spring, and weight on it")
        return {
            on_wheels(self.roles.damper, index): ratio * q.critical_damper
            for index, (q, ratio) in wanted.items()
        }

    def peak_grip(self, wheel: Wheel, load: float) -> float:
        """Sideways, in g."""
        curve = wheel.sideways_friction
        slips = np.linspace(0.0, 2.0 * curve.extremum_slip, 21)
        filtered = filtered_load(1.0, 1.0) if curve.curve is CurveType.WHEEL_COLLIDER else 1.0
        return filtered * max(grip_limit(curve, slip) for slip in slips)

    def downforce(self, vehicle: Vehicle, speed: float) -> float:
        """The model's own, at the centre of mass."""
        return 0.0

    def inertia_factor(self, vehicle: Vehicle) -> float:
        return 1.0

    def gear_speeds(self, vehicle: Vehicle) -> list[float]:
        """The road speed at which each forward gear runs out, with no wheelspin."""
        places = zip(as_started(vehicle).wheels, corners(vehicle.wheels), strict=True)
        driven = [w.radius for w, at in places if is_driven(vehicle.car_controller, at.is_front)]
        if not (driven and (engine := vehicle.drivetrain)):
            return []
        direct = engine.max_rpm / RPM / fmean(1.0 / radius for radius in driven)
        ratios = (ratio * engine.final_drive_ratio for ratio in engine.gear_ratios)
        return [direct / ratio if ratio > 0.0 else nan for ratio in ratios]
