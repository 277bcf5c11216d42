"""What `owner.name`, `owner.name(…)` and `owner[…]` mean, for every kind of owner."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from workbench.scripting.csharp.classes import INDEXER, Class, Field, Method, Property
from workbench.scripting.csharp.syntax import Type
from workbench.scripting.evaluator.calls import best_of, call_closure, call_method
from workbench.scripting.evaluator.conversions import converted
from workbench.scripting.evaluator.core import NO_SOURCE, Core
from workbench.scripting.evaluator.instances import (
    field_cell,
    is_behaviour,
    outside_names,
    static_cell,
)
from workbench.scripting.evaluator.library_calls import (
    NOT_FOUND,
    call_best,
    functions_for,
    without_result,
)
from workbench.scripting.evaluator.objects import (
    Arguments,
    Closure,
    Generics,
    Instance,
    MethodGroup,
    Named,
    Ref,
    UserStruct,
)
from workbench.scripting.evaluator.places import CellPlace, Computed, as_member, held, is_copy
from workbench.scripting.graph.marks import Severity
from workbench.scripting.graph.nodes import FALSE, Node
from workbench.scripting.runtime import registry
from workbench.scripting.runtime.values import (
    Cell,
    Either,
    Function,
    Null,
    Place,
    Struct,
    Tuple,
    TypeValue,
    Unknown,
    Value,
    type_names_of,
)

# Where the owner is not known, these still show that the code means to move a car.
_PHYSICS = re.compile("(motor|brake)Torque|steerAngle|(forward|sideways)Friction|suspensionSpring")
_BODIES = ("Rigidbody", "WheelCollider")
_ONLY_ASKS = re.compile("(Try)?Get|Is|Has|Closest|Sweep|Raycast|ToString|Equals|Log|Draw")
NONE = Arguments()


def dispatch_class(run: Core, value: Value, name: str, seen_as: Class | None) -> Class:
    """The object's own class, unless the code means a member that cannot be overridden."""
    cls: Class = value.cls
    if seen_as and seen_as is not cls and (found := run.project.member(seen_as, name)):
        modifiers = (found[0] if isinstance(found, list) else found).modifiers
        return cls if modifiers & {"virtual", "abstract", "override"} else seen_as
    return cls


def member_place(run: Core, owner: Place, name: str, cls: Class | None = None) -> Place:
    """`cls` is where to start looking, for `base.` and for a member that is hidden."""
    value = owner.get()
    if name in ("HasValue", "Value") and _is_nullable(run, value, name):
        getters = registry.GETTERS[f"Nullable.{name}"]
        return Computed(lambda: call_best(run, getters, NONE, value), is_copy=True)
    if isinstance(value, Either):
        return _place_in_each(run, owner, value, lambda each: member_place(run, each, name))
    if isinstance(value, Null):
        value = _instead_of_null(run, value, name)
    if isinstance(value, Unknown):
        return Computed(lambda: value.member(name), lambda _: _lost(run, value, name))
    if isinstance(value, Named | Instance | UserStruct) and value.cls:
        generics = _generics(run, value)
        found = run.project.member(cls or value.cls, name)
        if place := found and _declared_place(run, owner, value, found, generics):
            return place
    if isinstance(value, Tuple) and re.fullmatch("Item[1-9]", name):
        name = (*value.names, *[name] * 9)[int(name[4:]) - 1]
    if isinstance(value, Struct) and name in value.names:
        old = value.values[value.names.index(name)]
        return Computed(
            lambda: old, lambda new: _replace(run, owner, name, run.like(old, new)), is_copy=True
        )
    return Computed(
        lambda: _library_get(run, value, name),
        lambda new: _library_set(run, owner, value, name, new),
        is_copy=True,
    )


def _is_nullable(run: Core, value: Value, member: str) -> bool:
    """A nullable is a plain value or a null, so it is told by having no such member of its own."""
    if isinstance(value, Either):
        others = [each for _, each in value.options if not isinstance(each, Null | Unknown)]
        return any(_is_nullable(run, each, member) for each in others)
    if isinstance(value, UserStruct):
        return not run.project.member(value.cls, member)
    if isinstance(value, Struct):
        return member not in value.names
    return isinstance(value, Node) or (isinstance(value, Null) and value.type.name == "?")


def _each(run: Core, value: Either, action: Callable[[Value], Value]) -> Value:
    """A hit's collider or a wheel that is null at times throws then, as in Unity. Any other object
    is taken to be there when it is used, which keeps effects and pools out of the physics."""
    nulls = [(where, each) for where, each in value.options if isinstance(each, Null)]
    where, null = nulls[0] if nulls else (FALSE, None)

    def act(option: Value) -> Value:
        if option is not null or where.known:
            return action(option)
        if where.known is None and nulls[0][1].type.name in (*_BODIES, "Collider") and run.catching:
            run.throw("", "")
        return None

    return run.flow.each(value, act)


def _place_in_each(
    run: Core, owner: Place, value: Either, inner: Callable[[Place], Place]
) -> Place:
    def of(option: Value) -> Place:
        return inner(Computed(lambda: option, owner.set))

    return Computed(
        lambda: _each(run, value, lambda option: of(option).get()),
        lambda new: _each(run, value, lambda option: of(option).set(new)),
    )


def _replace(run: Core, owner: Place, name: str, new: Value) -> None:
    if isinstance(whole := owner.get(), Struct):
        owner.set(whole.with_member(name, new))


def _generics(run: Core, value: Value) -> Generics:
    if isinstance(value, Named):
        return run.generics_of(value.cls, value.type) if value.cls else {}
    return value.generics  # type: ignore[no-any-return]


def _declared_place(
    run: Core,
    owner: Place,
    value: Value,
    found: Field | Property | list[Method],
    generics: Generics,
) -> Place | None:
    if isinstance(found, list):
        return held(Function((MethodGroup(value, found[0].name),)))
    if not found.is_static and isinstance(value, Named):
        return None
    if isinstance(found, Property):
        return property_place(run, found, _this(owner, value), NONE, generics)
    if found.is_static:
        return _static_place(run, found, generics)
    if isinstance(value, UserStruct):
        type_ = run.resolved(found.type, found.owner, generics)
        return Computed(
            lambda: owner.get().values[value.names.index(found.name)],
            lambda new: _replace(run, owner, found.name, converted(run, new, type_)),
            type_,
            is_copy(owner),
        )
    place = CellPlace(run, field_cell(run, value, found))
    place.is_copy = found.is_property or "readonly" in found.modifiers
    return place


def _this(owner: Place, value: Value) -> Value:
    return Ref(owner) if isinstance(value, Struct) else None if isinstance(value, Named) else value


def _static_place(run: Core, field: Field, generics: Generics) -> Place:
    """A manager's own Awake sets its `Instance`, so from outside that is the one in the file."""
    place = CellPlace(run, static_cell(run, field, generics))
    value, cls = place.cell.value, run.class_of(place.type)
    if not (isinstance(value, Null) and value.name and cls and is_behaviour(run, cls)):
        return place
    lineage = run.project.lineage(cls)
    is_inside = any(not method.is_static and method.owner in lineage for method, _ in run.calls)
    if is_inside or field.owner not in lineage:
        return place
    return Computed(lambda: run.script_of(place.type), place.set, place.type)


def property_place(
    run: Core, found: Property, this: Value, indices: Arguments, generics: Generics
) -> Place:
    type_ = run.resolved(found.type, found.owner, generics)

    def get() -> Value:
        if not found.getter:
            return run.unknown_called(f"{found.owner.name}.{found.name}")
        result = call_method(run, found.getter, this, indices, generics)
        return result if indices.values else _as_result(run, result, found.getter, this, type_)

    def put(value: Value) -> None:
        if found.setter:
            call_method(run, found.setter, this, Arguments((*indices.values, value)), generics)

    return Computed(get, put, type_, is_copy=True)


def _as_result(run: Core, result: Value, method: Method, this: Value, type_: Type) -> Value:
    """What takes no arguments can be pinned, as a field can."""
    if not isinstance(result, Node | Struct) or isinstance(this, Ref):
        return result
    name = f"{this.cls.name if this else method.owner.name}.{method.name}"
    return as_member(run, result, name, type_, this.script_key if this else "", is_field=False)


def _instead_of_null(run: Core, null: Null, member: str) -> Value:
    """A prefab's references to the scene are empty, and the game fills them in."""
    cls = run.class_of(null.type)
    if null.name and cls and "Object" in outside_names(run, cls):
        return run.script_of(null.type)
    if null.name and (cls or null.type.name not in (*registry.TYPES, "[]", "List")):
        return run.unknown_called(
            null.name, "is not set in the file, so defaults stand in", null.owner
        )
    what = f"`{null.name}`" if null.name else f"The {null.type.name} before `.{member}`"
    unknown = run.unknown(what, "is null, which ends the callback", Severity.EXCEPTION)
    unknown = Unknown(replace(unknown.doubt, owner=null.owner))
    if null.type.name in _BODIES and member not in ("transform", "gameObject"):
        run.affects_physics(unknown)
    return unknown


def _lost(run: Core, owner: Unknown, name: str) -> None:
    if _PHYSICS.fullmatch(name):
        run.affects_physics(owner)


def _library_names(run: Core, value: Value) -> Sequence[str]:
    if isinstance(value, Named):
        if value.cls:
            return ("Enum",) if value.cls.kind == "enum" else outside_names(run, value.cls)
        return (
            (value.type.name, "Object") if value.type.name in _ENGINE_TYPES else (value.type.name,)
        )
    return (*type_names_of(value), "object")


_ENGINE_TYPES = ("GameObject", "MonoBehaviour", "Component", "Transform", "ScriptableObject")


def _library_get(run: Core, value: Value, name: str) -> Value:
    names, is_static = _library_names(run, value), isinstance(value, Named)
    getters = functions_for(registry.GETTERS, names, name)
    found = call_best(run, getters, NONE, None if is_static else value) if getters else NOT_FOUND
    if found is not NOT_FOUND:
        return found
    if functions_for(registry.METHODS, names, name):
        return Function((MethodGroup(value, name),))
    return _inner_name(run, value, name) if is_static else _unknown_member(run, value, name)


def _inner_name(run: Core, outer: Named, name: str) -> Value:
    if outer.cls:
        nested = (each.nested.get(name) for each in run.project.lineage(outer.cls))
        cls = next(filter(None, nested), None)
        return Named(run.type_of(cls), cls) if cls else _unknown_member(run, outer, name)
    written = Type(name, (), f"{outer.type.qualifier}.{outer.type.name}".lstrip("."))
    found = run.named(run.resolve(written))
    is_type = found.cls or (name in registry.TYPES and outer.type.name not in registry.TYPES)
    return found if is_type else Named(written)


def _unknown_member(run: Core, value: Value, name: str) -> Unknown:
    owner = value.cls.name if getattr(value, "cls", None) else (*type_names_of(value), "object")[0]
    if isinstance(value, Named) and not value.cls:
        owner = f"{value.type.qualifier}.{value.type.name}".lstrip(".")
    return run.unknown_called(f"{owner}.{name}")


def _library_set(run: Core, owner: Place, value: Value, name: str, new: Value) -> None:
    setters = functions_for(registry.SETTERS, _library_names(run, value), name)
    this = None if isinstance(value, Named) else _this(owner, value)
    if call_best(run, setters, Arguments((new,)), this) is NOT_FOUND:
        _unsupported(run, value, name)


def _unsupported(run: Core, value: Value, name: str) -> None:
    if (names := type_names_of(value)) and names[0] in _BODIES:
        run.affects_physics(
            run.unknown(f"`{names[0]}.{name}`", "is not supported", Severity.FAILURE)
        )


def invoke(run: Core, owner: Place, name: str, given: Arguments, cls: Class | None = None) -> Value:
    value = owner.get()
    if name == "GetValueOrDefault" and _is_nullable(run, value, name):
        return call_best(run, registry.METHODS[f"Nullable.{name}"], given, value)
    if isinstance(value, Struct) and is_copy(owner):  # So `body.velocity.Set(…)` does nothing.
        owner = CellPlace(run, Cell(value, born=run.flow.stamp))
    if isinstance(value, Either):
        return _each(
            run, value, lambda each: invoke(run, Computed(lambda: each, owner.set), name, given)
        )
    if isinstance(value, Null):
        if (found := _extension(run, owner, value, name, given)) is not NOT_FOUND:
            return found
        value = _instead_of_null(run, value, name)
    if isinstance(value, Instance | UserStruct) and name == "GetType":
        return TypeValue(run.type_of(value.cls))
    if isinstance(value, Function) and name == "Invoke":
        return call_function(run, value, given)
    if isinstance(value, Named | Instance | UserStruct) and value.cls:
        found = _invoke_declared(run, owner, value, name, given, cls or value.cls)
        if found is not NOT_FOUND:
            return found
    if not isinstance(value, Unknown):
        functions = functions_for(registry.METHODS, _library_names(run, value), name)
        this = None if isinstance(value, Named) else _this(owner, value)
        if (found := call_best(run, functions, given, this)) is not NOT_FOUND:
            return found
    if (found := _extension(run, owner, value, name, given)) is not NOT_FOUND:
        return found
    if isinstance(value, Unknown):
        is_search = name.startswith(("GetComponent", "FindObject")) and "Components" not in name
        if script := is_search and given.types and run.script_of(given.types[0]):
            return script
        _lost(run, value, name)
    elif name.startswith(("Add", "Set", "Move")) and not isinstance(value, Named):
        _unsupported(run, value, name)
    elif _may_move_car(value, name, given):
        run.affects_physics(run.unknown(f"`{name}`", NO_SOURCE))
    cause = value.member(name) if isinstance(value, Unknown) else _unknown_member(run, value, name)
    if given.values and isinstance(key := given.values[0], str):
        cause = cause.member(re.sub(r"\W", "_", key[:60]) or "_")
    return without_result(run, given, cause)


def _may_move_car(owner: Value, name: str, given: Arguments) -> bool:
    """Whether a method that was not found is a helper that is handed the body or a wheel."""
    handed: Sequence[Value] = (owner,)
    if isinstance(owner, Named):
        is_harmless = owner.type.name in (*registry.TYPES, "Debug", "Assert")
        handed = () if is_harmless else given.values
    is_the_cars = any((*type_names_of(each), "")[0] in _BODIES for each in handed)
    return is_the_cars and not _ONLY_ASKS.match(name)


def _invoke_declared(
    run: Core, owner: Place, value: Value, name: str, given: Arguments, cls: Class
) -> Value:
    generics, this = _generics(run, value), _this(owner, value)
    methods = [m for each in run.project.lineage(cls) for m in each.methods.get(name, ())]
    usable = [m for m in methods if m.is_static or this is not None]
    if method := best_of(run, usable, given, generics):
        result = call_method(run, method, None if method.is_static else this, given, generics)
        if given.values or result is None:
            return result
        return _as_result(run, result, method, this, run.resolved(method.returns, cls, generics))
    if not methods and run.project.member(cls, name):
        return call_function(run, member_place(run, owner, name, cls).get(), given)
    return NOT_FOUND


def _extension(run: Core, owner: Place, value: Value, name: str, given: Arguments) -> Value:
    if isinstance(value, Named) or name not in run.project.files.extending:
        return NOT_FOUND
    this = Ref(owner) if isinstance(value, Node | Struct) else value
    names = ("", *given.names) if given.names else ()
    whole = Arguments((this, *given.values), names, given.types)
    method = best_of(run, run.project.extensions(name), whole, {})
    return call_method(run, method, None, whole, {}) if method else NOT_FOUND


def call_function(run: Core, function: Value, given: Arguments) -> Value:
    if isinstance(function, Either):
        return run.flow.each(function, lambda each: call_function(run, each, given))
    if isinstance(function, Unknown):
        return without_result(run, given, function)
    result = None
    for target in function.targets if isinstance(function, Function) else ():
        if isinstance(target, Closure):
            result = call_closure(
                run, target, given if given.names or given.types else given.values
            )
        elif isinstance(target, MethodGroup):
            result = invoke(run, held(target.receiver), target.name, given)
        else:
            result = target(*given.values)
    return result


def item_place(run: Core, owner: Place, indices: Arguments) -> Place:
    value = owner.get()
    if isinstance(value, Either):
        return _place_in_each(run, owner, value, lambda each: item_place(run, each, indices))
    if isinstance(value, Null):
        value = _instead_of_null(run, value, "item")
    if isinstance(value, Unknown):
        return held(value.member("item"))
    if isinstance(value, Instance | UserStruct):
        found = run.project.member(value.cls, INDEXER)
        if isinstance(found, Property):
            return property_place(run, found, _this(owner, value), indices, value.generics)

    def access(table: registry.Table, *new: Value) -> Value:
        functions = functions_for(table, type_names_of(value), "item")
        given = Arguments((*indices.values, *new))
        found = call_best(run, functions, given, _this(owner, value))
        return _unknown_member(run, value, "item") if found is NOT_FOUND else found

    return Computed(
        lambda: access(registry.GETTERS),
        lambda new: access(registry.SETTERS, new),
        getattr(value, "item_type", None) or Type("var"),
        is_copy="Array" not in type_names_of(value),
    )


def has_library_member(names: Iterable[str], name: str) -> bool:
    keys = [f"{each}.{name}" for each in names]
    return any(key in registry.GETTERS or key in registry.METHODS for key in keys)
