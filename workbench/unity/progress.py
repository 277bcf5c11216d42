"""Telling a caller how far a long read has come."""

from collections.abc import Callable

# Called with a fraction from 0 to 1. It cancels the work by raising an exception.
Progress = Callable[[float], None]


def share_of(progress: Progress | None, start: float, end: float) -> Progress:
    """The progress of one stage, which takes the whole from `start` to `end`."""

    def report(done: float) -> None:
        if progress:
            progress(min(start + (end - start) * done, end))

    return report
