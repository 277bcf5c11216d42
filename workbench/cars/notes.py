"""What an import has to say about a car: what it read, guessed and ignored."""

import re
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import PureWindowsPath

_FOLDERS = re.compile(
    r"(?<![^\s(])(?:[A-Z]:|\.\.)?[\\/](?! )(?:[^\\/]*[\\/])*?"
    r"(?=[^\\/]*?\.(?:prefab|unity|asset|physicMaterial)(?:$|[:)]|\.?\s))",
    re.IGNORECASE,
)


class NoteKind(StrEnum):
    """Presets store these names. Every kind after the first two is listed as ignored."""

    READ = auto()
    GUESSED = auto()
    IGNORED = auto()
    UNKNOWN_SCRIPTS = auto()
    JOINTS_OF_UNKNOWN_MASS = auto()
    DEFAULT = auto()  # Unity's default stands for a project setting that is absent.
    REMEMBERED = auto()  # Of this user alone, so no preset stores it.


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    text: str
    path: str = ""  # The field or group that it is about; empty for the whole car.
    # Where the cause is, if it has one place. A car that has moved in its file is the same car.
    file: str = field(default="", compare=False)
    line: int = field(default=0, compare=False)

    def __post_init__(self) -> None:
        """Presets carry notes to other people, so files are named without their folders."""
        object.__setattr__(self, "text", _FOLDERS.sub("", self.text[:2000]))
        object.__setattr__(self, "file", PureWindowsPath(self.file).name)  # Takes / and \.


@dataclass(frozen=True)
class ImportReport:
    notes: tuple[Note, ...] = ()
    # Field paths, with rows by index. A group's path stands for all that is in it.
    guessed_fields: tuple[str, ...] = ()

    def has(self, kind: NoteKind) -> bool:
        return any(note.kind is kind for note in self.notes)

    @property
    def read(self) -> tuple[str, ...]:
        return tuple(note.text for note in self.notes if note.kind is NoteKind.READ)

    @property
    def guessed(self) -> tuple[str, ...]:
        return tuple(note.text for note in self.notes if note.kind is NoteKind.GUESSED)

    @property
    def ignored(self) -> tuple[str, ...]:
        others = (NoteKind.READ, NoteKind.GUESSED)
        return tuple(note.text for note in self.notes if note.kind not in others)
