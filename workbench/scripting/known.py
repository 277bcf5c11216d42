"""A car whose scripts we carry out ourselves, for when they are run from their source."""

from dataclasses import replace

from physics.car.vehicle import Vehicle
from physics.core.params import Model, declared
from workbench.scripting.world import World


def without_built_in_parts(vehicle: Vehicle, world: World) -> Vehicle:
    """The scripts add those forces themselves, and cast the rays of wheels that are not Unity's."""
    parts = {name: None for name, field in declared(Vehicle).items() if field.optional}
    wheels = vehicle.wheels if world.wheels else ()
    bare = replace(vehicle, **parts, model=Model.WHEEL_COLLIDER, wheels=wheels)  # type: ignore[arg-type]
    return replace(bare, scripts=vehicle.scripts)
