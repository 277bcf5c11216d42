"""Exceptions that nobody expected."""

import sys
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from ui.window import faults
from ui.window.faults import Faults, log_file


@pytest.fixture
def hooked(window, monkeypatch):
    """Each hook is put back afterwards."""
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    monkeypatch.setattr(faults, "QUIET_SECONDS", 0.0)
    return Faults(window)


class BadPaint(QWidget):
    painted = 0

    def paintEvent(self, event):
        self.painted += 1
        painter = QPainter(self)
        raise ValueError(f"<b>paint {painter.isActive()}")


def test_each_is_shown_once_and_logged_and_the_document_is_kept(window, user, hooked, qtbot):
    def show(cause, trouble):
        user.will_answer("OK")
        trouble()
        user.wait_until(lambda: not user.answers)
        assert cause in user.messages[-1]
        assert str(log_file()) in user.messages[-1]
        assert cause in log_file().read_text()

    hooked.install()
    user.enter("rigidbody.mass", "1500")
    show("ZeroDivisionError", lambda: QTimer.singleShot(0, lambda: 1 / 0))
    show("KeyError", threading.Thread(target=lambda: {}["thread"]).start)
    show(
        "IndexError",
        lambda: QTimer.singleShot(
            0, lambda: window.files["A"].start_job("", lambda _: [][0], print, print)
        ),
    )
    bad = BadPaint(window)
    show("ValueError: <b>paint True", bad.show)
    for _ in range(5):
        bad.update()
        qtbot.wait(10)
    bad.hide()

    assert bad.painted > 2
    assert len(user.messages) == 4
    assert log_file().read_text().count("Traceback") == 4
    assert window.document.car.value("rigidbody.mass") == 1500
    user.will_answer("OK")
    assert window.files["A"].save()


def test_a_burst_of_faults_gives_one_dialog_and_a_bounded_log(user, hooked, monkeypatch, qtbot):
    monkeypatch.setattr(faults, "LOG_BYTES", 2000)
    user.will_answer("OK")
    for number in range(50):
        kind = type(f"Fault{number}", (Exception,), {})
        hooked.report(kind, kind("x" * 200), None)
    user.wait_until(lambda: not user.answers)
    qtbot.wait(50)

    assert len(user.messages) == 1
    assert "Fault49" in log_file().read_text()
    assert sum(file.stat().st_size for file in log_file().parent.glob("errors.log*")) <= 4000
