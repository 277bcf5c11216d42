"""The peer: Bullet's raycast vehicle through panda3d, with one of our cars' mass and wheels."""

from math import sqrt

from panda3d.bullet import (
    BulletBoxShape,
    BulletPlaneShape,
    BulletRigidBodyNode,
    BulletVehicle,
    BulletWorld,
    ZUp,
)
from panda3d.core import NodePath, Point3, TransformState, Vec3


class BulletCar:
    """Panda's frame is x right, y forward, z up."""

    def __init__(self, vehicle, speed, steer_deg, drive_force):
        self.dt = vehicle.simulation.fixed_timestep
        self.world = BulletWorld()
        self.world.set_gravity(Vec3(0, 0, -9.81))
        ground = BulletRigidBodyNode("ground")
        ground.add_shape(BulletPlaneShape(Vec3(0, 0, 1), 0))
        self.world.attach(ground)

        mass, centre = vehicle.rigidbody.mass, vehicle.rigidbody.center_of_mass
        self.body = BulletRigidBodyNode("body")
        lifted = TransformState.make_pos(Point3(0, 0, 0.3))
        self.body.add_shape(BulletBoxShape(Vec3(0.9, 2.25, 0.35)), lifted)
        self.body.set_mass(mass)
        self.body.set_deactivation_enabled(False)
        self.node = NodePath(self.body)
        self.node.set_z(centre.y)
        self.world.attach(self.body)

        self.car = BulletVehicle(self.world, self.body)
        self.car.set_coordinate_system(ZUp)
        self.world.attach(self.car)
        for index, ours in enumerate(vehicle.wheels):
            mount, wheel = ours.mount, self.car.create_wheel()
            stiffness = ours.suspension_spring.spring / mass  # Bullet's is for each kilogram.
            wheel.set_chassis_connection_point_cs(Point3(mount.x, mount.z - centre.z, 0.15))
            wheel.set_wheel_direction_cs(Vec3(0, 0, -1))
            wheel.set_wheel_axle_cs(Vec3(1, 0, 0))
            wheel.set_wheel_radius(ours.radius)
            wheel.set_suspension_stiffness(stiffness)
            wheel.set_wheels_damping_compression(0.5 * sqrt(stiffness))
            wheel.set_wheels_damping_relaxation(0.5 * sqrt(stiffness))
            wheel.set_max_suspension_force(1e6)
            wheel.set_friction_slip(1.0)
            wheel.set_roll_influence(0.1)
            wheel.set_front_wheel(mount.z > 0)
            if mount.z > 0:
                self.car.set_steering_value(steer_deg, index)
                self.car.apply_engine_force(drive_force / 2, index)
        self.run(100)
        self.body.set_linear_velocity(self.node.get_quat().get_forward() * speed)

    def run(self, steps):
        """Records nothing, which favours Bullet."""
        step, dt = self.world.do_physics, self.dt
        for _ in range(steps):
            step(dt, 1, dt)

    @property
    def speed(self):
        return self.body.get_linear_velocity().length()

    @property
    def yaw_rate(self):
        return abs(self.body.get_angular_velocity().z)
