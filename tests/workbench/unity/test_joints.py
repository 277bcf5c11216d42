"""A car with a trailer gets no figures until the user asks for it uncoupled."""

import json

import pytest

from tests.prefabs import link
from tests.workbench.unity.trailers import body, truck
from ui.cli import main
from workbench import load
from workbench.preset_file import write_preset


@pytest.mark.parametrize("on_trailer", [True, False])
def test_a_joint_on_either_body_counts_and_so_does_a_second_trailer(prefab, on_trailer):
    first = truck(prefab, on_trailer=on_trailer)
    prefab.add("HingeJoint", body(prefab, "Dolly", 500)[0], m_ConnectedBody=link(first))
    body(prefab, "Parked", 7000)
    assert prefab.read().jointed_mass == 18_500


@pytest.mark.parametrize("fields", [{"active": 0}, {"m_IsKinematic": 1}])
def test_a_body_that_does_not_move_with_the_car_does_not_count(prefab, fields):
    truck(prefab, **fields)
    assert prefab.read().jointed_mass == 0


@pytest.mark.parametrize(("mass", "is_measured"), [(45, True), (46, False)])
def test_the_limit_is_a_twentieth_of_the_cars_mass(prefab, mass, is_measured):
    truck(prefab, mass)
    assert (not prefab.read().why_not_measured) == is_measured


def test_a_trailer_with_no_wheels_in_an_instance_of_its_own_counts(prefab, scene):
    root, _ = body(prefab, "Trailer", 2000)
    joint = prefab.add("HingeJoint", root, m_ConnectedBody=link(0))
    prefab.save()
    cab, cab_body = body(scene, "Truck", 900)
    scene.wheels(cab)
    scene.place(prefab, [(joint, "m_ConnectedBody", [cab_body])])
    assert scene.read().jointed_mass == 2000


@pytest.mark.parametrize(
    "command",
    [
        "test CAR",
        "doctor CAR",
        "compare CAR sedan",
        "compare sedan CAR",
        "affects CAR top_speed_mps",
        "tune CAR --target top_speed_mps=90 --vary rigidbody.drag",
        "sweep CAR --vary rigidbody.drag=0:1:2 -o out.csv",
        "convert CAR --model pacejka -o out.toml",
    ],
)
@pytest.mark.parametrize("suffix", [".prefab", ".toml"])
def test_no_command_gives_the_bare_trucks_figures(prefab, command, suffix, capsys, monkeypatch):
    truck(prefab)
    write_preset(prefab.read(), prefab.path.with_suffix(".toml"))
    monkeypatch.chdir(prefab.path.parent)
    assert main(command.replace("CAR", f"Car{suffix}").split()) == 2
    said = capsys.readouterr()
    assert not said.out and "18,000 kg" in said.err and "--uncoupled" in said.err


def test_uncoupled_it_is_measured_and_its_name_says_so(prefab, capsys):
    truck(prefab)
    preset = prefab.save().with_suffix(".toml")
    assert main(["export", str(prefab.path), "--uncoupled", "-o", str(preset)]) == 0
    assert load(preset).name == "Truck (uncoupled)"
    assert main(["test", str(preset), "--only", "braking_100_m", "--json"]) == 0
    assert "braking_100_m" in json.loads(capsys.readouterr().out)["metrics"]


def test_a_preset_of_the_first_release_learns_what_its_joints_hold(prefab):
    truck(prefab, on_trailer=False)
    preset = prefab.save().with_suffix(".toml")
    preset.write_text(
        f'format = 1\n[source]\nfile = "Car.prefab"\ncar = "{prefab.read().source.car}"\n'
        'report.ignored = ["Joints are ignored (the car has 1), and so is whatever they hold."]\n'
    )
    assert load(preset).jointed_mass == 18_000
