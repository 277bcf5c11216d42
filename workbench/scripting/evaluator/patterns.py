"""Patterns, for `is` and `switch`, and the taking apart of tuples."""

from workbench.scripting.csharp.syntax import VAR, Syntax, Type
from workbench.scripting.evaluator.conversions import condition, is_instance
from workbench.scripting.evaluator.core import Core
from workbench.scripting.evaluator.names import place_of
from workbench.scripting.evaluator.objects import Named
from workbench.scripting.evaluator.places import declare
from workbench.scripting.graph.nodes import FALSE, TRUE, Node
from workbench.scripting.remarks import ScriptError
from workbench.scripting.runtime import registry
from workbench.scripting.runtime.flow import either
from workbench.scripting.runtime.values import KINDS, NULL, Either, Null, Struct, Unknown, Value


def matches(run: Core, value: Value, pattern: Syntax) -> Node:
    parts = pattern.children
    match pattern.kind:
        case "discard":
            return TRUE
        case "parenthesized_pattern" | "constant_pattern" | "argument" | "subpattern":
            return matches(run, value, parts[-1])
        case "negated_pattern":
            return ~matches(run, value, parts[0])
        case "and_pattern":
            return matches(run, value, parts[0]) & matches(run, value, parts[1])
        case "or_pattern":
            return matches(run, value, parts[0]) | matches(run, value, parts[1])
        case "relational_pattern":
            sign = pattern.parts[0][1].kind
            return condition(run, run.operate(sign, value, run.evaluate(parts[0])))
        case "type_pattern":
            return is_instance(run, value, run.resolve(parts[0].type))
        case "declaration_pattern" | "var_pattern":
            type_ = run.resolve(pattern["type"].type) if pattern.get("type") else VAR
            declare(run, parts[-1].name, VAR, narrowed(run, value, type_))
            return TRUE if type_.name == "var" else is_instance(run, value, type_)
        case "tuple_expression" | "positional_pattern_clause":
            found = TRUE
            for item, part in zip(_items(run, value, len(parts)), parts, strict=True):
                found &= matches(run, item, part)
            return found
        case "recursive_pattern":
            return _matches_members(run, value, pattern)
    expected = run.evaluate_name(pattern)
    if isinstance(expected, Named) and (
        expected.cls or expected.type.name in (*registry.TYPES, *KINDS)
    ):
        return is_instance(run, value, expected.type)
    return condition(run, run.operate("==", value, run.as_value(expected)))


def _matches_members(run: Core, value: Value, pattern: Syntax) -> Node:
    type_ = run.resolve(written.type) if (written := pattern.get("type")) else Type("object")
    if name := pattern.get("name"):
        declare(run, name.name, VAR, narrowed(run, value, type_))

    def members() -> Node:
        found = TRUE
        for clause in pattern.of_kind("positional_pattern_clause"):
            found &= matches(run, value, clause)
        for clause in pattern.of_kind("property_pattern_clause"):
            for each in clause.children:
                member = value
                for step in each.children[0].text.split("."):
                    member = run.member(member, step.strip())
                found &= matches(run, member, each.children[-1])
        return found

    matched: Node = run.flow.branch(is_instance(run, value, type_), members, lambda: FALSE)
    return matched


def narrowed(run: Core, value: Value, type_: Type) -> Value:
    """C#'s `value as type`."""
    if isinstance(value, Either):
        return either([(where, narrowed(run, each, type_)) for where, each in value.options])
    if isinstance(value, Unknown):
        return run.converted(value, type_)
    inner = type_.arguments[0] if type_.name == "?" else type_
    return value if type_.name == "var" or is_instance(run, value, inner) is TRUE else Null(type_)


def _items(run: Core, value: Value, count: int) -> list[Value]:
    if isinstance(value, Unknown):
        return [value.member(f"Item{index + 1}") for index in range(count)]
    if not isinstance(value, Struct) or len(value.values) != count:
        raise ScriptError("Taking this value apart", "is not supported")
    return list(value.values)


def assign(run: Core, target: Syntax, value: Value) -> None:
    """To what may be a tuple of places or of new variables."""
    inner = target.first("parenthesized_variable_designation") or target
    if inner.kind in ("parenthesized_variable_designation", "tuple_pattern", "tuple_expression"):
        parts = inner.children
        for part, item in zip(parts, _items(run, value, len(parts)), strict=True):
            if inner.kind != "tuple_expression" and part.kind == "identifier":
                declare(run, part.name, VAR, item)
            else:
                assign(run, part.children[-1] if part.kind == "argument" else part, item)
    elif target.text != "_":
        place_of(run, target).set(NULL if value is None else value)
