"""From a car's declaration to the records that kernels read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from physics.axles import corners
from physics.body import BodySetup
from physics.chassis import Rigidbody, Simulation
from physics.components.car_controller import CarController
from physics.hull import Bounds, Probe, bounds_of, probes_of
from physics.mass import sprung_masses, with_automatic_values
from physics.materials import PhysicsMaterial
from physics.params import Model
from physics.records import packed
from physics.vectors import UP, ZERO, Vec3, along, from_euler, length, sub
from physics.vehicle import Vehicle
from physics.wheel import WheelSetup


@dataclass(frozen=True)
class Setup:
    model: Model
    body: BodySetup
    bounds: Bounds
    physics_material: PhysicsMaterial
    simulation: Simulation
    car_controller: CarController
    steering_pivot: Vec3  # The middle of the rear wheels, from the centre of mass.
    wheelbase: float  # From there to the foremost wheel.


@dataclass(frozen=True)
class OutsideAero:
    """The force that a recording may put on the car: −drag·v·|v| − downforce·v² along its up."""

    drag: float = 0.0
    downforce: float = 0.0
    point: Vec3 = ZERO  # From the body's origin.


class Rig(NamedTuple):
    """Everything that stays the same from step to step. Lists are arrays of any length."""

    setup: Sequence[Setup]  # Exactly one.
    wheels: Sequence[WheelSetup]
    probes: Sequence[Probe]
    outside_aero: Sequence[OutsideAero]


def rig_of(vehicle: Vehicle, outside_aero: Sequence[OutsideAero] = ()) -> Rig:
    body = with_automatic_values(vehicle.rigidbody, vehicle.colliders)
    wheels = wheel_setups(vehicle, body.center_of_mass)
    probes = probes_of(vehicle.colliders, body.center_of_mass)
    rear = [wheel.rest_centre for wheel in wheels if not wheel.is_front]
    pivot = Vec3(*(sum(axis) / len(rear) for axis in zip(*rear, strict=True)))
    setup = Setup(
        model=vehicle.model,
        body=_body_setup(body, vehicle.simulation),
        bounds=bounds_of(probes),
        physics_material=vehicle.physics_material,
        simulation=vehicle.simulation,
        car_controller=vehicle.car_controller,
        steering_pivot=pivot,
        wheelbase=max(max(wheel.rest_centre.z for wheel in wheels) - pivot.z, 1e-6),
    )
    return Rig(
        packed(Setup, [setup]),
        packed(WheelSetup, wheels),
        packed(Probe, probes),
        packed(OutsideAero, outside_aero),
    )


def wheel_setups(vehicle: Vehicle, center_of_mass: Vec3) -> list[WheelSetup]:
    centres = [
        along(sub(wheel.mount, center_of_mass), UP, -wheel.bump_travel) for wheel in vehicle.wheels
    ]
    shares = sprung_masses(vehicle.rigidbody.mass, centres)
    gravity = length(vehicle.simulation.gravity)
    return [
        WheelSetup(
            declared=wheel,
            rest_centre=centre,
            force_point=along(centre, UP, wheel.force_app_point_distance - wheel.radius),
            bump_travel=wheel.bump_travel,
            droop_travel=wheel.suspension_distance - wheel.bump_travel,
            sprung_mass=share,
            rest_load=(max(share, 0.0) + wheel.mass) * gravity,
            spin_inertia=0.5 * wheel.mass * wheel.radius**2,
            is_front=corner.is_front,
        )
        for wheel, centre, share, corner in zip(
            vehicle.wheels, centres, shares, corners(vehicle.wheels), strict=True
        )
    ]


def _body_setup(body: Rigidbody, simulation: Simulation) -> BodySetup:
    position, rotation = body.constraints.freeze_position, body.constraints.freeze_rotation
    locked = zip(body.inertia_tensor, (rotation.x, rotation.y, rotation.z), strict=True)
    return BodySetup(
        mass=body.mass,
        center_of_mass=body.center_of_mass,
        inverse_inertia=Vec3(*(0.0 if off or not moment else 1 / moment for moment, off in locked)),
        inertia_rotation=from_euler(body.inertia_tensor_rotation),
        free_axes=Vec3(*(float(not off) for off in (position.x, position.y, position.z))),
        gravity=simulation.gravity if body.use_gravity else ZERO,
        drag=body.drag,
        angular_drag=body.angular_drag,
    )
