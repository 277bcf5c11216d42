"""The window's hints, its shortcut and its start with no console, as on each system."""

import ast
import configparser
import os
import plistlib
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image
from PySide6.QtCore import QFile, QSize

from physics.core import machine_code
from tests.places import ROOT
from tests.ui.conftest import activated
from ui import cli, dialogs, key_names
from ui.window import key_sheet, shortcut
from ui.window.main_window import MainWindow
from workbench import load
from workbench.driving.keyboard import Key
from workbench.session.document import Document

posix = pytest.mark.skipif(os.name != "posix", reason="runs a shell script")
# `native` words a hint. The others hand their keys to Qt, which words them itself.
TRANSLATING = {"native", "Action", "opening", "on_car", "row", "QKeySequence", "QShortcut"}


def test_a_mac_s_hints_name_its_own_keys(monkeypatch):
    hint = "Ctrl + Alt + drag, or Alternate (Ctrl+F)"
    monkeypatch.setattr(key_names, "sys", SimpleNamespace(platform="win32"))
    assert key_names.native(hint) == hint
    monkeypatch.setattr(key_names, "sys", SimpleNamespace(platform="darwin"))
    assert key_names.native(hint) == "⌘ + ⌥ + drag, or Alternate (⌘F)"


def test_the_key_sheet_sorts_a_mac_s_chords_and_takes_its_delete_key(window, user, monkeypatch):
    def as_on_a_mac(keys):
        return ", ".join(key.toString().replace("Ctrl+", "⌘") for key in keys)

    monkeypatch.setattr(key_sheet, "_written", as_on_a_mac)
    _, single, chords, _ = key_sheet._columns(window.commands)
    assert "⌘S" in chords["Files and edits"]
    assert "⌘" not in "".join(single["View and time"])

    window.commands["keys"].trigger()
    sheet = window.findChild(key_sheet.KeySheet)
    user.wait_until(lambda: activated(sheet))
    user.click(sheet.buttons[Key.ACCELERATE, 0])
    user.press("Backspace")
    sheet.close()
    assert window.bindings.positions[Key.ACCELERATE] == ("", "Up")


def untranslated(node, caller=""):
    match node:
        case ast.Expr(value=ast.Constant()):  # A docstring.
            return
        case ast.Call(func=ast.Name(id=caller)):
            pass
        case ast.Constant(value=str(text)) if re.search(r"\b(Ctrl|Alt)\b", text):
            if caller != "native" and (caller not in TRANSLATING or " " in text):
                yield text
    for child in ast.iter_child_nodes(node):
        yield from untranslated(child, caller)


def test_no_hint_names_ctrl_or_alt_on_every_system():
    texts = (f.read_text("utf-8") for f in ROOT.glob("ui/**/*.py") if f.stem != "key_names")
    trees = (ast.parse(text) for text in texts if re.search("Ctrl|Alt", text))
    assert [text for tree in trees for text in untranslated(tree)] == []
    assert list(untranslated(ast.parse("Action('a', tip='Hold Alt')"))) == ["Hold Alt"]


@pytest.mark.parametrize(("height", "is_maximised"), [(728, True), (1400, False)])
def test_a_first_window_leaves_room_for_its_title_bar(
    themed, compiled, monkeypatch, height, is_maximised
):
    screen = SimpleNamespace(availableSize=lambda: QSize(2560, height))
    monkeypatch.setattr(MainWindow, "screen", lambda _: screen)
    window = MainWindow(Document(load("sedan")))
    try:
        assert window.isMaximized() is is_maximised
    finally:
        window.close()
        window.deleteLater()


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
        machine_code.load(untranslated, (), lambda: False)
