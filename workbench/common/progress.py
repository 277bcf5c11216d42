"""Telling a caller how far a long job has come."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

# Called with a fraction from 0 to 1. It cancels the work by raising an exception.
Progress = Callable[[float], None]
_Item = TypeVar("_Item")


def share_of(progress: Progress | None, start: float, end: float) -> Progress:
    """The progress of one stage, which takes the whole from `start` to `end`."""

    def report(done: float) -> None:
        if progress:
            progress(min(start + (end - start) * done, end))

    return report


def never_falling(progress: Progress | None) -> Progress:
    """Lets work of unknown length report 0, only to give the caller a chance to cancel."""
    most = 0.0

    def report(done: float) -> None:
        nonlocal most
        most = max(most, done)
        if progress:
            progress(most)

    return report


def tracked(
    items: Collection[_Item], progress: Progress | None, every: int = 500
) -> Iterator[_Item]:
    for index, item in enumerate(items):
        if progress and index % every == 0:
            progress(index / len(items))
        yield item
