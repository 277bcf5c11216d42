"""Room on Python's own stack, for a compiler's deep calls."""

from collections.abc import Callable


def with_large_frame(function: Callable[[], None]) -> Callable[[], None]:
    """Python maps a new piece of its stack whenever a call runs past the end of the last one.

    It unmaps that on return, and the two can be a quarter of a compiler's time. The piece that
    holds one huge frame has room for all the calls beneath it.
    """
    function.__code__ = function.__code__.replace(co_stacksize=1 << 18)
    return function
