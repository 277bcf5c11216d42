"""Keeps what is slow to work out, for as long as no file that it came from has changed.

A file is a checksum, the length of a JSON tree, that tree, and the bytes of its arrays.
"""

import hashlib
import json
import os
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, fields
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr

from physics.core.params import InputError
from workbench.common.files import (
    MEGABYTE,
    digest_of,
    make_folder,
    noting_reads,
    read_bytes,
    replacing,
)
from workbench.common.folders import cache_folder
from workbench.common.progress import Progress, share_of, tracked

MOST_BYTES = 1024 * MEGABYTE  # Of all entries. Those used longest ago go first.
LARGEST = MOST_BYTES // 2
_SUM, _LENGTH, _ALIGNMENT = 32, 8, 16  # In bytes.
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Entry:
    """One that is damaged, or cannot be written, only costs time."""

    name: str
    stamp: str  # Of all that the value depends on, other than the files that are read for it.
    kinds: Collection[type]  # The dataclasses, named tuples and enums that it may hold.

    @property
    def file(self) -> Path:
        return cache_folder() / "tracks" / self.name

    def value(self, make: Callable[[Progress], _Value], progress: Progress | None) -> _Value:
        with suppress(InputError, OSError):
            if found := self._stored(share_of(progress, 0.0, 0.05)):
                with suppress(OSError):
                    os.utime(self.file)
                return cast(_Value, found)
        with noting_reads() as files:
            made = make(share_of(progress, 0.05, 1.0))
        with suppress(InputError, OSError):
            head = {"stamp": self.stamp, "files": {str(p): d for p, d in files.items()}}
            _store(self.file, head, made)
            _trim(self.file.parent)
        return made

    def _stored(self, progress: Progress) -> Any:
        data = memoryview(
            bytearray(read_bytes(self.file, LARGEST))
        )  # Kernels want writable arrays.
        if hashlib.sha256(data[_SUM:]).digest() != data[:_SUM]:
            return None
        start = _SUM + _LENGTH
        end = start + int.from_bytes(data[_SUM:start], "little")
        tree = json.loads(bytes(data[start:end]))
        if tree["stamp"] != self.stamp:
            return None
        for name, digest in tracked(tree["files"].items(), progress, every=1):
            if _digest_now(Path(name)) != digest:
                return None
        made, kinds = list[Any](), {kind.__name__: kind for kind in (Path, *self.kinds)}
        for kind, *values in tree["values"]:
            if kind == "array":
                dtype, shape, offset = values
                made.append(np.ndarray(shape, descr_to_dtype(dtype), data[end:], offset))
            else:
                members = [made[each[0]] if isinstance(each, list) else each for each in values]
                made.append(tuple(members) if kind == "tuple" else kinds[kind](*members))
        return made[-1]


@cache
def source_digest(*packages: str) -> str:
    """For a stamp, since another version may make something else of the same files."""
    top = Path(__file__).parents[2]
    files = sorted(file for package in packages for file in (top / package).rglob("*.py"))
    return digest_of(b"".join(file.read_bytes() for file in files))


def _digest_now(file: Path) -> str:
    with suppress(InputError):
        return digest_of(read_bytes(file))
    return ""


class _Flattened:
    """Each value once, after all that it holds. A list of one number refers to an earlier row."""

    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self.blocks: list[bytes | memoryview] = []
        self.size = 0
        self._numbers: dict[int, int] = {}

    def add(self, value: Any) -> Any:
        if value is None or (isinstance(value, str | int | float) and not isinstance(value, Enum)):
            return value
        if id(value) not in self._numbers:
            self.rows.append(self._row(value))
            self._numbers[id(value)] = len(self.rows) - 1
        return [self._numbers[id(value)]]

    def _row(self, value: Any) -> list[Any]:
        if isinstance(value, np.ndarray):
            offset = self.size
            self.blocks += [value.ravel().view(np.uint8).data, bytes(-value.nbytes % _ALIGNMENT)]
            self.size += value.nbytes + len(self.blocks[-1])
            return ["array", dtype_to_descr(value.dtype), value.shape, offset]
        if isinstance(value, Path):
            return ["Path", str(value)]
        if isinstance(value, Enum):
            return [type(value).__name__, value.value]
        is_row = isinstance(value, tuple)
        members = (
            value if is_row else [getattr(value, each.name) for each in fields(value) if each.init]
        )
        return [type(value).__name__, *map(self.add, members)]


def _store(file: Path, head: dict[str, Any], value: object) -> None:
    (flat := _Flattened()).add(value)
    text = json.dumps(head | {"values": flat.rows}, separators=(",", ":")).encode()
    text += b" " * (-(_SUM + _LENGTH + len(text)) % _ALIGNMENT)
    if _SUM + _LENGTH + len(text) + flat.size > LARGEST:
        return
    checksum = hashlib.sha256()
    parts: list[bytes | memoryview] = [len(text).to_bytes(_LENGTH, "little"), text, *flat.blocks]
    for part in parts:
        checksum.update(part)
    make_folder(file.parent)
    with replacing(file) as draft:
        draft.writelines([checksum.digest(), *parts])


def _trim(folder: Path) -> None:
    found, room = {file: file.stat() for file in folder.glob("[!.]*")}, MOST_BYTES
    for file in sorted(found, key=lambda each: -found[each].st_mtime_ns):
        room -= found[file].st_size
        if room < 0:
            file.unlink(missing_ok=True)
