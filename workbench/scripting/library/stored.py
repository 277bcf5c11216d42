"""Reading Unity's values from a file's data, which may lack any member or have any shape."""

from collections.abc import Mapping
from math import isfinite
from typing import Any

from workbench.scripting.graph.nodes import Kind, Node
from workbench.scripting.runtime.context import Run
from workbench.scripting.world import Data

Record = Mapping[str, Any]


def child(data: Data | None, *keys: str) -> Data | None:
    for key in keys:
        data = record(data).get(key)
    return data


def below(path: str, name: str) -> str:
    """Empty where the car has no fields for the value."""
    return f"{path}.{name}" if path else ""


def stored_member(run: Run, data: Data | None, key: str, kind: Kind, path: str) -> Node:
    return run.stored_number(child(data, key), kind, below(path, key))


def record(data: object) -> Record:
    return data if isinstance(data, Mapping) else {}


def records(data: object) -> list[Record]:
    return [record(each) for each in data] if isinstance(data, list | tuple) else []


def text(data: Record, name: str) -> str:
    found = data.get(name)
    return found if isinstance(found, str) else ""


def number(data: Record, name: str, default: float = 0.0) -> float:
    try:
        found = float(data[name])
    except (KeyError, TypeError, ValueError, OverflowError):
        return default
    return found if isfinite(found) else default
