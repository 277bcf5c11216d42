"""The viewport's keys and handles, the gamepad and the key sheet, through the whole window."""

import sys

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from physics.car.paths import resolved
from ui.driving import live
from ui.driving.gamepad import Gamepad
from ui.sdl import start_sdl
from ui.window.key_sheet import KeySheet
from workbench.driving.pad import STICK_DEAD_ZONE
from workbench.session import driving


def hint(window):
    return window.viewport.findChild(QLabel, "hint").text()


def test_keys_change_the_view_and_list_themselves(window, user):
    for camera in ("Bonnet", "Top", "Orbit", "Chase"):
        user.press("C")
        assert f"{camera} camera" in hint(window)
        assert window.commands[camera.lower()].isChecked()
    framed = window.viewport.lens().pixel((0, 0, 0))
    QTest.mousePress(window.viewport, Qt.MiddleButton, pos=QPoint(50, 100))
    QTest.mouseMove(window.viewport, QPoint(150, 100))
    QTest.mouseRelease(window.viewport, Qt.MiddleButton, pos=QPoint(150, 100))
    assert window.viewport.lens().pixel((0, 0, 0))[0] > framed[0] + 50
    user.press("F")
    assert window.viewport.lens().pixel((0, 0, 0)) == pytest.approx(framed)

    for key in ("F1", "?"):
        user.press(key)
        sheet = window.findChild(KeySheet)
        assert sheet.isVisible()
        sheet.close()
        window.activateWindow()
        user.wait_until(window.isActiveWindow)
    texts = [label.text() for label in sheet.findChildren(QLabel)]
    for keys, meaning in {"T": "Slow Motion", "Middle drag": "Pan"}.items():
        assert texts[texts.index(keys) + 1] == meaning
    assert "Left trigger" in texts


def test_dragging_the_centre_of_mass_is_one_undo_step_and_esc_cancels(window, user):
    document, viewport = window.document, window.viewport
    document.edit({"rigidbody.automatic_center_of_mass": True}, "Automatic")
    before = document.vehicle
    centre = resolved(before).rigidbody.center_of_mass
    user.press("X")
    ball = QPointF(*viewport.lens().pixel(centre)).toPoint()
    user.click(viewport, ball)
    assert "Center Of Mass" in hint(window)

    def cancel():
        assert document.vehicle != before
        user.press("Esc")

    user.drag(viewport, ball - QPoint(0, 35), (0, -10), meanwhile=cancel)
    assert document.vehicle == before

    user.drag(viewport, ball - QPoint(0, 35), (0, -10))
    x, y, z = window.live.drive.vehicle.rigidbody.center_of_mass
    assert (x, z) == pytest.approx((centre.x, centre.z))
    assert y > centre.y + 0.1
    assert f"Y {y:.3f}" in hint(window)
    assert not document.vehicle.rigidbody.automatic_center_of_mass
    assert [step.label for step in document.undo_steps] == ["Automatic", "Move Center Of Mass"]
    user.press("Ctrl+Z")
    assert document.vehicle == before


def test_slow_motion_slows_the_cars_clock_and_lowers_its_sound(window, user, monkeypatch):
    now, tones = [driving.perf_counter()], []
    monkeypatch.setattr(driving, "perf_counter", lambda: now[0])
    monkeypatch.setattr(live.Speaker, "play", lambda self, tone: tones.append(tone))

    def one_second():
        start = window.live.drive.engine.state.time
        now[0] += 1.0
        window.live.redraw()
        return window.live.drive.engine.state.time - start

    user.press("P", "T")
    assert one_second() == pytest.approx(0.25, abs=0.021)  # To within a step.
    assert tones[-1].pitch < 1.0
    user.choose(window.commands["tenth_speed"])
    assert one_second() == pytest.approx(0.1, abs=0.021)
    user.press("T")
    assert one_second() == pytest.approx(1.0, abs=0.021)
    assert tones[-1].pitch == 1.0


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
