"""What is in a file stays data: it runs nothing, and steers no write."""

import csv
import re
from contextlib import suppress
from dataclasses import replace

import pytest

from tests.readers.opening import SEDAN
from ui.cli import main
from workbench import InputError, load
from workbench.preset_file import write_preset

ODD = '=1+1"; } class Odd { /* ../../odd'


@pytest.fixture
def command(assets, monkeypatch):
    monkeypatch.chdir(assets)
    car = SEDAN.with_values({"wheels.all.name": ODD})
    write_preset(replace(car, name=ODD, description=ODD), assets / "odd.toml")
    return lambda line: main(line.split())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_a_yaml_tag_calls_nothing(assets):
    made = assets / "made"
    edit(
        assets / "Kart.prefab", "m_Mass: 321", f"m_Mass: !!python/object/apply:os.mkdir ['{made}']"
    )
    with suppress(InputError):
        load(assets / "Kart.prefab")
    assert not made.exists()


@pytest.mark.parametrize("name", ["Game.cs", "package.json", "other.toml", "new.physicMaterial"])
def test_a_presets_source_cannot_aim_a_write_at_another_file(assets, command, capsys, name):
    edit(assets / "imported.toml", '"Kart.prefab"', f'"../{name}"')
    before = contents(assets.parent)
    assert command("export imported.toml --in-place") == 2
    assert "source.file" in capsys.readouterr().err
    assert contents(assets.parent) == before


def test_a_source_that_is_a_link_to_something_else_is_not_written(assets, command):
    (assets / "Kart.prefab").unlink()
    (assets / "Kart.prefab").symlink_to(assets / "tune.json")
    before = contents(assets.parent)
    assert command("export imported.toml --in-place --reload") == 2
    assert contents(assets.parent) == before


def test_names_reach_no_path_and_no_source_code(assets, command):
    edit(assets / "Kart.prefab", "m_Name: Kart", f"m_Name: '{ODD}'")
    out = assets / "a" / "b"
    out.mkdir(parents=True)
    before = contents(assets.parent)
    for car, names in (("odd.toml", "A.cs A.physicMaterial"), ("Kart.prefab", "B.cs B.prefab")):
        for name in names.split():
            assert command(f"export {car} -o a/b/{name}") == 0
    assert command("rig odd.toml -o a/b") == 0
    assert {p: data for p, data in contents(assets.parent).items() if p.parent != out} == before
    assert len(contents(out)) == 7
    for name in ("A.cs", "B.cs", "A.physicMaterial"):
        assert "class Odd" not in (out / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "line",
    [
        "run odd.toml --inputs inputs.csv",
        "rig odd.toml",
        "sweep odd.toml --only braking --vary car_controller.brake_torque=0:900:2",
        "replay recorded.json",
    ],
)
def test_no_cell_of_an_exported_table_is_a_formula(assets, command, line):
    edit(assets / "inputs.csv", "steer", "steer,=1+1")
    assert command(f"{line} -o out.csv") == 0
    with (assets / "out.csv").open(encoding="utf-8") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert cells and all(re.fullmatch(r"(-?[\d.]+(e[-+]\d+)?|[A-Za-z#].*)?", c) for c in cells)
    assert not any("=1+1" in cell for cell in cells)


def test_a_recordings_wheel_cannot_name_a_column_as_a_formula(assets, command, capsys):
    edit(assets / "recorded.json", '"w0"', '"=1+1"')
    assert command("replay recorded.json -o out.csv") == 2
    assert "each wheel needs a name" in capsys.readouterr().err
