"""Downforce points that work as soon as they are added."""

from dataclasses import replace
from statistics import fmean

from physics.car.adapting import STANDARD_GRAVITY
from physics.car.paths import resolved
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.components.aerodynamics import Aerodynamics, DownforcePoint
from physics.core.vectors import Vec3, length
from workbench.cars.axle_edits import axle_positions, axles_of
from workbench.cars.derived import quarters_of
from workbench.cars.models import top_speed_of
from workbench.common.rounding import significant

POINTS = "aerodynamics.downforce_points"
WEIGHT_SHARE = 0.25  # Of an axle's load, at the car's top speed: plain to see in the loads.
TRAVEL_SHARE = 0.4  # The most of the travel that is left which a new point may take.
STACKING = 0.3  # Between two points on one axle, m.
FULL_SPEED = 40.0  # The most that a new component's Max Downforce Speed is, m/s.


def has_downforce_points(vehicle: Vehicle) -> bool:
    return bool(vehicle.aerodynamics and vehicle.aerodynamics.downforce_points)


def full_speed(vehicle: Vehicle) -> float:
    """Low enough that a new point shows in ordinary driving."""
    return min(max(significant(top_speed_of(vehicle), 2), 5.0), FULL_SPEED)


def with_point_added(vehicle: Vehicle, air: Aerodynamics) -> Aerodynamics:
    """At the foremost of the axles that have the fewest points, with downforce switched on."""
    places = _places(vehicle)
    counts = [0] * len(places)
    for point in air.downforce_points:
        gaps = [abs(position.z - point.position.z) for position, _ in places]
        counts[gaps.index(min(gaps))] += 1
    position, force = places[counts.index(min(counts))]
    position = position._replace(y=position.y + STACKING * min(counts))
    # A car that never reaches Max Downforce Speed gets only a part of Max Force.
    reached = min(max(top_speed_of(vehicle), 5.0) / air.max_downforce_speed, 1.0) ** 2
    point = DownforcePoint(
        Vec3(*(round(axis, 3) + 0.0 for axis in position)), significant(force / reached, 2)
    )
    return replace(air, simulate_downforce=True, downforce_points=(*air.downforce_points, point))


def with_point_at_each_axle(vehicle: Vehicle, air: Aerodynamics) -> Aerodynamics:
    for _ in _places(vehicle):
        air = with_point_added(vehicle, air)
    return air


def _places(vehicle: Vehicle) -> list[tuple[Vec3, float]]:
    """Each axle's middle at rest, and a force that its springs can carry."""
    vehicle = as_started(vehicle)
    gravity, wheels = length(vehicle.simulation.gravity), vehicle.wheels
    whole = WEIGHT_SHARE * vehicle.rigidbody.mass * (gravity or STANDARD_GRAVITY)
    if not wheels:
        return [(resolved(vehicle).rigidbody.center_of_mass, whole)]
    found, quarters, axles = [], quarters_of(vehicle), axles_of(wheels)
    for axle, z in zip(axles, axle_positions(wheels), strict=True):
        x = fmean(wheels[i].mount.x for i in axle)
        y = fmean(quarters[i].ground + wheels[i].radius for i in axle)
        force = min(
            WEIGHT_SHARE * gravity * sum(quarters[i].mass for i in axle),
            TRAVEL_SHARE * sum(quarters[i].spring * quarters[i].travel_left for i in axle),
        )
        found.append((Vec3(x, y, z), force if force > 0.0 else whole / len(axles)))
    return found
