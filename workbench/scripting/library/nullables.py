"""Nullable's members. A nullable is a plain value, or else null."""

from workbench.scripting.graph.marks import Severity
from workbench.scripting.graph.nodes import Node, constant
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.registry import getter, method
from workbench.scripting.runtime.values import Null, Value


@getter("Nullable.HasValue")
def has_value(run: Run, this: Value) -> Node:
    result: Node = run.flow.each(this, lambda each: constant(not isinstance(each, Null)))
    return result


@getter("Nullable.Value")
def value_of(run: Run, this: Value) -> Value:
    def of_one(each: Value) -> Value:
        if isinstance(each, Null):
            return run.unknown(each.name or "A nullable", "has no value", Severity.EXCEPTION)
        return each

    return run.flow.each(this, of_one)


@method("Nullable.GetValueOrDefault")
def value_or_default(run: Run, this: Value, default_value: Value = None) -> Value:
    def of_one(each: Value) -> Value:
        if not isinstance(each, Null):
            return each
        if default_value is not None:
            return default_value
        return run.default(each.type.arguments[0]) if each.type.arguments else constant(0)

    return run.flow.each(this, of_one)
