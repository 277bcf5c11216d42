"""Magic Formula tyres, on springs that are sized by the car's weight and have no preload."""

from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.core.vectors import length
from physics.parts.pacejka_settings import Pacejka, PacejkaWheel
from physics.parts.wheel import Wheel
from physics.tyres.magic_formula import lateral_curve
from workbench.cars.models.formulas import NO_WEIGHT, Formulas, Quarter
from workbench.cars.roles import Roles


class PacejkaFormulas(Formulas):
    roles = Roles(
        top_speed="car_controller.top_speed",
        support="wheels.all.pacejka.mass_fraction",
        damper="wheels.all.pacejka.damping",
        stiffness="wheels.all.suspension_distance",
        travel="wheels.all.suspension_distance",
        grip="wheels.all.pacejka.grip",
        forward_grip="wheels.all.pacejka.grip",
        cornering_stiffness="wheels.all.pacejka.lateral.a3",
        magic_formula="wheels.all.pacejka",
        motor_torque="car_controller.motor_torque",
        drive_type="car_controller.drive_type",
        brake="wheels.all.pacejka.brake_friction_torque",
        handbrake="wheels.all.pacejka.handbrake_friction_torque",
        steering_lock="wheels.all.pacejka.max_steering_angle",
        quirks="pacejka.original_quirks",
    )
    springs_follow_mass = True

    def travel_left(self, vehicle: Vehicle, simulated: Wheel, mass: float) -> float:
        rate, travel = simulated.suspension_spring.spring, simulated.suspension_distance
        sag = max(mass, 0.0) * length(vehicle.simulation.gravity) / rate if rate else travel
        return max(travel - sag, 0.0)

    def support_for(self, vehicle: Vehicle, q: Quarter, rate: float) -> float:
        if not (weight := vehicle.rigidbody.mass * length(vehicle.simulation.gravity)):
            raise InputError(NO_WEIGHT)
        return rate * q.travel / (2 * weight)

    def peak_grip(self, wheel: Wheel, load: float) -> float:
        tyre = wheel.pacejka or PacejkaWheel()
        return tyre.grip * abs(lateral_curve(tyre.lateral, load).peak) / load

    def inertia_factor(self, vehicle: Vehicle) -> float:
        return (vehicle.pacejka or Pacejka()).inertia_factor
