"""A car at a glance, for `workbench inspect`."""

from typing import Any

from physics.car import paths
from physics.car.adapting import as_simulated, shares_of
from physics.core.params import declared
from physics.parts.axles import corners
from physics.parts.wheel import Wheel
from workbench.cars.car import Car
from workbench.unity.materials import MaterialFile

_FLATTENED = ("transform", "suspension_spring")


def summary_of(car: Car) -> dict[str, Any]:
    vehicle = paths.resolved(car.vehicle)
    body = vehicle.rigidbody
    wheels = []
    places = zip(
        as_simulated(vehicle).wheels, corners(vehicle.wheels), shares_of(vehicle), strict=True
    )
    for wheel, corner, share in places:
        values = paths.plain(wheel)
        spring = values["suspension_spring"]
        if vehicle.uses("arcade") and (p := vehicle.arcade):  # In the script's own units.
            force = p.suspension_spring_front if corner.is_front else p.suspension_spring_rear
            spring |= {"spring": force, "damper": p.suspension_damper}
        used = {n: v for n, v in values.items() if declared(Wheel)[n].in_use(wheel, vehicle)}
        place = {"corner": corner.tag, "position": list(wheel.mount), "center": list(wheel.center)}
        travel = {"suspension_distance": wheel.suspension_distance, "sprung_mass": share}
        wheels.append(
            {n: v for n, v in used.items() if n not in _FLATTENED} | place | spring | travel
        )
    return {
        "name": car.name,
        "file": str(car.source.file) if car.source else None,
        "model": car.model,
        "mass": body.mass,
        "drag": body.drag,
        "angular_drag": body.angular_drag,
        "center_of_mass": list(body.center_of_mass),
        "inertia_tensor": list(body.inertia_tensor),
        "fixed_timestep": vehicle.simulation.fixed_timestep,
        "gravity": list(vehicle.simulation.gravity),
        "physics_material": paths.plain(vehicle.physics_material),
        "wheels": wheels,
        "notes": list(car.notes),
    }


def material_summary(read: MaterialFile) -> dict[str, Any]:
    return {"name": read.name, "layout": read.layout.value, **paths.plain(read.material)}
