"""Values as Unity's YAML."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple

from workbench.unity.exported.names import camel_case
from workbench.unity.floats import LARGEST_FLOAT, spelled
from workbench.unity.materials import as_yaml

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"


class Link(NamedTuple):
    """A reference to an object in the same file, or with a GUID, in another asset."""

    file_id: int = 0
    guid: str = ""
    type: int = 0  # 0 is built in, 2 is one of Unity's own files, and 3 is imported.


class Color(NamedTuple):
    r: float
    g: float
    b: float
    a: float = 1.0


def document(class_id: int, file_id: int, type_name: str, values: Mapping[str, Any]) -> str:
    common = {
        "m_ObjectHideFlags": 0,
        **dict.fromkeys(("m_CorrespondingSourceObject", "m_PrefabInstance"), Link()),
        "m_PrefabAsset": Link(),
    }
    return f"--- !u!{class_id:d} &{file_id}\n{text_of({type_name: {**common, **values}})}"


def text_of(values: Mapping[str, Any]) -> str:
    return "".join(f"{line}\n" for line in _lines(values))


def script_fields(group: Any) -> dict[str, Any]:
    """A group's values as the serialized fields of its script."""
    return {camel_case(f.name): _serialized(getattr(group, f.name)) for f in fields(group)}


def _serialized(value: Any) -> Any:
    if type(value) is tuple:
        return [_serialized(row) for row in value]
    return script_fields(value) if is_dataclass(value) else value


def _lines(values: Mapping[str, Any]) -> Iterator[str]:
    for key, value in values.items():
        if isinstance(value, dict) and value:
            yield f"{key}:"
            yield from (f"  {line}" for line in _lines(value))
        elif isinstance(value, list) and value:
            yield f"{key}:"
            for row in value:
                first, *rest = _lines(row) if isinstance(row, dict) else [_inline(row)]
                yield f"- {first}"
                yield from (f"  {line}" for line in rest)
        else:
            yield f"{key}: {_inline(value)}"


def _inline(value: Any) -> str:
    if isinstance(value, Link):
        asset = f", guid: {value.guid}, type: {value.type}" if value.guid else ""
        return f"{{fileID: {value.file_id}{asset}}}"
    if hasattr(value, "_asdict"):
        return "{" + ", ".join(f"{k}: {_inline(v)}" for k, v in value._asdict().items()) + "}"
    if isinstance(value, str):
        return value and as_yaml(value)
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, float):
        return spelled(min(value, LARGEST_FLOAT))
    return str(int(value) if isinstance(value, int) else value)
