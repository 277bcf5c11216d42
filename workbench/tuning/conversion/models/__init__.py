"""A first guess at a car on another model, and the stages of tuning that follow it."""

from collections.abc import Callable
from typing import NamedTuple

from physics.car.vehicle import Vehicle
from physics.core.params import Model
from workbench.analysis.manoeuvres.trial import HUNDRED
from workbench.tuning.conversion.models import arcade, pacejka, wheel_collider
from workbench.tuning.conversion.models.common import Converted, Metrics, Stage


class Converter(NamedTuple):
    stages: tuple[Stage, ...]
    to_colliders: Callable[[Vehicle, Metrics, float], Converted]
    to_model: Callable[[Vehicle, Metrics, float], Converted] | None = None  # Not WheelColliders.
    takes_any_model: bool = False  # Or else `to_model` is given a car on WheelColliders.


CONVERTERS = {
    Model.WHEEL_COLLIDER: Converter(wheel_collider.STAGES, wheel_collider.to_colliders),
    Model.PACEJKA: Converter(pacejka.STAGES, pacejka.to_colliders, pacejka.to_model),
    Model.ARCADE: Converter(
        arcade.STAGES, arcade.to_colliders, arcade.to_model, takes_any_model=True
    ),
}


def on_model(
    vehicle: Vehicle, model: Model, measured: Metrics, test_speed: float = HUNDRED
) -> Converted:
    """`measured`, at `test_speed`, stands in for what the old model has no field for."""
    target, start = CONVERTERS[model], Converted(vehicle, [])
    if model is vehicle.model and target.to_model:  # On WheelColliders, older curves are replaced.
        return start
    if not target.takes_any_model:
        start = CONVERTERS[vehicle.model].to_colliders(vehicle, measured, test_speed)
    if not target.to_model:
        return start
    result = target.to_model(start.vehicle, measured, test_speed)
    return Converted(result.vehicle, start.notes + result.notes)
