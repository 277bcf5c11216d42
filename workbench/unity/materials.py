"""Physic materials: reading and writing them, in the old layout and in Unity 6's."""

import re
from dataclasses import dataclass
from enum import StrEnum
from math import inf
from pathlib import Path

import yaml

from physics.core.params import InputError, Kind, declared
from physics.world.materials import Combine, PhysicsMaterial
from workbench.unity.bindings import Part
from workbench.unity.document import REPAIR, ClassId, Scalar, Splice, UnityFile
from workbench.unity.floats import single, spelled

SUFFIX = ".physicMaterial"
_FIELDS = declared(PhysicsMaterial)


class Layout(StrEnum):
    OLD = "old"
    UNITY_6 = "unity6"

    @property
    def label(self) -> str:
        return "Physic Material" if self is Layout.OLD else "Physics Material for Unity 6"

    @property
    def modes(self) -> tuple[Combine, ...]:
        """By stored integer. The old layout has the engine's numbering, and Unity 6 has C#'s."""
        middle = (Combine.MINIMUM, Combine.MULTIPLY)
        return (Combine.AVERAGE, *(middle if self is Layout.OLD else middle[::-1]), Combine.MAXIMUM)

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
        new = {s: _stored(material, name, self.layout) for name, s in self.scalars.items()}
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
        part.keep(name, _mode(scalar, layout) if is_mode else scalar.number(), scalar)
    label = source.find("m_Name")
    name = label.text if label and label.text else path.stem
    return MaterialFile(file, name, layout, PhysicsMaterial(**part.values), scalars)


def _mode(scalar: Scalar, layout: Layout) -> Combine:
    if scalar.integer() not in range(len(layout.modes)):
        known = ", ".join(f"{n} ({mode.label})" for n, mode in enumerate(layout.modes))
        raise scalar.error(f"it is {scalar.text}; use {known}")
    return layout.modes[scalar.integer()]


def _stored(material: PhysicsMaterial, name: str, layout: Layout) -> float:
    value = getattr(material, name)
    return layout.modes.index(value) if isinstance(value, Combine) else single(value)


def material_text(name: str, material: PhysicsMaterial, layout: Layout) -> str:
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
        f"  m_Name: {as_yaml(name)}",
        *(() if old else ("  serializedVersion: 2",)),
        *(f"  {layout.key_of(n)}: {spelled(_stored(material, n, layout))}" for n in _FIELDS),
    ]
    return "\n".join([*lines, ""])


def as_yaml(name: str) -> str:
    if re.fullmatch(r"[A-Za-z][\w -]*", name, re.ASCII) and yaml.safe_load(name) == name:
        return name
    return yaml.safe_dump(name, default_style='"', width=inf).rstrip("\n")
