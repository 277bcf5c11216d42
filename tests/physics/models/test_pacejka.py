"""Figures for the Car Tutorial's alternate model, worked out apart from this engine."""

from math import pi, radians

import numpy as np
import pytest

from physics.car.paths import edited
from physics.components.drivetrain import engine_torque
from physics.core.vectors import Vec3, put
from physics.tyres import magic_formula as formula
from physics.tyres.magic_formula import Lateral, Longitudinal
from tests.rigs import G, drive, rolling, thrown
from workbench import load

B, A = Longitudinal(), Lateral()
LOADS = (2000, 4000, 6000, 8000)
FORWARD = {
    0.01: (487.7, 985.7, 1498.1, 2030.9),
    0.02: (1108.4, 2262.0, 3464.4, 4710.1),
    0.05: (2614.1, 4945.5, 6925.0, 8493.5),
    0.1: (2907.7, 5353.3, 7329.4, 8830.9),
    0.2: (2932.9, 5387.5, 7363.3, 8859.7),
    1: (2935.9, 5391.9, 7367.9, 8863.9),
}
SIDEWAYS = {  # Degrees: as shipped, then by the lateral formula.
    0: ((0, 0, 0, 0), (-110.5, -216.9, -286.1, -323.7)),
    0.5: ((419.7, 846.5, 1283.3, 1734.6), (1050.1, 1640.4, 1771.8, 1670.8)),
    1: ((936.9, 1911.2, 2931.1, 4002.0), (1838.4, 3155.5, 3686.8, 3661.4)),
    2: ((2079.7, 4099.5, 5981.0, 7624.0), (2545.0, 4759.6, 6227.1, 6891.4)),
    4: ((2834.3, 5254.5, 7233.6, 8751.8), (2926.5, 5529.0, 7585.8, 9075.0)),
    8: ((2926.7, 5379.0, 7354.7, 8852.2), (3072.8, 5732.3, 7895.0, 9566.3)),
    15: ((2934.5, 5389.9, 7365.7, 8861.9), (3116.4, 5776.2, 7950.4, 9642.6)),
}
COMBINED = {
    (0.02, 1): (2308, 1891),
    (0.05, 2): (4739, 1788),
    (0.05, 8): (3074, 4398),
    (0.1, 4): (5053, 1798),
    (0.3, 4): (5353, 632),
}
ENGINES = {  # At 800, 2000, 4000 and 5000 rpm, the limit and 100 past it; then peak kW and its rpm.
    "supercar": ((142.0, 310.7, 473.4, 499.3, 393.0, 154.1), 336, 7367),
    "arcade-supercar": ((255.6, 559.2, 852.1, 898.7, 815.4, 323.7), 683, 8000),
    "muscle-car": ((239.0, 498.0, 664.0, 605.4, 326.6, 119.2), 317, 5024),
    "pickup": ((244.8, 510.0, 680.0, 555.8, 231.5, 73.2), 306, 4565),
    "hatchback": ((127.8, 266.2, 355.0, 344.9, 193.6, 74.2), 199, 6342),
}
LEVEL = {"center_of_mass.z": 0.6 * 1.1226 - 0.4 * 1.34}  # Where the mass fractions put it.


def combined(load, ratio, angle_deg, as_shipped=True):
    curves = formula.longitudinal_curve(B, load), formula.lateral_curve(A, load)
    peaks = formula.peak_slips(B, A, as_shipped)
    return formula.combined_forces(*curves, peaks, ratio, radians(angle_deg), as_shipped)[:2]


def supercar(quirks, **changes):
    return edited(load("supercar").vehicle, {"pacejka.original_quirks": quirks, **changes})


@pytest.mark.parametrize("ratio", FORWARD)
def test_pure_forward_force(ratio):
    for way in (1, -1):
        forces = [way * combined(load, way * ratio, 0)[0] for load in LOADS]
        assert forces == pytest.approx(FORWARD[ratio], abs=0.06)


@pytest.mark.parametrize("angle", SIDEWAYS)
def test_pure_side_force(angle):
    shipped, meant = SIDEWAYS[angle]
    assert [combined(load, 0, angle)[1] for load in LOADS] == pytest.approx(shipped, abs=0.06)
    forces = [formula.lateral_force(A, load, radians(angle)) for load in LOADS]
    assert forces == pytest.approx(meant, abs=0.06)


@pytest.mark.parametrize("slips", COMBINED)
def test_combined_slip(slips):
    assert combined(4000, *slips) == pytest.approx(COMBINED[slips], abs=0.6)


def test_locked_wheel_pushes_against_its_motion():
    rig = supercar(
        True,
        rigidbody={"mass": 16_000 / G},
        wheels={"all.pacejka": {"mass_fraction": 0.25, "grip": 1}},
    )
    engine = thrown(rig, (0, 0.29 + 0.05 - 0.3844, 0))  # Half travel, so 4 kN on each wheel.
    put(engine.state.body.velocity, Vec3(30 * np.tan(radians(10)), 0, 30))
    run = drive(engine, 0.02, brake=1)
    force = np.array([run["fl_lat_force"][0], run["fl_long_force"][0]])
    assert run["fl_load"][0] == pytest.approx(4000)
    assert force == pytest.approx(
        -5846 * np.array([np.sin(radians(10)), np.cos(radians(10))]), rel=1e-3
    )


def test_without_quirks_side_force_is_the_lateral_formula_without_its_pull():
    shift = 0.006111 * 4 + 0.03244  # Degrees, at 4 kN.
    assert combined(4000, 0, 2 - shift, as_shipped=False)[1] == pytest.approx(4759.6, abs=0.06)
    assert combined(4000, 0, 0, as_shipped=False)[1] == 0


def test_peak_slips_of_a_peaked_tyre_are_its_peaks():
    tyre = load("track-day").vehicle.wheels[0].pacejka
    b = tyre.longitudinal
    stiffness = b.b4 * 4 / (b.b0 * (b.b1 * 4 + b.b2) * 4)
    peaks = formula.peak_slips(b, tyre.lateral)
    assert peaks.ratio == pytest.approx(np.tan(pi / 2 / b.b0) / stiffness / 100, abs=1e-3)
    peak, sliding = (formula.lateral_force(tyre.lateral, 4000, a) for a in (peaks.angle, 1.0))
    assert peaks.angle < 0.3
    assert sliding < 0.93 * peak


@pytest.mark.parametrize("name", ENGINES)
def test_engine_torque(name):
    p, (torques, kilowatts, at) = load(name).vehicle.drivetrain, ENGINES[name]
    revs = (800, 2000, 4000, 5000, p.max_rpm, p.max_rpm + 100)
    assert [engine_torque(p, rpm) for rpm in revs] == pytest.approx(torques, abs=0.06)
    power, rpm = max((engine_torque(p, n) * n * pi / 30, n) for n in range(800, 8200))
    assert (round(power / 1000), rpm) == (kilowatts, pytest.approx(at, abs=1))


@pytest.mark.long
@pytest.mark.parametrize("quirks", [True, False])
def test_wheel_carrying_its_stated_share_rests_at_half_travel(quirks):
    car = supercar(quirks, rigidbody=LEVEL)
    run = drive(rolling(car), 1)
    assert [run["fl_jounce"][-1], run["rr_jounce"][-1]] == pytest.approx([0, 0], abs=1e-4)
    assert run["fl_load"][-1] == pytest.approx(0.3 * 1490 * G, rel=1e-3)


@pytest.mark.long
@pytest.mark.parametrize("quirks", [True, False])
@pytest.mark.parametrize("dt", [0.02, 0.005])
def test_acceleration_in_gear_follows_from_torque_inertia_and_drag(quirks, dt):
    car = supercar(
        quirks, rigidbody=LEVEL, drivetrain={"automatic": False}, simulation={"fixed_timestep": dt}
    )
    run = drive(rolling(car, 45), 1.5, throttle=1)
    late = run["t"] > 1.3
    speed, rpm, gear = (run[name][late].mean() for name in ("speed", "rpm", "gear"))
    ratio = car.drivetrain.gear_ratios[int(gear) - 1] * 4.09
    force = engine_torque(car.drivetrain, rpm) * ratio / 0.29 - 2 * 0.4 * speed**2
    mass = 1490 + (4 * 2.2 + 0.2 * ratio**2) / 0.29**2
    assert rpm == pytest.approx(speed / 0.29 * ratio * 30 / pi, rel=0.04)
    assert run["long_accel"][late].mean() == pytest.approx(force / mass, rel=0.03)


@pytest.mark.long
@pytest.mark.parametrize(("quirks", "top_gear"), [(True, True), (False, False)])
def test_long_braking_shifts_up_only_in_the_original(quirks, top_gear):
    run = drive(rolling(supercar(quirks), 25), 4, brake=1)
    assert run["gear"][-1] == (5 if top_gear else 1)


@pytest.mark.parametrize("name", ENGINES)
def test_the_tutorials_cars_have_its_tyre_on_every_wheel(name):
    tyres = {(w.pacejka.longitudinal, w.pacejka.lateral) for w in load(name).vehicle.wheels}
    assert tyres == {(B, A)}
