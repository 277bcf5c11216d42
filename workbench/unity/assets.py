"""The files of a Unity project, and which of them a GUID stands for."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from workbench.common.progress import Progress, share_of

_ASSET_FOLDERS = ("Assets", "Packages")
_GENERATED = ("library", "temp", "logs", "obj")
_GUID = re.compile(rb"(?:^|[\r\n])guid: *([0-9a-fA-F]{32})")
MOST_NEARBY = 20_000  # Outside a project, the folder above a file could be a whole disk.


def is_folder(path: Path) -> bool:
    with suppress(OSError):
        return path.is_dir()
    return False


def size_of(file: Path) -> int:
    """0 for a broken link or a pipe too, neither of which is worth opening."""
    with suppress(OSError):
        return file.stat().st_size
    return 0


def guid_in(meta: bytes) -> str:
    """Empty if the .meta file has none."""
    found = _GUID.search(meta)
    return found[1].decode().lower() if found else ""


def asset_folders(folder: Path) -> list[Path]:
    """Assets and Packages of the project that a folder is or lies in; none outside a project."""
    lineage = [folder, *folder.parents]
    roots = [f for f in lineage if all(is_folder(f / n) for n in ("Assets", "ProjectSettings"))]
    roots += [f.parent for f in reversed(lineage) if f.name in _ASSET_FOLDERS]
    if is_folder(folder / "Assets"):
        roots.append(folder)
    return [roots[0] / name for name in _ASSET_FOLDERS] if roots else []


def files_under(folder: Path, progress: Progress | None = None) -> Iterator[Path]:
    """Leaves out what Unity generates or ignores. The total is unknown, so progress stays at 0."""
    visited = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if progress:
            progress(0.0)
        if (real := os.path.realpath(parent)) in visited:  # Links can lead round in a circle.
            folders.clear()
            continue
        visited.add(real)
        among_assets = "Assets" not in folders and set(Path(parent).parts) & set(_ASSET_FOLDERS)
        folders[:] = [
            name
            for name in sorted(folders)
            if not (name.startswith(".") or name.endswith("~"))
            and (among_assets or name.lower() not in _GENERATED)
        ]
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def files_round(folder: Path, progress: Progress | None) -> Iterator[Path]:
    """Those of its project, or outside one, those nearby."""
    if folders := asset_folders(folder):
        for each in folders:
            yield from files_under(each, progress)
    else:
        for each in (folder, folder.parent):
            yield from islice(files_under(each, progress), MOST_NEARBY)


class GuidIndex:
    """Reads the .meta files round a folder, only as far as is needed to find each GUID."""

    def __init__(self, folder: Path, progress: Progress | None = None) -> None:
        self._paths: dict[str, Path] = {}
        self._keep_alive = share_of(progress, 0.0, 0.0)
        self._unread = files_round(folder, self._keep_alive)

    def path_of(self, guid: str) -> Path | None:
        while guid not in self._paths and (file := next(self._unread, None)):
            if file.suffix.lower() == ".meta" and size_of(file):
                self._keep_alive(0.0)
                with suppress(OSError), file.open("rb") as meta:
                    if found := guid_in(meta.read(1024)):
                        self._paths.setdefault(found, file.with_suffix(""))
        return self._paths.get(guid)

    def named(self, name: str) -> dict[str, Path]:
        """By GUID, the files with that name in any letter case."""
        return self._by_name.get(name.lower(), {})

    @cached_property
    def _by_name(self) -> dict[str, dict[str, Path]]:
        self.path_of("")  # Reads them all.
        found: dict[str, dict[str, Path]] = {}
        for guid, path in self._paths.items():
            found.setdefault(path.name.lower(), {})[guid] = path
        return found
