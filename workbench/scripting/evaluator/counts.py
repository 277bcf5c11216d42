"""How long a collection can get in play, such as a queue that is cut back to its last five."""

from collections.abc import Iterator, Sequence

import numpy as np

from physics.vm.operations import Op
from workbench.scripting.evaluator.core import Core
from workbench.scripting.graph.marks import Read
from workbench.scripting.graph.nodes import Kind, Leaf, Node, folded

_MOST_WAYS = 64  # Through one frame or step, from one count.


class _Open(Exception):
    """Its one argument is a node whose value is needed, and that play decides."""


def highest_count(run: Core, name: str, start: Node, updates: Sequence[Node], limit: int) -> int:
    """Tries each count that the variable can reach. Gives the limit if it finds no lower one."""
    first = run.settled(start)
    reached = [] if first is None else [first]
    for count in reached:  # Which grows.
        for update in updates:
            for result in _results(run, update, name, count):
                if result is None or not 0 <= result < limit:
                    return limit
                reached += [result] * (result not in reached)
    return int(max(reached, default=limit))


def _results(run: Core, update: Node, name: str, count: float) -> Iterator[float | None]:
    """With each condition taken both ways."""
    ways: list[dict[Node, float]] = [{}]
    for _ in range(_MOST_WAYS):
        taken = ways.pop()
        try:
            yield _value(run, update, (name, count), dict(taken))
        except _Open as needed:
            condition = needed.args[0]
            if condition.kind is not Kind.BOOL:
                break
            ways += [taken | {condition: 0.0}, taken | {condition: 1.0}]
        if not ways:
            return
    yield None


def _value(run: Core, node: Node, given: tuple[str, float], found: dict[Node, float]) -> float:
    if node not in found:
        run.spend(1)
        found[node] = np.float64(_worked_out(run, node, given, found))
    return found[node]


def _worked_out(run: Core, node: Node, given: tuple[str, float], found: dict[Node, float]) -> float:
    op, args = node.op, node.args
    if op is Leaf.INPUT and getattr(node.tag, "name", "") == given[0]:
        return given[1]
    if node.is_constant or (node.known is not None and node.kind is not Kind.BOOL):
        return run.settled(node) or 0.0
    if op is Op.SELECT:
        return _value(run, args[1 if _value(run, args[0], given, found) else 2], given, found)
    if op is Leaf.MARK and not isinstance(node.tag, Read):
        return _value(run, args[0], given, found)
    if isinstance(op, Leaf) or node.kind > Kind.INT:
        raise _Open(node)
    try:
        return float(folded(op, [_value(run, each, given, found) for each in args]))
    except _Open as needed:
        is_comparison = node.kind is Kind.BOOL and needed.args[0].kind is not Kind.BOOL
        raise _Open(node if is_comparison else needed.args[0]) from None
