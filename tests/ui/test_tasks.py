import threading

import pytest
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from tests.ui.leaks import leaks
from ui.tasks import Tasks
from workbench import InputError
from workbench.common import priority
from workbench.common.priority import give_way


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


@pytest.mark.parametrize("has_reported", [True, False])
def test_work_that_has_reported_is_cancelled_where_it_gives_way(tasks, qtbot, has_reported):
    began, cancelled, ends = threading.Event(), threading.Event(), []

    def work(progress):
        if has_reported:
            progress(0.0)
        began.set()
        cancelled.wait()
        give_way()
        ends.append("first")

    tasks.submit("a", work)
    began.wait()
    tasks.submit("a", lambda _: give_way() or ends.append("second"))
    cancelled.set()
    qtbot.waitUntil(lambda: not tasks.pending)
    assert ends == (["second"] if has_reported else ["first", "second"])


def test_closing_the_window_lets_a_write_finish(window):
    ends = []

    def write(_):
        priority.closing.wait(0.5)
        give_way()
        ends.append("written")

    window.files["A"].start_job("Writing…", write, print, print, may_cancel=False)
    window.asks_before_closing = False
    window.close()
    assert ends == ["written"]
