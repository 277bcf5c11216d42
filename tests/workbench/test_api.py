import numpy as np
import pytest

import workbench
from workbench import InputError, load, simulate


def test_run_has_one_finite_value_a_step_in_every_channel():
    car = load("sedan").with_values({"rigidbody.mass": 1400})
    run = simulate(car, seconds=20, throttle=0.6, steer=0.05, initial_speed=10)
    assert all(values.shape == (1000,) and np.isfinite(values).all() for values in run.values())
    assert run["t"][[0, -1]] == pytest.approx([0.02, 20])
    assert run["speed"][0] == pytest.approx(10, abs=0.1)
    assert run["yaw_rate"][-1] > 0
    assert run["px"][100] > 0


def test_car_starts_settled_and_controls_have_no_ramp():
    still = simulate(load("sedan"), 1)
    assert np.ptp(still["py"]) < 1e-4
    throttle = np.repeat([0.0, 1.0], 25)
    assert (simulate(load("sedan"), 1, throttle=throttle)["throttle"] == throttle).all()


def test_with_values_leaves_the_original_alone():
    car = load("sedan")
    assert car.with_values({"wheels.all.radius": 0.4}).value("wheels.1.radius") == 0.4
    assert car.value("wheels.all.radius") == 0.33
    with pytest.raises(InputError, match="differs"):
        car.value("wheels.all.suspension_spring.spring")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"seconds": -1}, "positive"),
        ({"seconds": 1e9}, "steps"),
        ({"seconds": 1, "throttle": 2}, "throttle is 2; use 0 to 1"),
        ({"seconds": 1, "steer": np.nan}, "steer is nan"),
        ({"seconds": 1, "brake": [0, 1]}, "2 values, and the run has 50 steps"),
        ({"seconds": 1, "initial_speed": np.inf}, "initial_speed"),
    ],
)
def test_bad_argument_is_named(arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        simulate(load("sedan"), **arguments)


def test_public_names_are_the_documented_ones():
    assert workbench.__all__ == ["Car", "DivergedError", "InputError", "Run", "load", "simulate"]
