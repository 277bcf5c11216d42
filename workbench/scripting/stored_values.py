"""A field's value from the text that a Unity file has for it."""

import re
import struct
from collections.abc import Mapping
from math import isnan
from typing import Any

from physics.core.groups import OwnGroup
from physics.core.params import Field, Kind, checked
from physics.core.vectors import Vec3
from workbench.scripting.field_literals import rounded
from workbench.scripting.field_types import Stored
from workbench.scripting.limits import MOST_ITEMS
from workbench.scripting.world import Data

_BITS = re.compile(r"0[xX]([0-9a-fA-F]{8})")


def stored_value(declaration: Field, stored: Stored, default: Any, data: Data) -> Any:
    """A field of the group that has this data. A ValueError if it cannot be told."""
    if not isinstance(data, Mapping):
        raise ValueError
    if key := next((key for key in stored.keys if key in data), None):
        return _value(declaration, stored, default, data[key])
    if stored.is_computed:
        raise ValueError
    return default


def _value(declaration: Field, stored: Stored, default: Any, data: Data) -> Any:
    match declaration.kind:
        case Kind.GROUP:
            pairs = zip(default.fields, default.values, strict=True)
            values = (stored_value(f, stored.members[f.name], value, data) for f, value in pairs)
            return OwnGroup(default.fields, tuple(values))
        case Kind.VECTOR:
            axes = zip("xyz", default, strict=True)
            return Vec3(*(stored_value(declaration.row, Stored((a,)), n, data) for a, n in axes))
        case Kind.LIST:
            row = declaration.row
            is_signed = row.spec.limits[0] < 0
            rows = unpacked(data, stored.width, is_signed) if isinstance(data, str) else data
            if not isinstance(rows, list) or len(rows) > MOST_ITEMS:
                raise ValueError
            return tuple(
                _value(row, stored, row.default, each) if each != "" else row.default
                for each in rows
            )
    if not isinstance(data, str):
        raise ValueError
    bits = _BITS.match(data)
    number = struct.unpack(">f", bytes.fromhex(bits[1]))[0] if bits else float(data)
    if isnan(number):
        raise ValueError
    if declaration.kind is Kind.NUMBER:
        return checked(declaration, number if stored.is_double else rounded(number), "")
    whole = int(data) if data.lstrip("-").isdecimal() else int(max(min(number, 1e30), -1e30))
    if declaration.kind is Kind.INTEGER:
        return checked(declaration, whole, "")
    return declaration.type(whole)


def unpacked(text: str, width: int = 0, is_signed: bool = True) -> list[str]:
    """Unity writes a list of whole numbers or bools as their bytes, the lowest first."""
    width = width or (1 if len(text) % 8 else 4)
    if not re.fullmatch(rf"(?:[0-9a-fA-F]{{{2 * width}}})*+", text):
        return []
    packed = bytes.fromhex(text[: 2 * width * (MOST_ITEMS + 1)])
    rows = (packed[start : start + width] for start in range(0, len(packed), width))
    return [str(int.from_bytes(row, "little", signed=is_signed)) for row in rows]
