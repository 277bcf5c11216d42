"""Reading what a file holds about input, which may have any shape at all."""

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Any

from workbench.scripting.limits import MOST_ITEMS

Record = Mapping[str, Any]


def record(data: object) -> Record:
    return data if isinstance(data, Mapping) else {}


def records(data: object) -> list[Record]:
    return [record(each) for each in data[:MOST_ITEMS]] if isinstance(data, Sequence) else []


def text(data: Record, name: str) -> str:
    found = data.get(name)
    return found if isinstance(found, str) else ""


def number(data: Record, name: str, default: float = 0.0) -> float:
    try:
        found = float(data[name])
    except (KeyError, TypeError, ValueError, OverflowError):
        return default
    return found if isfinite(found) else default
