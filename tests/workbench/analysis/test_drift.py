"""The drift test, on cars whose slide is known."""

from math import atan, degrees, radians

import numpy as np
import pytest

from physics.sim.telemetry import Run
from tests.scripted_cars import PLAIN, scripted_car
from workbench import load
from workbench.analysis.manoeuvres import run_test

# It moves at a fixed angle to its nose, for as long as its timer lets it.
CRAB = PLAIN.replace("float speed;", "float speed, slid; public float angle = 25f, most = 99f;")
CRAB = CRAB.replace(
    "body.velocity = body.rotation * Vector3.forward * speed;",
    """slid += slid > 0f || turn > 0f ? Time.fixedDeltaTime : 0f;
        float side = slid > 0f && slid < most ? -angle : 0f;
        Quaternion course = body.rotation * Quaternion.Euler(0f, side, 0f);
        body.velocity = course * Vector3.forward * speed;""",
)


def drift_of(car):
    return tuple(run_test(car.vehicle, "drift").metrics.values())


def test_a_drift_car_holds_a_slide_on_opposite_lock_and_a_sedan_does_not():
    car = load("drift")
    outcome = run_test(car.vehicle, "drift")
    hold, angle = outcome.metrics.values()
    assert hold > max(5.0, 2.0 * drift_of(load("sedan"))[0]) and 15.0 < angle < 45.0
    run = Run(car.vehicle, outcome.samples)
    sliding = run["sideslip"] < -radians(15.0)
    assert np.count_nonzero(sliding) * car.value("simulation.fixed_timestep") >= hold
    assert run["steer"][sliding].mean() < 0.0 < run["yaw_rate"][sliding].mean()


def test_the_sideslip_of_a_tight_turn_is_no_drift():
    car = load("sedan").with_values({"car_controller.maximum_steer_angle": 50})
    car = car.with_values({"car_controller.top_speed": 4, "car_controller.handbrake_torque": 0})
    assert (
        degrees(atan(0.4 * np.tan(radians(50)))) > 15.0
    )  # Rolling, with the nose out of the bend.
    assert drift_of(car) == (0.0, None)


@pytest.mark.parametrize(
    ("angle", "most", "expected"),
    [(25, 99, (10, 25)), (40, 4, (4, 40)), (12, 99, (0, None)), (50, 99, (0, None))],
)
def test_the_time_and_the_angle_are_those_that_a_script_imposes(tmp_path, angle, most, expected):
    values = {"scripts.Car.angle": angle, "scripts.Car.most": most}
    car = scripted_car(tmp_path, CRAB).with_values(values)
    assert drift_of(car) == pytest.approx(expected, abs=0.1)
