"""Every format that a car can be written in. The command line and the window both offer these."""

import difflib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from physics.params import InputError
from workbench import csharp
from workbench.applying import Application, Applied, plan_application
from workbench.car import UNITY_SUFFIXES, Car
from workbench.files import read_text, write_bytes
from workbench.preset_file import preset_text
from workbench.progress import Progress
from workbench.unity import materials


@dataclass(frozen=True)
class Export:
    """What an export will write. Planning one changes nothing."""

    files: Mapping[Path, bytes]
    notes: tuple[str, ...] = ()  # What the format cannot hold.
    unity_diff: str | None = None
    application: Application | None = None  # If it goes into the file that the car came from.

    def diff(self) -> str:
        """Against the Unity file that the car came from, or else against what is overwritten."""
        if self.unity_diff is not None:
            return self.unity_diff
        lines: list[str] = []
        for path, data in self.files.items():
            old = read_text(path).splitlines(keepends=True) if path.is_file() else []
            new = data.decode().splitlines(keepends=True)
            lines += difflib.unified_diff(old, new, f"a/{path.name}", f"b/{path.name}")
        return "".join(lines)

    def write(self) -> Applied | None:
        if self.application:
            return self.application.write()
        for path, data in self.files.items():
            write_bytes(path, data)
        return None


@dataclass(frozen=True)
class Format:
    label: str
    suffixes: tuple[str, ...]
    plan: Callable[[Car, Path], Export]
    needs_source: bool = False


def _preset(car: Car, path: Path) -> Export:
    return Export({path: preset_text(car, path).encode()})


def _json(car: Car, path: Path) -> Export:
    return Export({path: csharp.tune_json(car).encode()})


def _script(car: Car, path: Path) -> Export:
    script = csharp.script_for(car, path.stem)
    tune = _json(car, path.with_suffix(".json"))
    return Export({path: script.source.encode(), **tune.files}, script.notes)


def plan_unity_export(
    car: Car, path: Path, progress: Progress | None = None, reload: bool = False
) -> Export:
    """The car's Unity file as it is now, with the user's edits."""
    source = car.unity_source
    if path.suffix.lower() != source.file.suffix.lower():
        raise InputError(f"{path}: the car came from {source.file.name}; use the same extension")
    application = plan_application(car, progress, reload)
    patch, notes = application.patch, application.patch.left_out
    if application.is_stale:
        notes += (f"{source.file.name} has changed since it was read; those changes are kept.",)
    if car.preset_text and not source.baseline and patch.diff:
        notes += (
            "This preset does not record which values are your edits, so every difference "
            "from the file counts as one, even if it was made in Unity.",
        )
    try:
        in_place = path.samefile(source.file)
    except OSError:
        in_place = False
    return Export({path: patch.after}, notes, patch.diff, application if in_place else None)


def _material(car: Car, path: Path, layout: materials.Layout | None) -> Export:
    data, notes = materials.exported(car, path, layout)
    return Export({path: data}, notes)


FORMATS = (
    Format("Unity Prefab or Scene", UNITY_SUFFIXES, plan_unity_export, needs_source=True),
    Format("C# Script with JSON", (".cs",), _script),
    *(
        Format(layout.label, (materials.SUFFIX,), partial(_material, layout=layout))
        for layout in materials.Layout
    ),
    Format("Preset", (".toml",), _preset),
    Format("JSON", (".json",), _json),
)


def plan_export(car: Car, path: Path, layout: materials.Layout | None = None) -> Export:
    """The extension chooses the format. `layout` is for a new physic material."""
    if materials.is_material(path):
        return _material(car, path, layout)
    if layout:
        raise InputError(f"{path}: only a {materials.SUFFIX} has a layout to choose")
    for each in FORMATS:
        if path.suffix.lower() in map(str.lower, each.suffixes):
            return each.plan(car, path)
    known = ", ".join(dict.fromkeys(suffix for each in FORMATS for suffix in each.suffixes))
    raise InputError(f"{path}: cannot export this kind of file; use one of {known}")
