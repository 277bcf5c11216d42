"""What the user has told us of a game's car, which its Unity file cannot hold.

That is its overrides, and the values that were entered for a guessed controller or collider.

Each car has a JSON file under `remembered/`, with `format`, the Unity `file`, the `car`'s key in
that, and `values` by field path.
"""

import json
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from physics.car import paths
from physics.car.overrides import is_override, overrides_in, with_overrides
from physics.core.params import InputError
from workbench.cars.car import Car, UnitySource
from workbench.cars.notes import Note, NoteKind
from workbench.common.files import delete, digest_of, make_folder, write_bytes
from workbench.common.folders import user_folder
from workbench.common.trees import field
from workbench.storage.versioned import NewerFormatError, read_versioned

FORMAT = 1
MOST_VALUES = 1000
_GUESSES = ("car_controller", "colliders")
_MOST_SHOWN = 4


def remember(car: Car) -> None:
    """Keeps what this car has been told, in place of what was kept. An InputError if it cannot."""
    if not (source := car.source):
        return
    file, values = memory_of(source), _within_limit(told(car))
    try:
        if values == _stored(file):
            return
    except NewerFormatError:
        return
    except InputError:
        pass  # What is damaged is of no use to anyone.
    if not values:
        forget(car)
        return
    tree = {"format": FORMAT, "file": str(source.file), "car": source.car, "values": values}
    make_folder(file.parent)
    write_bytes(file, json.dumps(tree, indent=1).encode())


def told(car: Car) -> dict[str, Any]:
    """By path. Setting these to their imported values, or to None, makes the car forget them."""
    values = {f"scripts.{name}": v for name, v in overrides_in(car.vehicle.scripts).items()}
    if car.source and car.source.baseline:
        was = paths.leaves(car.source.baseline)
        for path, value in paths.leaves(car.vehicle).items():
            if value != was.get(path, value) and _is_guessed(car, path):
                values[path] = paths.plain(value)
    return values


def forget(car: Car) -> Car:
    """Gives the car without what it was told, but with its other edits."""
    if not car.source:
        return car
    delete(memory_of(car.source))
    was = paths.leaves(car.source.baseline or car.vehicle)
    values = {path: None if is_override(path) else was[path] for path in told(car)}
    notes = tuple(note for note in car.report.notes if note.kind is not NoteKind.REMEMBERED)
    return replace(_told(car, values), report=replace(car.report, notes=notes))


def with_remembered(car: Car) -> Car:
    """For a car that has just been imported. What no longer fits it is passed over, and kept."""
    if not (car.source and os.path.lexists(file := memory_of(car.source))):
        return car
    try:
        stored = _stored(file)
    except InputError as error:
        return _noted(car, f"What you entered for this car before cannot be read: {error}.")
    used, imported, overrides = [], car.vehicle, dict[str, Any]()
    for path, value in stored.items():
        with suppress(InputError):
            if is_override(path):  # Each is tried alone, for setting one rebuilds all the others.
                overrides |= overrides_in(paths.edited(imported, {path: value}).scripts)
            elif _is_guessed(car, path):
                car = _told(car, {path: value})
            else:
                continue
            used.append(f"{path} = {json.dumps(value, ensure_ascii=False):.40}")
    if overrides:
        scripts = with_overrides(car.vehicle.scripts, overrides)
        car = replace(car, vehicle=replace(car.vehicle, scripts=scripts))
    if not used:
        return car
    more = f" and {len(used) - _MOST_SHOWN} more" if used[_MOST_SHOWN:] else ""
    return _noted(
        car,
        f"Remembered from what you entered before: {', '.join(used[:_MOST_SHOWN])}{more}. "
        "To drop it, choose Forget in the Import Report, or run workbench inspect with --forget.",
    )


def _told(car: Car, values: dict[str, Any]) -> Car:
    """Who drives is itself remembered, so no other value may decide it."""
    if car.vehicle.scripts is not None:
        enabled = overrides_in(car.vehicle.scripts).get("enabled")
        values = {paths.SCRIPTS_ENABLED: enabled, **values}
    return replace(car, vehicle=paths.edited(car.vehicle, values))


def _is_guessed(car: Car, path: str) -> bool:
    guesses = tuple(f"{each}." for each in car.report.guessed_fields)
    return path.partition(".")[0] in _GUESSES and path.startswith(guesses)


def _noted(car: Car, text: str) -> Car:
    notes = (*car.report.notes, Note(NoteKind.REMEMBERED, text))
    return replace(car, report=replace(car.report, notes=notes))


def _stored(file: Path) -> dict[str, Any]:
    if not os.path.lexists(file):
        return {}
    return _within_limit(field(read_versioned(file, FORMAT), "values", dict))


def _within_limit(values: dict[str, Any]) -> dict[str, Any]:
    if len(values) > MOST_VALUES:
        raise InputError(f"at most {MOST_VALUES:,} values are remembered for a car")
    return values


def memory_of(source: UnitySource) -> Path:
    name = digest_of(bytes(source.file) + ascii(source.car).encode())
    return user_folder() / "remembered" / f"{name}.json"
