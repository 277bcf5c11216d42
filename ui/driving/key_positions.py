"""Keys by their place on the keyboard, whatever its layout prints on them.

A position is named after what a US keyboard has there, such as W, or else by Qt's name for the key.
"""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

_ROWS = {2: "1234567890-=", 16: "QWERTYUIOP[]", 30: "ASDFGHJKL;'`", 43: "\\ZXCVBNM,./"}
_BY_SCAN_CODE = {first + i: name for first, row in _ROWS.items() for i, name in enumerate(row)}
_BY_MAC_CODE = dict(enumerate("ASDFHGZXCV BQWERYT123465=97-80]OU[IP LJ'K;\\,/NM.  `"))
_X11_OFFSET = 8  # X11 and Wayland count from here.
# In a process of its own, since SDL's video would fight with Qt's for the application.
_ASK_SDL = """
import json, os, sys
os.environ["SDL_MAC_BACKGROUND_APP"] = "1"  # Or it shows in the Dock, and takes the focus.
from ui.sdl import start_sdl
sdl = start_sdl("VIDEO")
places = {name: sdl.SDL_GetScancodeFromName(name.encode()) for name in sys.argv[1]}
codes = {name: sdl.SDL_GetKeyFromScancode(place) for name, place in places.items()}
print(json.dumps({name: chr(code).upper() for name, code in codes.items() if 32 < code < 0x10000}))
"""


def position_of(event: QKeyEvent) -> str:
    name = ""
    if sys.platform == "darwin":
        name = _BY_MAC_CODE.get(event.nativeVirtualKey(), "") if event.spontaneous() else ""
    elif code := event.nativeScanCode():
        name = _BY_SCAN_CODE.get(code - (0 if sys.platform == "win32" else _X11_OFFSET), "")
    return name.strip() or QKeySequence(Qt.Key(event.key())).toString()


def printed_names() -> dict[str, str]:
    """What the present layout has at each position. Slow; empty if the system will not say."""
    command = [sys.executable, "-c", _ASK_SDL, "".join(_BY_SCAN_CODE.values())]
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        root = Path(__file__).parents[2]
        said = subprocess.run(command, cwd=root, capture_output=True, timeout=20, check=True)
        return dict(json.loads(said.stdout))
    return {}
