"""Unity's WheelColliders, under the Car Controller."""

from physics.car.scripted import program_of
from physics.car.vehicle import Vehicle
from physics.core.params import declared
from workbench.cars.models.formulas import Formulas
from workbench.cars.roles import Roles


class ColliderFormulas(Formulas):
    roles = Roles(
        top_speed="car_controller.top_speed",
        support="wheels.all.suspension_spring.spring",
        damper="wheels.all.suspension_spring.damper",
        stiffness="wheels.all.suspension_spring.spring",
        travel="wheels.all.suspension_distance",
        rest_position="wheels.all.suspension_spring.target_position",
        force_height="wheels.all.force_app_point_distance",
        wheel_mass="wheels.all.mass",
        grip="wheels.all.sideways_friction.stiffness",
        forward_grip="wheels.all.forward_friction.stiffness",
        peak_slip="wheels.all.sideways_friction.extremum_slip",
        forward_curve="wheels.all.forward_friction",
        sideways_curve="wheels.all.sideways_friction",
        motor_torque="car_controller.motor_torque",
        drive_type="car_controller.drive_type",
        brake="car_controller.brake_torque",
        brake_bias="car_controller.brake_bias",
        handbrake="car_controller.handbrake_torque",
        steering_lock="car_controller.maximum_steer_angle",
        substeps="simulation.steps_above_threshold",
    )
    wheels_title = declared(Vehicle)["wheels"].label

    def downforce(self, vehicle: Vehicle, speed: float) -> float:
        controller = vehicle.car_controller
        if not controller.downforce or program_of(vehicle):
            return 0.0
        return controller.downforce * min(speed, controller.top_speed)
