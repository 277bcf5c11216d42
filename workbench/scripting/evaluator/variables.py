"""Finds the cells that a frame or a step changes, and gives each number in them a variable."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from physics.vm.operations import Op
from workbench.scripting.evaluator.core import Core
from workbench.scripting.evaluator.counts import highest_count
from workbench.scripting.evaluator.objects import FieldCell
from workbench.scripting.graph.marks import Severity
from workbench.scripting.graph.nodes import (
    TRUE,
    Kind,
    Leaf,
    Node,
    Port,
    Stored,
    constant,
    leaf,
    select,
)
from workbench.scripting.library.collections.items import COUNT, MOST_ADDED, ItemCell, carries_over
from workbench.scripting.runtime.flow import Changes, are_twins, either
from workbench.scripting.runtime.values import Cell, Either, Object, Struct, Unknown, Value

MOST_OPTIONS = 24  # Of the objects or strings that one variable may come to hold.


class Number:
    def __init__(self, name: str, start: Node, given: Value) -> None:
        self.name, self.start = name, start
        self.given = given if isinstance(given, Node) else start
        self.is_moving = False  # Until it is seen to be, it is taken to keep its value.
        self.entry = start
        self.highest: int | None = None  # Of a collection's count, where that has been shown.

    def enter(self) -> Node:
        known = None if self.is_moving else self.start.known
        self.entry = leaf(Stored(self.name), self.start.kind, known)
        if self.highest is not None:
            self.entry.span = 0, self.highest
        return self.entry


class Slot:
    """What a cell or a struct's member may hold: each option, and a number that says which."""

    def __init__(self, owner: "Variables", name: str, start: Value, given: Value) -> None:
        self._owner, self._name = owner, name
        self._examples: list[Value] = []
        self._parts: list[Number | list[Slot] | None] = []
        self._index: Number | None = None
        self._first = constant(0)
        for where, value in _options(start):
            self._first = select(where, self._add(value, value, given), self._first)

    def _add(self, example: Value, start: Value, given: Value) -> int:
        name = self._name + f" {len(self._parts)}" * bool(self._parts)
        part: Number | list[Slot] | None = None
        if isinstance(start, Node):
            part = self._owner.number(name, start, given)
        elif isinstance(start, Struct):
            earlier = given.values if start.is_like(given) else start.values
            members = zip(start.names, start.values, earlier, strict=True)
            part = [Slot(self._owner, f"{name}.{n}", value, old) for n, value, old in members]
        self._owner.has_grown |= bool(self._parts)
        if isinstance(example, Object):
            self._owner.run.lasting.add(example)
        self._examples.append(example)
        self._parts.append(part)
        return len(self._parts) - 1

    def enter(self) -> Value:
        values = [
            example
            if part is None
            else part.enter()
            if isinstance(part, Number)
            else example.rebuilt([each.enter() for each in part])
            for example, part in zip(self._examples, self._parts, strict=True)
        ]
        if len(values) == 1:
            return values[0]
        index = self._which().enter()
        return either([(index.equals(position), each) for position, each in enumerate(values)])

    def _which(self) -> Number:
        self._index = self._index or self._owner.number(f"{self._name} which", self._first, None)
        return self._index

    def updates(self, new: Value) -> Iterator[tuple[Number, Node]]:
        index = None
        for where, value in _options(new):
            if (position := self._position(where, value)) is None:
                continue
            index = constant(position) if index is None else select(where, position, index)
            part = self._parts[position]
            if isinstance(part, Number):
                yield part, self._owner.run.like(part.start, value)
            elif part:
                for slot, member in zip(part, value.values, strict=True):
                    yield from slot.updates(member)
        if index is not None and len(self._parts) > 1:
            yield self._which(), index

    def _position(self, where: Node, value: Value) -> int | None:
        run = self._owner.run
        for position, example in enumerate(self._examples):
            if are_twins(example, value) or (
                isinstance(example, Node) and isinstance(value, Unknown)
            ):
                return position
        if where.known == 0.0:
            run.settled(where)
            return None
        if len(self._examples) >= MOST_OPTIONS and not isinstance(value, Unknown):
            why = f"takes over {MOST_OPTIONS} values in play"
            return self._position(where, run.unknown(f"`{self._name}`", why, Severity.FAILURE))
        start = run.blank_like(value) if isinstance(value, Node | Struct) else value
        return self._add(start, start, None)


class Variables:
    def __init__(self, run: Core) -> None:
        self.run = run
        self.numbers: dict[str, Number] = {}
        self.given: Changes = {}  # What Start left in the cells that the first step changed.
        self.has_grown = False  # So the last walk took something to be fixed that is not.
        self._slots: dict[Cell, Slot] = {}
        self._counts: list[Number] = []  # Of collections that may yet be shown to stay short.
        self._uses: Counter[str] = Counter()

    def number(self, name: str, start: Node, given: Value) -> Number:
        self.has_grown = True
        self.numbers[name] = Number(name, start, given)
        return self.numbers[name]

    def slot(self, cell: Cell) -> Slot:
        if cell not in self._slots:
            name = f"{cell.owner} {cell.name}" if isinstance(cell, FieldCell) else cell.name
            self._uses[name] += 1
            name += f" #{self._uses[name]}" * (self._uses[name] > 1)
            self._slots[cell] = Slot(self, name, cell.value, self.given.get(cell, cell.value))
            self.run.changing.append(cell)
            if cell.type is COUNT and name in self.numbers:
                self._counts.append(self.numbers[name])
        return self._slots[cell]

    def enter(self) -> None:
        """Puts the variables into their cells."""
        for cell, slot in self._slots.items():
            cell.value = slot.enter()

    def updates(self, changes: Changes) -> dict[str, Node]:
        found = {}
        for cell, value in changes.items():
            if value is not cell.value and value is not None:
                for number, new in self.slot(cell).updates(value):
                    number.is_moving |= new.known != number.start.known
                    if new is not number.entry:
                        found[number.name] = new.to(Kind(number.start.kind))
        return found

    def take_in_rows(self, changes: Changes) -> None:
        """Items that are moved along a row would be found one in each walk."""
        new = (c for c, value in changes.items() if c not in self._slots and value is not c.value)
        for row in {id(each.row): each.row for each in new if isinstance(each, ItemCell)}.values():
            for cell in row:
                self.slot(cell)

    def bound_counts(
        self, sections: Sequence[Mapping[Port | Stored, Node]], names: Collection[str] = ()
    ) -> None:
        """Bounds those that are named. One that a walk does not bear out is dropped for good."""
        for number in [n for n in self._counts if n.highest is not None or n.name in names]:
            target, old = Stored(number.name), number.highest
            updates = [each[target] for each in sections if target in each]
            if old is None and not any(carries_over(each, target) for each in updates):
                continue
            limit = MOST_ADDED + int(number.start.known or 0) if old is None else old + 1
            highest = highest_count(self.run, number.name, number.start, updates, limit)
            if highest == limit:
                number.highest = None
                self._counts.remove(number)
            elif old is None:
                number.highest = highest
            self.has_grown |= number.highest != old

    def spread(self, updates: Mapping[Port | Stored, Node]) -> None:
        """Finds at once what follows a moving number. A long chain would take a walk a link."""
        users = defaultdict[Node, list[Node | Number]](list)
        for target, node in updates.items():
            if isinstance(target, Stored):
                users[node].append(self.numbers[target.name])
        waiting = [node for node in users if node.known is not None]
        while waiting:
            node = waiting.pop()
            for cause in _causes(node):
                waiting += [cause] * (cause not in users)
                users[cause].append(node)
        self.run.spend(len(users) // 10)
        moving = [each.entry for each in self.numbers.values() if each.is_moving]
        while moving:
            for user in users.pop(moving.pop(), ()):
                if isinstance(user, Number):
                    self.has_grown |= not user.is_moving
                    user.is_moving = True
                moving.append(user.entry if isinstance(user, Number) else user)


def _causes(node: Node) -> tuple[Node, ...]:
    """The arguments that give a known number its value. Conditions are left to the walks."""
    if node.op is Op.SELECT:
        return (node.args[1 if node.args[0].known else 2],)
    if node.op is Leaf.MARK:
        return node.args[:1] if node.args[0].known == node.known else ()
    return () if node.kind is Kind.BOOL else node.args


def _options(value: Value) -> tuple[tuple[Node, Value], ...]:
    return value.options if isinstance(value, Either) else ((TRUE, value),)
