import json

import numpy as np
import pytest

from ui.cli import main
from workbench import load, simulate
from workbench.measures import measure

HELD = ["zero_to_100_s", "braking_100_m", "peak_lateral_g"]


def converted(capsys, *words):
    status = main(["convert", *map(str, words), "--json"])
    return status, json.loads(capsys.readouterr().out)


def test_the_supercar_keeps_its_handling_on_wheel_colliders(capsys, tmp_path):
    file = tmp_path / "converted.toml"
    status, answer = converted(capsys, "supercar", "--model", "wheel_collider", "-o", file)

    car, names = load(file), [*HELD, "understeer_deg_per_g", "rolls_over"]
    before, after = (measure(each.vehicle, names).values for each in (load("supercar"), car))
    assert (status, car.model, answer["missed"]) == (0, "wheel_collider", [])
    for name in HELD:
        assert after[name] == pytest.approx(before[name], rel=0.05)
        assert answer["metrics"][name] == {
            "before": before[name],
            "after": after[name],
            "kept": True,
        }
    assert after["understeer_deg_per_g"] == pytest.approx(before["understeer_deg_per_g"], abs=0.3)
    assert after["rolls_over"] == 0
    for speed in (3, 8, 12, 30):  # A wheel that chatters shows a slip far above its mean.
        run = simulate(car, 1.5, throttle=0.1, steer=0.02, initial_speed=speed)
        slips = [run[f"{wheel}_long_slip"][25:] for wheel in ("fl", "fr", "rl", "rr")]
        assert np.abs(slips).max() < 0.03
    assert main(["export", str(file), "-o", str(tmp_path / "Tune.cs")]) == 0


def test_a_unity_4_car_gets_unity_5_curves_and_a_miss_still_writes_it(capsys, tmp_path, shared):
    prefab = next((shared / "unity" / "unity4-sample-assets").rglob("AI Car.prefab"))
    file = tmp_path / "converted.toml"
    status, answer = converted(capsys, prefab, "--model=wheel_collider", "--mass=1200", "-o", file)

    car = load(file)
    assert car.value("wheels.all.forward_friction.curve") == "wheel_collider"
    assert car.value("wheels.all.sideways_friction.curve") == "wheel_collider"
    assert car.value("rigidbody.mass") == 1200
    assert measure(car.vehicle, ["rolls_over"]).values == {"rolls_over": 0}
    # The original oversteers until it rolls, which is not copied.
    assert (status, answer["missed"]) == (1, ["understeer_deg_per_g"])
    assert any(note.startswith("Understeer gradient was") for note in answer["notes"])


@pytest.mark.parametrize(
    ("words", "name", "cause"),
    [
        ([], "a.toml", "--model, --timestep or --mass"),
        (["--model", "hover"], "a.toml", "one of wheel_collider"),
        (["--mass", "-5"], "a.toml", "rigidbody.mass is -5"),
        (["--timestep", "nan"], "a.toml", "fixed_timestep is nan"),
        (["--mass", "900"], "a.prefab", "writes a .toml"),
        (["--mass", "900"], "nowhere/a.toml", "no such folder"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(capsys, tmp_path, words, name, cause):
    assert main(["convert", "sedan", *words, "-o", str(tmp_path / name)]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
