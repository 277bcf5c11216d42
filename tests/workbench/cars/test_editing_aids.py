"""Wheelbase and track, new downforce points, and what a search can find."""

import pickle

import pytest

from physics.car import paths
from physics.core.params import InputError
from workbench.analysis.manoeuvres import METRICS, run_test
from workbench.cars import axle_edits, calculated, derived
from workbench.cars.components import additions
from workbench.cars.downforce import with_point_added
from workbench.cars.labels import label_of
from workbench.cars.searching import component_entries, field_entries
from workbench.common.sentences import in_units, kmh
from workbench.storage.library import bundled_presets
from workbench.storage.loading import load

MPH = {"m/s": ("mph", 1 / 0.44704)}
PRESETS = [preset.name for preset in bundled_presets()]


def written(row, vehicle, wanted):
    return paths.edited(vehicle, row.write(vehicle, wanted))


@pytest.mark.parametrize("name", ["sedan", "six-wheeler"])
def test_a_new_wheelbase_keeps_the_weight_split(name):
    before = load(name).vehicle
    after = written(calculated.WHEELBASE, before, {0: 5.0})
    zs = [wheel.mount.z for wheel in after.wheels]
    assert max(zs) - min(zs) == pytest.approx(5.0)
    assert derived.weight_split(after) == pytest.approx(derived.weight_split(before), abs=1e-5)


def test_a_track_moves_both_sides_of_one_axle_and_never_joins_them():
    before = load("sedan").vehicle
    after = written(calculated.TRACK, before, {3: 2.0})
    assert [wheel.mount.x for wheel in after.wheels[2:]] == [-1.0, 1.0]
    assert after.wheels[:2] == before.wheels[:2]
    with pytest.raises(InputError, match="would meet"):
        axle_edits.with_tracks(before.wheels, {0: 0.0})
    with pytest.raises(InputError, match="front and a rear axle"):
        axle_edits.with_wheelbase(before.wheels[:2], 2.0, 0.0)


@pytest.mark.parametrize("name", PRESETS)
def test_downforce_comes_working_and_no_two_points_coincide(name):
    vehicle = load(name).vehicle
    if vehicle.aerodynamics:
        vehicle = paths.edited(vehicle, {"aerodynamics.downforce_points": []})
    air = next(each.value for each in additions(vehicle) if each.name == "downforce")
    pressed = paths.edited(vehicle, {"aerodynamics": air})
    gain = derived.downforce_at(pressed, 100 / 3.6) - derived.downforce_at(vehicle, 100 / 3.6)
    assert gain > 0.02 * 9.81 * vehicle.rigidbody.mass
    assert derived.drag_at(pressed, 30.0) == derived.drag_at(vehicle, 30.0)
    zs = [point.position.z for point in air.downforce_points]
    assert zs == pytest.approx(axle_edits.axle_positions(vehicle.wheels), abs=1e-3)
    more = with_point_added(pressed, air).downforce_points
    assert len({point.position for point in more}) == len(zs) + 1


@pytest.mark.parametrize(
    ("words", "key"),
    [
        ("grip", "wheels.all.sideways_friction"),
        ("ride height", "wheels.all.suspension_spring.target_position"),
        ("weight", "rigidbody.mass"),
        ("wheelbase", "wheelbase"),
        ("cd", "aerodynamics"),
        ("horsepower", "drivetrain"),
    ],
)
def test_users_words_find_fields_and_components(words, key):
    vehicle = load("sedan").vehicle
    entries = *field_entries(vehicle), *component_entries(vehicle)
    assert key in [entry.key for entry in entries if entry.has_words(words.split())]


def test_gears_count_from_1_and_points_from_0():
    assert label_of("drivetrain.gear_ratios.0").endswith("Gear Ratios › 1st")
    assert "Points 0" in label_of("aerodynamics.downforce_points.0.max_force")


def test_a_sentence_keeps_its_speeds_through_joining_and_pickling():
    text = pickle.loads(pickle.dumps("At " + kmh(44.704) + " a {car} called 5 km/h spun"))
    assert text == "At 161 km/h a {car} called 5 km/h spun"
    assert in_units(text, MPH) == "At 100 mph a {car} called 5 km/h spun"
    assert in_units(METRICS["braking_100_m"].label, MPH) == "62–0 mph"
    slow = load("sedan").with_values({"car_controller.top_speed": 10}).vehicle
    assert in_units(run_test(slow, "braking").reason, MPH) == "cannot reach 62 mph"
