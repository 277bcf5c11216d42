"""The tune as JSON, in a form that Unity's JsonUtility reads."""

import json

from physics import paths
from physics.params import declared
from physics.rig import rig_of
from physics.vectors import add, vec
from physics.vehicle import Vehicle
from workbench.car import Car
from workbench.unity.floats import LARGEST_FLOAT

FORMAT = 1


def components_of(vehicle: Vehicle) -> list[str]:
    """The optional components that act on this car."""
    return [
        name for name, field in declared(Vehicle).items() if field.optional and vehicle.uses(name)
    ]


def tune_json(car: Car) -> str:
    """Every value by its field's name, and what follows from the wheels' positions."""
    vehicle = paths.resolved(car.vehicle)
    rig, tree = rig_of(vehicle), paths.plain(vehicle)
    for values, wheel, setup in zip(tree["wheels"], vehicle.wheels, rig.wheels, strict=True):
        values["mount"] = paths.plain(wheel.mount)
        values |= {"is_front": bool(setup.is_front), "opposite": int(setup.opposite)}
    controller = tree["car_controller"]
    for name in ("brake_torque", "handbrake_torque"):  # Scripts use the largest float for "locked".
        controller[name] = min(controller[name], LARGEST_FLOAT)
    pivot = add(vec(rig.setup[0].steering_pivot), vehicle.rigidbody.center_of_mass)
    layout = {"steering_pivot": paths.plain(pivot), "wheelbase": rig.setup[0].wheelbase}
    header = {"format": FORMAT, "name": car.name, "components": components_of(vehicle)}
    return json.dumps(header | tree | layout, indent=2) + "\n"
