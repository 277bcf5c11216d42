"""From a car to a preset's text, changing as little of an earlier text as it can."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from physics.car import paths
from physics.core.params import InputError
from workbench.cars.car import Car
from workbench.cars.notes import NoteKind
from workbench.common.outputs import write_output
from workbench.preset_file.model_table import model_table
from workbench.preset_file.reading import FORMAT, HEADER, parse_preset, read_preset
from workbench.preset_file.source_table import source_table
from workbench.preset_file.toml_tables import styled, update_table
from workbench.preset_file.values import tree_of, update_wheels


def write_preset(car: Car, path: Path) -> Path | None:
    """Gives the backup of the preset that it replaces, if any."""
    return write_output(path, preset_text(car, path).encode())


def preset_text(car: Car, path: Path) -> str:
    """Comments come from the file that is being replaced, or else from the car's own preset."""
    notes = tuple(note for note in car.report.notes if note.kind is not NoteKind.REMEMBERED)
    vehicle, report = replace(car.vehicle, code=None), replace(car.report, notes=notes)
    car, earlier = replace(car, vehicle=vehicle, report=report), [car.preset_text]
    with suppress(InputError):
        on_disk = read_preset(path)
        earlier.insert(
            0 if on_disk.name == car.name or not car.preset_text else 1, on_disk.preset_text
        )
    for text in filter(None, earlier):
        with suppress(InputError, tomlkit.exceptions.TOMLKitError):
            for _ in range(2):  # Values that a file leaves out may follow from the changed ones.
                text = _updated(text, car, path)
                if parse_preset(text, path) == car:
                    return text
    # A layout that cannot be edited in place still keeps its comments, at the top.
    kept = [line for line in earlier[0].splitlines() if "#" in line]
    comments = "".join(f"{line if line.startswith('#') else '# ' + line}\n" for line in kept)
    return comments + _fresh(car, path)


def _header(car: Car, path: Path) -> dict[str, Any]:
    header: dict[str, Any] = {"format": FORMAT, "name": car.name, "description": car.description}
    if car.intent is not None:
        header["intent"] = car.intent.key
    if car.muted:
        header["muted"] = list(car.muted)
    if car.uncoupled:
        header["uncoupled"] = True
    if car.model_file:
        header["model_file"] = model_table(car.model_file, path)
    if car.source:
        header["source"] = source_table(car, path)
    return header


def _fresh(car: Car, path: Path) -> str:
    tree = _header(car, path) | tree_of(car.vehicle)
    document = tomlkit.document()
    for key, value in sorted(tree.items(), key=lambda entry: entry[0] == "source"):
        document[key] = styled(value)
    return tomlkit.dumps(document)


def _updated(text: str, car: Car, path: Path) -> str:
    document = tomlkit.parse(text)
    old = parse_preset(text, path)
    header, old_header = _header(car, path), _header(old, path)
    for key in HEADER[1:]:
        if key not in header:
            document.pop(key, None)
        elif key in ("model_file", "source") and key in old_header:
            # Against the text, which may spell the same link or report with an absolute path.
            update_table(document[key], document[key].unwrap(), header[key])
        elif old_header.get(key) != header[key]:
            document[key] = styled(header[key])
    ours, theirs = paths.plain(car.vehicle), paths.plain(old.vehicle)
    wheels, old_wheels = ours.pop("wheels"), theirs.pop("wheels")
    update_table(document, theirs, ours)
    # Giving a centre of mass or an inertia turns its switch off, unless the switch is given too.
    for switch, names in paths.AUTOMATIC.items():
        body = document.get("rigidbody", {})
        if any(name in body for name in names) and ours["rigidbody"][switch]:
            body[switch] = True
    if len(wheels) != len(old_wheels):
        raise InputError("the wheels are others")
    if wheels != old_wheels:
        update_wheels(document, car.vehicle.wheels, old.vehicle.wheels)
    return tomlkit.dumps(document)
