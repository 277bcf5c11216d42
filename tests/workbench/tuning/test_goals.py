"""A few quick goals. tests/benchmarks/goals.py has each goal on each model."""

import pickle
from dataclasses import replace

import pytest

from physics.car.scripted import program_of
from tests.scripted_cars import KART, scripted_car
from workbench import load
from workbench.analysis.measures import measure
from workbench.doctor import examine
from workbench.scripting.overwritten import overwrites_at
from workbench.tuning.goals import GOALS, pursue
from workbench.tuning.goals.levers import pulled, times, torque

UNDERSTEER = "understeer_deg_per_g"


def pursued(car, goal):
    result = pursue(car, GOALS[goal] if isinstance(goal, str) else goal, workers=1)
    return result, car.with_values(result.changes)


def metric(car, name):
    return measure(car.vehicle, [name]).values[name]


def test_a_car_that_rolls_is_made_to_stay_upright():
    tall = load("sedan").with_values({"rigidbody.center_of_mass.y": 1.0})
    result, tuned = pursued(tall, "no-rollover")
    assert result.met and (metric(tall, "rolls_over"), metric(tuned, "rolls_over")) == (1, 0)
    assert not examine(tuned) and tuned.value("rigidbody.mass") == tall.value("rigidbody.mass")


def test_oversteer_is_never_made_worse():
    loose = load("sedan").with_values({"wheels.rear.sideways_friction.stiffness": 0.65})
    result, _ = pursued(loose, "less-understeer")
    assert metric(loose, UNDERSTEER) < 0.0
    assert (result.met, result.changes) == (False, {}) and "no understeer" in result.why


def test_a_lever_that_brings_a_fault_is_refused_and_the_fault_is_named():
    undamped = replace(GOALS["softer-ride"], levers=(times("damper", -12.0),))
    result, _ = pursued(load("sedan"), undamped)
    assert (result.met, result.changes) == (False, {}) and "new fault" in result.why


def test_a_lever_that_costs_another_headline_metric_is_held_back():
    dragging = replace(GOALS["shorter-braking"], levers=(times("rigidbody.drag", 25.0),))
    result, tuned = pursued(load("sedan"), dragging)
    assert not result.met and "Top speed" in result.why
    assert metric(tuned, "top_speed_mps") >= 0.95 * metric(load("sedan"), "top_speed_mps")


def test_a_scripted_car_gets_the_field_that_its_grip_comes_from(tmp_path):
    kart = scripted_car(tmp_path, KART.replace("20, 20", "12, 3"))  # Fewer substeps are quicker.
    result, tuned = pursued(kart, "more-planted")
    assert metric(tuned, "peak_lateral_g") >= 1.1 * metric(kart, "peak_lateral_g")
    assert "scripts.Car.grip" in result.changes and program_of(tuned.vehicle)
    assert not any(overwrites_at(kart.vehicle, path) for path in result.changes)


def test_a_guessed_controller_is_left_alone():
    sedan, path = load("sedan").vehicle, "car_controller.motor_torque"
    assert list(pulled(sedan, torque(1.0), 2.0, ())) == [path]
    assert not pulled(sedan, torque(1.0), 2.0, {path})


@pytest.mark.parametrize("name", GOALS)
def test_a_goal_can_go_to_another_process(name):
    assert len(pickle.loads(pickle.dumps(GOALS[name])).levers) == len(GOALS[name].levers)
