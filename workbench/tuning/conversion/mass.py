"""The same car at another mass: every force grows with it, so every acceleration stays."""

import re
from math import sqrt

from physics.car import paths
from physics.car.vehicle import Vehicle
from workbench.tuning.conversion.values import with_tidy_values


def at_mass(vehicle: Vehicle, mass: float) -> Vehicle:
    ratio = mass / vehicle.rigidbody.mass
    changes: dict[str, object] = {
        path: value * ratio**power
        for path, value in paths.leaves(vehicle).items()
        if (power := power_of_mass(paths.field_at(vehicle, path).spec.unit))
        and not (vehicle.rigidbody.automatic_tensor and "inertia_tensor" in path)
    }
    # The script takes a fixed torque off in each step.
    changes["car_controller.traction_control"] = vehicle.car_controller.traction_control * ratio
    if air := vehicle.aerodynamics:
        frontal, side = air.frontal_cd * ratio, air.side_cd * ratio
        growth = max(frontal, side / 2.0, 1.0)  # What the coefficients' limits leave to the areas.
        changes["aerodynamics.frontal_cd"] = frontal / growth
        changes["aerodynamics.side_cd"] = side / growth
        for axis, size in zip("xyz", air.dimensions, strict=True):
            changes[f"aerodynamics.dimensions.{axis}"] = size * sqrt(growth)
    return paths.edited(with_tidy_values(vehicle, changes), {"rigidbody.mass": mass})


def power_of_mass(unit: str) -> int:
    """1 for N·s/m, −1 for N/%/kN², and 0 for a unit with no mass in it."""
    return sum(
        (-1 if before == "/" else 1) * (2 if squared else 1)
        for before, squared in re.findall(r"(^|[·/])(?:kg|k?N|W)(²?)(?=$|[·/])", unit)
    )
