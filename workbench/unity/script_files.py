"""A project's scripts, and the assets that scripts read. Nothing outside the project is read."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from workbench.common.files import MEGABYTE, digest_of
from workbench.common.progress import Progress
from workbench.scripting.csharp.project import SourceFiles
from workbench.scripting.fields import FieldReader
from workbench.scripting.limits import MOST_FILE_BYTES
from workbench.unity.assets import asset_folders, files_round, guid_in
from workbench.unity.script_traits import Traits, bases_in, traits_in

MOST_SCRIPTS = 20_000
MOST_SCRIPT_BYTES = 64 * MEGABYTE  # In all.
TEXT_SUFFIXES = (".txt", ".json", ".xml", ".csv", ".yaml", ".bytes")
_SUFFIXES = (".cs", ".asset", ".inputactions", *TEXT_SUFFIXES)
_ORDER = re.compile(rb"executionOrder: *(-?\d{1,9})")
_DEFAULT_ORDER = re.compile(rb"^[^/\n]*?\bDefaultExecutionOrder\s*\(\s*([-+]?\d{1,9})\s*\)", re.M)
_MOST_BASES = 8


class ScriptFiles:
    """Each thing is read when it is first needed, and then kept."""

    def __init__(self, folder: Path, keep_alive: Progress | None = None) -> None:
        self._folder, self._keep_alive = folder, keep_alive
        self.root = (asset_folders(folder) or [folder])[0].parent
        self._guids: dict[tuple[str, ...], dict[str, str]] = {}
        self._traits: dict[str, Traits] = {}

    @cached_property
    def _names(self) -> list[str]:
        """From the project's folder."""
        found = files_round(self._folder, self._keep_alive)
        wanted = (file for file in found if file.name.lower().endswith(_SUFFIXES))
        return list(dict.fromkeys(file.relative_to(self.root).as_posix() for file in wanted))

    @cached_property
    def _script_names(self) -> list[str]:
        scripts = (name for name in self._names if name.lower().endswith(".cs"))
        return [name for name in scripts if "/editor/" not in f"/{name.lower()}"][:MOST_SCRIPTS]

    @cached_property
    def files(self) -> SourceFiles:
        texts, room = {}, MOST_SCRIPT_BYTES
        for name in self._script_names:
            if room > 0 and (text := self.read(name, MOST_FILE_BYTES + 1)) is not None:
                texts[name] = text
                room -= len(text)
        return SourceFiles(texts)

    @cached_property
    def field_reader(self) -> FieldReader:
        return FieldReader(self.files)

    def digest_with(self, more: object) -> str:
        return digest_of(ascii((self._digest, more)).encode())

    @cached_property
    def _digest(self) -> str:
        texts = self.files.texts.items()
        return digest_of(" ".join(f"{name!a} {digest_of(text)}" for name, text in texts).encode())

    def read(self, name: str, most: int) -> bytes | None:
        """None for what is no ordinary file, or lies outside the project by way of a link."""
        if self._keep_alive:
            self._keep_alive(0.0)
        with suppress(OSError):
            real = Path(os.path.realpath(self.root / name))
            if real.is_relative_to(self.root) and real.is_file():
                with real.open("rb") as file:
                    return file.read(min(most, real.stat().st_size))
        return None

    def file_of(self, guid: str) -> str:
        """Of a script; empty for a package's, and for one that is missing."""
        return self.asset_of(guid, ".cs")

    def asset_of(self, guid: str, *suffixes: str) -> str:
        if suffixes not in self._guids:
            names = self._script_names if suffixes == (".cs",) else self._names
            self._guids[suffixes] = self._by_guid(n for n in names if n.lower().endswith(suffixes))
        return self._guids[suffixes].get(guid, "")

    def _by_guid(self, names: Iterable[str]) -> dict[str, str]:
        found: dict[str, str] = {}
        for name in names:
            if guid := guid_in(self.read(f"{name}.meta", 1024) or b""):
                found.setdefault(guid, name)
        return found

    def order_of(self, script: str) -> int:
        """The project's Script Execution Order comes before the script's own attribute."""
        stored = _ORDER.search(self.read(f"{script}.meta", 4096) or b"")
        if stored and int(stored[1]):
            return int(stored[1])
        text = self.files.texts.get(script, b"")
        own = _DEFAULT_ORDER.search(text) if b"DefaultExecutionOrder" in text else None
        return int(own[1]) if own else 0

    def traits(self, guid: str) -> Traits:
        if guid not in self._traits:
            lineage = [self.file_of(guid)] if self.file_of(guid) else []
            texts = []
            for name in lineage:
                texts.append((self.read(name, MOST_FILE_BYTES) or b"").decode("latin-1"))
                bases = (self._by_class.get(base) for base in bases_in(texts[-1]))
                new = dict.fromkeys(base for base in bases if base and base not in lineage)
                lineage += list(new)[: _MOST_BASES - len(lineage)]
            self._traits[guid] = traits_in([Path(name).stem for name in lineage], "\n".join(texts))
        return self._traits[guid]

    @cached_property
    def _by_class(self) -> Mapping[str, str]:
        return {name.rpartition("/")[2][:-3]: name for name in reversed(self._script_names)}
