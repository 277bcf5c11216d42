"""Changes that several rules try."""

from collections.abc import Callable, Iterator
from math import isfinite
from typing import Any

from physics import paths
from physics.axles import selected
from physics.params import Model
from physics.vehicle import Vehicle
from workbench import derived
from workbench.differences import with_wheels_grouped
from workbench.doctor.rule import Changes, Remedy
from workbench.rounding import significant

SUBSTEP_COUNTS = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48)
SHORTER_TIMESTEPS = (0.02, 0.01, 0.005, 0.002)
ABOVE, BELOW = "simulation.steps_above_threshold", "simulation.steps_below_threshold"
TIMESTEP = "simulation.fixed_timestep"


def tidied(vehicle: Vehicle, changes: Changes) -> dict[str, Any]:
    """Three digits, with wheels that change alike under one selector."""
    pairs = {
        path: (None, significant(value, 3) if isinstance(value, float) else value)
        for path, value in changes.items()
    }
    return {path: value for path, _, value in with_wheels_grouped(vehicle, vehicle, pairs)}


def on_wheels(
    vehicle: Vehicle, field: str, new: Callable[[Any], Any], selector: str = "all"
) -> dict[str, Any]:
    targets = (f"wheels.{index}.{field}" for index in selected(vehicle.wheels, selector))
    return {path: new(paths.values_at(vehicle, path)[0]) for path in targets}


def scaled(vehicle: Vehicle, field: str, factor: float, selector: str = "all") -> dict[str, Any]:
    return on_wheels(vehicle, field, lambda value: factor * value, selector)


def grip_field(vehicle: Vehicle) -> str:
    return "pacejka.grip" if vehicle.model is Model.PACEJKA else "sideways_friction.stiffness"


def spring_field(vehicle: Vehicle) -> str:
    return {
        Model.WHEEL_COLLIDER: "wheels.all.suspension_spring.spring",
        Model.PACEJKA: "wheels.all.pacejka.mass_fraction",
        Model.ARCADE: "arcade.suspension_spring_front",
    }[vehicle.model]


def damper_field(vehicle: Vehicle) -> str:
    return {
        Model.WHEEL_COLLIDER: "wheels.all.suspension_spring.damper",
        Model.PACEJKA: "wheels.all.pacejka.damping",
        Model.ARCADE: "arcade.suspension_damper",
    }[vehicle.model]


def known(values: list[float]) -> dict[int, float]:
    """By wheel, for those that carry weight."""
    return {index: value for index, value in enumerate(values) if isfinite(value)}


def ride(vehicle: Vehicle, new: Callable[[float], float]) -> dict[str, float]:
    """New ride frequencies at the same damping ratios."""
    now = known(derived.ride_frequencies(vehicle))
    if not (now and vehicle.simulation.gravity.y):
        return {}
    return derived.for_ride_frequencies(vehicle, {index: new(f) for index, f in now.items()})


def damping(vehicle: Vehicle, new: Callable[[float], float]) -> dict[str, float]:
    now = known(derived.damping_ratios(vehicle))
    return derived.for_damping_ratios(vehicle, {i: new(z) for i, z in now.items()}) if now else {}


def more_substeps(vehicle: Vehicle, counts: tuple[int, ...] = SUBSTEP_COUNTS) -> Iterator[Changes]:
    if vehicle.model is Model.WHEEL_COLLIDER:
        for count in counts:
            if changes := at_least(vehicle, {ABOVE: count, BELOW: count}):
                yield changes


def at_least(vehicle: Vehicle, least: Changes) -> dict[str, Any]:
    return {path: low for path, low in least.items() if paths.values_at(vehicle, path)[0] < low}


def shorter_timesteps(vehicle: Vehicle, cause: str) -> Iterator[Remedy]:
    for step in SHORTER_TIMESTEPS:
        if step < 0.9 * vehicle.simulation.fixed_timestep:
            yield Remedy(TIMESTEP, cause, {TIMESTEP: step})


def without_quirks(vehicle: Vehicle) -> Iterator[Remedy]:
    path = f"{vehicle.model.key}.original_quirks"
    if vehicle.model is not Model.WHEEL_COLLIDER and paths.values_at(vehicle, path)[0]:
        yield Remedy(path, "This is an accident of the tutorial's script.", {path: False})
