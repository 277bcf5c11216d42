"""Driving keys go by their place on the keyboard, and can be rebound."""

import subprocess
import sys

import pytest

from tests.ui.app_process import xdotool
from ui.driving.bindings import KeyBindings
from ui.window.key_sheet import KeySheet
from workbench.driving.keyboard import Key

# X11's codes for the keys that a US keyboard marks W, A, S and D; and for C.
PLACES = {25: Key.ACCELERATE, 38: Key.LEFT, 39: Key.BRAKE, 40: Key.RIGHT}
C = 54


@pytest.fixture
def layout(request, qapp):
    subprocess.check_call(["setxkbmap", request.param])
    yield request.param
    subprocess.check_call(["setxkbmap", "us"])


@pytest.mark.skipif(sys.platform != "linux", reason="needs X11")
@pytest.mark.parametrize(
    ("layout", "names"), [("fr", "ZQSD"), ("ru", "ЦФЫВ"), ("us", "WASD")], indirect=["layout"]
)
def test_the_keys_in_wasds_places_drive_and_are_named_as_printed(window, user, layout, names):
    xdotool("key", 50)  # X takes a new layout to a device when that first types.
    subprocess.check_call(["setxkbmap", layout])
    for code, control in PLACES.items():
        xdotool("keydown", code)
        user.wait_until(lambda control=control: window.live.driving.held == {control})
        xdotool("keyup", code)
        user.wait_until(lambda: not window.live.driving.held)
    camera = window.view.camera
    xdotool("key", C)
    user.wait_until(lambda: window.view.camera is not camera)
    window.commands["keys"].trigger()
    buttons = window.findChild(KeySheet).buttons
    user.wait_until(lambda: "".join(buttons[k, 0].text() for k in PLACES.values()) == names)


def test_a_rebound_key_drives_wins_over_a_command_and_is_remembered(window, user):
    window.commands["keys"].trigger()
    sheet = window.findChild(KeySheet)
    user.wait_until(sheet.isActiveWindow)
    user.click(sheet.buttons[Key.ACCELERATE, 0])
    user.press("C")
    sheet.close()
    user.click(window.viewport)
    camera = window.view.camera
    assert user.drive(0.5, "C")["throttle"].max() > 0.5
    assert window.view.camera is camera
    assert user.drive(1, "W")["throttle"][-1] == 0
    assert KeyBindings(window).positions[Key.ACCELERATE] == ("C", "Up")
