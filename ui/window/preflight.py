"""Catches what would make Qt abort, while a message with the remedy can still be given."""

import ctypes
import os
import sys

from workbench import InputError

_REMEDY = "on Debian and Ubuntu, python3 scripts/run.py installs what is missing"


def show_refusal(text: str) -> None:
    """Says in a dialog why the window did not open, if there is a display for one."""
    try:
        check_display()
    except InputError:
        return
    from PySide6.QtWidgets import QApplication

    from ui.dialogs import complain

    _application = QApplication.instance() or QApplication(["workbench"])
    complain(None, "Handling Workbench cannot start", InputError(text))


def check_display() -> None:
    try:
        from PySide6 import QtWidgets  # noqa: F401
        from PySide6.QtCore import QLibraryInfo
    except ImportError as error:
        raise InputError(f"Qt cannot load ({error}); {_REMEDY}") from None
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform != "linux" or platform not in ("", "xcb"):
        return
    if not platform and os.environ.get("WAYLAND_DISPLAY"):
        return
    if not os.environ.get("DISPLAY"):
        raise InputError("there is no display for the window; use a desktop, or xvfb-run")
    plugins = QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)
    try:  # Qt itself blames libxcb-cursor0 whichever library is missing.
        ctypes.CDLL(f"{plugins}/platforms/libqxcb.so")
    except OSError as error:
        raise InputError(f"a system library is missing ({error}); {_REMEDY}") from None
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    if xcb.xcb_connection_has_error(connection):
        raise InputError(f"the display {os.environ['DISPLAY']} does not answer; check DISPLAY")
    # The connection stays open: an X server may reset itself when its last client leaves.
