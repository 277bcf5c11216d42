"""The tune as JSON, in a form that Unity's JsonUtility reads."""

import json
from dataclasses import replace
from pathlib import Path

from physics.car import paths
from physics.car.overrides import NAMES
from physics.car.rig import rig_of
from physics.car.vehicle import Vehicle
from physics.core.params import declared
from physics.core.vectors import add, vec
from workbench.cars.car import Car
from workbench.export.plan import Export, Options
from workbench.unity.floats import LARGEST_FLOAT

FORMAT = 1


def plan(car: Car, path: Path, options: Options) -> Export:
    return Export({path: tune_json(car).encode()})


def components_of(vehicle: Vehicle) -> list[str]:
    """The optional components that act on this car."""
    optional = (name for name, field in declared(Vehicle).items() if field.optional)
    return [name for name in optional if name != "scripts" and vehicle.uses(name)]


def tune_json(car: Car) -> str:
    """Every value by its field's name, and what follows from the wheels' positions."""
    vehicle = paths.resolved(car.vehicle)
    rig, tree = rig_of(replace(vehicle, code=None)), paths.plain(vehicle)
    for name in NAMES:  # They describe the game, and are no part of a tune.
        tree.get("scripts", {}).pop(name, None)
    for values, wheel, setup in zip(tree["wheels"], vehicle.wheels, rig.wheels, strict=True):
        values["mount"] = paths.plain(wheel.mount)
        values |= {"is_front": bool(setup.is_front), "opposite": int(setup.opposite)}
        for name in ("brake_friction_torque", "handbrake_friction_torque") if wheel.pacejka else ():
            values["pacejka"][name] = min(values["pacejka"][name], LARGEST_FLOAT)
    controller = tree["car_controller"]
    for name in ("brake_torque", "handbrake_torque"):  # Scripts use the largest float for "locked".
        controller[name] = min(controller[name], LARGEST_FLOAT)
    pivot = add(vec(rig.setup[0].steering_pivot), vehicle.rigidbody.center_of_mass)
    layout = {"steering_pivot": paths.plain(pivot), "wheelbase": rig.setup[0].wheelbase}
    header = {"format": FORMAT, "name": car.name, "components": components_of(vehicle)}
    return json.dumps(header | tree | layout, indent=2) + "\n"
