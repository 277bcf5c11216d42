"""A prefab instance, and the source's objects as they look through its overrides."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, takewhile

from physics.core.params import InputError
from workbench.unity.document import ClassId, Scalar, UnityFile, UnityObject

PARENT = "m_Modification.m_TransformParent"
ENTRIES = "m_Modification.m_Modifications"
_SOURCE_KEYS = ("m_SourcePrefab", "m_ParentPrefab")
_SOURCE = re.compile(rb"Prefab: \{fileID: -?\d+, guid: (\w{32})")
_STRUCTURE = ("m_GameObject", "m_Father")  # Never overridden, so they need no record parsed.
_NEEDS_OTHERS = re.compile(r"\.(?:Array\.|(?:fileID|guid|type)$)")  # Rows and references.
_ROW = re.compile(r"\.Array\.data\[(\d{1,18})\]")


def instances_in(file: UnityFile) -> list[UnityObject]:
    """Before 2018.3 a prefab also has such a record about itself, which is not an instance."""
    return [record for record in file.of_class(ClassId.PREFAB_INSTANCE) if source_key(record)]


def source_key(record: UnityObject) -> str:
    return next((key for key in _SOURCE_KEYS if record.link(key)), "")


def source_guid(record: UnityObject) -> str:
    return record.guid(source_key(record))


def source_guids_in(data: bytes) -> set[str]:
    """Of the prefabs that a file has instances of, without parsing it."""
    return {guid.decode().lower() for guid in _SOURCE.findall(data)}


def instance_of(member: UnityObject) -> int:
    """The instance that a stub, or one of Unity 4's copies, belongs to."""
    return member.link("m_PrefabInstance") or member.link("m_PrefabInternal")


def original_of(member: UnityObject) -> int:
    """The id in the source of what a stub or a copy stands for."""
    return member.link("m_CorrespondingSourceObject") or member.link("m_PrefabParentObject")


@dataclass(eq=False)
class Instance:
    record: UnityObject
    ids: dict[int, int] = field(default_factory=dict)  # In the record's file, by id in the source.

    @cached_property
    def overrides(self) -> Mapping[int, Mapping[str, str]]:
        """The path of each entry in the record, by its target and then by the property it sets."""
        record, guid = self.record, source_guid(self.record)
        found: defaultdict[int, dict[str, str]] = defaultdict(dict)
        entries = (f"{ENTRIES}.Array.data[{index}]" for index in count())
        for entry in takewhile(lambda entry: record.find(f"{entry}.target.fileID"), entries):
            if record.guid(f"{entry}.target") in (guid, ""):
                path = record.require(f"{entry}.propertyPath").text
                found[record.link(f"{entry}.target")][path] = entry
        return dict(found)


@dataclass(frozen=True, eq=False)
class InstanceObject(UnityObject):
    """An object of an instance. Its `file`, its id and its links are those of the outer file."""

    instance: Instance
    source: UnityObject
    target: int  # The id by which an override names it.
    relinked: Mapping[str, int]  # Links that the instance itself sets, such as the root's parent.

    @property
    def is_copy(self) -> bool:
        """Unity 4 stores every object of an instance in full, beside the overrides."""
        return self.source is self.file.objects.get(self.file_id)

    @property
    def key(self) -> str:
        """Not a stub's id, because a stub exists only while something refers to it."""
        own = self.source.key
        return own if self.is_copy else f"{self.instance.record.file_id}:{own}"

    @property
    def entries(self) -> Mapping[str, str]:
        return self.instance.overrides.get(self.target, {})

    @cached_property
    def properties(self) -> Mapping[str, Scalar]:
        found = dict(self.source.properties)
        for path, scalar in self.source.properties.items():
            if path.endswith(".fileID"):
                found[path] = replace(scalar, text=str(self._inherited_link(path[:-7])))
        for path, entry in self.entries.items():
            self._override(found, path, entry)
        sizes = {p[:-11]: s.integer() for p, s in found.items() if p.endswith(".Array.size")}
        return {
            path: self._seen(scalar, path)
            for path, scalar in found.items()
            if all(
                int(row[1]) < sizes.get(path[: row.start()], 2**63) for row in _ROW.finditer(path)
            )
        }

    def find(self, *spellings: str) -> Scalar | None:
        """A newer editor may override a value under a name that the source does not have yet."""
        if len(spellings) == 1 and not _NEEDS_OTHERS.search(path := spellings[0]):
            # A scene has thousands of instances, of which most values are never asked for.
            entry, found = self.entries.get(path), self.source.find(path)
            if found:
                return self._seen(
                    self.instance.record.require(f"{entry}.value") if entry else found, path
                )
            if not entry and "." not in path:
                return None
        if not self.properties.keys() & spellings:
            return None
        overridden = [key for key in spellings if key in self.entries]
        inherited = self.source.find(*spellings)
        return super().find(*overridden, inherited.property_path if inherited else "", *spellings)

    def _seen(self, scalar: Scalar, path: str) -> Scalar:
        return Scalar(scalar.owner, path, scalar.text, scalar.start, scalar.end, self)

    def has_field(self, name: str) -> bool:
        return self.source.has_field(name)

    def link(self, path: str) -> int:
        if path in self.relinked:
            return self.relinked[path]
        if path in _STRUCTURE:
            return self._inherited_link(path)
        if entry := self.entries.get(path):
            return self.instance.record.link(f"{entry}.objectReference")
        return self._inherited_link(path)

    def guid(self, path: str) -> str:
        if path not in _STRUCTURE and (entry := self.entries.get(path)):
            return self.instance.record.guid(f"{entry}.objectReference")
        return self.source.guid(path)

    def error(self, cause: str) -> InputError:
        return self.source.error(cause)

    def _inherited_link(self, path: str) -> int:
        link = self.source.link(path)
        if not link or self.is_copy or self.source.guid(path):
            return link
        return self.instance.ids.get(link, 0)

    def _override(self, found: dict[str, Scalar], path: str, entry: str) -> None:
        record = self.instance.record
        value, reference = record.require(f"{entry}.value"), f"{entry}.objectReference"
        if path not in found and not value.text:
            for member in ("fileID", "guid", "type"):
                found.pop(f"{path}.{member}", None)
                if scalar := record.find(f"{reference}.{member}"):
                    found[f"{path}.{member}"] = scalar
            return
        vector, _, axis = path.rpartition(".")
        if path not in found and axis in ("x", "y", "z", "w"):
            # The source is older than this field, so the other axes have Unity's defaults.
            for other in "xyzw" if vector.endswith("Rotation") else "xyz":
                is_one = other == "w" or vector == "m_InertiaTensor"
                found.setdefault(f"{vector}.{other}", replace(value, text=str(int(is_one))))
        found[path] = value


def seen_through(
    instance: Instance, source: UnityObject, file_id: int, target: int, relinked: Mapping[str, int]
) -> InstanceObject:
    record = instance.record
    return InstanceObject(
        record.file,
        source.class_id,
        file_id,
        source.stripped,
        record.start,
        record.end,
        instance,
        source,
        target,
        relinked,
    )


def stored(seen: UnityObject) -> UnityObject:
    """The object as its own prefab has it."""
    return stored(seen.source) if isinstance(seen, InstanceObject) else seen


def records_behind(seen: UnityObject | None) -> Iterator[UnityObject]:
    """The instances through which an object is seen, outermost first, and itself if it is one."""
    while isinstance(seen, InstanceObject) and not seen.is_copy:
        yield seen.instance.record
        seen = seen.source
    if seen and seen.class_id == ClassId.PREFAB_INSTANCE:
        yield seen
