"""What each op works out. The compiler folds constants with the same function as the machine."""

from enum import IntEnum, auto

import numpy as np

from physics.core.compiling import kernel, separate_kernel

_LARGEST_WHOLE = 2.0**62


class Op(IntEnum):
    """Registers are doubles. A condition is 0 or 1. Saved runs store these by name."""

    # On float: the result is rounded to 32 bits.
    ADD32 = 0
    SUBTRACT32 = auto()
    MULTIPLY32 = auto()
    DIVIDE32 = auto()
    ROUND32 = auto()
    MOVE = auto()
    SELECT = auto()  # b if a else c
    LESS = auto()
    LESS_EQUAL = auto()
    EQUAL = auto()
    AND = auto()
    OR = auto()
    NOT = auto()
    NEGATE = auto()
    ABS = auto()
    MIN = auto()  # a if a < b else b, as in Mathf.
    MAX = auto()
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    REMAINDER = auto()  # With the sign of a.
    SQRT = auto()
    TRUNCATE = auto()
    FLOOR = auto()
    CEILING = auto()
    ROUND_EVEN = auto()
    # On whole numbers.
    WRAP32 = auto()  # Truncates, and overflows as an int does.
    MULTIPLY_INT = auto()
    BIT_AND = auto()
    BIT_OR = auto()
    BIT_XOR = auto()
    SHIFT_LEFT = auto()
    SHIFT_RIGHT = auto()
    SIN = auto()
    COS = auto()
    TAN = auto()
    ASIN = auto()
    ACOS = auto()
    ATAN2 = auto()
    TANH = auto()
    POWER = auto()
    EXP = auto()
    LOG = auto()
    # These take b registers, which the program's operands list from index a on.
    LOOKUP = auto()  # An index, which is clamped, and then the table.
    CURVE = auto()  # See curves.py.
    CAST = auto()  # From CAST_OPERANDS into CAST_RESULTS, which follow one another.


# The direction is a unit vector or zero, and a ray has a radius of 0.
CAST_OPERANDS = ("x", "y", "z", "direction_x", "direction_y", "direction_z", "reach", "radius")
# All are 0 for a miss. The frictions are those of the surface's physics material.
CAST_RESULTS = (
    *("is_hit", "distance", "normal_x", "normal_y", "normal_z"),
    *("dynamic_friction", "static_friction"),
)
# A cast may take a layer mask as well, and then it also gives these. Only a scene has layers.
LABELS = ("layer", "tag")  # The tag is its `number_of_tag`.


def cast_results(operands: int) -> int:
    return len(CAST_RESULTS) + (len(LABELS) if operands > len(CAST_OPERANDS) else 0)


@kernel
def single(value: float) -> float:
    return np.float64(np.float32(value))


@kernel
def _whole(value: float) -> int:
    """C# leaves a cast that is out of range open; on a desktop it gives the least int."""
    return int(value) if abs(value) < _LARGEST_WHOLE else -(1 << 31)


@kernel
def _wrapped(whole: int) -> int:
    return ((whole + (1 << 31)) & 0xFFFFFFFF) - (1 << 31)


@kernel
def calculate(op: int, a: float, b: float, c: float) -> float:
    """Any op before LOOKUP. Give it numpy's doubles, which do not raise on a division by 0."""
    # Ranges, since a jump table is mispredicted so often that it takes twice as long.
    if op < Op.MOVE:
        if op < Op.MULTIPLY32:
            return single(a + b if op == Op.ADD32 else a - b)
        if op < Op.DIVIDE32:
            return single(a * b)
        return single(a / b) if op == Op.DIVIDE32 else single(a)
    if op < Op.LESS:
        return a if op == Op.MOVE else b if a != 0.0 else c
    if op < Op.AND:
        if op < Op.LESS_EQUAL:
            return 1.0 if a < b else 0.0
        return 1.0 if (a <= b if op == Op.LESS_EQUAL else a == b) else 0.0
    if op < Op.NEGATE:
        if op < Op.OR:
            return b if a != 0.0 else 0.0
        if op < Op.NOT:
            return 1.0 if a != 0.0 else b
        return 1.0 if a == 0.0 else 0.0
    if op < Op.MIN:
        return -a if op == Op.NEGATE else abs(a)
    if op < Op.ADD:
        return a if (a < b if op == Op.MIN else a > b) else b
    if op < Op.MULTIPLY:
        return a + b if op == Op.ADD else a - b
    if op < Op.REMAINDER:
        return a * b if op == Op.MULTIPLY else a / b
    return _seldom(op, a, b)


@kernel
def _seldom(op: int, a: float, b: float) -> float:
    if op == Op.REMAINDER:
        # Each key takes one by 1 in each frame, and `fmod` is slow.
        return np.float64(np.copysign(a - np.trunc(a), a) if b == 1.0 else np.fmod(a, b))
    if op == Op.SQRT:
        return np.float64(np.sqrt(a))
    if op == Op.TRUNCATE:
        return np.float64(np.trunc(a))
    if op == Op.FLOOR:
        return np.float64(np.floor(a))
    if op == Op.CEILING:
        return np.float64(np.ceil(a))
    if op == Op.ROUND_EVEN:
        return np.float64(np.rint(a))
    if op <= Op.SHIFT_RIGHT:
        return float(_on_whole_numbers(op, _whole(a), _whole(b)))
    return _transcendental(op, a, b)


@kernel
def _on_whole_numbers(op: int, a: int, b: int) -> int:
    if op == Op.WRAP32:
        return _wrapped(a)
    if op == Op.MULTIPLY_INT:
        return _wrapped(_wrapped(a) * _wrapped(b))
    if op == Op.BIT_AND:
        return a & b
    if op == Op.BIT_OR:
        return a | b
    if op == Op.BIT_XOR:
        return a ^ b
    return _wrapped(_wrapped(a) << (b & 31)) if op == Op.SHIFT_LEFT else a >> (b & 31)


@separate_kernel
def _transcendental(op: int, a: float, b: float) -> float:
    if op == Op.SIN:
        return np.float64(np.sin(a))
    if op == Op.COS:
        return np.float64(np.cos(a))
    if op == Op.TAN:
        return np.float64(np.tan(a))
    if op == Op.ASIN:
        return np.float64(np.arcsin(a))
    if op == Op.ACOS:
        return np.float64(np.arccos(a))
    if op == Op.ATAN2:
        return np.float64(np.arctan2(a, b))
    if op == Op.TANH:
        return np.float64(np.tanh(a))
    if op == Op.POWER:
        return np.float64(np.power(a, b))
    return np.float64(np.exp(a) if op == Op.EXP else np.log(a))
