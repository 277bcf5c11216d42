import json

import numpy as np
import pytest

from ui.cli import main
from workbench import load, simulate
from workbench.analysis.manoeuvres import METRICS
from workbench.analysis.measures import measure
from workbench.tuning.conversion.checks import HEADLINE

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


def stopping_distance(car, speed):
    run = simulate(car, 20, brake=1, initial_speed=speed)
    return run["distance"][np.argmax(run["speed"] < 0.1)]


def time_to_reach(car, speed):
    run = simulate(car, 90, throttle=1)
    return run["t"][run["speed"] >= speed][0]


@pytest.mark.parametrize(
    ("name", "path", "value", "model", "kmh"),
    [
        ("tutorial-coupe", "arcade.top_speed", 25, "wheel_collider", 80),  # 90 % of 90 km/h.
        # No cap holds this one: 5150 N of drive meets 290 N·s/m of drag at 64 km/h.
        ("sedan", "rigidbody.drag", 0.2, "pacejka", 55),
    ],
)
def test_a_slow_car_is_judged_at_a_speed_that_it_reaches(
    capsys, tmp_path, name, path, value, model, kmh
):
    file, original = tmp_path / "converted.toml", load(name).with_values({path: value})
    status, answer = converted(capsys, name, f"--set={path}={value}", "--model", model, "-o", file)

    for figure in (stopping_distance, time_to_reach):
        assert figure(load(file), kmh / 3.6) == pytest.approx(figure(original, kmh / 3.6), rel=0.05)
    assert (status, answer["not_compared"], answer["test_speed_mps"]) == (0, [], kmh / 3.6)
    before = answer["metrics"][f"braking_{kmh}_m"]["before"]
    assert before == pytest.approx(stopping_distance(original, kmh / 3.6))
    assert answer["metrics"]["braking_100_m"] == {"before": None, "after": None, "kept": None}


def test_a_headline_figure_that_cannot_be_compared_is_no_success(capsys, tmp_path):
    file, no_brakes = tmp_path / "converted.toml", "--set=car_controller.brake_torque=0"
    status, answer = converted(capsys, "sedan", no_brakes, "--mass", 900, "-o", file)

    assert (status, answer["missed"], answer["not_compared"]) == (1, [], ["braking_100_m"])
    assert any("The original had not stopped" in note for note in answer["notes"])
    assert load(file).value("rigidbody.mass") == 900


def test_a_unity_4_car_gets_unity_5_curves_and_the_status_follows_from_what_is_kept(
    capsys, tmp_path, shared
):
    prefab = next((shared / "unity" / "unity4-sample-assets").rglob("AI Car.prefab"))
    file = tmp_path / "converted.toml"
    status, answer = converted(capsys, prefab, "--model=wheel_collider", "--mass=1200", "-o", file)

    car = load(file)
    assert car.value("wheels.all.forward_friction.curve") == "wheel_collider"
    assert car.value("wheels.all.sideways_friction.curve") == "wheel_collider"
    assert car.value("rigidbody.mass") == 1200
    assert measure(car.vehicle, ["rolls_over"]).values == {"rolls_over": 0}
    kept = {name: answer["metrics"][name]["kept"] for name in HEADLINE}
    assert answer["missed"] == [name for name in HEADLINE if kept[name] is False]
    assert answer["not_compared"] == [name for name in HEADLINE if kept[name] is None]
    has_new_fault = any(note.startswith("New fault") for note in answer["notes"])
    assert status == (0 if all(kept.values()) and not has_new_fault else 1)
    for name in answer["missed"]:
        assert any(note.startswith(f"{METRICS[name].label} was") for note in answer["notes"])


@pytest.mark.parametrize(
    ("words", "name", "cause"),
    [
        ([], "a.toml", "--model, --timestep or --mass"),
        (["--model", "hover"], "a.toml", "one of wheel_collider"),
        (["--mass", "-5"], "a.toml", "rigidbody.mass is -5"),
        (["--timestep", "nan"], "a.toml", "fixed_timestep is nan"),
        (["--mass", "900"], "a.prefab", "is a .toml"),
        (["--mass", "900"], "nowhere/a.toml", "no such folder"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(capsys, tmp_path, words, name, cause):
    assert main(["convert", "sedan", *words, "-o", str(tmp_path / name)]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
