"""The instances of a prefab that override a value, and so will not follow a change to it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import dist
from pathlib import Path
from typing import Any, NamedTuple

from physics.car.paths import field_at, leaves, resolved
from physics.core.params import InputError
from workbench.cars.car import UNITY_SUFFIXES, Car
from workbench.cars.merging import same_in_a_file
from workbench.common.files import read_bytes
from workbench.common.progress import Progress, never_falling, share_of, tracked
from workbench.unity.assets import asset_folders, files_under, guid_in, size_of
from workbench.unity.bindings import Binding
from workbench.unity.changes import shown
from workbench.unity.document import Scalar, UnityObject
from workbench.unity.instances import InstanceObject, source_guids_in
from workbench.unity.reader import ImportedCar, imported_cars, read_car
from workbench.unity.scripts.writer import stored_values
from workbench.unity.selection import selection_of
from workbench.unity.sources import Sources


@dataclass(frozen=True)
class Override:
    path: str  # In the prefab's car.
    scene: Path  # A scene, or another prefab.
    car_key: str  # The instance's car in that file.
    value: Any  # What the instance has, and keeps.
    path_there: str = ""  # If it differs: moving a wheel can change the order of the wheels.
    scale: float = 1.0  # Of the value, in an instance that is scaled.

    @property
    def message(self) -> str:
        return (
            f"An instance in {self.scene.name} overrides {self.path} with {shown(self.value)}, "
            "so it will not use the prefab's new value."
        )

    def wanted(self, values: Mapping[str, Any]) -> Any:
        """What the instance would have without its override, given the prefab's values."""
        return values[self.path] if self.scale == 1.0 else values[self.path] * self.scale


class _Place(NamedTuple):
    """Where one value of a car is stored."""

    prefix: str
    name: str
    binding: Binding

    @property
    def path(self) -> str:
        return f"{self.prefix}.{self.name}"

    @property
    def scalars(self) -> tuple[Scalar, ...]:
        paths, scalars = self.binding.paths, self.binding.scalars
        return (scalars[paths.index(self.name)],) if len(paths) == len(scalars) else scalars

    @property
    def holder(self) -> UnityObject:
        return self.scalars[0].seen_in or self.scalars[0].owner

    def stored_per_unit(self) -> float:
        names = self.binding.paths
        unit = [float(name == self.name) for name in names]
        return dist(self.binding.encode(unit), self.binding.encode([0.0] * len(names)))


def overridden(car: Car, paths: Iterable[str], progress: Progress | None = None) -> list[Override]:
    """Overrides at or below `paths` that differ from the car's value, in the prefab's project.

    Only files that hold the prefab and name one of those properties are parsed. One that cannot
    be read is passed over.
    """
    source, named, report = car.source, tuple(paths), never_falling(progress)
    if not (source and named and source.file.suffix.lower() == ".prefab"):
        return []
    selection, values = selection_of(car.vehicle, named), leaves(resolved(car.vehicle))
    holders = _files_holding(source.file, share_of(report, 0.0, 0.5))
    if not holders:
        return []
    places = {
        (place.holder.key, place.name): place
        for place in _places(read_car(source, share_of(report, 0.5, 0.5)))
        if selection.has(place.path) and place.path in values
    }
    keys = {scalar.property_path for place in places.values() for scalar in place.scalars}
    keys.update(key for p in places.values() for key in field_at(car.vehicle, p.path).spec.unity)
    signs = re.compile(rf"propertyPath: \S*(?:{'|'.join(map(re.escape, keys))})".encode())
    sources, found = Sources(source.file.parent, report), list[Override]()
    for file in tracked(holders, share_of(report, 0.5, 1.0), every=1):
        with suppress(InputError):
            if places and signs.search(read_bytes(file)):
                for instance in imported_cars(file, sources, share_of(report, 0.0, 0.0)):
                    found += _overrides_in(instance, source.file.resolve(), places)
    report(1.0)
    return [each for each in found if not same_in_a_file(each.value, each.wanted(values))]


def _places(stored: ImportedCar) -> Iterator[_Place]:
    for prefix, part in stored.parts.items():
        yield from (_Place(prefix, name, b) for b in part.bindings for name in b.paths)
    for prefix, name, scalar in stored_values(stored.car.vehicle, stored.script_places):
        yield _Place(prefix, name, Binding((name,), (scalar,), list))


def _overrides_in(
    instance: ImportedCar, prefab: Path, places: Mapping[tuple[str, str], _Place]
) -> Iterator[Override]:
    """Only the file's own. One that it inherits is found in the prefab that makes it."""
    values, source = leaves(instance.car.vehicle), instance.car.unity_source
    for place in _places(instance):
        seen = place.holder
        if not isinstance(seen, InstanceObject) or place.path not in values:
            continue
        if not any(scalar.property_path in seen.entries for scalar in place.scalars):
            continue
        if ours := places.get((_key_in(prefab, seen), place.name)):
            value, scale = values[place.path], 1.0
            if isinstance(value, float) and (theirs := place.stored_per_unit()):
                scale = round(ours.stored_per_unit() / theirs, 5)
            there = "" if place.path == ours.path else place.path
            yield Override(ours.path, source.file, source.car, value, there, scale)


def _key_in(prefab: Path, seen: UnityObject) -> str:
    """Of the prefab's object that an instance's object comes from; empty if there is none."""
    while isinstance(seen, InstanceObject):
        seen = seen.source
        if seen.file.path.resolve() == prefab:
            return seen.key
    return ""


def _files_holding(prefab: Path, progress: Progress) -> list[Path]:
    """Those with an instance of the prefab, or of a prefab that has one."""
    if not (guid := _guid_of(prefab)):
        return []
    files = [
        file
        for folder in asset_folders(prefab.parent)
        for file in files_under(folder, progress)
        if file.suffix.lower() in UNITY_SUFFIXES and size_of(file)
    ]
    uses: dict[Path, set[str]] = {}
    for file in tracked(files, progress, every=10):
        with suppress(InputError):
            uses[file] = source_guids_in(read_bytes(file))
    found, guids = list[Path](), {guid}
    while holders := [file for file, used in uses.items() if used & guids]:
        found += holders
        guids = set(map(_guid_of, holders))
        uses = {file: used for file, used in uses.items() if file not in holders}
    return found


def _guid_of(asset: Path) -> str:
    with suppress(InputError):
        return guid_in(read_bytes(asset.with_name(f"{asset.name}.meta")))
    return ""
