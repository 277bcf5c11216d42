import threading

import pytest
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from tests.ui.conftest import leaks
from ui.tasks import Tasks
from workbench import InputError


@pytest.fixture
def tasks(qapp):
    parent = QObject()
    tasks = Tasks(parent)
    yield tasks
    tasks.stop()


def until_cancelled(began):
    def work(progress):
        began.set()
        while True:
            progress(0.5)

    return work


def test_the_newest_request_for_a_key_wins_and_other_keys_wait_their_turn(tasks, qtbot):
    results, began = [], threading.Event()
    tasks.submit("a", until_cancelled(began), results.append)
    tasks.submit("b", lambda _: "b", results.append)
    began.wait()
    tasks.submit("a", lambda _: threading.current_thread(), results.append)
    qtbot.waitUntil(lambda: not tasks.pending)
    assert results[0] == "b" and results[1] is not threading.main_thread() and len(results) == 2


def test_bad_input_goes_to_its_handler_and_a_fault_is_reported_too(tasks, qtbot):
    def fail(error):
        raise error

    errors = []
    with qtbot.captureExceptions() as faults:
        tasks.submit(1, lambda _: fail(InputError()), failed=errors.append)
        tasks.submit(2, lambda _: fail(KeyError()), failed=errors.append)
        qtbot.waitUntil(lambda: len(errors) == 2)
    assert [kind for kind, *_ in faults] == [KeyError]


def test_the_leak_check_sees_a_widget_and_a_running_timer(qapp):
    before = set(qapp.topLevelWidgets())
    widget, timer = QWidget(), QTimer()
    timer.start(1000)
    assert leaks(before, [timer]) == [repr(widget), repr(timer)]
    widget.deleteLater()
    timer.stop()
