"""What the tools need to know of each handling model: its fields' roles, and its formulas."""

from typing import Any

from physics.car import paths
from physics.car.scripted import program_of
from physics.car.vehicle import Vehicle
from physics.core.params import Model
from workbench.cars.models.arcade import ArcadeFormulas
from workbench.cars.models.formulas import Formulas
from workbench.cars.models.pacejka import PacejkaFormulas
from workbench.cars.models.wheel_collider import ColliderFormulas
from workbench.cars.roles import Roles, is_of_controller

USUAL_TOP_SPEED = 50.0  # m/s
_FORMULAS = {
    Model.WHEEL_COLLIDER: ColliderFormulas(),
    Model.ARCADE: ArcadeFormulas(),
    Model.PACEJKA: PacejkaFormulas(),
}


def formulas_of(vehicle: Vehicle) -> Formulas:
    return _FORMULAS[vehicle.model]


def roles_of(vehicle: Vehicle) -> Roles:
    """While the car's scripts drive, the built-in controller's fields do no job."""
    roles = formulas_of(vehicle).roles
    if program_of(vehicle):
        idle: dict[str, Any] = {
            job: None for job, path in roles._asdict().items() if path and is_of_controller(path)
        }
        return roles._replace(**idle)
    return roles._replace(motor_torque=None) if vehicle.uses("drivetrain") else roles


def top_speed_of(vehicle: Vehicle) -> float:
    """The declared cap. Scripts declare none, and get a usual car's top speed."""
    path = roles_of(vehicle).top_speed
    return float(paths.values_at(vehicle, path)[0]) if path else USUAL_TOP_SPEED
