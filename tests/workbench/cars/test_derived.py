"""Derived values, against hand calculations and the running car."""

from math import isnan, pi

import pytest

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.core.params import InputError, Kind, Model
from workbench.cars import derived
from workbench.cars.axle_edits import axle_positions, with_axle_added, with_axle_at, without_axle
from workbench.cars.models import formulas_of
from workbench.driving.drive import Drive
from workbench.storage.loading import load

# Unity's wheels (35 000 N/m, 4500 N·s/m, 0.3 m, 0.5) at x = ±0.8 and z = ±1.35, resting on y = 0.
EVEN = paths.edited(Vehicle(), {"rigidbody": {"mass": 1500, "center_of_mass": (0, 0.5, 0)}})
MODELS = pytest.mark.parametrize("model", list(Model), ids=lambda model: model.key)


def test_unitys_wheels_under_1500_kg_and_under_1_kg():
    assert derived.ride_frequencies(EVEN) == pytest.approx([1.54] * 4, abs=0.005)
    assert derived.damping_ratios(EVEN) == pytest.approx([0.62] * 4, abs=0.005)
    assert [35_000 * left for left in derived.travel_left(EVEN)] == pytest.approx([5250] * 4)
    light = paths.edited(EVEN, {"rigidbody.mass": 1})
    assert derived.ride_frequencies(light)[0] == pytest.approx(59.6, abs=0.06)


def test_the_rollover_limit_is_half_the_track_over_the_height():
    assert derived.rollover_limit(EVEN) == pytest.approx(1.6 / (2 * 0.5))
    lopsided = paths.edited(EVEN, {"rigidbody.center_of_mass.x": 0.3})
    assert derived.rollover_limit(lopsided) == pytest.approx(0.5 / 0.5)
    nose = {"transform.position": (0, 0.65, 1.35)}
    trike = paths.edited(EVEN, {"wheels": [nose, *EVEN.wheels[2:]]})
    assert derived.rollover_limit(trike) == pytest.approx(0.4 / 0.5)


def test_a_spring_with_no_preload_sags_by_its_weight_over_its_rate():
    pacejka = paths.edited(EVEN, {"model": "pacejka", "wheels.all.pacejka.mass_fraction": 0.5})
    assert derived.travel_left(pacejka) == pytest.approx([0.75 * 0.3] * 4)
    springs = {"suspension_range": 0.2, "suspension_spring_front": 4 * 375 * 9.81}
    arcade = paths.edited(EVEN, {"model": "arcade", "arcade": springs})
    assert derived.travel_left(arcade)[0] == pytest.approx(0.75 * 0.2)


@MODELS
def test_a_wanted_frequency_and_ratio_come_back_and_leave_the_rest(model):
    car = paths.edited(load("sedan").vehicle, {"model": model})
    stiff = paths.edited(car, derived.for_ride_frequencies(car, {0: 2.5, 1: 2.5}))
    wanted = [2.5, 2.5, *derived.ride_frequencies(car)[2:]]
    assert derived.ride_frequencies(stiff) == pytest.approx(wanted, rel=1e-5)
    assert derived.damping_ratios(stiff) == pytest.approx(derived.damping_ratios(car), rel=1e-5)
    damped = paths.edited(stiff, derived.for_damping_ratios(stiff, dict.fromkeys(range(4), 0.7)))
    assert derived.damping_ratios(damped) == pytest.approx([0.7] * 4, rel=1e-5)


def test_the_weight_split_follows_the_lever_rule_and_the_wheels_carry_it():
    assert derived.for_weight_split(EVEN, 0.6) == {"rigidbody.center_of_mass.z": 0.27}
    # With substeps, the reported load would hold the dampers' pull as well as the weight.
    truck = load("six-wheeler").with_values({"simulation.steps_below_threshold": 1}).vehicle
    run = Drive(paths.edited(truck, derived.for_weight_split(truck, 0.45))).run()
    loads = [sum(run[f"{axle}{side}_load"][-1] for side in "lr") for axle in "fmr"]
    assert loads[0] / sum(loads) == pytest.approx(0.45, abs=0.005)


def test_a_wheel_with_no_weight_has_no_frequency():
    tipped = paths.edited(EVEN, {"rigidbody.center_of_mass.z": -2})
    assert isnan(derived.ride_frequencies(tipped)[0])
    assert isnan(derived.damping_ratios(tipped)[0])
    with pytest.raises(InputError, match="no weight"):
        derived.for_ride_frequencies(tipped, {0: 1.5})


def test_air_forces_and_their_balance():
    assert isnan(derived.aero_balance(EVEN))
    points = [{"position": (0, 0, z), "max_force": f} for z, f in ((1.35, 300), (-1.35, 700))]
    air = {"dimensions": (2 / 0.85, 1, 4), "frontal_cd": 0.33, "max_downforce_speed": 60}
    air |= {"simulate_downforce": True, "downforce_points": points}
    car = paths.edited(EVEN, {"aerodynamics": air})
    assert derived.drag_at(car, 30) == pytest.approx(364, abs=0.5)  # A CdA of 0.66 m².
    assert [derived.downforce_at(car, v) for v in (30, 60, 90)] == pytest.approx([250, 1000, 1000])
    assert derived.aero_balance(car) == pytest.approx(0.3 - 0.5)


def test_a_gear_runs_out_at_the_limiter():
    engine = {"gear_ratios": [2, 1, 0], "final_drive_ratio": 4, "max_rpm": 6000}
    car = paths.edited(EVEN, {"drivetrain": engine})
    *speeds, neutral = formulas_of(car).gear_speeds(car)
    assert speeds == pytest.approx([200 * pi * 0.5 / 8, 200 * pi * 0.5 / 4])
    assert isnan(neutral)


def test_axles_fill_the_longest_gap_and_cannot_cross():
    six = with_axle_added(EVEN.wheels)
    assert axle_positions(six) == [1.35, 0, -1.35]
    assert without_axle(six, 1) == EVEN.wheels
    with pytest.raises(InputError, match="order"):
        with_axle_at(six, 1, -2)


def test_every_number_has_a_unit_and_every_field_a_tooltip():
    fields = {p: f.row if f.kind is Kind.LIST else f for p, f in paths.patterns().items()}
    numeric = (Kind.NUMBER, Kind.INTEGER, Kind.VECTOR)
    bare = [p for p, f in fields.items() if f.kind in numeric and not f.spec.unit]
    assert bare == [
        "wheels.*.layer",
        "colliders.*.layer",
    ]  # These number a thing, and measure none.
    assert [p for p, f in fields.items() if not f.spec.tip] == []
