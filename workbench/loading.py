"""From a preset's name or a file's path to a car."""

import os
from difflib import get_close_matches
from pathlib import Path

from physics.params import InputError
from workbench import unity
from workbench.car import UNITY_SUFFIXES, Car
from workbench.importing import import_cars
from workbench.library import bundled_presets, user_presets
from workbench.preset_file import read_preset
from workbench.progress import Progress
from workbench.receipts import with_receipt


def locate(source: str | os.PathLike[str]) -> Path:
    """The file behind a name or a path. A bundled name always means the bundled car."""
    known = {preset.name.lower(): preset.path for preset in user_presets() + bundled_presets()}
    path = Path(source)
    if isinstance(source, str) and source.lower() in known:
        return known[source.lower()]
    if not os.path.lexists(path):
        near = get_close_matches(str(source), known, n=1)
        hint = f"did you mean {near[0]}?" if near else "`workbench presets` lists the presets"
        raise InputError(f"{source}: there is no such file or preset; {hint}")
    return path


def cars_in(path: Path, progress: Progress | None = None) -> list[Car]:
    if path.suffix.lower() in UNITY_SUFFIXES:
        return import_cars(path, progress)
    if path.suffix.lower() == ".toml" or path.is_dir():
        return [with_receipt(read_preset(path), path)]
    raise InputError(f"{path}: cannot open this kind of file; use a .toml, .prefab or .unity")


def cars_among(found: list[unity.FileOfCars], folder: Path) -> list[Car]:
    """What a search of a folder found, which is at least one car."""
    if cars := [car for each in found for car in each.cars]:
        return cars
    cause = next((each.problem for each in found), "no prefab or scene in it holds a car")
    raise InputError(f"{folder}: no car can be opened from this folder; {cause}")


def load(source: str | os.PathLike[str], car: str | None = None) -> Car:
    """A bundled preset by name, a preset file, or a car of a Unity prefab or scene.

    `car` names one of several in a file.
    """
    path = locate(source)
    return car_called(car, cars_in(path), path)


def car_called(car: str | None, cars: list[Car], path: Path) -> Car:
    """By its name or its id. None will do for an only car."""
    names = ", ".join(repr(each.name) for each in cars)
    found = [e for e in cars if car in (None, e.name) or (e.source and car == e.source.car)]
    if not found:
        raise InputError(f"{path}: it has no car called {car!r}, only {names}")
    if len(found) > 1:
        if len({each.name for each in found}) < len(found):
            names = ", ".join(f"{e.source.car!r} ({e.name})" for e in found if e.source)
        raise InputError(f"{path}: it has several cars; choose with --car one of {names}")
    return found[0]
