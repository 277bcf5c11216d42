"""The least and the most that a whole number can be, going by how it was worked out.

It holds whatever the user edits or pins, and shows where a loop up to a count must end.
"""

from collections.abc import Sequence

from physics.vm.operations import Op

Span = tuple[float, float]
ANY_INT: Span = (-(2.0**31), 2.0**31 - 1)


def span_after(op: Op, spans: Sequence[Span | None]) -> Span:
    """Of an op that gives an int. An operand that is no int or bool has no span."""
    given = [each for each in spans[op in (Op.SELECT, Op.LOOKUP) :] if each]
    if None in spans:
        return ANY_INT
    (low, high), (other_low, other_high) = given[0], given[-1]
    match op:
        case Op.SELECT | Op.LOOKUP | Op.MOVE | Op.WRAP32:
            low, high = min(each[0] for each in given), max(each[1] for each in given)
        case Op.ADD:
            low, high = low + other_low, high + other_high
        case Op.SUBTRACT:
            low, high = low - other_high, high - other_low
        case Op.MIN:
            low, high = min(low, other_low), min(high, other_high)
        case Op.MAX:
            low, high = max(low, other_low), max(high, other_high)
        case Op.BIT_AND if other_low >= 0:
            low, high = 0, other_high
        case Op.REMAINDER if other_low > 0:
            low, high = 0 if low >= 0 else 1 - other_high, other_high - 1
        case _:
            return ANY_INT
    return (low, high) if low >= ANY_INT[0] and high <= ANY_INT[1] else ANY_INT
