"""Measuring many cars at once, on every core.

A quarter or more of a test's time is Python, so threads cannot keep many cores busy. Processes
can, but take seconds to start. Work therefore begins on threads, and moves over if it lasts.
"""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from functools import partial
from threading import Thread
from time import monotonic
from typing import Any, Protocol, TypeVar

from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.sim import engine
from workbench.analysis.manoeuvres.trial import HUNDRED
from workbench.analysis.measures import Measured, measure
from workbench.common.progress import Progress

MOST_THREADS = 2
MOST_PROCESSES = 61  # Windows allows no more.
MOST_A_CORE = 4  # More would only take memory.
AHEAD = 4  # Cars in flight for each worker, so that one slow car leaves no worker idle.
POLL_SECONDS = 0.05
Item = TypeVar("Item")
Result = TypeVar("Result")


class Pool(Protocol):
    """This computer's `Workers`, or a cluster."""

    def submit(self, work: Callable[..., Any], /, *arguments: Any) -> Any:
        """Gives a future."""

    def size(self) -> int:
        """How many cars it can run at once."""


def in_order(
    pool: Pool,
    work: Callable[[Item], Result],
    items: Iterable[Item],
    progress: Progress | None = None,
) -> Iterator[Result]:
    """Only a few items are in memory at a time. `progress` is called often with 0, to cancel."""
    flying: deque[Any] = deque()

    def oldest() -> Any:
        future = flying.popleft()
        while progress:
            progress(0.0)
            if wait([future], POLL_SECONDS).done:
                break
        return future.result()

    for item in items:
        flying.append(pool.submit(work, item))
        while len(flying) >= AHEAD * max(pool.size(), 1):  # A cluster may start empty.
            yield oldest()
    while flying:
        yield oldest()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Use it in a `with`. Leaving that drops the work that has not started, and does not wait."""

    def __init__(self, count: int | None = None, processes_after: float = 1.0) -> None:
        if count is not None and count < 1:
            raise InputError(f"there are {count} workers; use 1 or more")
        self.count = min(count or cores(), MOST_A_CORE * cores(), MOST_PROCESSES)
        self._threads = ThreadPoolExecutor(min(self.count, MOST_THREADS), "tuning")
        self._processes: ProcessPoolExecutor | None = None
        self._started: list[Future[None]] = []
        self._switch_time = monotonic() + processes_after

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        for pool in filter(None, (self._threads, self._processes)):
            pool.shutdown(wait=False, cancel_futures=True)

    @property
    def uses_processes(self) -> bool:
        return any(each.done() and not each.exception() for each in self._started)

    def measured(
        self,
        vehicles: Iterable[Vehicle],
        names: Sequence[str],
        progress: Progress | None = None,
        test_speed: float = HUNDRED,
    ) -> Iterator[Measured]:
        return in_order(
            self, partial(_measure, names=names, test_speed=test_speed), vehicles, progress
        )

    def submit(self, work: Callable[..., Any], /, *arguments: Any) -> Future[Any]:
        return self._pool().submit(work, *arguments)

    def size(self) -> int:
        return self.count

    def _pool(self) -> Executor:
        if self.count > MOST_THREADS and not self._processes and monotonic() >= self._switch_time:
            with ThreadPoolExecutor(1) as starter:
                starter.submit(self._start_processes).result()
        return self._processes if self._processes and self.uses_processes else self._threads

    def _start_processes(self) -> None:
        """On a thread of its own, where Ctrl+C cannot leave a process half started."""
        # A fork would copy the locks that other threads hold.
        context = multiprocessing.get_context("spawn")
        self._processes = ProcessPoolExecutor(self.count, context, _start_process)
        # The processes inherit this, and so are deaf to Ctrl+C during their imports too.
        # It comes after the pool is made, for that unblocks the signal.
        if hasattr(signal, "pthread_sigmask"):
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        self._started = [self._processes.submit(engine.warm_up) for _ in range(self.count)]


def _measure(vehicle: Vehicle, names: Sequence[str], test_speed: float) -> Measured:
    try:
        return measure(vehicle, names, test_speed)
    except (ArithmeticError, ValueError, LookupError) as error:  # One car must not end a search.
        return Measured(dict.fromkeys(names), dict.fromkeys(names, f"could not be tested: {error}"))


def _start_process() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to answer.
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
