"""Arrays of several dimensions, and the static members of Array."""

from collections.abc import Sequence

from workbench.scripting.graph.nodes import TRUE, Node, constant, lookup, select
from workbench.scripting.library.collections import lists, queries, summaries
from workbench.scripting.library.collections.items import (
    NONE,
    Array,
    array_of_entries,
    check_size,
    first_argument,
    fixed,
    under,
)
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.registry import Int, getter, method, setter
from workbench.scripting.runtime.values import Function, Null, Place, Value


def _flat(run: Run, array: Array, indices: Sequence[Node]) -> Node:
    """-1 if an index is sure to be out of range."""
    flat = NONE
    for given, size in zip(indices, array.shape, strict=False):
        index = fixed(run, given)
        if index.is_constant and not 0 <= (index.known or 0) < size:
            return constant(-1)
        flat = flat * size + index
    return flat


@getter("Array.item")
def item(run: Run, this: Array, first: Int, second: Int, *rest: Int) -> Value:
    return this.get(run, _flat(run, this, (first, second, *rest)))


@setter("Array.item")
def set_in_two(run: Run, this: Array, first: Int, second: Int, value: Value) -> None:
    this.put(run, _flat(run, this, (first, second)), value)


@setter("Array.item")
def set_in_three(run: Run, this: Array, first: Int, second: Int, third: Int, value: Value) -> None:
    this.put(run, _flat(run, this, (first, second, third)), value)


@getter("Array.Rank")
def rank(this: Array) -> Node:
    return constant(len(this.shape) or 1)


@method("Array.GetLength")
def length_along(run: Run, this: Array, dimension: Int) -> Node:
    return lookup(dimension, [constant(size) for size in this.shape] or [this.count(run)])


@method("Array.GetUpperBound")
def upper_bound(run: Run, this: Array, dimension: Int) -> Node:
    return length_along(run, this, dimension) - 1


@method("Array.GetValue")
def get_value(run: Run, this: Array, index: Int) -> Value:
    return this.get(run, index)


@method("Array.SetValue")
def set_value(run: Run, this: Array, value: Value, index: Int) -> None:
    this.put(run, index, value)


@method("Array.Clone")
def clone(run: Run, this: Array) -> Array:
    copy = queries.to_array(run, this)
    copy.shape = this.shape
    return copy


@method("Array.Resize")
def resize(run: Run, array: Place, new_size: Int) -> None:
    old, size = array.get(), run.settled(new_size)
    if size is None:
        array.set(run.unknown("An array whose size changes in play", "is not supported"))
        return
    check_size(run, size)
    declared = old.type.arguments if isinstance(old, Null) else ()
    item_type = old.item_type if isinstance(old, Array) else (*declared, first_argument(run))[0]
    blank = run.default(item_type)
    values = [queries.first_of([entry], blank) for entry in queries.entries_of(run, old)]
    values = (values + [blank] * int(size))[: max(int(size), 0)]
    array.set(array_of_entries(run, item_type, [(TRUE, each) for each in values]))


@method("Array.Copy")
def copy_between(
    run: Run, source: Array, source_index: Int, destination: Array, index: Int, length: Int
) -> None:
    start, length = fixed(run, source_index), fixed(run, length)
    for at, (is_copied, each) in enumerate(queries.between(source.entries(run), start, length)):
        under(run, is_copied, destination.put, run, index + at - start, each)


@method("Array.Copy")
def copy(run: Run, source: Array, destination: Array, length: Int) -> None:
    copy_between(run, source, NONE, destination, NONE, length)


@method("Array.Fill")
def fill(run: Run, array: Array, value: Value, start: Int = NONE, count: Int | None = None) -> None:
    for at, (is_filled, _) in enumerate(queries.between(array.entries(run), start, count)):
        under(run, fixed(run, is_filled), array.put, run, constant(at), value)


@method("Array.Clear")
def clear(run: Run, array: Array, index: Int = NONE, length: Int | None = None) -> None:
    fill(run, array, queries.default_of(run, array, array.entries(run)), index, length)


@method("Array.IndexOf")
def index_of(run: Run, array: Array, value: Value) -> Node:
    return array.index_of(run, value)


@method("Array.LastIndexOf")
def last_index_of(run: Run, array: Array, value: Value) -> Node:
    return lists.last_index_of(run, array, value)


@method("Array.BinarySearch")
def binary_search(run: Run, array: Array, value: Node) -> Node:
    """For one that is missing, the complement of the index that it would have."""
    below = [
        (t & run.condition(run.operate("<", each, value)), each) for t, each in array.entries(run)
    ]
    index = queries.positions(below)[-1]
    return select(summaries.contains(run, array, value), index, -1 - index)


@method("Array.Reverse")
def reverse(run: Run, array: Array) -> None:
    lists.reverse(run, array)


@method("Array.Sort")
def sort(run: Run, array: Array, comparison: Value = None) -> None:
    lists.sort(run, array, comparison)


@method("Array.FindAll")
def find_all(run: Run, array: Array, match: Function) -> Array:
    return queries.to_array(run, queries.where(run, array, match))


@method("Array.ConvertAll")
def convert_all(run: Run, array: Array, converter: Function) -> Array:
    return queries.to_array(run, queries.select_each(run, array, converter))


def _register_static(name: str, member: Value) -> None:
    @method(f"Array.{name}")
    def static(run: Run, array: Array, match: Function) -> Value:
        return member(run, array, match)


_register_static("Exists", summaries.any_match)
_register_static("TrueForAll", summaries.all_match)
_register_static("Find", summaries.first_or_default)
_register_static("FindLast", summaries.last_or_default)
_register_static("FindIndex", lists.find_index)
_register_static("FindLastIndex", lists.find_last_index)
_register_static("ForEach", lists.for_each)
