"""A whole car's declaration: a chassis, its wheels, a handling model and components."""

from dataclasses import dataclass

from physics.chassis import Collider, Rigidbody, Simulation
from physics.components.car_controller import CarController
from physics.materials import PhysicsMaterial
from physics.params import Model, param
from physics.vectors import Vec3
from physics.wheel import MOST_WHEELS, Transform, Wheel

_FOUR_WHEELS = tuple(
    Wheel(transform=Transform(Vec3(x, 0.65, z))) for z in (1.35, -1.35) for x in (-0.8, 0.8)
)


@dataclass(frozen=True)
class Vehicle:
    model: Model = param(Model.WHEEL_COLLIDER, tip="The physics that drives the car.")
    rigidbody: Rigidbody = param(Rigidbody(), tip="The body's mass, and how it is spread.")
    wheels: tuple[Wheel, ...] = param(
        _FOUR_WHEELS,
        label="Wheel Collider",
        limits=(2, MOST_WHEELS),
        tip="Each wheel's size, suspension and grip.",
    )
    car_controller: CarController = param(
        CarController(), tip="The script that turns the controls into torque and steer angles."
    )
    colliders: tuple[Collider, ...] = param(
        (Collider(),),
        limits=(0, 1000),
        folded=True,
        tip="The solid parts that scrape, crash and roll.",
    )
    physics_material: PhysicsMaterial = param(
        PhysicsMaterial(),
        folded=True,
        tip="How the body slides and bounces. Wheels ignore it, as in Unity.",
    )
    simulation: Simulation = param(Simulation(), tip="The timestep, gravity and substeps.")
