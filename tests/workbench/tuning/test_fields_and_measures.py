from math import pi, sqrt

import pytest

from workbench import InputError, load
from workbench.analysis import measures, shared_runs
from workbench.analysis.manoeuvres import run_test
from workbench.analysis.measures import measure
from workbench.cars.labels import label_of
from workbench.common.sentences import in_units
from workbench.storage.library import bundled_presets
from workbench.tuning.conversion.checks import label_at
from workbench.tuning.effects import effects_on
from workbench.tuning.ranges import movable, parsed_range

SPRING = "wheels.all.suspension_spring.spring"


def test_only_the_needed_tests_run_and_each_once(monkeypatch):
    ran = []
    monkeypatch.setattr(
        measures, "run_test", lambda v, name, **more: ran.append(name) or run_test(v, name, **more)
    )
    measure(load("sedan").vehicle, ["braking_100_m", "damping_ratio", "braking_mean_g"])
    assert ran == ["braking"]


def test_a_shared_outcome_is_not_driven_again_nor_given_for_another_car(monkeypatch):
    car, other = (load("sedan").with_values({"rigidbody.mass": m}).vehicle for m in (1234, 2345))
    shared_runs.share(car, "braking", outcome := run_test(car, "braking"))
    assert shared_runs.shared_outcome(other, "braking").metrics != outcome.metrics
    monkeypatch.delattr(shared_runs, "run_test")
    shared = shared_runs.shared_outcome(car, "braking")
    assert shared.metrics == outcome.metrics and not len(shared.samples.body)


def test_a_label_at_a_slow_cars_test_speed_follows_the_units():
    label = label_at("braking_100_m", 80 / 3.6)
    assert (label, in_units(label, {"m/s": ("mph", 2.237)})) == ("80–0 km/h", "50–0 mph")


def test_each_axle_has_its_own_ride_frequency():
    car = load("unity-default").with_values(
        {"rigidbody.center_of_mass": (0, 0.6, 0), "wheels.rear.suspension_spring.spring": 60000}
    )
    front, rear = (sqrt(spring / 375) / (2 * pi) for spring in (35000, 60000))
    names = ["front_ride_frequency_hz", "rear_ride_frequency_hz", "ride_frequency_hz"]
    found = measure(car.vehicle, names).values
    assert list(found.values()) == pytest.approx([front, rear, (front + rear) / 2])


def test_what_has_no_number_has_a_reason():
    car = load("sedan").with_values({SPRING: 0, "car_controller.maximum_steer_angle": 0})
    values, reasons = measure(car.vehicle, ["damping_ratio", "rolls_over"])
    assert values == {"damping_ratio": None, "rolls_over": None}
    assert "no spring" in reasons["damping_ratio"] and reasons["rolls_over"]


@pytest.mark.parametrize("preset", bundled_presets(), ids=lambda preset: preset.name)
def test_usual_bounds_hold_the_present_value_and_keep_to_the_limits(preset):
    spans = movable(load(preset.path).vehicle)
    assert len(spans) > 50
    for span in spans:
        least, most = span.field.spec.limits
        assert least <= span.low <= span.present <= span.high <= most, span


def test_wheels_that_differ_keep_their_proportions_and_their_sides():
    car = load("sedan").with_values({SPRING: 40000, SPRING.replace("all", "rear"): 30000})
    springs = parsed_range(car.vehicle, f"{SPRING}=18000:90000")
    assert list(springs.changes(60000).values()) == [60000, 60000, 45000, 45000]
    assert list(springs.changes(20000).values()) == [20000, 20000, 18000, 18000]
    track = parsed_range(car.vehicle, "wheels.front.transform.position.x")
    assert list(track.changes(0.9).values()) == [-0.9, 0.9]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rigidbody.automatic_tensor", "a switch"),
        ("car_controller.drive_type", "a choice"),
        ("wheels.0.name", "is text"),
        ("wheels.all.suspension_spring", f"a group; vary a number in it, such as {SPRING}"),
        ("rigidbody.center_of_mass", "a group"),
        ("arcade.top_speed", "the wheel_collider model does not use it"),
        ("wheels.all.sideways_friction.final_slope", "not used with the present"),
        ("rigidbody.mas", "the nearest are rigidbody.mass"),
        ("rigidbody.mass=1500:1500", "must be below"),
        ("rigidbody.mass=-1:1500", "a bound of rigidbody.mass is -1"),
        ("rigidbody.mass=1500", "PATH=LOW:HIGH"),
        ("simulation.solver_iterations=1.5:4", "whole number"),
    ],
)
def test_a_field_that_cannot_move_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parsed_range(load("sedan").vehicle, text)


def test_a_label_follows_the_inspector():
    assert label_of(SPRING) == "All wheels › Suspension Spring › Spring"


def test_effects_on_ride_frequency_follow_the_square_root_law():
    effects = effects_on(load("sedan").vehicle, "front_ride_frequency_hz")

    found = {effect.path: effect for effect in effects.ranked}
    spring, mass = found[SPRING.replace("all", "front")], found["rigidbody.mass"]
    assert spring.up.change == pytest.approx(effects.value * (sqrt(1.1) - 1))
    assert mass.down.change == pytest.approx(effects.value * (sqrt(1 / 0.9) - 1))
    assert spring.change > 0 > mass.change and effects.ranked[:2] == [mass, spring]
    assert not any("damper" in path or "friction" in path for path in found)


def test_a_field_at_zero_is_ranked():
    car = load("sedan").with_values({"rigidbody.drag": 0})
    found = {effect.path: effect for effect in effects_on(car.vehicle, "braking_100_m").ranked}
    assert found["rigidbody.drag"].down is None and found["rigidbody.drag"].up.change < 0
