"""The type that C# gives an expression, for the few rules that a value alone does not settle."""

from workbench.scripting.csharp.classes import Class
from workbench.scripting.csharp.syntax import VAR, Syntax, Type
from workbench.scripting.evaluator.core import Core
from workbench.scripting.graph.nodes import Kind, Node
from workbench.scripting.runtime import registry
from workbench.scripting.runtime.values import KIND_NAMES, Cell

_WHOLE_RESULTS = ("RoundToInt", "FloorToInt", "CeilToInt")
_LIKE_ARGUMENTS = ("Abs", "Min", "Max", "Clamp")


def static_type(run: Core, syntax: Syntax) -> Type:
    """Nothing is evaluated. `var` where the declarations at hand do not tell."""
    run.spend(1)
    match syntax.kind:
        case "integer_literal":
            return Type("long" if syntax.text[-1] in "lL" else "int")
        case "real_literal":
            return Type("float" if syntax.text[-1] in "fF" else "double")
        case "character_literal":
            return Type("char")
        case "cast_expression":
            return run.resolve(syntax["type"].type)
        case "parenthesized_expression" | "prefix_unary_expression" | "postfix_unary_expression":
            return static_type(run, syntax.children[0])
        case "identifier":
            return _of_name(run, syntax)
        case "member_access_expression":
            return _of_member(run, syntax.children[0], syntax["name"].name)
        case "element_access_expression":
            owner = static_type(run, syntax["expression"])
            return owner.arguments[-1] if owner.arguments and not owner.qualifier else VAR
        case "invocation_expression":
            return _of_call(run, syntax)
        case "conditional_expression":
            return _widest(run, [syntax["consequence"], syntax["alternative"]])
        case "binary_expression" if syntax["operator"].kind in "+-*/%":
            return _widest(run, [syntax["left"], syntax["right"]])
        case "binary_expression" if syntax["operator"].kind in ("<<", ">>"):
            return static_type(run, syntax["left"])
    return VAR


def is_enum(run: Core, type_: Type) -> bool:
    cls = run.class_of(type_)
    return cls.kind == "enum" if cls else type_.name in registry.ENUMS


def _widest(run: Core, parts: list[Syntax]) -> Type:
    types = [static_type(run, each) for each in parts]
    widest = max(types, key=lambda each: run.kind_of(each) or Kind.BOOL, default=VAR)
    if (run.kind_of(widest) or Kind.BOOL) >= Kind.FLOAT:
        return widest
    return widest if len(set(types)) == 1 and widest.name != "char" else VAR


def _of_name(run: Core, name: Syntax) -> Type:
    if found := run.activation.scope.find(name.name):
        type_: Type = getattr(found, "type", VAR)
        if type_.name == "var" and isinstance(found, Cell) and isinstance(found.value, Node):
            is_real = found.value.kind >= Kind.FLOAT  # Or else it may be an enum.
            return Type(KIND_NAMES[found.value.kind]) if is_real else VAR
        return type_
    cls: Class | None = run.activation.owner
    while cls and not run.project.member(cls, name.name):
        cls = cls.outer
    return _of_declared(run, cls, name.name) if cls else run.resolve(name.type)


def _of_member(run: Core, before: Syntax, name: str) -> Type:
    if before.kind == "this":
        return _of_declared(run, run.activation.owner, name)
    owner = static_type(run, before)
    if cls := run.class_of(owner):
        if name in cls.nested:
            return run.type_of(cls.nested[name])
        return owner if cls.kind == "enum" else _of_declared(run, cls, name)
    if name in registry.ENUMS.get(owner.name, ()):
        return owner
    is_real = owner.name in ("Mathf", "Time") and name not in (*_WHOLE_RESULTS, "frameCount")
    return Type("float") if is_real or (owner.name[:6] == "Vector" and name in "xyz") else VAR


def _of_declared(run: Core, cls: Class, name: str) -> Type:
    found = run.project.member(cls, name)
    if not found or (isinstance(found, list) and len({each.returns for each in found}) > 1):
        return VAR
    if isinstance(found, list):
        return run.resolved(found[0].returns, found[0].owner, {})
    return run.resolved(found.type, found.owner, run.activation.generics)


def _of_call(run: Core, call: Syntax) -> Type:
    function = call["function"]
    owner, _, name = function.text.rpartition(".")
    if owner in ("Mathf", "Math") and name in _LIKE_ARGUMENTS:
        return _widest(run, [each.children[-1] for each in call["arguments"].children])
    found = static_type(run, function)
    return found if found.name != name and not found.arguments else VAR
