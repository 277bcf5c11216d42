"""The way from Python into machine code.

Set NUMBA_DISABLE_JIT=1 to run the same source uncompiled, with bounds checks.
"""

import ctypes
import os
from array import array
from collections.abc import Callable
from threading import Lock
from typing import Any

import numpy as np

from physics.core import machine_code

_BYTE = np.dtype(np.uint8)
_bytes_in: Any = (ctypes.c_char * 0).from_buffer


class Entry:
    """A function that Python calls, compiled on its first call. It lets other threads run.

    It takes arrays, whole numbers and named tuples of those, and returns a whole number.
    """

    def __init__(self, function: Callable[..., int]) -> None:
        self.function, self.__module__ = function, function.__module__
        self.is_plain = os.environ.get("NUMBA_DISABLE_JIT", "0") != "0"
        self._loaded: dict[machine_code.Signature, Callable[[int], int]] = {}
        self._loading = Lock()

    def __reduce__(self) -> str:
        return self.function.__name__

    @property
    def is_ready(self) -> bool:
        """Whether it can run without compiling first."""
        return self.is_plain or bool(self._loaded) or machine_code.is_cached(self.function)

    def code_for(
        self, signature: machine_code.Signature, is_cancelled: Callable[[], bool]
    ) -> Callable[[int], int]:
        if signature not in self._loaded:
            with self._loading:
                if signature not in self._loaded:
                    code = machine_code.load(self.function, signature, is_cancelled)
                    self._loaded[signature] = code
        return self._loaded[signature]


class Call:
    """An entry with its first arguments, whose addresses are then looked up only once."""

    def __init__(self, entry: Entry, *first: Any) -> None:
        self._entry, self._first = entry, first
        self._kinds: list[Any] = []
        self._numbers: list[int] = []
        _flatten(first, self._kinds, self._numbers)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy's arrays are elsewhere."""
        return Call, (self._entry, *self._first)

    def __call__(self, *rest: Any, is_cancelled: Callable[[], bool] = lambda: False) -> int:
        """Raises `CancelledError` if it is cancelled while it waits for the compiler."""
        if self._entry.is_plain:
            with np.errstate(all="ignore"):
                return self._entry.function(*self._first, *rest)
        kinds, numbers = self._kinds.copy(), self._numbers.copy()
        _flatten(rest, kinds, numbers)
        table = array("q", numbers)
        return self._entry.code_for(tuple(kinds), is_cancelled)(table.buffer_info()[0])


def _flatten(values: tuple[Any, ...], kinds: list[Any], numbers: list[int]) -> None:
    """The numbers are each whole number, and each array's address and shape."""
    for value in values:
        if isinstance(value, np.ndarray):
            kinds.append((value.dtype, value.ndim))
            # Far quicker than `value.ctypes`, and it refuses an array that has gaps.
            address = value.size and ctypes.addressof(_bytes_in(np.frombuffer(value, _BYTE)))
            numbers += (address, *value.shape)
        elif isinstance(value, tuple):
            kinds.append(type(value))
            _flatten(value, kinds, numbers)
        else:
            kinds.append(bool if isinstance(value, bool | np.bool_) else int)
            numbers.append(int(value))
