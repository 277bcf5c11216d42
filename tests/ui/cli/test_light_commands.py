"""The quick commands, each in a process of its own, compile nothing and import nothing heavy."""

import os
import subprocess
import sys
import tomllib
from importlib.util import find_spec

import pytest

from tests.places import KART, ROOT
from ui.cli import main

HEAVY = {"numba", "llvmlite", "PySide6", "pyqtgraph", "OpenGL", "sdl2", "scipy", "dask"}
HEAVY |= {"distributed"}
HEAVY |= {"workbench.analysis.manoeuvres", "workbench.doctor", "workbench.tuning"}


def imported_by(arguments, folder):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "ui", *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        check=True,
    )
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["presets"],
        ["inspect", "supercar"],
        ["inspect", KART],
        ["inspect", ROOT / "tests" / "data" / "stored" / "rig.csv"],
        ["export", "sedan", "-o", "car.toml"],
        ["export", "sedan", "-o", "Tune.cs"],
        ["export", KART, "--set", "rigidbody.mass=200", "--dry-run"],
    ],
)
def test_a_quick_command_imports_nothing_heavy(arguments, tmp_path):
    assert not HEAVY & imported_by(arguments, tmp_path)


def test_a_command_that_drives_loads_machine_code_without_the_compiler(tmp_path):
    imported = imported_by(["test", "sedan", "--only", "braking"], tmp_path)
    assert "llvmlite" in imported
    assert "numba" not in imported


@pytest.mark.parametrize("name", sorted(HEAVY))
def test_every_module_that_is_named_as_heavy_exists(name):
    assert find_spec(name)


def test_the_window_opens_without_what_only_other_panels_need():
    program = "import sys, ui.window.main_window; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    assert "ui.viewport.widget" in imported
    assert not {"pyqtgraph", "numba", "scipy", "ui.tune.panel"} & set(imported)


def test_the_version_is_the_project_s(capsys):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    with pytest.raises(SystemExit) as ended:
        main(["--version"])
    assert (ended.value.code, capsys.readouterr().out) == (0, f"{project['version']}\n")
