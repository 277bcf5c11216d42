"""The records of a binary FBX file."""

import struct
import zlib
from functools import partial
from typing import Any

import numpy as np

from physics.core.params import InputError
from workbench.common.files import MEGABYTE
from workbench.meshes.fbx.records import (
    DEEPEST,
    MOST_RECORDS,
    MOST_UNPACKED,
    SKIPPED,
    LazyNumbers,
    Numbers,
    Record,
    damaged,
)

SIGNATURE = b"Kaydara FBX Binary"
_SINGLES = dict(zip(b"YCBIFDL", "h?bifdq", strict=True))
_ARRAYS = dict(zip(b"fdlibc", ("f4", "f8", "i8", "i4", "u1", "u1"), strict=True))
_MOST_GROWTH, _ALWAYS_UNPACKED = 50, 16 * MEGABYTE  # Real files unpack to a few times their size.


def binary_records(data: bytes) -> Record:
    try:
        return Record("", [], _Reader(data).records(27, len(data), 0))
    except (struct.error, IndexError):
        raise damaged("it is cut short") from None


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data, self._count = data, 0
        self._room = min(_ALWAYS_UNPACKED + _MOST_GROWTH * len(data), MOST_UNPACKED)
        order = self._order = ">" if data[22] == 1 else "<"  # PowerPC Macs wrote the first.
        self._singles = {code: struct.Struct(order + kind) for code, kind in _SINGLES.items()}
        self._length, self._array = struct.Struct(f"{order}I"), struct.Struct(f"{order}III")
        is_wide = self._length.unpack_from(data, 23)[0] >= 7500
        self._head = struct.Struct(order + ("QQQB" if is_wide else "IIIB"))

    def records(self, at: int, limit: int, depth: int) -> list[Record]:
        if depth > DEEPEST:
            raise damaged(f"it is nested more than {DEEPEST} deep")
        found = []
        while at < limit:
            end, count, size, name_size = self._head.unpack_from(self._data, at)
            if not end:
                break
            first = at + self._head.size + name_size
            if not (first + size <= end <= limit and count <= size):
                raise damaged("it is cut short" if end > len(self._data) else "a record is broken")
            self._add_records(1)
            name = self._data[first - name_size : first].decode(errors="replace")
            if name not in SKIPPED:
                children = self.records(first + size, end, depth + 1) if first + size < end else []
                found.append(Record(name, self._values(first, count, first + size), children))
            at = end
        return found

    def _add_records(self, count: int) -> None:
        self._count += count
        if self._count > MOST_RECORDS:
            raise InputError(f"it holds over {MOST_RECORDS:,} records")

    def _values(self, at: int, count: int, end: int) -> list[Any]:
        data, values = self._data, list[Any]()
        if count > 8 and (run := self._run_of_one_kind(at, count, end)) is not None:
            return [LazyNumbers(8 * count, lambda: run)]
        self._add_records(count // 8)
        for _ in range(count):
            code, at = data[at], at + 1
            if single := self._singles.get(code):
                values.append(single.unpack_from(data, at)[0])
                at += single.size
            elif code in b"SR":
                first, at = at + 4, at + 4 + self._length.unpack_from(data, at)[0]
                text = (
                    data[first : min(at, end)].decode(errors="replace") if code == ord("S") else ""
                )
                values.append("::".join(reversed(text.split("\0\1", 1))))
            elif code in _ARRAYS:
                length, is_packed, size = self._array.unpack_from(data, at)
                first, at = at + 12, at + 12 + size
                self._room -= 8 * length  # Every kind is widened to that.
                if self._room < 0:
                    raise InputError("its arrays unpack to far more than a model of its size holds")
                stored = memoryview(data)[first:at]
                kind = self._order + _ARRAYS[code]
                read = partial(_array, stored, kind, length, bool(is_packed))
                values.append(LazyNumbers(8 * length, read))
            else:
                raise damaged("a value is of no known kind")
            if at > end:
                raise damaged("a value runs past its record")
        return values

    def _run_of_one_kind(self, at: int, count: int, end: int) -> Numbers | None:
        """FBX 6 stores an array as so many single values."""
        data, single = self._data, self._singles.get(self._data[at])
        if not single or at + count * (1 + single.size) != end:
            return None
        run = np.frombuffer(data, [("code", "u1"), ("value", single.format)], count, at)
        return run["value"] if (run["code"] == data[at]).all() else None


def _array(stored: memoryview, kind: str, length: int, is_packed: bool) -> Numbers:
    size = length * int(kind[-1])
    try:
        data = zlib.decompressobj().decompress(stored, size + 1) if is_packed and size else stored
    except zlib.error:
        raise damaged("an array cannot be unpacked") from None
    if len(data) < size:
        raise damaged("an array is cut short")
    return np.frombuffer(data, kind, length)
