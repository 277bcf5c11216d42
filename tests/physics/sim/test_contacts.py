from math import atan, cos, degrees, sin

import numpy as np
import pytest

from physics.core.vectors import Vec3
from physics.world.ground import Form, Terrain, plane, shape
from tests.rigs import G, drive, plain_car, rolling, thrown

ROOF = 1.25  # The default collider's top, above the origin.
ON_ITS_ROOF = (0, 0, 180)


def test_car_dropped_upside_down_comes_to_lie_on_its_roof():
    run = drive(thrown(plain_car(), (0, 2.0, 0), turn=(4, 0, 170)), 1.6)
    assert run["py"][-1] == pytest.approx(ROOF, abs=0.002)
    assert run["speed"][-1] < 0.005
    assert run["body_contact"][-1] == 1


@pytest.mark.parametrize(
    "collider",
    [
        {"shape": "sphere", "radius": 0.7},
        {"shape": "capsule", "radius": 0.7, "height": 4, "rotation": (90, 0, 0)},
    ],
)
def test_round_colliders_rest_on_their_radius(collider):
    car = plain_car(colliders=[collider | {"center": (0, 1.5, 0)}])
    run = drive(thrown(car, (0, 2.3, 0), turn=ON_ITS_ROOF), 0.3)
    assert run["py"][-1] == pytest.approx(1.5 + 0.7, abs=0.002)


def test_body_scrapes_when_the_collider_hangs_below_the_wheels():
    car = plain_car(colliders=[{"center": (0, 0.2, 0), "size": (1.8, 1, 4.4)}])
    run = drive(thrown(car, (0, 0.3, 0), velocity=(0, 0, 8)), 0.5)
    assert run["body_contact"].all()
    assert run["long_accel"][-1] == pytest.approx(-0.6 * G, rel=0.01)


@pytest.mark.parametrize(("gradient", "slides"), [(0.45, False), (0.55, True)])
def test_static_friction_holds_up_to_its_angle_and_dynamic_friction_acts_beyond(gradient, slides):
    material = {"static_friction": 0.4, "dynamic_friction": 0.0}  # Averages: 0.5 and 0.3.
    angle = atan(gradient)
    normal = Vec3(0, cos(angle), -sin(angle))
    engine = thrown(
        plain_car(physics_material=material),
        np.multiply(normal, ROOF),
        turn=(-degrees(angle), 0, 180),
        terrain=Terrain((plane(normal),)),
    )
    run = drive(engine, 0.7)
    gain = (run["speed"][-1] - run["speed"][-6]) / 0.1
    assert gain == pytest.approx(G * (sin(angle) - 0.3 * cos(angle)) * slides, abs=0.02)


@pytest.mark.long
def test_tall_car_with_much_grip_rolls_over_and_comes_to_rest():
    car = plain_car(
        rigidbody={"center_of_mass.y": 1.1}, wheels={"all.sideways_friction.stiffness": 2}
    )
    run = drive(rolling(car, 25), 12, steer=0.4)
    assert abs(degrees(run["roll"][-1])) > 80
    assert run["speed"][-1] < 0.01
    assert run["py"].min() > -0.2


@pytest.mark.parametrize("speed", [10, 80])
def test_thin_wall_stops_the_car_at_any_speed(speed):
    wall = shape(Form.BLOCK, Vec3(0, 2, 5.2), Vec3(20, 4, 0.4))
    car = plain_car(car_controller={"top_speed": 100})
    run = drive(
        thrown(car, (0, 0, 0), velocity=(0, 0, speed), terrain=Terrain((plane(), wall))), 0.5
    )
    assert run["pz"].max() == pytest.approx(5.0 - 2.2, abs=0.05)
