"""What the pages hold at first, so that Run does something worth seeing on any car."""

from contextlib import suppress
from dataclasses import replace

from physics.params import InputError, Model
from physics.vehicle import Vehicle
from workbench.tuning.ranges import Range, range_of

_ENDS = ("front", "rear")
_BALANCE = {
    Model.WHEEL_COLLIDER: [f"wheels.{end}.sideways_friction.stiffness" for end in _ENDS],
    Model.PACEJKA: [f"wheels.{end}.pacejka.grip" for end in _ENDS],
    Model.ARCADE: ["arcade.minimum_turn", "arcade.maximum_turn"],
}
_RIDE = {
    Model.WHEEL_COLLIDER: [f"wheels.{end}.suspension_spring.spring" for end in _ENDS],
    Model.PACEJKA: [f"wheels.{end}.suspension_distance" for end in _ENDS],
    Model.ARCADE: ["arcade.suspension_spring_front"],
}
# A little firmer, and a little safer at the limit.
TARGET_FACTORS = {"ride_frequency_hz": 1.1, "understeer_deg_per_g": 1.2}
SWEEP_REACH = 0.4  # To each side of the present value, as a share of its size.


def tuner_fields(vehicle: Vehicle) -> list[Range]:
    return _usable(vehicle, _RIDE[vehicle.model] + _BALANCE[vehicle.model])


def sweep_fields(vehicle: Vehicle) -> list[Range]:
    return _usable(vehicle, _BALANCE[vehicle.model])


def near_the_car(span: Range) -> Range:
    """A slider's ends are mostly cars that cannot be driven, which would flatten a plot."""
    if span.is_integer or not span.present:
        return span
    low, high = (span.tidy(span.present + way * SWEEP_REACH * span.size, 2) for way in (-1, 1))
    return replace(span, low=low, high=high) if low < high else span


def _usable(vehicle: Vehicle, paths: list[str]) -> list[Range]:
    found = []
    for path in paths:
        with suppress(InputError):
            found.append(range_of(vehicle, path))
    return found
