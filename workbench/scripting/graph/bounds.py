"""What the limits of the controls settle: a key that nothing presses, a clamp that never acts."""

from collections.abc import Sequence
from math import inf

from physics.core.channels import Controls, channels_of
from physics.vm.operations import Op
from workbench.scripting.graph.nodes import Kind, Leaf, Node, Port, Stored

Bounds = tuple[float, float]
_PORTS: dict[str, Bounds] = {
    **{name: each.limits for name, each in channels_of(Controls).items() if each.limits},
    "frame_count": (0.0, 1e18),
}
_AS_THEY_ARE = (Op.MOVE, Leaf.MARK, Leaf.INPUT)


def bounds_of(node: Node, given: Sequence[Bounds | None]) -> Bounds | None:
    """From those of its arguments. A number that has bounds is never NaN."""
    op = node.op
    if op is Leaf.CONSTANT and node.known is not None:
        return (node.known, node.known) if abs(node.known) < inf else None
    if type(node.tag) is Port:
        return _PORTS.get(node.tag.name)
    if op in _AS_THEY_ARE and given and type(node.tag) is not Stored:
        return given[0]
    known = [each for each in given[op is Op.SELECT :] if each]
    if not known or len(known) < len(given) - (op is Op.SELECT):
        return (0.0, 1.0) if node.kind is Kind.BOOL else None
    (low, high), (other_low, other_high) = known[0], known[-1]
    match op:
        case Op.LESS:
            return float(high < other_low), float(low < other_high)
        case Op.SELECT:
            return min(low, other_low), max(high, other_high)
        case Op.MIN:
            return min(low, other_low), min(high, other_high)
        case Op.MAX:
            return max(low, other_low), max(high, other_high)
        case Op.NEGATE:
            return -high, -low
        case Op.REMAINDER if low >= 0.0 and other_low > 0.0:
            return 0.0, other_high
        case Op.MULTIPLY if min(low, other_low) >= 0.0 and high * other_high < inf:
            return low * other_low, high * other_high
    # Rounding to 32 bits keeps a number within small whole bounds.
    if all(abs(each) < 1e3 and each == int(each) for each in (low, high, other_low, other_high)):
        if op in (Op.ADD, Op.ADD32):
            return low + other_low, high + other_high
        if op in (Op.SUBTRACT, Op.SUBTRACT32):
            return low - other_high, high - other_low
        if op is Op.ROUND32:
            return low, high
    return (0.0, 1.0) if node.kind is Kind.BOOL else None


def only_argument(op: Op | Leaf, given: Sequence[Bounds | None]) -> int | None:
    """The argument of a least or a greatest that is always the result."""
    if (op is not Op.MIN and op is not Op.MAX) or not (given[0] and given[1]):
        return None
    for lower in (0, 1):
        if given[lower][1] <= given[1 - lower][0]:  # type: ignore[index]
            return lower if op is Op.MIN else 1 - lower
    return None
