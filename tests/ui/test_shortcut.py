"""The desktop shortcut on each system, and the start with no console that it gives."""

import configparser
import os
import plistlib
import subprocess
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image
from PySide6.QtCore import QFile

from physics.core import machine_code
from ui import cli, dialogs
from ui.window import shortcut

posix = pytest.mark.skipif(os.name != "posix", reason="runs a shell script")


@pytest.fixture
def desktop(tmp_path, monkeypatch):
    monkeypatch.setattr(shortcut, "desktop_folder", lambda: tmp_path / "Desktop")
    return tmp_path / "Desktop"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Pretends to be installed on a system, in a folder whose name needs quoting."""

    def install(system):
        (folder := tmp_path / "Zoë's 100% $car").mkdir()
        program = folder / ("workbench-window" + ".exe" * (system == "win32"))
        program.write_text("#!/bin/sh\necho opened\n")
        program.chmod(0o755)
        monkeypatch.setattr(shortcut, "sys", SimpleNamespace(platform=system))
        monkeypatch.setattr(shortcut, "sysconfig", SimpleNamespace(get_path=lambda _: folder))
        return program

    return install


@posix
def test_the_menu_makes_a_desktop_entry_and_asks_before_replacing_it(
    window, user, desktop, install
):
    program, file = install("linux"), desktop / "Handling Workbench.desktop"
    user.choose(window.commands["shortcut"])
    assert str(file) in window.statusBar().currentMessage()
    assert os.access(file, os.X_OK)
    (entry := configparser.ConfigParser(interpolation=None)).read(file, encoding="utf-8")
    keys = entry["Desktop Entry"]
    assert keys["Exec"] == f'"{program.parent.parent}/Zoë\'s 100%% \\\\$car/workbench-window"'
    assert Path(keys["Icon"]).is_file()

    file.write_text("mine")
    for answer, is_kept in (("Cancel", True), ("Replace", False)):
        user.will_answer(answer)
        user.choose(window.commands["shortcut"])
        assert (file.read_text() == "mine") is is_kept


@posix
def test_a_mac_gets_a_bundle_that_starts_the_window(qapp, desktop, install):
    install("darwin")
    shortcut.offer_shortcut(None, print)
    contents = desktop / "Handling Workbench.app" / "Contents"
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    assert subprocess.check_output(contents / "MacOS" / about["CFBundleExecutable"]) == b"opened\n"
    assert about["LSArchitecturePriority"] == [os.uname().machine]
    with Image.open(contents / "Resources" / about["CFBundleIconFile"]) as icon:
        assert icon.getpixel((icon.width // 2, icon.height * 9 // 10)) == (0x2A, 0x2A, 0x2A, 255)


def test_windows_gets_the_link_that_qt_makes(qapp, desktop, install, monkeypatch):
    program, file = install("win32"), desktop / "Handling Workbench.lnk"
    if sys.platform != "win32":  # Elsewhere Qt makes a symbolic link.
        link = SimpleNamespace(link=lambda target, name: Path(name).write_bytes(target.encode()))
        monkeypatch.setattr(shortcut, "QFile", link)
    shortcut.offer_shortcut(None, print)
    target = QFile.symLinkTarget(str(file)) if sys.platform == "win32" else file.read_text("utf-8")
    assert Path(target) == program


def test_no_shortcut_is_made_to_a_program_that_is_missing(qapp, desktop, install, monkeypatch):
    install(sys.platform).unlink()
    monkeypatch.setattr(dialogs, "ask", lambda *said: complaints.append(said[2]))
    complaints = []
    shortcut.offer_shortcut(None, pytest.fail)
    assert "is missing; install" in complaints[0]
    assert not desktop.exists()


def test_with_no_console_a_refusal_comes_in_a_dialog(qapp, monkeypatch):
    complaints = []
    monkeypatch.setattr(dialogs, "ask", lambda *said: complaints.append(said[2]))
    monkeypatch.setattr(sys, "argv", ["workbench-window", "Missing.prefab"])
    monkeypatch.setattr(cli, "main", partial(cli.main, sys.argv[1:]))  # The process must go on.
    assert cli.main_without_console() == 2
    assert len(complaints) == 1
    assert "Missing.prefab" in complaints[0]


def test_the_compiler_has_no_console_on_windows_and_so_gets_no_ctrl_c(monkeypatch, tmp_path):
    def refuse(command, creationflags, **_):
        raise LookupError(creationflags)

    windows = SimpleNamespace(CREATE_NO_WINDOW="no window", PIPE=subprocess.PIPE, Popen=refuse)
    monkeypatch.setattr(machine_code, "subprocess", windows)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with pytest.raises(LookupError, match="no window"):
        machine_code.load(refuse, (), lambda: False)
