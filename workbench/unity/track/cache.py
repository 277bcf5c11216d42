"""Keeps what was read from a scene, for as long as no file that it came from has changed.

A file is a checksum, the length of a JSON tree, that tree, and the bytes of its arrays.
"""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from physics.core.params import InputError
from physics.core.vectors import Quat, Vec3
from physics.world.ground import Surface
from physics.world.materials import Combine, PhysicsMaterial
from physics.world.solids import Capsule, HeightField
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
from workbench.meshes.looks import Paint, Piece
from workbench.meshes.mesh import Mesh
from workbench.tracks.track import Parked
from workbench.unity.assets import files_round
from workbench.unity.track.contents import Contents, Hint, Land, SolidMesh

MOST_BYTES = 1024 * MEGABYTE  # Of all scenes. Those used longest ago go first.
LARGEST = MOST_BYTES // 2
_SUM, _LENGTH, _ALIGNMENT = 32, 8, 16  # In bytes.
_KINDS: dict[str, Any] = {
    kind.__name__: kind
    for kind in (
        *(Contents, SolidMesh, Land, Hint, Parked, Piece, Mesh, Paint, Capsule, HeightField),
        *(Surface, PhysicsMaterial, Combine, Vec3, Quat, Path),
    )
}


def cached(scene: Path, read: Callable[[Progress], Contents], progress: Progress) -> Contents:
    """A cache that is damaged, or cannot be written, only costs time."""
    file = cache_folder() / "tracks" / f"{digest_of(bytes(scene))}.track"
    stamp = digest_of(f"{_code()} {_listing(scene.parent, share_of(progress, 0.0, 0.0))}".encode())
    with suppress(InputError, OSError):
        if contents := _stored(file, stamp, share_of(progress, 0.0, 0.05)):
            with suppress(OSError):
                os.utime(file)
            return contents
    with noting_reads() as files:
        contents = read(share_of(progress, 0.05, 1.0))
    with suppress(InputError, OSError):
        _store(file, {"stamp": stamp, "files": {str(p): d for p, d in files.items()}}, contents)
        _trim(file.parent)
    return contents


@cache
def _code() -> str:
    """Another version may read the same files differently."""
    top = Path(__file__).parents[3]
    packages = ("workbench/unity", "workbench/meshes", "workbench/tracks", "physics/world")
    files = sorted(file for package in packages for file in (top / package).rglob("*.py"))
    return digest_of(b"".join(file.read_bytes() for file in files))


def _listing(folder: Path, keep_alive: Progress) -> str:
    """An asset that is added, moved or restored may change what a reference finds."""
    names = set(map(str, files_round(folder, keep_alive)))
    assets = (name for name in names if name.endswith(".meta") or f"{name}.meta" in names)
    return digest_of(ascii(sorted(assets)).encode())


def _stored(file: Path, stamp: str, progress: Progress) -> Contents | None:
    data = memoryview(bytearray(read_bytes(file, LARGEST)))  # Kernels want writable arrays.
    if hashlib.sha256(data[_SUM:]).digest() != data[:_SUM]:
        return None
    start = _SUM + _LENGTH
    end = start + int.from_bytes(data[_SUM:start], "little")
    tree = json.loads(bytes(data[start:end]))
    if tree["stamp"] != stamp:
        return None
    for name, digest in tracked(tree["files"].items(), progress, every=1):
        if _digest_now(Path(name)) != digest:
            return None
    made: list[Any] = []
    for kind, *values in tree["values"]:
        if kind == "array":
            dtype, shape, offset = values
            made.append(np.ndarray(shape, dtype, data[end:], offset))
        else:
            members = [made[each[0]] if isinstance(each, list) else each for each in values]
            made.append(tuple(members) if kind == "tuple" else _KINDS[kind](*members))
    return made[-1] if isinstance(made[-1], Contents) else None


def _digest_now(file: Path) -> str:
    with suppress(InputError):
        return digest_of(read_bytes(file))
    return ""


class _Flattened:
    """Each value once, after all that it holds. A list of one number refers to an earlier row."""

    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self.blocks: list[bytes] = []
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
            self.blocks.append(value.tobytes() + bytes(-value.nbytes % _ALIGNMENT))
            self.size += len(self.blocks[-1])
            return ["array", value.dtype.str, value.shape, offset]
        if isinstance(value, Path):
            return ["Path", str(value)]
        if isinstance(value, Enum):
            return [type(value).__name__, value.value]
        is_row = isinstance(value, tuple)
        members = (
            value if is_row else [getattr(value, each.name) for each in fields(value) if each.init]
        )
        return [type(value).__name__, *map(self.add, members)]


def _store(file: Path, head: dict[str, Any], contents: Contents) -> None:
    (flat := _Flattened()).add(contents)
    text = json.dumps(head | {"values": flat.rows}, separators=(",", ":")).encode()
    text += b" " * (-(_SUM + _LENGTH + len(text)) % _ALIGNMENT)
    if _SUM + _LENGTH + len(text) + flat.size > LARGEST:
        return
    parts, checksum = [len(text).to_bytes(_LENGTH, "little"), text, *flat.blocks], hashlib.sha256()
    for part in parts:
        checksum.update(part)
    make_folder(file.parent)
    with replacing(file) as draft:
        draft.writelines([checksum.digest(), *parts])


def _trim(folder: Path) -> None:
    found, room = {file: file.stat() for file in folder.glob("*.track")}, MOST_BYTES
    for file in sorted(found, key=lambda each: -found[each].st_mtime_ns):
        room -= found[file].st_size
        if room < 0:
            file.unlink(missing_ok=True)
