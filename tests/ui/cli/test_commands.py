import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.places import KART
from ui.cli import main
from workbench import load, simulate

INPUTS = "t,throttle,steer\n0,1,0\n1,0.5,0.25\n2,0,0\n"


@pytest.fixture
def command(capsys, tmp_path):
    shutil.copy(KART, tmp_path)

    def run(line, status=0):
        assert main(line.split()) == status
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in line else out + err

    return run


def telemetry(name):
    return np.genfromtxt(name, delimiter=",", names=True)


def test_presets_lists_names_and_models(command):
    assert ("sedan", "wheel_collider") in [
        (p["name"], p["model"]) for p in command("presets --json")
    ]


def test_inspect_shows_the_car_with_its_changes(command):
    (car,) = command("inspect sedan --json --set wheels.rear.center.y=0.1")["cars"]
    assert (car["name"], car["mass"], car["notes"]) == ("Sedan", 1400, [])
    assert car["wheels"][3]["position"] == pytest.approx([0.78, 0.562, -1.35])
    assert {"radius", "suspension_distance", "spring", "damper"} <= set(car["wheels"][0])


def test_preset_made_from_a_prefab_exports_back_into_it(command):
    command("export Kart.prefab --set rigidbody.mass=321 -o tune.toml")
    assert "+  m_Mass: 321\n" in command("export tune.toml --dry-run")
    assert Path("Kart.prefab").read_bytes() == KART.read_bytes()
    command("export tune.toml --in-place")
    assert load("Kart.prefab").value("rigidbody.mass") == 321


def test_export_says_what_the_prefab_cannot_hold(command):
    said = command("export Kart.prefab --set simulation.steps_above_threshold=3 -o Copy.prefab")
    assert "steps_above_threshold" in said
    assert Path("Copy.prefab").read_bytes() == KART.read_bytes()


def test_json_export_holds_the_values(command):
    command("export sedan --set rigidbody.mass=999 -o tune.json")
    assert json.loads(Path("tune.json").read_text())["rigidbody"]["mass"] == 999


def test_run_holds_each_row_until_the_next_and_replays_its_own_output(command):
    Path("in.csv").write_text(INPUTS)
    command("run sedan --inputs in.csv -o out.csv")
    throttle, steer = np.repeat([1, 0.5], 50), np.repeat([0, 0.25], 50)
    expected = simulate(load("sedan"), 2, throttle=throttle, steer=steer)
    assert telemetry("out.csv").dtype.names == tuple(expected)
    assert telemetry("out.csv")["speed"] == pytest.approx(expected["speed"], rel=1e-9)
    command("run sedan --inputs out.csv -o again.csv")
    assert Path("again.csv").read_bytes() == Path("out.csv").read_bytes()


@pytest.mark.parametrize(
    "data",
    [
        INPUTS.replace("\n", "\r\n").encode("utf-16"),
        INPUTS.replace(",", ";").replace(".", ",").encode("utf-8-sig"),
        ("My drive\n\n" + INPUTS.upper().replace("\n", "\n,,\n")).encode(),
    ],
)
def test_inputs_from_a_spreadsheet_give_the_same_drive(command, data):
    Path("clean.csv").write_text(INPUTS)
    Path("saved.csv").write_bytes(data)
    for name in ("clean", "saved"):
        command(f"run sedan --inputs {name}.csv -o {name}-out.csv")
    assert Path("saved-out.csv").read_bytes() == Path("clean-out.csv").read_bytes()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("throttle\n1", "no header row names a column t"),
        ("t,throtle\n0,1\n1,1", "did you mean throttle"),
        ("t,throttle\n0,1\n1,full", "line 3: throttle is 'full'"),
        ("t,throttle\n1,1\n0,1", "it must rise"),
        ("t,throttle\n0,0,5\n1,1", "decimal commas"),
        ("t,throttle\n0,50\n1,50", "throttle is 50; use 0 to 1"),
    ],
)
def test_bad_inputs_write_nothing(command, text, complaint):
    Path("in.csv").write_text(text)
    said = command("run sedan --inputs in.csv -o out.csv", status=2)
    assert "in.csv" in said
    assert complaint in said
    assert not Path("out.csv").exists()


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("inspect sedna", "did you mean sedan"),
        ("inspect Kart.prefab --car Bus", "no car called 'Bus'"),
        ("inspect sedan --set mass", "PATH=VALUE"),
        ("export sedan -o car.xyz", "use one of"),
        ("export sedan -o car.prefab", "not read from a Unity"),
        ("export sedan -o nowhere/car.toml", "cannot write"),
        ("export sedan --in-place", "did not come from a Unity file"),
        ("run sedan", "--inputs"),
        ("replay Kart.prefab", "not valid JSON"),
        ("sedan --quit-after -1", "--quit-after"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(command, line, complaint):
    (said,) = command(line, status=2).splitlines()
    assert complaint in said


def test_script_comes_with_its_json_and_the_recorder_with_its_own_name(command):
    assert command("export sedan -o MyCar.cs --json")["written"] == ["MyCar.cs", "MyCar.json"]
    command("recorder -o .")
    assert "class HandlingRecorder" in Path("HandlingRecorder.cs").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["Other.prefab", "mine.toml"])
@pytest.mark.parametrize(
    "command",
    [
        ["sweep", "sedan", "--vary", "rigidbody.mass=1200:1600:2", "-o"],
        ["compare", "sedan", "van", "-o"],
        ["rig", "sedan", "-o"],
        ["sedan", "--record"],
    ],
)
def test_a_table_never_takes_the_place_of_a_car(tmp_path, capsys, command, name):
    (file := tmp_path / name).write_text("mine")
    assert main([*command, str(file)]) == 2
    assert file.read_text() == "mine" and "choose a name" in capsys.readouterr().err


def test_a_misspelt_command_gets_a_suggestion(capsys):
    assert main(["docter", "sedan"]) == 2
    assert "did you mean doctor?" in capsys.readouterr().err
