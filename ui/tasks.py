"""Work that runs off the window's thread, and reports back on it."""

import sys
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from workbench import InputError
from workbench.common.priority import cancel_check, give_way, waiting
from workbench.common.progress import Progress


class _CancelledError(Exception):
    pass


class _Relay(QObject):
    """It is never deleted, so a thread may use it while a window is being closed."""

    called = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.called.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, call: Callable[[], None]) -> None:
        call()


_relay = cache(_Relay)


@dataclass(eq=False)
class Task:
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    failed: Callable[[Exception], None] | None
    future: Future[Any] | None = None
    progress: float = 0.0
    is_cancelled: bool = False

    def report(self, progress: float) -> None:
        """Work that has reported once is ready to be stopped, also wherever it gives way."""
        cancel_check.set(self._check)
        give_way()
        self.progress = progress

    def _check(self) -> None:
        if self.is_cancelled:
            raise _CancelledError

    def cancel(self) -> None:
        """Work that is under way stops at its next report of progress."""
        self.is_cancelled = True
        if self.future:
            self.future.cancel()


class Tasks(QObject):
    """One task at a time, in order. The newest request for a key wins.

    Work starts once no request has come for `delay_ms`, so a value that is being dragged starts
    none. The main window stops all of its children of this class when it closes.
    """

    def __init__(self, parent: QObject, delay_ms: int = 0) -> None:
        super().__init__(parent)
        self.pending: dict[Hashable, Task] = {}
        self._pool: ThreadPoolExecutor | None = ThreadPoolExecutor(1, "tasks")
        self._relay = _relay()
        self._delay_ms, self._timer = delay_ms, QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._start)
        self.destroyed.connect(partial(_abandon, self.pending, self._pool))

    def submit(
        self,
        key: Hashable,
        work: Callable[[Progress], Any],
        done: Callable[[Any], None] = lambda _: None,
        failed: Callable[[Exception], None] | None = None,
    ) -> Task:
        """An error that is not bad input, or that has no `failed`, is also reported as a fault."""
        self.cancel(key)
        task = Task(work, done, failed)
        if self._pool:
            self.pending[key] = task
            if self._delay_ms:
                self._timer.start(self._delay_ms)
            else:
                self._start()
        return task

    def skip_delay(self) -> None:
        """What is waiting starts once the present event has been handled."""
        if self._timer.isActive():
            self._timer.start(0)

    def cancel(self, *keys: Hashable) -> None:
        for key in keys:
            if task := self.pending.pop(key, None):
                task.cancel()

    def wait_for(self, key: Hashable, seconds: float | None = None) -> None:
        """Blocks the window, and delivers the result if it comes in time."""
        self._start()
        if (task := self.pending.get(key)) and task.future:
            with waiting():
                is_done = wait([task.future], seconds).done
            if is_done:
                self._deliver(key, task)

    def stop(self, *, waits: bool = True) -> None:
        self._timer.stop()
        self.cancel(*self.pending)
        if self._pool:
            self._pool.shutdown(waits)
        self._pool = None

    def _start(self) -> None:
        for key, task in self.pending.items():
            if self._pool and not task.future:
                task.future = self._pool.submit(Context().run, task.work, task.report)
                task.future.add_done_callback(partial(self._hand_back, key, task))

    def _hand_back(self, key: Hashable, task: Task, _: object) -> None:
        if not task.is_cancelled:
            with suppress(RuntimeError):  # Qt has gone, for the program is ending.
                self._relay.called.emit(partial(self._deliver, key, task))

    def _deliver(self, key: Hashable, task: Task) -> None:
        if self.pending.get(key) is not task or not task.future:
            return
        del self.pending[key]
        if not isinstance(error := task.future.exception(), Exception):
            task.done(task.future.result())
            return
        if task.failed:
            task.failed(error)
        if not (task.failed and isinstance(error, InputError)):
            sys.excepthook(type(error), error, error.__traceback__)


def _abandon(pending: dict[Hashable, Task], pool: ThreadPoolExecutor) -> None:
    while pending:
        pending.popitem()[1].cancel()
    pool.shutdown(wait=False)
