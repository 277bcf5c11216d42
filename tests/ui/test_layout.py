"""The docks, and the window on a computer that lacks something."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QOpenGLContext
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from ui import theme
from ui.window.main_window import MainWindow
from workbench.session.document import Document
from workbench.storage.loading import load

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs X11 and its libraries")


def click_title(user, dock, button):
    user.click(dock.findChild(QAbstractButton, f"qt_dockwidget_{button}button"))
    QApplication.processEvents()


def test_docks_float_and_return_are_remembered_and_can_be_reset(window, user):
    def scene():
        QApplication.processEvents()
        return window.viewport.grab().toImage()

    window.docks["Surfaces"].hide()  # Or it would keep the inspector's room.
    user.drive(0.5, "W")
    window.viewport.snap_camera()  # Or it would still be gliding.
    window.live.redraw()
    before, inspector = scene(), window.docks["Inspector"]
    click_title(user, inspector, "float")
    assert inspector.isFloating()
    user.wait_until(lambda: scene().width() > before.width())
    wide = scene()
    sky, car = (wide.pixelColor(wide.width() // 2, y) for y in (2, wide.height() * 2 // 3))
    assert sky.blue() > 200 > sky.red()
    assert car != sky
    click_title(user, inspector, "float")
    assert not inspector.isFloating()
    user.wait_until(lambda: scene().size() == before.size())
    assert scene() == before

    click_title(user, window.docks["Friction Curves"], "close")
    click_title(user, window.docks["Telemetry"], "float")
    window.addDockWidget(Qt.LeftDockWidgetArea, inspector)
    window.close()

    again = MainWindow(Document(load("sedan")))

    def layout():
        docks = again.docks
        side = again.dockWidgetArea(docks["Inspector"])
        return docks["Friction Curves"].isVisible(), docks["Telemetry"].isFloating(), side

    try:
        again.show()
        assert layout() == (False, True, Qt.LeftDockWidgetArea)
        again.commands["reset_layout"].trigger()
        assert layout() == (True, False, Qt.RightDockWidgetArea)
    finally:
        again.close()
        again.deleteLater()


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
    root = Path(__file__).parents[2]
    result = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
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
