"""Unity's three ways to name a key. A source such as "key:W" has the KeyCode's name."""

import re
from string import ascii_uppercase


def _numbered(first: int, names: str) -> dict[str, int]:
    return {name: first + offset for offset, name in enumerate(names.split())}


def _series(stem: str, start: int, stop: int) -> str:
    return " ".join(f"{stem}{number}" for number in range(start, stop))


_CONTROL_CODES = {"None": 0, "Backspace": 8, "Tab": 9, "Clear": 12, "Return": 13, "Pause": 19}
KEY_CODES = {
    "Escape": 27,
    **_CONTROL_CODES,
    **_numbered(32, "Space Exclaim DoubleQuote Hash Dollar Percent Ampersand Quote LeftParen"),
    **_numbered(41, "RightParen Asterisk Plus Comma Minus Period Slash"),
    **_numbered(48, _series("Alpha", 0, 10)),
    **_numbered(58, "Colon Semicolon Less Equals Greater Question At"),
    **_numbered(91, "LeftBracket Backslash RightBracket Caret Underscore BackQuote"),
    **_numbered(97, " ".join(ascii_uppercase)),
    **_numbered(123, "LeftCurlyBracket Pipe RightCurlyBracket Tilde Delete"),
    **_numbered(256, _series("Keypad", 0, 10)),
    **_numbered(266, "KeypadPeriod KeypadDivide KeypadMultiply KeypadMinus KeypadPlus KeypadEnter"),
    **_numbered(272, "KeypadEquals UpArrow DownArrow RightArrow LeftArrow Insert Home End"),
    **_numbered(280, "PageUp PageDown " + _series("F", 1, 16)),
    **_numbered(300, "Numlock CapsLock ScrollLock RightShift LeftShift RightControl LeftControl"),
    **_numbered(307, "RightAlt LeftAlt RightCommand LeftCommand LeftWindows RightWindows AltGr"),
    **_numbered(315, "Help Print SysReq Break Menu"),
    **_numbered(323, _series("Mouse", 0, 7)),
    **_numbered(330, _series("JoystickButton", 0, 20)),
    **_numbered(350, " ".join(_series(f"Joystick{pad}Button", 0, 20) for pad in range(1, 9))),
}
KEY_NAMES = {code: name for name, code in KEY_CODES.items()}

_SIGNS = {chr(code): name for name, code in KEY_CODES.items() if 32 < code < 127}
_KEYPAD = {"+": "Plus", "-": "Minus", "*": "Multiply", "/": "Divide", ".": "Period"}
_SPELLINGS = {
    **{name.lower(): name for name in KEY_CODES if name != "None"},
    **_SIGNS,
    **{side.lower(): f"{side}Arrow" for side in ("Up", "Down", "Left", "Right")},
    **{f"[{sign}]": f"Keypad{name}" for sign, name in _KEYPAD.items()},
    **{f"[{digit}]": f"Keypad{digit}" for digit in range(10)},
    **{f"digit{digit}": f"Alpha{digit}" for digit in range(10)},
    "enter": "Return",
    "shift": "LeftShift",
    "ctrl": "LeftControl",
    "alt": "LeftAlt",
    "leftbutton": "Mouse0",
    "rightbutton": "Mouse1",
    "middlebutton": "Mouse2",
}
_WORDS = {"ctrl": "control", "cmd": "command", "meta": "command", "numpad": "keypad"}


def key_named(text: str) -> str | None:
    """The KeyCode's name for "left shift", "leftCtrl", "[4]", "digit1" and the like."""
    plain = text.replace(" ", "").lower()
    spelled_out = re.sub("|".join(_WORDS), lambda word: _WORDS[word[0]], plain)
    return _SPELLINGS.get(plain) or _SPELLINGS.get(spelled_out)
