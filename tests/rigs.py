"""Cars and set-ups that many tests share."""

from math import ceil

from physics.car.paths import edited
from physics.car.vehicle import Vehicle
from physics.core.groups import OwnGroup, own_field
from physics.core.vectors import ZERO, Vec3, from_euler, put
from physics.sim.engine import Engine, controls_of
from physics.sim.telemetry import Run
from physics.world.ground import FLAT

G = 9.81


def plain_car(**groups):
    """Unity's default wheels under 1500 kg, with no losses and enough substeps not to chatter."""
    car = edited(
        Vehicle(),
        {
            "rigidbody": {"center_of_mass": (0, 0.5, 0), "angular_drag": 0},
            "wheels.all.wheel_damping_rate": 0,
            "simulation.steps_above_threshold": 4,
        },
    )
    return edited(car, groups)


def with_wheels(count):
    """Axles a metre apart; two wheels stand side by side, and three make a trike."""
    places = [(x, z) for z in range(count // 2) for x in (-0.9, 0.9)] + [(0, 2.0)] * (count % 2)
    middle = sum(z for _, z in places) / count
    return plain_car(
        wheels=[
            {"transform.position": (x, 0.65, z - middle), "wheel_damping_rate": 0}
            for x, z in places
        ],
        rigidbody={"mass": 375 * count, "center_of_mass": (0, 0.2, 0)},
        colliders=[{"center": (0, 1, 0), "size": (2, 1, 2 + count / 2)}],
    )


def drive(engine, seconds, **controls):
    steps = ceil(seconds / engine.timestep - 1e-9)
    return Run(engine.vehicle, engine.run(steps, controls_of(**controls)))


def rolling(vehicle, speed=0.0, terrain=FLAT, spot=ZERO, heading=0.0):
    engine = Engine(vehicle, terrain)
    engine.settle(spot, heading)
    engine.set_speed(speed)
    return engine


def thrown(vehicle, position, turn=ZERO, velocity=ZERO, terrain=FLAT):
    engine = Engine(vehicle, terrain)
    engine.place(Vec3(*position), from_euler(Vec3(*turn)))
    put(engine.state.body.velocity, Vec3(*velocity))
    return engine


def bare_body_with_own_fields():
    """No wheels, and a script's fields: `scripts.Thruster.maxForce`, and a list of nozzles."""
    nozzle = OwnGroup.of(own_field("isOn", True), own_field("offset", Vec3(0.0, 0.0, -1.0)))
    thruster = OwnGroup.of(
        own_field("maxForce", 5000.0, unit="N", limits=(0.0, 1e6), slider=(0.0, 2e4), tip="Push."),
        own_field("nozzles", [nozzle, nozzle], new_row=nozzle),
    )
    return edited(
        Vehicle(), {"wheels": [], "scripts": OwnGroup.of(own_field("Thruster", thruster))}
    )
