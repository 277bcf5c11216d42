"""Tyre tables as rigs and people lay them out. Each holds a grip that rises to 1.2."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.readers.damage import seeded
from tests.readers.opening import WRITTEN_BY_HAND
from ui.cli import main

STEPS = range(-2, 9)
CELLS = {
    "slip": lambda i: f"{i}",
    "small": lambda i: f"{i / 50}",
    "percent": lambda i: f"{i}%",
    "grip": lambda i: f"{0.15 * i:.2f}",
    "grip%": lambda i: f"{15 * i}",
    "gappy": lambda i: "" if i < 1 else f"{0.15 * i:.2f}",
    "sparse": lambda i: f"{0.15 * i:.2f}" if i > 2 else "n/a",
    "force": lambda i: f"{-(800 + 10 * i) * 0.15 * i:.1f}",
    "load": lambda i: f"{-800 - 10 * i}",
    "kn": lambda i: f"{0.8 + i / 100:.2f}",
    "drift": lambda i: f"{30 + i / 10}",
    "noise": lambda i: f"{i % 2 / 1000}",
    "fixed": lambda i: "2.2",
    "text": lambda i: "ok",
    "empty": lambda i: "",
}


def table(head, kinds):
    rows = [",".join(CELLS[kind](i) for kind in kinds.split()) for i in STEPS]
    return "\n".join([head, *rows])


@pytest.fixture
def inspect(tmp_path, capsys):
    def run(text, name="a.csv", status=0):
        (tmp_path / name).write_text(text, encoding="utf-8")
        assert main(["inspect", str(tmp_path / name), "--json"]) == status
        out, err = capsys.readouterr()
        return err if status else json.loads(out)

    return run


@pytest.mark.parametrize(
    ("head", "kinds", "slip", "force", "direction"),
    [
        ("slip angle (deg),grip,pressure (bar)", "slip gappy fixed", 0, 1, "sideways"),
        ("Temp,mu,Slip %,Note", "drift sparse slip text", 2, 1, "forward"),
        ("slip,grip (%)", "percent grip%", 0, 1, "forward"),
        ("slip [°],value,pressure", "slip gappy fixed", 0, 1, "sideways"),
        ("CamberAngle,NormalForce,SlipAngle,SideForce", "drift load slip force", 2, 3, "sideways"),
        ("STEERANGLE,WHEELLOAD,SLIPANGLE,FORCE", "drift load slip force", 2, 3, "sideways"),
        ("alpha_rad,Fz,Fx,Fy", "small load drift force", 0, 3, "sideways"),
        ("kappa,F_y,F_x,F_z", "small drift force load", 0, 2, "forward"),
        ("SA,SR,FY,FX,FZ", "noise small drift force load", 1, 3, "forward"),
        ("SR,SA,FX,FY,FZ", "fixed slip drift force load", 1, 3, "sideways"),
        (
            "ET,V,N,SA,FY,FZ\ns,mph,rpm,deg,lb,lbf",
            "drift fixed drift slip force load",
            3,
            4,
            "sideways",
        ),
        ("SA,FY,FZ\n(deg),(N),(kN)", "slip force kn", 0, 1, "sideways"),
        ("SR,FX,FZ\n1,N,N", "small force load", 0, 1, "forward"),
        ("angle,mu,T\ndeg,,", "slip grip drift", 0, 1, "sideways"),
        (",lateral slip (m/s),friction", "drift slip grip", 1, 2, "sideways"),
        ("slip,grip", "slip grip", 0, 1, None),
    ],
)
@pytest.mark.parametrize("title", ["", "Load,900,Pressure,2.2\nRun 4, dry\n\n"])
def test_the_columns_are_found_by_name(inspect, title, head, kinds, slip, force, direction):
    found, names = inspect(title + table(head, kinds)), head.splitlines()[0].split(",")
    assert (found["slip_column"], found["force_column"]) == (names[slip], names[force])
    (curve,) = found["curves"]
    assert (curve["direction"], curve["peak_grip"]) == (direction, pytest.approx(1.2))


@pytest.mark.parametrize(
    ("head", "kinds"),
    [
        ("slip angle,pressure", "slip grip"),
        ("slip angle,Fy", "slip force"),
        ("slip angle,side force (kN)", "slip grip"),
        ("slip angle,Fx,Fz", "slip drift load"),
    ],
)
def test_a_force_without_its_load_or_a_pressure_is_no_grip(inspect, head, kinds):
    assert inspect(table(head, kinds))["curves"][0]["peak_grip"] is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table("slip (deg),grip,pressure", "slip empty drift"), "grip holds no numbers"),
        (table("slip (deg),grip,pressure", "slip text drift"), "line 2: grip is 'ok'"),
        (table("slip (deg),grip", "percent grip"), "line 2: .*'-2%' in a column of deg"),
        (table("slip,grip", "percent grip") + "\n9,1.2", "line 13: .*among percentages"),
    ],
)
def test_no_other_column_stands_in_for_a_bad_one(inspect, text, cause):
    assert re.search(f"a.csv: .*{cause}", inspect(text, status=2))


def test_names_with_spaces_are_matched_to_columns_parted_by_spaces(inspect):
    text = table("# slip angle (deg),pressure,grip", "slip fixed grip").replace(",", "   ")
    found = inspect(text, "a.txt")
    assert (found["force_column"], found["slip_unit"]) == ("grip", "Slip angle, degrees")


def test_a_tyre_file_gives_its_peak_friction_each_way(inspect):
    assert inspect(WRITTEN_BY_HAND["tyre.tir"], "a.TIR")["curves"] == [
        {"direction": "forward", "peak_grip": pytest.approx(1.2, rel=1e-3)},
        {"direction": "sideways", "peak_grip": pytest.approx(0.9, rel=1e-3)},
    ]


RIG = [
    ("Speed", "km/h", "fixed"),
    ("Camber Angle", "deg", "drift"),
    ("Fx", "N", "drift"),
    ("Slip Angle", "deg", "slip"),
    ("Fy", "N", "force"),
    ("Fz", "N", "load"),
    ("Remark", "", "text"),
]


@seeded
@given(
    st.permutations(RIG),
    st.sampled_from([",.", ";,", "\t.", "\t,", "|."]),
    st.sampled_from([str, str.upper, str.lower]),
    st.sampled_from(["\n", "\n\n", "\r\n"]),
    st.booleans(),
    st.tuples(st.integers(-len(STEPS), -2), st.integers(0, len(RIG) - 1)),
)
def test_order_dialect_and_a_gap_change_nothing(inspect, order, marks, case, end, has_row, gap):
    names, units, kinds = zip(*order, strict=True)
    inline = [f"{name} ({unit})" for name, unit, _ in order]
    head = f"{','.join(names)}\n{','.join(units)}" if has_row else ",".join(inline)
    rows = [line.split(",") for line in table(head, " ".join(kinds)).splitlines()]
    rows[gap[0]][gap[1]] = ""
    found = inspect(case(end.join(map(",".join, rows))).translate(str.maketrans(",.", marks)))
    assert found["slip_unit"] == "Slip angle, degrees"
    assert found["curves"][0]["peak_grip"] == pytest.approx(1.2)
