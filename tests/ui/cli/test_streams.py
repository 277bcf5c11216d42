"""What commands print, where the streams are as Windows sets them up."""

import errno
import io
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.places import KART
from ui.cli import common, main
from workbench import load

HEAVIER = ["--set", "rigidbody.mass=200"]
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git applies the diff")


def piped(arguments):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", newline="\r\n")
    with redirect_stdout(pipe):
        assert main(arguments) == 0
    return pipe.buffer.getvalue()


def applied(diff, name):
    git = ["git", "-c", "core.autocrlf=false", "apply"]
    subprocess.run(git, input=diff, check=True, capture_output=True)
    return Path(name).read_bytes()


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_a_piped_diff_has_the_bytes_of_the_file(ending):
    name = "Škoda 車.prefab"
    Path(name).write_bytes(before := KART.read_bytes().replace(b"\n", ending))
    diff = piped(["export", name, *HEAVIER, "--dry-run"]).splitlines(keepends=True)
    assert diff[:2] == [f"--- a/{name}\n".encode(), f"+++ b/{name}\n".encode()]
    assert b"+  m_Mass: 200" + ending in diff
    assert b"".join(line[1:] for line in diff[3:] if line[:1] != b"+") in before


@needs_git
@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_a_piped_diff_applies_to_a_preset_that_was_edited_by_hand(ending):
    text = "# ж\u2028ж\nformat = 1\n[rigidbody]\nmass = 100.0".encode().replace(b"\n", ending)
    assert main(["export", "sedan", "-o", "whole.toml"]) == 0
    wheels = Path("whole.toml").read_bytes().partition(b"[wheels")
    Path("car.toml").write_bytes(text + ending + b"".join(wheels[1:]).rstrip() + b"\n# The end")
    export = ["export", "whole.toml", *HEAVIER, "-o", "car.toml"]
    before, diff = Path("car.toml").read_bytes(), piped([*export, "--dry-run"])
    patched = applied(diff, "car.toml")
    Path("car.toml").write_bytes(before)
    assert main(export) == 0
    assert patched == Path("car.toml").read_bytes()


class Failing(io.FileIO):
    """Fails until its descriptor leads elsewhere."""

    def __init__(self, code):
        super().__init__("pipe", "w")
        self._code = code

    def write(self, data):
        if os.path.samestat(os.fstat(self.fileno()), Path("pipe").stat()):
            raise OSError(self._code, os.strerror(self._code))
        return super().write(data)


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL])
def test_a_closed_pipe_does_not_stop_the_work(code, capsys):
    Path("Kart.prefab").write_bytes(KART.read_bytes())
    with io.TextIOWrapper(io.BufferedWriter(Failing(code))) as pipe, redirect_stdout(pipe):
        assert main(["export", "Kart.prefab", *HEAVIER, "--in-place"]) == 0
    assert load("Kart.prefab").value("rigidbody.mass") == 200
    assert "A backup is kept" in capsys.readouterr().err


def test_a_full_disk_is_not_taken_for_a_closed_pipe():
    with (
        io.TextIOWrapper(Failing(errno.ENOSPC)) as file,
        redirect_stdout(file),
        pytest.raises(OSError, match=os.strerror(errno.ENOSPC)),
    ):
        main(["inspect", "sedan"])


def test_a_command_runs_with_no_streams():
    with redirect_stdout(None), redirect_stderr(None):
        assert main(["export", str(KART), "-o", "car.toml", "--json"]) == 0
        assert main(["inspect", "missing.prefab"]) == 2
        for stream in (sys.stdout, sys.stderr):
            stream.close()
    assert load("car.toml").name == "Kart"


def test_settings_are_quoted_for_the_system_s_shell(monkeypatch):
    values = {"scripts.enabled": True, "scripts.bind.steer": "Left Stick"}
    monkeypatch.setattr(common, "sys", SimpleNamespace(platform="darwin"))
    words = ["--set", "scripts.enabled=true", "--set", "scripts.bind.steer=Left Stick"]
    assert shlex.split(common.set_flags(values)) == words
    monkeypatch.setattr(common, "sys", SimpleNamespace(platform="win32"))
    assert common.set_flags(values) == subprocess.list2cmdline(words)
