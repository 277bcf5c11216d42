import json
import os
import subprocess
import sys
from math import pi
from pathlib import Path

import pytest

from tests.places import ROOT
from ui.cli import main
from workbench import load

SPRING = "wheels.all.suspension_spring.spring"
TUNE = "tune unity-default --set rigidbody.center_of_mass=0,0.6,0 -o out.toml"
GOAL = "tune sedan --goal quicker-acceleration"


def test_the_written_preset_meets_the_target_and_nothing_else_is_printed(capsys):
    assert main(f"{TUNE} --target ride_frequency_hz=2 --vary {SPRING} --json".split()) == 0

    out, err = capsys.readouterr()
    spring = load("out.toml").value(SPRING)
    assert spring == pytest.approx(375 * (4 * pi) ** 2, rel=0.01) and not err
    assert json.loads(out)["changes"] == [{"path": SPRING, "before": 35000, "after": spring}]


def test_a_miss_exits_with_one_names_the_bound_and_still_writes(capsys):
    command = f"{TUNE} --target ride_frequency_hz=2 --vary {SPRING}=2e4:55000"

    assert main(command.split()) == 1
    assert f"upper bound of {SPRING} (55000) is in the way" in capsys.readouterr().out
    assert load("out.toml").value(SPRING) == 55000
    for tolerance in ("5%", "ride_frequency_hz=0.1"):  # 55000 N/m gives 1.93 Hz.
        assert main([*command.split(), "--tolerance", tolerance]) == 0


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--target brakeing=30", "the nearest are braking_100_m"),
        ("--target braking_100_m<30", "write METRIC=VALUE"),
        ("--target braking_100_m=nan", "use a number"),
        ("--target rolls_over=0.5", "use 0 (no) or 1 (yes)"),
        ("--target damping_ratio=1 --tolerance 3", "write 3%"),
        ("--target damping_ratio=1 --tolerance lap_time_s=1", "there is no --target"),
        ("--target damping_ratio=1 --workers 0", "1 or more"),
        ("--target damping_ratio=1 --seed -1", "0 or more"),
        ("--target damping_ratio=1 -o car.prefab", "is a .toml"),
        ("--target damping_ratio=1 -o nowhere/car.toml", "no such folder"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(flags, cause, capsys):
    assert main(f"{TUNE} --vary {SPRING} {flags}".split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and not list(Path().iterdir())


def test_affects_ranks_with_progress_on_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(["affects", "sedan", "rear_damping_ratio", "--json"]) == 0

    out, err = capsys.readouterr()
    found = json.loads(out)
    assert found["fields"][0]["path"] == "wheels.rear.suspension_spring.damper"
    assert "Trying each field:" in err and "%|" in err
    assert found["fields"][0]["up"]["change"] == pytest.approx(0.1 * found["value"])


def test_the_slalom_is_the_same_to_the_last_bit_whatever_threads_numpy_is_offered():
    def slalom(threads):
        command = [sys.executable, "-m", "ui", "test", "sedan", "--only", "slalom", "--json"]
        offered = os.environ | {"OPENBLAS_NUM_THREADS": threads}
        return subprocess.run(
            command, cwd=ROOT, env=offered, capture_output=True, check=True
        ).stdout

    assert slalom("1") == slalom("2")


def test_a_goal_chooses_its_own_fields_and_keeps_the_other_metrics(capsys):
    assert main([*GOAL.split(), "-o", "out.toml", "--json"]) == 0

    found = json.loads(capsys.readouterr().out)
    (target,), (change,) = found["targets"], found["changes"]
    assert target["metric"] == "zero_to_100_s" and target["after"] <= 0.9 * target["before"]
    assert load("out.toml").value(change["path"]) == change["after"] > change["before"]
    for each in found["others"]:
        assert each["after"] == pytest.approx(each["before"], rel=0.1)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("", "give --goal NAME"),
        ("--goal faster", "use one of no-rollover"),
        (f"--goal softer-ride --vary {SPRING}", "leave out"),
        ("--goal softer-ride --goal more-planted", "give one --goal"),
    ],
)
def test_a_goal_that_cannot_be_understood_is_refused(capsys, flags, words):
    assert main(f"tune sedan {flags}".split()) == 2
    assert words in capsys.readouterr().err
