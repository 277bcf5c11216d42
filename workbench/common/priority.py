"""Lets the window's thread go first, and stops other threads' work that is no longer wanted.

Python's threads take turns, so three at work would make a slow frame four times as slow.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from threading import Event, Lock, current_thread, main_thread
from time import monotonic, sleep

BEAT_SECONDS = 0.05
LATE_SECONDS = 0.12
LONGEST_SECONDS = 1.2  # A window that is later than this may be waiting for the very same work.
_last_beat = inf  # With no window, it is never late.
closing = Event()
# It raises if this thread's work has been cancelled.
cancel_check: ContextVar[Callable[[], None]] = ContextVar("cancel_check", default=lambda: None)


class ClosingError(BaseException):
    """Not an Exception, which a compile would catch and keep as the scripts' own failure."""


def beat() -> None:
    """For the window's event loop to call every `BEAT_SECONDS`."""
    global _last_beat
    _last_beat = monotonic()


def _must_give_way() -> bool:
    is_late = LATE_SECONDS < monotonic() - _last_beat < LONGEST_SECONDS
    return is_late and current_thread() is not main_thread()


def give_way() -> None:
    """Long work calls this often, and sleeps in it for as long as the window is late."""
    if current_thread() is main_thread():
        return
    while not closing.is_set() and _must_give_way():
        sleep(0.01)
    if closing.is_set():
        raise ClosingError
    cancel_check.get()()


@contextmanager
def window_first(lock: Lock) -> Iterator[None]:
    """Holds the lock. A late window does not wait behind the threads that asked for it earlier."""
    while True:
        give_way()
        with lock:
            if not _must_give_way():
                yield
                return


@contextmanager
def waiting() -> Iterator[None]:
    """While the window's thread waits for another, none gives way to it."""
    global _last_beat
    if _last_beat == inf or current_thread() is not main_thread():
        yield
        return
    _last_beat = inf
    try:
        yield
    finally:
        beat()
