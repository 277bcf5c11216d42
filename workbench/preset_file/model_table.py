"""The table in which a preset remembers the model file that it wears."""

from pathlib import Path
from typing import Any

from physics.car import paths
from physics.core.params import Field, InputError, Kind, Spec
from physics.core.vectors import Vec3
from workbench.cars.model_link import ModelLink
from workbench.common.trees import require_known
from workbench.meshes.model import MODEL_SUFFIXES
from workbench.preset_file.links import link_to, linked_file

_LIMITS = {"rotation": (-360.0, 360.0), "scale": (1e-12, 1e12), "position": (-1e12, 1e12)}


def model_link_of(table: object, preset: Path) -> ModelLink | None:
    if table is None:
        return None
    if not isinstance(table, dict):
        raise InputError("model_file must be a table with file")
    require_known(table, ("file", *_LIMITS), "model_file.")
    unplaced, vectors = ModelLink(linked_file(table, "model_file", MODEL_SUFFIXES, preset)), {}
    for name, limits in _LIMITS.items():
        field = Field(name, Kind.VECTOR, Vec3, getattr(unplaced, name), Spec("", limits=limits))
        value = table.get(name, field.default)
        vectors[name] = paths.assigned_whole(field, field.default, value, f"model_file.{name}")
    return ModelLink(unplaced.file, **vectors)


def model_table(link: ModelLink, preset: Path) -> dict[str, Any]:
    vectors = {name: paths.plain(getattr(link, name)) for name in _LIMITS}
    return {"file": link_to(link.file, preset), **vectors}
