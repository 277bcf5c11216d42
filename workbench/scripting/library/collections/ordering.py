"""Sorting, also by keys that change in play."""

from collections.abc import Callable
from functools import cmp_to_key

from workbench.scripting.graph.nodes import FALSE, Kind, Node, constant
from workbench.scripting.library.collections.items import NONE, Entries, fixed, under
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.flow import merged
from workbench.scripting.runtime.values import Value

Precedes = Callable[[int, int], Node]  # Whether one entry must come before another, by index.


class _ChangesInPlay(Exception):
    pass


def is_less(run: Run, a: Value, b: Value) -> Node:
    if isinstance(a, str) and isinstance(b, str):
        return constant((a.casefold(), a.swapcase()) < (b.casefold(), b.swapcase()))
    if isinstance(a, Node) and isinstance(b, Node):
        return a < b
    return run.condition(run.operate("<", run.invoke(a, "CompareTo", b), NONE))


def ordered(run: Run, entries: Entries, precedes: Precedes) -> Entries:
    """Entries that tie keep their order."""

    def holds(condition: Node) -> bool:
        run.spend(1)
        condition = fixed(run, condition)
        if not condition.is_constant:
            raise _ChangesInPlay
        return bool(condition.known)

    def compare(a: int, b: int) -> int:
        return -1 if holds(precedes(a, b)) else 0  # Python's sort asks only whether a < b.

    try:
        present = [i for i, (is_there, _) in enumerate(entries) if holds(is_there)]
        present.sort(key=cmp_to_key(compare))
    except _ChangesInPlay:
        return _by_rank(run, entries, precedes)
    return [entries[i] for i in present]


def _by_rank(run: Run, entries: Entries, precedes: Precedes) -> Entries:
    """An entry's place is the number of those that come before it."""
    run.spend(4 * len(entries) ** 2)
    ranks, count = [NONE] * len(entries), NONE
    for late, (is_there, _) in enumerate(entries):
        count += is_there.to(Kind.INT)
        for early in range(late):
            both = entries[early][0] & is_there
            swaps = under(run, both, precedes, late, early) or FALSE
            ranks[early] += (both & swaps).to(Kind.INT)
            ranks[late] += (both & ~swaps).to(Kind.INT)
    result = []
    for place in range(len(entries)):
        value = None
        for (is_there, each), rank in zip(entries, ranks, strict=True):
            value = merged(is_there & rank.equals(place), each, value)
        result.append((count > place, value))
    return result
