"""Changes that several rules try. They are to the values in force, which scripts may have set."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import isfinite
from pathlib import PurePosixPath
from typing import Any

from physics.car import paths
from physics.car.scripted import as_started, program_of
from physics.car.vehicle import Vehicle
from physics.parts.axles import selected
from workbench.analysis.efforts import Effort, field_for
from workbench.cars import derived
from workbench.cars.differences import with_wheels_grouped
from workbench.cars.models import roles_of
from workbench.cars.roles import is_per_wheel, on_wheels
from workbench.common.rounding import significant
from workbench.doctor.figures import centre_of
from workbench.doctor.rule import CENTRE, Changes, Remedy
from workbench.scripting.overwritten import findings_of
from workbench.scripting.redirecting import redirected

SUBSTEP_COUNTS = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48)
SHORTER_TIMESTEPS = (0.02, 0.01, 0.005, 0.002)
ABOVE, BELOW = "simulation.steps_above_threshold", "simulation.steps_below_threshold"
TIMESTEP = "simulation.fixed_timestep"
ENGINE = ("drivetrain.max_torque", "drivetrain.max_power")
HEIGHT = f"{CENTRE}.y"


def tidied(vehicle: Vehicle, changes: Changes) -> dict[str, Any]:
    """Three digits, with wheels that change alike under one selector."""
    pairs = {
        path: (None, significant(value, 3) if isinstance(value, float) else value)
        for path, value in changes.items()
    }
    return {path: value for path, _, value in with_wheels_grouped(vehicle, vehicle, pairs)}


def changed(vehicle: Vehicle, path: str, new: Callable[[Any], Any]) -> dict[str, Any]:
    """A new value from the old one, for each wheel that the path selects."""
    vehicle = as_started(vehicle)
    return {each: new(paths.values_at(vehicle, each)[0]) for each in paths.expanded(vehicle, path)}


def scaled(vehicle: Vehicle, path: str, factor: float, selector: str = "all") -> dict[str, Any]:
    if is_per_wheel(path) and not selected(vehicle.wheels, selector):
        return {}
    return changed(vehicle, on_wheels(path, selector), lambda value: factor * value)


def scaling(
    vehicle: Vehicle,
    path: str | None,
    factors: Iterable[float],
    wheels: str = "all",
    cause: str = "",
) -> Iterator[Remedy]:
    """One for each factor, and none for a car without that field. Whole numbers stay whole."""
    if path and (was := scaled(vehicle, path, 1, wheels)):
        for factor in factors:
            changes = {p: _times(value, factor) for p, value in was.items()}
            yield Remedy(on_wheels(path, wheels), cause, changes)


def _times(value: float, factor: float) -> float:
    return round(factor * value) if type(value) is int else factor * value


def together(ones: Iterable[Remedy], others: Iterable[Remedy], cause: str) -> Iterator[Remedy]:
    """Pair by pair."""
    for one, other in zip(ones, others, strict=False):
        if one.changes and other.changes:
            yield Remedy(one.field, cause, {**one.changes, **other.changes})


def applied(vehicle: Vehicle, changes: Changes) -> Vehicle:
    """An OverwrittenError where only a change to a script's line would do."""
    return paths.edited(vehicle, redirected(vehicle, changes))


def driving_files(vehicle: Vehicle) -> str:
    names = [PurePosixPath(file).name for file in findings_of(vehicle).drivers]
    return " or ".join(names) or "the script"


def of_scripts(
    vehicle: Vehicle, effort: Effort, factors: Iterable[float], cause: str
) -> Iterator[Remedy]:
    """More or less of an effort, through the field that trials find. Only where scripts drive."""
    if not program_of(vehicle):
        return
    if field := field_for(vehicle, effort):
        (value,) = paths.values_at(vehicle, field)
        for factor in factors:
            yield Remedy(field, cause, {field: _times(value, factor)})
    else:
        where = driving_files(vehicle)
        yield Remedy("", cause, {}, f"No field sets the {effort.value}; change it in {where}.")


def engine(vehicle: Vehicle, factors: Sequence[float], cause: str = "") -> Iterator[Remedy]:
    """More or less torque, through whichever fields set that on this car."""
    yield from of_scripts(vehicle, Effort.TORQUE, factors, cause)
    yield from scaling(vehicle, roles_of(vehicle).motor_torque, factors, cause=cause)
    if vehicle.uses("drivetrain") and not program_of(vehicle):
        torques, powers = (scaling(vehicle, path, factors) for path in ENGINE)
        yield from together(torques, powers, cause)


def brakes(vehicle: Vehicle, factors: Sequence[float]) -> Iterator[Remedy]:
    yield from of_scripts(vehicle, Effort.BRAKE, factors, "")
    yield from scaling(vehicle, roles_of(vehicle).brake, factors)


def mass_lowered(vehicle: Vehicle, drop: float) -> dict[str, float]:
    return {HEIGHT: round(centre_of(vehicle).y - drop, 3)}


def known(values: list[float]) -> dict[int, float]:
    """By wheel, for those that carry weight."""
    return {index: value for index, value in enumerate(values) if isfinite(value)}


def ride(vehicle: Vehicle, new: Callable[[float], float]) -> dict[str, float]:
    """New ride frequencies at the same damping ratios."""
    now = known(derived.ride_frequencies(vehicle))
    if not (now and as_started(vehicle).simulation.gravity.y):
        return {}
    return derived.for_ride_frequencies(vehicle, {index: new(f) for index, f in now.items()})


def damping(vehicle: Vehicle, new: Callable[[float], float]) -> dict[str, float]:
    now = known(derived.damping_ratios(vehicle))
    return derived.for_damping_ratios(vehicle, {i: new(z) for i, z in now.items()}) if now else {}


def more_substeps(vehicle: Vehicle, counts: tuple[int, ...] = SUBSTEP_COUNTS) -> Iterator[Changes]:
    if roles_of(vehicle).substeps:
        for count in counts:
            if changes := at_least(vehicle, {ABOVE: count, BELOW: count}):
                yield changes


def at_least(vehicle: Vehicle, least: Changes) -> dict[str, Any]:
    vehicle = as_started(vehicle)
    return {path: low for path, low in least.items() if paths.values_at(vehicle, path)[0] < low}


def shorter_timesteps(vehicle: Vehicle, cause: str) -> Iterator[Remedy]:
    for step in SHORTER_TIMESTEPS:
        if step < 0.9 * as_started(vehicle).simulation.fixed_timestep:
            yield Remedy(TIMESTEP, cause, {TIMESTEP: step})


def without_quirks(vehicle: Vehicle) -> Iterator[Remedy]:
    if (path := roles_of(vehicle).quirks) and paths.values_at(vehicle, path)[0]:
        yield Remedy(path, "This is an accident of the tutorial's script.", {path: False})
