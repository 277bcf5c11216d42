import pytest
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from workbench.driving.keyboard import Key

MASS = "rigidbody.mass"


def is_let_go(user):
    return not user.drive(0.1)["throttle"].any()


@pytest.mark.parametrize("keys", [("W", "S", "A", "D"), ("Up", "Down", "Left", "Right")])
def test_keys_accelerate_steer_brake_and_reverse(user, keys):
    ahead, back, left, right = keys
    assert user.drive(2, ahead)["forward_speed"][-1] > 3
    assert user.drive(1, left)["yaw_rate"][-1] < -0.1
    assert user.drive(1, right)["yaw_rate"][-1] > 0.1
    run = user.drive(4, back)
    assert run["brake"].max() == 1
    assert run["forward_speed"][-1] < -0.5


def test_space_is_the_handbrake_and_r_resets(user):
    user.drive(2, "W")
    run = user.drive(0.5, "Space")
    assert run["handbrake"].all()
    assert run["rl_omega"][-1] == pytest.approx(0, abs=0.01)
    assert run["pz"][-1] > 2
    user.press("R")
    run = user.drive(0.1)
    assert (run["pz"][-1], run["speed"][-1]) == pytest.approx((0, 0), abs=0.01)


def test_the_car_runs_by_itself_until_paused_and_then_by_single_steps(window, user):
    drive = window.live.drive
    user.hold("W")
    user.press("P")
    user.wait_until(lambda: drive.run()["speed"][-1] > 0.5)
    user.press("P")
    steps = len(drive.history)
    user.press(".", ".")
    assert len(drive.history) == steps + 2


def test_a_field_lets_the_keys_go_and_is_not_filled_by_one_still_held(user):
    user.hold("W")
    user.repeat("w")
    assert not is_let_go(user)
    user.click(user.find(MASS))
    user.repeat("w")
    assert is_let_go(user)
    assert user.find(MASS).text() == "1400"


def test_a_menu_lets_the_keys_go(window, user):
    user.hold("W")
    bar = window.top_bar.menus
    user.click(bar, bar.actionGeometry(bar.actions()[0]).center())
    menu = QApplication.activePopupWidget()
    assert is_let_go(user)
    menu.close()


def test_a_dialog_lets_the_keys_go(user):
    user.hold("W")
    user.will_answer("Cancel")
    user.press("Ctrl+O")
    assert is_let_go(user)


def test_a_dialog_lets_the_keys_go_before_it_has_the_focus(window, user):
    user.hold("W")
    dialog = QDialog(window, modal=True)
    dialog.show()
    dialog.hide()
    assert is_let_go(user)


def test_another_window_lets_the_keys_go(user, qtbot):
    user.hold("W")
    other = QWidget()
    qtbot.addWidget(other)
    other.show()
    other.activateWindow()
    user.wait_until(other.isActiveWindow)
    assert is_let_go(user)


def test_typing_never_drives_and_enter_gives_the_keys_back(window, user):
    drive = window.live.drive
    resets = drive.resets
    user.type_into(MASS, "wasd rp.")
    assert user.find(MASS).text() == "wasd rp."
    user.hold("W", "D", "Up", "Down", "Left", "Space")
    assert not drive.keyboard.held
    assert drive.resets == resets
    assert window.live.paused
    user.press("Return")
    user.hold("W")
    assert drive.keyboard.held == {Key.ACCELERATE}


def test_the_car_drives_on_while_a_slider_is_dragged_even_after_typing(window, user):
    user.click(user.find(MASS))
    slider = user.find(f"{MASS} slider")
    user.click(slider)
    user.hold("Up")
    user.drag(slider, slider.rect().center(), (10, 0))
    assert not is_let_go(user)
    user.release("Up")
    assert is_let_go(user)


def test_a_floating_inspector_gives_the_keys_back_too(window, user):
    dock = window.docks["Inspector"]
    dock.setFloating(True)
    dock.activateWindow()
    user.wait_until(lambda: QApplication.activeWindow() is dock)
    user.enter(MASS, "1500")
    assert user.drive(0.5, "W")["throttle"][-1] == 1
    assert user.find(MASS).text() == "1500"
    assert is_let_go(user)
