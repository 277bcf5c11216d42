"""What a model's .meta file says about its import."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from physics.core.params import InputError
from workbench.common.files import MEGABYTE, read_bytes
from workbench.meshes.model import FARTHEST, ImportSettings
from workbench.unity.document import ClassId, UnityFile, UnityObject

_HUMANOID = 3


@dataclass(frozen=True)
class ModelMeta:
    data: bytes = b""
    settings: ImportSettings = field(default_factory=ImportSettings)
    # By class and name, rising. Unity keeps the ids that an earlier version gave.
    ids: Mapping[tuple[int, str], list[int]] = field(default_factory=dict)
    ids_go_by_path: bool = True
    adds_colliders: bool = False
    sorts_by_name: bool = False
    shows_hidden: bool = False
    remapped: Mapping[str, str] = field(default_factory=dict)  # A .mat's GUID by material name.
    searches_materials: bool = False  # For .mat files that have their names.


def read_meta(model: Path) -> ModelMeta:
    path = model.with_name(f"{model.name}.meta")
    if not path.exists():
        return ModelMeta()
    data = read_bytes(path, 64 * MEGABYTE)
    body = data.partition(b"ModelImporter:")[2] or b" {}"
    header = b"%%YAML 1.1\n--- !u!%d &1\nModelImporter:" % ClassId.MONO_BEHAVIOUR
    meta = UnityFile(path, data=header + body).objects[1]

    def whole(key: str, default: int) -> int:
        return found.integer() if (found := meta.find(key)) else default

    scale = found.number() if (found := meta.find("meshes.globalScale")) else 1.0
    if not abs(scale) <= FARTHEST:
        raise InputError(f"{path}: globalScale is not a finite number; set Scale Factor in Unity")
    settings = ImportSettings(
        scale,
        meta.flag("meshes.useFileScale", not found),  # Unity 4 had only the factor.
        meta.flag("meshes.bakeAxisConversion", False),
        meta.flag("meshes.preserveHierarchy", False) or whole("animationType", 0) == _HUMANOID,
    )
    return ModelMeta(
        data,
        settings,
        _listed_ids(meta),
        whole("meshes.fileIdsGeneration", int(not found) + 1) >= 2,
        meta.flag("meshes.addColliders", False),
        meta.flag("meshes.sortHierarchyByName", False),
        not meta.flag("meshes.importVisibility", False),
        _remapped(meta),
        whole("materials.materialLocation", 0) == 0,
    )


def _rows(meta: UnityObject, name: str) -> list[dict[str, Any]]:
    rows, start = defaultdict[str, dict[str, Any]](dict), f"{name}.Array.data["
    for path, scalar in meta.properties.items():
        if path.startswith(start):
            row, _, key = path.partition("].")
            rows[row][key] = scalar
    return list(rows.values())


def _listed_ids(meta: UnityObject) -> dict[tuple[int, str], list[int]]:
    found = defaultdict(list)
    for path, scalar in meta.properties.items():
        table, _, number = path.partition(".")
        if table == "fileIDToRecycleName" and number.isdecimal() and len(number) < 20:
            found[int(number) // 100_000, scalar.text].append(int(number))
    for row in _rows(meta, "internalIDToNameTable"):
        for key, scalar in row.items():
            kind = key.removeprefix("first.")
            if kind.isdecimal() and len(kind) < 20 and "second" in row:
                found[int(kind), row["second"].text].append(scalar.integer())
    return {key: sorted(ids) for key, ids in found.items()}


def _remapped(meta: UnityObject) -> dict[str, str]:
    return {
        row["first.name"].text: row["second.guid"].text.lower()
        for row in _rows(meta, "externalObjects")
        if {"first.name", "first.type", "second.guid"} <= row.keys()
        and row["first.type"].text.endswith(":Material")
    }
