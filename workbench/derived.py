"""What a car's numbers come to at rest, and the edits that give a wanted result.

A value that a car does not have, such as the ride frequency of a wheel with no load, is NaN.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import permutations
from math import isnan, nan, sqrt, tau
from statistics import fmean
from typing import NamedTuple

from physics.axles import corners
from physics.components.aerodynamics import AIR_DENSITY, FRONTAL_FILL, STILL_AIR_SPEED
from physics.components.car_controller import is_driven
from physics.components.drivetrain import RPM
from physics.mass import sprung_masses
from physics.models.adapting import as_simulated, shares_of
from physics.models.arcade import gear_speed
from physics.params import InputError, Model
from physics.paths import resolved
from physics.vectors import Vec3, length, sub
from physics.vehicle import Vehicle
from workbench.rounding import significant

BALANCE_SPEED = 30.0  # Sources of downforce grow differently, so their balance needs a speed, m/s.


class _Quarter(NamedTuple):
    """One wheel, and the part of the car that rests on it."""

    mass: float
    spring: float
    damper: float
    travel: float
    travel_left: float
    ground: float  # The height of the tyre's base, from the body's origin.
    is_front: bool


@lru_cache(maxsize=2)  # Every value is asked for after every edit.
def _quarters(vehicle: Vehicle) -> tuple[_Quarter, ...]:
    found, gravity = [], length(vehicle.simulation.gravity)
    places = corners(vehicle.wheels)
    for wheel, at, mass in zip(
        as_simulated(vehicle).wheels, places, shares_of(vehicle), strict=True
    ):
        strut, travel, left = wheel.suspension_spring, wheel.suspension_distance, wheel.bump_travel
        if vehicle.model is Model.PACEJKA:  # With no preload, the weight decides where it rests.
            sag = max(mass, 0.0) * gravity / strut.spring if strut.spring else travel
            left = max(travel - sag, 0.0)
        ground = wheel.mount.y - left - wheel.radius
        found.append(_Quarter(mass, strut.spring, strut.damper, travel, left, ground, at.is_front))
    return tuple(found)


def _critical_damper(spring: float, mass: float) -> float:
    return 2.0 * sqrt(spring * mass) if spring * mass > 0.0 else nan


def ride_frequencies(vehicle: Vehicle) -> list[float]:
    return [sqrt(q.spring / q.mass) / tau if q.mass > 0.0 else nan for q in _quarters(vehicle)]


def damping_ratios(vehicle: Vehicle) -> list[float]:
    return [q.damper / _critical_damper(q.spring, q.mass) for q in _quarters(vehicle)]


def travel_left(vehicle: Vehicle) -> list[float]:
    """From each wheel's resting place to full compression."""
    return [q.travel_left for q in _quarters(vehicle)]


def for_ride_frequencies(vehicle: Vehicle, wanted: Mapping[int, float]) -> dict[str, float]:
    """The springs for these wheels' frequencies, with dampers that keep their damping ratios."""
    edits: defaultdict[str, list[float]] = defaultdict(list)
    weight = vehicle.rigidbody.mass * length(vehicle.simulation.gravity)
    quarters = _quarters(vehicle)
    for index, frequency in wanted.items():
        q = quarters[index]
        if q.mass <= 0.0 or not (weight or vehicle.model is not Model.PACEJKA):
            raise InputError("no weight rests on the wheel; see to the centre of mass and gravity")
        spring = q.mass * (tau * frequency) ** 2
        if vehicle.model is Model.ARCADE:  # Its damper is a ratio already.
            end = "front" if q.is_front else "rear"
            edits[f"arcade.suspension_spring_{end}"].append(spring * q.travel)
            continue
        if vehicle.model is Model.PACEJKA:
            edits[f"wheels.{index}.pacejka.mass_fraction"].append(spring * q.travel / (2 * weight))
        else:
            edits[f"wheels.{index}.suspension_spring.spring"].append(spring)
        if q.spring:
            edits[_damper_path(vehicle, index)].append(q.damper * sqrt(spring / q.spring))
    return {path: _tidy(fmean(values)) for path, values in edits.items()}


def for_damping_ratios(vehicle: Vehicle, wanted: Mapping[int, float]) -> dict[str, float]:
    if vehicle.model is Model.ARCADE:
        return {"arcade.suspension_damper": _tidy(100.0 * fmean(wanted.values()))}
    quarters, edits = _quarters(vehicle), {}
    for index, ratio in wanted.items():
        if isnan(critical := _critical_damper(quarters[index].spring, quarters[index].mass)):
            raise InputError("the wheel needs a spring, and weight on it")
        edits[_damper_path(vehicle, index)] = _tidy(ratio * critical)
    return edits


def _damper_path(vehicle: Vehicle, index: int) -> str:
    name = "pacejka.damping" if vehicle.model is Model.PACEJKA else "suspension_spring.damper"
    return f"wheels.{index}.{name}"


def _tidy(value: float) -> float:
    return significant(value, 6)


def _centre(vehicle: Vehicle) -> Vec3:
    return resolved(vehicle).rigidbody.center_of_mass


def _front_share(vehicle: Vehicle, point: Vec3) -> float:
    """Of a load that presses down at this point."""
    shares = sprung_masses(1.0, [sub(wheel.mount, point) for wheel in vehicle.wheels])
    front = [share for share, q in zip(shares, _quarters(vehicle), strict=True) if q.is_front]
    return sum(front) if front else nan


def weight_split(vehicle: Vehicle) -> float:
    """The front wheels' share of the weight."""
    front = [q.mass for q in _quarters(vehicle) if q.is_front]
    return sum(front) / vehicle.rigidbody.mass if front else nan


def for_weight_split(vehicle: Vehicle, share: float) -> dict[str, float]:
    """Slides the centre of mass along the car, with which the split is linear."""
    centre, now = _centre(vehicle), weight_split(vehicle)
    per_metre = _front_share(vehicle, centre._replace(z=centre.z + 1.0)) - now
    if not per_metre > 0.0:
        raise InputError("the car needs a front and a rear axle")
    return {"rigidbody.center_of_mass.z": round(centre.z + (share - now) / per_metre, 6) + 0.0}


def ground_level(vehicle: Vehicle) -> float:
    """The height of the ground under the resting car, from the body's origin."""
    return sum(q.mass * q.ground for q in _quarters(vehicle)) / vehicle.rigidbody.mass


def rollover_limit(vehicle: Vehicle) -> float:
    """The sideways acceleration, in g, that tips a rigid car: half its track over its height."""
    centre = _centre(vehicle)
    height = centre.y - ground_level(vehicle)
    # Where lines between wheels pass the centre of mass. The car tips over the outermost.
    edges = [
        a.x + (b.x - a.x) * (centre.z - a.z) / (b.z - a.z) - centre.x
        for a, b in permutations((wheel.mount for wheel in vehicle.wheels), 2)
        if a.z <= centre.z <= b.z and a.z < b.z
    ]
    return max(min(max(edges), -min(edges)), 0.0) / height if edges and height > 0.0 else nan


def _downforces(vehicle: Vehicle, speed: float) -> list[tuple[float, Vec3 | None]]:
    """Each force and where it acts, with None for the centre of mass."""
    found: list[tuple[float, Vec3 | None]] = []
    if (air := vehicle.aerodynamics) and air.simulate_downforce and speed >= STILL_AIR_SPEED:
        share = min(speed / air.max_downforce_speed, 1.0) ** 2
        found += [(point.max_force * share, point.position) for point in air.downforce_points]
    if wing := vehicle.wing:
        found.append((-wing.lift_coefficient * speed**2, wing.position))
    if vehicle.model is Model.WHEEL_COLLIDER:
        controller = vehicle.car_controller
        found.append((controller.downforce * min(speed, controller.top_speed), None))
    return found


def downforce_at(vehicle: Vehicle, speed: float) -> float:
    return sum(force for force, _ in _downforces(vehicle, speed))


def drag_at(vehicle: Vehicle, speed: float) -> float:
    """What the air components put against a car that runs straight, with its starting damage."""
    factor = 0.0
    if (air := vehicle.aerodynamics) and air.simulate_drag and speed >= STILL_AIR_SPEED:
        area = FRONTAL_FILL * air.dimensions.x * air.dimensions.y
        factor = 0.5 * AIR_DENSITY * area * air.frontal_cd
        factor *= 1.0 + air.damage * air.damage_drag_effect
    if resistance := vehicle.aerodynamic_resistance:
        factor += 2.0 * resistance.coefficients.z
    return factor * speed**2


def aero_balance(vehicle: Vehicle) -> float:
    """The front wheels' share of the downforce, less their share of the weight."""
    forces, split = _downforces(vehicle, BALANCE_SPEED), weight_split(vehicle)
    total = sum(force for force, _ in forces)
    extra = sum(force * (_front_share(vehicle, at) - split) for force, at in forces if at)
    return extra / total if total > 0.0 else nan


def gear_speeds(vehicle: Vehicle) -> list[float]:
    """The road speed at which each forward gear runs out, with no wheelspin."""
    if vehicle.model is Model.ARCADE and (arcade := vehicle.arcade):
        return [gear_speed(arcade, gear + 1) for gear in range(arcade.number_of_gears)]
    places = zip(vehicle.wheels, corners(vehicle.wheels), strict=True)
    driven = [w.radius for w, at in places if is_driven(vehicle.car_controller, at.is_front)]
    if not (driven and (engine := vehicle.drivetrain)):
        return []
    direct = engine.max_rpm / RPM / fmean(1.0 / radius for radius in driven)
    ratios = (ratio * engine.final_drive_ratio for ratio in engine.gear_ratios)
    return [direct / ratio if ratio > 0.0 else nan for ratio in ratios]
