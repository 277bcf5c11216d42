"""Numbers that may be known only in play, with C#'s arithmetic on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from itertools import count
from typing import Any, TypeAlias

import numpy as np

from physics.vm.curves import evaluate_curve
from physics.vm.operations import Op, calculate
from workbench.scripting.graph.spans import ANY_INT, Span, span_after

_SERIALS = count()
_NO_NUMBER = np.float64(0.0)


class Kind(IntEnum):
    """An operation has the later of its operands' kinds."""

    BOOL = 0
    INT = 1
    LONG = 2  # Exact up to 2^53.
    FLOAT = 3
    DOUBLE = 4


class Leaf(Enum):
    CONSTANT = auto()
    INPUT = auto()  # Its tag says which.
    MARK = auto()  # Its first argument, with a tag. It also depends on any others.
    RESULT = auto()  # One of a cast's, by the index in its tag.


@dataclass(frozen=True)
class Port:
    name: str  # One of the program's PORTS.


@dataclass(frozen=True)
class Stored:
    name: str  # A variable, as the last frame or step left it.


@dataclass(frozen=True)
class Parameter:
    path: str  # A value of the car's, which an edit may change without a new compile.


@dataclass(frozen=True)
class Source:
    name: str  # A key, axis or action, such as "key:W". The controls are bound to it later.


Operand: TypeAlias = "Node | float"


class Node:
    """Python's numbers mix in as C#'s literals do, with a float as `1f`.

    `known` is the value wherever it depends on nothing that changes in play. Only a constant keeps
    that value whatever the user edits, so code must not branch on `known`.
    """

    __slots__ = ("args", "is_constant", "kind", "known", "op", "serial", "span", "tag")

    def __init__(
        self,
        op: Op | Leaf,
        args: tuple["Node", ...],
        kind: Kind,
        known: Any = None,
        tag: Any = None,
    ) -> None:
        self.op, self.args, self.kind, self.tag = op, args, kind, tag
        self.known: float | None = known
        self.is_constant = op is Leaf.CONSTANT
        self.serial = next(_SERIALS)
        self.span: Span | None = None if kind > Kind.INT else _span(self)

    def __repr__(self) -> str:
        return f"<{self.op.name} {self.kind.name} {self.tag or ''} {self.known}>"

    def __add__(self, other: Operand) -> "Node":
        return arithmetic("+", self, other)

    def __radd__(self, other: float) -> "Node":
        return arithmetic("+", other, self)

    def __sub__(self, other: Operand) -> "Node":
        return arithmetic("-", self, other)

    def __rsub__(self, other: float) -> "Node":
        return arithmetic("-", other, self)

    def __mul__(self, other: Operand) -> "Node":
        return arithmetic("*", self, other)

    def __rmul__(self, other: float) -> "Node":
        return arithmetic("*", other, self)

    def __truediv__(self, other: Operand) -> "Node":
        """Truncates for two whole numbers."""
        return arithmetic("/", self, other)

    def __rtruediv__(self, other: float) -> "Node":
        return arithmetic("/", other, self)

    def __mod__(self, other: Operand) -> "Node":
        return arithmetic("%", self, other)

    def __neg__(self) -> "Node":
        if self.op is Op.NEGATE:
            return self.args[0]
        return operation(Op.NEGATE, max(self.kind, Kind.INT), self)

    def __abs__(self) -> "Node":
        return operation(Op.ABS, self.kind, self)

    def __lt__(self, other: Operand) -> "Node":
        return _compared(Op.LESS, self, other)

    def __le__(self, other: Operand) -> "Node":
        return _compared(Op.LESS_EQUAL, self, other)

    def __gt__(self, other: Operand) -> "Node":
        return _compared(Op.LESS, other, self)

    def __ge__(self, other: Operand) -> "Node":
        return _compared(Op.LESS_EQUAL, other, self)

    def equals(self, other: Operand) -> "Node":
        return _compared(Op.EQUAL, self, other)

    def __and__(self, other: "Node") -> "Node":
        """For conditions, as are | and ~."""
        if self.is_constant or other.is_constant:
            fixed, free = (self, other) if self.is_constant else (other, self)
            return free if fixed.known else FALSE
        if _are_opposite(self, other):
            return FALSE
        return self if self is other else operation(Op.AND, Kind.BOOL, self, other)

    def __or__(self, other: "Node") -> "Node":
        if self.is_constant or other.is_constant:
            fixed, free = (self, other) if self.is_constant else (other, self)
            return TRUE if fixed.known else free
        if _are_opposite(self, other):
            return TRUE
        return self if self is other else operation(Op.OR, Kind.BOOL, self, other)

    def __invert__(self) -> "Node":
        return self.args[0] if self.op is Op.NOT else operation(Op.NOT, Kind.BOOL, self)

    def to(self, kind: Kind) -> "Node":
        """As a cast does it."""
        if kind is self.kind:
            return self
        if kind is Kind.BOOL:
            return ~self.equals(0)
        if kind is Kind.INT and self.kind > Kind.INT:
            return operation(Op.WRAP32, kind, self)
        if kind is Kind.LONG and self.kind > Kind.LONG:
            return operation(Op.TRUNCATE, kind, self)
        if kind is Kind.FLOAT and self.kind is not Kind.BOOL:
            return operation(Op.ROUND32, kind, self)
        return operation(Op.MOVE, kind, self)


def _span(node: Node) -> Span:
    if node.known is not None and node.is_constant:
        return node.known, node.known
    if node.kind is Kind.BOOL:
        return 0.0, 1.0
    return span_after(node.op, [e.span for e in node.args]) if type(node.op) is Op else ANY_INT


def constant(value: float, kind: Kind | None = None) -> Node:
    if kind is None:
        kind = Kind.BOOL if type(value) is bool else Kind.INT if type(value) is int else Kind.FLOAT
    known = np.float64(np.float32(value) if kind is Kind.FLOAT else value)
    return Node(Leaf.CONSTANT, (), kind, known)


TRUE, FALSE = constant(True), constant(False)
ZERO, ONE = constant(0.0), constant(1.0)


def node_of(value: Operand) -> Node:
    return value if isinstance(value, Node) else constant(value)


def leaf(tag: Port | Stored | Parameter | Source, kind: Kind, known: float | None = None) -> Node:
    return Node(Leaf.INPUT, (), kind, None if known is None else np.float64(known), tag)


def marked(value: Node, tag: object, *causes: Node) -> Node:
    """The same number, carrying a tag to wherever it flows."""
    return Node(Leaf.MARK, (value, *causes), value.kind, value.known, tag)


def is_same(a: Node, b: Node) -> bool:
    return a is b or (a.is_constant and b.is_constant and a.known == b.known)


def folded(op: Op, values: Sequence[Any]) -> Any:
    """What the machine would make of these numbers. Call it with numpy's warnings off."""
    if op is Op.LOOKUP:
        return values[1 + int(min(values[0], len(values) - 2) if values[0] > 0 else 0)]
    if op is Op.CURVE:
        return np.float64(evaluate_curve(values, range(len(values)), 0, len(values)))
    a, b, c = (*values, _NO_NUMBER, _NO_NUMBER)[:3]
    return np.float64(calculate(op, a, b, c))


def operation(op: Op, kind: Kind, *args: Node) -> Node:
    is_constant = True
    for arg in args:
        if arg.known is None:
            return Node(op, args, kind, _decided(op, args))
        is_constant = is_constant and arg.is_constant
    known = folded(op, [arg.known for arg in args])
    return Node(Leaf.CONSTANT, (), kind, known) if is_constant else Node(op, args, kind, known)


def _decided(op: Op, args: tuple[Node, ...]) -> float | None:
    """The value of a condition or a select that its known operands settle."""
    if op is Op.SELECT and args[0].known is not None:
        return args[1 if args[0].known else 2].known
    if op is Op.AND or op is Op.OR:
        settling = 1.0 if op is Op.OR else 0.0
        return next((arg.known for arg in args if arg.known == settling), None)
    return None


def function(op: Op, *args: Operand) -> Node:
    """Worked out in double precision, and rounded to a float unless an argument is a double."""
    nodes = [node_of(arg) for arg in args]
    result = operation(op, Kind.DOUBLE, *nodes)
    return result if any(each.kind is Kind.DOUBLE for each in nodes) else result.to(Kind.FLOAT)


def select(condition: Node, yes: Operand, no: Operand) -> Node:
    a, b, kind = _alike(yes, no, Kind.BOOL)
    if condition.is_constant:
        return a if condition.known else b
    if condition.op is Op.NOT:
        condition, a, b = condition.args[0], b, a
    if a.op is Op.SELECT and a.args[0] is condition:
        a = a.args[1]
    if b.op is Op.SELECT and b.args[0] is condition:
        b = b.args[2]
    if is_same(a, b):
        return a
    if kind is Kind.BOOL and a.is_constant:
        return condition | b if a.known else ~condition & b
    if kind is Kind.BOOL and b.is_constant:
        return ~condition | a if b.known else condition & a
    return operation(Op.SELECT, kind, condition, a, b)


def least(a: Operand, b: Operand) -> Node:
    first, second, kind = _alike(a, b)
    return operation(Op.MIN, kind, first, second)


def most(a: Operand, b: Operand) -> Node:
    first, second, kind = _alike(a, b)
    return operation(Op.MAX, kind, first, second)


def lookup(index: Node, table: Sequence[Node]) -> Node:
    """The index is clamped."""
    if index.is_constant or all(is_same(table[0], each) for each in table):
        return table[int(min(max(index.known or 0, 0), len(table) - 1))]
    kind = max(each.kind for each in table)
    return operation(Op.LOOKUP, kind, index, *(each.to(kind) for each in table))


_ON_FLOATS = {"+": Op.ADD32, "-": Op.SUBTRACT32, "*": Op.MULTIPLY32, "/": Op.DIVIDE32}
_ON_DOUBLES = {"+": Op.ADD, "-": Op.SUBTRACT, "*": Op.MULTIPLY, "/": Op.DIVIDE}


def arithmetic(sign: str, left: Operand, right: Operand) -> Node:
    """A product with a constant 0 is 0, which spares most of the work on axes and rotations."""
    a, b, kind = _alike(left, right)
    if a.is_constant != b.is_constant:
        fixed, free = (a, b) if a.is_constant else (b, a)
        if fixed.known == 0.0 and sign in "+-*":
            return fixed if sign == "*" else -b if sign == "-" and fixed is a else free
        if fixed.known == 1.0 and (sign == "*" or (sign == "/" and fixed is b)):
            return free
    if sign == "%":
        return operation(Op.REMAINDER, kind, a, b)
    if kind is Kind.FLOAT:
        return operation(_ON_FLOATS[sign], kind, a, b)
    if kind is Kind.INT and sign == "*":
        return operation(Op.MULTIPLY_INT, kind, a, b)
    exact = operation(_ON_DOUBLES[sign], kind, a, b)
    if kind is Kind.INT:
        return operation(Op.WRAP32, kind, exact)
    return operation(Op.TRUNCATE, kind, exact) if kind is Kind.LONG and sign == "/" else exact


def _alike(left: Operand, right: Operand, lowest: Kind = Kind.INT) -> tuple[Node, Node, Kind]:
    a = left if isinstance(left, Node) else constant(left)
    b = right if isinstance(right, Node) else constant(right)
    if a.kind is b.kind and a.kind >= lowest:
        return a, b, a.kind
    kind = max(a.kind, b.kind, lowest)
    return a.to(kind), b.to(kind), kind


def _compared(op: Op, left: Operand, right: Operand) -> Node:
    a, b, _ = _alike(left, right, Kind.BOOL)
    if a.span and b.span and a.kind is Kind.INT and a.is_constant != b.is_constant:
        (low, high), (other_low, other_high) = a.span, b.span
        if low > other_high or (op is Op.LESS and low == other_high):
            return FALSE
        if high < other_low or (op is Op.LESS_EQUAL and high == other_low):
            return FALSE if op is Op.EQUAL else TRUE
    # So that a loop up to a count of 0 or 1, such as a cast's, is seen to end.
    if a.is_constant and b.op is Op.SELECT and b.args[1].is_constant and b.args[2].is_constant:
        return select(b.args[0], *(_compared(op, a, each) for each in b.args[1:]))
    if b.is_constant and a.op is Op.SELECT and a.args[1].is_constant and a.args[2].is_constant:
        return select(a.args[0], *(_compared(op, each, b) for each in a.args[1:]))
    return operation(op, Kind.BOOL, a, b)


def _are_opposite(a: Node, b: Node) -> bool:
    return (a.op is Op.NOT and a.args[0] is b) or (b.op is Op.NOT and b.args[0] is a)
