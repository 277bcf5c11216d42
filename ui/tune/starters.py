"""What the pages hold at first, so that Run does something worth seeing on any car."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from workbench.analysis.efforts import Effort, field_for
from workbench.cars.models import roles_of
from workbench.cars.roles import on_wheels
from workbench.tuning.ranges import Range, or_sources, range_of

MILD_UNDERSTEER = 0.5  # °/g
SWEEP_REACH = 0.4  # To each side of the present value, as a share of its size.


def first_metric(vehicle: Vehicle) -> str:
    """Many scripts steer in a way that leaves no understeer to measure."""
    if not vehicle.wheels:
        return "top_speed_mps"
    return "peak_lateral_g" if vehicle.code else "understeer_deg_per_g"


def tuner_targets(vehicle: Vehicle) -> dict[str, Callable[[float], float]]:
    """Each wanted value from the present one: a little firmer, and a little safer at the limit."""
    wishes: dict[str, Callable[[float], float]] = {
        "top_speed_mps": lambda now: 1.1 * now,
        "peak_lateral_g": lambda now: 1.05 * now,
        "understeer_deg_per_g": lambda now: 1.2 * now if now > 0.0 else MILD_UNDERSTEER,
    }
    wanted = {(name := first_metric(vehicle)): wishes[name]}
    return {"ride_frequency_hz": lambda now: 1.1 * now, **wanted} if vehicle.wheels else wanted


def tuner_fields(vehicle: Vehicle) -> list[Range]:
    if not vehicle.wheels:
        return _of_scripts(vehicle)
    return _usable(vehicle, [roles_of(vehicle).stiffness, *_balance(vehicle)])


def sweep_fields(vehicle: Vehicle) -> list[Range]:
    return _usable(vehicle, _balance(vehicle)) or _of_scripts(vehicle)


def near_the_car(span: Range) -> Range:
    """A slider's ends are mostly cars that cannot be driven, which would flatten a plot."""
    if span.is_integer or not span.present:
        return span
    low, high = (span.tidy(span.present + way * SWEEP_REACH * span.size, 2) for way in (-1, 1))
    return replace(span, low=low, high=high) if low < high else span


def _of_scripts(vehicle: Vehicle) -> list[Range]:
    return _usable(vehicle, [field_for(vehicle, each) for each in (Effort.TORQUE, Effort.LOCK)])


def _balance(vehicle: Vehicle) -> list[str | None]:
    roles = roles_of(vehicle)
    return [roles.grip, roles.fast_turn, roles.slow_turn]


def _usable(vehicle: Vehicle, roles: list[str | None]) -> list[Range]:
    """A wheel's field comes once for each end of the car."""
    found = []
    paths = (on_wheels(role, end) for role in roles if role for end in ("front", "rear"))
    for path in dict.fromkeys(each for role in paths for each in or_sources(vehicle, role)):
        with suppress(InputError):
            found.append(range_of(vehicle, path))
    return found
