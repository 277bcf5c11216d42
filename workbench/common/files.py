"""Reading and writing users' files: clear errors in, atomic replacement out."""

import hashlib
import logging
import os
import shutil
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeVar

from physics.core.params import InputError

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

MEGABYTE = 1 << 20
RETRY_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7)  # s
_Result = TypeVar("_Result")
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It warns of an empty file.
_reads: ContextVar[dict[Path, str] | None] = ContextVar("reads", default=None)


@contextmanager
def blaming(source: Path | str) -> Iterator[None]:
    """Puts the file's name before any complaint about what is in it."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(f"{source}: "):
            raise
        raise InputError(f"{source}: {error}") from None


@contextmanager
def _failing_to(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot {verb} it: {error.strerror}") from None


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


@contextmanager
def noting_reads() -> Iterator[dict[Path, str]]:
    """The digest of each file that this thread reads meanwhile; empty for one that it cannot."""
    token = _reads.set(found := dict[Path, str]())
    try:
        yield found
    finally:
        _reads.reset(token)


def read_bytes(path: Path, limit: int = 512 * MEGABYTE) -> bytes:
    if (reads := _reads.get()) is not None:
        reads[path] = ""
    with _failing_to("read", path):
        if path.is_dir():
            raise InputError(f"{path}: this is a folder; name a file")
        with path.open("rb") as file:
            size = path.stat().st_size
            data = file.read((size or limit) + 1) if size <= limit else b""
    if max(size, len(data)) > limit:
        raise InputError(f"{path}: it is larger than the limit of {limit // MEGABYTE} MB")
    if reads is not None:
        reads[path] = digest_of(data)
    return data


def decoded(data: bytes) -> str:
    return _unicode(data).unicode_markup or ""


def _unicode(data: bytes) -> "UnicodeDammit":
    """Text as editors and spreadsheets save it: UTF-8, UTF-16 or Windows-1252."""
    from bs4 import UnicodeDammit  # Slow to import, and a Unity file does not need it.

    # Latin-1 takes any bytes, so ending with it keeps the library from guessing further.
    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"])


def read_text(path: Path, limit: int = 512 * MEGABYTE) -> str:
    found = _unicode(read_bytes(path, limit))
    text = found.unicode_markup or ""
    if found.original_encoding == "latin-1" or "\0" in text:
        raise InputError(f"{path}: this is not a text file; save it as UTF-8")
    return text


def _retrying(change: Callable[[], _Result]) -> _Result:
    """Windows refuses to change a file while another program, such as a scanner, has it open."""
    if sys.platform != "win32":
        return change()
    for pause in RETRY_PAUSES:
        with suppress(PermissionError):
            return change()
        time.sleep(pause)
    try:
        return change()
    except PermissionError as error:
        reason = f"{error.strerror}; another program may have it open"
        raise PermissionError(error.errno, reason, error.filename) from None


def require_writable(path: Path) -> None:
    """Tries the folder, for permissions say too little on network drives and for administrators."""
    with _failing_to("write", path):
        _require_replaceable(path)
        if not (folder := path.resolve().parent).is_dir():
            raise InputError(f"{path}: cannot write it: there is no such folder")
        # Not with tempfile, which on Windows goes on trying names in a folder that refuses them.
        (draft := _draft_in(folder)).open("xb").close()
        with suppress(OSError):
            _retrying(draft.unlink)


def _require_replaceable(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: cannot write it: it is not an ordinary file")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"{path}: cannot write it: the file is read-only")


def _draft_in(folder: Path) -> Path:
    return folder / f".{uuid.uuid4().hex}.tmp"  # Unity skips names that start with a dot.


def stamp_of(path: Path) -> tuple[int, int, int] | None:
    """It changes when the file is written or replaced. None if there is no such file."""
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole."""
    target = path.resolve()  # Write through a link rather than over it.
    draft, stamps = _draft_in(target.parent), set[object]()

    def replace() -> None:
        stamps.add(stamp_of(target))
        if len(stamps) > 1:  # Whoever made us wait was saving it.
            raise InputError(f"{path}: cannot write it: another program has just changed it")
        draft.replace(target)

    try:
        with _failing_to("write", path):
            _require_replaceable(path)
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            _retrying(replace)
    finally:
        with suppress(OSError):
            _retrying(draft.unlink)


def delete(path: Path) -> None:
    with _failing_to("delete", path):
        _retrying(lambda: path.unlink(missing_ok=True))


def is_same_file(path: Path, other: Path) -> bool:
    """Also by names that differ in letter case, which most disks of Windows and macOS ignore."""
    with suppress(OSError):
        return path.samefile(other)
    return False


def make_folder(folder: Path) -> None:
    with _failing_to("make", folder):
        folder.mkdir(parents=True, exist_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def append_bytes(path: Path, data: bytes) -> None:
    with _failing_to("write", path), _retrying(lambda: path.open("ab")) as file:
        file.write(data)
