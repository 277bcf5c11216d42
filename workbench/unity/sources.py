"""The prefabs and models that instances are made from, each read once."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from physics.core.params import InputError
from workbench.common.progress import Progress, share_of
from workbench.unity.assets import GuidIndex
from workbench.unity.document import ClassId, UnityFile, UnityObject
from workbench.unity.graphics import Graphics
from workbench.unity.graphics.models import ImportedModel
from workbench.unity.instances import instances_in, source_guid
from workbench.unity.script_files import ScriptFiles

DEEPEST_NESTING = 32
# Scripts that are wheels, or that make them when the game starts.
SCRIPT_WHEEL_FIELDS = ("suspensionSpringFront", "suspensionTravel")


class NestingError(InputError):
    """Prefabs that hold one another, or that go on too deep."""


@dataclass(eq=False)
class Source:
    prefab: UnityFile | None = None
    model: Callable[[], ImportedModel] | None = None  # Most of a scene's are never needed.
    problem: str = ""  # Why there is no file, with the remedy.
    nested: dict[str, "Source"] = field(default_factory=dict)  # By GUID.
    holds_wheels: bool = False
    holds_bodies: bool = False
    scripts: frozenset[str] = frozenset()  # The GUID of each, also in its instances.
    depth: int = 1
    size: int = 0  # In objects, with every nested instance opened.
    inner_problems: tuple[str, ...] = ()

    @property
    def file(self) -> UnityFile | None:
        return self.model().prefab if self.model else self.prefab


def is_exported_wheel(script: UnityObject) -> bool:
    """By its fields alone, which spares parsing the other scripts in a scene."""
    return all(map(script.has_field, ("visual", "radius", "suspensionDistance", "center")))


def wheels_in(file: UnityFile) -> list[UnityObject]:
    scripts = file.of_class(ClassId.MONO_BEHAVIOUR)
    return file.of_class(ClassId.WHEEL_COLLIDER) + [
        s for s in scripts if any(map(s.has_field, SCRIPT_WHEEL_FIELDS)) or is_exported_wheel(s)
    ]


class Sources:
    """What the files of one project refer to."""

    def __init__(self, folder: Path, keep_alive: Progress | None = None) -> None:
        self._keep_alive = share_of(keep_alive, 0.0, 0.0)
        self.index = GuidIndex(folder.resolve(), keep_alive)
        self.scripts = ScriptFiles(folder.resolve(), self._keep_alive)
        self.graphics = Graphics(self.index)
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
            return Source(model=partial(self.graphics.model, guid, path))
        try:
            file = self.open(path, self._keep_alive)
            guids = Counter(source_guid(record) for record in instances_in(file))
            scripts = frozenset(s.guid("m_Script") for s in file.of_class(ClassId.MONO_BEHAVIOUR))
        except InputError as error:
            return Source(problem=f"a source prefab cannot be read: {error}")
        nested = {inner: self._get(inner, (*outer, guid)) for inner in guids}
        inner = nested.values()
        problems = (p for source in inner for p in (source.problem, *source.inner_problems) if p)
        return Source(
            file,
            nested=nested,
            holds_wheels=bool(wheels_in(file)) or any(source.holds_wheels for source in inner),
            holds_bodies=bool(file.of_class(ClassId.RIGIDBODY))
            or any(source.holds_bodies for source in inner),
            scripts=scripts.union(*(source.scripts for source in inner)),
            depth=1 + max((source.depth for source in inner), default=0),
            size=len(file.objects) + sum(nested[each].size * n for each, n in guids.items()),
            inner_problems=tuple(dict.fromkeys(problems)),
        )
