"""Branches without jumps: both sides are walked, and what they wrote is merged into selects."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from physics.vm.operations import Op
from workbench.scripting.graph.nodes import FALSE, TRUE, Node, lookup, select
from workbench.scripting.remarks import ScriptError
from workbench.scripting.runtime.values import (
    Cell,
    Either,
    Null,
    Struct,
    Unknown,
    Value,
    shaped_like,
)

Changes = dict[Cell, Value]
Action = Callable[[], Value]


class PathEnded(Exception):
    """Every way through this code has left it, by a return, a break or a throw."""


@dataclass(eq=False)
class Target:
    """The end of a method, a loop, one turn of a loop, or a callback."""

    journal: int
    depth: int
    stamp: int
    exits: list[tuple[Node, Changes, Value]] = field(default_factory=list)  # The first one wins.
    is_not_left: Node = TRUE  # By any of those.


class Flow:
    def __init__(self) -> None:
        self.conditions: list[Node] = []  # Of the branches that are open.
        self._joined: list[dict[int, Node]] = []  # For each, all up to it, by the first's depth.
        self._journal: list[tuple[Cell, Value]] = []  # What each write replaced.
        self._targets: list[Target] = []
        self._finishes: list[tuple[int, Action]] = []  # Each with the count of targets round it.
        self._facts: dict[Node, bool] = {}  # What holds on this path, in the order learned.
        self.writes = 0  # They count towards the evaluator's limit.
        self.stamp = 0  # A local that is born with this is younger than all that is open.

    def write(self, cell: Cell, value: Value) -> None:
        self.writes += 1
        if cell.born < self.stamp and value is not cell.value:
            self._journal.append((cell, cell.value))
        cell.value = value

    def written(self) -> Iterator[Cell]:
        """On this path so far, but for young locals."""
        return (cell for cell, _ in self._journal)

    def decided(self, condition: Node) -> Node:
        """A constant, if the path that led here settles it."""
        fact = self._facts.get(condition)
        if fact is None and condition.op is Op.NOT and condition.args[0] in self._facts:
            fact = not self._facts[condition.args[0]]
        return condition if fact is None else TRUE if fact else FALSE

    def branch(self, condition: Node, then: Action, otherwise: Action = lambda: None) -> Value:
        """Gives what the two sides give, merged. A side that gives None has no say."""
        condition = self.decided(condition)
        if condition.is_constant:
            return then() if condition.known else otherwise()
        opposite = ~condition
        yes, no = self._side(condition, then), self._side(opposite, otherwise)
        if yes and no:
            for cell in yes[0] | no[0]:
                old = cell.value
                self.write(cell, merged(condition, yes[0].get(cell, old), no[0].get(cell, old)))
            return merged(condition, yes[1], no[1])
        if not (survivor := yes or no):
            raise PathEnded
        self._learn(condition if yes else opposite, True)
        for cell, value in survivor[0].items():
            self.write(cell, value)
        return survivor[1]

    def each(self, value: Value, action: Callable[[Value], Value]) -> Value:
        """Acts on a value, or on each that an `Either` may be."""
        if not isinstance(value, Either):
            return action(value)
        options = self.options(value)

        def from_option(index: int) -> Value:
            condition, option = options[index]
            if index == len(options) - 1:
                return action(option)
            return self.branch(condition, lambda: action(option), lambda: from_option(index + 1))

        return from_option(0)

    def options(self, value: Either) -> Sequence[tuple[Node, Value]]:
        """Those that this path leaves open."""
        return [each for each in value.options if self.decided(each[0]) is not FALSE] or [
            value.options[-1]
        ]

    def block(self, body: Callable[[Target], Value]) -> Value:
        """Runs code that may `leave` the target that it is given."""
        self.stamp += 1
        target = Target(len(self._journal), len(self.conditions), self.stamp)
        facts, result, has_ended = len(self._facts), None, False
        self._targets.append(target)
        try:
            result = body(target)
        except PathEnded:
            if not target.exits:
                raise
            has_ended = True
        finally:
            self._targets.pop()
        if not target.exits:
            return result
        self._forget(facts)
        changes = self._undo(target.journal, target.stamp)
        if has_ended:
            _, changes, result = target.exits.pop()
        for condition, theirs, given in reversed(target.exits):
            changes = {
                cell: merged(condition, theirs.get(cell, cell.value), changes.get(cell, cell.value))
                for cell in theirs | changes
            }
            result = merged(condition, given, result)
        for cell, value in changes.items():
            self.write(cell, value)
        return result

    def leave(self, target: Target, result: Value = None) -> None:
        """Never returns."""
        finishes = self._finishes
        try:
            while self._finishes and self._finishes[-1][0] > self._targets.index(target):
                *self._finishes, (_, last) = self._finishes
                last()
        finally:
            self._finishes = finishes
        written = self._journal[target.journal :]
        changes = {cell: cell.value for cell, _ in written if cell.born < target.stamp}
        condition = self._reached_from(target.depth, self._targets.index(target) + 1)
        target.exits.append((condition, changes, result))
        target.is_not_left &= ~condition
        raise PathEnded

    def finishing(self, body: Action, last: Action) -> None:
        """`try` and `finally`: each way out of the body has the last action done first."""
        pending = len(self._targets), last
        self._finishes.append(pending)
        try:
            body()
        finally:
            self._finishes.pop()
        last()

    def mark(self) -> int:
        return len(self._journal)

    def written_since(self, mark: int) -> list[Cell]:
        """But for locals."""
        return list(dict.fromkeys(cell for cell, _ in self._journal[mark:] if cell.born < 0))

    def reached(self) -> Node:
        """Whether this path is the one that is taken."""
        return self._reached_from(0, 0)

    def _reached_from(self, depth: int, target: int) -> Node:
        """Paths share what they have in common, or a switch would cost the square of its cases."""
        end = len(self.conditions)
        while end > depth and depth not in self._joined[end - 1]:
            end -= 1
        condition = self._joined[end - 1][depth] if end > depth else TRUE
        for index in range(end, len(self.conditions)):
            condition = self._joined[index][depth] = condition & self.conditions[index]
        for each in self._targets[target:]:
            condition &= each.is_not_left
        return condition

    def blockers(self) -> Iterator[Node]:
        """The conditions that keep this path from being taken with the values as they are now."""
        yield from (each for each in self.conditions if each.known == 0.0)
        for target in self._targets:
            yield from (each for each, _, _ in target.exits if each.known)

    @contextmanager
    def trial(self) -> Iterator[Changes]:
        """Undoes what was written within, and leaves it in the dictionary."""
        self.stamp += 1
        journal, stamp, facts = len(self._journal), self.stamp, len(self._facts)
        changes: Changes = {}
        try:
            yield changes
        finally:
            self._forget(facts)
            changes |= self._undo(journal, stamp)

    @contextmanager
    def apart(self) -> Iterator[None]:
        """What is written within holds on every path, as though it had been done beforehand."""
        saved = self.conditions, self._journal, self._targets, self._facts
        self.conditions, self._journal, self._targets, self._facts = [], [], [], {}
        finishes, joined, self._finishes, self._joined = self._finishes, self._joined, [], []
        try:
            yield
        finally:
            self.conditions, self._journal, self._targets, self._facts = saved
            self._finishes, self._joined = finishes, joined

    def _side(self, condition: Node, action: Action) -> tuple[Changes, Value] | None:
        self.stamp += 1
        journal, stamp, facts = len(self._journal), self.stamp, len(self._facts)
        self.conditions.append(condition)
        self._joined.append({})
        self._learn(condition, True)
        try:
            result = action()
        except PathEnded:
            return None
        finally:
            del self.conditions[-1], self._joined[-1]
            self._forget(facts)
            changes = self._undo(journal, stamp)
        return changes, result

    def _undo(self, journal: int, stamp: int) -> Changes:
        changes: Changes = {}
        for cell, old in reversed(self._journal[journal:]):
            if cell.born < stamp:
                changes.setdefault(cell, cell.value)
                cell.value = old
        del self._journal[journal:]
        return changes

    def _learn(self, condition: Node, fact: bool, depth: int = 0) -> None:
        self._facts.setdefault(condition, fact)
        op = condition.op
        if depth < 8 and (op is Op.NOT or op is (Op.AND if fact else Op.OR)):
            for each in condition.args:
                self._learn(each, fact != (op is Op.NOT), depth + 1)

    def _forget(self, kept: int) -> None:
        while len(self._facts) > kept:
            self._facts.popitem()


MOST_OPTIONS = 64


def merged(condition: Node, yes: Value, no: Value) -> Value:
    if yes is no or no is None:
        return yes
    if yes is None:
        return no
    if isinstance(yes, Unknown) and isinstance(no, Node | Struct):
        yes = shaped_like(no, yes)
    elif isinstance(no, Unknown) and isinstance(yes, Node | Struct):
        no = shaped_like(yes, no)
    if isinstance(yes, Node) and isinstance(no, Node):
        return select(condition, yes, no)
    if isinstance(yes, Struct) and yes.is_like(no):
        pairs = zip(yes.values, no.values, strict=True)
        return yes.rebuilt([merged(condition, a, b) for a, b in pairs])
    if condition.is_constant:
        return yes if condition.known else no
    return either([*_options(yes, condition), *_options(no, ~condition)])


def either(options: Sequence[tuple[Node, Value]]) -> Value:
    """One of these, under conditions of which exactly one holds."""
    found: list[tuple[Node, Value]] = []
    for condition, value in options:
        if condition.is_constant and not condition.known:
            continue
        twin = next((i for i, (_, old) in enumerate(found) if are_twins(old, value)), None)
        if twin is None:
            found.append((condition, value))
        else:
            where, old = found[twin]
            both = merged(condition, value, old) if isinstance(value, Node | Struct) else old
            found[twin] = where | condition, both
    if len(found) > MOST_OPTIONS:
        raise ScriptError("A value", f"may be any of over {MOST_OPTIONS} objects")
    if len(found) == 2:  # So that a test of one settles the other.
        found[1] = ~found[0][0], found[1][1]
    return Either(tuple(found)) if len(found) > 1 else (found or options)[0][1]


def are_twins(a: Value, b: Value) -> bool:
    """Whether one option of an `Either` can stand for both."""
    if isinstance(a, Struct):
        return a.is_like(b)
    if isinstance(a, Node | Unknown | Null):
        return type(a) is type(b)
    return a is b or (type(a) is type(b) and a == b)


def chosen(index: Node, values: Sequence[Value]) -> Value:
    """The value at an index that may be known only in play. The index is clamped."""
    first = values[0]
    if all(each is first for each in values):
        return first
    if all(isinstance(each, Node) for each in values):
        return lookup(index, values)
    if isinstance(first, Struct) and all(first.is_like(each) for each in values):
        columns = zip(*(each.values for each in values), strict=True)
        return first.rebuilt([chosen(index, column) for column in columns])
    result = values[-1]
    for position in range(len(values) - 2, -1, -1):
        result = merged(index <= position, values[position], result)
    return result


def _options(value: Value, condition: Node) -> list[tuple[Node, Value]]:
    if isinstance(value, Either):
        return [(condition & each, option) for each, option in value.options]
    return [(condition, value)]
