"""`workbench export`: choosing what is written, and where."""

import shutil
from pathlib import Path

import pytest

import workbench
from tests.places import KART
from ui.cli import export, main
from workbench.export.plan import Export
from workbench.export.runnable import Nearest

SPRING = "wheels.0.suspension_spring.spring"
OLDER = "--set wheels.all.sideways_friction.curve=legacy"


@pytest.fixture(autouse=True)
def kart_here(tmp_path):
    shutil.copy(KART, tmp_path)


def run(arguments):
    return main(["export", *arguments.split()])


def held():
    car = workbench.load("Kart.prefab")
    return car.value(SPRING), car.value("rigidbody.mass")


def test_a_preset_is_applied_in_parts():
    _, mass = held()
    assert run(f"Kart.prefab --set {SPRING}=41000 --set rigidbody.mass=777 -o Tune.toml") == 0
    assert run("Tune.toml --in-place --only wheels.front --only colliders") == 0
    assert held() == (41_000, mass)
    assert run("Tune.toml --in-place") == 0
    assert held() == (41_000, 777)


def test_onto_writes_the_same_as_a_copy_and_in_place(capsys):
    spring, mass = held()
    assert run("rally --onto Kart.prefab --dry-run") == 0
    out, err = capsys.readouterr()
    assert out.startswith("--- a/Kart.prefab")
    assert "The file cannot hold" in err
    assert run("rally --onto Kart.prefab --onto-car Kart -o Copy.prefab") == 0
    assert Path("Kart.prefab").read_bytes() == KART.read_bytes()
    assert run("rally --onto Kart.prefab --in-place") == 0
    assert Path("Kart.prefab").read_bytes() == Path("Copy.prefab").read_bytes()
    assert held()[0] != spring
    assert held()[1] == mass


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("rally --onto Kart.prefab", "say where to"),
        ("rally --onto sedan --dry-run", "prefab or scene"),
        ("rally --onto Lost.prefab --dry-run", "Lost.prefab"),
        ("rally --onto Kart.prefab --onto-car Bus --in-place", "no car called 'Bus'"),
        ("Kart.prefab --onto-car Kart --in-place", "--onto"),
        ("Kart.prefab --only wheels -o Car.toml", "prefab or scene"),
        ("Kart.prefab --only wheel --in-place", "wheel"),
        ("Kart.prefab --extras --in-place", "-o NAME.cs"),
        (f"sedan {OLDER} -o Car.cs", "--nearest"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(arguments, words, capsys):
    assert run(arguments) == 2
    assert words in capsys.readouterr().err
    assert [file.read_bytes() for file in Path().iterdir()] == [KART.read_bytes()]


def test_a_curve_that_is_left_out_names_nearest(capsys):
    assert run(f"Kart.prefab {OLDER} --dry-run") == 0
    assert "--nearest" in capsys.readouterr().err


def test_nearest_exports_the_fitted_car_and_says_its_error(monkeypatch, capsys):
    fitted = Nearest(workbench.load("rally"), "Within 1 %.", 0.01)
    monkeypatch.setattr(export, "nearest_for_unity", lambda car: fitted)
    assert run(f"sedan {OLDER} --nearest -o Car.toml") == 0
    assert workbench.load("Car.toml").vehicle == fitted.car.vehicle
    assert "note: Within 1 %." in capsys.readouterr().err


def test_extras_chooses_that_format(monkeypatch):
    keys = []
    monkeypatch.setattr(
        export, "plan_export", lambda _, __, key, **o: keys.append(key) or Export({})
    )
    assert run("sedan --extras -o Extras.cs") == 0
    assert keys == ["extras"]
