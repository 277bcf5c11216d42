"""Physic materials: reading and writing them, in the old layout and in Unity 6's."""

import re
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from math import inf
from pathlib import Path

import yaml

from physics.materials import Combine, PhysicsMaterial
from physics.params import InputError, Kind, declared
from workbench.car import Car
from workbench.files import read_text
from workbench.unity.bindings import Part
from workbench.unity.document import REPAIR, ClassId, Scalar, Splice, UnityFile
from workbench.unity.floats import single, spelled
from workbench.unity.project import settings_folder

SUFFIX = ".physicMaterial"
# By stored integer. This is not their order of priority, which has Minimum below Multiply.
STORED_MODES = (Combine.AVERAGE, Combine.MULTIPLY, Combine.MINIMUM, Combine.MAXIMUM)
_FIELDS = declared(PhysicsMaterial)


class Layout(StrEnum):
    OLD = "old"
    UNITY_6 = "unity6"

    @property
    def label(self) -> str:
        return "Physic Material" if self is Layout.OLD else "Physics Material for Unity 6"

    def key_of(self, name: str) -> str:
        new, old = _FIELDS[name].spec.unity
        return old if self is Layout.OLD else new


@dataclass(frozen=True)
class MaterialFile:
    file: UnityFile
    name: str
    layout: Layout
    material: PhysicsMaterial
    scalars: dict[str, Scalar]  # By field.

    def patched(self, material: PhysicsMaterial) -> bytes:
        """The file with another material's values. An unchanged one keeps its spelling."""
        new = {scalar: _stored(material, name) for name, scalar in self.scalars.items()}
        return self.file.replaced(
            Splice(s.start, s.end, spelled(n)) for s, n in new.items() if n != s.number()
        )


def is_material(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX.lower()


def read_material(path: Path) -> MaterialFile:
    file = UnityFile(path)
    source = next(iter(file.of_class(ClassId.PHYSIC_MATERIAL)), None)
    if source is None:
        raise InputError(f"{path}: it holds no physic material; {REPAIR}")
    layout = Layout.UNITY_6 if source.find(Layout.UNITY_6.key_of("bounciness")) else Layout.OLD
    scalars = {name: source.require(layout.key_of(name)) for name in _FIELDS}
    part = Part(PhysicsMaterial)
    for name, scalar in scalars.items():
        is_mode = _FIELDS[name].kind is Kind.CHOICE
        part.keep(name, _mode(scalar) if is_mode else scalar.number(), scalar)
    label = source.find("m_Name")
    name = label.text if label and label.text else path.stem
    return MaterialFile(file, name, layout, PhysicsMaterial(**part.values), scalars)


def _mode(scalar: Scalar) -> Combine:
    if scalar.integer() not in range(len(STORED_MODES)):
        known = ", ".join(f"{n} ({mode.label})" for n, mode in enumerate(STORED_MODES))
        raise scalar.error(f"it is {scalar.text}; use {known}")
    return STORED_MODES[scalar.integer()]


def _stored(material: PhysicsMaterial, name: str) -> float:
    value = getattr(material, name)
    return STORED_MODES.index(value) if isinstance(value, Combine) else single(value)


def exported(car: Car, path: Path, layout: Layout | None) -> tuple[bytes, tuple[str, ...]]:
    """The car's material as the file at `path` should hold it, and notes for the user."""
    material = car.vehicle.physics_material
    if path.is_file() and path.stat().st_size:
        there = read_material(path)
        kept = f"{path.name} keeps the layout that it has; export to a new file for the other one."
        return there.patched(material), () if layout in (None, there.layout) else (kept,)
    layout = layout or (_layout_of_project(car.source.file) if car.source else Layout.OLD)
    # Unity expects an asset to have its file's name.
    return _text(path.stem, material, layout).encode(), ()


def _text(name: str, material: PhysicsMaterial, layout: Layout) -> str:
    old = layout is Layout.OLD
    links = (
        ("m_PrefabParentObject", "m_PrefabInternal")
        if old
        else ("m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset")
    )
    lines = [
        "%YAML 1.1",
        "%TAG !u! tag:unity3d.com,2011:",
        f"--- !u!{ClassId.PHYSIC_MATERIAL:d} &13400000",
        "PhysicMaterial:" if old else "PhysicsMaterial:",
        "  m_ObjectHideFlags: 0",
        *(f"  {link}: {{fileID: 0}}" for link in links),
        f"  m_Name: {_as_yaml(name)}",
        *(() if old else ("  serializedVersion: 2",)),
        *(f"  {layout.key_of(each)}: {spelled(_stored(material, each))}" for each in _FIELDS),
    ]
    return "\n".join([*lines, ""])


def _as_yaml(name: str) -> str:
    if re.fullmatch(r"[A-Za-z][\w -]*", name, re.ASCII) and yaml.safe_load(name) == name:
        return name
    return yaml.safe_dump(name, default_style='"', width=inf).rstrip("\n")


def _layout_of_project(file: Path) -> Layout:
    """The layout that suits the project of a prefab or scene. Unity 6 upgrades the old one."""
    with suppress(InputError):
        if folder := settings_folder(file):
            text = read_text(folder / "ProjectVersion.txt")
            if version := re.search(r"m_EditorVersion: *(\d{1,9})", text):
                return Layout.UNITY_6 if int(version[1]) >= 6000 else Layout.OLD
    with suppress(InputError):
        if "\n  m_LinearDamping:" in UnityFile(file).text:  # Only Unity 6 writes it.
            return Layout.UNITY_6
    return Layout.OLD
