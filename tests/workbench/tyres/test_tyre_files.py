import csv
import re
from math import atan, sin

import numpy as np
import pytest

from workbench import InputError
from workbench.common.tables import read_table
from workbench.tyres.layout import SlipUnit, guess_layout, is_clear
from workbench.tyres.measured import from_table, from_tyre_file
from workbench.tyres.tir import read_tir

TYRE = """[UNITS]
FORCE = 'newton' $ PDX1 = 9
[SHAPE]
{radial width}
 1.0 0.0
[VENDOR]
NOTE = 'a = b'
! PDY1 = 9
[VERTICAL]
FNOMIN = 4000
pcx1=1.5
PDX1 = 1.2e+000
PKX1 = 20
PCY1 = 1.3
PDY1 = -0.9
PKY1 = -15
PKY2 = 2
"""


def written(folder, text, name="tyre.tir"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def test_the_reference_forces_are_met(shared):
    tyre = read_tir(shared / "tyres/audi_Pac02Tire.tir")
    text = (shared / "tyres/audi_Pac02Tire.expected-forces.csv").read_text()
    rows = list(csv.reader(text.splitlines()))[1:]
    assert len(rows) == 54
    for force, *numbers in rows:
        load, ratio, angle, expected = map(float, numbers)
        found = (
            tyre.longitudinal_force(load, ratio)
            if force == "Fx"
            else tyre.lateral_force(load, angle)
        )
        assert found == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize(
    ("name", "version", "peaks"),  # The peaks are the files' PDX1 and PDY1.
    [
        ("audi_Pac02Tire", "PAC2002", (1.1739, 1.0489)),
        ("335_65R22_5_G275MSA_60psi", "MF 5.2", (0.93385, 0.73151)),
        ("MagicFormula52_Parameters", "MF 5.2", (0.885, 0.8271)),
        ("MagicFormula61_Parameters", "MF 6.1", (1.1632, 1.0085)),
    ],
)
def test_real_files_peak_at_their_friction(shared, name, version, peaks):
    curves = from_tyre_file(shared / f"tyres/{name}.tir")
    assert version in curves[0].source
    assert [curve.grips.max() for curve in curves] == pytest.approx(peaks, rel=0.02)


def test_units_and_scaling_factors_count(tmp_path):
    text = TYRE.replace("'newton'", "'kN'").replace("4000", "4") + "LFZO = 0.5\nLMUX = 0.5\nLKY=2"
    tyre = read_tir(written(tmp_path, text))
    assert tyre.longitudinal_force(2000, 0.1) == pytest.approx(1200 * sin(1.5 * atan(2 / 0.9)))
    assert tyre.lateral_force(2000, 1e-6) == pytest.approx(-15 * 2000 * 0.8 * 2e-6)


@pytest.mark.parametrize("zeros", [False, True])
@pytest.mark.parametrize(("absent", "sideways", "peak"), [("X", True, 0.9), ("Y", False, 1.2)])
def test_a_tyre_tested_one_way_gives_that_curve_alone(tmp_path, zeros, absent, sideways, peak):
    text = re.sub(rf"(?im)^(P.{absent}\d).*", r"\1 = 0" if zeros else "", TYRE)
    (curve,) = from_tyre_file(written(tmp_path, f"{text}LMU{absent} = 0"))
    assert (curve.unit.sideways, curve.grips.max()) == (sideways, pytest.approx(peak, rel=1e-3))


def test_units_that_play_no_part_change_nothing(tmp_path):
    units = "ANGLE = 'Radian'\nLENGTH = 'mm'\nMASS = 'gram'\nTIME = 'ms'\nPRESSURE = 'psi'\n"
    plain = read_tir(written(tmp_path, TYRE))
    assert read_tir(written(tmp_path, units + TYRE)) == plain


@pytest.mark.parametrize(("fit", "grip", "bend"), [(61, 1.2 * 0.9, 1.0), (6, 1.2, 2.0)])
def test_only_mf_61_has_pressure_and_a_free_stiffness_curve(tmp_path, fit, grip, bend):
    more = f"FITTYP={fit}\nPROPERTY_FILE_FORMAT='PAC2002'\nNOMPRES=2\nINFLPRES=3\nPPX3=-.2\nPKY4=1"
    path = written(tmp_path, TYRE + more)
    assert from_tyre_file(path)[0].grips.max() == pytest.approx(grip, rel=1e-3)
    slope = read_tir(path).lateral_force(4000, 1e-6) / 1e-6
    assert slope == pytest.approx(-15 * 4000 * sin(bend * atan(0.5)))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("PKY2 = 2", "", "PKY2 is missing"),
        ("= 20", "= soft", "line 13: PKX1 is 'soft'"),
        ("newton", "stone", "FORCE is 'stone'"),
        ("[VENDOR]", "ANGLE = 'degrees'", "ANGLE is 'degrees'"),
        ("[VENDOR]", "angle=DEG", "ANGLE is 'DEG'"),
        ("PDX1 = 1.2e+000", "", "PDX1 is missing"),
        ("[VENDOR]", "FITTYP = 99", "FITTYP is 99"),
        ("[VENDOR]", "PKX1 = 3", "given twice"),
    ],
)
def test_a_bad_tyre_file_is_named_with_its_cause(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=f"tyre.tir: .*{cause}"):
        read_tir(written(tmp_path, TYRE.replace(old, new)))


@pytest.mark.parametrize(
    ("head", "row", "unit"),
    [
        ("Slip angle (deg),Grip\n", "{0},0.{0}", SlipUnit.DEGREES),
        ("Run 4\n\nmu;Slip %\n", "0,{0};{0},0", SlipUnit.PERCENT),
        ("slip\tgrip\n[deg]\t[-]\n", "-{0}\t-0.{0}", SlipUnit.DEGREES),
        ("", "  {0}   0.{0}", None),
    ],
)
def test_two_columns_are_read_as_people_save_them(tmp_path, head, row, unit):
    path = written(tmp_path, head + "\n".join(row.format(i) for i in range(1, 9)), "a.csv")
    table = read_table(path)
    layout = guess_layout(table)
    assert (layout.unit, is_clear(table, layout)) == (unit, unit is not None)
    measured = from_table(path, table, layout._replace(unit=SlipUnit.DEGREES))
    assert measured.slips == pytest.approx(np.radians(np.arange(1, 9)))
    assert measured.grips == pytest.approx(np.arange(1, 9) / 10)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n0,1,0,5", "decimal commas"),
        ("a,b\n1,2\n3,x", "line 3: b is 'x'"),
        ("a,b\n?,2\n3,4", "line 2: a is '.'"),
        ("", "no row"),
    ],
)
def test_a_bad_table_is_named_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"a.csv: .*{cause}"):
        read_table(written(tmp_path, text, "a.csv"))
