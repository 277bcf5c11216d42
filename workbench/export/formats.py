"""Every format that a car can be written in. The command line and the window both offer these."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from physics.core.params import InputError
from workbench.cars.car import UNITY_SUFFIXES, Car
from workbench.export import material, package, preset, unity_file
from workbench.export.csharp import extras, script, tune
from workbench.export.plan import Export, Options
from workbench.unity import archive
from workbench.unity.materials import SUFFIX, Layout


@dataclass(frozen=True)
class Format:
    key: str
    label: str
    suffixes: tuple[str, ...]
    plan: Callable[[Car, Path, Options], Export]
    options: Mapping[str, Any] = field(default_factory=dict)  # What choosing it by key sets.
    needs_source: bool = False


FORMATS = (
    Format("unity", "Unity Prefab or Scene", UNITY_SUFFIXES, unity_file.plan, needs_source=True),
    Format("package", "Unity Package", (archive.SUFFIX,), package.plan),
    Format("csharp", "C# Script with JSON", (".cs",), script.plan),
    Format("extras", "C# Extras Script", (".cs",), extras.plan),
    *(Format(f"material_{v}", v.label, (SUFFIX,), material.plan, {"layout": v}) for v in Layout),
    Format("preset", "Preset", (".toml",), preset.plan),
    Format("json", "JSON", (".json",), tune.plan),
)


def plan_export(car: Car, path: Path, key: str | None = None, **options: Any) -> Export:
    """With no key, the first format that has the path's extension. `options` are `Options`."""
    offered = [each for each in FORMATS if key in (None, each.key)]
    for each in offered:
        if path.suffix.lower() in map(str.lower, each.suffixes):
            return each.plan(car, path, Options(**(each.options if key else {}), **options))
    known = ", ".join(dict.fromkeys(suffix for each in offered for suffix in each.suffixes))
    if key:
        raise InputError(f"{path}: to export a {offered[0].label}, use {known}")
    raise InputError(f"{path}: cannot export this kind of file; use one of {known}")
