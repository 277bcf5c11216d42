"""Opens the scripted buggy in the window, and waits for its scripts."""

from ui.tasks import Tasks

TORQUE, PULL, GRIP = "scripts.Buggy.torque", "scripts.Buggy.pull", "scripts.Tyre.*.grip"


def settle(user):
    """Until each drive has its car as it is, and the verdict on that is in."""
    window = user.window

    def is_settled(slot):
        return slot.drive.vehicle == slot.scripts.judged == slot.document.vehicle

    user.wait_until(
        lambda: not window.inspected.is_compiling and all(map(is_settled, window.session.slots))
    )


def opened(user, path):
    for tasks in user.window.doctor.findChildren(Tasks):  # They would only slow the test.
        tasks.stop()
    before = user.window.document.opened
    user.window.files["A"].open(path)
    user.wait_until(lambda: user.window.document.opened != before)
    settle(user)
    return path


def rear_torque(user):
    """With the throttle fully down, and at a speed where the curve is still 1 within 0.1 %."""
    user.window.live.reset()
    return user.drive(0.4, "W")["rl_motor_torque"][-1]
