"""A physic material: a new file, or one that is there with its values changed."""

import re
from contextlib import suppress
from pathlib import Path

from physics.core.params import InputError
from physics.world.materials import PhysicsMaterial
from workbench.cars.car import Car
from workbench.common.files import read_text
from workbench.export.plan import Export, Options
from workbench.unity.document import UnityFile
from workbench.unity.materials import Layout, material_text, read_material
from workbench.unity.project import settings_folder


def plan(car: Car, path: Path, options: Options) -> Export:
    return plan_material(car.vehicle.physics_material, car, path, options.layout)


def plan_material(
    material: PhysicsMaterial, car: Car, path: Path, layout: Layout | None = None
) -> Export:
    """With no layout, a new file gets the one that suits the car's project."""
    if path.is_file() and path.stat().st_size:
        there = read_material(path)
        kept = f"{path.name} keeps the layout that it has; export to a new file for the other one."
        notes = () if layout in (None, there.layout) else (kept,)
        return Export({path: there.patched(material)}, notes)
    layout = layout or (_layout_of_project(car.source.file) if car.source else Layout.OLD)
    # Unity expects an asset to have its file's name.
    return Export({path: material_text(path.stem, material, layout).encode()})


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
