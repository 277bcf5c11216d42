"""The window on a computer that lacks OpenGL, a display or a library."""

import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QOpenGLContext
from PySide6.QtWidgets import QLabel

from tests.places import ROOT
from ui import theme

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs X11 and its libraries")


@pytest.fixture
def no_opengl(monkeypatch):
    monkeypatch.setattr(QOpenGLContext, "create", lambda self: False)


def test_without_opengl_the_car_is_still_edited_driven_and_plotted(no_opengl, window, user):
    assert "OpenGL 3.3" in window.viewport.findChild(QLabel, "problem").text()
    user.enter("rigidbody.mass", "1234")
    user.press("X", "C", "F")
    assert user.drive(1.0, "W")["speed"][-1] > 1.0
    assert window.live.drive.vehicle.rigidbody.mass == 1234
    assert len(user.pixels_of(window, theme.WINDOW)) > 10_000


def refusal(**variables):
    hidden = ("WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {k: v for k, v in os.environ.items() if k not in hidden} | variables
    command = [sys.executable, "-m", "ui", "--quit-after", "0"]
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert result.returncode == 2
    (line,) = result.stderr.splitlines()
    return line


@on_linux
def test_no_display_gets_one_line_with_the_remedy():
    assert "xvfb-run" in refusal(DISPLAY="")


@on_linux
@pytest.mark.parametrize("library", ["libxcb-icccm.so.4", "libEGL.so.1"])
def test_a_library_that_cannot_load_is_named_with_the_remedy(tmp_path, library):
    (tmp_path / library).touch()
    line = refusal(LD_LIBRARY_PATH=str(tmp_path))
    assert library in line
    assert "scripts/run.py" in line
