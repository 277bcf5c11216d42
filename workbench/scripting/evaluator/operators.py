"""C#'s operators, but for those that may skip an operand."""

from dataclasses import replace

from physics.vm.operations import Op
from workbench.scripting import limits
from workbench.scripting.evaluator.calls import best_of, call_method
from workbench.scripting.evaluator.conversions import any_option, condition
from workbench.scripting.evaluator.core import Core
from workbench.scripting.evaluator.library_calls import NOT_FOUND, call_best
from workbench.scripting.evaluator.objects import Arguments, Instance, UserStruct
from workbench.scripting.graph.marks import Severity
from workbench.scripting.graph.nodes import (
    FALSE,
    TRUE,
    Kind,
    Node,
    arithmetic,
    constant,
    marked,
    operation,
)
from workbench.scripting.library.text import check_length
from workbench.scripting.remarks import ScriptError
from workbench.scripting.runtime import registry
from workbench.scripting.runtime.values import (
    NULL,
    Either,
    Function,
    Null,
    Struct,
    Tuple,
    Unknown,
    Value,
)

_COMPARISONS = {"<": Node.__lt__, "<=": Node.__le__, ">": Node.__gt__, ">=": Node.__ge__}
_ON_BITS = {"&": Op.BIT_AND, "|": Op.BIT_OR, "^": Op.BIT_XOR}
_MOST_TEXTS = 4  # That are added to. Each `text += …` under a condition doubles them.
_SHIFTS = {"<<": Op.SHIFT_LEFT, ">>": Op.SHIFT_RIGHT}


def operate(run: Core, sign: str, left: Value, right: Value) -> Value:
    if isinstance(left, Node) and isinstance(right, Node):
        return _on_numbers(sign, left, right)
    if sign in ("==", "!="):
        equal = _equal(run, left, right)
        return equal if sign == "==" else ~equal
    if isinstance(left, Either) and left.options[_MOST_TEXTS:] and isinstance(right, str):
        return run.unknown("This text").as_object()
    if isinstance(left, Either):
        return run.flow.each(left, lambda each: operate(run, sign, each, right))
    if isinstance(right, Either):
        return run.flow.each(right, lambda each: operate(run, sign, left, each))
    if sign == "+" and (isinstance(left, str) or isinstance(right, str)):
        return joined(run, [left, right])
    if isinstance(right, Function) or isinstance(left, Function):
        return _on_delegates(run, sign, left, right)
    if (found := _overloaded(run, sign, left, right)) is not NOT_FOUND:
        return found
    if isinstance(left, Null) or isinstance(right, Null):  # A nullable that has no value.
        return FALSE if sign in _COMPARISONS else NULL
    return _on_unknowns(run, sign, left, right)


def _on_numbers(sign: str, a: Node, b: Node) -> Node:
    if sign in "+-*/%":
        return arithmetic(sign, a, b)
    if sign in _COMPARISONS:
        return _COMPARISONS[sign](a, b)
    if sign in ("==", "!="):
        return a.equals(b) if sign == "==" else ~a.equals(b)
    if sign in _ON_BITS and a.kind is b.kind is Kind.BOOL:
        return a & b if sign == "&" else a | b if sign == "|" else ~a.equals(b)
    if sign in _ON_BITS:
        return operation(_ON_BITS[sign], min(max(a.kind, b.kind), Kind.LONG), a, b)
    if sign not in _SHIFTS:
        raise ScriptError(f"The operator {sign}", "is not supported")
    return operation(_SHIFTS[sign], min(max(a.kind, Kind.INT), Kind.LONG), a, b)


def shifted_long(sign: str, value: Node, count: Node) -> Node:
    """The machine's own shifts are an int's."""
    bits = operation(Op.BIT_AND, Kind.INT, count, constant(63))
    factor = operation(Op.POWER, Kind.DOUBLE, constant(2), bits)
    return operation(Op.FLOOR, Kind.LONG, value * factor if sign == "<<" else value / factor)


def _overloaded(run: Core, sign: str, *operands: Value) -> Value:
    given, name = Arguments(operands), f"operator {sign}"
    for each in operands:
        if isinstance(each, Instance | UserStruct):
            methods = [m for c in run.project.lineage(each.cls) for m in c.methods.get(name, ())]
            if method := best_of(run, methods, given, each.generics):
                return call_method(run, method, None, given, each.generics)
    if any(isinstance(each, Struct) for each in operands):
        return call_best(run, registry.METHODS.get(name, ()), given)
    return NOT_FOUND


def _on_unknowns(run: Core, sign: str, left: Value, right: Value) -> Value:
    """An unknown operand may be a number or a vector, so a sum or a product stays unknown too."""
    unknown = next((each for each in (left, right) if isinstance(each, Unknown)), None)
    if not unknown:
        raise ScriptError(f"The operator {sign}", "is not supported on these values")
    if not all(isinstance(each, Node | Unknown) for each in (left, right)):
        return Unknown(unknown.doubt)
    other = next((each.kind for each in (left, right) if isinstance(each, Node)), Kind.INT)
    kind = other if sign in _ON_BITS or sign in _SHIFTS else max(other, Kind.FLOAT)
    a, b = (each.number(kind) if isinstance(each, Unknown) else each for each in (left, right))
    result = _on_numbers(sign, a, b)
    return result if result.kind is Kind.BOOL else Unknown(unknown.doubt, as_number=result)


def _equal(run: Core, left: Value, right: Value) -> Node:
    if isinstance(left, Either):
        return any_option(run, left, lambda each: _equal(run, each, right))
    if isinstance(right, Either):
        return any_option(run, right, lambda each: _equal(run, left, each))
    if isinstance(left, Null) or isinstance(right, Null):
        return TRUE if left == right else FALSE
    if isinstance(left, Node) and isinstance(right, Node):
        return left.equals(right)
    if (found := _overloaded(run, "==", left, right)) is not NOT_FOUND:
        return condition(run, found)
    for unknown, other in ((left, right), (right, left)):
        if isinstance(unknown, Unknown) and isinstance(other, Node):
            return unknown.number(other.kind).equals(other)
        if isinstance(unknown, Unknown):
            word = other if isinstance(other, str) and other.isidentifier() else "Equals"
            is_equal = constant(isinstance(other, str) and other == unknown.as_text)
            if not unknown.name and unknown.doubt.severity is Severity.GUESS:
                return marked(is_equal, unknown.doubt)
            return replace(unknown.member(word), as_number=is_equal).number(Kind.BOOL)
    if isinstance(left, Tuple | UserStruct) and left.is_like(right):
        equal = TRUE
        for pair in zip(left.values, right.values, strict=True):
            equal &= _equal(run, *pair)
        return equal
    return TRUE if left is right or left == right else FALSE


def _on_delegates(run: Core, sign: str, left: Value, right: Value) -> Value:
    if isinstance(left, Unknown) or not isinstance(right, Function):
        return left
    targets = list(left.targets) if isinstance(left, Function) else []
    if len(targets) + len(right.targets) > limits.MOST_ITEMS:
        run.exceed("A delegate", f"has over {limits.MOST_ITEMS:,} methods")
    run.spend(len(targets) * len(right.targets) // 100)
    for target in right.targets:
        if sign == "-" and target in targets:
            targets.remove(target)
        elif sign == "+" and not (run.section and target in targets):  # Or it could grow for ever.
            targets.append(target)
    return Function(tuple(targets)) if targets else NULL


def joined(run: Core, parts: list[Value]) -> Value:
    """Text is only ever compared, so one that holds a number that can change is not worked out."""
    texts = []
    for part in parts:
        if isinstance(part, Node) and part.kind is Kind.INT:
            number = run.settled(part)
            part = part if number is None else str(int(number))
        if not isinstance(part, str | Null):
            return run.unknown("This text").as_object()
        texts.append(part if isinstance(part, str) else "")
    check_length(run, sum(map(len, texts)))
    return "".join(texts)


def unary(run: Core, sign: str, value: Value) -> Value:
    if sign == "!":
        return ~condition(run, value)
    if isinstance(value, Either):
        return run.flow.each(value, lambda each: unary(run, sign, each))
    if sign == "~":
        return operate(run, "^", run.like(constant(0), value), constant(-1))
    if sign == "+":
        return value
    if isinstance(value, Node):
        return -value
    found = _overloaded(run, sign, value)
    return operate(run, "*", value, constant(-1)) if found is NOT_FOUND else found
