"""Unity's numbers are 32-bit floats, however many digits a file spends on them."""

import numpy as np

LARGEST_FLOAT = float(np.finfo(np.float32).max)


def single(number: float) -> float:
    """The shortest decimal that is the same 32-bit float: .335000008 gives 0.335."""
    return float(np.format_float_scientific(_narrowed(number))) + 0.0  # No −0.


def computed(number: float) -> float:
    """As `single`, for a sum whose rounding may have left 1e-17 where it means 0."""
    return single(round(float(number), 12))


def spelled(number: float) -> str:
    """As current editors write it: the fewest digits, with an exponent only at the extremes."""
    if number == 0 or 1e-15 <= abs(number) < 1e15:
        return np.format_float_positional(_narrowed(number + 0.0), trim="-")
    return np.format_float_scientific(_narrowed(number), trim="-")


def _narrowed(number: float) -> np.float32:
    with np.errstate(over="ignore"):  # Too large becomes infinity, which callers reject.
        return np.float32(number)
