"""The files that were last opened, and those that were last written over."""

import os
from pathlib import Path

from ui.settings import settings

MOST_OPENED, MOST_WRITTEN = 8, 12
_OPENED, _WRITTEN = "recent", "export/written"


def recent_files() -> list[Path]:
    return [path for path in _stored(_OPENED) if os.path.lexists(path)]


def recent_folder() -> Path:
    return next((path.parent for path in recent_files()), Path.cwd())


def remember_opened(path: Path) -> None:
    _store(_OPENED, [path, *recent_files()], MOST_OPENED)


def written_files() -> list[Path]:
    return _stored(_WRITTEN)


def remember_written(files: list[Path]) -> None:
    """So that their backups are easy to find."""
    _store(_WRITTEN, [*files, *written_files()], MOST_WRITTEN)


def _stored(key: str) -> list[Path]:
    names = settings().value(key, [], list)
    return [Path(n) for n in names if isinstance(n, str)] if isinstance(names, list) else []


def _store(key: str, files: list[Path], most: int) -> None:
    settings().setValue(key, list(dict.fromkeys(str(each.absolute()) for each in files))[:most])
