"""The changes that a person would try. Each takes a strength above 1, and suits any model."""

from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from functools import partial
from math import log
from typing import Any

from physics.car import paths
from physics.car.scripted import as_started, program_of
from physics.car.vehicle import Vehicle
from physics.components.car_controller import DriveType
from physics.core.params import InputError
from workbench.analysis.efforts import Effort, field_for
from workbench.cars.models import roles_of
from workbench.cars.roles import Roles, is_of_controller, on_wheels
from workbench.common.rounding import significant
from workbench.doctor import edits
from workbench.doctor.figures import height_of_mass
from workbench.doctor.rule import CENTRE
from workbench.scripting.overwritten import overwrites_at, script_numbers
from workbench.scripting.redirecting import OverwrittenError, in_force, redirected
from workbench.tuning.ranges import range_of

# Gives the values that should be in force, and none for a car without such fields.
Move = Callable[[Vehicle, float], dict[str, Any]]
Lever = tuple[Move, ...]  # Made together.
MOST_SCRIPT_FIELDS = 30


def pulled(
    vehicle: Vehicle, lever: Lever, strength: float, guesses: Container[str]
) -> dict[str, Any]:
    """As edits that count in the game. An OverwrittenError if a script's line holds them all."""
    changes: dict[str, Any] = {}
    refusal = None
    for move in lever:
        try:
            more = _as_edits(vehicle, move(vehicle, strength), guesses)
        except OverwrittenError as error:
            refusal = error
        else:
            vehicle, changes = paths.edited(vehicle, more), changes | more
    if refusal and not changes:
        raise refusal
    return changes


def _as_edits(vehicle: Vehicle, wanted: dict[str, Any], guesses: Container[str]) -> dict[str, Any]:
    """The game has no built-in controller where scripts drive, or where it only stands in."""
    wanted = {
        path: value
        for path, value in wanted.items()
        if not (is_of_controller(path) and (program_of(vehicle) or path in guesses))
    }
    found = redirected(vehicle, wanted)
    for path in found:
        for overwrite in overwrites_at(vehicle, path).values():
            raise OverwrittenError(path, overwrite)
    return {path: _tidy(vehicle, path, value) for path, value in found.items()}


def _tidy(vehicle: Vehicle, path: str, value: Any) -> Any:
    """Three digits, within the field's limits, and within the [Range] of a script's field."""
    if not isinstance(value, float):
        return value
    span = range_of(vehicle, path)
    if not (path.startswith("scripts.") and span.field.spec.slider):
        span = span.unbounded()
    return round(span.clipped(value)) if span.is_integer else span.clipped(significant(value, 3))


def times(name: str, power: float = 1.0, end: str = "all") -> Lever:
    """Multiplies a field by the strength to this power. The name is a role's, or a path."""
    return (partial(_times, name, power, end),)


def _times(name: str, power: float, end: str, vehicle: Vehicle, strength: float) -> dict[str, Any]:
    path = getattr(roles_of(vehicle), name) if name in Roles._fields else name
    holder = vehicle if name.startswith("scripts.") else paths.resolved(as_started(vehicle))
    with suppress(InputError):  # It selects no wheel, or the car does not use it.
        if path and paths.values_at(holder, path := on_wheels(path, end)):
            range_of(vehicle, path)
            now = {each: paths.values_at(holder, each)[0] for each in paths.expanded(holder, path)}
            return {each: value * strength**power for each, value in now.items() if value}
    return {}


def bite(power: float, end: str) -> Lever:
    """The tyres' force for a little slip, with the same peak."""
    return times("peak_slip", -power, end) + times("cornering_stiffness", power, end)


def grip(power: float) -> Lever:
    return times("grip", power) + times("arcade.drag_multiplier.x", 2.0 * power)


def sideways_peak(power: float) -> Lever:
    """A Magic Formula tyre's Grip also drives and brakes, and these terms do not."""
    return _formula(power, "all", "lateral.a1", "lateral.a2")


def forward_grip(power: float, end: str = "all") -> Lever:
    curve = times("wheels.all.forward_friction.stiffness", power, end)
    return curve + _formula(power, end, "longitudinal.b1", "longitudinal.b2")


def _formula(power: float, end: str, *terms: str) -> Lever:
    return tuple(move for term in terms for move in times(f"wheels.all.pacejka.{term}", power, end))


def turn(power: float) -> Lever:
    return times("slow_turn", power) + times("fast_turn", power)


def torque(power: float) -> Lever:
    geared = (move for path in edits.ENGINE for move in times(path, power))
    return (*times("motor_torque", power), *geared, partial(_effort, Effort.TORQUE, power))


def brakes(power: float) -> Lever:
    return (*times("brake", power), partial(_effort, Effort.BRAKE, power))


def lock(power: float) -> Lever:
    at_speed = times("car_controller.high_speed_steer_angle", power)
    return (*times("steering_lock", power), *at_speed, partial(_effort, Effort.LOCK, power))


def _effort(effort: Effort, power: float, vehicle: Vehicle, strength: float) -> dict[str, Any]:
    path = field_for(vehicle, effort)
    return _times(path, power, "all", vehicle, strength) if path else {}


def springs(power: float) -> Lever:
    """With dampers that keep the damping ratio."""
    return (partial(_springs, power),)


def _springs(power: float, vehicle: Vehicle, strength: float) -> dict[str, Any]:
    return edits.ride(vehicle, lambda frequency: frequency * strength ** (power / 2))


def lower_centre(power: float) -> Lever:
    return (partial(_lower_centre, power),)


def _lower_centre(power: float, vehicle: Vehicle, strength: float) -> dict[str, Any]:
    drop = height_of_mass(vehicle) * (1.0 - strength**-power)
    return edits.mass_lowered(vehicle, drop) if drop > 0.0 else {}


def weight_forward(way: float) -> Lever:
    return (partial(_weight_forward, way),)


def _weight_forward(way: float, vehicle: Vehicle, strength: float) -> dict[str, Any]:
    """By a tenth of the wheelbase at the most."""
    places = [wheel.mount.z for wheel in as_started(vehicle).wheels]
    if not places:
        return {}
    shift = way * 0.09 * log(strength) * (max(places) - min(places))
    return {f"{CENTRE}.z": round(in_force(vehicle, f"{CENTRE}.z") + shift, 3)}


def _rear_drive(vehicle: Vehicle, _: float) -> dict[str, Any]:
    path = roles_of(vehicle).drive_type
    is_needed = path and in_force(vehicle, path) is not DriveType.REAR_WHEEL_DRIVE
    return {path: DriveType.REAR_WHEEL_DRIVE.key} if path and is_needed else {}


REAR_DRIVE: Lever = (_rear_drive,)


def of_scripts(vehicle: Vehicle) -> Iterator[Lever]:
    """Each number that the scripts use, up and down. Only a trial can tell what it does."""
    numbers = script_numbers(vehicle)
    shallowest = sorted(filter(numbers.get, numbers), key=lambda path: path.count("."))
    for path in shallowest[:MOST_SCRIPT_FIELDS]:
        yield from (times(path, 1.0), times(path, -1.0))
