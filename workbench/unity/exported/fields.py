"""Telling the scripts of an exported package, and reading their serialized fields."""

from collections.abc import Collection
from itertools import count, takewhile

from physics.core.params import Field, Kind, declared
from workbench.unity.bindings import Part
from workbench.unity.document import UnityObject
from workbench.unity.exported.names import camel_case, script_guid

_TELLING = 3  # So many fields of the same names are no accident.


def is_script(script: UnityObject, class_name: str, fields: Collection[str]) -> bool:
    """By its GUID, or by its fields, since a copy of a script gets another GUID."""
    if script.guid("m_Script") == script_guid(class_name):
        return True
    if not all(map(script.has_field, fields)):
        return False
    own = {path.partition(".")[0] for path in script.properties if not path.startswith("m_")}
    return len(fields) >= _TELLING or own <= set(fields)


def read_group(script: UnityObject, group: type) -> Part:
    part = Part(group, origin=script, unwritable={"": "add or remove its rows in Unity"})
    for name, field in declared(group).items():
        read_field(part, script, name, field, camel_case(name))
    return part


def read_field(part: Part, script: UnityObject, path: str, field: Field, key: str) -> None:
    if field.kind is Kind.GROUP:
        for name, member in declared(field.type).items():
            read_field(part, script, f"{path}.{name}", member, f"{key}.{camel_case(name)}")
    elif field.kind is not Kind.LIST:
        part.read(script, path, key)
    elif not script.has_field(key):
        part.missing[path] = key
    else:
        stored = {each.partition("]")[0] + "]" for each in script.properties}
        rows = list(takewhile(stored.__contains__, (f"{key}.Array.data[{i}]" for i in count())))
        part.values[path] = [field.row.default] * len(rows)
        for index, row in enumerate(rows):
            read_field(part, script, f"{path}.{index}", field.row, row)
