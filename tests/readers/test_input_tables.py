"""Driver inputs under the names and units that loggers and people give them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.readers.damage import seeded
from tests.readers.opening import SEDAN
from workbench import InputError
from workbench.storage.input_file import run_inputs


def driven(folder, text):
    (folder / "in.csv").write_text(text, encoding="utf-8")
    return run_inputs(SEDAN, folder / "in.csv")


@pytest.mark.parametrize(
    ("head", "row", "end"),
    [
        ("time,throttle,steer", "0.6,-0.05", "0.1"),
        ("Time [s],Throttle (0-1),Steer (-1..1)", "0.6,-0.05", "0.1"),
        ("time_s,throttle [0 to 1],steer (±1)", "0.6,-0.05", "0.1"),
        ('Timestamp,"throttle [0, 1]","steer [-1, +1]"', "0.6,-0.05", "0.1"),
        ("t,throttle 0-1,steer -1..1", "0.6,-0.05", "0.1"),
        ("t (ms),throttle (%),steer %", "60,-5", "100"),
        ("timeMs,throttle_pct,Steering (-100 to 100)", "60,-5", "100"),
        ("t,throttle,steer\nms,%,[-]", "60,-0.05", "100"),
        ("t,throttle,steer", "60%,-5 %", "0.1"),
        ("t,throttle (%),steer (-1..1)", "60%,-5%", "0.1"),
        ("t,throttle (0-100),steer", "60%,-0.05", "0.1"),
        ("t,Gas Pedal (0-255),SteerInput", "153,-0.05", "0.1"),
        ("Time,12:03\nTime of day\n\nElapsed Time,ThrottlePosition,steer", "0.6,-0.05", "0.1"),
    ],
)
def test_a_header_in_other_words_gives_the_same_drive(tmp_path, head, row, end):
    run, ignored = driven(tmp_path, f"{head}\n0,{row}\n{end},{row}\n")
    assert run["throttle"] == pytest.approx([0.6] * 5)
    assert run["steer"] == pytest.approx([-0.05] * 5)
    assert not ignored


def test_a_controls_own_name_comes_before_its_other_names(tmp_path):
    text = "time,t,steer_deg,steer,brake_temp\n9,0,15,0.5,80\n9,0.1,15,0.5,80"
    run, ignored = driven(tmp_path, text)
    assert run["steer"].tolist() == [0.5] * 5
    assert ignored == ["time", "steer_deg", "brake_temp"]


@pytest.mark.parametrize(
    ("head", "cause"),
    [
        ("t,brake,steer (deg)", "steer is in 'deg'"),
        ("t,brake,steer_deg", "steer is in 'deg'"),
        ("t,brake,steer\ns,-,rad", "steer is in 'rad'"),
        ("t,brake,steer (0-100)", "steer is in '0-100'"),
        ("t,brake (bar),steer", "brake is in 'bar'"),
        ("t,brake,SteeringAngle", "did you mean steer"),
        ("t,brake,throttle_raw", "did you mean throttle"),
        ("t,brake,throtle (0-1)", "did you mean throttle"),
        ("t (frames),brake,steer", "t is in 'frames'"),
        ("t,gas,accelerator", "two columns called throttle"),
    ],
)
def test_a_control_that_cannot_be_read_for_sure_is_named(tmp_path, head, cause):
    with pytest.raises(InputError, match=cause):
        driven(tmp_path, f"{head}\n0,0,1\n1,0,1\n")


@seeded
@given(
    st.lists(st.integers(0, 1000), min_size=1, max_size=5),
    st.sampled_from([("", 1000, ""), (" (%)", 10, ""), ("", 10, "%"), (" [0-250]", 4, "")]),
    st.sampled_from([",.", ";,", "\t,"]),
)
def test_a_pedal_reads_back_in_any_unit_and_dialect(tmp_path, thousandths, form, marks):
    unit, divisor, sign = form
    rows = [f"{40 * i},{value / divisor}{sign}" for i, value in enumerate([*thousandths, 0])]
    text = "\n".join([f"Time (ms),Brake{unit}", *rows]).translate(str.maketrans(",.", marks))
    assert driven(tmp_path, text)[0]["brake"] == pytest.approx(np.repeat(thousandths, 2) / 1000)
