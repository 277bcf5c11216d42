"""Reading what a file holds about input, which may have any shape at all."""

from collections.abc import Mapping
from math import isfinite
from typing import Any

Record = Mapping[str, Any]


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
