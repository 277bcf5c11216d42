"""Our declarations as C#: serialized fields with their tooltips and values, and their types."""

import json
from collections.abc import Iterable, Iterator
from textwrap import indent
from typing import Any

from physics.core.params import Field, Kind, declared
from workbench.unity.exported.names import camel_case
from workbench.unity.floats import LARGEST_FLOAT

SIMPLE_TYPES = {
    Kind.NUMBER: "float",
    Kind.INTEGER: "int",
    Kind.SWITCH: "bool",
    Kind.TEXT: "string",
    Kind.VECTOR: "Vector3",
}


def indented(code: str) -> str:
    """By one level. Directives stay in the first column."""
    return indent(code, "    ", lambda line: bool(line.strip()) and not line.startswith("#"))


def type_of(field: Field) -> str:
    if field.kind is Kind.LIST:
        return f"{type_of(field.row)}[]"
    return SIMPLE_TYPES.get(field.kind) or f"Workbench{field.type.__name__}"


def enum_member(option: Any) -> str:
    return str(option.label).replace(" ", "")


def literal(field: Field, value: Any) -> str:
    match field.kind:
        case Kind.NUMBER:
            return f"{min(value, LARGEST_FLOAT):.9g}f"
        case Kind.VECTOR:
            return f"new Vector3({', '.join(literal(field.row, axis) for axis in value)})"
        case Kind.CHOICE:
            return f"{type_of(field)}.{enum_member(value)}"
        case Kind.LIST:
            rows = [literal(field.row, row) for row in value]
            return f"new[]{_braced(rows)}" if rows else f"new {type_of(field.row)}[0]"
        case Kind.GROUP:
            changed = [
                f"{camel_case(name)} = {literal(member, getattr(value, name))}"
                for name, member in declared(field.type).items()
                if value is not None and getattr(value, name) != member.default
            ]
            return f"new {type_of(field)}" + (_braced(changed) if changed else "()")
    return json.dumps(value)


def _braced(items: list[str]) -> str:
    line = ", ".join(items)
    if len(line) <= 70:
        return f" {{ {line} }}"
    return "\n{\n" + indented("".join(f"{item},\n" for item in items)) + "}"


def serialized(fields: Iterable[Field], group: object = None) -> str:
    """A class's fields, which start at the group's values, or else at their defaults."""
    lines = []
    for field in fields:
        tip = field.spec.tip + (f" ({field.spec.unit})" if field.spec.unit else "")
        value = literal(field, getattr(group, field.name) if group else field.default)
        lines.append(f"[Tooltip({json.dumps(tip, ensure_ascii=False)})]")
        lines.append(f"public {type_of(field)} {camel_case(field.name)} = {value};")
    return indented("\n".join(lines))


def types_in(fields: Iterable[Field]) -> Iterator[tuple[str, str]]:
    """The name and source of each enum and class that these fields need."""
    for each in fields:
        field = each.row if each.kind is Kind.LIST else each
        name = type_of(field)
        if field.kind is Kind.CHOICE:
            options = ", ".join(f"{enum_member(option)} = {option.value}" for option in field.type)
            yield name, f"public enum {name} {{ {options} }}\n"
        elif field.kind is Kind.GROUP:
            members = declared(field.type).values()
            yield name, f"[Serializable]\npublic class {name}\n{{\n{serialized(members)}\n}}\n"
            yield from types_in(members)
