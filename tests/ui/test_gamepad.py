import sys

import pytest

from tests.ui.reading import hint
from ui.driving.gamepad import Gamepad
from ui.sdl import start_sdl
from workbench.driving.pad import STICK_DEAD_ZONE


class VirtualPad:
    def __init__(self, reader):
        self.sdl, self._reader = start_sdl("GAMECONTROLLER"), reader
        kind = self.sdl.SDL_JOYSTICK_TYPE_GAMECONTROLLER
        self._index = self.sdl.SDL_JoystickAttachVirtual(kind, 6, 15, 0)
        self._stick = self.sdl.SDL_JoystickOpen(self._index)
        self.move(LEFTX=0, TRIGGERLEFT=0, TRIGGERRIGHT=0)

    def move(self, **axes):
        for name, value in axes.items():
            travel = 2 * value - 1 if "TRIGGER" in name else value
            axis = getattr(self.sdl, f"SDL_CONTROLLER_AXIS_{name}")
            self.sdl.SDL_JoystickSetVirtualAxis(self._stick, axis, round(32767 * travel))
        self._reader.poll()

    def hold(self, name, is_down=True):
        button = getattr(self.sdl, f"SDL_CONTROLLER_BUTTON_{name}")
        self.sdl.SDL_JoystickSetVirtualButton(self._stick, button, is_down)
        self._reader.poll()

    def tap(self, name):
        self.hold(name)
        self._reader.poll()
        self.hold(name, False)

    def unplug(self):
        self.sdl.SDL_JoystickClose(self._stick)
        self.sdl.SDL_JoystickDetachVirtual(self._index)
        self.sdl.SDL_QuitSubSystem(self.sdl.SDL_INIT_GAMECONTROLLER)


def test_a_gamepad_is_plugged_in_drives_shares_with_the_keys_and_lets_go(window, user):
    def controls(*keys, seconds=0.02):
        return {
            name: values[-1]
            for name, values in user.drive(seconds, *keys).items()
            if values.ndim == 1
        }

    window.live.gamepad.poll()
    pad = VirtualPad(window.live.gamepad)
    assert "ready to drive" in window.statusBar().currentMessage()
    pad.move(LEFTX=0.1, TRIGGERRIGHT=0.03)
    assert (controls()["steer"], controls()["throttle"]) == (0, 0)

    pad.move(LEFTX=-(1 + STICK_DEAD_ZONE) / 2, TRIGGERRIGHT=1)
    first = controls()  # No ramp: it is all there in one step.
    assert (first["steer"], first["throttle"]) == pytest.approx((-0.5, 1), abs=1e-3)
    assert controls("D", seconds=1.0)["steer"] > 0
    assert controls()["steer"] == first["steer"]

    pad.move(LEFTX=0, TRIGGERRIGHT=0)
    assert controls(seconds=0.02)["throttle"] == 0
    pad.tap("RIGHTSHOULDER")
    assert [controls()["shift"] for _ in range(2)] == [1, 0]
    resets = window.live.drive.resets
    pad.tap("BACK")
    pad.tap("Y")
    assert window.live.drive.resets == resets + 1
    assert "Bonnet" in hint(window)

    pad.move(TRIGGERLEFT=1)
    assert controls(seconds=1.0)["forward_speed"] < -0.5
    pad.hold("A")
    assert controls()["handbrake"] == 1
    pad.unplug()
    user.wait_until(lambda: "unplugged" in window.statusBar().currentMessage())
    assert (controls()["throttle"], controls()["handbrake"]) == (0, 0)


def test_without_sdl_there_is_no_pad_and_no_error(qapp, monkeypatch):
    monkeypatch.setitem(sys.modules, "sdl2", None)
    pad = Gamepad(qapp)
    pad.poll()
    pad.stop()
    assert not any(pad.state)
