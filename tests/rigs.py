"""Cars and set-ups that many tests share."""

from math import ceil

from physics.engine import Engine, controls_of
from physics.ground import FLAT
from physics.paths import edited
from physics.telemetry import Run
from physics.vectors import ZERO, Vec3, from_euler, put
from physics.vehicle import Vehicle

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
