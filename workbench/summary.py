"""A car at a glance, for `workbench inspect`."""

from typing import Any

from physics import paths
from physics.axles import corners
from physics.rig import wheel_setups
from workbench.car import Car


def summary_of(car: Car) -> dict[str, Any]:
    vehicle = paths.resolved(car.vehicle)
    body = vehicle.rigidbody
    setups = wheel_setups(vehicle, body.center_of_mass)
    wheels = []
    for wheel, corner, setup in zip(vehicle.wheels, corners(vehicle.wheels), setups, strict=True):
        values = paths.plain(wheel)
        del values["transform"]
        spring = values.pop("suspension_spring")
        place = {"corner": corner.tag, "position": list(wheel.mount), "center": list(wheel.center)}
        wheels.append(values | place | spring | {"sprung_mass": setup.sprung_mass})
    return {
        "name": car.name,
        "model": car.model,
        "mass": body.mass,
        "drag": body.drag,
        "angular_drag": body.angular_drag,
        "center_of_mass": list(body.center_of_mass),
        "inertia_tensor": list(body.inertia_tensor),
        "fixed_timestep": vehicle.simulation.fixed_timestep,
        "gravity": list(vehicle.simulation.gravity),
        "wheels": wheels,
        "notes": list(car.notes),
    }


def summary_text(summary: dict[str, Any]) -> str:
    lines = [
        f"{summary['name']}: {summary['model']}, {summary['mass']:g} kg",
        f"  {'wheel':7}{'position, m':24}{'radius':>8}{'travel':>8}{'spring':>10}{'damper':>9}",
    ]
    for wheel in summary["wheels"]:
        position = " ".join(f"{value:7.3f}" for value in wheel["position"])
        lines.append(
            f"  {wheel['corner']:7}{position:24}{wheel['radius']:8.3f}"
            f"{wheel['suspension_distance']:8.3f}{wheel['spring']:10g}{wheel['damper']:9g}"
        )
    return "\n".join(lines + [f"  note: {note}" for note in summary["notes"]])
