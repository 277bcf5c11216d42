"""Modifier keys in hints, as this system's keyboard names them."""

import re
import sys

_ON_A_MAC = {"Ctrl": "⌘", "Alt": "⌥"}  # Qt gives the Command key the part of Ctrl.


def native(hint: str) -> str:
    if sys.platform != "darwin":
        return hint
    return re.sub(r"\b(Ctrl|Alt)\b\+?", lambda found: _ON_A_MAC[found[1]], hint)
