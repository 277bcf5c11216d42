from dataclasses import astuple, replace

import numpy as np
import pytest

from physics.tyres.curves import CurveType, FrictionCurve, grip_limit
from physics.tyres.magic_formula import Curve, lateral_force, longitudinal_force, magic
from workbench import load, simulate
from workbench.tyres.curve_shapes import SHAPES, example_curve, shape_changes
from workbench.tyres.fitting import fit_friction_curve, fit_magic_formula
from workbench.tyres.outline import FULL_SLIDE, LoadedTyre, Outline


@pytest.mark.parametrize("kind", CurveType)
def test_a_fit_recovers_a_friction_curve(kind):
    start = example_curve(kind, True)
    known = FrictionCurve(kind, 0.83, 1.4, 2.6, 0.45, start.stiffness)
    slips = np.linspace(0.02, 4, 100)
    fitted = fit_friction_curve(start, slips, np.array([grip_limit(known, s) for s in slips]))
    assert astuple(fitted) == pytest.approx(astuple(known), abs=1e-3)


def test_a_fit_recovers_a_magic_formula_through_noise():
    known, slips = Curve(12.0, 1.5, 1.1, -0.5, 0.0), np.linspace(0.005, 1, 200)
    grips = np.array([magic(known, s) for s in slips]) + np.random.default_rng(1).normal(
        0, 1e-3, 200
    )
    assert fit_magic_formula(Curve(1, 1, 1, 0, 0), slips, grips) == pytest.approx(known, rel=0.03)


@pytest.mark.parametrize("sideways", [False, True])
def test_an_outline_is_met_by_the_formula_and_can_be_undone(sideways):
    before = LoadedTyre(load("track-day").vehicle.wheels[0].pacejka, sideways, 3000.0)
    coefficients = before.with_outline(Outline(0.9, 0.17, 0.7))
    force, slips = lateral_force if sideways else longitudinal_force, np.arange(1, 601) / 1000
    grips = [force(coefficients, 3000, slip) / 3000 for slip in slips]
    assert (max(grips), slips[np.argmax(grips)]) == pytest.approx((0.9, 0.17))
    assert force(coefficients, 3000, FULL_SLIDE[sideways]) == pytest.approx(0.7 * 3000)

    after = replace(before, tyre=replace(before.tyre, **{before.field: coefficients}))
    restored = after.with_outline(before.outline)
    assert astuple(restored) == pytest.approx(astuple(getattr(before.tyre, before.field)))


@pytest.mark.long
@pytest.mark.parametrize("kind", [*CurveType, None], ids=str)
@pytest.mark.parametrize("preset", ["sedan", "track-day"])
def test_every_shape_pulls_away_and_takes_a_bend_upright(preset, kind):
    car = load(preset).with_values({"model": "pacejka" if kind is None else "wheel_collider"})
    if kind is not None:
        fields = ("forward_friction", "sideways_friction")
        car = car.with_values({f"wheels.all.{field}.curve": kind for field in fields})
    for name, shape in SHAPES.items():
        shaped = car.with_values(shape_changes(car.vehicle, "all", shape))
        assert simulate(shaped, 5, throttle=0.5)["forward_speed"][-1] > 1.5, name
        bend = simulate(shaped, 4, steer=0.3, initial_speed=15)
        assert bend["heading"][100] > 0.1, name
        assert np.abs(bend["sideslip"]).max() < 0.35, name
        assert np.abs(bend["roll"]).max() < 0.2, name
