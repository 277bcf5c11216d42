"""LINQ's operators that give a sequence. As in C#, each is worked out when it is walked."""

from collections.abc import Callable, Sequence

from workbench.scripting.csharp.syntax import VAR, Type
from workbench.scripting.graph.nodes import FALSE, TRUE, Kind, Node, constant
from workbench.scripting.library.collections.items import (
    NONE,
    Array,
    Entries,
    List,
    any_of,
    array_of_entries,
    check_size,
    collected,
    equal,
    first_argument,
    fixed,
    under,
)
from workbench.scripting.library.collections.ordering import is_less, ordered
from workbench.scripting.runtime.context import Iterable, Run
from workbench.scripting.runtime.flow import merged
from workbench.scripting.runtime.registry import Int, method
from workbench.scripting.runtime.values import KIND_NAMES, Either, Function, Null, Unknown, Value


class Query(Iterable):
    type_names = ("IEnumerable",)

    def __init__(self, produce: Callable[[], Entries], item_type: Type = VAR) -> None:
        self._produce, self.item_type = produce, item_type
        self.made_of: tuple[Value, ...] = tuple(e.cell_contents for e in produce.__closure__ or ())

    def __eq__(self, other: object) -> bool:
        """So that a field that is given the same query in every step holds one thing."""
        return (
            isinstance(other, Query)
            and self._produce.__code__ is other._produce.__code__
            and self.made_of == other.made_of
        )

    def __hash__(self) -> int:
        return hash(self._produce.__code__)

    def entries(self, run: Run) -> Entries:
        entries = [each for each in self._produce() if not _is_absent(each)]
        check_size(run, len(entries))
        run.spend(len(entries) + 1)
        return entries


class Sorted(Query):
    def __init__(self, run: Run, source: Iterable, keys: Sequence[tuple[Function, bool]]) -> None:
        """Each key comes with whether it descends."""
        super().__init__(lambda: self._sorted(run), type_of(source))
        self.source, self.keys = self.made_of = source, keys

    def _sorted(self, run: Run) -> Entries:
        entries = self.source.entries(run)
        columns = [(results(run, entries, key), descends) for key, descends in self.keys]

        def precedes(a: int, b: int) -> Node:
            result = FALSE
            for column, descends in reversed(columns):
                low, high = (column[i][1] for i in ((b, a) if descends else (a, b)))
                result = is_less(run, low, high) | (result & ~is_less(run, high, low))
            return result

        return ordered(run, entries, precedes)


def _is_absent(entry: tuple[Node, Value]) -> bool:
    return entry[1] is None or (entry[0].is_constant and not entry[0].known)


def type_of(source: Iterable) -> Type:
    """Of its items."""
    return getattr(source, "item_type", VAR)


def entries_of(run: Run, source: Value) -> Entries:
    """For what no annotation has taken apart."""
    if isinstance(source, Either):
        options = run.flow.options(source)
        return [(when & t, each) for when, one in options for t, each in entries_of(run, one)]
    if isinstance(source, Unknown):
        return [(source.number(Kind.BOOL), source)]
    return source.entries(run) if isinstance(source, Iterable) else []


def positions(entries: Entries) -> list[Node]:
    """Each entry's index among those that are there, and last their count."""
    found = [NONE]
    for is_there, _ in entries:
        found.append(found[-1] + is_there.to(Kind.INT))
    return found


def results(run: Run, entries: Entries, function: Function) -> Entries:
    """A function that takes a second argument gets the index."""
    lambda_ = getattr(function.targets[-1], "method", None)
    taken = 2 if lambda_ and len(lambda_.parameters) == 2 else 1
    return [
        (is_there, under(run, is_there, run.call, function, *(each, index)[:taken]))
        for (is_there, each), index in zip(entries, positions(entries), strict=False)
    ]


def matching(run: Run, entries: Entries, predicate: Function | None) -> Entries:
    if predicate is None:
        return entries
    pairs = zip(entries, results(run, entries, predicate), strict=True)
    return [
        (FALSE if answer is None else is_there & run.condition(answer), each)
        for (is_there, each), (_, answer) in pairs
    ]


def distinct(run: Run, entries: Entries) -> Entries:
    run.spend(len(entries) ** 2 // 2)
    return [
        (there & ~holds(run, entries[:i], each), each) for i, (there, each) in enumerate(entries)
    ]


def holds(run: Run, entries: Entries, value: Value) -> Node:
    return any_of([is_there & equal(run, each, value) for is_there, each in entries])


def between(entries: Entries, start: Node, count: Node | None = None) -> Entries:
    return [
        (is_there & (at >= start) & (TRUE if count is None else at < start + count), each)
        for (is_there, each), at in zip(entries, positions(entries), strict=False)
    ]


def first_of(entries: Entries, otherwise: Value = None) -> Value:
    for is_there, each in reversed(entries):
        if not _is_absent((is_there, each)):
            otherwise = each if is_there.is_constant else merged(is_there, each, otherwise)
    return otherwise


def _like(source: Iterable, produce: Callable[[], Entries]) -> Query:
    return Query(produce, type_of(source))


@method("IEnumerable.Where")
def where(run: Run, this: Iterable, predicate: Function) -> Query:
    return _like(this, lambda: matching(run, this.entries(run), predicate))


@method("IEnumerable.Select")
def select_each(run: Run, this: Iterable, selector: Function) -> Query:
    return Query(lambda: results(run, this.entries(run), selector))


@method("IEnumerable.SelectMany")
def select_many(run: Run, this: Iterable, selector: Function) -> Query:
    def produce() -> Entries:
        inner = results(run, this.entries(run), selector)
        return [(outer & t, each) for outer, one in inner for t, each in entries_of(run, one)]

    return Query(produce)


@method("IEnumerable.Zip")
def zip_with(run: Run, this: Iterable, second: Iterable, result_selector: Function) -> Query:
    def produce() -> Entries:
        mine, theirs, found = this.entries(run), second.entries(run), []
        *_, count = positions(theirs)
        for (is_there, each), at in zip(mine, positions(mine), strict=False):
            other = first_of(between(theirs, at, constant(1)))
            is_paired = is_there & (at < count)
            found.append((is_paired, under(run, is_paired, run.call, result_selector, each, other)))
        return found

    return Query(produce)


@method("IEnumerable.OfType")
def of_type(run: Run, this: Iterable) -> Query:
    wanted = first_argument(run)
    return Query(
        lambda: [(t & run.is_instance(each, wanted), each) for t, each in this.entries(run)], wanted
    )


@method("IEnumerable.Cast", "IEnumerable.AsEnumerable", "List.AsReadOnly")
def unchanged(this: Iterable) -> Iterable:
    return this


@method("IEnumerable.Concat")
def concatenate(run: Run, this: Iterable, second: Iterable) -> Query:
    return _like(this, lambda: this.entries(run) + second.entries(run))


@method("IEnumerable.Append")
def append(run: Run, this: Iterable, element: Value) -> Query:
    return _like(this, lambda: [*this.entries(run), (TRUE, element)])


@method("IEnumerable.Prepend")
def prepend(run: Run, this: Iterable, element: Value) -> Query:
    return _like(this, lambda: [(TRUE, element), *this.entries(run)])


@method("IEnumerable.DefaultIfEmpty")
def default_if_empty(run: Run, this: Iterable, default_value: Value = None) -> Query:
    def produce() -> Entries:
        entries = this.entries(run)
        filler = default_of(run, this, entries) if default_value is None else default_value
        return [*entries, (~any_of([is_there for is_there, _ in entries]), filler)]

    return _like(this, produce)


def default_of(run: Run, source: Iterable, entries: Entries) -> Value:
    """What a lambda gives has no declared type, so an item has to show it."""
    if type_of(source) != VAR:
        return run.default(type_of(source))
    example = entries[0][1] if entries else None
    if isinstance(example, Node):
        return constant(0, example.kind)
    return example.blank() if hasattr(example, "blank") else Null()  # type: ignore[union-attr]


@method("IEnumerable.Reverse")
def reverse(run: Run, this: Iterable) -> Query:
    return _like(this, lambda: this.entries(run)[::-1])


@method("IEnumerable.Skip")
def skip(run: Run, this: Iterable, count: Int) -> Query:
    return _like(this, lambda: between(this.entries(run), fixed(run, count)))


@method("IEnumerable.Take")
def take(run: Run, this: Iterable, count: Int) -> Query:
    return _like(this, lambda: between(this.entries(run), NONE, fixed(run, count)))


def _split(run: Run, source: Iterable, predicate: Function, keeps_head: bool) -> Entries:
    entries, is_head, found = source.entries(run), TRUE, []
    for (is_there, each), (passes, _) in zip(
        entries, matching(run, entries, predicate), strict=True
    ):
        is_head &= passes | ~is_there
        found.append((is_there & (is_head if keeps_head else ~is_head), each))
    return found


@method("IEnumerable.TakeWhile")
def take_while(run: Run, this: Iterable, predicate: Function) -> Query:
    return _like(this, lambda: _split(run, this, predicate, keeps_head=True))


@method("IEnumerable.SkipWhile")
def skip_while(run: Run, this: Iterable, predicate: Function) -> Query:
    return _like(this, lambda: _split(run, this, predicate, keeps_head=False))


@method("IEnumerable.Distinct")
def without_repeats(run: Run, this: Iterable) -> Query:
    return _like(this, lambda: distinct(run, this.entries(run)))


@method("IEnumerable.Union")
def union(run: Run, this: Iterable, second: Iterable) -> Query:
    return without_repeats(run, concatenate(run, this, second))


def shared(run: Run, first: Iterable, second: Iterable, is_wanted: bool) -> Entries:
    """The items of the first that the second has too, or else those that it lacks."""
    entries, others = distinct(run, first.entries(run)), second.entries(run)
    run.spend(len(entries) * len(others))
    found = [holds(run, others, each) for _, each in entries]
    pairs = zip(entries, found, strict=True)
    return [(is_there & (has if is_wanted else ~has), each) for (is_there, each), has in pairs]


@method("IEnumerable.Except")
def without(run: Run, this: Iterable, second: Iterable) -> Query:
    return _like(this, lambda: shared(run, this, second, is_wanted=False))


@method("IEnumerable.Intersect")
def intersect(run: Run, this: Iterable, second: Iterable) -> Query:
    return _like(this, lambda: shared(run, this, second, is_wanted=True))


@method("IEnumerable.OrderBy")
def order_by(run: Run, this: Iterable, key_selector: Function) -> Query:
    return Sorted(run, this, [(key_selector, False)])


@method("IEnumerable.OrderByDescending")
def order_by_descending(run: Run, this: Iterable, key_selector: Function) -> Query:
    return Sorted(run, this, [(key_selector, True)])


@method("IEnumerable.ThenBy")
def then_by(run: Run, this: Sorted, key_selector: Function) -> Query:
    return Sorted(run, this.source, [*this.keys, (key_selector, False)])


@method("IEnumerable.ThenByDescending")
def then_by_descending(run: Run, this: Sorted, key_selector: Function) -> Query:
    return Sorted(run, this.source, [*this.keys, (key_selector, True)])


def _counted(run: Run, count: Node, item: Callable[[int], Value]) -> Value:
    size = run.settled(count)
    if size is None:
        return run.unknown("A sequence whose length changes in play", "is not supported")
    check_size(run, size)
    return Query(lambda: [(TRUE, item(i)) for i in range(int(size))])


@method("Enumerable.Range")
def whole_numbers(run: Run, start: Int, count: Int) -> Value:
    return _counted(run, count, lambda i: start + i)


@method("Enumerable.Repeat")
def repeat(run: Run, element: Value, count: Int) -> Value:
    return _counted(run, count, lambda _: element)


@method("Enumerable.Empty", "Array.Empty")
def empty(run: Run) -> Array:
    return array_of_entries(run, first_argument(run), [])


def _item_type(source: Iterable, entries: Entries) -> Type:
    """So that an int that is later put among floats becomes one."""
    if type_of(source) == VAR and entries and isinstance(entries[0][1], Node):
        return Type(KIND_NAMES[entries[0][1].kind])
    return type_of(source)


@method("IEnumerable.ToArray")
def to_array(run: Run, this: Iterable) -> Array:
    entries = this.entries(run)
    return array_of_entries(run, _item_type(this, entries), entries)


@method("IEnumerable.ToList")
def to_list(run: Run, this: Iterable) -> List:
    entries = this.entries(run)
    return collected(run, List, _item_type(this, entries), entries)
