"""What a car's numbers come to at rest, and the edits that give a wanted result.

A value that a car does not have, such as the ride frequency of a wheel with no load, is NaN.
All go by the values that are in force once the car's scripts have started.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import permutations
from math import nan, sqrt, tau
from statistics import fmean

from physics.car.adapting import as_simulated, shares_of
from physics.car.paths import resolved
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.components.aerodynamics import AIR_DENSITY, FRONTAL_FILL, STILL_AIR_SPEED
from physics.core.params import InputError
from physics.core.vectors import Vec3, sub
from physics.parts.axles import corners
from physics.parts.mass import sprung_masses
from workbench.cars.models import formulas_of
from workbench.cars.models.formulas import NO_WEIGHT, Quarter
from workbench.common.rounding import significant

BALANCE_SPEED = 30.0  # Sources of downforce grow differently, so their balance needs a speed, m/s.


@lru_cache(maxsize=2)  # Every value is asked for after every edit.
def quarters_of(vehicle: Vehicle) -> tuple[Quarter, ...]:
    vehicle = as_started(vehicle)
    found, formulas, places = [], formulas_of(vehicle), corners(vehicle.wheels)
    for wheel, at, mass in zip(
        as_simulated(vehicle).wheels, places, shares_of(vehicle), strict=True
    ):
        strut, travel = wheel.suspension_spring, wheel.suspension_distance
        left = formulas.travel_left(vehicle, wheel, mass)
        ground = wheel.mount.y - left - wheel.radius
        found.append(Quarter(mass, strut.spring, strut.damper, travel, left, ground, at.is_front))
    return tuple(found)


def ride_frequencies(vehicle: Vehicle) -> list[float]:
    return [sqrt(q.spring / q.mass) / tau if q.mass > 0.0 else nan for q in quarters_of(vehicle)]


def damping_ratios(vehicle: Vehicle) -> list[float]:
    return [q.damper / q.critical_damper for q in quarters_of(vehicle)]


def travel_left(vehicle: Vehicle) -> list[float]:
    """From each wheel's resting place to full compression."""
    return [q.travel_left for q in quarters_of(vehicle)]


def for_ride_frequencies(vehicle: Vehicle, wanted: Mapping[int, float]) -> dict[str, float]:
    """The springs for these wheels' frequencies, with dampers that keep their damping ratios."""
    edits: defaultdict[str, list[float]] = defaultdict(list)
    quarters, formulas, vehicle = quarters_of(vehicle), formulas_of(vehicle), as_started(vehicle)
    for index, frequency in wanted.items():
        if (q := quarters[index]).mass <= 0.0:
            raise InputError(NO_WEIGHT)
        rate = q.mass * (tau * frequency) ** 2
        for path, value in formulas.for_spring(vehicle, index, q, rate).items():
            edits[path].append(value)
    return {path: _tidy(fmean(values)) for path, values in edits.items()}


def for_damping_ratios(vehicle: Vehicle, wanted: Mapping[int, float]) -> dict[str, float]:
    pairs = {index: (quarters_of(vehicle)[index], ratio) for index, ratio in wanted.items()}
    return {path: _tidy(value) for path, value in formulas_of(vehicle).for_damping(pairs).items()}


def _tidy(value: float) -> float:
    return significant(value, 6)


def _centre(vehicle: Vehicle) -> Vec3:
    return resolved(as_started(vehicle)).rigidbody.center_of_mass


def _front_share(vehicle: Vehicle, point: Vec3) -> float:
    """Of a load that presses down at this point."""
    shares = sprung_masses(1.0, [sub(wheel.mount, point) for wheel in as_started(vehicle).wheels])
    front = [share for share, q in zip(shares, quarters_of(vehicle), strict=True) if q.is_front]
    return sum(front) if front else nan


def weight_split(vehicle: Vehicle) -> float:
    """The front wheels' share of the weight."""
    front = [q.mass for q in quarters_of(vehicle) if q.is_front]
    return sum(front) / as_started(vehicle).rigidbody.mass if front else nan


def for_weight_split(vehicle: Vehicle, share: float) -> dict[str, float]:
    """Slides the centre of mass along the car, with which the split is linear."""
    centre, now = _centre(vehicle), weight_split(vehicle)
    per_metre = _front_share(vehicle, centre._replace(z=centre.z + 1.0)) - now
    if not per_metre > 0.0:
        raise InputError("the car needs a front and a rear axle")
    return {"rigidbody.center_of_mass.z": round(centre.z + (share - now) / per_metre, 6) + 0.0}


def ground_level(vehicle: Vehicle) -> float:
    """The height of the ground under the resting car, from the body's origin."""
    return sum(q.mass * q.ground for q in quarters_of(vehicle)) / as_started(vehicle).rigidbody.mass


def rollover_limit(vehicle: Vehicle) -> float:
    """The sideways acceleration, in g, that tips a rigid car: half its track over its height.

    More grip than this need not roll a WheelCollider car: its tyre forces act above the ground,
    and grow more slowly than the load.
    """
    centre = _centre(vehicle)
    height = centre.y - ground_level(vehicle)
    # Where lines between wheels pass the centre of mass. The car tips over the outermost.
    edges = [
        a.x + (b.x - a.x) * (centre.z - a.z) / (b.z - a.z) - centre.x
        for a, b in permutations((wheel.mount for wheel in as_started(vehicle).wheels), 2)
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
    return [*found, (formulas_of(vehicle).downforce(vehicle, speed), None)]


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
