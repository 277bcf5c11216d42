"""As much reflection as copying one object's fields into another needs."""

from dataclasses import dataclass

from workbench.scripting.csharp.classes import Field
from workbench.scripting.csharp.syntax import Type
from workbench.scripting.evaluator.conversions import instance_fields
from workbench.scripting.evaluator.core import Core
from workbench.scripting.evaluator.instances import construct
from workbench.scripting.evaluator.objects import Arguments, Instance, UserStruct
from workbench.scripting.graph.nodes import Node, constant
from workbench.scripting.library.collections.items import check_size, new_array
from workbench.scripting.remarks import ScriptError
from workbench.scripting.runtime.registry import Int, enum, getter, method
from workbench.scripting.runtime.values import (
    NULL,
    Object,
    TypeValue,
    Value,
    type_names_of,
)

IGNORE_CASE, NOT_PUBLIC = 1, 32
enum("BindingFlags", IgnoreCase=IGNORE_CASE, Instance=4, Static=8, Public=16, NonPublic=NOT_PUBLIC)
_NO_FLAGS = constant(0)


@dataclass(frozen=True)
class FieldInfo(Object):
    declared: Field
    type_names = ("FieldInfo",)


@method("object.GetType")
def get_type(run: Core, this: Value) -> TypeValue:
    if isinstance(this, Instance | UserStruct):
        return TypeValue(run.type_of(this.cls))
    return TypeValue(Type((*type_names_of(this), "object")[0]))


def _fields(run: Core, this: TypeValue, flags: int) -> list[Field]:
    lineage = run.project.lineage(cls) if (cls := run.class_of(this.type)) else []
    found = (field for each in lineage for field in instance_fields(each) if not field.is_property)
    return [each for each in found if "public" in each.modifiers or flags & NOT_PUBLIC]


@method("Type.GetFields")
def get_fields(run: Core, this: TypeValue, flags: Int = _NO_FLAGS) -> Value:
    found = _fields(run, this, int(run.settled(flags) or 0))
    return new_array(run, Type("FieldInfo"), [FieldInfo(each) for each in found])


@method("Type.GetField")
def get_field(run: Core, this: TypeValue, name: str, flags: Int = _NO_FLAGS) -> Value:
    bits = int(run.settled(flags) or 0)
    spelled = str.lower if bits & IGNORE_CASE else str
    found = (each for each in _fields(run, this, bits) if spelled(each.name) == spelled(name))
    return next(map(FieldInfo, found), NULL)


@getter("Type.Name")
def type_name(this: TypeValue) -> str:
    return this.type.name


@getter("Type.IsArray")
def is_array(this: TypeValue) -> Node:
    return constant(this.type.name == "[]")


@getter("Type.IsEnum")
def is_enum(run: Core, this: TypeValue) -> Node:
    return constant(bool(run.options_of(this.type)))


@method("Type.GetElementType")
def element_type(this: TypeValue) -> Value:
    return TypeValue(this.type.arguments[0]) if this.type.name == "[]" else NULL


@method("Type.IsInstanceOfType")
def is_instance_of_type(run: Core, this: TypeValue, value: Value) -> Node:
    if this.type.name == "[]":
        return constant(getattr(value, "item_type", None) == this.type.arguments[0])
    return run.is_instance(value, this.type)


@getter("FieldInfo.Name")
def field_name(this: FieldInfo) -> str:
    return this.declared.name


@getter("FieldInfo.FieldType")
def field_type(run: Core, this: FieldInfo) -> TypeValue:
    return TypeValue(run.resolved(this.declared.type, this.declared.owner, {}))


@method("FieldInfo.GetValue")
def get_value(run: Core, this: FieldInfo, owner: Value) -> Value:
    return run.member(owner, this.declared.name)


@method("FieldInfo.SetValue")
def set_value(run: Core, this: FieldInfo, owner: Value, value: Value) -> None:
    if isinstance(owner, UserStruct):
        raise ScriptError("`SetValue` on a boxed struct", "is not supported")
    run.set_member(owner, this.declared.name, value)


@method("Activator.CreateInstance")
def create_instance(run: Core, type_: TypeValue) -> Value:
    cls = run.class_of(type_.type)
    return construct(run, cls, type_.type, Arguments()) if cls else run.default(type_.type)


@method("Array.CreateInstance")
def create_array(run: Core, item: TypeValue, length: Int) -> Value:
    if (count := run.settled(length)) is None or count < 0:
        raise ScriptError("An array", "has a size that is negative, or changes in play")
    check_size(run, count)
    return new_array(run, item.type, [run.default(item.type)] * int(count))
