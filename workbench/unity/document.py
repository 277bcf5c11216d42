"""A Unity text file as objects whose values know where they are stored.

YAML libraries stumble over Unity's headers and cannot write a file back unchanged. So the headers
are found with a pattern, and an object's body is parsed only when it is first asked for.
"""

import codecs
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from pathlib import Path

import yaml

from physics.params import InputError
from workbench.files import read_bytes
from workbench.unity.floats import single

_HEADER = re.compile(r"^---(?: +!u!(\d{1,19}) +&(-?\d{1,20})( +stripped)?[ \t]*\r?$)?", re.M)
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |\r?$)", re.M)
_NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|Infinity)|NaN", re.ASCII)
_INTEGER = re.compile(r"[-+]?\d{1,20}", re.ASCII)
# What a YAML parser would reject or miscount: control codes, stray bytes and exotic line breaks.
_UNPARSABLE = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]"
)
_DEEPEST = 100
REPAIR = "restore the file from version control, or save it again from Unity"


class ClassId(IntEnum):
    GAME_OBJECT = 1
    TRANSFORM = 4
    TIME_MANAGER = 5
    RIGIDBODY = 54
    PHYSICS_MANAGER = 55
    HINGE_JOINT = 59
    MESH_COLLIDER = 64
    BOX_COLLIDER = 65
    MONO_BEHAVIOUR = 114
    PHYSIC_MATERIAL = 134
    SPHERE_COLLIDER = 135
    CAPSULE_COLLIDER = 136
    FIXED_JOINT = 138
    CHARACTER_JOINT = 144
    SPRING_JOINT = 145
    WHEEL_COLLIDER = 146
    CONFIGURABLE_JOINT = 153
    RECT_TRANSFORM = 224
    PREFAB_INSTANCE = 1001


class UnityFile:
    """The objects in a file, by file id and in the file's order."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = read_bytes(path)
        # Bytes that are not UTF-8 survive the round trip, as do the byte-order mark and CRLF.
        self.text = self.data.decode("utf-8", "surrogateescape")
        self._check_is_unity_text()
        self.objects = self._split()

    def of_class(self, *class_ids: ClassId) -> list["UnityObject"]:
        """Objects with values of their own: stubs that stand for a prefab's objects are not."""
        return [o for o in self.objects.values() if o.class_id in class_ids and not o.stripped]

    def error_at(self, offset: int, cause: str) -> InputError:
        line = self.text.count("\n", 0, offset) + 1
        return InputError(f"{self.path}: line {line}: {cause}")

    def replaced(self, changes: Mapping["Scalar", str]) -> bytes:
        """The file with new characters in these places, and every other byte as it was."""
        pieces, done = [], 0
        for scalar in sorted(changes, key=lambda scalar: scalar.start):
            pieces += [self.text[done : scalar.start], changes[scalar]]
            done = scalar.end
        return "".join([*pieces, self.text[done:]]).encode("utf-8", "surrogateescape")

    def _check_is_unity_text(self) -> None:
        if conflict := _CONFLICT.search(self.text):
            raise self.error_at(conflict.start(), "there is a merge conflict; resolve it first")
        start = self.text[:1024].lstrip("\ufeff \t\r\n")
        if start.startswith("%YAML"):
            if "\n" in start or "\r" not in start:
                return
            cause = "its lines end in CR alone; save it with LF or CRLF line ends"
        elif not start:
            cause = f"the file is empty; {REPAIR}"
        elif start.startswith("version https://git-lfs"):
            cause = "this is a Git LFS pointer, not the file itself; run git lfs pull"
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

    def _split(self) -> dict[int, "UnityObject"]:
        headers = list(_HEADER.finditer(self.text))
        ends = [header.start() for header in headers[1:]] + [len(self.text)]
        objects: dict[int, UnityObject] = {}
        for header, end in zip(headers, ends, strict=False):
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

    def error(self, cause: str) -> InputError:
        return self.owner.file.error_at(self.start, f"{self.property_path}: {cause}")

    def number(self) -> float:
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

    @cached_property
    def properties(self) -> Mapping[str, Scalar]:
        """Every value by the path that an override would use, such as `m_Center.y`."""
        body = _UNPARSABLE.sub("\ufffd", self.file.text[self.start : self.end])
        try:
            try:
                fast_loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
                return self._flattened(yaml.parse(body, fast_loader))
            except yaml.YAMLError:
                # Only the Python parser takes an emoji that is escaped as a surrogate pair.
                return self._flattened(yaml.parse(body, yaml.BaseLoader))
        except yaml.MarkedYAMLError as error:
            offset = self.start + (error.problem_mark.index if error.problem_mark else 0)
            raise self.file.error_at(offset, f"broken YAML ({error.problem}); {REPAIR}") from None

    def error(self, cause: str) -> InputError:
        return self.file.error_at(self.start, cause)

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
        usual_form = re.compile(rf"\n  {re.escape(path)}: \{{fileID: (-?\d{{1,20}})\}}")
        if found := usual_form.search(self.file.text, self.start, self.end):
            return int(found[1])
        scalar = self.find(f"{path}.fileID")
        return scalar.integer() if scalar else 0

    def links(self, array: str) -> list[int]:
        """The file ids in an array of references."""
        return [
            scalar.integer()
            for path, scalar in self.properties.items()
            if path.startswith(f"{array}.Array.") and path.endswith(".fileID")
        ]

    def _flattened(self, events: Iterable[yaml.Event]) -> dict[str, Scalar]:
        found = {}
        # For each open mapping its pending key, or None; for each open array its next index.
        trail: list[str | int | None] = []
        for event in events:
            if isinstance(event, yaml.CollectionStartEvent):
                if len(trail) > _DEEPEST:
                    raise self.error(f"broken YAML (nested too deeply); {REPAIR}")
                trail.append(0 if isinstance(event, yaml.SequenceStartEvent) else None)
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                trail.pop()
            elif isinstance(event, yaml.ScalarEvent) and trail:
                if trail[-1] is None:
                    trail[-1] = event.value
                    continue
                # The outermost key is only the name of the type.
                path = ".".join(f"Array.data[{s}]" if type(s) is int else f"{s}" for s in trail[1:])
                found[path] = self._scalar(path, event)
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
