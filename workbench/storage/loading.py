"""From a preset's name or a file's path to a car."""

import os
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from physics.core.params import InputError
from workbench import unity
from workbench.cars.car import UNITY_SUFFIXES, Car
from workbench.cars.notes import NoteKind
from workbench.common.progress import Progress
from workbench.meshes.model import MODEL_SUFFIXES
from workbench.preset_file import read_preset
from workbench.storage.library import bundled_presets, user_presets
from workbench.storage.linked_scripts import with_project
from workbench.storage.receipts import with_receipt
from workbench.storage.remembered import with_remembered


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


def cars_in(path: Path, progress: Progress | None = None, called: str | None = None) -> list[Car]:
    """With `called`, the cars that have another name and key may be left out."""
    if path.suffix.lower() in UNITY_SUFFIXES:
        return list(map(with_remembered, unity.read_cars(path, progress, called)))
    if path.suffix.lower() == ".toml" or path.is_dir():
        return [with_project(_with_jointed_mass(with_receipt(read_preset(path), path)), progress)]
    if path.suffix.lower() in MODEL_SUFFIXES:
        raise InputError(f"{path}: this is a model; make a car of it with `new --from-model`")
    raise InputError(f"{path}: cannot open this kind of file; use a .toml, .prefab or .unity")


def _with_jointed_mass(car: Car) -> Car:
    """The first release's presets say that there are joints, and not what those hold."""
    if car.report.has(NoteKind.JOINTS_OF_UNKNOWN_MASS):
        with suppress(InputError):
            mass = unity.import_again(car.unity_source).jointed_mass
            return replace(car, source=replace(car.unity_source, jointed_mass=mass))
    return car


def cars_among(found: list[unity.FileOfCars], folder: Path) -> list[Car]:
    """What a search of a folder found, which is at least one car."""
    if cars := [with_remembered(car) for each in found for car in each.cars]:
        return cars
    cause = next((each.problem for each in found), "no prefab or scene in it holds a car")
    raise InputError(f"{folder}: no car can be opened from this folder; {cause}")


def load(source: str | os.PathLike[str], car: str | None = None) -> Car:
    """A bundled preset by name, a preset file, or a car of a Unity prefab or scene.

    `car` names one of several in a file.
    """
    path = locate(source)
    return car_called(car, cars_in(path, called=car), path)


def car_called(car: str | None, cars: list[Car], path: Path) -> Car:
    """By its name or its id. None will do for an only car, or the only one with wheels."""
    names = ", ".join(repr(each.name) for each in cars)
    found = [e for e in cars if car in (None, e.name) or (e.source and car == e.source.car)]
    if not found:
        raise InputError(f"{path}: it has no car called {car!r}, only {names}")
    if car is None and len(wheeled := [each for each in found if each.vehicle.wheels]) == 1:
        return wheeled[0]
    if len(found) > 1:
        if len({each.name for each in found}) < len(found):
            names = ", ".join(f"{e.source.car!r} ({e.name})" for e in found if e.source)
        raise InputError(f"{path}: it has several cars; choose with --car one of {names}")
    return found[0]
