"""Matches arguments to the library's functions by their annotations, and calls the best."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from workbench.scripting.evaluator.conversions import NO_MATCH, condition, number_cost
from workbench.scripting.evaluator.core import Core
from workbench.scripting.evaluator.objects import Arguments, Ref
from workbench.scripting.graph.marks import Severity
from workbench.scripting.graph.nodes import Kind, Node, constant, marked
from workbench.scripting.runtime import registry
from workbench.scripting.runtime.values import (
    KIND_NAMES,
    Either,
    Null,
    Object,
    Place,
    Struct,
    Unknown,
    Value,
    mapped,
    shaped_like,
    type_names_of,
)

CALL_STEPS = 10
NOT_FOUND = object()
Wanted = tuple[Any, ...]  # The alternatives: each a Kind, a class, Place or Any.
Implementation = Callable[..., Any]


@dataclass(frozen=True)
class Signature:
    function: Implementation
    takes_run: bool
    this: Wanted | None
    names: tuple[str, ...]
    wanted: tuple[Wanted, ...]
    required: int
    rest: Wanted | None
    takes_any_name: bool


@cache
def signature_of(function: Implementation) -> Signature:
    hints = get_type_hints(function, include_extras=True)
    listed = dict(inspect.signature(function).parameters)
    takes_run, this = bool(listed.pop("run", None)), listed.pop("this", None)
    plain = [p for p in listed.values() if p.kind is p.POSITIONAL_OR_KEYWORD]
    rest = next((p for p in listed.values() if p.kind is p.VAR_POSITIONAL), None)
    return Signature(
        function,
        takes_run,
        _alternatives(hints.get("this", Any)) if this else None,
        tuple(p.name.strip("_") for p in plain),
        tuple(_alternatives(hints.get(p.name, Any)) for p in plain),
        sum(p.default is p.empty for p in plain),
        _alternatives(hints.get(rest.name, Any)) if rest else None,
        any(p.kind is p.VAR_KEYWORD for p in listed.values()),
    )


def _alternatives(hint: Any) -> Wanted:
    if get_origin(hint) in (Union, UnionType):
        return tuple(
            e for part in get_args(hint) if part is not NoneType for e in _alternatives(part)
        )
    return (get_args(hint)[1],) if get_origin(hint) is Annotated else (get_origin(hint) or hint,)


def functions_for(table: registry.Table, types: Iterable[str], name: str) -> list[Implementation]:
    return [each for type_name in types for each in table.get(f"{type_name}.{name}", ())]


def call_best(
    run: Core, functions: Sequence[Implementation], arguments: Arguments, this: Value = None
) -> Value:
    """NOT_FOUND if none takes these. `this` is a `Ref` where a struct's method may change it."""
    best, lowest = None, NO_MATCH
    for function in functions:
        signature = signature_of(function)
        matched = _matched(signature, arguments, this)
        if matched and matched[0] < lowest:
            lowest, best = matched[0], (signature, matched[1])
            if lowest == 0:
                break
    if best:
        return _call(run, *best, arguments, this)
    for index, value in enumerate(arguments.values):
        if isinstance(value, Either):

            def with_option(option: Value, index: int = index) -> Value:
                values = (*arguments.values[:index], option, *arguments.values[index + 1 :])
                others = Arguments(values, arguments.names, arguments.types)
                found = call_best(run, functions, others, this)
                return run.unknown("This call", "is not supported") if found is NOT_FOUND else found

            return run.flow.each(value, with_option)
    return NOT_FOUND


def _matched(
    signature: Signature, arguments: Arguments, this: Value
) -> tuple[int, list[tuple[int | str, Any]]] | None:
    """The cost, and for each argument the parameter that takes it and the type that it takes."""
    if signature.this is not None and this is None:
        return None
    total, taken, count = int(signature.this is None and this is not None), [], len(signature.names)
    if signature.this and Place not in signature.this:
        held = this.get() if isinstance(this, Ref) else this
        if min(_cost(held, each) for each in signature.this) >= NO_MATCH:
            return None
    for index, value in enumerate(arguments.values):
        slot: int | str = index
        if arguments.names and arguments.names[index]:
            name = re.sub("(?=[A-Z])", "_", arguments.names[index]).lower().strip("_")
            slot = signature.names.index(name) if name in signature.names else name
            if slot == name and not signature.takes_any_name:
                slot = index
        wanted: Wanted = (Any,)
        if not isinstance(slot, str):
            wanted = signature.wanted[slot] if slot < count else signature.rest or ()
        if not wanted:
            return None
        choice = wanted[0] if len(wanted) == 1 else min(wanted, key=lambda e: _cost(value, e))
        total += _cost(value, choice)
        if total >= NO_MATCH:
            return None
        taken.append((slot, choice))
    slots = {slot for slot, _ in taken}
    if len(slots) < len(taken) or not slots.issuperset(range(signature.required)):
        return None
    return total, taken


def _cost(value: Value, wanted: Any) -> int:
    if wanted is Any:
        return 8
    if wanted is Place or isinstance(value, Ref):
        return 0 if wanted is Place and isinstance(value, Ref) else NO_MATCH
    if isinstance(wanted, Kind):
        if isinstance(value, Node):
            return number_cost(value.kind, wanted)
        if isinstance(value, Unknown):
            return 4 if wanted is Kind.FLOAT else 5
        if wanted is Kind.BOOL and isinstance(value, Object | Null):
            return 20
        return 3 if _converter(value, KIND_NAMES[wanted]) else NO_MATCH
    if isinstance(value, wanted):
        return 1 if wanted is Node else 0
    if isinstance(value, Unknown):
        return 6 if wanted is Node or wanted.__name__ in ("Vector3", "Vector") else 7
    if isinstance(value, Null) and wanted is not Node and not issubclass(wanted, Struct):
        return 40
    return 3 if _converter(value, wanted.__name__) else NO_MATCH


def _converter(value: Value, type_name: str) -> Implementation | None:
    for function in registry.METHODS.get(f"{type_name}.from", ()):
        for wanted in signature_of(function).wanted[0]:
            is_number = isinstance(wanted, Kind) and isinstance(value, Node)
            if is_number or (isinstance(wanted, type) and isinstance(value, wanted)):
                return function
    return None


def library_conversion(run: Core, value: Value, type_name: str) -> Value:
    """None if there is none."""
    if type_name in type_names_of(value) or not (function := _converter(value, type_name)):
        return None
    made = call_best(run, [function], Arguments((value,)))
    return None if made is NOT_FOUND else made


def _call(
    run: Core,
    signature: Signature,
    taken: list[tuple[int | str, Any]],
    arguments: Arguments,
    this: Value,
) -> Value:
    run.spend(CALL_STEPS)
    given: list[Value] = [run] if signature.takes_run else []
    if signature.this:
        is_held = isinstance(this, Ref) and Place not in signature.this
        given.append(this.get() if is_held else this)
    named, position = {}, 0
    for value, (slot, wanted) in zip(arguments.values, taken, strict=True):
        value = _converted(run, value, wanted)
        if wanted is not Any and isinstance(value, Unknown | Null) and type(value) is not wanted:
            return without_result(run, arguments, value)
        if slot == position:
            given.append(value)
            position += 1
        elif isinstance(slot, str) or slot < len(signature.names):
            named[slot if isinstance(slot, str) else _parameter_name(signature, slot)] = value
    outer, run.type_arguments = run.type_arguments, arguments.types
    try:
        result = signature.function(*given, **named)
    finally:
        run.type_arguments = outer
    return constant(result) if isinstance(result, int | float) else result


def _parameter_name(signature: Signature, slot: int) -> str:
    names = [
        n for n in inspect.signature(signature.function).parameters if n not in ("run", "this")
    ]
    return names[slot]


def _converted(run: Core, value: Value, wanted: Any) -> Value:
    if wanted is Any or wanted is Place:
        return value
    if isinstance(wanted, Kind):
        if wanted is Kind.BOOL:
            return condition(run, value)
        if isinstance(value, Unknown):
            return value.number(wanted)
        if not isinstance(value, Node):
            value = library_conversion(run, value, KIND_NAMES[wanted])
        return value.to(wanted)
    if isinstance(value, wanted | Null):
        return value
    if not isinstance(value, Unknown):
        return library_conversion(run, value, wanted.__name__)
    if wanted is Node:
        return value.number(Kind.FLOAT)
    example = Struct.known.get("Vector3" if wanted.__name__ == "Vector" else wanted.__name__)
    return shaped_like(example.blank(), value) if example else value


def without_result(run: Core, arguments: Arguments, cause: Unknown | Null) -> Unknown:
    """For a call that cannot be followed: what it gives, also through `out`, is unknown."""
    if isinstance(cause, Null):
        cause = run.unknown(f"`{cause.name or 'An argument'}`", "is null", Severity.EXCEPTION)
    for value in arguments.values:
        if isinstance(value, Ref) and value.is_out:
            value.set(cause.member("out"))
        elif isinstance(value, Ref) and isinstance(held := value.get(), Node | Struct):
            value.set(mapped(held, lambda number, _: marked(number, cause.doubt)))
    return replace(cause, is_object=False, as_number=None)
