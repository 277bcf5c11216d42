"""Defaults, conversions and type tests."""

from dataclasses import replace

from physics.vm.operations import Op
from workbench.scripting.csharp.classes import Class, Field
from workbench.scripting.csharp.syntax import Type
from workbench.scripting.evaluator.core import Core
from workbench.scripting.evaluator.objects import Generics, Instance, UserStruct
from workbench.scripting.graph.marks import Severity
from workbench.scripting.graph.nodes import FALSE, TRUE, Kind, Node, constant, operation
from workbench.scripting.remarks import ScriptError
from workbench.scripting.runtime import registry
from workbench.scripting.runtime.flow import either
from workbench.scripting.runtime.values import (
    KIND_NAMES,
    Either,
    Function,
    Null,
    Object,
    Struct,
    Tuple,
    Unknown,
    Value,
    shaped_like,
    type_names_of,
)

NO_MATCH = 1000
_MASKS = {"byte": 0xFF, "ushort": 0xFFFF, "uint": 0xFFFFFFFF}
_SIGNED = {"sbyte": 0x80, "short": 0x8000}
_DEEPEST_STRUCT = 16


def instance_fields(cls: Class) -> list[Field]:
    return [each for each in cls.fields.values() if not each.is_static]


def default(run: Core, type_: Type, depth: int = 0) -> Value:
    if (kind := run.kind_of(type_)) is not None:
        return constant(0, kind)
    if cls := run.class_of(type_):
        is_struct = cls.kind == "struct"
        return (
            blank_struct(run, cls, run.generics_of(cls, type_), depth) if is_struct else Null(type_)
        )
    if type_.name == "()":
        return Tuple(*(default(run, each) for each in type_.arguments), names=type_.labels)
    return Struct.known[type_.name].blank() if type_.name in Struct.known else Null(type_)


def blank_struct(run: Core, cls: Class, generics: Generics, depth: int = 0) -> UserStruct:
    if depth > _DEEPEST_STRUCT:
        raise ScriptError(f"The struct {cls.name}", "contains itself", cls.where)
    fields = instance_fields(cls)
    run.spend(len(fields))
    values = [default(run, run.resolved(each.type, cls, generics), depth + 1) for each in fields]
    return UserStruct(cls, generics, tuple(each.name for each in fields), *values)


def converted(run: Core, value: Value, type_: Type) -> Value:
    if type_.name == "var":
        return value
    kind = run.kind_of(type_)
    if kind is not None and isinstance(value, Node):
        number = value.to(kind)
        if half := _SIGNED.get(type_.name):
            return operation(Op.BIT_AND, kind, number + half, constant(2 * half - 1)) - half
        if type_.name in _MASKS:
            return operation(Op.BIT_AND, kind, number, constant(_MASKS[type_.name], Kind.LONG))
        return number
    if isinstance(value, Struct) and type_.name in value.type_names and type_.name != "()":
        return value
    if isinstance(value, Either) and (kind is not None or type_.name in Struct.known):
        return run.flow.each(value, lambda each: converted(run, each, type_))
    if kind is Kind.BOOL:
        return condition(run, value)
    if isinstance(value, Unknown):
        return _unknown_as(run, value, type_)
    if isinstance(value, Null):
        return replace(value, type=type_) if kind is None else constant(0, kind)
    if type_.name == "?":
        if isinstance(value, Either):
            return either([(where, converted(run, each, type_)) for where, each in value.options])
        return converted(run, value, type_.arguments[0])
    if isinstance(value, Tuple) and type_.name == "()":
        pairs = zip(value.values, type_.arguments, strict=False)
        return Tuple(*(converted(run, *pair) for pair in pairs), names=type_.labels)
    if (made := run.conversion(value, type_)) is not None:
        return made
    if kind is not None or (type_.name in Struct.known and not type_.qualifier):
        what = f"A conversion to {type_.name}"
        return _unknown_as(run, run.unknown(what, "is not supported", Severity.FAILURE), type_)
    return value


def _unknown_as(run: Core, unknown: Unknown, type_: Type) -> Value:
    if isinstance(example := default(run, type_), Null):
        return unknown if type_.name == "?" else unknown.as_object()
    return shaped_like(example, unknown)


def condition(run: Core, value: Value) -> Node:
    """Unity's objects are true unless they are null."""
    if isinstance(value, Node):
        return value.to(Kind.BOOL)
    if isinstance(value, Unknown) and not value.is_object:
        return value.number(Kind.BOOL)
    if isinstance(value, Either):
        return any_option(run, value, lambda each: condition(run, each))
    return FALSE if isinstance(value, Null) else TRUE


def any_option(run: Core, value: Either, test: Value) -> Node:
    """As few nodes as can be, so that a branch on the result rules options out."""
    options = run.flow.options(value)
    results: list[tuple[Node, Node]] = [(where, test(each)) for where, each in options]
    failing = [where for where, result in results if not (result.is_constant and result.known)]
    if len(failing) <= 1 and all(result.is_constant for _, result in results):
        return FALSE if len(failing) == len(results) else ~failing[0] if failing else TRUE
    found = FALSE
    for where, result in results:
        found |= where & result
    return found


def is_instance(run: Core, value: Value, type_: Type) -> Node:
    if isinstance(value, Either):
        return any_option(run, value, lambda each: is_instance(run, each, type_))
    if isinstance(value, Unknown):
        return value.member(type_.name).number(Kind.BOOL)
    return TRUE if _is_a(run, value, type_) else FALSE


def _is_a(run: Core, value: Value, type_: Type) -> bool:
    if isinstance(value, Null):
        return False
    if type_.name in ("object", "var"):
        return True
    if isinstance(value, Instance | UserStruct):
        cls = run.class_of(type_)
        if cls and cls.kind != "interface":
            return cls in run.project.lineage(value.cls)
        return type_.name in value.type_names or type_.name in run.project.type_names(value.cls)
    if isinstance(value, Node):
        return run.kind_of(type_) is value.kind
    name = "Array" if type_.name == "[]" else type_.name
    return not type_.qualifier and name in type_names_of(value)


def number_cost(given: Kind, wanted: Kind) -> int:
    """Narrowing is allowed at a price, since a value's type is only what we have made of it."""
    if (given is Kind.BOOL) != (wanted is Kind.BOOL):
        return NO_MATCH
    return wanted - given if wanted >= given else 30


def cost(run: Core, value: Value, type_: Type) -> int:
    """How ill an argument suits a parameter of one of the user's methods."""
    if isinstance(value, Either):
        return min(cost(run, each, type_) for _, each in value.options)
    if type_.name == "?":
        return 1 if isinstance(value, Null) else 1 + cost(run, value, type_.arguments[0])
    kind = run.kind_of(type_)
    if value is None or isinstance(value, Unknown):
        return 5
    if kind is not None:
        return number_cost(value.kind, kind) if isinstance(value, Node) else 100
    if isinstance(value, Null):
        return 100 if type_.name in Struct.known else 0 if value.type.name == type_.name else 5
    if type_.name not in ("object", "var") and _is_a(run, value, type_):
        return 0 if not isinstance(value, Instance) or value.cls.name == type_.name else 2
    is_known = type_.qualifier or type_.name in (*KIND_NAMES, "string", "[]", *Struct.known)
    if isinstance(value, Function) or not (is_known or type_.name in registry.TYPES):
        return 100 if is_known else 10  # A delegate, a type parameter, or `object`.
    return 50 if isinstance(value, Struct | Object) else 100
