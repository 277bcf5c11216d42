"""The table in which a preset remembers the Unity file that it came from."""

import json
import os
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from physics.params import InputError
from workbench.car import UNITY_SUFFIXES, ImportReport, UnitySource
from workbench.preset_file.toml_tables import text_in
from workbench.preset_file.values import tree_of, vehicle_of
from workbench.trees import parse_json, require_known

_SOURCE_KEYS = ("file", "car", "digest", "values_digest", "baseline", "report")


def source_of(table: object, preset: Path) -> UnitySource | None:
    if table is None:
        return None
    if isinstance(table, dict):
        require_known(table, _SOURCE_KEYS, "source.")
    if not (isinstance(table, dict) and "file" in table and "car" in table):
        raise InputError("source must be a table with file and car")
    link = text_in(table, "file", "")
    # Applying writes to this file, so a preset must not be able to aim it at any other kind.
    if "\0" in link or Path(link).suffix.lower() not in UNITY_SUFFIXES:
        raise InputError(f"source.file is {link!r:.100}; name a .prefab or .unity file")
    file = preset.absolute().parent / link
    return with_state(UnitySource(Path(os.path.normpath(file)), text_in(table, "car", "")), table)


def state_table(source: UnitySource) -> dict[str, str]:
    """The baseline is whole, so that a value edited by hand in the preset counts as an edit too."""
    if not source.baseline:
        return {}
    baseline = json.dumps(tree_of(source.baseline), separators=(",", ":"))
    return {"digest": source.digest, "values_digest": source.values_digest, "baseline": baseline}


def with_state(source: UnitySource, table: Mapping[str, Any]) -> UnitySource:
    if not (text := text_in(table, "baseline", "")):
        return source
    try:
        baseline = vehicle_of({**parse_json(text)})
    except (InputError, TypeError) as error:
        raise InputError(f"source.baseline is damaged ({error}); delete that line") from None
    digest, values = text_in(table, "digest", ""), text_in(table, "values_digest", "")
    return replace(source, digest=digest, values_digest=values, baseline=baseline)


def report_of(table: object) -> ImportReport:
    names = [each.name for each in fields(ImportReport)]
    if isinstance(table, dict):
        require_known(table, names, "source.report.")
    if not isinstance(table, dict) or not all(
        isinstance(lines, list) and all(isinstance(line, str) for line in lines)
        for lines in table.values()
    ):
        raise InputError(f"source.report takes only lists of text called {', '.join(names)}")
    return ImportReport(**{name: tuple(lines) for name, lines in table.items()})


def link_to(file: Path, preset: Path) -> str:
    """Relative inside the Unity project, so that the pair can move together; absolute outside."""
    folder = preset.absolute().parent
    project = next((p.parent for p in file.parents if p.name == "Assets"), file.parent)
    inside = folder.is_relative_to(project)
    return Path(os.path.relpath(file, folder) if inside else file).as_posix()
