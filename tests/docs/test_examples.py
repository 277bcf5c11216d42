"""Every fenced example in the manual, run in order, a page at a time, in a folder of its own.

The fence's language says what is done: `sh` or none is run, `python` is executed, `toml` is opened
as a preset, `diff` is what the command before it printed, `text` holds field paths, and
`powershell` must say for Windows what the example before it says.
"""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.docs.pages import PAGES, examples_in, prose_of
from tests.places import ROOT
from ui.cli import main
from ui.cli.parser import COMMANDS
from workbench import load

# The only commands that are not run, by how they start.
NOT_RUN = {
    "python3 scripts/test.py": "it would run this test",
    "python3 -m venv ": "an install needs a registry; scripts/check_wheel.py tries one",
    "~/workbench/bin/pip install ": "the same",
    "~/workbench/bin/workbench": "it needs that install",
}
FAIL_ON_PURPOSE = {"workbench doctor sedan --set wheels.all.mass=1"}
APPS = (["workbench"], ["python3", "scripts/run.py"])  # The script passes its arguments on.


def commands_in(text):
    return [line.strip() for line in text.replace("\\\n", " ").splitlines() if line.strip()]


def for_windows(command):
    for unix, windows in (("python3", "py"), ("/bin/", "/Scripts/"), ("~", "$HOME"), ("/", "\\")):
        command = command.replace(unix, windows)
    return re.sub(r"^\$", "& $", command)  # Or PowerShell takes it for a value.


@pytest.fixture
def project(tmp_path, monkeypatch):
    """What the examples take for granted: the checkout's data, and a Unity project."""
    shutil.copytree(ROOT / "tests/data", tmp_path / "tests/data")
    (tmp_path / "Assets").mkdir()
    shutil.copy(ROOT / "tests/data/unity/Kart.prefab", tmp_path / "Assets/Car.prefab")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    assert main(["export", "sedan", "-o", "Assets/Ice.physicMaterial"]) == 0


def status_of(command):
    words = shlex.split(command, comments=True)
    app = next((app for app in APPS if words[: len(app)] == app), None)
    if not app:
        return subprocess.call(words, timeout=60)
    arguments = words[len(app) :]
    if arguments and arguments[0] in COMMANDS:
        return main(arguments)
    window = [sys.executable, "-m", "ui", *arguments, "--quit-after", "0"]
    return subprocess.call(window, timeout=600)


@pytest.mark.parametrize("page", [page for page in PAGES if examples_in(page)])
def test_examples_work(page, project, tmp_path, capsys):
    printed, commands = "", []
    for language, text in examples_in(page):
        if language == "sh":
            for command in (commands := commands_in(text)):
                if not command.startswith(tuple(NOT_RUN)):
                    capsys.readouterr()
                    status = status_of(command)
                    printed, said = capsys.readouterr()
                    assert status == (command in FAIL_ON_PURPOSE), f"{command}\n{printed}{said}"
        elif language == "powershell":
            assert commands_in(text) == list(map(for_windows, commands))
        elif language == "python":
            exec(text, {"__name__": "__main__"})
        elif language == "toml":
            (tmp_path / "example.toml").write_text(text)
            load("example.toml")
        elif language == "diff":
            assert text in printed
        elif language == "diagram":
            layers = (path for top in ("physics", "workbench") for path in (ROOT / top).iterdir())
            assert {path.name for path in layers if path.name[0] not in "_."} <= set(text.split())
        else:
            assert language == "text"
            for path, _, value in (word.partition("=") for word in text.split()):
                load("winged-gt").with_values({path: value or 1})


def test_every_fence_is_read():
    assert [page for page in PAGES if re.search("```|~~~", prose_of(page))] == []


def test_the_exceptions_are_in_the_manual():
    shown = [
        command
        for page in PAGES
        for language, text in examples_in(page)
        if language == "sh"
        for command in commands_in(text)
    ]
    assert [start for start in NOT_RUN if not any(c.startswith(start) for c in shown)] == []
    assert set(shown) >= FAIL_ON_PURPOSE
