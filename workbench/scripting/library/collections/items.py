"""Items in a row of cells, with a count that may change in play. Every collection is one."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from workbench.scripting.csharp.syntax import VAR, Type
from workbench.scripting.graph.marks import Severity
from workbench.scripting.graph.nodes import (
    FALSE,
    TRUE,
    Kind,
    Node,
    Stored,
    constant,
    least,
    most,
    select,
)
from workbench.scripting.graph.spans import ANY_INT
from workbench.scripting.limits import MOST_ITEMS
from workbench.scripting.runtime.context import Iterable, Run
from workbench.scripting.runtime.flow import chosen, merged
from workbench.scripting.runtime.values import Cell, Either, Object, Struct, Unknown, Value, mapped

Entries = list[tuple[Node, Value]]
MOST_ADDED = 64  # In play, to a collection that outlives a step.
_MOST_OBJECTS_ADDED = 16  # Each costs far more than a number.
_MOST_CONTACTS_ADDED = 2  # In a collision callback, which gets only one.
NONE = constant(0)
COUNT = Type("int")  # By its identity, the evaluator knows a count's cell.
INDEXED = ("IList", "IReadOnlyList")
COUNTED = ("ICollection", "IReadOnlyCollection", "IEnumerable")


def fixed(run: Run, number: Node) -> Node:
    """As a constant, unless it changes in play."""
    if number.is_constant or number.known is None:
        return number
    value = run.settled(number)
    return number if value is None else constant(value, number.kind)


def under(run: Run, condition: Node, action: Callable[..., Value], *arguments: Value) -> Value:
    """Acts only where the condition holds. None if it never does."""
    return run.flow.branch(condition, lambda: action(*arguments))


def is_one_object(value: Value) -> bool:
    """As the ground is, whichever surface it carries."""
    return isinstance(value, Struct) and "Object" in value.type_names


def equal(run: Run, a: Value, b: Value) -> Node:
    """As `Equals` has it, which is exact for vectors."""
    if type(a) is type(b) is str:  # Filling a table asks this of every two keys.
        return TRUE if a == b else FALSE
    if isinstance(a, Struct) and a.is_like(b):
        if is_one_object(a):
            return TRUE
        result = TRUE
        for mine, theirs in zip(a.values, b.values, strict=True):
            result &= equal(run, mine, theirs)
        return result
    return run.condition(run.operate("==", a, b))


def check_size(run: Run, size: float) -> None:
    if size > MOST_ITEMS:
        run.exceed("A collection", f"has over {MOST_ITEMS:,} items")


def first_argument(run: Run) -> Type:
    return (*run.type_arguments, VAR)[0]


def _ceiling(count: Node) -> int:
    return int((count.span or ANY_INT)[1])


def carries_over(count: Node, variable: Stored | None) -> bool:
    """Whether it comes from the count that the last step left in this variable."""
    seen, waiting = {count}, [count]
    while waiting:
        node = waiting.pop()
        if variable and node.tag == variable:
            return True
        fresh = [each for each in node.args if each.kind <= Kind.INT and each not in seen]
        seen.update(fresh)
        waiting += fresh
    return False


class ItemCell(Cell):
    __slots__ = ("row",)

    def __init__(self, run: Run, value: Value, type_: Type, row: Sequence[Cell]) -> None:
        super().__init__(value, type_, str(run.where))
        self.row = row


class Items(Iterable):
    """Cells are added as needed and never taken away. Those past the count mean nothing."""

    def __init__(self, run: Run, item_type: Type, values: Sequence[Value] = ()) -> None:
        check_size(run, len(values))
        self.item_type = item_type
        self._cells: list[Cell] = []
        self._cells += [ItemCell(run, each, item_type, self._cells) for each in values]
        self._blanks = list(values)
        self._size = run.cell(constant(len(values)), COUNT)
        self._variable: Stored | None = None  # That keeps the size from step to step.
        self._counted = NONE, 0, NONE  # The last size that was bounded, by what, and the result.
        self._started = len(values)  # The most that it has held during start-up.

    def count(self, run: Run) -> Node:
        """Bounded by the number of cells, so that a loop over them is seen to end."""
        self._note_variable()
        size = fixed(run, self._size.value)
        if _ceiling(size) <= len(self._cells):
            return size if _ceiling(size) > 0 else NONE
        if self._counted[:2] != (size, len(self._cells)):
            self._counted = size, len(self._cells), least(most(size, NONE), len(self._cells))
        return self._counted[2]

    def entries(self, run: Run) -> Entries:
        return self.stored_entries(run)

    def stored_entries(self, run: Run) -> Entries:
        count = self.count(run)
        cells = self._in_use(run, count)
        if count.is_constant:
            return [(TRUE, cell.value) for cell in cells]
        return [(count > index, cell.value) for index, cell in enumerate(cells)]

    def get(self, run: Run, index: Node) -> Value:
        index = fixed(run, index)
        if index.is_constant:
            cell = self._cell_at(run, index)
            return cell.value if cell else self._out_of_range(run, index)
        cells = self._in_use(run, self.count(run))
        return chosen(index, [c.value for c in cells]) if cells else self._out_of_range(run, index)

    def put(self, run: Run, index: Node, value: Value) -> None:
        index, value = fixed(run, index), run.converted(value, self.item_type)
        if not index.is_constant:
            self._write_at(run, self._in_use(run, self.count(run)), index, value)
        elif cell := self._cell_at(run, index):
            run.flow.write(cell, value)

    def add(self, run: Run, value: Value) -> None:
        self.insert(run, None, value)

    def insert(self, run: Run, index: Node | None, value: Value) -> None:
        """At the end if there is no index."""
        count, value = self.count(run), run.converted(value, self.item_type)
        ceiling, grown = _ceiling(count) + 1, count + 1
        if ceiling > len(self._cells) and carries_over(count, self._variable):
            room = MOST_ADDED if isinstance(value, Node | Struct) else _MOST_OBJECTS_ADDED
            room = _MOST_CONTACTS_ADDED if run.is_colliding else room
            self._reserve(run, min(self._started + room, MOST_ITEMS), value)
            count = self.count(run)
            ceiling = len(self._cells)
            full = run.unknown("A collection that grows in play", f"is cut at {ceiling} items")
            grown = least(
                select(count < ceiling, count + 1, full.number(Kind.INT) + ceiling), ceiling
            )
        self._reserve(run, ceiling, value)
        if index is None and count.is_constant:
            run.flow.write(self._cells[ceiling - 1], value)
        else:
            at, cells = count if index is None else fixed(run, index), self._in_use(run, grown)
            if index is not None:
                for i in range(len(cells) - 1, 0, -1):
                    run.flow.write(cells[i], _either(at < i, cells[i - 1].value, cells[i].value))
            self._write_at(run, cells, at, value)
        run.flow.write(self._size, grown)

    def remove_at(self, run: Run, index: Node) -> None:
        index, count = fixed(run, index), self.count(run)
        if index.is_constant and not self._cell_at(run, index):
            return
        cells = self._in_use(run, count)
        for i in range(len(cells) - 1):
            run.flow.write(cells[i], _either(index <= i, cells[i + 1].value, cells[i].value))
        run.flow.write(self._size, most(count - 1, NONE))

    def fill(self, run: Run, entries: Sequence[tuple[Node, Value]]) -> None:
        """Replaces the items with those of the entries that are there."""
        check_size(run, len(entries))
        run.spend(len(self._cells) + len(entries))
        self._note_variable()
        # So that what an earlier step left in them need not be kept.
        for cell, blank in zip(self._cells, self._blanks, strict=True):
            run.flow.write(cell, blank)
        count, used = NONE, 0
        for is_there, given in entries:
            is_there = fixed(run, is_there)
            if is_there.is_constant and not is_there.known:
                continue
            value, used = run.converted(given, self.item_type), used + 1
            self._reserve(run, used, value)
            # One that is absent is past the count, or is written over by the next.
            run.flow.write(self._cells[used - 1], value)
            if not count.is_constant:
                self._write_at(run, self._cells[: used - 1], count, value)
            count += is_there.to(Kind.INT)
        run.flow.write(self._size, count)

    def extend(self, run: Run, entries: Sequence[tuple[Node, Value]]) -> None:
        for is_there, value in entries:
            under(run, is_there, self.add, run, value)

    def index_of(self, run: Run, value: Value) -> Node:
        return first_index([there & equal(run, each, value) for there, each in self.entries(run)])

    def _note_variable(self) -> None:
        """It shows only until the size is first written in a frame or a step."""
        if isinstance(self._size.value.tag, Stored):
            self._variable = self._size.value.tag

    def _in_use(self, run: Run, count: Node) -> list[Cell]:
        cells = self._cells[: max(_ceiling(count), 0)]
        run.spend(len(cells))
        return cells

    def _cell_at(self, run: Run, index: Node) -> Cell | None:
        at = int(index.known or 0)
        return self._cells[at] if 0 <= at < _ceiling(self.count(run)) else None

    def _write_at(self, run: Run, cells: Sequence[Cell], index: Node, value: Value) -> None:
        run.spend(len(cells))
        for i, cell in enumerate(cells):
            run.flow.write(cell, _either(index.equals(i), value, cell.value))

    def _reserve(self, run: Run, size: int, example: Value) -> None:
        check_size(run, size)
        while len(self._cells) < size:
            # A null here would seem to be one of the things that the item may be.
            if isinstance(example, Object | str):
                blank = example
            elif isinstance(example, Node | Struct):
                blank = mapped(example, lambda number, _: constant(0, number.kind))
            else:
                blank = run.default(self.item_type)
            self._cells.append(ItemCell(run, blank, self.item_type, self._cells))
            self._blanks.append(blank)
        if run.is_starting:
            self._started = max(self._started, size)

    def _out_of_range(self, run: Run, index: Node) -> Unknown:
        kind = "an array" if isinstance(self, Array) else "a list"
        what = f"Index {index.known:.0f}" if index.is_constant else "An index"
        return run.unknown(f"{what} of {kind}", "is out of range", Severity.EXCEPTION)


def _either(condition: Node, yes: Value, no: Value) -> Value:
    return (yes if condition.known else no) if condition.is_constant else merged(condition, yes, no)


def first_index(conditions: Sequence[Node]) -> Node:
    """Of the first that holds, or -1."""
    index = constant(-1)
    for i in range(len(conditions) - 1, -1, -1):
        index = select(conditions[i], i, index)
    return index


def any_of(conditions: Sequence[Node]) -> Node:
    result = FALSE
    for each in conditions:
        result |= each
    return result


class Array(Items):
    type_names: tuple[str, ...] = ("Array", *INDEXED, *COUNTED)
    shape: tuple[int, ...] = ()  # If it has several dimensions. The last index runs fastest.


class List(Items):
    type_names = ("List", *INDEXED, *COUNTED)


Collection = TypeVar("Collection", bound=Items)


def _is_lasting(value: Value) -> bool:
    """Whether it is the same in every step."""
    if isinstance(value, Struct):
        return all(_is_lasting(each) for each in value.values)
    return value.known is not None if isinstance(value, Node) else not isinstance(value, Either)


def collected(run: Run, kind: type[Collection], item_type: Type, entries: Entries) -> Collection:
    # Cells that begin with what they will hold are not changed by the filling, and are no state.
    is_plain = all(is_there is TRUE and _is_lasting(each) for is_there, each in entries)
    values = [run.converted(each, item_type) for _, each in entries] if is_plain else []
    made = run.allocate(lambda: kind(run, item_type, values))
    made.fill(run, entries)
    return made


def array_of_entries(run: Run, item_type: Type, entries: Entries) -> Array:
    return collected(run, Array, item_type, entries)


def new_array(
    run: Run, item_type: Type, values: Sequence[Value], shape: tuple[int, ...] = ()
) -> Array:
    array = array_of_entries(run, item_type, [(TRUE, each) for each in values])
    array.shape = shape if len(shape) > 1 else ()
    return array


def new_list(run: Run, item_type: Type, values: Sequence[Value]) -> List:
    return collected(run, List, item_type, [(TRUE, each) for each in values])
