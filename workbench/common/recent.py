"""A cache for values that are worked out where they are asked for."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, Generic, TypeVar

_Kept = TypeVar("_Kept")


class Recent(Generic[_Kept]):
    """A small cache that threads share. Two of them may work out the same value."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, Lock()
        self._kept: dict[Hashable, _Kept] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            return Recent, (self._size,), {"_kept": dict(self._kept)}

    def kept(self, key: Hashable) -> _Kept | None:
        with self._lock:
            return self._kept.get(key)

    def get(self, key: Hashable, make: Callable[[], _Kept]) -> _Kept:
        with self._lock:
            if key in self._kept:
                self._kept[key] = found = self._kept.pop(key)
                return found
        made = make()
        with self._lock:
            self._kept[key] = made
            if len(self._kept) > self._size:
                del self._kept[next(iter(self._kept))]
        return made
