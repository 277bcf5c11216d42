"""A Unity text file as objects whose values know where they are stored.

YAML libraries stumble over Unity's headers and cannot write a file back unchanged. So the headers
are found with a pattern, and an object's body is parsed only when it is first asked for.
"""

import codecs
import re
import struct
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import yaml

from physics.core.params import InputError
from workbench.cars.notes import Note, NoteKind
from workbench.common.files import MEGABYTE, blaming, digest_of, read_bytes
from workbench.common.lfs import refuse_pointer
from workbench.common.progress import Progress, tracked
from workbench.unity.floats import single

_HEADER = re.compile(r"^---(?: +!u!(\d{1,19}) +&(-?\d{1,20})( +stripped)?[ \t]*\r?$)?", re.M)
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |\r?$)", re.M)
_MARKER = re.compile(r"\n(?:---|<{7}|>{7})")
_ROW_LINK = re.compile(r"\.Array\.data\[(\d{1,18})\].*\.fileID")
_NUMBER = re.compile(r"[-+]?(?:(?:\d++\.?\d*+|\.\d+)(?:[eE][-+]?\d+)?|Infinity)|NaN", re.ASCII)
# A float's bits, which Unity may follow with the decimal for people to read.
_HEXADECIMAL = re.compile(r"0[xX]([0-9a-fA-F]{8})(?: *\([^()]*\))?")
_INTEGER = re.compile(r"[-+]?\d{1,20}", re.ASCII)
# What a YAML parser would reject or miscount: control codes, stray bytes and exotic line breaks.
_UNPARSABLE = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]"
)
DEEPEST = 100
MOST_OBJECTS_IN_FILE = 4_000_000
MOST_VALUES = 1_000_000  # In one object.
_MOST_PATH_TEXT = 128 * MEGABYTE  # Every value under a long key repeats that key in its path.
_WINDOW = MEGABYTE // 4
REPAIR = "restore the file from version control, or save it again from Unity"


class ClassId(IntEnum):
    GAME_OBJECT = 1
    TRANSFORM = 4
    TIME_MANAGER = 5
    MATERIAL = 21
    MESH_RENDERER = 23
    MESH_FILTER = 33
    MESH = 43
    RIGIDBODY = 54
    PHYSICS_MANAGER = 55
    HINGE_JOINT = 59
    MESH_COLLIDER = 64
    BOX_COLLIDER = 65
    CONSTANT_FORCE = 75
    MONO_BEHAVIOUR = 114
    PHYSIC_MATERIAL = 134
    SPHERE_COLLIDER = 135
    CAPSULE_COLLIDER = 136
    SKINNED_MESH_RENDERER = 137
    FIXED_JOINT = 138
    CHARACTER_JOINT = 144
    SPRING_JOINT = 145
    WHEEL_COLLIDER = 146
    CONFIGURABLE_JOINT = 153
    TERRAIN_COLLIDER = 154
    LOD_GROUP = 205
    TERRAIN = 218
    RECT_TRANSFORM = 224
    PREFAB_INSTANCE = 1001


JOINTS = (
    ClassId.HINGE_JOINT,
    ClassId.FIXED_JOINT,
    ClassId.CHARACTER_JOINT,
    ClassId.SPRING_JOINT,
    ClassId.CONFIGURABLE_JOINT,
)


class Splice(NamedTuple):
    """New text for a span of a file's characters."""

    start: int
    end: int
    text: str


class UnityFile:
    """The objects in a file, by file id and in the file's order."""

    def __init__(self, path: Path, progress: Progress | None = None, data: bytes = b"") -> None:
        self.path = path
        self.data = data or read_bytes(path)
        # Bytes that are not UTF-8 survive the round trip, as do the byte-order mark and CRLF.
        self.text = self.data.decode("utf-8", "surrogateescape")
        self._check_is_unity_text()
        self.objects = self._split(progress)

    @cached_property
    def digest(self) -> str:
        return digest_of(self.data)

    def of_class(self, *class_ids: ClassId) -> list["UnityObject"]:
        """Objects with values of their own: stubs that stand for a prefab's objects are not."""
        return [o for o in self.objects.values() if o.class_id in class_ids and not o.stripped]

    def error_at(self, offset: int, cause: str) -> InputError:
        return InputError(f"{self.path}: line {self.line_at(offset)}: {cause}")

    def line_at(self, offset: int) -> int:
        window = offset // _WINDOW
        return self._first_lines[window] + self.text.count("\n", window * _WINDOW, offset)

    @cached_property
    def _first_lines(self) -> list[int]:
        """Of each window, so that a large scene's many notes do not each count from the top."""
        starts = range(0, len(self.text), _WINDOW)
        return list(accumulate((self.text.count("\n", s, s + _WINDOW) for s in starts), initial=1))

    def replaced(self, splices: Iterable[Splice]) -> bytes:
        """The file with new characters in these places, and every other byte as it was."""
        pieces, done = [], 0
        for splice in sorted(splices):
            pieces += [self.text[done : splice.start], splice.text]
            done = splice.end
        return "".join([*pieces, self.text[done:]]).encode("utf-8", "surrogateescape")

    def _check_is_unity_text(self) -> None:
        if conflict := _CONFLICT.search(self.text, 0, 1024):
            raise self._conflict_at(conflict.start())
        with blaming(self.path):
            refuse_pointer(self.data)
        start = self.text[:1024].lstrip("\ufeff \t\r\n")
        if start.startswith("%YAML"):
            if "\n" in start or "\r" not in start:
                return
            cause = "its lines end in CR alone; save it with LF or CRLF line ends"
        elif not start:
            cause = f"the file is empty; {REPAIR}"
        elif self.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            cause = "this is UTF-16 text, but Unity's files are UTF-8; save it as UTF-8"
        elif "\0" in start:
            cause = (
                "this is a binary file; in Unity, set Project Settings > Editor > "
                "Asset Serialization to Force Text and save it again"
            )
        else:
            cause = f"this is not a Unity text file, which begins with %YAML; {REPAIR}"
        raise InputError(f"{self.path}: {cause}")

    def _conflict_at(self, offset: int) -> InputError:
        return self.error_at(offset, "there is a merge conflict; resolve it first")

    def _headers(self, progress: Progress | None) -> Iterator[tuple[re.Match[str], int]]:
        """Each header, and where its object ends. One long search would stall other threads."""
        last = None
        for start in tracked(range(0, len(self.text), _WINDOW), progress, every=1):
            for marker in _MARKER.finditer(self.text, start, start + _WINDOW + 8):
                line = marker.start() + 1
                if _CONFLICT.match(self.text, line):
                    raise self._conflict_at(line)
                if line <= start + _WINDOW and (header := _HEADER.match(self.text, line)):
                    if last:
                        yield last, line
                    last = header
        if last:
            yield last, len(self.text)

    def _split(self, progress: Progress | None) -> dict[int, "UnityObject"]:
        windows = range(0, len(self.text), _WINDOW)
        if sum(self.text.count("\n---", at, at + _WINDOW) for at in windows) > MOST_OBJECTS_IN_FILE:
            raise InputError(
                f"{self.path}: it holds over {MOST_OBJECTS_IN_FILE:,} objects; "
                "open the car's own prefab"
            )
        objects: dict[int, UnityObject] = {}
        for header, end in self._headers(progress):
            if not header[1]:
                raise self.error_at(header.start(), f"an object's header is broken; {REPAIR}")
            file_id = int(header[2])
            if file_id in objects:
                raise self.error_at(header.start(), f"two objects have the id {file_id}; {REPAIR}")
            stripped = bool(header[3])
            objects[file_id] = UnityObject(
                self, int(header[1]), file_id, stripped, header.end(), end
            )
        return objects


@dataclass(frozen=True, slots=True)
class Scalar:
    """One stored value, and its place: a span of characters in the file that holds `owner`."""

    owner: "UnityObject"
    property_path: str
    text: str
    start: int
    end: int
    seen_in: "UnityObject | None" = None  # The object of an instance that has this value.

    def error(self, cause: str) -> InputError:
        return self.owner.file.error_at(self.start, f"{self.property_path}: {cause}")

    def number(self) -> float:
        if bits := _HEXADECIMAL.fullmatch(self.text):
            return single(struct.unpack(">f", bytes.fromhex(bits[1]))[0])
        if not _NUMBER.fullmatch(self.text):
            raise self.error(f"{self.text!r:.60} is not a number; write it like 1500 or 0.35")
        return single(float(self.text))

    def integer(self) -> int:
        """Never by way of a float, which cannot hold a file id."""
        if not _INTEGER.fullmatch(self.text):
            raise self.error(f"{self.text!r:.60} is not a whole number; {REPAIR}")
        return int(self.text)


@dataclass(frozen=True, eq=False)
class UnityObject:
    """A GameObject, a component or a prefab instance. `start` and `end` span its body."""

    file: UnityFile
    class_id: int
    file_id: int
    stripped: bool
    start: int
    end: int

    @property
    def key(self) -> str:
        """Tells it from the file's other objects, and outlasts renaming and reordering."""
        return str(self.file_id)

    @cached_property
    def properties(self) -> Mapping[str, Scalar]:
        """Every value by the path that an override would use, such as `m_Center.y`."""
        body = _UNPARSABLE.sub("\ufffd", self.file.text[self.start : self.end])
        try:
            try:
                return self._flattened(yaml.parse(body, yaml.CBaseLoader))
            except yaml.YAMLError:
                if len(body) > MEGABYTE and "\\u" not in body:
                    raise  # A second, slow reading would only end the same way.
                # Only the Python parser takes an emoji that is escaped as a surrogate pair.
                return self._flattened(yaml.parse(body, yaml.BaseLoader))
        except yaml.MarkedYAMLError as error:
            offset = self.start + (error.problem_mark.index if error.problem_mark else 0)
            raise self.file.error_at(offset, f"broken YAML ({error.problem}); {REPAIR}") from None
        except InputError:
            raise
        except (ValueError, OverflowError):  # The Python parser does not check an escape's range.
            raise self.error(f"broken YAML (an escape is no character); {REPAIR}") from None

    @cached_property
    def groups(self) -> Mapping[str, list[Scalar]]:
        """The values at and below each path, in the file's order."""
        found: dict[str, list[Scalar]] = {}
        for path, scalar in self.properties.items():
            for above in accumulate(path.split("."), lambda head, name: f"{head}.{name}"):
                found.setdefault(above, []).append(scalar)
        return found

    def error(self, cause: str) -> InputError:
        return self.file.error_at(self.start, cause)

    def note(self, kind: NoteKind, text: str, path: str = "") -> Note:
        return Note(kind, text, path, self.file.path.name, self.file.line_at(self.start))

    def find(self, *spellings: str) -> Scalar | None:
        return next((self.properties[key] for key in spellings if key in self.properties), None)

    def require(self, path: str) -> Scalar:
        if scalar := self.find(path):
            return scalar
        raise self.error(f"this object has no {path}; {REPAIR}")

    def vector(self, path: str, axes: str = "xyz") -> list[Scalar]:
        return [self.require(f"{path}.{axis}") for axis in axes]

    def flag(self, path: str, default: bool) -> bool:
        scalar = self.find(path)
        return bool(scalar.integer()) if scalar else default

    def has_field(self, name: str) -> bool:
        """Like `link`, this spares parsing the many objects in a scene that are not the car."""
        return self.file.text.find(f"\n  {name}:", self.start, self.end) >= 0

    def link(self, path: str) -> int:
        """The file id that a reference holds, or 0 for none."""
        if found := self._usual_reference(path):
            return int(found[1])
        scalar = self._member(path, "fileID")
        return scalar.integer() if scalar else 0

    def guid(self, path: str) -> str:
        """The asset that a reference points into, or nothing for this same file."""
        if found := self._usual_reference(path):
            return (found[2] or "").lower()
        scalar = self._member(path, "guid")
        return scalar.text.lower() if scalar else ""

    def asset(self, path: str) -> str:
        """The GUID of the asset that a reference is set to; empty if it is set to none."""
        return self.guid(path) if self.link(path) else ""

    def links(self, array: str) -> list[int]:
        """The file ids in an array of references."""
        rows = [
            (int(row[1]), scalar.integer())
            for path, scalar in self.properties.items()
            if path.startswith(array) and (row := _ROW_LINK.fullmatch(path, len(array)))
        ]
        return [file_id for _, file_id in sorted(rows, key=lambda row: row[0])]

    def _usual_reference(self, path: str) -> re.Match[str] | None:
        pattern = _reference_pattern(path) if "[" not in path else None
        return pattern.search(self.file.text, self.start, self.end) if pattern else None

    def _member(self, path: str, member: str) -> Scalar | None:
        is_there = self.file.text.find(path.partition(".")[0], self.start, self.end) >= 0
        return self.find(f"{path}.{member}") if is_there else None

    def _flattened(self, events: Iterable[yaml.Event]) -> dict[str, Scalar]:
        found: dict[str, Scalar] = {}
        room, opened = _MOST_PATH_TEXT, None
        # For each open mapping its pending key, or None; for each open array its next index.
        trail: list[str | int | None] = []
        for event in events:
            if isinstance(event, yaml.AliasEvent):  # Unity has none, so this is text: *Car.
                event = yaml.ScalarEvent(
                    None, None, (True, False), f"*{event.anchor}", event.start_mark, event.end_mark
                )
            if isinstance(event, yaml.CollectionStartEvent):
                if len(trail) > DEEPEST:
                    raise self.error(f"broken YAML (nested more than {DEEPEST} deep); {REPAIR}")
                opened = event
                trail.append(0 if isinstance(event, yaml.SequenceStartEvent) else None)
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                if trail.pop() == 0 and opened:  # An empty array has only its size to show for it.
                    path = f"{_path_of(trail)}.Array.size"
                    marks = opened.start_mark, event.end_mark
                    size = yaml.ScalarEvent(None, None, (True, False), "0", *marks)
                    found[path] = self._scalar(path, size)
                    room -= len(path)
            elif isinstance(event, yaml.ScalarEvent) and trail:
                if trail[-1] is None:
                    trail[-1] = event.value
                    continue
                path = _path_of(trail)
                found[path] = self._scalar(path, event)
                room -= len(path)
            if room < 0 or len(found) > MOST_VALUES:
                raise self.error(
                    f"this object has over {MOST_VALUES:,} values, or over "
                    f"{_MOST_PATH_TEXT // MEGABYTE} MB of names for them"
                )
            if trail:
                trail[-1] = trail[-1] + 1 if isinstance(trail[-1], int) else None
        return found

    def _scalar(self, path: str, event: yaml.ScalarEvent) -> Scalar:
        assert event.start_mark and event.end_mark
        text = event.value
        if not text.isascii():  # Joins surrogate pairs.
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        start, end = self.start + event.start_mark.index, self.start + event.end_mark.index
        return Scalar(self, path, text, start, end)


def _path_of(trail: list[str | int | None]) -> str:
    """The outermost key is only the name of the type."""
    return ".".join(f"Array.data[{s}]" if type(s) is int else f"{s}" for s in trail[1:])


@lru_cache
def _reference_pattern(path: str) -> re.Pattern[str] | None:
    """How Unity writes a reference, for the keys that occur only once at their depth."""
    key = path.removeprefix("m_Modification.")
    if "." in key:
        return None
    indent = "  " if key == path else "    "
    value = r"\{fileID: (-?\d{1,20})(?:\}|,\s+guid: (\w{32}),)"
    return re.compile(rf"\n{indent}{re.escape(key)}: {value}")
