"""The values that a file stores for a script's fields."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from workbench.scripting import limits
from workbench.scripting.csharp.classes import Class, Field
from workbench.scripting.csharp.syntax import Type
from workbench.scripting.evaluator.conversions import (
    blank_struct,
    converted,
    default,
    instance_fields,
)
from workbench.scripting.evaluator.core import Core
from workbench.scripting.evaluator.instances import initial_value, outside_names
from workbench.scripting.evaluator.objects import FieldCell, Instance
from workbench.scripting.field_types import packing_of
from workbench.scripting.graph.nodes import Kind, Node, constant
from workbench.scripting.library.collections.items import new_array, new_list
from workbench.scripting.remarks import ScriptError
from workbench.scripting.runtime import registry
from workbench.scripting.runtime.values import Null, Struct, Unknown, Value
from workbench.scripting.stored_values import unpacked
from workbench.scripting.world import Data, Reference

_SEQUENCES = ("[]", "List")


def stored_field(run: Core, instance: Instance, field: Field, cell: FieldCell) -> Value:
    data = _data_of(instance.stored or {}, field) if field.is_serialized else None
    path = f"{instance.path}.{field.name}" if instance.path and field.is_serialized else ""
    cell.path = path if path and run.given.value_of(f"{path}.*") is not None else ""
    run.where = field.syntax.where
    if data is None and not cell.path:
        value = initial_value(run, field, cell.type, instance.generics, instance.script_key)
        if not (isinstance(value, Null) and field.is_serialized and _is_made(run, cell.type)):
            return value
    try:
        value = loaded(run, {} if data is None else data, cell.type, cell.path, instance)
    except ScriptError as error:  # It is asked for only once, so every read must get the cause.
        return converted(run, run.failed(error), cell.type)
    if isinstance(value, Unknown):
        return replace(value, name=cell.name)
    return Null(cell.type, cell.name, instance.script_key) if isinstance(value, Null) else value


def _data_of(stored: Mapping[str, Data], field: Field) -> Data | None:
    return next((stored[key] for key in field.stored_names if key in stored), None)


def _is_made(run: Core, type_: Type) -> bool:
    """Unity never leaves these null."""
    if cls := run.class_of(type_):
        return "Serializable" in cls.attributes and "Object" not in outside_names(run, cls)
    return type_.name in (*_SEQUENCES, "string", "AnimationCurve", "UnityEvent")


def loaded(
    run: Core, data: Data, type_: Type, path: str = "", holder: Instance | None = None
) -> Value:
    run.spend(1)
    if (kind := run.kind_of(type_)) is not None:
        return stored_number(run, data, kind, path)
    if holder and isinstance(data, Mapping) and (found := _referred(run, data, type_, holder)):
        return found
    cls = run.class_of(type_)
    name = run.project.outside_base(cls) if cls else type_.name
    if loaders := registry.METHODS.get(f"{name}.load"):
        return loaders[0](run, data, type_, path)
    if isinstance(data, Reference):
        if cls and name == "ScriptableObject" and data.key and data.key not in run.world.components:
            return run.stand_in(cls)
        return run.scene_object(data.key) if data.key else Null(type_)
    if type_.name == "string":
        return data if isinstance(data, str) else ""
    if not cls and type_.name in _SEQUENCES and type_.arguments:
        item = type_.arguments[0]
        rows = _rows(run, data, item)
        items = [
            loaded(run, rows[i] if i < len(rows) else {}, item, path and f"{path}.{i}", holder)
            for i in range(stored_count(run, rows, path))
        ]
        return new_list(run, item, items) if type_.name == "List" else new_array(run, item, items)
    if cls and isinstance(data, Mapping) and "Object" not in outside_names(run, cls):
        return _own_value(run, cls, data, type_, path, holder)
    if isinstance(data, str) and re.fullmatch(r"-?\d{1,9}", data):  # A package's enum.
        return constant(int(data))
    unknown = run.unknown(f"A value of type {type_.name}").as_object()
    return default(run, type_) if type_.name in Struct.known else unknown


def _referred(run: Core, data: Mapping[str, Data], type_: Type, holder: Instance) -> Value:
    """What a [SerializeReference] field holds, which is in a table after the script's fields."""
    component = run.world.components.get(holder.script_key)
    table = component.data.get("references") if component and len(data) == 1 else None
    number = data.get("rid", data.get("id"))
    if not (isinstance(table, Mapping) and isinstance(number, str)):
        return None
    if "rid" in data:
        rows = (row for row in table.get("RefIds", ()) if isinstance(row, Mapping))  # type: ignore[union-attr]
        row: Data | None = next((row for row in rows if row.get("rid") == number), {})
    else:  # Before Unity 2021.
        row = table.get(f"{int(number):08X}") if re.fullmatch(r"\d{1,9}", number) else None
    if not isinstance(row, Mapping):
        return None
    named, members = row.get("type"), row.get("data")
    if not (isinstance(named, Mapping) and named.get("class")):
        return Null(type_)
    above, _, name = f"{named.get('ns') or ''}.{named['class']}".replace("/", ".").rpartition(".")
    if not (cls := run.project.find(Type(name, (), above.strip(".")), None)):
        return run.unknown(f"A value of type {name:.60}").as_object()
    own = members if isinstance(members, Mapping) else {}
    return run.single(
        (holder.script_key, number), lambda: _own_value(run, cls, own, run.type_of(cls), "", holder)
    )


def _own_value(
    run: Core, cls: Class, data: Mapping[str, Data], type_: Type, path: str, holder: Instance | None
) -> Value:
    generics = run.generics_of(cls, type_)
    if cls.kind == "struct":
        value = blank_struct(run, cls, generics)
        for field in instance_fields(cls):
            if field.is_serialized:
                inner, own = run.resolved(field.type, cls, generics), _data_of(data, field)
                member = loaded(run, own or {}, inner, path and f"{path}.{field.name}", holder)
                value = value.with_member(field.name, member)
        return value
    instance = Instance(cls, generics, outside_names(run, cls))
    instance.stored, instance.path = data, path
    if holder:
        instance.script_key, instance.doubt = holder.script_key, holder.doubt
    run.send(instance, "OnAfterDeserialize")
    return instance


def _rows(run: Core, data: Data, item: Type) -> Sequence[Data]:
    if not isinstance(data, str):
        return data if isinstance(data, Sequence) else ()
    if run.kind_of(item) is None:
        return ()
    return unpacked(data, *packing_of(item, run.class_of(item)))


def stored_number(run: Core, data: Data | None, kind: Kind, path: str = "") -> Node:
    if path and run.given.value_of(path) is not None:
        return run.parameter(path, kind)
    try:
        return constant(float(data) if isinstance(data, str) else 0.0, Kind.DOUBLE).to(kind)
    except ValueError:
        return constant(0, kind)


def stored_count(run: Core, data: Data | None, path: str = "") -> int:
    count = len(data) if isinstance(data, Sequence) and not isinstance(data, str) else 0
    if path and run.given.value_of(f"{path}.#") is not None:
        count = int(run.settled(run.parameter(f"{path}.#", Kind.INT)) or 0)
    if count > limits.MOST_ITEMS:
        raise ScriptError("A list", f"has over {limits.MOST_ITEMS:,} items")
    return count
