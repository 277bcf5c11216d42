"""List, Queue, Stack and HashSet, and what arrays share with them."""

from workbench.scripting.graph.nodes import Node, constant, select
from workbench.scripting.library.collections import queries
from workbench.scripting.library.collections.items import (
    COUNTED,
    NONE,
    Entries,
    Items,
    List,
    collected,
    equal,
    first_argument,
    first_index,
    fixed,
    under,
)
from workbench.scripting.library.collections.ordering import is_less, ordered
from workbench.scripting.library.collections.summaries import contains, until_found
from workbench.scripting.runtime.context import Iterable, Run
from workbench.scripting.runtime.registry import Int, getter, method, setter
from workbench.scripting.runtime.values import Function, Place, Value


class Queue(Items):
    type_names = ("Queue", *COUNTED)

    def next_index(self, run: Run) -> Node:
        return NONE


class Stack(Queue):
    type_names = ("Stack", *COUNTED)

    def next_index(self, run: Run) -> Node:
        return self.count(run) - 1

    def entries(self, run: Run) -> Entries:
        return super().entries(run)[::-1]


class HashSet(Items):
    type_names = ("HashSet", "ISet", *COUNTED)


def _register_constructors(kind: type[Items]) -> None:
    @method(f"{kind.__name__}.new")
    def new(run: Run, capacity: Int = NONE) -> Items:
        return collected(run, kind, first_argument(run), [])

    @method(f"{kind.__name__}.new")
    def copy(run: Run, collection: Iterable) -> Items:
        item_type, entries = first_argument(run), collection.entries(run)
        kept = queries.distinct(run, entries) if kind is HashSet else entries
        return collected(run, kind, item_type, kept)


for _kind in (List, Queue, Stack, HashSet):
    _register_constructors(_kind)


@getter("ICollection.Count", "Array.Length", "List.Capacity")
def count(run: Run, this: Items) -> Node:
    return this.count(run)


@setter("List.Capacity")
@method("ICollection.TrimExcess")
def set_capacity(this: Items, value: Int = NONE) -> None:
    """Only memory is affected."""


@getter("List.item", "Array.item")
def item(run: Run, this: Items, index: Int) -> Value:
    return this.get(run, index)


@setter("List.item", "Array.item")
def set_item(run: Run, this: Items, index: Int, value: Value) -> None:
    this.put(run, index, value)


@method("List.Add", "Queue.Enqueue", "Stack.Push")
def add(run: Run, this: Items, item: Value) -> None:
    this.add(run, item)


@method("List.AddRange")
def add_range(run: Run, this: Items, collection: Value) -> None:
    this.extend(run, queries.entries_of(run, collection))


@method("List.Insert")
def insert(run: Run, this: Items, index: Int, item: Value) -> None:
    this.insert(run, index, item)


@method("List.InsertRange")
def insert_range(run: Run, this: Items, index: Int, collection: Iterable) -> None:
    for is_there, each in reversed(collection.entries(run)):
        under(run, is_there, this.insert, run, index, each)


@method("List.Clear", "Queue.Clear", "Stack.Clear", "HashSet.Clear")
def clear(run: Run, this: Items) -> None:
    this.fill(run, [])


@method("List.RemoveAt")
def remove_at(run: Run, this: Items, index: Int) -> None:
    this.remove_at(run, index)


@method("List.Remove", "HashSet.Remove")
def remove(run: Run, this: Items, item: Value) -> Node:
    index = fixed(run, this.index_of(run, item))
    under(run, index >= 0, this.remove_at, run, index)
    return index >= 0


def _drop(run: Run, items: Items, entries: Entries, dropped: Entries) -> Node:
    pairs = zip(entries, dropped, strict=True)
    items.fill(run, [(is_there & ~goes, each) for (is_there, each), (goes, _) in pairs])
    return queries.positions(dropped)[-1]


@method("List.RemoveAll", "HashSet.RemoveWhere")
def remove_all(run: Run, this: Items, match: Function) -> Node:
    entries = this.entries(run)
    return _drop(run, this, entries, queries.matching(run, entries, match))


@method("List.RemoveRange")
def remove_range(run: Run, this: Items, index: Int, count: Int) -> None:
    entries = this.entries(run)
    _drop(run, this, entries, queries.between(entries, index, count))


@method("List.GetRange")
def get_range(run: Run, this: Items, index: Int, count: Int) -> List:
    return collected(run, List, this.item_type, queries.between(this.entries(run), index, count))


@method("List.IndexOf")
def index_of(run: Run, this: Items, item: Value) -> Node:
    return this.index_of(run, item)


def _last_index(conditions: list[Node]) -> Node:
    index = constant(-1)
    for i, each in enumerate(conditions):
        index = select(each, i, index)
    return index


@method("List.LastIndexOf")
def last_index_of(run: Run, this: Items, item: Value) -> Node:
    return _last_index([is_there & equal(run, each, item) for is_there, each in this.entries(run)])


@method("List.FindIndex")
def find_index(run: Run, this: Items, match: Function) -> Node:
    return first_index([is_match for is_match, _ in until_found(run, this.entries(run), match)])


@method("List.FindLastIndex")
def find_last_index(run: Run, this: Items, match: Function) -> Node:
    return _last_index([found for found, _ in queries.matching(run, this.entries(run), match)])


@method("List.FindAll")
def find_all(run: Run, this: Items, match: Function) -> List:
    return queries.to_list(run, queries.where(run, this, match))


@method("List.ConvertAll")
def convert_all(run: Run, this: Items, converter: Function) -> List:
    return queries.to_list(run, queries.select_each(run, this, converter))


@method("List.ForEach")
def for_each(run: Run, this: Items, action: Function) -> None:
    for is_there, each in this.entries(run):
        under(run, is_there, run.call, action, each)


@method("List.Reverse")
def reverse(run: Run, this: Items) -> None:
    this.fill(run, this.entries(run)[::-1])


@method("List.Sort")
def sort(run: Run, this: Items, comparison: Value = None) -> None:
    entries = this.entries(run)

    def precedes(first: int, second: int) -> Node:
        a, b = entries[first][1], entries[second][1]
        if comparison is None:
            return is_less(run, a, b)
        if isinstance(comparison, Function):
            return is_less(run, run.call(comparison, a, b), NONE)
        return is_less(run, run.invoke(comparison, "Compare", a, b), NONE)

    this.fill(run, ordered(run, entries, precedes))


@method("ICollection.CopyTo")
def copy_to(run: Run, this: Items, array: Items, index: Int = NONE) -> None:
    entries = this.entries(run)
    for (is_there, each), at in zip(entries, queries.positions(entries), strict=False):
        under(run, is_there, array.put, run, index + at, each)


@method("Queue.Peek", "Stack.Peek")
def peek(run: Run, this: Queue) -> Value:
    return this.get(run, this.next_index(run))


@method("Queue.Dequeue", "Stack.Pop")
def take_next(run: Run, this: Queue) -> Value:
    value = peek(run, this)
    this.remove_at(run, this.next_index(run))
    return value


@method("Queue.TryPeek", "Stack.TryPeek")
def try_peek(run: Run, this: Queue, result: Place) -> Node:
    has_any = this.count(run) > 0
    result.set(
        run.flow.branch(has_any, lambda: peek(run, this), lambda: run.default(this.item_type))
    )
    return has_any


@method("Queue.TryDequeue", "Stack.TryPop")
def try_take_next(run: Run, this: Queue, result: Place) -> Node:
    has_any = try_peek(run, this, result)
    under(run, has_any, take_next, run, this)
    return has_any


@method("HashSet.Add")
def add_if_new(run: Run, this: Items, item: Value) -> Node:
    is_new = fixed(run, ~contains(run, this, item))
    under(run, is_new, this.add, run, item)
    return is_new


@method("HashSet.UnionWith")
def union_with(run: Run, this: Items, other: Iterable) -> None:
    this.extend(run, queries.shared(run, other, this, is_wanted=False))


@method("HashSet.ExceptWith")
def except_with(run: Run, this: Items, other: Iterable) -> None:
    this.fill(run, queries.shared(run, this, other, is_wanted=False))


@method("HashSet.IntersectWith")
def intersect_with(run: Run, this: Items, other: Iterable) -> None:
    this.fill(run, queries.shared(run, this, other, is_wanted=True))


@method("IEnumerable.ToHashSet")
def to_set(run: Run, this: Iterable) -> HashSet:
    return collected(run, HashSet, queries.type_of(this), queries.distinct(run, this.entries(run)))
