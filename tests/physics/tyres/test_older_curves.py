from math import atan, cos, sin

import numpy as np
import pytest

from physics.car.paths import edited
from physics.core.vectors import Vec3, put
from physics.tyres.curves import CurveType, FrictionCurve, grip_at, grip_limit
from physics.world.ground import Terrain, plane
from tests.rigs import G, drive, plain_car, rolling
from workbench import load
from workbench.tyres.curve_shapes import example_curve

pytestmark = pytest.mark.long
OLDER = {kind.key: example_curve(kind, True) for kind in list(CurveType)[1:]}
BY_THE_MANUAL = FrictionCurve(CurveType.LEGACY, 1.0, 1.0, 2.0, 0.8, 760.0)
each_curve = pytest.mark.parametrize("curve", OLDER.values(), ids=OLDER)


def shod(car, curve):
    return edited(car, {f"wheels.all.{way}_friction": curve for way in ("forward", "sideways")})


def low_car(curve):
    """With its weight at the ground it does not lean, so each tyre slips as fast as the car."""
    return shod(plain_car(rigidbody={"center_of_mass": (0, 0, 0)}), curve)


def slid(car, speed, seconds):
    engine = rolling(car)
    put(engine.state.body.velocity, Vec3(speed, 0.0, 0.0))
    return drive(engine, seconds)


@each_curve
def test_a_sideways_slide_slows_by_the_curve_with_no_load_filter(curve):
    speeds = slid(low_car(curve), 4.0, 1.5)["vx"]
    sliding = speeds[:-1] > 0.6
    expected = [grip_at(curve, speed) * G for speed in speeds[:-1][sliding]]
    assert len(expected) > 10
    assert -np.diff(speeds)[sliding] / 0.02 == pytest.approx(expected, rel=0.03)
    assert abs(speeds[-1]) < 1e-3


@each_curve
@pytest.mark.parametrize("share", [0.9, 1.1])
def test_a_car_across_a_slope_sticks_only_below_the_static_limit(curve, share):
    angle = atan(share * grip_limit(curve, 0.0))
    slope = Terrain((plane(Vec3(sin(angle), cos(angle), 0.0)),))
    speed = drive(rolling(low_car(curve), terrain=slope), 3.0)["speed"][-1]
    assert speed < 1e-3 if share < 1 else speed > 0.02


@each_curve
def test_a_car_pulls_by_newtons_law_and_brakes_to_a_stop(curve):
    engine = rolling(shod(plain_car(), curve))
    pull = drive(engine, 3.0, throttle=1)["long_accel"][-25:].mean()
    assert pull == pytest.approx(2000 / 0.5 / (1500 + 4 * 20 / 2), rel=0.03)
    run = drive(engine, 4.0, brake=1)
    assert run["speed"][-1] < 0.01
    assert abs(run["px"]).max() < 0.01


@each_curve
def test_locked_wheels_slow_the_car_by_the_curve(curve):
    car = edited(low_car(curve), {"car_controller.brake_torque": 1e6})
    speeds = drive(rolling(car, 4.0), 0.2, brake=1)["vz"][2:]
    expected = [grip_at(curve, speed) * G for speed in speeds[:-1]]
    assert -np.diff(speeds) / 0.02 == pytest.approx(expected, rel=0.03)


def test_the_manuals_values_trip_a_car_that_slides_on_the_corrected_curve():
    sedan = load("sedan").vehicle
    tripped = slid(shod(sedan, BY_THE_MANUAL), 10.0, 3.0)
    sliding = slid(shod(sedan, OLDER["corrected"]), 10.0, 3.0)

    assert abs(tripped["roll"]).max() > np.radians(90)
    assert abs(sliding["roll"]).max() < np.radians(10)
    speeds = np.linspace(0.0, 10.0, 1001)
    distance = np.trapezoid([v / (grip_at(OLDER["corrected"], v) * G) for v in speeds], speeds)
    # A step moves the car at the speed that it ends with, which loses half a step's travel.
    assert sliding["px"][-1] == pytest.approx(distance - 10.0 * 0.02 / 2, rel=0.03)
