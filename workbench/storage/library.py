"""The presets that come with the app, and the user's own."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from physics.core.params import InputError
from workbench.cars.car import Car
from workbench.common.file_names import is_device
from workbench.common.files import delete, is_same_file, make_folder, read_text
from workbench.common.folders import BUNDLED_FOLDER, presets_folder, write_lock
from workbench.common.trees import parse_toml
from workbench.preset_file import read_preset, write_preset
from workbench.storage.receipts import with_receipt


@dataclass(frozen=True)
class Preset:
    path: Path

    @property
    def name(self) -> str:
        """What `load` and the command line know it by."""
        return self.path.stem

    @property
    def is_bundled(self) -> bool:
        return is_same_file(self.path.resolve().parent, BUNDLED_FOLDER)


def bundled_presets() -> list[Preset]:
    return [Preset(path) for path in sorted(BUNDLED_FOLDER.glob("*.toml"))]


def user_presets() -> list[Preset]:
    return [Preset(path) for path in sorted(presets_folder().glob("*.toml"))]


@cache
def bundled_title(preset: Preset) -> tuple[str, str]:
    """Its name and description, which stand before its first table. Far cheaper than the car."""
    header = parse_toml(read_text(preset.path).partition("\n[")[0])
    return header["name"], header["description"]


def add_preset(car: Car, name: str) -> Preset:
    """Saves a car among the user's presets, never over another one."""
    with write_lock():
        preset = _place_for(name)
        make_folder(preset.path.parent)
        write_preset(replace(car, name=name.strip()), preset.path)
    return preset


def rename_preset(preset: Preset, name: str) -> Preset:
    _refuse_bundled(preset, "renamed")
    car = with_receipt(read_preset(preset.path), preset.path)
    if _file_stem(name) == preset.name.lower():
        write_preset(replace(car, name=name.strip()), preset.path)
        return preset
    renamed = add_preset(car, name)
    delete_preset(preset)
    return renamed


def delete_preset(preset: Preset) -> None:
    _refuse_bundled(preset, "deleted")
    delete(preset.path)


def unused_name(wanted: str) -> str:
    """The name itself, or with the first number that makes it free."""
    taken = {preset.name.lower() for preset in bundled_presets() + user_presets()}
    names = (wanted, *(f"{wanted} {number}" for number in range(2, len(taken) + 3)))
    return next(name for name in names if _file_stem(name) not in taken)


def _file_stem(name: str) -> str:
    words = re.sub(r"[\W_]+", "-", name.lower()).strip("-")
    stem = words if len(words) <= 60 else f"{words[:50]}-{words[-9:]}"
    return f"{stem}-car" if is_device(stem) else stem


def _place_for(name: str) -> Preset:
    if not (stem := _file_stem(name)):
        raise InputError("a preset's name needs at least one letter or digit")
    if unused_name(name) != name:
        raise InputError(f"there is already a preset called {name.strip()}; choose another name")
    return Preset(presets_folder() / f"{stem}.toml")


def _refuse_bundled(preset: Preset, fate: str) -> None:
    if preset.is_bundled:
        raise InputError(f"{preset.name} comes with the app and cannot be {fate}; duplicate it")
