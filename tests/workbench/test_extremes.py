"""Any values within the declared limits either run, or stop and say why."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.extremes import CARS, extremes, pushed
from tests.readers.damage import seeded
from workbench import DivergedError, Run, load, simulate
from workbench.analysis.manoeuvres.catalogue import run_test


def assert_runs_or_says_why(car, **controls):
    try:
        run = simulate(car, 100 * car.value("simulation.fixed_timestep"), **controls)
    except DivergedError as error:
        assert re.match(r"the simulation diverged at [\d.]+ s: .* too ", str(error))
        run = Run(car.vehicle, error.samples)
    assert [name for name in run if not np.isfinite(run[name]).all()] == []


@pytest.mark.parametrize("name", CARS)
def test_the_stepper_records_only_numbers(name):
    car = load(name)

    @settings(seeded, max_examples=60)
    @given(
        st.lists(st.sampled_from(list(extremes(car.vehicle.model))), min_size=1, max_size=12),
        st.fixed_dictionaries(
            {
                "throttle": st.floats(0, 1),
                "brake": st.sampled_from([0, 1]),
                "steer": st.floats(-1, 1),
                "initial_speed": st.sampled_from([10, 0, -1000, 1000]),
            }
        ),
    )
    def check(changes, controls):
        assert_runs_or_says_why(pushed(car, changes), **controls)

    check()


@pytest.mark.parametrize(
    ("name", "setting"),
    [("sedan", "car_controller.top_speed=0"), ("tutorial-coupe", "arcade.top_speed=0.01")],
)
def test_a_car_that_can_hardly_move_is_not_tested_at_length(name, setting):
    car = load(name).with_values(dict([setting.split("=")]))
    for test in ("step_steer", "constant_radius", "slalom", "lap"):
        assert run_test(car.vehicle, test).reason.startswith("cannot reach")


def test_a_car_that_stops_dead_has_no_braking_figure():
    outcome = run_test(load("sedan").with_values({"rigidbody.drag": 1e9}).vehicle, "braking")
    assert outcome.metrics["braking_mean_g"] is None
    assert outcome.reason


def test_a_wheel_that_diverges_before_the_body_does_stops_the_run():
    near = -0.012807933632081254
    changes = {
        "rigidbody.inertia_tensor": (1e-300, 0.0, 1e-300),
        "wheels.all.transform.position": (near, 0.0, near),
        "wheels.rear.center": (-1e4, -1e4, -1e4),
    }
    car = pushed(load("sedan"), changes.items())
    assert_runs_or_says_why(car, throttle=0.5, steer=0.5, initial_speed=10)
