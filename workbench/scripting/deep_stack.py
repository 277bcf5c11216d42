"""Deeply nested C# needs more stack than a thread has, and running out of it is a crash."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import wraps
from typing import ParamSpec, TypeVar

import numpy as np

from physics.core.frames import with_large_frame

_STACK_BYTES = 64 << 20  # Enough for Python's recursion limit to be reached first.
_STARTING = threading.Lock()
Given = ParamSpec("Given")
Result = TypeVar("Result")


def on_deep_stack(function: Callable[Given, Result]) -> Callable[Given, Result]:
    @wraps(function)
    def call(*args: Given.args, **kwargs: Given.kwargs) -> Result:
        outcome, errors = Future[Result](), np.geterr()

        @with_large_frame
        def work() -> None:
            try:
                with np.errstate(**errors):
                    outcome.set_result(function(*args, **kwargs))
            except BaseException as error:
                outcome.set_exception(error)

        with _STARTING:
            usual = threading.stack_size(_STACK_BYTES)
            try:
                # A daemon, so that Ctrl+C does not wait for it.
                threading.Thread(target=work, name="compiler", daemon=True).start()
            finally:
                threading.stack_size(usual)
        return outcome.result()

    return call
