"""`mean_load` is the force that carries the body, so Newton's second law gives its sum."""

import pytest

from physics.car.paths import edited
from physics.core.params import Model
from tests.rigs import G, drive, plain_car, rolling, thrown

WHEELS = ("fl", "fr", "rl", "rr")
MASS = 1500


def total(run, channel="mean_load"):
    return sum(run[f"{wheel}_{channel}"] for wheel in WHEELS)


@pytest.mark.parametrize("model", Model)
def test_a_parked_cars_loads_add_up_to_its_weight(model):
    run = drive(rolling(edited(plain_car(), {"model": model})), 1.0, brake=1)
    assert total(run)[-1] == pytest.approx(MASS * G, rel=1e-3)


@pytest.mark.parametrize("model", [Model.WHEEL_COLLIDER, Model.PACEJKA])
def test_in_a_hard_landing_the_loads_are_what_accelerates_the_body(model):
    """With the dampers and the bump stops. The body is too high to touch."""
    car = edited(plain_car(colliders=[{"center": (0, 3, 0)}]), {"model": model})
    run = drive(thrown(car, (0, 0.5, 0), velocity=(0, -4, 0)), 1.0)
    assert total(run)[0] == 0
    assert total(run) == pytest.approx(MASS * (G + run["vert_accel"]), abs=1e-3 * MASS * G)


def test_with_one_substep_it_is_unitys_reading():
    run = drive(thrown(plain_car(simulation={"steps_below_threshold": 1}), (0, 0.05, 0)), 0.5)
    assert total(run).tolist() == total(run, "load").tolist()
