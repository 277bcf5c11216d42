"""The optional components: which a car can take, and first values that suit it."""

from dataclasses import replace

from physics.components.aerodynamics import Aerodynamics
from physics.components.anti_roll_bar import AntiRollBar
from physics.hull import bounds_of, probes_of
from physics.params import Field, Model, declared
from physics.vectors import ZERO, Vec3
from physics.vehicle import Vehicle


def is_removable(field: Field) -> bool:
    """A model's own settings come with the model, and stay."""
    return field.optional and field.name not in {model.key for model in Model}


def addable(vehicle: Vehicle) -> list[Field]:
    """The components that the car lacks and that its model can use."""
    return [
        field
        for name, field in declared(Vehicle).items()
        if is_removable(field) and getattr(vehicle, name) is None and field.in_use(vehicle, vehicle)
    ]


def suited(field: Field, vehicle: Vehicle) -> object:
    """A new component for this car."""
    fresh = field.type()
    if isinstance(fresh, Aerodynamics) and vehicle.colliders:
        half_size = bounds_of(probes_of(vehicle.colliders, ZERO)).half_size
        return replace(fresh, dimensions=Vec3(*(round(2 * half, 3) for half in half_size)))
    if isinstance(fresh, AntiRollBar):
        heft = vehicle.rigidbody.mass / Vehicle().rigidbody.mass
        return AntiRollBar(*(float(f"{heft * force:.2g}") for force in (fresh.front, fresh.rear)))
    return fresh
