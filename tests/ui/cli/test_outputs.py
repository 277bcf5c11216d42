"""What -o replaces, what it refuses, and what it keeps a backup of."""

import shutil
from pathlib import Path

import pytest

from tests.places import STORED
from ui.cli import common, main

MINE = {
    "Level.cs": "class Level {}\n",
    "Level.json": '{"name": "Level 1"}',
    "pyproject.toml": '[project]\nname = "game"\n',
}
SLOW = [
    "run sedan --inputs inputs.csv -o {}.csv",
    "compare sedan rally -o {}.html",
    "sweep sedan --vary rigidbody.mass=1000:1100:2 -o {}.csv",
    "tune sedan --target top_speed_mps=150 --vary rigidbody.drag -o {}.toml",
    "convert sedan --model arcade -o {}.toml",
    f"replay {STORED / 'recorded.json'} -o {{}}.csv",
    "--record {}.csv",
    "--screenshot {}.png",
]


@pytest.fixture(autouse=True)
def kart_here():
    shutil.copy(STORED / "Kart.prefab", "Kart.prefab")


def backups(user_folder):
    return [file.read_bytes() for file in user_folder.glob("backups/*/*")]


@pytest.mark.parametrize("command", [*SLOW, "recorder -o {}.cs", "rig sedan -o {}.csv"])
@pytest.mark.parametrize("name", ["Kart.prefab", "Car.fbx", "notes.txt"])
def test_a_wrong_extension_is_refused_even_with_force(command, name, capsys):
    Path(name).write_text("mine")
    words = [*command.partition("{}")[0].split(), name]
    assert main(words + ["--force"] * ("-o" in words)) == 2
    assert "ends in" in capsys.readouterr().err
    assert Path(name).read_text() == "mine"


@pytest.mark.parametrize("command", SLOW)
def test_a_folder_that_cannot_be_written_is_found_before_the_work(command, monkeypatch, capsys):
    def refusing(path, mode="r", *more, opened=Path.open, **options):
        if "x" in mode:
            raise PermissionError(13, "Permission denied")
        return opened(path, mode, *more, **options)

    monkeypatch.setattr(Path, "open", refusing)
    monkeypatch.setattr(common.engine, "is_compiled", lambda: pytest.fail("the work began"))
    assert main(command.format("out").split()) == 2
    assert "Permission denied" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("export sedan -o Level.cs", "Level.cs"),
        ("export sedan -o Level.cs", "Level.json"),
        ("export sedan -o Level.json", "Level.json"),
        ("export sedan -o pyproject.toml", "pyproject.toml"),
        ("recorder -o Level.cs", "Level.cs"),
    ],
)
def test_a_file_that_is_not_ours_needs_force_and_is_backed_up(command, name, user_folder, capsys):
    Path(name).write_text(MINE[name], newline="\n")
    assert main(command.split()) == 2
    assert name in (said := capsys.readouterr().err) and "--force" in said
    assert {file.name: file.read_text() for file in Path().glob(f"{name[:4]}*")} == {
        name: MINE[name]
    }
    assert main([*command.split(), "--force"]) == 0
    assert Path(name).read_text() != MINE[name]
    assert backups(user_folder) == [MINE[name].encode()]


@pytest.mark.parametrize("name", ["Car.cs", "Car.json", "Car.toml"])
def test_an_empty_file_and_an_export_of_ours_are_replaced(name):
    Path(name).touch()
    assert main(["export", "sedan", "-o", name]) == 0
    Path(name).write_bytes(b"\xef\xbb\xbf" + Path(name).read_bytes().replace(b"\n", b"\r\n"))
    assert main(["export", "rally", "-o", name]) == 0


def test_the_first_releases_tune_is_ours():
    shutil.copy(STORED / "tune.json", "Car.json")
    assert main(["export", "sedan", "-o", "Car.cs"]) == 0


@pytest.mark.parametrize(
    ("command", "stored"),
    [
        ("export Kart.prefab --set rigidbody.mass=5", "Kart.prefab"),
        ("export sedan", "arcade.toml"),
        ("export sedan", "old.physicMaterial"),
        ("convert sedan --mass 1410", "arcade.toml"),
        ("tune sedan --target top_speed_mps>=9 --vary rigidbody.drag --workers 1", "arcade.toml"),
    ],
)
def test_another_cars_file_is_backed_up(command, stored, user_folder, capsys):
    other = shutil.copy(STORED / stored, f"Other{Path(stored).suffix}")
    assert main([*command.split(), "-o", other]) == 0
    assert backups(user_folder) == [(STORED / stored).read_bytes()]
    assert "is kept in" in capsys.readouterr().err


def test_a_table_prints_names_as_they_are():
    names = ["007", "1e3", "1.50", "[bold]x[/]", "<b>"]
    assert common.table([[name] for name in names], "<").split() == names
