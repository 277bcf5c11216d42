"""The prefabs and models that instances are made from, each read once."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from physics.params import InputError
from workbench.files import read_bytes
from workbench.progress import Progress, share_of
from workbench.unity.assets import GuidIndex
from workbench.unity.document import ClassId, UnityFile, UnityObject
from workbench.unity.instances import instances_in, source_guid

DEEPEST_NESTING = 32
# Scripts that are wheels, or that make them when the game starts.
SCRIPT_WHEEL_FIELDS = ("suspensionSpringFront", "suspensionTravel")
_MODEL_ROOT = (919132149155446097, -8679921383154817045)  # Its GameObject and its transform.
_OLD_MODEL_ROOT = re.compile(r"\b4(\d{5})(?::|\s+second:) //RootNode")
_MODEL = """%YAML 1.1
--- !u!1 &{0}
GameObject:
  m_Name:
--- !u!4 &{1}
Transform:
  m_GameObject: {{fileID: {0}}}
  m_LocalRotation: {{x: 0, y: 0, z: 0, w: 1}}
  m_LocalPosition: {{x: 0, y: 0, z: 0}}
  m_LocalScale: {{x: 1, y: 1, z: 1}}
"""


class NestingError(InputError):
    """Prefabs that hold one another, or that go on too deep."""


@dataclass(eq=False)
class Source:
    file: UnityFile | None = None
    is_model: bool = False  # Then the file is a stand-in that holds only the root.
    problem: str = ""  # Why there is no file, with the remedy.
    nested: dict[str, "Source"] = field(default_factory=dict)  # By GUID.
    holds_wheels: bool = False
    depth: int = 1
    size: int = 0  # In objects, with every nested instance opened.
    inner_problems: tuple[str, ...] = ()


def wheels_in(file: UnityFile) -> list[UnityObject]:
    scripts = file.of_class(ClassId.MONO_BEHAVIOUR)
    return file.of_class(ClassId.WHEEL_COLLIDER) + [
        script for script in scripts if any(map(script.has_field, SCRIPT_WHEEL_FIELDS))
    ]


class Sources:
    """What the files of one project refer to."""

    def __init__(self, folder: Path, keep_alive: Progress | None = None) -> None:
        self._keep_alive = share_of(keep_alive, 0.0, 0.0)
        self.index = GuidIndex(folder.resolve(), keep_alive)
        self._prefabs: dict[Path, UnityFile] = {}
        self._sources: dict[str, Source] = {}

    def open(self, path: Path, progress: Progress | None = None) -> UnityFile:
        if path.suffix.lower() != ".prefab":  # Nothing is an instance of a scene.
            return UnityFile(path, progress)
        if (real := path.resolve()) not in self._prefabs:
            self._prefabs[real] = UnityFile(path, progress)
        return self._prefabs[real]

    def get(self, guid: str) -> Source:
        try:
            return self._get(guid, ())
        except NestingError as error:
            return self._sources.setdefault(guid, Source(problem=str(error)))

    def _get(self, guid: str, outer: tuple[str, ...]) -> Source:
        known = self._sources.get(guid)
        if guid in outer:
            path = self.index.path_of(guid)
            raise NestingError(f"{path} contains itself; take that instance out of it")
        if len(outer) + (known.depth if known else 1) > DEEPEST_NESTING:
            raise NestingError(
                f"prefabs are nested more than {DEEPEST_NESTING} deep; unpack some in Unity"
            )
        if not known:
            known = self._sources[guid] = self._read(guid, outer)
        return known

    def _read(self, guid: str, outer: tuple[str, ...]) -> Source:
        path = self.index.path_of(guid)
        if path is None:
            return Source(
                problem=f"the source prefab with GUID {guid} is missing; open the file inside its "
                "project, or put that prefab and its .meta file under Assets"
            )
        if path.suffix.lower() != ".prefab":
            return _model(path)
        try:
            file = self.open(path, self._keep_alive)
            guids = Counter(source_guid(record) for record in instances_in(file))
        except InputError as error:
            return Source(problem=f"a source prefab cannot be read: {error}")
        nested = {inner: self._get(inner, (*outer, guid)) for inner in guids}
        inner = nested.values()
        problems = (p for source in inner for p in (source.problem, *source.inner_problems) if p)
        return Source(
            file,
            nested=nested,
            holds_wheels=bool(wheels_in(file)) or any(source.holds_wheels for source in inner),
            depth=1 + max((source.depth for source in inner), default=0),
            size=len(file.objects) + sum(nested[each].size * n for each, n in guids.items()),
            inner_problems=tuple(dict.fromkeys(problems)),
        )


def _model(path: Path) -> Source:
    """Only the root of a model can be known, since its objects are in no text file."""
    ids = _MODEL_ROOT
    with suppress(InputError):
        meta = read_bytes(path.with_name(f"{path.name}.meta")).decode(errors="replace")
        if old := _OLD_MODEL_ROOT.search(meta):
            ids = (100_000 + int(old[1]), 400_000 + int(old[1]))
    return Source(UnityFile(path, data=_MODEL.format(*ids).encode()), is_model=True)


def lost_model(path: Path, named: set[int]) -> Source | None:
    """A model whose .meta file is missing still shows by the ids that its instance names."""
    if not named & set(_MODEL_ROOT):
        return None
    return Source(UnityFile(path, data=_MODEL.format(*_MODEL_ROOT).encode()), is_model=True)
