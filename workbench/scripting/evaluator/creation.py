"""`new`, and the initialisers that may follow it."""

from math import prod

from workbench.scripting.csharp.syntax import VAR, Syntax, Type
from workbench.scripting.evaluator.conversions import converted, default
from workbench.scripting.evaluator.core import EXPRESSIONS, Core, handles
from workbench.scripting.evaluator.instances import construct
from workbench.scripting.evaluator.library_calls import NOT_FOUND, call_best
from workbench.scripting.evaluator.members import invoke, member_place
from workbench.scripting.evaluator.names import arguments_of, indexed
from workbench.scripting.evaluator.objects import Arguments
from workbench.scripting.evaluator.places import CellPlace, type_of_place
from workbench.scripting.graph.nodes import Node
from workbench.scripting.library.collections.items import check_size, new_array, new_list
from workbench.scripting.remarks import ScriptError
from workbench.scripting.runtime import registry
from workbench.scripting.runtime.values import (
    KIND_NAMES,
    Cell,
    Function,
    Null,
    Place,
    Struct,
    Tuple,
    Value,
)

_LISTS = ("initializer_expression", "collection_expression")


@handles(EXPRESSIONS, "object_creation_expression", "implicit_object_creation_expression")
def _new(run: Core, syntax: Syntax, hint: Type) -> Value:
    type_ = run.resolve(syntax["type"].type) if syntax.get("type") else hint
    type_ = type_.arguments[0] if type_.name == "?" else type_
    given = arguments_of(run, syntax.first("argument_list"), type_.arguments)
    run.where = syntax.where
    value = _made(run, type_, given)
    if initialiser := syntax.first("initializer_expression"):
        place = CellPlace(run, Cell(value, born=run.flow.stamp))
        _initialise(run, place, initialiser)
        return place.get()
    return value


def _made(run: Core, type_: Type, given: Arguments) -> Value:
    cls = run.class_of(type_)
    outside = run.project.outside_base(cls) if cls else type_.name
    if cls and cls.kind != "enum" and f"{outside}.load" not in registry.METHODS:
        return construct(run, cls, type_, given)
    made = call_best(run, registry.METHODS.get(f"{outside}.new", ()), given)
    if made is not NOT_FOUND:
        return made
    blank = default(run, type_)
    if not given.values and not isinstance(blank, Null):
        return blank
    if isinstance(blank, Struct) and len(blank.values) == len(given.values):
        return blank.rebuilt(map(run.like, blank.values, given.values))
    if len(given.values) == 1 and isinstance(given.values[0], Function):
        return given.values[0]
    return converted(run, run.unknown(f"`new {type_.name}`").as_object(), type_)


def _initialise(run: Core, owner: Place, initialiser: Syntax) -> None:
    for entry in initialiser.children:
        if entry.kind == "assignment_expression":
            left, right = entry["left"], entry["right"]
            is_named = left.kind == "identifier"
            place = member_place(run, owner, left.name) if is_named else indexed(run, owner, left)
            if right.kind == "initializer_expression":
                _initialise(run, place, right)
            else:
                place.set(run.evaluate(right, type_of_place(place)))
        else:
            items = entry.children if entry.kind == "initializer_expression" else [entry]
            hint = getattr(owner.get(), "item_type", VAR)
            invoke(run, owner, "Add", Arguments(tuple(run.evaluate(e, hint) for e in items)))


@handles(EXPRESSIONS, "array_creation_expression")
def _new_array(run: Core, syntax: Syntax, hint: Type) -> Value:
    written, type_ = syntax["type"], run.resolve(syntax["type"].type)
    if initialiser := syntax.first("initializer_expression"):
        return _listed(run, initialiser, type_)
    while not written["rank"].children:  # In `new int[3][]`, the size is the inner one's.
        written = written["type"]
    sizes = []
    for each in written["rank"].children:
        size = run.settled(converted(run, run.evaluate(each), Type("int")))
        if size is None or size < 0:
            why = "has a size that changes in play" if size is None else "has a negative size"
            raise ScriptError("An array", why, syntax.where)
        sizes.append(int(size))
    check_size(run, max(prod(sizes), *sizes))
    item = type_.arguments[0]
    run.spend(prod(sizes))
    return new_array(run, item, [default(run, item)] * prod(sizes), tuple(sizes))


@handles(EXPRESSIONS, "implicit_array_creation_expression")
def _new_implicit_array(run: Core, syntax: Syntax, hint: Type) -> Value:
    values = [run.evaluate(each) for each in syntax.children[-1].children]
    item = hint.arguments[0] if hint.name == "[]" else VAR
    if values and all(isinstance(each, Node) for each in values):
        item = Type(KIND_NAMES[max(each.kind for each in values)])
    return new_array(run, item, [converted(run, each, item) for each in values])


@handles(EXPRESSIONS, *_LISTS)
def _listed(run: Core, syntax: Syntax, hint: Type) -> Value:
    item = hint.arguments[0] if hint.arguments else VAR
    entries, shape = syntax.children, [len(syntax.children)]
    for _ in range(hint.rank - 1):
        shape.append(len(entries[0].children) if entries else 0)
        entries = [inner for row in entries for inner in row.children]
    if syntax.kind == "collection_expression":
        entries = [each.children[0].children[0] for each in entries]
    if len(entries) != prod(shape):
        raise ScriptError("The rows of an array", "differ in length", syntax.where)
    check_size(run, len(entries))
    values = [converted(run, run.evaluate(each, item), item) for each in entries]
    if hint.name == "List":
        return new_list(run, item, values)
    return new_array(run, item, values, tuple(shape))


@handles(EXPRESSIONS, "anonymous_object_creation_expression")
def _anonymous(run: Core, syntax: Syntax, hint: Type) -> Value:
    members: dict[str, Value] = {}
    parts = [part for _, part in syntax.parts]
    for before, part, after in zip(parts, parts[1:], parts[2:], strict=False):
        if part in syntax.children and after.kind != "=":
            label = parts[parts.index(before) - 1] if before.kind == "=" else part
            members[label.text.rpartition(".")[2]] = run.evaluate(part)
    return Tuple(*members.values(), names=members)
