"""Reading and writing users' files: clear errors in, atomic replacement out."""

import codecs
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from physics.params import InputError

MEGABYTE = 1 << 20


@contextmanager
def blaming(source: Path | str) -> Iterator[None]:
    """Puts the file's name before any complaint about what is in it."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(f"{source}: "):
            raise
        raise InputError(f"{source}: {error}") from None


def read_bytes(path: Path, limit: int = 512 * MEGABYTE) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder; name a file")
        with path.open("rb") as file:
            size = path.stat().st_size
            data = file.read((size or limit) + 1) if size <= limit else b""
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None
    if max(size, len(data)) > limit:
        raise InputError(f"{path}: it is larger than the limit of {limit // MEGABYTE} MB")
    return data


def read_text(path: Path, limit: int = 512 * MEGABYTE) -> str:
    """Text as editors and spreadsheets save it: UTF-8, UTF-16 or Windows-1252."""
    data = read_bytes(path, limit)
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if is_utf16 else ("utf-8-sig", "cp1252"):
        with suppress(UnicodeDecodeError):
            if "\0" not in (text := data.decode(encoding)):
                return text
    raise InputError(f"{path}: this is not a text file; save it as UTF-8")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole."""
    target = path.resolve()  # Write through a link rather than over it.
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")  # Unity skips names that start with a dot.
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{path}: cannot write it: it is not an ordinary file")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"{path}: cannot write it: the file is read-only")
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot make it: {error.strerror}") from None


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)
