import json
from dataclasses import replace

import pytest

from physics.car.adapting import ARCADE_CURVE
from physics.tyres.curves import CurveType, FrictionCurve, grip_at, grip_limit
from ui.cli import main
from workbench.tyres.curve_shapes import example_curve
from workbench.tyres.push_rig import measure

COLLIDER, WORKABLE, CORRECTED, FOUR_PIECE = (example_curve(kind, True) for kind in CurveType)
BY_THE_MANUAL = FrictionCurve(CurveType.LEGACY, 1.0, 1.0, 2.0, 0.8, 760.0)
CURVES = (WORKABLE, BY_THE_MANUAL, ARCADE_CURVE, CORRECTED, FOUR_PIECE)
GRIP_BY_SLIP = {
    0: (0, 0, 0, 0.3, 0.3),
    0.25: (0.1554, 0.0742, 0.0293, 0.5438, 0.5303),
    0.5: (0.5694, 0.3125, 0.1234, 0.7875, 0.7605),
    0.6: (0.7200, 0.4464, 0.1762, 0.8724, 0.8526),
    0.75: (0.8760, 0.6680, 0.2637, 0.9750, 0.9623),
    1: (1.0017, 1.0, 0.3947, 1.05, 1.05),
    1.25: (0.9419, 1.2109, 0.4549, 1.0109, 0.9875),
    1.5: (0.7373, 1.35, 0.4441, 0.925, 0.925),
    1.75: (0.4975, 1.4547, 0.3994, 0.8391, 0.8625),
    2: (0.4, 1.6, 0.3947, 0.8, 0.8),
    3: (0.6, 2.4, 0.5921, 0.8, 0.8),
    4: (0.8, 3.2, 0.7895, 0.8, 0.8),
}


@pytest.mark.parametrize(("slip", "grips"), GRIP_BY_SLIP.items())
def test_the_older_curves_give_their_reference_values(slip, grips):
    assert [grip_at(curve, slip) for curve in CURVES] == pytest.approx(grips, abs=5.1e-5)


def test_legacy_curves_stick_up_to_their_scaled_extremum_value():
    assert [grip_limit(c, 0.49) for c in CURVES[:3]] == pytest.approx([1.2, 1, 0.3947], abs=5e-5)


def test_the_curves_have_their_landmarks():
    slips = [i / 1000 for i in range(4001)]
    workable = [(round(grip_at(WORKABLE, s), 9), s) for s in slips]
    assert max(workable) == pytest.approx((1.004, 1.042), abs=5e-4)
    assert min(workable[1000:]) == pytest.approx((0.397, 1.966), abs=5e-4)
    manual = [grip_at(BY_THE_MANUAL, s) for s in slips]
    assert manual == sorted(manual)
    assert grip_at(FOUR_PIECE, 0.7) == pytest.approx(0.9447, abs=5e-5)
    gap = max(abs(grip_at(FOUR_PIECE, s) - grip_at(CORRECTED, s)) for s in slips)
    assert gap == pytest.approx(0.027, abs=5e-4)


@pytest.mark.parametrize(
    ("curve", "limit", "stiffness", "push", "extremum"),
    [
        (WORKABLE, grip_limit, 776, 3612, (0.505, 1.2)),
        (WORKABLE, grip_at, 768, 2972, (1.043, 1.004)),
        (BY_THE_MANUAL, grip_limit, 762, 9584, (1.995, 1.587)),
        (BY_THE_MANUAL, grip_at, 762, 9584, (1.995, 1.587)),
    ],
)
def test_the_rig_gives_its_reference_figures(curve, limit, stiffness, push, extremum):
    result = measure(curve, 6, limit)
    assert (round(result.reference_stiffness), round(result.last.push)) == (stiffness, push)
    assert result.extremum[:2] == pytest.approx(extremum, abs=5e-4)


@pytest.mark.parametrize("curve", [COLLIDER, CORRECTED, FOUR_PIECE])
def test_the_rig_finds_the_peak_and_the_asymptote_of_the_other_types(curve):
    result = measure(curve, 6)
    assert result.extremum.slip == pytest.approx(curve.extremum_slip, rel=0.02)
    assert result.extremum.grip == pytest.approx(curve.extremum_value, rel=0.002)
    assert result.last.grip == pytest.approx(curve.asymptote_value)
    assert result.reference_stiffness is None


def test_the_headline_names_the_hump_that_the_readings_show():
    result = measure(WORKABLE, 6)
    step = 0.02 * (3612 / 300 - 9.81 * 1.004)  # Of slip, under the last push.
    assert result.peak.slip == pytest.approx(1.042 + step, abs=step)  # Grip lags slip by one.
    assert result.peak.grip == pytest.approx(1.004, abs=0.002)
    assert result.summary().startswith("Sticks up to 1.200. Peak grip 1.00")
    assert "No peak" in measure(BY_THE_MANUAL, 6).summary()


@pytest.mark.parametrize("kind", CurveType)
@pytest.mark.parametrize(
    "values",
    [
        {"stiffness": 0.0},
        {"extremum_slip": 0.0, "asymptote_slip": 0.0},
        {"extremum_slip": 9.0},
        {"stiffness": 0.0, "asymptote_slip": 1e9},
        {"stiffness": 1e12, "extremum_value": 1e12, "asymptote_value": 1e12},
    ],
)
def test_the_rig_ends_with_finite_figures_on_absurd_curves(kind, values):
    result = measure(replace(example_curve(kind, True), **values), 6)
    json.dumps([result.readings, result.last, result.reference_stiffness], allow_nan=False)
    assert ("Stopped after" in result.summary()) == (result.last is None)


def test_the_command_writes_the_posts_file_into_a_folder(tmp_path, capsys):
    values = {"curve": "legacy", "extremum_slip": 0.6, "extremum_value": 1.2}
    values |= {"asymptote_slip": 2, "asymptote_value": 0.2, "stiffness": 760}
    changes = [f"--set=wheels.rear.sideways_friction.{k}={v}" for k, v in values.items()]
    assert main(["rig", "sedan", "--wheel", "rear", "-o", str(tmp_path), "--json", *changes]) == 0

    assert round(json.loads(capsys.readouterr().out)["reference_stiffness"]) == 776
    header, *rows, end = (tmp_path / "wfc-0.60-1.20-2.00-0.20-760-6.csv").read_bytes().split(b"\n")
    assert header == (
        b"# Speed [m/s],Friction Coeff [N/N],pushForce [N],hit.force [N],extremumSlip [m/s],"
        b"extremumValue [s/m],asymptoteSlip [m/s],asymptoteValue [s/m],stiffness [-],"
        b"solverIterationCount [-]"
    )
    assert rows[0] == b"0.00,0.102,300,2943,0.60,1.20,2.00,0.20,760.0,6,Force Increase"
    assert rows[1].startswith(b"0.00,0.107,315,")
    assert rows[-1].endswith(b",3612,2943,0.60,1.20,2.00,0.20,760.0,6,,")
    assert float(rows[-1].split(b",")[0]) < 4
    assert end == b""


def test_an_arcade_car_is_measured_on_its_models_curve(tmp_path):
    assert main(["rig", "sedan", "--set", "model=arcade", "-o", str(tmp_path)]) == 0
    assert (tmp_path / "wfc-1.00-300.00-2.00-150.00-1-6.csv").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["supercar"], "Pacejka tyres"), (["sedan", "--wheel", "7"], "selects nothing")],
)
def test_the_command_refuses_what_it_cannot_measure(tmp_path, capsys, arguments, cause):
    assert main(["rig", *arguments, "-o", str(tmp_path / "out.csv")]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out.csv").exists()
