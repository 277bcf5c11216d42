"""The table in which a preset remembers the Unity file that it came from.

`file` is a link to the prefab or scene, and `car` is the car's key in it. The other keys are those
of a UnitySource, with the `baseline` as JSON text, and the import's `report`.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from physics.car import paths
from physics.core.params import InputError
from workbench.cars.car import UNITY_SUFFIXES, Car, UnitySource
from workbench.common.trees import parse_json, require_known
from workbench.preset_file.links import link_to, linked_file
from workbench.preset_file.report_table import report_table
from workbench.preset_file.toml_tables import text_in
from workbench.preset_file.values import tree_of, vehicle_of

_OBSOLETE_KEY = "values_digest"  # The first release wrote it. Saving drops it.
_SOURCE_KEYS = (
    *("file", "car", "digest", "other_digests", "baseline"),
    *("jointed_mass", "edited", "report", _OBSOLETE_KEY),
)


def source_of(table: object, preset: Path) -> UnitySource | None:
    if table is None:
        return None
    if isinstance(table, dict):
        require_known(table, _SOURCE_KEYS, "source.")
    if not (isinstance(table, dict) and "file" in table and "car" in table):
        raise InputError("source must be a table with file and car")
    file = linked_file(table, "source", UNITY_SUFFIXES, preset)
    mass, edited = table.get("jointed_mass", 0.0), table.get("edited", [])
    if type(mass) not in (int, float) or not 0 <= mass < 1e300:
        raise InputError(f"source.jointed_mass is {mass!r:.60}; use a mass in kg")
    if not _is_list_of_text(edited):
        raise InputError("source.edited must be a list of field paths")
    source = UnitySource(file, text_in(table, "car", ""))
    return replace(with_state(source, table), jointed_mass=float(mass), edited=frozenset(edited))


def source_table(car: Car, preset: Path) -> dict[str, Any]:
    source = car.unity_source
    # Listed so that they still count as edits when they are set back after an Apply.
    pairs = paths.differences(source.baseline or car.vehicle, car.vehicle)
    edited = source.edited | {path for path, pair in pairs.items() if None not in pair}
    optional = {
        "jointed_mass": source.jointed_mass,
        "edited": sorted(edited),
        "report": report_table(car.report),
    }
    link = {"file": link_to(source.file, preset), "car": source.car}
    return link | state_table(source) | {key: value for key, value in optional.items() if value}


def state_table(source: UnitySource) -> dict[str, Any]:
    """The baseline is whole, so that a value edited by hand in the preset counts as an edit too."""
    if not source.baseline:
        return {}
    baseline = json.dumps(tree_of(source.baseline), separators=(",", ":"))
    others = {"other_digests": dict(source.other_digests)} if source.other_digests else {}
    return {"digest": source.digest, "baseline": baseline, **others}


def with_state(source: UnitySource, table: Mapping[str, Any]) -> UnitySource:
    if not (text := text_in(table, "baseline", "")):
        return source
    try:
        baseline = vehicle_of({**parse_json(text)})
    except (InputError, TypeError) as error:
        raise InputError(f"source.baseline is damaged ({error}); delete that line") from None
    digest, others = text_in(table, "digest", ""), table.get("other_digests", {})
    if not (isinstance(others, dict) and _is_list_of_text([*others.values()])):
        raise InputError("source.other_digests is damaged; delete that table")
    return replace(source, digest=digest, other_digests=others, baseline=baseline)


def _is_list_of_text(lines: object) -> bool:
    return isinstance(lines, list) and all(isinstance(line, str) for line in lines)
