"""Reads the first gamepad through SDL, whenever one is plugged in."""

from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from ui.sdl import start_sdl
from workbench.driving.pad import STICK_DEAD_ZONE, TRIGGER_DEAD_ZONE, PadState, past_dead_zone

POLL_MILLISECONDS = 10
SEARCH_MILLISECONDS = 250  # While there is no pad.
FULL_TRAVEL = 32767
ACTIONS = {"Y": "next_camera", "X": "x_ray", "BACK": "reset", "START": "pause"}  # By SDL's names.
PAD_HELP = {
    "Right trigger": "Accelerate",
    "Left trigger": "Brake, then reverse",
    "Left stick": "Steer",
    "A": "Handbrake",
    "Right, left bumper": "Shift up, down",
}


class Gamepad(QObject):
    moved = Signal(object)  # The new state.
    pressed = Signal(str)  # An action's id.
    noted = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.state = PadState()
        self._sdl: Any = None
        self._pad: Any = None
        self._down: set[str] = set()
        self._timer = QTimer(self)
        self._timer.timeout.connect(self.poll)

    def start(self, after_seconds: float) -> None:
        self._timer.start(round(1000 * after_seconds))

    def stop(self) -> None:
        self._timer.stop()
        if self._sdl:
            self._close()
            self._sdl.SDL_QuitSubSystem(self._sdl.SDL_INIT_GAMECONTROLLER)
            self._sdl = None

    def poll(self) -> None:
        if not (self._sdl or self._load()):
            self._timer.stop()
            return
        self._sdl.SDL_GameControllerUpdate()
        self._follow_plugs()
        # The same pad may be driving the user's game in another window.
        is_ours = self._pad and QApplication.activeWindow()
        state = self._read() if is_ours else PadState()
        if state != self.state:
            self.state = state
            self.moved.emit(state)
        before, self._down = self._down, set(filter(self._button, ACTIONS)) if is_ours else set()
        for button in self._down - before:
            self.pressed.emit(ACTIONS[button])

    def _load(self) -> bool:
        if sdl := start_sdl("GAMECONTROLLER"):
            self._sdl = sdl
            sdl.SDL_JoystickEventState(sdl.SDL_IGNORE)  # Nothing would empty SDL's queue.
            sdl.SDL_GameControllerEventState(sdl.SDL_IGNORE)
            self._timer.setInterval(SEARCH_MILLISECONDS)
        return bool(sdl)

    def _follow_plugs(self) -> None:
        sdl = self._sdl
        if self._pad and not sdl.SDL_GameControllerGetAttached(self._pad):
            self._close()
            self._timer.setInterval(SEARCH_MILLISECONDS)
            self.noted.emit("The gamepad was unplugged.")
        if self._pad:
            return
        pads = map(sdl.SDL_GameControllerOpen, range(sdl.SDL_NumJoysticks()))
        self._pad = next(filter(None, pads), None)
        if self._pad:
            self._timer.setInterval(POLL_MILLISECONDS)
            name = (sdl.SDL_GameControllerName(self._pad) or b"A gamepad").decode(errors="replace")
            self.noted.emit(f"{name} is ready to drive. F1 lists its buttons.")

    def _close(self) -> None:
        if self._pad:
            self._sdl.SDL_GameControllerClose(self._pad)
        self._pad = None

    def _read(self) -> PadState:
        return PadState(
            ahead=self._axis("TRIGGERRIGHT", TRIGGER_DEAD_ZONE),
            back=self._axis("TRIGGERLEFT", TRIGGER_DEAD_ZONE),
            steer=self._axis("LEFTX", STICK_DEAD_ZONE),
            handbrake=self._button("A"),
            shift=self._button("RIGHTSHOULDER") - self._button("LEFTSHOULDER"),
        )

    def _axis(self, name: str, dead_zone: float) -> float:
        axis = getattr(self._sdl, f"SDL_CONTROLLER_AXIS_{name}")
        travel = self._sdl.SDL_GameControllerGetAxis(self._pad, axis) / FULL_TRAVEL
        return past_dead_zone(travel, dead_zone)

    def _button(self, name: str) -> int:
        button = getattr(self._sdl, f"SDL_CONTROLLER_BUTTON_{name}")
        return int(self._sdl.SDL_GameControllerGetButton(self._pad, button))
