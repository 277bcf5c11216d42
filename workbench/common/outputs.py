"""The checks and the backup that stand before every file that the user has asked for."""

import json
import tomllib
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from physics.core.params import InputError
from workbench.common.files import (
    MEGABYTE,
    digest_of,
    is_same_file,
    make_folder,
    read_bytes,
    read_text,
    require_writable,
    write_bytes,
)
from workbench.common.folders import user_folder, write_lock

MOST_BACKUPS = 20  # Of each file.
_RESULTS = (".csv", ".html", ".png", ".hwrun")  # Replaced with no backup.
_STAMP = "%Y%m%d-%H%M%S-%f"


class Backup(NamedTuple):
    path: Path
    time: datetime  # When the file was replaced, in the local time zone.


class NotOursError(InputError):
    """The file is of a kind that people write by hand, and the workbench did not write it."""


def _is_our_script(text: str) -> bool:
    return text.startswith("// Written by Handling Workbench")


def _is_our_tune(text: str) -> bool:
    return {"format", "name", "components", "rigidbody"}.issubset(json.loads(text).keys())


def _is_preset(text: str) -> bool:
    return type(tomllib.loads(text).get("format")) is int


_IS_OURS: dict[str, Callable[[str], bool]] = {
    ".cs": _is_our_script,
    ".json": _is_our_tune,
    ".toml": _is_preset,
}


def check_output(
    path: Path, suffix: str, *, force: bool = False, inputs: Iterable[Path] = ()
) -> None:
    """Call it before the work starts. `force` allows a file that is not ours."""
    if any(is_same_file(path, each) for each in inputs):
        raise InputError(f"{path}: the command reads this file; write to another one")
    if path.suffix.lower() != suffix.lower():
        raise InputError(f"{path}: the result is a {suffix} file; choose a name that ends in that")
    require_writable(path)
    if not (force or _may_replace(path)):
        raise NotOursError(f"{path}: the workbench did not write this file, so it is not replaced")


def _may_replace(path: Path) -> bool:
    # By the name of what would be replaced, which may be at the far end of a link.
    is_ours = _IS_OURS.get(path.resolve().suffix.lower())
    if not (is_ours and path.exists()):
        return True
    with suppress(ValueError, AttributeError, RecursionError):
        text = read_text(path, 16 * MEGABYTE)
        return not text.strip() or is_ours(text)
    return False


def write_output(path: Path, data: bytes) -> Path | None:
    """Gives the backup of what was there, if one was needed."""
    backup = None if path.suffix.lower() in _RESULTS else _back_up(path.resolve(), data)
    write_bytes(path, data)
    for old in sorted(backup.parent.glob("[0-9]*-*"))[:-MOST_BACKUPS] if backup else ():
        with suppress(OSError):
            old.unlink()
    return backup


def backup_folder(file: Path) -> Path:
    return user_folder().resolve() / "backups" / digest_of(bytes(file))[:12]


def backups_of(file: Path) -> list[Backup]:
    """The newest first."""
    found = []
    for path in sorted(backup_folder(file.resolve()).glob("[0-9]*-*"), reverse=True):
        with suppress(ValueError):
            time = datetime.strptime("-".join(path.name.split("-")[:3]), _STAMP)
            found.append(Backup(path, time.replace(tzinfo=UTC).astimezone()))
    return found


def restore_backup(backup: Backup, file: Path) -> Path | None:
    """Gives the backup of what it replaces, so that restoring can be undone too."""
    with write_lock():
        return write_output(file, read_bytes(backup.path))


def _back_up(file: Path, new: bytes) -> Path | None:
    if not file.is_file() or (old := read_bytes(file)) in (b"", new):
        return None
    folder = backup_folder(file)
    for parent in folder.parents:
        if parent.name in ("Assets", "Packages") and file.is_relative_to(parent.parent):
            raise InputError(
                f"{folder}: Unity would import a backup kept here; "
                f"set WORKBENCH_HOME to a folder outside {parent.name}"
            )
    make_folder(folder)
    backup = folder / f"{datetime.now(UTC):{_STAMP}}-{file.stem[:40]}{file.suffix}"
    write_bytes(backup, old)
    return backup
