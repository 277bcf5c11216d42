"""Recovery files, which hold a window's unsaved cars until they are saved or discarded.

One is JSON with `format` and `cars`. A car has its `letter` (a second B is one that a Tune result
replaced), its `file` (absolute, or null), `file_text` (that preset as last read or saved), and
`saved` and `edited` as preset text. A `.lock` beside the file marks a running window.
"""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from physics.core.params import InputError
from workbench.cars.car import Car
from workbench.common.files import MEGABYTE, blaming, read_text, write_bytes
from workbench.common.folders import user_folder
from workbench.preset_file import parse_preset, preset_text
from workbench.storage.linked_scripts import with_project

FORMAT = 1


@dataclass(frozen=True)
class Unsaved:
    """A document without its history."""

    letter: str  # A or B.
    path: Path | None
    saved: Car
    edited: Car


def recovery_folder() -> Path:
    return user_folder() / "recovery"


def recovery_files() -> list[Path]:
    """The newest first, those of running windows among them."""
    written = {}
    with suppress(OSError):
        for file in recovery_folder().glob("*.json"):
            with suppress(OSError):
                written[file] = file.stat().st_mtime
    return sorted(written, key=written.__getitem__, reverse=True)


def write_recovery(file: Path, cars: list[Unsaved]) -> None:
    entries = [
        {
            "letter": car.letter,
            "file": str(car.path.absolute()) if car.path else None,
            "file_text": car.saved.preset_text,
            "saved": preset_text(replace(car.saved, preset_text=""), _as_preset(file)),
            "edited": preset_text(replace(car.edited, preset_text=""), _as_preset(file)),
        }
        for car in cars
    ]
    write_bytes(file, json.dumps({"format": FORMAT, "cars": entries}, indent=1).encode())


def read_recovery(file: Path) -> list[Unsaved]:
    text = read_text(file, limit=64 * MEGABYTE)
    with blaming(file):
        try:
            tree = json.loads(text)
            if (version := tree["format"]) != FORMAT:
                raise InputError(f"it has format {version!r:.20}, and this version reads {FORMAT}")
            if not tree["cars"]:
                raise InputError("it holds no car")
            return [_unsaved(entry, file) for entry in tree["cars"]]
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise InputError("this recovery file is damaged") from None


def _unsaved(entry: dict[str, Any], file: Path) -> Unsaved:
    letter, text = entry["letter"], entry["file_text"]
    if letter not in ("A", "B") or not isinstance(text, str):
        raise ValueError
    saved, edited = (
        with_project(replace(parse_preset(entry[key], _as_preset(file)), preset_text=text))
        for key in ("saved", "edited")
    )
    return Unsaved(letter, Path(entry["file"]) if entry["file"] else None, saved, edited)


def _as_preset(file: Path) -> Path:
    """Where the presets inside count their links from."""
    return file.with_suffix(".toml")
