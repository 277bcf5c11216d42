"""What a name or an assignable expression stands for."""

from workbench.scripting.csharp.classes import Class
from workbench.scripting.csharp.syntax import VAR, Syntax, Type
from workbench.scripting.evaluator.core import Core
from workbench.scripting.evaluator.instances import outside_names
from workbench.scripting.evaluator.members import (
    dispatch_class,
    has_library_member,
    item_place,
    member_place,
)
from workbench.scripting.evaluator.objects import Arguments, Instance, Named, Ref
from workbench.scripting.evaluator.places import CellPlace, Computed, declare, held, is_copy
from workbench.scripting.evaluator.static_types import static_type
from workbench.scripting.remarks import ScriptError
from workbench.scripting.runtime import registry
from workbench.scripting.runtime.values import Cell, Function, Place, Struct, Unknown, Value


def this_place(run: Core) -> Place:
    this = run.activation.this
    if this is None:
        raise ScriptError("`this`", "is not available here")
    return this.place if isinstance(this, Ref) else held(this)


def local_place(run: Core, name: str) -> Place | None:
    found: Place | None = run.activation.scope.find(name)
    if isinstance(found, Cell):
        return CellPlace(run, found)
    return held(found) if isinstance(found, Function) else found


def owner_of(run: Core, name: str) -> tuple[Place, Class | None] | None:
    """What has a member that is named with nothing before it, and where to look in that."""
    activation = run.activation
    cls: Class | None = activation.owner
    while cls:
        if run.project.member(cls, name) or has_library_member(outside_names(run, cls), name):
            if cls is activation.owner and activation.this is not None:
                this = this_place(run)
                return this, dispatch_class(run, this.get(), name, cls)
            arguments = tuple(activation.generics.get(n, VAR) for n in cls.type_parameters)
            return held(Named(run.type_of(cls, arguments), cls)), None
        cls = cls.outer
    for written in activation.owner.imports.statics:
        named = run.named(run.resolve(written))
        is_there = named.cls and run.project.member(named.cls, name)
        if is_there or has_library_member([named.type.name], name):
            return held(named), None
    return None


def _name_place(run: Core, syntax: Syntax) -> Place:
    name = syntax.name
    if place := local_place(run, name):
        return place
    if owner := owner_of(run, name):
        return member_place(run, owner[0], name, owner[1])
    named = run.named(run.resolve(syntax.type))
    this = run.activation.this
    is_type = named.cls or named.type.name in registry.TYPES
    if not is_type and isinstance(this, Instance) and _may_be_inherited(this, name):
        return member_place(run, held(this), name)
    return held(named)


def _may_be_inherited(this: Instance, name: str) -> bool:
    """From a package's class. Any other name that we do not know is a type or a namespace."""
    is_a_packages = this.type_names[:1] not in ((), ("MonoBehaviour",), ("ScriptableObject",))
    return is_a_packages and (name[:1].islower() or name.startswith(("Is", "Has", "Owner")))


def receiver_of(run: Core, access: Syntax) -> tuple[Place, Class | None]:
    """What stands before the dot."""
    before, name = access.children[0], access["name"].name
    if before.kind == "base":
        bases = run.project.lineage(run.activation.owner)[1:]
        if bases and run.project.member(bases[0], name):
            return this_place(run), bases[0]
        return held(run.unknown_called(run.project.outside_base(run.activation.owner))), None
    place = place_of(run, before)
    if before.kind == "this":
        return place, dispatch_class(run, place.get(), name, run.activation.owner)
    value = place.get()
    if before.kind == "identifier" and not isinstance(value, Named):
        # A member may have its type's name, as in `Gear Gear`.
        named = (
            run.named(type_) if (type_ := getattr(place, "type", VAR)).name == before.name else None
        )
        if named and _is_static(run, named, name):
            return held(named), None
    if isinstance(value, Instance) and run.project.lineage(value.cls)[1:]:
        seen_as = run.class_of(static_type(run, before))  # A member of its own class may be hidden.
        if seen_as in run.project.lineage(value.cls):
            return _read_once(place, value), dispatch_class(run, value, name, seen_as)
    is_variable = isinstance(value, Struct) and isinstance(place, CellPlace)
    return place if is_variable else _read_once(place, value), None


def _read_once(place: Place, first: Value) -> Place:
    """A getter may have effects. But a struct's method may read it again after changing it."""
    written: list[Value] = []
    is_struct = isinstance(first, Struct)

    def get() -> Value:
        return first if not written else place.get() if is_struct else written[-1]

    def put(new: Value) -> None:
        written.append(new)
        place.set(new)

    return Computed(get, put, is_copy=is_struct and is_copy(place))


def _is_static(run: Core, named: Named, name: str) -> bool:
    if not named.cls:
        return name in registry.ENUMS.get(named.type.name, ())
    found = run.project.member(named.cls, name)
    return (found[0] if isinstance(found, list) else found).is_static if found else True


def place_of(run: Core, syntax: Syntax) -> Place:
    run.spend(1)
    match syntax.kind:
        case "identifier" | "generic_name":
            return _name_place(run, syntax)
        case "member_access_expression" | "qualified_name":
            owner, cls = receiver_of(run, syntax)
            place = member_place(run, owner, syntax["name"].name, cls)
            if syntax["name"].type_arguments and isinstance(named := place.get(), Named):
                arguments = tuple(map(run.resolve, syntax["name"].type_arguments))
                return held(Named(named.type._replace(arguments=arguments), named.cls))
            return place
        case "member_binding_expression":
            return member_place(run, held(run.activation.bound), syntax["name"].name)
        case "element_access_expression":
            place = place_of(run, syntax["expression"])
            return indexed(run, _read_once(place, run.as_value(place.get())), syntax["subscript"])
        case "element_binding_expression":
            return indexed(run, held(run.activation.bound), syntax)
        case "this":
            return this_place(run)
        case "parenthesized_expression":
            return place_of(run, syntax.children[0])
        case "declaration_expression" if syntax.get("name"):
            type_ = run.resolve(syntax["type"].type)
            value = None if type_.name == "var" else run.default(type_)
            return CellPlace(run, declare(run, syntax["name"].name, type_, value))
    return held(run.evaluate_name(syntax))


def indexed(run: Core, owner: Place, listed: Syntax) -> Place:
    indices = []
    for argument in listed.children:
        index = argument.children[-1]
        if index.kind == "prefix_unary_expression" and index.first("^"):
            count = run.member(owner.get(), "Length")
            count = run.member(owner.get(), "Count") if isinstance(count, Unknown) else count
            indices.append(run.operate("-", count, run.evaluate(index.children[0])))
        else:
            indices.append(run.evaluate(index))
    return item_place(run, owner, Arguments(tuple(indices)))


def arguments_of(run: Core, listed: Syntax | None, types: tuple[Type, ...] = ()) -> Arguments:
    values, names = list[Value](), list[str]()
    for argument in listed.children if listed else ():
        given, mode = argument.children[-1], argument.first("ref", "out")
        names.append(label.name if (label := argument.get("name")) else "")
        if mode and given.text == "_" and not local_place(run, "_"):
            values.append(Ref(held(None), True))
        elif mode:
            values.append(Ref(place_of(run, given), mode.kind == "out"))
        else:
            values.append(run.evaluate(given, Type("default")))
    return Arguments(tuple(values), tuple(names) if any(names) else (), types, listed)
