"""A tune on another car handles as it did, and so does the nearest car that Unity can run."""

from functools import cache

import pytest

import workbench
from physics.core.params import InputError
from tests.places import KART
from workbench.analysis import comparison
from workbench.cars import derived
from workbench.export.onto import tune_onto
from workbench.export.runnable import nearest_for_unity, why_not_runnable
from workbench.storage.applying import plan_apply
from workbench.tuning.conversion import checks


@cache
def headline(vehicle):
    tests = comparison.chosen_tests(checks.HEADLINE)
    return comparison.metrics_of(comparison.outcomes_of(vehicle, tests, 100 / 3.6))


def missed(a, b):
    old, new = headline(a.vehicle), headline(b.vehicle)
    return {n for n in checks.HEADLINE if not checks.reading(n, old[n], new[n], 1.0).kept}


def chassis(car):
    wheels = [(w.name, w.transform, w.center, w.radius) for w in car.vehicle.wheels]
    return car.name, car.model, car.value("rigidbody.mass"), wheels, car.vehicle.colliders


@pytest.mark.parametrize("name", [KART, "van", "unity-default", "six-wheeler"])
def test_a_scaled_tune_rides_and_handles_as_it_did(name):
    rally, target = workbench.load("rally"), workbench.load(name)
    car, notes = tune_onto(rally, target)
    assert chassis(car) == chassis(target)
    rest = derived.ground_level(target.vehicle)
    assert derived.ground_level(car.vehicle) == pytest.approx(rest, abs=1e-4)
    for measure in (derived.ride_frequencies, derived.damping_ratios):
        for end in (0, -1):
            assert measure(car.vehicle)[end] == pytest.approx(measure(rally.vehicle)[end], rel=1e-3)
    # One brake torque serves two rear axles that braking unloads differently.
    known = {"braking_100_m"} if name == "six-wheeler" else set()
    assert missed(rally, car) == known
    assert sum(", and is now " in note for note in notes) == len(known)


def test_a_pacejka_tune_reaches_a_prefab_which_says_what_it_cannot_hold():
    hatchback, target = workbench.load("hatchback"), workbench.load(KART)
    car, notes = tune_onto(hatchback, target)
    assert chassis(car) == chassis(target)
    for name in missed(hatchback, car):
        assert any(note.startswith(checks.label_at(name, 100 / 3.6)) for note in notes)
    for name in ("zero_to_100_s", "top_speed_mps", "peak_lateral_g"):
        wanted = headline(hatchback.vehicle)[name]
        assert headline(car.vehicle)[name] == pytest.approx(wanted, rel=0.1)
    patch = plan_apply(car).patch
    assert "wheels.0.sideways_friction.extremum_value" in {each.path for each in patch.written}
    assert "drivetrain" in {each.path for each in patch.left_out}


def test_a_target_keeps_its_model():
    sedan, target = workbench.load("sedan"), workbench.load("pickup")
    car = tune_onto(sedan, target).car
    assert chassis(car) == chassis(target)
    assert not missed(sedan, car)


def test_a_car_with_no_wheels_is_refused():
    sedan = workbench.load("sedan")
    with pytest.raises(InputError, match="no WheelColliders"):
        tune_onto(sedan.with_values({"wheels": []}), sedan)


def test_a_car_that_unity_can_run_has_no_nearest():
    assert nearest_for_unity(workbench.load("sedan")) is None


def test_older_curves_are_fitted_and_the_error_is_the_measured_one():
    older = workbench.load("sedan").with_values(
        {"wheels.all.sideways_friction.curve": "four_piece"}
    )
    car, text, error = nearest_for_unity(older)
    assert not why_not_runnable(car)
    assert not missed(older, car)
    old, new = headline(older.vehicle), headline(car.vehicle)
    assert error == pytest.approx(max(abs(new[n] / old[n] - 1) for n in checks.HEADLINE[:4]))
    assert f"within {100 * error:.1f} %" in text
