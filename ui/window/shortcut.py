"""A shortcut on the desktop, which opens the window with no terminal behind it."""

import platform
import plistlib
import re
import shlex
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QBuffer, QFile, QStandardPaths
from PySide6.QtGui import QImageReader
from PySide6.QtWidgets import QWidget

from ui import theme
from ui.dialogs import choose, reporting
from workbench import InputError
from workbench.common.files import make_folder, read_bytes, write_bytes

NAME, PROGRAM = "Handling Workbench", "workbench-window"
ICON, ICON_PIXELS = theme.ASSETS / "app.svg", 1024


def offer_shortcut(window: QWidget, say: Callable[[str], None]) -> None:
    suffix, write = _BY_SYSTEM.get(sys.platform, _BY_SYSTEM["linux"])
    path = desktop_folder() / f"{NAME}{suffix}"
    text = f"The desktop already has {path.name}. Replace it?"
    if path.exists() and choose(window, "Replace shortcut?", text, "Replace", "Cancel") == "Cancel":
        return
    with reporting(window, "Cannot create the shortcut"):
        program = _installed_program()
        make_folder(path.parent)
        write(path, program)
        say(f"Created {path}")


def desktop_folder() -> Path:
    """Qt asks the system, which knows when OneDrive has moved it."""
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DesktopLocation))


def _installed_program() -> Path:
    name = f"{PROGRAM}.exe" if sys.platform == "win32" else PROGRAM
    if not (program := Path(sysconfig.get_path("scripts"), name)).is_file():
        raise InputError(f"{program} is missing; install the workbench into a virtual environment")
    return program


def _write_link(path: Path, program: Path) -> None:
    with TemporaryDirectory() as folder:  # Qt would not replace an earlier one.
        if not QFile.link(str(program), str(draft := Path(folder, path.name))):
            raise InputError(f"{path}: Windows did not make the link")
        write_bytes(path, read_bytes(draft))


def _write_bundle(path: Path, program: Path) -> None:
    contents = path / "Contents"
    about = {
        "CFBundleName": NAME,
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": PROGRAM,
        "CFBundleIconFile": "app.icns",
        # Or macOS starts a script as an Intel program, which cannot load this Python's libraries.
        "LSArchitecturePriority": [platform.machine()],
    }
    for folder in ("MacOS", "Resources"):
        make_folder(contents / folder)
    _write_program(contents / "MacOS" / PROGRAM, f"#!/bin/sh\nexec {shlex.quote(str(program))}\n")
    write_bytes(contents / "Resources" / "app.icns", _mac_icon())
    write_bytes(contents / "Info.plist", plistlib.dumps(about))


def _mac_icon() -> bytes:
    from PIL import Image  # Slow to import, and a start does not need it.

    reader, png, icon = QImageReader(str(ICON)), QBuffer(), BytesIO()
    reader.setScaledSize(reader.size() * (ICON_PIXELS / reader.size().width()))
    reader.read().save(png, "PNG")  # type: ignore[call-overload]
    Image.open(BytesIO(png.data().data())).save(icon, "ICNS")
    return icon.getvalue()


def _write_entry(path: Path, program: Path) -> None:
    argument = re.sub(r'["`$\\]', r"\\\g<0>", str(program)).replace("%", "%%")
    keys = {"Type": "Application", "Name": NAME, "Exec": f'"{argument}"', "Icon": str(ICON)}
    lines = "".join(f"{key}={value}\n" for key, value in keys.items())
    _write_program(path, "[Desktop Entry]\n" + lines.replace("\\", "\\\\"))


def _write_program(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="surrogateescape"))
    with suppress(OSError):  # Some disks keep no permissions.
        path.chmod(0o755)


_BY_SYSTEM = {
    "win32": (".lnk", _write_link),
    "darwin": (".app", _write_bundle),
    "linux": (".desktop", _write_entry),
}
