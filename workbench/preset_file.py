"""Presets: TOML whose keys are field paths. Saving changes values and keeps the user's comments."""

import json
import os
import tomllib
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import suppress
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from physics import paths
from physics.axles import SELECTORS, selected
from physics.models.arcade_settings import Arcade
from physics.models.pacejka_settings import PacejkaWheel
from physics.params import InputError
from physics.vehicle import Vehicle
from physics.wheel import Wheel
from workbench.car import Car, ImportReport, UnitySource
from workbench.files import MEGABYTE, blaming, read_text, write_bytes

FORMAT = 1
_HEADER = ("format", "name", "description", "source")
_SOURCE_KEYS = ("file", "car", "digest", "values_digest", "baseline", "report")
Table = MutableMapping[str, Any]


def read_preset(path: Path) -> Car:
    text = read_text(path, limit=4 * MEGABYTE)
    with blaming(path):
        return parse_preset(text, path)


def parse_preset(text: str, path: Path) -> Car:
    try:
        tree = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        raise InputError(f"this is not valid TOML: {error}") from None
    version = tree.get("format")
    if type(version) is not int or version < 1:
        raise InputError(f"this is not a preset, which starts with the line: format = {FORMAT}")
    if version > FORMAT:
        raise InputError(f"it has format {version}, and this version reads {FORMAT}; upgrade")
    return Car(
        name=_text(tree, "name", path.stem),
        description=_text(tree, "description", ""),
        vehicle=_vehicle({key: value for key, value in tree.items() if key not in _HEADER}),
        source=_source(tree.get("source"), path),
        report=_report(tree.get("source", {}).get("report", {})),
        preset_text=text,
    )


def _text(table: Mapping[str, Any], key: str, default: str) -> str:
    if not isinstance(value := table.get(key, default), str):
        raise InputError(f"{key} is {value!r:.60}; use text in quotes")
    return value


def _source(table: object, preset: Path) -> UnitySource | None:
    if table is None:
        return None
    if not isinstance(table, dict) or not {"file", "car"} <= set(table) <= set(_SOURCE_KEYS):
        raise InputError(f"source needs file and car, and takes only {', '.join(_SOURCE_KEYS)}")
    file = preset.absolute().parent / _text(table, "file", "")
    return with_state(UnitySource(Path(os.path.normpath(file)), _text(table, "car", "")), table)


def state_table(source: UnitySource) -> dict[str, str]:
    """The baseline is whole, so that a value edited by hand in the preset counts as an edit too."""
    if not source.baseline:
        return {}
    baseline = json.dumps(_tree(source.baseline), separators=(",", ":"))
    return {"digest": source.digest, "values_digest": source.values_digest, "baseline": baseline}


def with_state(source: UnitySource, table: Mapping[str, Any]) -> UnitySource:
    if not (text := _text(table, "baseline", "")):
        return source
    try:
        baseline = _vehicle(dict(json.loads(text)))
    except (InputError, ValueError, TypeError, RecursionError) as error:
        raise InputError(f"source.baseline is damaged ({error}); delete that line") from None
    digest, values = _text(table, "digest", ""), _text(table, "values_digest", "")
    return replace(source, digest=digest, values_digest=values, baseline=baseline)


def _report(table: object) -> ImportReport:
    names = [each.name for each in fields(ImportReport)]
    if not isinstance(table, dict) or not all(
        name in names and isinstance(lines, list) and all(isinstance(line, str) for line in lines)
        for name, lines in table.items()
    ):
        raise InputError(f"source.report takes only lists of text called {', '.join(names)}")
    return ImportReport(**{name: tuple(lines) for name, lines in table.items()})


def _vehicle(tree: dict[str, Any]) -> Vehicle:
    layers = tree.pop("wheels", None)
    vehicle = Vehicle()
    if isinstance(layers, dict):
        numbered = sorted((key for key in layers if key.isdigit()), key=lambda key: (len(key), key))
        if numbered != [str(index) for index in range(len(numbered))]:
            raise InputError(f"wheels are numbered {', '.join(numbered)}; count them from 0 up")
        if numbered:  # Their positions decide which are front, rear, left and right.
            vehicle = paths.edited(vehicle, {"wheels": [layers[key] for key in numbered]})
        others = [key for key in layers if key not in SELECTORS and key not in numbered]
        order = [*others, *(key for key in SELECTORS if key in layers), *numbered]
        tree["wheels"] = {key: layers[key] for key in order}
    elif layers is not None:
        tree["wheels"] = layers
    # What a model's table leaves out has its default, and not a value sized to the car.
    if "arcade" in tree:
        vehicle = replace(vehicle, arcade=Arcade())
    if isinstance(layers, dict) and any(_has(layer, ("pacejka",)) for layer in layers.values()):
        wheels = tuple(replace(wheel, pacejka=PacejkaWheel()) for wheel in vehicle.wheels)
        vehicle = replace(vehicle, wheels=wheels)
    # The file's own values stand, so the switches go first and nothing automatic is filled in.
    body = tree.get("rigidbody")
    if isinstance(body, dict):
        off: dict[str, Any] = {name: False for name in paths.AUTOMATIC if body.get(name) is False}
        vehicle = replace(vehicle, rigidbody=replace(vehicle.rigidbody, **off))
    return paths.edited(vehicle, tree)


def write_preset(car: Car, path: Path) -> None:
    write_bytes(path, preset_text(car, path).encode())


def preset_text(car: Car, path: Path) -> str:
    """Comments come from the file that is being replaced, or else from the car's own preset."""
    earlier = [car.preset_text]
    with suppress(InputError):
        on_disk = read_preset(path)
        earlier.insert(
            0 if on_disk.name == car.name or not car.preset_text else 1, on_disk.preset_text
        )
    for text in filter(None, earlier):
        with suppress(InputError, tomlkit.exceptions.TOMLKitError):
            # Twice: values that a file leaves out may follow from ones that have just changed.
            updated = _updated(_updated(text, car, path), car, path)
            if parse_preset(updated, path) == car:
                return updated
    # A layout that cannot be edited in place still keeps its comments, at the top.
    kept = [line for line in earlier[0].splitlines() if "#" in line]
    comments = "".join(f"{line if line.startswith('#') else '# ' + line}\n" for line in kept)
    return comments + _fresh(car, path)


def _header(car: Car, path: Path) -> dict[str, Any]:
    header: dict[str, Any] = {"format": FORMAT, "name": car.name, "description": car.description}
    if car.source:
        header["source"] = {"file": _link(car.source.file, path), "car": car.source.car}
        header["source"] |= state_table(car.source)
        if report := {name: list(lines) for name, lines in asdict(car.report).items() if lines}:
            header["source"]["report"] = report
    return header


def _link(file: Path, preset: Path) -> str:
    """Relative inside the Unity project, so that the pair can move together; absolute outside."""
    folder = preset.absolute().parent
    project = next((p.parent for p in file.parents if p.name == "Assets"), file.parent)
    inside = folder.is_relative_to(project)
    return Path(os.path.relpath(file, folder) if inside else file).as_posix()


def _tree(vehicle: Vehicle) -> dict[str, Any]:
    return {**paths.plain(vehicle), "wheels": _wheel_layers(vehicle.wheels)}


def _fresh(car: Car, path: Path) -> str:
    tree = _header(car, path) | _tree(car.vehicle)
    document = tomlkit.document()
    for key, value in sorted(tree.items(), key=lambda entry: entry[0] == "source"):
        document[key] = _styled(value)
    return tomlkit.dumps(document)


def _styled(value: Any) -> Any:
    """A vector stays on one line."""
    if isinstance(value, list):
        return [_styled(row) for row in value]
    if not isinstance(value, dict):
        return value
    if list(value) == ["x", "y", "z"]:
        return tomlkit.value(
            "{ "
            + ", ".join(f"{k} = {tomlkit.item(v).as_string()}" for k, v in value.items())
            + " }"
        )
    return {key: _styled(member) for key, member in value.items()}


def _wheel_layers(wheels: tuple[Wheel, ...]) -> dict[str, Any]:
    """Each value once, under the widest selector whose wheels agree on it."""
    groups = {name: selected(wheels, name) for name in ("all", "front", "rear")}
    groups |= {str(index): [index] for index in range(len(wheels))}
    layers: dict[str, Any] = {name: {} for name in groups}
    rows = [dict(_entries(paths.plain(wheel))) for wheel in wheels]
    for keys in rows[0]:
        left = set(range(len(wheels)))
        for name, members in groups.items():
            places = keys[0] in ("transform", "center") and name in ("front", "rear")
            agreed = all(rows[i][keys] == rows[members[0]][keys] for i in members)
            own = name.isdigit() or not (places or keys[-1] == "position")
            if members and left.issuperset(members) and agreed and own:
                _put(layers[name], keys, rows[members[0]][keys])
                left -= set(members)
    return {name: layer for name, layer in layers.items() if layer}


def _entries(tree: Mapping[str, Any], *above: str) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in tree.items():
        if isinstance(value, Mapping) and list(value) != ["x", "y", "z"]:
            yield from _entries(value, *above, key)
        else:
            yield (*above, key), value


def _updated(text: str, car: Car, path: Path) -> str:
    document = tomlkit.parse(text)
    old = parse_preset(text, path)
    header, old_header = _header(car, path), _header(old, path)
    for key in _HEADER[1:]:
        if key not in header:
            document.pop(key, None)
        elif key == "source" and key in old_header:
            _update_table(document[key], old_header[key], header[key])
        elif old_header.get(key) != header[key]:
            document[key] = header[key]
    ours, theirs = paths.plain(car.vehicle), paths.plain(old.vehicle)
    wheels, old_wheels = ours.pop("wheels"), theirs.pop("wheels")
    _update_table(document, theirs, ours)
    # Giving a centre of mass or an inertia turns its switch off, unless the switch is given too.
    for switch, names in paths.AUTOMATIC.items():
        body = document.get("rigidbody", {})
        if any(name in body for name in names) and ours["rigidbody"][switch]:
            body[switch] = True
    if len(wheels) != len(old_wheels):
        raise InputError("the wheels are others")
    if wheels != old_wheels:
        _update_wheels(document, car.vehicle.wheels, old.vehicle.wheels)
    return tomlkit.dumps(document)


def _update_table(table: Table, old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
    for key in old.keys() - new.keys():
        table.pop(key, None)
    for key, value in new.items():
        was, stored = old.get(key), table.get(key)
        if value == was:
            continue
        if isinstance(value, dict) and isinstance(stored, Mapping):
            _update_table(table[key], was or {}, value)
        elif _same_rows(stored, value):
            for row, old_row, new_row in zip(table[key], was or [], value, strict=True):
                _update_table(row, old_row, new_row)
        else:
            _put(table, (key,), value)


def _same_rows(stored: object, rows: object) -> bool:
    if not (isinstance(stored, list) and isinstance(rows, list) and len(stored) == len(rows)):
        return False
    return all(isinstance(row, Mapping) for row in stored)


def _update_wheels(document: Table, wheels: tuple[Wheel, ...], old: tuple[Wheel, ...]) -> None:
    """Changes a value in the layer that holds it where that serves, or else adds a narrower one."""
    if "wheels" not in document:
        document["wheels"] = tomlkit.table(is_super_table=True)
    layers = document["wheels"]
    if not isinstance(layers, Mapping):
        _update_table(document, {"wheels": paths.plain(old)}, {"wheels": paths.plain(wheels)})
        return
    groups = {name: selected(wheels, name) for name in SELECTORS}
    groups |= {str(index): [index] for index in range(len(wheels))}
    rows, old_rows = ([dict(_entries(paths.plain(w))) for w in each] for each in (wheels, old))
    for keys in rows[0]:
        now = [row.get(keys) for row in old_rows]
        wanted = [row[keys] for row in rows]
        for position, (name, members) in enumerate(groups.items()):
            narrower = [n for n in list(groups)[position + 1 :] if _has(layers, (n, *keys))]
            reached = [i for i in members if not any(i in groups[n] for n in narrower)]
            if name in ("left", "right") and not _has(layers, (name, *keys)):
                continue
            if not reached or any(wanted[i] != wanted[reached[0]] for i in reached):
                continue
            if any(now[i] != wanted[i] for i in reached):
                _put(document["wheels"], (name, *keys), wanted[reached[0]])
                for i in reached:
                    now[i] = wanted[i]


def _has(table: Any, keys: tuple[str, ...]) -> bool:
    return not keys or (
        (isinstance(table, Mapping) and _has(table.get(keys[0]), keys[1:])) and (keys[0] in table)
    )


def _put(table: Table, keys: tuple[str, ...], value: Any) -> None:
    key, rest = keys[0], keys[1:]
    if rest and key in table:
        _put(table[key], rest, value)
        return
    for inner in reversed(rest):
        value = {inner: value}
    plain_dict = type(table) is dict
    table[key] = value if plain_dict or isinstance(table, InlineTable) else _styled(value)
