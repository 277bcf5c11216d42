"""The Input System's devices. There is a keyboard and an idle mouse, and nothing else."""

from string import ascii_uppercase

from workbench.scripting.graph.nodes import FALSE, ZERO, Kind, Node
from workbench.scripting.library.input.buttons import Button, button, key
from workbench.scripting.library.input.key_names import key_named
from workbench.scripting.library.input.legacy import any_key
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.geometry import Vector2
from workbench.scripting.runtime.registry import Int, constants, enum, getter, method
from workbench.scripting.runtime.values import NULL, Object, Value

_KEYS = (
    *("None", "Space", "Enter", "Tab", "Backquote", "Quote", "Semicolon", "Comma", "Period"),
    *("Slash", "Backslash", "LeftBracket", "RightBracket", "Minus", "Equals", *ascii_uppercase),
    *(f"Digit{digit}" for digit in "1234567890"),
    *(f"{side}{name}" for name in ("Shift", "Alt", "Ctrl", "Meta") for side in ("Left", "Right")),
    *("ContextMenu", "Escape", "LeftArrow", "RightArrow", "UpArrow", "DownArrow", "Backspace"),
    *("PageDown", "PageUp", "Home", "End", "Insert", "Delete", "CapsLock", "NumLock"),
    *("PrintScreen", "ScrollLock", "Pause"),
    *(f"Numpad{n}" for n in ("Enter", "Divide", "Multiply", "Plus", "Minus", "Period", "Equals")),
    *(f"Numpad{digit}" for digit in range(10)),
    *(f"F{number}" for number in range(1, 13)),
)


class Keyboard(Object):
    type_names = ("Keyboard", "InputDevice")


class Mouse(Object):
    type_names = ("Mouse", "Pointer", "InputDevice")


class IdleStick(Object):
    type_names = ("Vector2Control",)


KEYBOARD, _IDLE = Keyboard(), IdleStick()
enum("Key", **{name: number for number, name in enumerate(_KEYS)})
constants("Keyboard", current=KEYBOARD)
constants("Mouse", current=Mouse())
for _absent in ("Gamepad", "Joystick", "Touchscreen", "Accelerometer", "Gyroscope"):
    constants(_absent, current=NULL)


def _control(run: Run, name: str) -> Button:
    found = key_named(name)
    return key(run, found) if found else button(run, "none", lambda: ZERO)


def _register_key(member: str, name: str) -> None:
    @getter(member)
    def control(run: Run, this: Object) -> Button:
        return _control(run, name)


for _name in (*_KEYS[1:], "Shift", "Ctrl", "Alt"):
    _register_key(f"Keyboard.{_name[0].lower()}{_name[1:]}Key", _name)
for _name in ("leftButton", "rightButton", "middleButton"):
    _register_key(f"Mouse.{_name}", _name)


@getter("Keyboard.item")
def key_by_number(run: Run, this: Keyboard, key: Int) -> Value:
    if (settled := run.settled(key)) is None:
        return run.unknown("A key that is chosen in play", "is taken as not pressed")
    return _control(run, _KEYS[int(settled)] if 0 <= settled < len(_KEYS) else "None")


@getter("Keyboard.anyKey")
def any_of_them(run: Run, this: Keyboard) -> Button:
    return any_key(run)


@getter("ButtonControl.isPressed")
@method("ButtonControl.IsPressed", "ButtonControl.IsActuated")
def is_pressed(this: Button) -> Node:
    return this.is_held


@getter("ButtonControl.wasPressedThisFrame")
def was_pressed(this: Button) -> Node:
    return this.went_down


@getter("ButtonControl.wasReleasedThisFrame")
def was_released(this: Button) -> Node:
    return this.went_up


@getter("ButtonControl.value")
@method("ButtonControl.ReadValue")
def level(this: Button) -> Node:
    return this.is_held.to(Kind.FLOAT)


@getter("Mouse.position", "Mouse.delta", "Mouse.scroll")
def idle_stick(this: Mouse) -> IdleStick:
    return _IDLE


@getter("Vector2Control.value")
@method("Vector2Control.ReadValue")
def no_movement(this: IdleStick) -> Vector2:
    return Vector2(ZERO, ZERO)


@method("Vector2Control.IsActuated")
def is_moved(this: IdleStick) -> Node:
    return FALSE
