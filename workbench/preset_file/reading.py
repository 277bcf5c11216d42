"""From a preset's text to a car."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from physics.car.vehicle import Vehicle
from physics.core.params import InputError, declared
from workbench.cars.car import Car
from workbench.cars.intent import intent_called
from workbench.common.files import MEGABYTE, blaming, read_text
from workbench.common.trees import parse_toml, require_known
from workbench.preset_file.model_table import model_link_of
from workbench.preset_file.report_table import report_of
from workbench.preset_file.source_table import source_of
from workbench.preset_file.toml_tables import text_in
from workbench.preset_file.values import vehicle_of

FORMAT = 1
MOST_BYTES = 4 * MEGABYTE
HEADER = ("format", "name", "description", "intent", "muted", "uncoupled", "model_file", "source")


def read_preset(path: Path) -> Car:
    text = read_text(path, limit=MOST_BYTES)
    with blaming(path):
        return parse_preset(text, path)


def read_title(path: Path) -> tuple[str, str]:
    """Its name and description, without building the car."""
    text = read_text(path, limit=MOST_BYTES)
    with blaming(path):
        return _title(_tree_of(_with_line_feeds(text)), path)


def parse_preset(text: str, path: Path) -> Car:
    tree = _tree_of(text := _with_line_feeds(text))
    name, description = _title(tree, path)
    return Car(
        name=name,
        description=description,
        vehicle=vehicle_of({key: value for key, value in tree.items() if key not in HEADER}),
        source=source_of(tree.get("source"), path),
        report=report_of(tree.get("source", {}).get("report", {})),
        intent=intent_called(text_in(tree, "intent", "")) if "intent" in tree else None,
        muted=_muted(tree.get("muted", [])),
        preset_text=text,
        uncoupled=_uncoupled(tree.get("uncoupled", False)),
        model_file=model_link_of(tree.get("model_file"), path),
    )


def _with_line_feeds(text: str) -> str:
    return re.sub("\r(?!\n)", "\n", text)


def _title(tree: dict[str, Any], path: Path) -> tuple[str, str]:
    return text_in(tree, "name", path.stem), text_in(tree, "description", "")


def _tree_of(text: str) -> dict[str, Any]:
    _check_header(tree := parse_toml(text))
    return tree


def _check_header(tree: dict[str, Any]) -> None:
    version = tree.get("format")
    if type(version) is int and version > FORMAT:  # First, for a newer format has newer keys.
        raise InputError(f"it has format {version}, and this version reads {FORMAT}; upgrade")
    known = (*HEADER, *declared(Vehicle))
    for key in tree:  # Any other unknown key gets the nearest field paths.
        if key not in known and get_close_matches(key.lower(), HEADER, cutoff=0.7):
            require_known([key], known)
    if version is None:
        raise InputError(f"this is not a preset, which starts with the line: format = {FORMAT}")
    if type(version) is not int or version < 1:
        raise InputError(f"format is {version!r:.40}; write format = {FORMAT}")


def _muted(names: object) -> tuple[str, ...]:
    if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
        raise InputError('muted must be a list of the doctor\'s rules, such as ["wheelspin"]')
    return tuple(names)


def _uncoupled(value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"uncoupled is {value!r:.40}; use true or false")
    return value
