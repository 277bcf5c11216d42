"""LINQ's operators that give one value."""

from collections.abc import Callable

from workbench.scripting.graph.marks import Severity
from workbench.scripting.graph.nodes import (
    FALSE,
    ONE,
    TRUE,
    Kind,
    Node,
    constant,
    least,
    most,
    select,
)
from workbench.scripting.library.collections.items import NONE, Entries, any_of, fixed, under
from workbench.scripting.library.collections.queries import (
    between,
    default_of,
    first_of,
    holds,
    matching,
    positions,
    results,
)
from workbench.scripting.library.mathf import number_of
from workbench.scripting.runtime.context import Iterable, Run
from workbench.scripting.runtime.flow import merged
from workbench.scripting.runtime.registry import Int, method
from workbench.scripting.runtime.values import Function, Value


def or_exception(run: Run, value: Value, what: str) -> Value:
    return run.unknown(what, "finds no item", Severity.EXCEPTION) if value is None else value


def until_found(run: Run, entries: Entries, predicate: Function | None) -> Entries:
    """As `matching`, but the predicate is not called after the first match."""
    if predicate is None:
        return entries
    is_found, found = FALSE, []
    for is_there, each in entries:
        answer = under(run, is_there & ~is_found, run.call, predicate, each)
        found.append((FALSE if answer is None else is_there & run.condition(answer), each))
        is_found |= found[-1][0]
    return found


@method("IEnumerable.Any", "List.Exists")
def any_match(run: Run, this: Iterable, predicate: Function | None = None) -> Node:
    return any_of([is_there for is_there, _ in until_found(run, this.entries(run), predicate)])


@method("IEnumerable.All", "List.TrueForAll")
def all_match(run: Run, this: Iterable, predicate: Function) -> Node:
    has_failed = FALSE
    for is_there, each in this.entries(run):
        answer = under(run, is_there & ~has_failed, run.call, predicate, each)
        if answer is not None:
            has_failed |= is_there & ~run.condition(answer)
    return ~has_failed


@method("IEnumerable.Count")
def count(run: Run, this: Iterable, predicate: Function | None = None) -> Node:
    return positions(matching(run, this.entries(run), predicate))[-1]


@method("IEnumerable.Contains")
def contains(run: Run, this: Iterable, value: Value) -> Node:
    return holds(run, this.entries(run), value)


@method("IEnumerable.First", "IEnumerable.Single")
def first(run: Run, this: Iterable, predicate: Function | None = None) -> Value:
    return or_exception(run, first_of(until_found(run, this.entries(run), predicate)), "First")


@method("IEnumerable.Last")
def last(run: Run, this: Iterable, predicate: Function | None = None) -> Value:
    return or_exception(run, first_of(until_found(run, this.entries(run)[::-1], predicate)), "Last")


@method("IEnumerable.FirstOrDefault", "IEnumerable.SingleOrDefault", "List.Find")
def first_or_default(run: Run, this: Iterable, predicate: Function | None = None) -> Value:
    entries = this.entries(run)
    return first_of(until_found(run, entries, predicate), default_of(run, this, entries))


@method("IEnumerable.LastOrDefault", "List.FindLast")
def last_or_default(run: Run, this: Iterable, predicate: Function | None = None) -> Value:
    entries = this.entries(run)[::-1]
    return first_of(until_found(run, entries, predicate), default_of(run, this, entries))


@method("IEnumerable.ElementAt")
def element_at(run: Run, this: Iterable, index: Int) -> Value:
    found = between(this.entries(run), fixed(run, index), constant(1))
    return or_exception(run, first_of(found), "ElementAt")


@method("IEnumerable.ElementAtOrDefault")
def element_or_default(run: Run, this: Iterable, index: Int) -> Value:
    entries = this.entries(run)
    return first_of(
        between(entries, fixed(run, index), constant(1)), default_of(run, this, entries)
    )


def _numbers(run: Run, source: Iterable, selector: Function | None) -> list[tuple[Node, Node]]:
    entries = source.entries(run)
    if selector:
        entries = results(run, entries, selector)
    return [(is_there, number_of(each)) for is_there, each in entries if each is not None]


def _total(numbers: list[tuple[Node, Node]]) -> tuple[Node, Kind]:
    """.NET adds floats up as doubles."""
    total, kind = constant(0, Kind.DOUBLE), Kind.INT
    for is_there, each in numbers:
        total, kind = total + select(is_there, each, NONE), max(kind, each.kind)
    return total, kind


@method("IEnumerable.Sum")
def sum_up(run: Run, this: Iterable, selector: Function | None = None) -> Node:
    numbers = _numbers(run, this, selector)
    total, kind = _total(numbers)
    is_typed = not numbers and not selector and isinstance(default_of(run, this, []), Node)
    return default_of(run, this, []) if is_typed else total.to(kind)


@method("IEnumerable.Average")
def average(run: Run, this: Iterable, selector: Function | None = None) -> Value:
    numbers = _numbers(run, this, selector)
    total, kind = _total(numbers)
    mean = total / most(positions(numbers)[-1], ONE)
    mean = mean.to(Kind.FLOAT) if kind is Kind.FLOAT else mean
    return or_exception(run, mean if numbers else None, "Average")


def _folded(run: Run, entries: Entries, join: Callable[[Value, Value], Value]) -> Value:
    """The first item that is there starts it."""
    result, has_begun = None, FALSE
    for is_there, each in entries:
        joined = None if result is None else under(run, is_there & has_begun, join, result, each)
        result = merged(is_there, merged(has_begun, joined, each), result)
        has_begun |= is_there
    return result


@method("IEnumerable.Min")
def smallest(run: Run, this: Iterable, selector: Function | None = None) -> Value:
    return or_exception(run, _folded(run, _numbers(run, this, selector), least), "Min")


@method("IEnumerable.Max")
def largest(run: Run, this: Iterable, selector: Function | None = None) -> Value:
    return or_exception(run, _folded(run, _numbers(run, this, selector), most), "Max")


@method("IEnumerable.Aggregate")
def aggregate(run: Run, this: Iterable, func: Function) -> Value:
    result = _folded(run, this.entries(run), lambda a, b: run.call(func, a, b))
    return or_exception(run, result, "Aggregate")


@method("IEnumerable.Aggregate")
def aggregate_from(run: Run, this: Iterable, seed: Value, func: Function) -> Value:
    return _folded(run, [(TRUE, seed), *this.entries(run)], lambda a, b: run.call(func, a, b))
