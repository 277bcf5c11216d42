"""Making the user's objects, and the cells of their fields."""

from collections.abc import Iterator
from contextlib import contextmanager

from workbench.scripting.csharp.classes import CONSTRUCTOR, Class, Field, Method
from workbench.scripting.csharp.syntax import Type
from workbench.scripting.evaluator.calls import best_of, call_method
from workbench.scripting.evaluator.conversions import (
    blank_struct,
    converted,
    default,
    instance_fields,
)
from workbench.scripting.evaluator.core import Core
from workbench.scripting.evaluator.objects import (
    Activation,
    Arguments,
    FieldCell,
    Generics,
    Instance,
    Ref,
)
from workbench.scripting.evaluator.places import CellPlace
from workbench.scripting.graph.nodes import Node, constant
from workbench.scripting.limits import DEEPEST_CALLS
from workbench.scripting.remarks import ScriptError
from workbench.scripting.runtime.values import Cell, Null, Value

BEHAVIOUR = ("MonoBehaviour", "Behaviour", "Component", "Object")


def outside_names(run: Core, cls: Class) -> tuple[str, ...]:
    """What the library knows it as. A base from a package is taken to be a MonoBehaviour's heir."""
    base = run.project.outside_base(cls)
    if base.endswith("Behaviour") or base.startswith("MonoBehaviour") or base == "Agent":
        return tuple(dict.fromkeys((base, *BEHAVIOUR)))
    return (base, "Object") if base == "ScriptableObject" else (base,) if base else ()


def is_behaviour(run: Core, cls: Class) -> bool:
    return "MonoBehaviour" in outside_names(run, cls)


@contextmanager
def inside(run: Core, owner: Class, generics: Generics, this: Value = None) -> Iterator[None]:
    outer, run.activation = run.activation, Activation(owner, this, generics)
    try:
        yield
    finally:
        run.activation = outer


def initial_value(run: Core, field: Field, type_: Type, generics: Generics, owner: str) -> Value:
    name = f"{field.owner.name}.{field.name}"
    value = default(run, type_)
    if field.initialiser:
        with inside(run, field.owner, generics):
            run.where = field.initialiser.where
            value = converted(run, run.evaluate(field.initialiser, type_), type_)
    return Null(type_, name, owner) if isinstance(value, Null) else value


def field_cell(run: Core, instance: Instance, field: Field) -> FieldCell:
    if cell := instance.cells.get(field):
        return cell
    type_ = run.resolved(field.type, field.owner, instance.generics)
    name, owner = f"{instance.cls.name}.{field.name}", instance.script_key
    cell = instance.cells[field] = FieldCell(default(run, type_), type_, name, owner)
    cell.doubt = instance.doubt
    if instance.stored is not None:
        with run.beforehand():
            cell.value = run.stored_field(instance, field, cell)
    return cell


def static_cell(run: Core, field: Field, generics: Generics) -> FieldCell:
    owner = field.owner
    key = field, *(generics.get(name) for name in owner.type_parameters)
    is_fixed = bool(field.modifiers & {"const", "readonly"})

    def make() -> FieldCell:
        type_ = run.resolved(field.type, owner, generics)
        script = "" if is_fixed else run.key_of_class(owner)
        cell = FieldCell(None, type_, f"{owner.name}.{field.name}", script)
        if not (is_fixed or script or owner.type_parameters) and is_behaviour(run, owner):
            stand_in = run.stand_in(owner)  # Its own callbacks may be what sets the field.
            cell.owner, cell.doubt = stand_in.key, stand_in.doubt
        elif script:
            cell.doubt = run.scene_object(script).doubt
        cell.read_name = "" if is_fixed else cell.name
        return cell

    cell = run.single(key, make)
    if cell.value is None:
        cell.value = default(run, cell.type)  # For an initialiser that leads back here.
        with run.beforehand():
            if owner.kind == "enum" and not field.initialiser:
                cell.value = _counted_on(run, field)
            else:
                cell.value = initial_value(run, field, cell.type, generics, cell.owner)
            _construct_statics(run, owner, generics)
    return cell


def _counted_on(run: Core, member: Field) -> Node:
    """From the last member before it that has a value of its own."""

    def gaps() -> dict[Field, tuple[Field | None, int]]:
        found, last, gap = {}, None, -1
        for each in member.owner.fields.values():
            last, gap = (each, 0) if each.initialiser else (last, gap + 1)
            found[each] = last, gap
        return found

    last, gap = run.single((member.owner, "gaps"), gaps)[member]
    number: Node = static_cell(run, last, {}).value + gap if last else constant(gap)
    return number


def _construct_statics(run: Core, owner: Class, generics: Generics) -> None:
    for method in owner.methods.get(CONSTRUCTOR, ()):
        if method.is_static and not (done := run.single((method, "done"), list[bool])):
            done.append(True)
            call_method(run, method, None, Arguments(), generics)


def construct(run: Core, cls: Class, type_: Type, arguments: Arguments) -> Value:
    generics = run.generics_of(cls, type_)
    if cls.kind == "struct":
        place = CellPlace(run, Cell(blank_struct(run, cls, generics), born=run.flow.stamp))
        _run_constructor(run, cls, Ref(place), arguments, generics)
        return place.get()
    outer, run.type_arguments = run.type_arguments, (type_,)
    instance = run.allocate(lambda: Instance(cls, generics, outside_names(run, cls)))
    run.type_arguments, where = outer, run.where
    instance.script_key = run.running.script_key if run.running else ""
    run.calls.append((Method(cls, CONSTRUCTOR, type_, (), None, cls.parts[0]), where))
    try:
        if len(run.calls) > DEEPEST_CALLS:
            run.exceed(f"`new {cls.name}`", f"is nested over {DEEPEST_CALLS} deep")
        for each in run.project.lineage(cls):
            for field in instance_fields(each):
                run.spend(1)
                cell = field_cell(run, instance, field)
                run.flow.write(cell, initial_value(run, field, cell.type, generics, ""))
    finally:
        run.calls.pop()
        run.where = where
    _run_constructor(run, cls, instance, arguments, generics)
    return instance


def _run_constructor(
    run: Core, cls: Class, this: Value, arguments: Arguments, generics: Generics
) -> None:
    declared = [each for each in cls.methods.get(CONSTRUCTOR, ()) if not each.is_static]
    method = best_of(run, declared, arguments, generics)
    if not method and arguments.values:
        raise ScriptError(f"`new {cls.name}(…)`", "has no constructor that is supported")

    def run_base() -> None:
        chained = method.syntax.first("constructor_initializer") if method else None
        given = run.arguments_of(chained.children[-1]) if chained else Arguments()
        if chained and chained.first("this"):
            _run_constructor(run, cls, this, given, generics)
        elif bases := run.project.lineage(cls)[1:]:
            _run_constructor(run, bases[0], this, given, generics)

    if method:
        call_method(run, method, this, arguments, generics, first=run_base)
    else:
        run_base()
