"""Calls of the user's own methods, which are inlined."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from workbench.scripting import limits
from workbench.scripting.csharp.classes import Method, Parameter
from workbench.scripting.csharp.syntax import VAR, Syntax, Type
from workbench.scripting.evaluator.conversions import converted, cost, default
from workbench.scripting.evaluator.core import Core, GivenUpError
from workbench.scripting.evaluator.objects import (
    Activation,
    Arguments,
    Closure,
    Generics,
    Instance,
    Ref,
    Routine,
    Scope,
    UserStruct,
)
from workbench.scripting.evaluator.static_types import is_enum, static_type
from workbench.scripting.graph.marks import Severity
from workbench.scripting.library.collections.items import new_array
from workbench.scripting.remarks import ScriptError
from workbench.scripting.runtime.flow import Target
from workbench.scripting.runtime.values import (
    Cell,
    Either,
    Null,
    Unknown,
    Value,
    shaped_like,
    type_names_of,
)

ALLOWANCE, TOO_LONG = 20_000, "takes too long to follow"
_OF_HANDLING = re.compile(rb"(?i)wheel|force|torque|t[iy]re|suspension|steer|grip|slip|gear|rpm")
_MISSING = object()
_MOST_REPEATS_ELSEWHERE = 2  # Of a method on the stack, in code such as a package's.


def best_of(
    run: Core, methods: Iterable[Method], arguments: Arguments, generics: Generics
) -> Method | None:
    """The first of those that suit best."""
    fitting = [(m, given) for m in methods if (given := _assigned(m, arguments)) is not None]
    if len(fitting) < 2:
        return fitting[0][0] if fitting else None

    def total(candidate: tuple[Method, list[Value]]) -> float:
        method, given = candidate
        found = 0.5 * (len(method.type_parameters) != len(arguments.types))
        for parameter, value in zip(method.parameters, given, strict=True):
            if value is _MISSING or isinstance(value, list):
                found += 0.1
            else:
                type_ = run.resolved(parameter.type, method.owner, generics)
                found += cost(run, value.get() if isinstance(value, Ref) else value, type_)
        if arguments.written and not arguments.names:
            for parameter, each in zip(method.parameters, arguments.written.children, strict=False):
                wanted = run.resolved(parameter.type, method.owner, generics)
                found += _enum_cost(run, static_type(run, each.children[-1]), wanted)
        return found

    return min(fitting, key=total)[0]


def _enum_cost(run: Core, given: Type, wanted: Type) -> float:
    """An enum's value looks like an int."""
    if given.name == "var" or given == wanted:
        return 0.2 * (given != wanted and is_enum(run, wanted))
    return 40.0 * (is_enum(run, given) or is_enum(run, wanted))


def _assigned(method: Method, arguments: Arguments) -> list[Value] | None:
    """A value for each parameter, or a list of them for `params`."""
    parameters, values = method.parameters, arguments.values
    given: list[Value] = [_MISSING] * len(parameters)
    if parameters and "params" in parameters[-1].modifiers:
        rest = values[len(parameters) - 1 :]
        is_array = len(rest) == 1 and "Array" in type_names_of(rest[0])
        given[-1], values = rest[0] if is_array else list(rest), values[: len(parameters) - 1]
    if len(values) > len(parameters):
        return None
    for index, value in enumerate(values):
        if arguments.names and arguments.names[index]:
            names = [each.name for each in parameters]
            if arguments.names[index] not in names:
                return None
            index = names.index(arguments.names[index])
        given[index] = value
    lacking = (p for p, v in zip(parameters, given, strict=True) if v is _MISSING and not p.default)
    return None if any(lacking) else given


def call_method(
    run: Core,
    method: Method,
    this: Value,
    arguments: Arguments,
    generics: Generics,
    scope: Scope | None = None,
    first: Callable[[], None] | None = None,
) -> Value:
    """`first` is done once the parameters are in place, as a constructor's `base(…)` is."""
    if repeats := sum(method is each for each, _ in run.calls):
        run.drop_path_if_blocked()
        if repeats > _MOST_REPEATS_ELSEWHERE and not run.is_about_a_car():
            raise ScriptError(f"`{method.name}`", "calls itself, which is not followed here")
    if len(run.calls) >= limits.DEEPEST_CALLS:
        run.exceed(f"`{method.name}`", f"is called over {limits.DEEPEST_CALLS} deep")
    if method.type_parameters:
        generics = {**generics, **_type_arguments(run, method, arguments)}
    activation = Activation(method.owner, this, generics, Scope(scope), method)
    outer, where = run.activation, run.where
    run.activation = activation
    run.calls.append((method, where))
    try:
        given = _assigned(method, arguments) or [_MISSING] * len(method.parameters)
        for parameter, value in zip(method.parameters, given, strict=True):
            activation.scope.names[parameter.name] = _bound(run, parameter, value)
        if method.yields:
            return run.paused(Routine(method, activation))
        if first:
            first()
        if method.body:
            is_limited = run.giving_up_at is None and not run.given.is_thorough
            file = method.body.file
            if is_limited and run.single(file, partial(_is_unrelated, run, file)):
                return _within_allowance(run, method, method.body)
            return run_body(run, method.body, run.resolve(method.returns))
        return run.unknown_called(f"{method.owner.name}.{method.name}")
    finally:
        run.calls.pop()
        run.activation, run.where = outer, where


def _is_unrelated(run: Core, file: str) -> bool:
    return not (run.is_about_a_car(file) or _OF_HANDLING.search(run.project.files.texts[file]))


def _within_allowance(run: Core, method: Method, body: Syntax) -> Value:
    """Path finding and the like is given up, and what it writes or gives fails the compile only if
    it reaches physics."""
    if method not in run.given_up:
        mark, run.giving_up_at = run.flow.mark(), run.budget.steps - ALLOWANCE
        try:
            return run_body(run, body, run.resolve(method.returns))
        except GivenUpError:
            run.given_up[method] = run.flow.written_since(mark)
        finally:
            run.giving_up_at = None
    unknown = run.failed(ScriptError(f"`{method.name}`", TOO_LONG, method.syntax.where))
    why = "takes too long to follow, and seems not to affect the car"
    run.affects_physics(run.unknown(f"`{method.name}`", why, Severity.NOTE))
    for cell in run.given_up[method]:
        run.flow.write(cell, shaped_like(cell.value, unknown))
    return unknown


def run_body(run: Core, body: Syntax, returns: Type) -> Value:
    if body.kind != "block":
        expression = body.children[0] if body.kind == "arrow_expression_clause" else body
        run.where = expression.where
        run.spend(0)  # No statement will check the limits.
        result = run.evaluate_name(expression, returns)
        is_void = returns.name == "void" or result is None
        return None if is_void else converted(run, run.as_value(result), returns)

    def until_return(target: Target) -> None:
        run.activation.returning = target
        run.execute(body)

    return run.flow.block(until_return)


def _bound(run: Core, parameter: Parameter, value: Value) -> Value:
    if isinstance(value, Ref) and parameter.modifiers & {"ref", "out"}:
        if value.is_out and isinstance(cell := getattr(value.place, "cell", None), Cell):
            cell.type = run.resolve(parameter.type) if cell.value is None else cell.type
        return value.place
    type_ = run.resolve(parameter.type)
    if isinstance(value, Ref):
        value = value.get()
    elif isinstance(value, list):
        item = type_.arguments[0] if type_.arguments else VAR
        value = new_array(run, item, [converted(run, each, item) for each in value])
    elif value is _MISSING:
        given = parameter.default
        value = run.evaluate(given, type_) if given else default(run, type_)
    if isinstance(value, Null) and value.type.name == "default":
        value = default(run, type_)
    return Cell(converted(run, value, type_), type_, parameter.name, run.flow.stamp)


def _type_arguments(run: Core, method: Method, arguments: Arguments) -> dict[str, Type]:
    if arguments.types:
        return dict(zip(method.type_parameters, arguments.types, strict=False))
    found = dict.fromkeys(method.type_parameters, VAR)
    for parameter, value in zip(method.parameters, arguments.values, strict=False):
        value = value.get() if isinstance(value, Ref) else value
        if parameter.type.name in found:
            found[parameter.type.name] = _type_of_value(run, value)
        elif parameter.type.arguments and parameter.type.arguments[0].name in found:
            found[parameter.type.arguments[0].name] = getattr(value, "item_type", VAR)
    return found


def _type_of_value(run: Core, value: Value) -> Type:
    if isinstance(value, Instance | UserStruct):
        return run.type_of(value.cls)
    if isinstance(value, Null):
        return value.type
    names = () if isinstance(value, Either | Unknown) else type_names_of(value)
    return Type(names[0]) if names and names[0] != "()" else VAR


def call_closure(run: Core, closure: Closure, values: Sequence[Value] | Arguments) -> Value:
    if not isinstance(values, Arguments):
        values = Arguments(tuple(values[: len(closure.method.parameters)]))
    generics = closure.around.generics
    return call_method(run, closure.method, closure.around.this, values, generics, closure.scope)
